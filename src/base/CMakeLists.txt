proctor_layer(base ROW 1 SOURCES
  archive.cpp cancellation.cpp capped_log.cpp digest.cpp fd.cpp files.cpp fmt_library.cpp
  folders.cpp glob.cpp input.cpp installation.cpp janitor.cpp json.cpp lines.cpp parallel.cpp
  process.cpp result.cpp scratch.cpp settings.cpp text.cpp time.cpp toml.cpp unicode.cpp)
target_link_libraries(proctor_base PRIVATE ${ARCHIVE_LIBRARY} ${ZSTD_LIBRARY} OpenSSL::Crypto)
set_source_files_properties(installation.cpp PROPERTIES
  COMPILE_DEFINITIONS PROCTOR_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(fmt_library.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
