proctor_layer(analysis ROW 4 USES base terms record syntax SOURCES
  commands.cpp comparison.cpp failures.cpp metrics.cpp paired.cpp results.cpp statistics.cpp
  measures.cpp scoring.cpp summary.cpp trends.cpp)
target_include_directories(proctor_analysis SYSTEM PRIVATE ${BEAST_INCLUDE_DIR})
