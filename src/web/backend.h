/* The profiler's backend on JavaScript's WebGPU, whose objects it knows by number. */
#ifndef LAP_WEB_BACKEND_H
#define LAP_WEB_BACKEND_H

#include "profiler/backend.h"

/* An instance of the module serves one device. */
extern lap_backend lap_web_backend;

/* Reading a page's clock is dear. While it is held, one reading serves until a submit. */
void lap_web_hold_clock(bool held);

#endif
