gpulap_folder(tables
  SOURCES csv.c headline.c rows.c table.c time_words.c
  USES report text)
