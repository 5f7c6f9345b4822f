/* A pace on a made-up clock. What it does is written down, in milliseconds, as text to compare. */
#ifndef PACE_SCRIPT_H
#define PACE_SCRIPT_H

#include "harness.h"

#include <gpulap/pacer.h>

#define NO_TIME GPULAP_NO_TIME

typedef struct pace_script {
    int64_t now_ns, frozen_ns;
    int64_t oversleep_ns, turn_ns;
    void (*on_turn)(void);
    void (*on_sleep)(int64_t ns);
    unsigned frame, frozen_reads;
    char turns[512];    /* "#6 (60, 12) " for each. */
    char sleeps[512];   /* "6.667 " */
    char progress[512]; /* "(5, 100, 100) ", then "end(1)". */
} pace_script;

extern pace_script script;
extern gpulap_pace *pace;

int64_t ms(double milliseconds);

/* Fills in the clock, sink and allocator. */
void start_pace(gpulap_pace_options options);
void finish_pace(void);

/* Moves the clock and the frozen counter together. */
void freeze(int64_t ns);

/* Calls to gpulap_pace_frame, each taking this long. */
void draw_frames(unsigned count, int64_t ns, int64_t gpu_ns);
void draw_frozen_frame(int64_t ns, int64_t gpu_ns, int64_t freeze_ns);

/* Moves the clock, and calls gpulap_pace_after_gpu. */
void after(int64_t ns, int64_t cpu_ns, int64_t gpu_ns);

/* Checks the turns so far, then finishes the pace and checks the one that reports what is left. */
void expect_turns(const char *turns, const char *left);

__attribute__((format(printf, 2, 3))) void note(char log[512], const char *format, ...);

#endif
