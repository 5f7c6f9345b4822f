# The native build runs the tests. The first of them builds their programs with Emscripten.
if(EMSCRIPTEN)
  set(calls destroy end_frame flush in_flight pace_after pace_finish profiler_completion
    queue_state take_ticket test wait)
  list(TRANSFORM calls PREPEND _gpulap_)
  list(JOIN calls , calls)
  add_executable(program program_web.c panels_web.c)
  # EM_ASM is not ISO C.
  set_source_files_properties(panels_web.c PROPERTIES COMPILE_OPTIONS "-std=gnu11;-Wno-pedantic")
  foreach(page emscripten panels)
    add_custom_command(OUTPUT ${page}.c.1
      COMMAND "${PROJECT_SOURCE_DIR}/tests/docs/block.sh" ${page}.c.1 > ${page}.c.1
      DEPENDS "${PROJECT_SOURCE_DIR}/docs/reference/${page}.md"
      VERBATIM)
    target_sources(program PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${page}.c.1")
  endforeach()
  target_include_directories(program PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(program PRIVATE example_device)
  target_link_options(program PRIVATE -sEXPORT_ES6 -sENVIRONMENT=web -sASSERTIONS
    -sEXPORTED_FUNCTIONS=_main,${calls} -sEXPORTED_RUNTIME_METHODS=FS)
  configure_file(index.html . COPYONLY)
  add_custom_target(emscripten-tests)
  add_dependencies(emscripten-tests program web-demo)
  return()
endif()

# It runs alone, as it may install Emscripten, which other tests share.
add_test(NAME emscripten_build COMMAND "${PROJECT_SOURCE_DIR}/scripts/build-web.sh"
  "${PROJECT_BINARY_DIR}" emscripten-tests -DGPULAP_WERROR=${GPULAP_WERROR})
set_tests_properties(emscripten_build PROPERTIES LABELS web TIMEOUT 1800 FIXTURES_SETUP emscripten
  RUN_SERIAL ON)
add_test(NAME emscripten_user_project COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/user_project.sh" "${PROJECT_BINARY_DIR}")
set_tests_properties(emscripten_user_project PROPERTIES LABELS web TIMEOUT 600 FIXTURES_REQUIRED emscripten)
foreach(name library demo panels)
  add_test(NAME emscripten_${name} COMMAND node "${PROJECT_SOURCE_DIR}/web/tests/emscripten/${name}.test.js")
  set_tests_properties(emscripten_${name} PROPERTIES LABELS web TIMEOUT 600
    FIXTURES_REQUIRED emscripten
    ENVIRONMENT "GPULAP=$<TARGET_FILE:gpulap-cli>;GPULAP_WEB_BUILD=${PROJECT_BINARY_DIR}/emscripten-build")
endforeach()
