proctor_layer(formats ROW 7 USES base terms task record tree answer runner environment analysis
  atif grade report run
  SOURCES
  agentclash_case.cpp agentclash_import.cpp agentclash_judges.cpp agentclash_ranking.cpp
  agentclash_rules.cpp agentclash_scorecard.cpp agentclash_validators.cpp agentclash_workplace.cpp
  atlas_import.cpp atlas_rubric.cpp harbor_conversion.cpp
  harbor_import.cpp harbor_job.cpp harbor_job_results.cpp harbor_task_export.cpp
  harbor_task_export_image.cpp harbor_task_export_tests.cpp imported_pack.cpp output_folder.cpp
  remarks.cpp swebench_export.cpp swebench_files.cpp swebench_import.cpp swebench_predictions.cpp
  swebench_script.cpp test_paths.cpp yaml.cpp)
target_link_libraries(proctor_formats PRIVATE ${YAML_LIBRARY})
