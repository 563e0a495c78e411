proctor_layer(release ROW 7 USES base terms task record tree environment model agent grade report run
  SOURCES
  audit.cpp bundle.cpp bundled_environments.cpp bundled_inputs.cpp draft_bundle.cpp grading_audit.cpp
  manifest.cpp method_page.cpp record_audit.cpp secrets.cpp signature.cpp table_audit.cpp tables.cpp verdict_audit.cpp
  verification.cpp withholding.cpp)
target_link_libraries(proctor_release PRIVATE OpenSSL::Crypto ${RE2_LIBRARY})
