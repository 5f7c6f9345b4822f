gpulap_folder(base
  SOURCES claims.c destination.c error.c file_kinds.c forks.c index.c json.c label_counters.c
    label_fields.c lives.c memory.c names.c output.c texels.c thread_number.c units.c
  LINKS ${gpulap_system_libraries})
if(WIN32)
  target_sources(lap-base PRIVATE files_windows.c platform_windows.c)
elseif(EMSCRIPTEN)
  target_sources(lap-base PRIVATE files_posix.c open_files.c platform_web.c)
else()
  target_sources(lap-base PRIVATE files_posix.c open_files.c platform_posix.c)
endif()
target_include_directories(lap-base PUBLIC "${PROJECT_SOURCE_DIR}/include" ..)
if(WIN32 AND BUILD_SHARED_LIBS)
  target_compile_definitions(lap-base PUBLIC GPULAP_BUILDING_DLL)
endif()
