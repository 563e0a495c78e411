proctor_layer(formats ROW 7 USES base terms task record tree answer runner environment analysis
  grade report run
  SOURCES
  imported_pack.cpp yaml.cpp

  harbor_conversion.cpp harbor_import.cpp

  atif.cpp atif_fields.cpp

  # SWE-bench

  # AgentClash
)
target_link_libraries(proctor_formats PRIVATE ${YAML_LIBRARY})
