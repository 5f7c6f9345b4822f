gpulap_folder(text
  SOURCES escapes.c grid.c wrapping.c)
if(WIN32)
  target_sources(lap-text PRIVATE characters_windows.c)
else()
  target_sources(lap-text PRIVATE characters_posix.c)
endif()
