# All of this is portable C, but for getopt_long and dirent.h.
target_sources(gpulap-cli PRIVATE
  baseline_reader.c baseline_writer.c charts.c compare.c gate_words.c headline.c json.c load.c
  markdown.c notes.c options.c output.c page.c rows.c table.c words.c)
