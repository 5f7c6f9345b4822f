gpulap_folder(tables
  SOURCES causes.c csv.c headline.c hitch_rows.c one_row.c ranking.c rows.c table.c time_words.c
    work_words.c
  USES report text)
