# All of this is portable C, but for getopt_long and dirent.h.
set(judging "${PROJECT_SOURCE_DIR}/src/compare")
add_library(gpulap-verdicts STATIC "${judging}/comparison.c" "${judging}/counts.c"
  "${judging}/digest.c" "${judging}/evidence.c" "${judging}/gate.c" "${judging}/pairs.c"
  "${judging}/sharing.c" "${judging}/verdict.c")
target_link_libraries(gpulap-verdicts PUBLIC gpulap-reader)

target_sources(gpulap-cli PRIVATE
  baseline_reader.c baseline_writer.c charts.c compare.c gate_words.c json.c load.c markdown.c
  notes.c options.c output.c page.c rows.c table.c words.c ../values.c)
target_link_libraries(gpulap-cli PRIVATE gpulap-verdicts)
