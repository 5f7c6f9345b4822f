/* The profiler's state, shared by its parts.
 *
 * recorder.c records spans into an encoder's batch; submit.c moves them to the current frame;
 * collect.c fills in their times; frames.c delivers each frame once it waits for nothing.
 *
 * Locks are taken in this order: an encoder's entry, the profiler, then a CPU log or the
 * completion. None is held while the program's callbacks can run. */
#ifndef LAP_PROFILER_H
#define LAP_PROFILER_H

#include "base/forks.h"
#include "base/names.h"
#include "inspector/shared.h"
#include "profiler/brackets.h"
#include "profiler/completion.h"
#include "profiler/cpu_log.h"
#include "profiler/driving.h"
#include "profiler/encoders.h"
#include "profiler/feed.h"
#include "profiler/fence.h"
#include "profiler/freshness.h"
#include "profiler/recent.h"
#include "recording/writer.h"
#include "timeline/correlation.h"
#include "timeline/gpu_clock.h"

/* The npm package's timing module only ever drives a profiler. It defines this, so as to carry
 * neither the statistics nor the writer. */
#ifndef LAP_ONLY_DRIVEN
#define LAP_ONLY_DRIVEN false
#endif

typedef struct lap_pending_frame {
    lap_frame frame;
    uint32_t submits;
    size_t waiting; /* Its batches in flight. */
    bool resolved_early, has_stamps;
    bool has_work_spans, has_control_work;   /* At the dispatches detail. */
    bool has_thinned_work, has_stamped_work; /* Encoded in a reference frame, and in another. */
    lap_bracket_use brackets;
    bool spoiled;         /* It holds work that was encoded in an unsampled frame. */
    uint64_t freeze_mark; /* From before it began. */
    struct lap_pending_frame *next;
} lap_pending_frame;

typedef enum lap_log_kind {
    LAP_LOG_FENCE,
    LAP_LOG_LATE,
    LAP_LOG_SLOTS,
    LAP_LOG_SKIPPED,
    LAP_LOG_BEHIND,
    LAP_LOG_ABANDONED,
    LAP_LOG_UNBALANCED
} lap_log_kind;

struct gpulap_profiler {
    uint32_t generation;
    lap_backend *backend;
    gpulap_completion *completion;
    gpulap_options options;
    int64_t epoch_ns;
    _Atomic uint64_t frame_number, cpu_logs_used;
    _Atomic bool fenced; /* info.detail is the fence, for reading without the lock. */
    _Atomic bool timing; /* The open frame is to be timed. */
    _Atomic uint32_t logged, submits_begun, submits_ended;

    /* One thread at a time collects, and one delivers. Others, and callbacks, pass by. */
    _Atomic uint32_t collecting_thread, delivering_thread;
    lap_intervals scratch;
    lap_writer *writer;
    lap_sink sink;
    bool driven, settled; /* Nothing was delivered since the sink was last settled. */
    _Atomic bool exiting;
    _Atomic bool lost_track; /* Of some encoder, which may yet be submitted. */

    gpulap_inspector inspector;
    lap_recent_frame recent[LAP_RECENT_FRAMES]; /* Under the inspector's lock. */
    lap_feed *feed;                             /* Likewise. */

    lap_mutex mutex; /* Guards the fields down to the next blank line. */
    gpulap_info info;
    lap_pool pool;
    lap_gpu_clock clock;
    lap_correlation correlation;
    lap_fence fence;
    uint64_t batches_numbered;
    lap_landmark landmark;
    uint64_t barren_frames, last_barren_frame; /* Frames that gave no good stamp, ever. */
    gpulap_reason give_up_stamps;
    lap_batch *first_in_flight, *last_in_flight, *free_batches;
    lap_pending_frame *current; /* NULL while a frame is skipped or unsampled. */
    lap_pending_frame *first_ended, *last_ended, *free_frames;
    size_t ended_count;
    int64_t frame_began_ns;
    uint64_t freeze_mark; /* From just before that. */
    lap_sampler sampler;
    lap_references references;
    lap_bracketing bracketing;
    int64_t idle_ns;            /* So far. The sampler's clock leaves it out. */
    uint64_t compared_frames;   /* Timed since the first in which a dispatch or draw was. */
    lap_load load;              /* Of the open frame, as are the next three. */
    bool submitted, has_passes; /* The second leaves copies out. */
    bool in_control_frame;      /* Its dispatches and draws go untimed, for comparison. */
    lap_piece piece;
    lap_counter_places counter_places; /* Of the current frame. */

    lap_cpu_log cpu_logs[LAP_CPU_LOGS];
    lap_encoders encoders;
    lap_names names;
};

static inline int64_t lap_elapsed(const gpulap_profiler *profiler) {
    return profiler->backend->now() - profiler->epoch_ns;
}

static inline const char *lap_name(gpulap_profiler *profiler, lap_label label) {
    return lap_intern(&profiler->names, label.text, label.length);
}

/* Returns whether the role was free, and is now this thread's. */
static inline bool lap_take_role(_Atomic uint32_t *role) {
    uint32_t nobody = 0;
    return atomic_compare_exchange_strong(role, &nobody, lap_thread_number());
}

/* Whether this is a callback from the very work that a flush would wait for. */
static inline bool lap_reentered(const gpulap_profiler *profiler) {
    uint32_t thread = lap_thread_number();
    return profiler->collecting_thread == thread || profiler->delivering_thread == thread;
}

void lap_log_once(gpulap_profiler *profiler, lap_log_kind kind);

/* These need the lock. */
void lap_use_fences(gpulap_profiler *profiler, gpulap_reason why);
gpulap_info lap_current_info(const gpulap_profiler *profiler);
void lap_start_frame(gpulap_profiler *profiler);
/* Counts GPU spans that went unrecorded, and leaves the current frame without a total. */
void lap_skip_spans(gpulap_profiler *profiler, uint64_t count);
/* Counts toward giving stamps up for fences, unless some stamp has been good. */
void lap_note_barren_frame(gpulap_profiler *profiler, const lap_pending_frame *pending,
                           gpulap_reason fault);

/* Takes in whatever results have come. `alive` spares asking the device whether it is lost. */
void lap_collect(gpulap_profiler *profiler, bool alive);
/* Gives up on everything in flight. */
void lap_collect_nothing_more(gpulap_profiler *profiler);

/* Ends the last frame, flushes, and delivers whatever is left. */
gpulap_status lap_finish_frames(gpulap_profiler *profiler, int64_t timeout_ns);

#endif
