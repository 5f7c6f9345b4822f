# What `make install` and `make package` lay out. Every path in it is relative, so it can be moved.
set(private lib/gpulap)
set(wgpu_copy ${private}/wgpu)
set(made "${CMAKE_CURRENT_BINARY_DIR}")
add_custom_target(gpulap-installable ALL)

# It names no WebGPU library, so it calls whichever the program links.
add_library(gpulap-shared SHARED)
gpulap_gather(gpulap-shared library graph pace)
set_target_properties(gpulap-shared PROPERTIES
  OUTPUT_NAME gpulap VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
add_dependencies(gpulap-installable gpulap-shared)
install(TARGETS gpulap-shared DESTINATION lib)

# Installs an archive as one object, in which only the symbols that match a pattern stay global.
function(install_sealed target)
  list(TRANSFORM ARGN PREPEND --keep-global-symbol= OUTPUT_VARIABLE kept)
  add_custom_command(OUTPUT lib${target}.a
    COMMAND "${CMAKE_LINKER}" -r --whole-archive $<TARGET_FILE:${target}> -o ${target}.o
    COMMAND "${CMAKE_OBJCOPY}" --strip-debug --wildcard ${kept} ${target}.o
    COMMAND "${CMAKE_AR}" crs lib${target}.a ${target}.o
    DEPENDS ${target}
    VERBATIM)
  target_sources(gpulap-installable PRIVATE lib${target}.a)
  install(FILES "${made}/lib${target}.a" DESTINATION lib)
endfunction()
install_sealed(gpulap gpulap_*)
install_sealed(gpulap-pace gpulap_*)
install(DIRECTORY ../include/gpulap DESTINATION include)

if(wgpu_is_27)
  install_sealed(gpulap-capture gpulap_capture_* __wrap_*)
  install(FILES "${PROJECT_BINARY_DIR}/lib/gpulap-capture.options"
    "${PROJECT_BINARY_DIR}/lib/gpulap-capture-dawn.options" DESTINATION lib)
endif()

# The WebGPU that it was built for goes with it, for the demo and for a program that has none.
if(wgpu_location)
  install(FILES "${wgpu_headers}/webgpu.h" "${wgpu_headers}/wgpu.h" DESTINATION ${wgpu_copy}/include)
  install(FILES "${wgpu_location}" DESTINATION ${wgpu_copy}/lib)
  configure_file(gpulap.pc.in gpulap.pc @ONLY)
  install(FILES "${made}/gpulap.pc" DESTINATION lib/pkgconfig)
endif()

include(CMakePackageConfigHelpers)
configure_file(gpulap-config.cmake.in gpulap-config.cmake @ONLY)
write_basic_package_version_file(gpulap-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${made}/gpulap-config.cmake" "${made}/gpulap-config-version.cmake" ../cmake/wgpu.cmake
  DESTINATION lib/cmake/gpulap)
install(FILES ../CHANGELOG.md ../LICENSE ../README.md DESTINATION share/doc/gpulap)
install(DIRECTORY ../docs DESTINATION share/doc/gpulap)
install(DIRECTORY ../examples/frame_loop ../examples/kernel ../examples/plain ../examples/web
  DESTINATION share/doc/gpulap/examples)
install(DIRECTORY ../examples/common ../examples/compute DESTINATION share/doc/gpulap/examples
  REGEX "/(CMakeLists.txt|test.sh|device_web.c|keep_drivers.c)$" EXCLUDE)
install(FILES examples.mk DESTINATION share/doc/gpulap RENAME Makefile)

if(TARGET gpulap-cli)
  get_property(helpers GLOBAL PROPERTY GPULAP_HELPERS)
  set_target_properties(${helpers} PROPERTIES INSTALL_RPATH "$ORIGIN/../../${wgpu_copy}/lib")
  add_dependencies(gpulap-installable gpulap-cli ${helpers})
  install(TARGETS gpulap-cli DESTINATION bin)
  install(TARGETS ${helpers} DESTINATION libexec/gpulap)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/${private}/" DESTINATION ${private} USE_SOURCE_PERMISSIONS)

  add_custom_command(OUTPUT gpulap.1
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/manual.sh" $<TARGET_FILE:gpulap-cli> gpulap.1
    DEPENDS gpulap-cli manual.sh
    VERBATIM)
  target_sources(gpulap-installable PRIVATE gpulap.1)
  install(FILES "${made}/gpulap.1" DESTINATION share/man/man1)
  install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME gpulap)
  install(FILES completion.zsh DESTINATION share/zsh/vendor-completions RENAME _gpulap)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT gpulap)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Time WebGPU and Vulkan work, pass by pass, without stalling it")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A profiler library for WebGPU, and a command for WebGPU and Vulkan programs.")
set(CPACK_PACKAGE_FILE_NAME gpulap-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")
include(CPack)
