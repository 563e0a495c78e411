proctor_layer(syntax ROW 3 USES base terms SOURCES
  cycles.cpp definitions.cpp document.cpp duplicates.cpp imports.cpp inline_tests.cpp matching.cpp
  mentions.cpp method_sets.cpp modules.cpp mutants.cpp node.cpp outline.cpp paths.cpp query.cpp
  repairs.cpp shell.cpp sources.cpp structure.cpp tests.cpp tests_assertions.cpp
  tests_declarations.cpp tests_tokens.cpp unused_definitions.cpp unused_imports.cpp words.cpp)
target_link_libraries(proctor_syntax PRIVATE tree_sitter ${RE2_LIBRARY})
