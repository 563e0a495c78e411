proctor_layer(cli ROW 9
  USES base terms task record runner environment model analysis agent report run author release
  atif mine slurm view formats
  SOURCES
  agentclash.cpp attend.cpp attendants.cpp authoring_flags.cpp command_line.cpp compare.cpp
  completions.cpp doctor.cpp dry_run.cpp env.cpp executor.cpp export_harbor.cpp export_workspace.cpp
  flags.cpp formats.cpp grade.cpp import_atif.cpp import_harbor.cpp init.cpp list.cpp machine.cpp
  manual_page.cpp
  mine.cpp mine_flags.cpp output.cpp progress.cpp promote.cpp regrade.cpp release.cpp report.cpp
  results_flags.cpp review.cpp run.cpp run_flags.cpp scripted_model.cpp setup_flags.cpp strike.cpp
  swebench.cpp usage.cpp validate.cpp verify.cpp view.cpp)
target_include_directories(proctor_cli SYSTEM PRIVATE ${CLI11_INCLUDE_DIR})

add_executable(proctor main.cpp)
target_link_libraries(proctor PRIVATE proctor_cli)
set_target_properties(proctor PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
