/* Watches the machine's GPUs for other programs while a command runs. It asks their drivers from a
 * thread of its own, since an answer can take tens of milliseconds, and gives the GPUs no work. */
#ifndef LAP_QUEUE_SENTRY_H
#define LAP_QUEUE_SENTRY_H

#include "base/platform.h"
#include "queue/rivals.h"

/* One of the command's devices. */
typedef struct lap_guarded {
    pid_t process;    /* 0 if it is in another pid namespace. */
    const char *name; /* Outlasts the sentry. */
    bool software;
    int64_t made_ns; /* By lap_now: when its frames' CPU times begin. */
    lap_frame_periods periods;
    bool paused; /* Its last frame was frozen, and others may have had their turn. */
    lap_sharing_verdict verdict;
    struct lap_guarded *next;
} lap_guarded;

typedef struct lap_sentry {
    /* These are the caller's thread's. */
    lap_guarded *devices;
    int64_t judged_ns;
    bool running;
    lap_worker worker;
    char mark[PATH_MAX + 32];
    /* The worker writes these, under the mutex. */
    lap_mutex mutex;
    int64_t began_ns;
    bool opened;
    lap_gpus gpus;
    lap_gpu_usage usages[LAP_MAX_GPUS];
    int64_t due_ns[LAP_MAX_GPUS];
    lap_look look;
} lap_sentry;

/* The command is this process's descendants, and whatever has that variable. *sentry starts zeroed,
 * and must not move. Does not block. If it fails, every device stays unchecked. */
void lap_start_sentry(lap_sentry *sentry, const char *variable, const char *value);

/* Returns the sentry's copy of the device, which lasts until it is freed; or NULL. */
lap_guarded *lap_guard_device(lap_sentry *sentry, lap_guarded device);
void lap_guard_frame(lap_guarded *device, const gpulap_frame *frame);

/* Brings the verdicts up to date, if that is due. Never waits for a driver. */
void lap_review_sharing(lap_sentry *sentry);

/* Gives the last verdicts, once the command has ended. Blocks for half a second or so, but only
 * where a look at the GPU without the command may change one. */
void lap_stop_sentry(lap_sentry *sentry);

void lap_sentry_free(lap_sentry *sentry);

#endif
