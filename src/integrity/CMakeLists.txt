proctor_layer(integrity ROW 4 USES base terms syntax SOURCES
  build_tampering.cpp dependencies.cpp hard_coded.cpp inspect.cpp network.cpp patch.cpp paths.cpp
  pattern.cpp signs.cpp source.cpp tampering.cpp test_changes.cpp test_ids.cpp test_losses.cpp
  test_writes.cpp weakening.cpp)
target_link_libraries(proctor_integrity PRIVATE ${RE2_LIBRARY})
