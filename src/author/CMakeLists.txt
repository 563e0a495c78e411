proctor_layer(author ROW 6 USES base terms task record tree syntax environment agent grade SOURCES
  harbor_validation.cpp leaks.cpp manifest.cpp mutant_proposals.cpp pack_folder.cpp promotion.cpp
  templates.cpp validation.cpp)
