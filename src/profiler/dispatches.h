/* The dispatches detail: what a wrapper calls around the work inside a pass that it began with
 * lap_begin_pass. Any thread; one at a time for each encoder. */
#ifndef LAP_DISPATCHES_H
#define LAP_DISPATCHES_H

#include "profiler/hooks.h"

typedef enum lap_dispatch_method {
    LAP_PASS_ONLY, /* Call nothing else here for this pass. */
    LAP_IN_PLACE,  /* The pass stays whole. */
    LAP_BY_SPLITTING
} lap_dispatch_method;

/* A dispatch, or a draw or run of bundles. */
typedef struct lap_dispatch {
    const char *pipeline; /* Its name, or NULL. */
    uint32_t workgroups[3];
    bool indirect;
    const lap_workload *workload; /* Its own, or NULL. */
} lap_dispatch;

/* If `needed`, the caller must end the pass, and go on in a new one with these stamps and the same
 * pipeline, bind groups, immediates and debug groups. */
typedef struct lap_split {
    bool needed;
    lap_pass_stamps stamps;
} lap_split;

/* Asked once, after the pass has begun. */
lap_dispatch_method lap_choose_method(gpulap_profiler *profiler, void *encoder);

/* Around each piece of work. Only a pass whose method is splitting gets a split. */
lap_split lap_begin_work(gpulap_profiler *profiler, void *encoder, void *pass, lap_dispatch work);
void lap_end_work(gpulap_profiler *profiler, void *encoder, void *pass);

/* Before the pass takes on state that the caller could not restore. It gets no later split. */
lap_split lap_stop_splitting(gpulap_profiler *profiler, void *encoder);

/* A debug group inside the pass. */
void lap_push_work_group(gpulap_profiler *profiler, void *encoder, lap_label label);
void lap_pop_work_group(gpulap_profiler *profiler, void *encoder);

#endif
