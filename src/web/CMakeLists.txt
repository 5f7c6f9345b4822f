# The npm package's two WebAssembly modules. Elsewhere they are only compiled, for the linters.
add_library(gpulap-web-timing OBJECT backend.c dispatches.c errors.c log_writer.c memory.c
  own_stamps.c passes.c printing.c uploads.c watching.c)
add_library(gpulap-web-reporting OBJECT collector.c log_reader.c memory.c)
foreach(part gpulap-web-timing gpulap-web-reporting)
  target_link_libraries(${part} PUBLIC gpulap-core)
endforeach()
if(NOT EMSCRIPTEN)
  return()
endif()

add_executable(timing ../capture/framing.c ../capture/guess.c ../capture/wgsl.c
  ../profiler/frames.c ../profiler/profiler.c)
target_compile_definitions(timing PRIVATE LAP_ONLY_DRIVEN=true)
# Optimised as a whole, it is smaller. The link gets no -flto, which would rebuild libc.
if(GPULAP_NPM)
  foreach(part gpulap-core gpulap-web-timing timing)
    target_compile_options(${part} PRIVATE -flto)
  endforeach()
endif()
target_link_options(timing PRIVATE -Wl,--wrap=vsnprintf
  -sBINARYEN_EXTRA_PASSES=--flatten,--rereloop,-Oz,-Oz)
add_executable(reporting ../cli/record/pieces.c ../cli/report_table.c ../cli/text.c
  ../cli/characters_posix.c)
foreach(module timing reporting)
  # From the core's archive comes only what is used, and not defined here.
  target_link_libraries(${module} PRIVATE gpulap-web-${module} gpulap-pace)
  target_link_options(${module} PRIVATE -Oz --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH
    -sINITIAL_HEAP=1MB -sSTACK_SIZE=512KB -sMALLOC=emmalloc -sFILESYSTEM=0)
  set_target_properties(${module} PROPERTIES SUFFIX .wasm)
endforeach()
