cmake_minimum_required(VERSION 3.25)
project(proctor VERSION 0.2.0 LANGUAGES C CXX)

option(PROCTOR_TESTS "Build the unit tests" OFF)
option(PROCTOR_UNITY "Compile each layer as one unit, which is much quicker from cold" ON)
option(PROCTOR_SANITIZE "Build with ASan and UBSan" OFF)
option(PROCTOR_FUZZ "Link the fuzz targets with libFuzzer" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE)
  # ccache needs this leeway to cache files that use a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
  set(CMAKE_C_COMPILER_LAUNCHER ${CCACHE})
endif()

# Designated initialisers leave out the members that keep their defaults.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

include(cmake/libraries.cmake)
include(cmake/npm.cmake)
include(cmake/grammars.cmake)
include(cmake/layers.cmake)

foreach(folder base terms task record tree syntax answer runner sandbox http environment model
               analysis integrity atif agent grade report run author release mine slurm formats view
               cli)
  add_subdirectory(src/${folder})
endforeach()

# The program finds its data in share/ and its helpers in libexec/, beside itself.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
set(data_folders agents cheats packs runners scorecards templates)
foreach(folder IN LISTS data_folders)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/${folder} SYMBOLIC)
endforeach()
include(cmake/install.cmake)

if(PROCTOR_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
  add_subdirectory(tests/peers)
endif()
if(PROCTOR_TESTS OR PROCTOR_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
