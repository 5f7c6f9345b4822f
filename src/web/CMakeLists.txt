# The npm package's two WebAssembly modules. Elsewhere they are only compiled, for the linters.
add_library(lap-web-timing OBJECT backend.c dispatches.c errors.c leases.c log.c memory.c
  objects.c own_stamps.c passes.c pipelines.c printing.c setups.c watching.c)
target_link_libraries(lap-web-timing PUBLIC lap-watch lap-profiler lap-recording)
add_library(lap-web-reporting OBJECT memory.c reporting.c)
target_link_libraries(lap-web-reporting PUBLIC lap-tables)
if(NOT EMSCRIPTEN)
  return()
endif()

foreach(module timing reporting)
  add_executable(${module})
  target_link_libraries(${module} PRIVATE lap-web-${module})
  target_link_options(${module} PRIVATE -Oz --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH
    -sINITIAL_HEAP=1MB -sSTACK_SIZE=512KB -sMALLOC=emmalloc -sFILESYSTEM=0)
  set_target_properties(${module} PROPERTIES SUFFIX .wasm)
endforeach()
target_link_options(timing PRIVATE -Wl,--wrap=vsnprintf
  -sBINARYEN_EXTRA_PASSES=--traps-never-happen,--flatten,--rereloop,-Oz,--gufa,-Oz)
