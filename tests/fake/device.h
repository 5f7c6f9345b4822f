/* A scriptable lap_backend with a clock of its own. There is one, since a backend's clock takes no
 * context. It notes the first WebGPU rule that is broken, for the harness to fail the test on. */
#ifndef FAKE_DEVICE_H
#define FAKE_DEVICE_H

#include "profiler/backend.h"

#include <gpulap/base.h>

#define US INT64_C(1000)
#define MS GPULAP_MILLISECOND

typedef enum fake_work_done {
    WORK_DONE_ANSWERS,
    WORK_DONE_FAILS,
    WORK_DONE_SILENT
} fake_work_done;

typedef struct fake_device {
    /* The script. Set the features before making a profiler, and the rest at any time. */
    lap_backend backend;
    uint64_t tick_origin;    /* The tick at time 0. Ticks wrap. */
    int64_t step_ns;         /* Of the GPU's clock. */
    int64_t stamp_ns;        /* What each of a pass's stamps adds to the gap after the pass. */
    bool stamps_cost_within; /* They add it to the pass itself instead. */
    int64_t resolve_ns;      /* GPU time that each resolve takes. */
    int64_t latency_ns;      /* From the end of work until it can be seen done. */
    int64_t map_delay_ns;    /* More of that, for each map asked for while it is set. */
    fake_work_done work_done;
    bool answers_at_once; /* Inside the request itself, if the work is done. */
    bool stamps_read_zero;
    bool resolves_too_soon; /* Before the stamps of unfinished work are written. */
    bool copy_overtakes;    /* It gets what was there before any resolve that is still running. */
    bool begins_together;   /* Each pass's begin stamp is its command buffer's start. */
    bool clock_sleeps;      /* The GPU's clock stands while there is no work. */
    int64_t awake_ns;       /* For so long after work, such a clock runs on. */
    double true_tick_ns;    /* Unless 0, the period, whatever the backend states. */
    bool rejects_submits;   /* The program's: they do nothing, and say nothing. */
    bool skips_stamps;      /* Their slots keep what they held. */
    bool fails_maps, hides_mapped_range;
    unsigned refuses; /* A bit for each lap_object. */
    size_t max_sets;
    bool lost;
    void (*callback)(void); /* The program's own. Runs at the end of each poll and submit. */

    /* What happened. */
    size_t live[LAP_RENDER_PASS + 1], made, encoders_made, refused, stamps, resolves, own_submits,
        polls;
    _Atomic size_t sleeps;
    const char *broken_rule;
} fake_device;

extern fake_device fake;

void fake_reset(void);
/* Answers what is still unanswered, looks for leaks, and frees every object. */
void fake_close(void);
lap_backend *fake_open(void);
/* For a long run, with no work in flight. Released objects are otherwise kept, to catch their use.
 */
void fake_free_released(void);

/* Reading the clock moves it a little, as a wait spins before it sleeps. */
int64_t fake_now(void);
void fake_advance(int64_t ns);
uint64_t fake_tick(int64_t ns);

/* The program's side. */
void *fake_encoder(void);
void fake_release(void *encoder_or_commands);
size_t fake_references(const void *encoder_or_commands);

/* The set may be NULL, and either slot UINT32_MAX. Returns the pass. */
void *fake_begin_pass(void *encoder, lap_object type, void *set, uint32_t begin, uint32_t end);
void fake_end_pass(void *encoder);
/* Makes the open pass's timestamp writes give these, whatever the time. */
void fake_force_ticks(void *encoder, uint64_t begin, uint64_t end);

/* Work that takes this long. Unless NULL, *began_ns gets the time at which it starts, if it does.
 */
void fake_work(void *encoder, int64_t ns, int64_t *began_ns);

/* Submits work of which gpulap hears nothing. */
void fake_submit_work(int64_t ns);

#endif
