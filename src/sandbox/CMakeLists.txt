proctor_layer(sandbox ROW 3 USES base terms SOURCES
  back_ends.cpp bubblewrap.cpp cgroup.cpp confinement.cpp container.cpp diagnosis.cpp engine.cpp
  init_channel.cpp layers.cpp mount_table.cpp)
proctor_helper(proctor-init
  helpers/init.cpp helpers/launch.cpp helpers/persona.cpp helpers/syscall_filter.cpp
  helpers/watch.cpp)
proctor_helper(proctor-drop-root helpers/drop_root.cpp)
add_dependencies(proctor_sandbox proctor-init proctor-drop-root)
