/* How a front end's spans join a frame. All of this needs the lock. */
#ifndef LAP_SUBMITS_H
#define LAP_SUBMITS_H

#include "frames/frames.h"

/* What one encoder or command buffer holds. The front end owns it, and its arrays.
 *
 * Spans stand in the order that they began, and a parent is an index among them. One that waits for
 * stamps has a source. One that has none has its final reason, unless it is a group. */
typedef struct lap_encoded {
    lap_spans spans;
    lap_graph_runs runs;
    lap_workloads workloads; /* The spans' own: see lap_give_workload. */
    gpulap_detail detail;
    gpulap_reason unstamped; /* Why it may take no stamps, or GPULAP_MEASURED. */
    lap_thinning thinning;
    uint32_t passes;         /* And copies; recorded or not. */
    uint64_t unrecorded;     /* Spans for which there was no room. */
    bool has_dispatch_spans; /* Of single dispatches or draws. */
    lap_bracket_use bracket; /* Unless it is none, this holds only a bracket's span. */
    bool resolves_early;     /* It fetches its own stamps, so zeros may hide work. */
    bool inner_readback;     /* More of its submit's work comes after that fetch. */
} lap_encoded;

/* As encoding begins: fills in the detail, the thinning, and whether it may take stamps. In an
 * unsampled frame it needs no spans, and only its passes are counted. */
void lap_frames_begin_encoding(lap_frames *frames, lap_encoded *encoded);

/* The same, for work that may be submitted again and again. It takes stamps whatever the open frame
 * does, unless the window is over. */
void lap_frames_begin_lasting_encoding(lap_frames *frames, lap_encoded *encoded);

/* A front end that has such work tells of all that it submits, timed or not: see lap_load. */
void lap_frames_count_stamps(lap_frames *frames, uint32_t stamps, uint32_t reused_passes);

/* Once for each submit, before the calls below. */
void lap_frames_begin_submit(lap_frames *frames);

/* Copies the spans into the open frame, and takes the runs. Spans without a parent get `root`,
 * which is -1 or a fence's first_span. The call was made within `submitted`. */
lap_pending lap_frames_submit(lap_frames *frames, lap_encoded *encoded, int32_t root,
                              lap_interval submitted);

/* At the fence detail, in a frame that is open: adds the submit's own span. The name is interned,
 * or NULL for one that gives its number. */
lap_pending lap_frames_submit_fence(lap_frames *frames, const char *name, lap_interval submitted);

/* Leaves the open frame, if there is one, without a total. */
void lap_frames_withhold(lap_frames *frames, gpulap_reason reason);

/* In place of all these, for a submit of work that was encoded in an unsampled frame. */
void lap_frames_submit_unsampled(lap_frames *frames, lap_load load);

#endif
