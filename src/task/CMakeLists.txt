proctor_layer(task ROW 3 USES base terms SOURCES
  answer_reader.cpp check_reader.cpp contents.cpp environment_settings.cpp harbor_config.cpp
  harbor_tables.cpp harbor_task.cpp pack.cpp prompt.cpp rubric_reader.cpp scorecard_reader.cpp
  structure_reader.cpp task_reader.cpp)
