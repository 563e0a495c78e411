proctor_layer(formats ROW 7 USES base terms task record tree runner environment analysis grade report run
  SOURCES
  imported_pack.cpp

  harbor_conversion.cpp harbor_import.cpp

  # Harbor, out

  # SWE-bench

  # AgentClash
)
