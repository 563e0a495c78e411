proctor_layer(tree ROW 3 USES base terms SOURCES
  apply.cpp baseline.cpp capture.cpp export.cpp foreign_index.cpp git.cpp git_output.cpp
  listing.cpp litter.cpp scan.cpp)
