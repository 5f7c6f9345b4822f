/* The profiled frame loop. */
#ifndef DEMO_LOOP_H
#define DEMO_LOOP_H

#include "stage.h"

struct options;

/* From now on, Ctrl-C and the like end the loop, and not the process. */
void loop_catch_signals(void);

/* Draws and records frames until there are as many as chosen (0 for no limit), the window closes or
 * a signal comes. The recording is complete when this returns. Complains on failure. */
bool loop_run(stage *set, const struct options *chosen, const char *recording);

#endif
