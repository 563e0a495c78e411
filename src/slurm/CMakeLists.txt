proctor_layer(slurm ROW 7 USES base terms record model run SOURCES
  account.cpp commands.cpp courier.cpp follower.cpp job.cpp journal.cpp relay.cpp sealing.cpp
  submission.cpp supervisor.cpp)
target_link_libraries(proctor_slurm PRIVATE OpenSSL::Crypto)
