gpulap_folder(wording
  SOURCES count_words.c gate_words.c headline.c json.c markdown.c notes.c output_json.c
    output_words.c page.c ranking.c rows.c shader_changes.c table.c words.c
  USES compare text)
