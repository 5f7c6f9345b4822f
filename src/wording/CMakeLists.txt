gpulap_folder(wording
  SOURCES charts.c gate_words.c headline.c json.c markdown.c notes.c page.c rows.c table.c words.c
  USES compare text)
