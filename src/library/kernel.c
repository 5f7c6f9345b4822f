#include "library/kernel.h"

#include "base/error.h"
#include "timeline/frame.h"
#include "timeline/level.h"
#include "timeline/statistics.h"

#include <math.h>

enum {
    MAX_BATCH = 1 << 16,
    MAX_SAMPLES = 1 << 14,
    FIRST_LOOK = 32,
    LEAST_SAMPLES = 3,
    FLOOR_PROBES = 9,
    MAX_UNTIMED = 24, /* In a row: enough for the profiler to give bad stamps up for fences. */
    /* A batch aims at this many floors, and gives no time under the second figure. */
    WANTED_FLOORS = 100,
    LEAST_FLOORS = 4,
    /* Far below any system's watchdog. */
    LONGEST_BATCH_NS = 100 * GPULAP_MILLISECOND
};

typedef struct timing {
    lap_kernel kernel;
    gpulap_kernel_options options;
    int64_t began_ns;
    lap_batch_time latest;
    double floor_ns;
    uint32_t batch;
    size_t count;
    double blur_ns; /* Added up over the samples. */
    double samples[MAX_SAMPLES], scratch[MAX_SAMPLES];
} timing;

static int64_t elapsed(const timing *state) {
    return state->kernel.now() - state->began_ns;
}

static double middle_of(gpulap_time time) {
    return ((double)time.low_ns + (double)time.high_ns) / 2;
}

/* False if the device failed, or gives no times. */
static bool run(timing *state, uint32_t calls) {
    for (int tries = 0; tries < MAX_UNTIMED; tries++) {
        state->latest = state->kernel.run(state->kernel.user, calls);
        if (state->latest.status != GPULAP_OK)
            return false;
        if (state->latest.time.high_ns != GPULAP_NO_TIME)
            return true;
    }
    return false;
}

/* Some devices do not stamp an empty pass, which then costs nothing that stamps can see. */
static bool find_floor(timing *state) {
    double floors[FLOOR_PROBES];
    for (size_t index = 0; index < FLOOR_PROBES; index++) {
        state->latest = state->kernel.run(state->kernel.user, 0);
        if (state->latest.status != GPULAP_OK)
            return false;
        floors[index] = (double)LAP_MAX(state->latest.time.high_ns, 0);
    }
    state->floor_ns = lap_median(floors, FLOOR_PROBES);
    return true;
}

static double grain_of(const timing *state) {
    return fmax(fmax(state->floor_ns, (double)state->latest.step_ns), 1);
}

/* The batch grows throughout, since the kernel speeds up as the clocks rise. */
static bool warm_up(timing *state) {
    double longest_ns = fmin(LONGEST_BATCH_NS, (double)state->options.max_time_ns / 16);
    for (int long_enough = 0; long_enough < 2 || elapsed(state) < state->options.warm_up_ns;) {
        if (!run(state, state->batch))
            return false;
        double took = middle_of(state->latest.time), grain = grain_of(state);
        double wanted = fmin(WANTED_FLOORS * grain, state->floor_ns + longest_ns);
        if (took >= wanted || state->batch == MAX_BATCH) {
            long_enough++;
        } else {
            double growth = fmin(1.25 * wanted / fmax(took, 1), 8);
            state->batch = (uint32_t)fmin(ceil(state->batch * growth), MAX_BATCH);
            long_enough = 0;
        }
        if (elapsed(state) > state->options.max_time_ns)
            break;
    }
    return true;
}

static gpulap_estimate rate_of(double amount, gpulap_estimate ns) {
    double scaled = amount > 0 ? amount * GPULAP_SECOND : NAN;
    return (gpulap_estimate){scaled / ns.value, scaled / ns.high, scaled / ns.low};
}

/* Neighbouring samples are alike, so the evidence is the run's stretches. */
static void conclude(timing *state, size_t look, gpulap_kernel_time *result) {
    lap_level level = lap_level_of(state->samples, state->count, state->scratch);
    result->samples = (uint32_t)level.count;
    if (level.ns < LEAST_FLOORS * grain_of(state)) {
        result->reason =
            state->latest.fenced ? GPULAP_REASON_BELOW_FENCE_FLOOR : GPULAP_REASON_BELOW_RESOLUTION;
        result->ns = result->bytes_per_second = result->items_per_second = lap_untimed_kernel().ns;
        result->precise = false;
        return;
    }
    lap_estimate spread = level.count < LAP_STRETCHES
                              ? lap_mean(state->samples + level.warm_up, level.count)
                              : lap_mean(level.stretches, LAP_STRETCHES);
    double reach =
        lap_interval_half_width(spread, LAP_RISK * lap_look_share(LAP_FIRST_LOOK + look));
    double drift = level.count < LAP_STRETCHES ? 0 : lap_trend(level.stretches, LAP_STRETCHES);
    result->drifted = fabs(drift) > 0.02 * level.ns;
    result->precise = !result->drifted && reach <= state->options.precision * level.ns;
    reach = fmax(reach, fabs(drift) / 2) + state->blur_ns / (double)state->count;
    /* Some of the floor may hide behind the work, so the upper bound keeps it. */
    double net = level.ns - state->floor_ns, calls = state->batch;
    result->reason = GPULAP_MEASURED;
    result->ns =
        (gpulap_estimate){net / calls, fmax(net - reach, 0) / calls, (level.ns + reach) / calls};
    result->bytes_per_second = rate_of(state->options.bytes, result->ns);
    result->items_per_second = rate_of(state->options.items, result->ns);
}

