proctor_layer(cli ROW 9
  USES base terms task record runner environment model analysis agent report run author release
  mine slurm view formats
  SOURCES
  attend.cpp attendants.cpp completions.cpp manual_page.cpp usage.cpp
  command_line.cpp compare.cpp doctor.cpp dry_run.cpp env.cpp flags.cpp
  executor.cpp run_flags.cpp
  grade.cpp init.cpp list.cpp output.cpp progress.cpp regrade.cpp
  report.cpp run.cpp scripted_model.cpp strike.cpp validate.cpp
  mine.cpp mine_flags.cpp promote.cpp
  release.cpp review.cpp verify.cpp view.cpp
  formats.cpp export_workspace.cpp
  import_harbor.cpp

  export_harbor.cpp

  swebench.cpp

  agentclash.cpp
)
target_include_directories(proctor_cli SYSTEM PRIVATE ${CLI11_INCLUDE_DIR})

add_executable(proctor machine.cpp main.cpp)
target_link_libraries(proctor PRIVATE proctor_cli)
set_target_properties(proctor PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
