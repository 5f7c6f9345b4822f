add_executable(make-model make_model.c)

# Other people's programs are built without a sanitizer, and could not load a layer that has one.
if(GPULAP_SANITIZE OR NOT TARGET gpulap-vulkan)
  return()
endif()

add_test(NAME programs_vkcube COMMAND xvfb-run -a "${CMAKE_CURRENT_SOURCE_DIR}/vkcube.sh")

# The folder that scripts/get-programs.sh prints, as a variable or in the environment.
if(NOT GPULAP_PROGRAMS)
  set(GPULAP_PROGRAMS "$ENV{GPULAP_PROGRAMS}")
endif()
if(GPULAP_PROGRAMS)
  foreach(name deno llama node)
    add_test(NAME programs_${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh")
  endforeach()
endif()

get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES LABELS programs TIMEOUT 600
  ENVIRONMENT "BUILD=${PROJECT_BINARY_DIR};PROGRAMS=${GPULAP_PROGRAMS}")
