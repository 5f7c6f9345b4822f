/* The profiler's backend on JavaScript's WebGPU, whose objects it knows by number. */
#ifndef LAP_WEB_BACKEND_H
#define LAP_WEB_BACKEND_H

#include "profiler/backend.h"

/* An instance of the module serves one device. */
extern lap_backend lap_web_backend;

#endif
