add_compile_definitions(_GNU_SOURCE)

# Built even where nothing links it, so that it is checked.
add_library(fuzz-mutator OBJECT mutator.c)

foreach(name baseline recording queue)
  add_executable(fuzz-${name} ${name}.c fuzz.c
    "$<FILTER:$<TARGET_OBJECTS:gpulap-cli>,EXCLUDE,/main\\.c\\.o$>")
  get_target_property(libraries gpulap-cli LINK_LIBRARIES)
  target_link_libraries(fuzz-${name} PRIVATE ${libraries})
  if(GPULAP_SANITIZE MATCHES fuzzer)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz-${name} PRIVATE fuzz-mutator)
  else()
    target_sources(fuzz-${name} PRIVATE replay.c)
    file(GLOB inputs CONFIGURE_DEPENDS "inputs/${name}/*")
    file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}")
    add_test(NAME fuzz_${name} COMMAND fuzz-${name} ${inputs}
      WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  endif()
endforeach()
