# report and compare are portable.
add_executable(gpulap-cli html.c main.c outputs.c renames.c report.c summary.c)
target_link_libraries(gpulap-cli PRIVATE gpulap-page lap-console lap-measured lap-tables lap-wording)
set_target_properties(gpulap-cli PROPERTIES
  OUTPUT_NAME gpulap RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_subdirectory(compare)
if(EMSCRIPTEN OR CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(gpulap-cli PRIVATE pages.c record/options.c)
  add_subdirectory(bench)
  add_subdirectory(node)
  add_subdirectory(shaders)
endif()
if(EMSCRIPTEN)
  return()
endif()

pkg_check_modules(zlib REQUIRED IMPORTED_TARGET GLOBAL zlib)
target_sources(gpulap-cli PRIVATE packer_zlib.c)
target_link_libraries(gpulap-cli PRIVATE PkgConfig::zlib)
if(WIN32)
  target_sources(gpulap-cli PRIVATE system_windows.c)
  target_link_libraries(gpulap-cli PRIVATE crypt32)
else()
  target_sources(gpulap-cli PRIVATE system_posix.c)
  target_link_libraries(gpulap-cli PRIVATE resolv)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(gpulap-cli PRIVATE
    demo.c doctor.c helpers.c
    queue/amounts.c queue/common.c queue/environment.c queue/pause.c queue/pgpu_stats.c
    queue/request.c queue/run.c queue/stats.c queue/status.c queue/turn.c queue/wrapper.c
    record/channels.c record/child.c record/curfew.c
    record/diagnosis.c record/drop_in.c record/edit_notes.c record/environment.c record/folder.c
    record/live.c record/overlap.c record/paths.c record/record.c)
  target_compile_definitions(gpulap-cli PRIVATE _GNU_SOURCE)
  target_link_libraries(gpulap-cli PRIVATE lap-channel lap-queue)
  add_dependencies(gpulap-cli gpulap-preload gpulap-capture)
endif()
