add_custom_target(fuzzers)

# The test builds compile each target without linking it, so that it stays current and is linted.
function(proctor_fuzzer name)
  list(TRANSFORM ARGN PREPEND proctor_ OUTPUT_VARIABLE layers)
  add_library(fuzz_${name}_code OBJECT ${name}.cpp)
  target_link_libraries(fuzz_${name}_code PUBLIC ${layers})
  target_precompile_headers(fuzz_${name}_code REUSE_FROM proctor_base)
  if(PROCTOR_FUZZ)
    add_executable(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE fuzz_${name}_code)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_dependencies(fuzzers fuzz_${name})
  endif()
endfunction()

proctor_fuzzer(answers answer)
proctor_fuzzer(archives base)
proctor_fuzzer(commands record runner syntax)
proctor_fuzzer(models record)
proctor_fuzzer(network http)
proctor_fuzzer(patches integrity)
proctor_fuzzer(reports runner)
proctor_fuzzer(text base terms)
if(PROCTOR_FUZZ)
  # Their whole layers would bring Beast and most of the program, and double the build's time.
  set(parsers agent/streams.cpp http/events.cpp http/message.cpp tree/git_output.cpp)
  list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/src/)
  target_sources(fuzz_text_code PRIVATE ${parsers})
  target_sources(fuzz_commands_code PRIVATE ${PROJECT_SOURCE_DIR}/src/analysis/commands.cpp
                                            ${PROJECT_SOURCE_DIR}/src/grade/control.cpp)
  set(parsers chat gemini messages model_settings prices protocol rate_limits recorder redactor
              reply_reader request_body responses screening wire ../http/events ../http/message
              ../grade/judge_brief ../grade/judge_reply)
  list(TRANSFORM parsers REPLACE .+ ${PROJECT_SOURCE_DIR}/src/model/\\0.cpp)
  target_sources(fuzz_models_code PRIVATE ${parsers})
endif()
