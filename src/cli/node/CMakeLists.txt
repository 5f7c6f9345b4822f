# The npm package's side of the command. Elsewhere it is only compiled, for the linters.
add_library(lap-cli-node OBJECT bench.c files.c libc.c readbacks.c record.c record_options.c
  system.c targets.c trial.c)
target_link_libraries(lap-cli-node PUBLIC lap-console lap-job lap-outputs lap-tables lap-wording)
if(NOT EMSCRIPTEN)
  return()
endif()

# Its files.c and system.c define all that the libraries' files_posix.c and terminal_posix.c do, so
# those are not linked.
target_link_libraries(gpulap-cli PRIVATE lap-cli-node)
foreach(function access closedir fopen opendir readdir remove strerror tmpfile)
  target_link_options(gpulap-cli PRIVATE -Wl,--wrap=${function})
endforeach()
set(exports main fail open_stream add_edit add_rows write_step write_readback write_gap)
list(JOIN exports ,_lap_node_ exports)
target_link_options(gpulap-cli PRIVATE -O1 --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH
  -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=8MB -sFILESYSTEM=0
  -sEXPORTED_FUNCTIONS=_lap_node_${exports},_malloc,_free)
set_target_properties(gpulap-cli PROPERTIES SUFFIX .wasm)
