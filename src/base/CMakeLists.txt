# Writing outputs, and surviving a fork.
target_sources(gpulap-core PRIVATE claims.c destination.c file_kinds.c forks.c)
if(WIN32)
  target_sources(gpulap-core PRIVATE files_windows.c)
else()
  target_sources(gpulap-core PRIVATE files_posix.c)
endif()
