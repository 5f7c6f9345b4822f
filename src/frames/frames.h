/* Assembles one device's frames from spans and stamps. It knows no GPU API, and calls no front end.
 *
 * A front end hands it each submit's spans (submits.h), and later their ticks (timing.h). Someone
 * says where frames end (boundaries.h). Each frame then goes to the sinks, in order, once it waits
 * for nothing (delivery.h).
 *
 * Any thread may call any of these. Those that say "with the lock" need `mutex`, with which a front
 * end may guard state of its own too. It is never held while a sink's `add` or the program runs. */
#ifndef LAP_FRAMES_H
#define LAP_FRAMES_H

#include "base/names.h"
#include "frames/cpu_log.h"
#include "frames/ledger.h"
#include "frames/probes.h"
#include "frames/references.h"
#include "frames/sampler.h"
#include "frames/sink.h"
#include "timeline/calibration.h"
#include "timeline/correlation.h"
#include "timeline/gpu_clock.h"

enum {
    LAP_MAX_SINKS = 4
};

/* What a front end knows of its device. */
typedef struct lap_frames_device {
    const char *name, *driver, *api; /* Copied at the start. */
    bool software;
    int64_t (*now)(void); /* The CPU's clock, in nanoseconds. Front ends give their times by it. */
    int64_t now_step_ns;  /* Of that clock, if it is coarse; else 0. */
    double tick_ns;
    bool period_from_driver; /* Even a period of 1 is then only the driver's word. */
    bool pass_stamps, encoder_stamps, in_pass_stamps;
    bool needs_both_stamps; /* A pass cannot leave out its first, so there are no laps. */
    bool can_bracket;       /* It can stamp before and after a whole submit. */
    bool cheap_stamps;
    bool uploads_unseen;
    bool calibrates; /* It will call lap_frames_calibrate. */
    const _Atomic bool *lost;
} lap_frames_device;

/* A frame that is open, or has ended and waits for results. */
typedef struct lap_unfinished_frame {
    lap_frame frame;
    uint32_t submits;
    size_t unanswered;   /* Its lap_pendings whose results are still to come. */
    size_t held;         /* Those whose ticks wait for the tick period. */
    bool resolved_early; /* Some stamps were fetched in the submit that wrote them. */
    bool has_stamps;
    lap_interval stamped;    /* All that is placed so far, on the GPU's clock. */
    bool has_dispatch_spans; /* At the dispatches detail: it holds work with such spans... */
    bool has_control_work;   /* ...and work that was left without, for comparison. */
    bool has_thinned_work;   /* It holds work that was encoded in a reference frame... */
    bool has_stamped_work;   /* ...and work that was encoded in another. */
    bool spoiled;            /* It holds work that was encoded in an unsampled frame. */
    lap_bracket_use brackets;
    uint64_t freeze_mark; /* From before it began. */
    struct lap_unfinished_frame *next;
} lap_unfinished_frame;

/* Some spans of a frame, from their submit until their results come. The front end keeps it, and
 * must answer it exactly once (timing.h). */
typedef struct lap_pending {
    lap_unfinished_frame *frame; /* NULL if the spans were not kept: it then takes no answer. */
    size_t first_span, span_count;
    lap_interval submitted; /* When the call began and returned. */
} lap_pending;

typedef struct lap_held_ticks {
    lap_pending pending;
    int64_t seen_done_ns;
    bool too_soon;
} lap_held_ticks;

typedef struct lap_timing {
    lap_gpu_clock clock;
    lap_correlation correlation;
    lap_calibrations calibrations;
    int64_t calibrated_ns;          /* When the latest was taken. */
    size_t unanswered;              /* In all frames. */
    int64_t latest_ns;              /* When work was last submitted, or seen done. */
    LAP_ARRAY(lap_held_ticks) held; /* While the tick period is in doubt. Oldest first. */
    uint64_t barren_frames;         /* Frames that gave no good stamp, before any did. */
    uint64_t last_barren_frame;     /* Its number, plus 1. */
    gpulap_reason give_up_stamps;   /* Why the next frame is to use fences, if it is. */
} lap_timing;

