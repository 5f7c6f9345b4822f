# All of this is portable C, but for getopt_long and dirent.h.
set(sources columns.c comparison.c counts.c digest.c evidence.c gate.c lengths.c pairs.c parts.c
  references.c sharing.c tracks.c trim.c verdict.c)
list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/src/compare/")
add_library(gpulap-verdicts STATIC ${sources})
target_link_libraries(gpulap-verdicts PUBLIC gpulap-reader)

target_sources(gpulap-cli PRIVATE
  baseline_reader.c baseline_writer.c charts.c compare.c gate_words.c headline.c json.c load.c
  markdown.c notes.c options.c output.c page.c rows.c table.c words.c ../values.c)
target_link_libraries(gpulap-cli PRIVATE gpulap-verdicts)
