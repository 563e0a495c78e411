proctor_layer(view ROW 8 USES base terms task record http analysis report release SOURCES
  about.cpp board.cpp confined.cpp evidence.cpp feed.cpp html.cpp live_results.cpp page_bundle.cpp
  run_reader.cpp single_file.cpp site.cpp site_page.cpp source.cpp viewer.cpp)
target_link_libraries(proctor_view PRIVATE ${PUGIXML_LIBRARY})

# A change under web/ compiles page_bundle.cpp alone.
proctor_npm_packages(web)
find_program(NODE node REQUIRED)
set(web ${PROJECT_SOURCE_DIR}/web)
set(page ${CMAKE_CURRENT_BINARY_DIR}/page.inc)
add_custom_command(OUTPUT ${page} BYPRODUCTS ${page}.licences DEPFILE ${page}.d
  COMMAND ${NODE} ${web}/bundle.cjs ${PROJECT_SOURCE_DIR}/build/web/node_modules ${page}
  DEPENDS ${web}/bundle.cjs ${web}/package-lock.json ${web}/page.html
  COMMENT "Bundling the page")
set_source_files_properties(page_bundle.cpp PROPERTIES
  OBJECT_DEPENDS ${page} INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