static bool sample(timing *state, gpulap_kernel_time *result) {
    for (size_t look = 0;;) {
        if (!run(state, state->batch))
            return false;
        gpulap_time time = state->latest.time;
        state->samples[state->count++] = middle_of(time);
        state->blur_ns += (double)(time.high_ns - time.low_ns) / 2 + (double)state->latest.step_ns;
        bool last = state->count == MAX_SAMPLES ||
                    (state->count >= LEAST_SAMPLES && elapsed(state) >= state->options.max_time_ns);
        if (!last && state->count != (size_t)FIRST_LOOK << look)
            continue;
        conclude(state, look++, result);
        if (last || result->precise || result->reason != GPULAP_MEASURED)
            return true;
    }
}

static bool settle_options(gpulap_kernel_options *options, gpulap_error *error) {
    if (!(options->bytes >= 0 && options->items >= 0 && isfinite(options->bytes + options->items)))
        return lap_fail(error, GPULAP_ERROR_ARGUMENT, "bytes and items must be 0 or more");
    if (!(options->precision >= 0 && options->precision < 1))
        return lap_fail(error, GPULAP_ERROR_ARGUMENT,
                        "precision must be from 0 to under 1: 0.01 is one percent");
    if (options->max_time_ns < 0 || options->warm_up_ns < 0)
        return lap_fail(error, GPULAP_ERROR_ARGUMENT, "a time limit is negative");
    options->precision = options->precision > 0 ? options->precision : 0.01;
    options->max_time_ns = options->max_time_ns ? options->max_time_ns : 2 * GPULAP_SECOND;
    if (options->warm_up_ns >= options->max_time_ns)
        return lap_fail(error, GPULAP_ERROR_ARGUMENT, "warm_up_ns must be below max_time_ns");
    if (!options->warm_up_ns)
        options->warm_up_ns = LAP_MIN(100 * GPULAP_MILLISECOND, options->max_time_ns / 4);
    return true;
}

gpulap_kernel_time lap_untimed_kernel(void) {
    gpulap_estimate unknown = {NAN, NAN, NAN};
    return (gpulap_kernel_time){.reason = GPULAP_REASON_UNFINISHED,
                                .ns = unknown,
                                .bytes_per_second = unknown,
                                .items_per_second = unknown,
                                .floor_ns = NAN};
}

static gpulap_status measure(timing *state, gpulap_kernel_time *result, gpulap_error *error) {
    /* The first call may build the pipeline, which is no part of the time allowed. */
    bool ran = run(state, 1);
    state->began_ns = state->kernel.now();
    if (ran && find_floor(state) && warm_up(state) && sample(state, result)) {
        result->source = result->reason != GPULAP_MEASURED ? GPULAP_SOURCE_NONE
                         : state->latest.fenced            ? GPULAP_SOURCE_FENCE
                                                           : GPULAP_SOURCE_PASS_STAMPS;
        result->floor_ns = state->floor_ns;
        result->batch = state->batch;
        return GPULAP_OK;
    }
    *result = lap_untimed_kernel();
    gpulap_status status = state->latest.status;
    if (state->latest.reason != GPULAP_MEASURED)
        result->reason = state->latest.reason;
    if (status != GPULAP_OK)
        lap_fail(error, status, "the kernel could not be timed: %s", gpulap_status_text(status));
    return status;
}

gpulap_status lap_time_kernel(lap_kernel kernel, gpulap_kernel_options options,
                              gpulap_kernel_time *result, gpulap_error *error) {
    *result = lap_untimed_kernel();
    if (!settle_options(&options, error))
        return GPULAP_ERROR_ARGUMENT;
    timing *state = lap_allocate(&options.allocator, sizeof *state);
    if (!state) {
        lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
        return GPULAP_ERROR_MEMORY;
    }
    state->kernel = kernel;
    state->options = options;
    state->batch = 1;
    gpulap_status status = measure(state, result, error);
    lap_free(&options.allocator, state);
    return status;
}
