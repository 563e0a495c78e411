proctor_layer(report ROW 5 USES base terms record analysis SOURCES
  abridger.cpp columns.cpp comparison_report.cpp detail_sections.cpp disclosures.cpp figures.cpp
  formats.cpp junit.cpp metrics_json.cpp page.cpp report_json.cpp report_page.cpp results.cpp
  scoreboard.cpp sheets.cpp statements.cpp verdict_text.cpp)
target_link_libraries(proctor_report PRIVATE ${PUGIXML_LIBRARY})
