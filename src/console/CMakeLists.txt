gpulap_folder(console
  SOURCES complaints.c json.c terminal.c values.c
  USES text)
if(WIN32)
  target_sources(lap-console PRIVATE terminal_windows.c)
else()
  target_sources(lap-console PRIVATE terminal_posix.c)
endif()
