# tests/setup/make.sh runs use.sh, on what it installs and packages.

add_test(NAME install_fetch_content
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/fetch_content.sh" $<TARGET_FILE:gpulap-cli> "${wgpu_prefix}")
set_tests_properties(install_fetch_content PROPERTIES LABELS setup TIMEOUT 600)
