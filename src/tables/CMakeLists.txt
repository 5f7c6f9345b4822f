gpulap_folder(tables
  SOURCES csv.c table.c
  USES report console)
