/* What a wrapper around some WebGPU API calls. Any thread; one at a time for each encoder. */
#ifndef LAP_HOOKS_H
#define LAP_HOOKS_H

#include "base/names.h"
#include "frames/sampler.h"
#include "profiler/backend.h"
#include "timeline/workload.h"

#include <gpulap/profiler.h>

#define LAP_NO_SLOT UINT32_MAX

/* The timestamp writes to give a pass; none if the set is NULL. `begin` may be LAP_NO_SLOT. */
typedef struct lap_pass_stamps {
    void *set;
    uint32_t begin, end;
} lap_pass_stamps;

/* Before the pass begins. The caller must then begin it, with these stamps. */
lap_pass_stamps lap_begin_pass(gpulap_profiler *profiler, void *encoder, gpulap_kind kind,
                               lap_label label, bool has_own_stamps);
/* False for one that was begun in an unsampled frame, whose passes need no names. */
bool lap_records_encoder(gpulap_profiler *profiler, void *encoder);
/* Renames the open pass. A name that says little by itself can go with its enclosing group's. */
void lap_name_pass(gpulap_profiler *profiler, void *encoder, const char *name, bool with_group);
/* Says what the open pass ran, once it has run it all. All of a profiler's setups must be from one
 * catalog. */
void lap_describe_pass(gpulap_profiler *profiler, void *encoder, const lap_workload *work);
/* Or adds to its amounts, bit by bit. */
void lap_add_to_pass(gpulap_profiler *profiler, void *encoder, const lap_workload *work);
/* Says what the innermost dispatches or draws ran, before they end. */
void lap_describe_scope(gpulap_profiler *profiler, void *encoder, const lap_workload *work);
/* After the pass has ended. Optional. */
void lap_end_pass(gpulap_profiler *profiler, void *encoder);

/* A group or copy, with a NULL pass; or dispatches or draws. */
gpulap_status lap_begin_scope(gpulap_profiler *profiler, void *encoder, void *pass,
                              gpulap_kind kind, lap_label label);
gpulap_status lap_end_scope(gpulap_profiler *profiler, void *encoder, void *pass, gpulap_kind kind);

/* These make the backend's call of the same name. `commands` is an array of handles. */
void *lap_finish(gpulap_profiler *profiler, void *encoder, const void *descriptor, lap_label label);
void lap_submit(gpulap_profiler *profiler, void *queue, size_t count, const void *commands,
                uint64_t *index);

/* In place of all the above, for a submit of encoders that were begun in an unsampled frame. */
void lap_submit_unsampled(gpulap_profiler *profiler, lap_load load);

void lap_discard_as(gpulap_profiler *profiler, lap_object type, void *handle);
/* Where no encoder can have the same handle as a command buffer. */
void lap_discard(gpulap_profiler *profiler, void *encoder_or_commands);

#endif
