proctor_layer(run ROW 6 USES base terms task record tree environment model agent grade SOURCES
  admission.cpp forecast.cpp funds.cpp handover.cpp lineup.cpp outside_run.cpp outside_work.cpp
  planning.cpp provisioning.cpp regrading.cpp request.cpp reuse.cpp sampling.cpp scheduler.cpp
  sharding.cpp spending.cpp stop_rules.cpp stored_inputs.cpp trial.cpp work_account.cpp)
