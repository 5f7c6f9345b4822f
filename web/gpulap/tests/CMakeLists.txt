# The package is built by a test, so that a plain build needs no Emscripten. It runs alone, as it
# may install Emscripten and web/node_modules, which other tests share.
add_test(NAME npm_build COMMAND "${PROJECT_SOURCE_DIR}/scripts/build-npm.sh" "${PROJECT_BINARY_DIR}")
set_tests_properties(npm_build PROPERTIES FIXTURES_SETUP npm LABELS web TIMEOUT 1800 RUN_SERIAL ON)
set(names api command edits engines errors frames live record recipes rest runners stamps standalone verdicts
  watch work)
if(GPULAP_PROGRAMS)
  list(APPEND names scripts)
endif()
foreach(name ${names})
  add_test(NAME npm_${name} COMMAND node "${CMAKE_CURRENT_SOURCE_DIR}/${name}.test.js")
  set_tests_properties(npm_${name} PROPERTIES FIXTURES_REQUIRED npm LABELS web TIMEOUT 600 ENVIRONMENT
    "GPULAP=$<TARGET_FILE:gpulap-cli>;GPULAP_PACKAGE=${PROJECT_BINARY_DIR}/npm/package;PROGRAMS=${GPULAP_PROGRAMS};XDG_RUNTIME_DIR=${CMAKE_CURRENT_BINARY_DIR}")
endforeach()
# The CI guide links a program to the installed library, without a sanitizer's flags.
if(NOT GPULAP_SANITIZE)
  add_test(NAME npm_guides COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/guides.sh" "${PROJECT_BINARY_DIR}")
  set_tests_properties(npm_guides PROPERTIES FIXTURES_REQUIRED npm LABELS web TIMEOUT 600)
endif()
