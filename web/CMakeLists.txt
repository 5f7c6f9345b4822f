# The report's page, as C for the command to embed, and the panels as one module for any page.
file(GLOB panel_sources CONFIGURE_DEPENDS panels/*)
set(bundles "${CMAKE_CURRENT_BINARY_DIR}")
add_custom_command(OUTPUT page.c panels.js
  COMMAND "${PROJECT_SOURCE_DIR}/scripts/get-web-packages.sh" bundle
  COMMAND node "${CMAKE_CURRENT_SOURCE_DIR}/panels/build.js" "${bundles}"
  DEPENDS ${panel_sources} package-lock.json
  COMMENT "Bundling the panels" VERBATIM)
add_library(gpulap-page STATIC "${bundles}/page.c")
target_compile_options(gpulap-page PRIVATE -Wno-overlength-strings)
