proctor_layer(environment ROW 4 USES base terms http sandbox task tree SOURCES
  cache.cpp capacity.cpp debian.cpp environment.cpp host.cpp image.cpp inventory.cpp
  live_sandbox.cpp machine.cpp online_step.cpp package_settings.cpp root_files.cpp setup.cpp
  system.cpp tools.cpp transfer.cpp whole_system.cpp workspace.cpp)
target_link_libraries(proctor_environment PRIVATE ${RE2_LIBRARY})