typedef struct lap_frames {
    gpulap_options options;
    lap_frames_device device;
    int64_t epoch_ns; /* Frames' CPU times count from here. */
    bool watched;     /* Rules end the frames, not the program's own calls. */
    _Atomic uint64_t frame_number;
    _Atomic bool fenced;          /* info.detail is the fence, for reading without the lock. */
    _Atomic bool timed;           /* The open frame is to be timed. */
    _Atomic bool exiting;         /* Results are no longer held back. */
    const char *const *log_texts; /* By lap_log_kind. Without them nothing is logged. */
    _Atomic uint32_t logged;

    /* One thread at a time delivers, and has the fields down to the next blank line. Others, and
     * callbacks, pass by. */
    _Atomic uint32_t delivering_thread;
    lap_sink sinks[LAP_MAX_SINKS];
    size_t sink_count;
    bool settled; /* Nothing was delivered since the sinks were last settled. */
    lap_intervals scratch;

    lap_mutex mutex; /* Guards the fields down to the next blank line. */
    gpulap_info info;
    lap_timing timing;
    lap_unfinished_frame *current; /* NULL while a frame is skipped or unsampled. */
    lap_unfinished_frame *first_ended, *last_ended, *free_frames;
    size_t ended_count;
    int64_t frame_began_ns;
    uint64_t freeze_mark; /* From just before that. */
    lap_sampler sampler;
    lap_references references;
    lap_probes probes;
    int64_t idle_ns;          /* So far. The sampler's clock leaves it out. */
    uint64_t compared_frames; /* Timed since the first in which a dispatch or draw was. */
    lap_load load;            /* Of the open frame, as are the rest. */
    bool submitted;
    bool has_passes;       /* Copies do not count. */
    bool in_control_frame; /* Its dispatches and draws go untimed, for comparison. */
    lap_piece piece;

    lap_cpu_logs cpu_logs;
    lap_names names;
    lap_catalog catalog;
    lap_ledger ledger;
    lap_ledger *outer_ledger; /* Capture's, which outlasts the frames and serves in its place. */
} lap_frames;

/* No browser can, and saying so here keeps brackets out of its module. */
static inline bool lap_can_bracket(const lap_frames *frames) {
    return !LAP_IN_BROWSER && frames->device.can_bracket;
}

static inline int64_t lap_frames_elapsed(const lap_frames *frames) {
    return frames->device.now() - frames->epoch_ns;
}

static inline const char *lap_frames_name(lap_frames *frames, lap_label label) {
    return lap_intern_label(&frames->names, label, frames->frame_number);
}

/* Such as "matmul 64x8x1". The pipeline may be NULL. So are the three workgroup counts, if they are
 * in a buffer. */
const char *lap_frames_name_dispatch(lap_frames *frames, const char *pipeline,
                                     const uint32_t *workgroups);

/* Returns whether the role was free, and is now this thread's. */
static inline bool lap_take_role(_Atomic uint32_t *role) {
    uint32_t nobody = 0;
    return atomic_compare_exchange_strong(role, &nobody, lap_thread_number());
}

typedef enum lap_log_kind {
    LAP_LOG_FENCE,
    LAP_LOG_LATE,
    LAP_LOG_SLOTS,
    LAP_LOG_SKIPPED,
    LAP_LOG_BEHIND,
    LAP_LOG_ABANDONED,
    LAP_LOG_UNBALANCED
} lap_log_kind;

/* Tells the options' logger, if there is one. */
void lap_log_once(lap_frames *frames, lap_log_kind kind);

/* Takes the lock. */
gpulap_info lap_frames_describe(lap_frames *frames);

/* These three need the lock. */
gpulap_info lap_frames_info(const lap_frames *frames);
void lap_frames_use_fences(lap_frames *frames, gpulap_reason why);
/* Counts GPU spans that went unrecorded, and leaves the open frame without a total. */
void lap_frames_skip_spans(lap_frames *frames, uint64_t count);

#endif
