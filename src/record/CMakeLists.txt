proctor_layer(record ROW 3 USES base terms SOURCES
  additions.cpp amendments.cpp judgement.cpp plan.cpp run_directory.cpp shards.cpp strikes.cpp trajectory.cpp
  provenance.cpp reviews.cpp trial.cpp)
