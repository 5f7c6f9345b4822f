# Each C block of the manual becomes a file for the tests to include, such as "library.c.2".
file(GLOB_RECURSE pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md" "${PROJECT_SOURCE_DIR}/README.md")
set(block "${CMAKE_CURRENT_SOURCE_DIR}/block.sh")
add_custom_command(OUTPUT blocks.txt
  COMMAND sh -c "for name in $(\"$0\" | grep -F .c.); do \"$0\" $name >$name; done; \"$0\" >blocks.txt" "${block}"
  DEPENDS ${pages} "${block}"
  VERBATIM)

add_executable(test_snippets test_snippets.c blocks.txt)
target_include_directories(test_snippets PRIVATE ../device)
# As a system folder, since an example may leave a result unused.
target_include_directories(test_snippets SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(test_snippets PRIVATE device_rig)
add_test(NAME docs_snippets COMMAND test_snippets)

add_test(NAME docs_commands COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/commands.sh" "${PROJECT_BINARY_DIR}")
# A reader's own compiler could not link a sanitized library.
if(NOT GPULAP_SANITIZE)
  add_test(NAME docs_guides COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/guides.sh" "${PROJECT_BINARY_DIR}")
  set_tests_properties(docs_guides PROPERTIES LABELS device TIMEOUT 600)
endif()
add_test(NAME docs_whole COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/whole.sh" $<TARGET_FILE:gpulap-cli>)
set_tests_properties(docs_snippets docs_commands PROPERTIES LABELS device TIMEOUT 600)
set_tests_properties(docs_commands PROPERTIES
  ENVIRONMENT "CC=${CMAKE_C_COMPILER};SANITIZE=${GPULAP_SANITIZE};WGPU_HEADERS=${wgpu_headers}")
