# Everything but glibc is linked statically, so the program runs without these packages.
set(OPENSSL_USE_STATIC_LIBS ON)
find_package(OpenSSL 3 REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_library(ARCHIVE_LIBRARY NAMES libarchive.a archive REQUIRED)
find_library(ZSTD_LIBRARY NAMES libzstd.a zstd REQUIRED)
find_library(PUGIXML_LIBRARY NAMES libpugixml.a pugixml REQUIRED)
find_library(YAML_LIBRARY NAMES libyaml-cpp.a yaml-cpp REQUIRED)
# Later versions of RE2 need Abseil, which only their shared library brings along.
find_file(RE2_HEADER re2/re2.h REQUIRED)
file(STRINGS ${RE2_HEADER} abseil_includes REGEX "#include \"absl/")
if(abseil_includes)
  find_library(RE2_LIBRARY re2 REQUIRED)
else()
  find_library(RE2_LIBRARY NAMES libre2.a re2 REQUIRED)
endif()
find_path(BEAST_INCLUDE_DIR boost/beast/http/parser.hpp REQUIRED)
find_path(CLI11_INCLUDE_DIR CLI/CLI.hpp REQUIRED)
find_path(TOMLPP_INCLUDE_DIR toml++/toml.h REQUIRED)

# What every layer is compiled with.
add_library(proctor_settings INTERFACE)
target_include_directories(proctor_settings INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(proctor_settings SYSTEM INTERFACE
  $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(proctor_settings INTERFACE nlohmann_json::nlohmann_json Threads::Threads)
# Drops libarchive's other formats, and so the need for their libraries.
target_link_options(proctor_settings INTERFACE -Wl,--gc-sections)
if(PROCTOR_SANITIZE)
  target_compile_options(proctor_settings INTERFACE
    -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_link_options(proctor_settings INTERFACE -fsanitize=address,undefined)
else()
  target_link_options(proctor_settings INTERFACE -static-libstdc++ -static-libgcc)
endif()
