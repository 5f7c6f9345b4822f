# Dawn for the tests, from the prefix that scripts/get-dawn.sh prints, in GPULAP_DAWN (a variable or
# the environment). Without one there are no tests on Dawn. With one there are:
#   gpulap::test-dawn       Dawn's headers and library, to link in place of gpulap::wgpu
#   dawn_test_environment   for the ENVIRONMENT property of a test that runs on it
if(NOT GPULAP_DAWN)
  set(GPULAP_DAWN "$ENV{GPULAP_DAWN}")
endif()
if(GPULAP_DAWN)
  add_library(gpulap::test-dawn SHARED IMPORTED)
  set_target_properties(gpulap::test-dawn PROPERTIES
    IMPORTED_LOCATION "${GPULAP_DAWN}/lib/libwebgpu_dawn.so"
    INTERFACE_INCLUDE_DIRECTORIES "${GPULAP_DAWN}/include")
  set(dawn_test_environment
    "VK_ICD_FILENAMES=${GPULAP_DAWN}/icd.json" "VK_DRIVER_FILES=${GPULAP_DAWN}/icd.json")
endif()
