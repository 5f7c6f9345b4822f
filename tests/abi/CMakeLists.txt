add_test(NAME abi_has_only_grown COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" "${wgpu_headers}")
set_tests_properties(abi_has_only_grown PROPERTIES LABELS setup)
