/* Keeps the longest frames with what happened around them, since which are hitches is known only
 * when there is a usual frame to set them against. */
#ifndef LAP_INSPECTOR_HITCHES_H
#define LAP_INSPECTOR_HITCHES_H

#include "inspector/start_up.h"

#include <gpulap/findings.h>

enum {
    LAP_KEPT_HITCHES = 128,
    LAP_FRAMES_AROUND = 1 + LAP_FRAMES_AFTER_BUILD,
    LAP_SUSPECT_SCOPES = 4
};

typedef struct lap_suspect {
    gpulap_hitch view;
    /* Of the frame itself, then of those before it. The GPU's may be GPULAP_NO_TIME. */
    int64_t gpu_ns[LAP_FRAMES_AROUND], interval_ns[LAP_FRAMES_AROUND];
    double mapped_bytes; /* For writing. How much of that is uploaded is not known. */
    /* Its longest CPU scopes, without what they enclose; by the inspector's rows. */
    struct {
        uint32_t row;
        int64_t ns;
    } scopes[LAP_SUSPECT_SCOPES];
} lap_suspect;

/* Starts empty when zeroed. */
typedef struct lap_hitches {
    lap_suspect recent[LAP_FRAMES_AROUND]; /* Each frame alone, by its number. */
    lap_suspect longest[LAP_KEPT_HITCHES]; /* Longest first. */
    size_t count;
    uint64_t earliest;
    /* What some frame has shown. A library program tells only of what it chooses to. */
    bool counts_uploads, marks_uploads, marks_pipelines;
    lap_start_up_watch start_up;
    uint64_t frames, building_frames; /* Since the start. */
} lap_hitches;

/* Whether pipelines are compiled after the calls that ask for them return, as in a browser. Only
 * that has a coarse CPU clock. */
static inline bool lap_builds_unseen(const gpulap_info *info) {
    return info->cpu_resolution_ns > 0;
}

/* After the frame's spans have their rows. Frames that have left the window are forgotten. */
struct lap_inspector;
void lap_hitches_add(struct lap_inspector *inspector, const lap_frame *frame,
                     const lap_activities *activities);

#endif
