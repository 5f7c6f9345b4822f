gpulap_folder(console
  SOURCES complaints.c json.c terminal.c values.c)
if(WIN32)
  target_sources(lap-console PRIVATE characters_windows.c)
else()
  target_sources(lap-console PRIVATE characters_posix.c)
endif()
