proctor_layer(runner ROW 3 USES base SOURCES
  atlas.cpp cargo.cpp definition.cpp go.cpp jest.cpp junit.cpp report.cpp tap.cpp
  line_logs.cpp nested_logs.cpp python_logs.cpp swebench_log.cpp)
target_link_libraries(proctor_runner PRIVATE ${PUGIXML_LIBRARY} ${RE2_LIBRARY})
