proctor_layer(answer ROW 3 USES base terms SOURCES
  answer.cpp embedded_json.cpp json_path.cpp likeness.cpp pattern.cpp printed_counts.cpp
  schema_reading.cpp schema_validation.cpp values.cpp)
target_link_libraries(proctor_answer PRIVATE ${RE2_LIBRARY})
