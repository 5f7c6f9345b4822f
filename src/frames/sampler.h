/* Chooses the frames to time: those in a window, one in so many, or as many as a budget allows. */
#ifndef LAP_SAMPLER_H
#define LAP_SAMPLER_H

#include "timeline/prices.h"

#include <gpulap/profiler.h>

/* All zeros is the whole run. */
typedef struct lap_window {
    uint64_t skip, frames;
    int64_t duration_ns;
} lap_window;

typedef enum lap_turn {
    LAP_TURN_TIMED,
    LAP_TURN_UNSAMPLED,
    LAP_TURN_EARLY, /* Before the window. */
    LAP_TURN_OVER
} lap_turn;

/* What a frame submitted, timed or not. */
typedef struct lap_load {
    double passes, encoders; /* Copies count as passes. */
    bool reference;          /* Its inner stamps were left out. */
    /* Work that may be submitted again has its stamps in every frame, timed or not. */
    double stamps;        /* All that it ran, if it can hold such work; else 0. */
    double reused_passes; /* Those of `passes` whose stamps have run before. */
} lap_load;

typedef struct lap_sampler {
    lap_window window;
    uint32_t least_every;
    double budget;
    bool keeps_detail;
    gpulap_detail detail;
    lap_prices low_prices, high_prices;

    lap_turn turn; /* Of the frame now open. */
    uint64_t frame, unsampled;
    int64_t window_began_ns, frame_began_ns, ended_ns;
    /* One frame is picked at random from each block, so that no period in the work is locked on. */
    uint64_t block_end, pick, random;
    uint32_t every; /* The block's length; 0 while a budget learns what a frame is like. */

    double usual_frame_ns;
    lap_load usual_load;
    double spent_low_ns, spent_high_ns;
    double unspared_stamps; /* They add to the estimate, but sparser timing would save none. */
} lap_sampler;

/* Opens frame 0. */
lap_sampler lap_sampler_start(const gpulap_options *options, const gpulap_info *info,
                              lap_window window, int64_t now_ns);

/* Ends a frame and opens the next. A spoiled frame was picked, but held work that had been encoded
 * unstamped before it; the next then takes its place. */
void lap_sampler_advance(lap_sampler *sampler, lap_load load, bool spoiled, int64_t now_ns);

/* How many frames after the open one are sure to go untimed, if it does; else 0. */
uint64_t lap_sampler_rest(const lap_sampler *sampler);

/* How many frames after the open one are sure to be timed, if it is. */
uint64_t lap_sampler_run(const lap_sampler *sampler);

/* Fills in the fields that describe sampling. */
void lap_sampler_describe(const lap_sampler *sampler, gpulap_info *info);

#endif
