# One folder of src/ is one library, and links only to libraries in rows above its own.
function(proctor_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 LAYER "" ROW "USES;SOURCES")
  add_library(proctor_${name} STATIC ${LAYER_SOURCES})
  set_target_properties(proctor_${name} PROPERTIES
    PROCTOR_ROW ${LAYER_ROW} UNITY_BUILD ${PROCTOR_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(proctor_${name} PUBLIC proctor_settings)
  foreach(used IN LISTS LAYER_USES)
    get_target_property(used_row proctor_${used} PROCTOR_ROW)
    if(NOT used_row LESS LAYER_ROW)
      message(FATAL_ERROR "${name} (row ${LAYER_ROW}) may not use ${used} (row ${used_row})")
    endif()
    target_link_libraries(proctor_${name} PUBLIC proctor_${used})
  endforeach()
  if(name STREQUAL base)
    target_precompile_headers(proctor_base PRIVATE
      <algorithm> <chrono> <expected> <filesystem> <functional> <map> <mutex> <optional> <set>
      <string> <thread> <variant> <vector> <fmt/format.h> <nlohmann/json.hpp>)
  else()
    target_precompile_headers(proctor_${name} REUSE_FROM proctor_base)
  endif()
endfunction()

# A small static program that runs where no library can be counted on.
function(proctor_helper name)
  add_executable(${name} ${ARGN})
  set_property(GLOBAL APPEND PROPERTY PROCTOR_HELPERS ${name})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_options(${name} PRIVATE -static -s)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
  # Sandboxes run as another user when root starts them, whatever the builder's umask.
  add_custom_command(TARGET ${name} POST_BUILD COMMAND chmod 755 $<TARGET_FILE:${name}>)
endfunction()
