# The npm package's WebAssembly modules. Elsewhere they are only compiled, for the linters.
add_library(lap-web-timing OBJECT backend.c dispatches.c errors.c leases.c log.c memory.c
  objects.c own_stamps.c passes.c pipelines.c printing.c setups.c watching.c)
target_link_libraries(lap-web-timing PUBLIC lap-watch lap-profiler lap-recording)
# The command's build of the timing module has more calls, which no page should have to load.
add_library(lap-web-trials OBJECT trials.c)
target_link_libraries(lap-web-trials PUBLIC lap-watch lap-profiler)
add_library(lap-web-reporting OBJECT memory.c reporting.c)
target_link_libraries(lap-web-reporting PUBLIC lap-tables)
if(NOT EMSCRIPTEN)
  return()
endif()

foreach(module timing trials reporting)
  add_executable(${module})
  target_link_libraries(${module} PRIVATE lap-web-${module})
  target_link_options(${module} PRIVATE -Oz --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH
    -sINITIAL_HEAP=1MB -sSTACK_SIZE=512KB -sMALLOC=emmalloc -sFILESYSTEM=0)
  set_target_properties(${module} PROPERTIES SUFFIX .wasm)
endforeach()
target_link_libraries(trials PRIVATE lap-web-timing)
foreach(module timing trials)
  target_link_options(${module} PRIVATE -Wl,--wrap=vsnprintf
    -sBINARYEN_EXTRA_PASSES=--traps-never-happen,--flatten,--rereloop,-Oz,--gufa,-Oz)
endforeach()
