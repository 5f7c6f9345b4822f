/* One device's times, frame by frame, for each of the inspector's rows. */
#ifndef LAP_COMPARE_TRACKS_H
#define LAP_COMPARE_TRACKS_H

#include "compare/evidence.h"
#include "inspector/inspector.h"

/* All of a row's calls in one frame. */
typedef struct lap_track_entry {
    uint32_t frame; /* An index into the tracked frames. */
    uint32_t calls;
    double ns; /* NaN in a reference frame, until that is filled in. */
} lap_track_entry;

typedef struct lap_track {
    LAP_ARRAY(lap_track_entry) entries;
    double blur_ns;        /* Added up over them. */
    uint64_t inner_passes; /* In all frames, of a group or of the frame. */
    uint64_t holes;        /* Frames in which some call had no time. They have no entry. */
    LAP_ARRAY(uint32_t) hole_frames; /* Those, but for any that were references. */
    uint64_t hidden;      /* Frames in which a graph ran it with no span, as a control. */
    size_t whole_from;    /* The frame after the last of either. */
    gpulap_reason reason; /* Why a call had no time, the last time. */
    bool has_short_calls;
    bool never_stamped; /* Some call was not meant to have a time. */
    double stamps_ns;   /* In all. This and the next are as in a lap_total. */
    double unseen_ns;
    double workgroups[2]; /* The fewest and the most of a call. The most is infinite if unknown. */
    lap_workload work;    /* Of all the calls that say what they ran. */
    uint64_t counted_calls;
    struct {
        double ns, blur_ns;
        uint32_t calls;
        bool touched, has_hole;
    } open;
} lap_track;

#define LAP_EMPTY_TRACK                                                                            \
    ((lap_track){.reason = GPULAP_REASON_REFERENCE, .workgroups = {INFINITY, 0}})

typedef struct lap_tracked_frame {
    uint64_t rows; /* A hash of the set of rows that it has. */
    uint32_t passes;
    uint32_t unstamped; /* Those of them that were left so, for reference. */
} lap_tracked_frame;

/* Starts zeroed. Row 0 is the frame itself. */
typedef struct lap_tracks {
    LAP_ARRAY(lap_track) rows;
    LAP_ARRAY(lap_tracked_frame) frames;
    LAP_ARRAY(uint32_t) touched;
    gpulap_detail detail;
    uint64_t dropped_frames; /* Timed with an earlier detail. */
    bool has_references;
    double pair_ns; /* As in a lap_total. */
} lap_tracks;

/* Each of these that returns false is out of memory. */

/* The inspector must just have been given the frame. A tail's work joins the last frame. */
bool lap_track_frame(lap_tracks *tracks, const lap_inspector *inspector, const lap_frame *frame,
                     bool tail);

/* After the last frame, and lap_settle_rows: joins the tracks of rows that have become one. */
bool lap_settle_tracks(lap_tracks *tracks, const lap_row *rows);

/* After that: gives each reference frame the times that it would have had with stamps. */
bool lap_fill_references(lap_tracks *tracks);

/* Adds the other's calls, frame by frame. */
bool lap_join_tracks(lap_track *into, const lap_track *other);

/* Last, for one of the tracks or a sum of them. `frames` counts those that were not tracked too. */
bool lap_sample_track(const lap_tracks *tracks, const lap_track *from, uint64_t frames,
                      const gpulap_info *info, lap_sample *sample);

void lap_track_free(lap_track *track);
void lap_tracks_free(lap_tracks *tracks);

#endif
