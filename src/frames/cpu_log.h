/* CPU scopes and counters, kept apart by thread until the frame ends. */
#ifndef LAP_CPU_LOG_H
#define LAP_CPU_LOG_H

#include "base/names.h"
#include "timeline/frame.h"

#include <gpulap/profiler.h>

enum {
    LAP_CPU_LOGS = 64
};

typedef struct lap_cpu_record {
    const char *name;
    int64_t begin_ns, end_ns;
    uint32_t thread;
    gpulap_activity activity;
    bool needs_submit; /* It is kept only if its frame has one. */
    /* Found when the frame ends. */
    int32_t parent;
    uint32_t depth, first_descendant;
} lap_cpu_record;

/* Where each name's counter is in a list, by the name's number. An entry holds only if the list has
 * that name there, so emptying the list empties this too. */
typedef struct lap_counter_places {
    uint16_t of[LAP_MAX_NAMES];
} lap_counter_places;

/* Threads share one only if their numbers are equal modulo LAP_CPU_LOGS. */
typedef struct lap_cpu_log {
    lap_mutex mutex;
    LAP_ARRAY(lap_cpu_record) records;
    lap_counters counters; /* Which add up. */
    lap_counters peaks;
    lap_counter_places *places;
    uint64_t unrecorded;
    char apart[64]; /* From the cache lines of other threads' logs. */
} lap_cpu_log;

typedef struct lap_cpu_logs {
    _Atomic uint64_t used; /* A bit for each. */
    lap_cpu_log items[LAP_CPU_LOGS];
    lap_counter_places frame_places; /* Of the open frame. Under the frames' lock. */
} lap_cpu_logs;

void lap_cpu_logs_init(lap_cpu_logs *logs);
void lap_cpu_logs_free(lap_cpu_logs *logs, const gpulap_allocator *allocator);

struct lap_frames;

/* These are as gpulap_begin_cpu, gpulap_end_activity and gpulap_count. Hold no lock. */
gpulap_cpu_scope lap_begin_cpu_scope(struct lap_frames *frames, const char *name);
void lap_end_cpu_scope(struct lap_frames *frames, gpulap_cpu_scope scope, gpulap_activity activity);
gpulap_status lap_count_amount(struct lap_frames *frames, const char *name, double amount);

/* A scope that began when lap_frames_elapsed gave this. The name is one of the frames' own. */
gpulap_cpu_scope lap_cpu_scope_from(const struct lap_frames *frames, const char *name,
                                    int64_t elapsed_ns);

/* Gives a scope that this thread has ended another of the frames' names, unless its frame has ended
 * too. Hold no lock. */
void lap_rename_cpu_scope(struct lap_frames *frames, gpulap_cpu_scope scope, const char *name);

/* Ends a wait that comes between two frames. It counts only if a submit follows, so that the one
 * after the last frame makes no frame of its own. */
void lap_end_wait_for_frame(struct lap_frames *frames, gpulap_cpu_scope scope);

/* Keeps the greatest amount in the frame. */
gpulap_status lap_count_peak(struct lap_frames *frames, const char *name, double amount);

/* Moves all that is logged to the frame, or drops it if there is none. With the frames' lock. */
void lap_cpu_logs_drain(struct lap_frames *frames, lap_frame *frame);

#endif
