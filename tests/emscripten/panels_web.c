/* The manual's way to feed the panels, for panels.test.js. */
#include <emscripten.h>
#include <gpulap/panels.h>

void feed_panels(gpulap_profiler *lap);

EMSCRIPTEN_KEEPALIVE void feed_panels(gpulap_profiler *lap) {
#include "panels.c.1" /* NOLINT(*-suspicious-include) */
}
