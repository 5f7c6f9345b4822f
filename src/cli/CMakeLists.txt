pkg_check_modules(yajl REQUIRED IMPORTED_TARGET yajl)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET GLOBAL zlib)

add_library(gpulap-reader STATIC ../recording/event_stream.c ../recording/import.c
  ../recording/plan_reader.c ../recording/reader.c)
target_link_libraries(gpulap-reader PUBLIC gpulap-core PkgConfig::yajl)

add_executable(gpulap-cli
  demo.c helpers.c html.c main.c report.c report_csv.c json.c
  report_table.c text.c
  queue/common.c queue/pause.c queue/request.c queue/run.c queue/stats.c queue/status.c
  queue/turn.c queue/wrapper.c
  record/child.c record/collector.c record/destination.c record/diagnosis.c record/drop_in.c record/folder.c
  record/live.c record/options.c record/pieces.c record/record.c ../capture/receiver.c)
target_compile_definitions(gpulap-cli PRIVATE _GNU_SOURCE)
add_dependencies(gpulap-cli gpulap-preload gpulap-capture)
target_link_libraries(gpulap-cli PRIVATE gpulap-queue gpulap-reader)
set_target_properties(gpulap-cli PROPERTIES
  OUTPUT_NAME gpulap RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_link_libraries(gpulap-cli PRIVATE gpulap-page PkgConfig::zlib resolv)
add_subdirectory(compare)
add_subdirectory(bench)
