proctor_layer(mine ROW 7
  USES base terms task tree syntax runner environment model grade run author
  SOURCES
    bug_report.cpp candidates.cpp commit_message.cpp draft.cpp drop.cpp edits.cpp fix.cpp
    history.cpp interface.cpp issue_texts.cpp ledger.cpp miner.cpp mined_prompt.cpp overrides.cpp
    patterns.cpp prompt_flags.cpp proof.cpp prospect.cpp python_requirements.cpp recipe.cpp
    recipe_c.cpp recipe_go.cpp recipe_node.cpp recipe_parts.cpp recipe_python.cpp recipe_rust.cpp
    recipe_script.cpp restructuring.cpp symptoms.cpp)
target_link_libraries(proctor_mine PRIVATE ${RE2_LIBRARY})
