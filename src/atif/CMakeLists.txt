proctor_layer(atif ROW 4 USES base terms record answer SOURCES
  atif.cpp v1_fields.cpp v1_validation.cpp v2_branches.cpp v2_consolidation.cpp v2_document.cpp
  v2_fields.cpp v2_lineage.cpp v2_merging.cpp v2_record.cpp v2_replay.cpp v2_totals.cpp v2_turns.cpp
  values.cpp)
