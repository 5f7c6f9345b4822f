/* Adds up what a pass, or a render bundle, runs. One thread at a time for each. */
#ifndef LAP_CAPTURE_TALLY_H
#define LAP_CAPTURE_TALLY_H

#include "capture/functions.h"
#include "timeline/workload.h"

#include <stdatomic.h>

enum {
    LAP_MAX_DYNAMIC_OFFSETS = 64 /* In one bind group. */
};

/* What a tally needs to know of a pipeline. */
typedef struct lap_pipeline {
    const lap_entry *entry; /* NULL if it found no room. */
    /* Those that its stages were made from, or NULL. The last stage's is the second. */
    const struct lap_edit *edits[2];
    uint32_t workgroup_size[3];
    lap_topology topology;
    uint32_t vertex_buffers;
    bool layout_known;
    uint32_t groups; /* A bit for each that it may use. */
    /* If its layout is automatic, a number that no other has. It then uses just those groups that
     * were made with that layout. */
    uint64_t automatic_layout;
} lap_pipeline;

typedef enum lap_command_kind {
    LAP_DISPATCH_COMMAND,
    LAP_DRAW_COMMAND,
    LAP_BUNDLES_COMMAND
} lap_command_kind;

typedef struct lap_command {
    lap_command_kind kind;
    bool indirect, indexed;
    bool uncounted; /* The number of draws is in a buffer. */
    /* Workgroups; or vertices and instances; or the number of indirect draws, or of bundles. */
    uint32_t sizes[3];
    const WGPURenderBundle *bundles;
} lap_command;

typedef struct lap_tally lap_tally;
struct lap_device;

/* While it is 0, as in an unsampled frame, hooks that only feed a tally need not look for one. */
extern _Atomic uint32_t lap_open_tallies;

/* NULL when out of memory. The descriptor is a render pass's, or else NULL. */
lap_tally *lap_tally_pass(const WGPURenderPassDescriptor *descriptor);
lap_tally *lap_tally_bundle(void);

/* Each ends the tally, which may be NULL. The bundle is for the caller to count the draws of. */
void lap_drop_tally(lap_tally *tally);
struct lap_bundle *lap_finish_bundle(lap_tally *tally, WGPURenderBundle handle,
                                     struct lap_device *device);

/* NULL for a pipeline that is not known. */
void lap_tally_pipeline(lap_tally *tally, const lap_pipeline *pipeline);
void lap_tally_bind_group(lap_tally *tally, uint32_t index, WGPUBindGroup handle, size_t count,
                          const uint32_t *offsets);
void lap_tally_vertex_buffer(lap_tally *tally, uint32_t index, WGPUBuffer handle, uint64_t offset,
                             uint64_t size);
void lap_tally_index_buffer(lap_tally *tally, WGPUBuffer handle, uint64_t offset, uint64_t size);
void lap_tally_command(lap_tally *tally, const lap_command *command);

/* What has run so far. It lasts until the tally's next call. */
const lap_workload *lap_read_tally(lap_tally *tally);

/* The same for the commands between these two calls. NULL if another pair came between them. */
void lap_begin_stretch(lap_tally *tally);
const lap_workload *lap_end_stretch(lap_tally *tally);

#endif
