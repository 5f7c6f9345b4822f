gpulap_folder(job
  SOURCES milliseconds.c)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(lap-job PRIVATE job.c page.c pgpu.c)
else()
  target_sources(lap-job PRIVATE unqueued.c)
endif()
