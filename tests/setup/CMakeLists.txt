add_test(NAME setup_packages COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/packages.sh")
add_test(NAME setup_emscripten COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/emscripten.sh")
add_test(NAME setup_lock COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/lock.sh")
add_test(NAME setup_tests COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tests.sh")
add_test(NAME setup_yajl COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/yajl.sh")
add_test(NAME setup_wgpu
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/wgpu.sh" "${wgpu_headers}" "${wgpu_library}")
add_test(NAME setup_make
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/make.sh" "${wgpu_headers}" "${wgpu_library}")
set_tests_properties(setup_emscripten setup_lock setup_packages setup_tests setup_wgpu setup_make
  setup_yajl PROPERTIES LABELS setup TIMEOUT 600)
