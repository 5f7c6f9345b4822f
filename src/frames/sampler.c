#include "frames/sampler.h"

#include "base/memory.h"
#include "base/platform.h"
#include "base/random.h"

#include <math.h>

enum {
    /* A budget first watches this many frames, or fewer if they are slow. */
    LEARNING_FRAMES = 8,
    SLOW_LEARNING_FRAMES = 3,
    SLOW_LEARNING_NS = 100 * GPULAP_MILLISECOND,
    AVERAGED_FRAMES = 32,
    /* Spans give way to laps, which cost half, if they could time fewer than one frame in this. */
    SPARSEST_SPANS = 4,
    SPARSEST = 1 << 20
};

static double cost_ns(lap_load load, gpulap_detail detail, lap_prices price) {
    double stamps = detail == GPULAP_DETAIL_SPANS   ? 2 * load.passes
                    : detail == GPULAP_DETAIL_LAPS  ? load.passes + load.encoders
                    : detail == GPULAP_DETAIL_FRAME ? 2 * load.encoders
                                                    : 0;
    return stamps * (double)price.stamp_ns + load.encoders * (double)price.readback_ns;
}

static uint32_t affordable_every(const lap_sampler *sampler) {
    double allowed = sampler->budget * (double)(sampler->ended_ns - sampler->window_began_ns);
    double owed = fmax(0, sampler->spent_high_ns - allowed);
    double cost = cost_ns(sampler->usual_load, sampler->detail, sampler->high_prices) + owed;
    double every = ceil(cost / (sampler->budget * fmax(sampler->usual_frame_ns, 1)));
    return (uint32_t)fmin(fmax(every, sampler->least_every), SPARSEST);
}

static void start_block(lap_sampler *sampler) {
    bool first = sampler->every == 0;
    if (first && sampler->budget > 0 && !sampler->keeps_detail &&
        sampler->detail == GPULAP_DETAIL_SPANS &&
        affordable_every(sampler) > LAP_MAX(SPARSEST_SPANS, sampler->least_every))
        sampler->detail = GPULAP_DETAIL_LAPS;
    sampler->every = sampler->budget > 0 ? affordable_every(sampler) : sampler->least_every;
    uint64_t random = lap_random(&sampler->random);
    /* The first pick is at once, so that a short run has one. */
    sampler->pick = sampler->frame + (first ? 0 : random % sampler->every);
    sampler->block_end = sampler->frame + sampler->every;
}

static bool is_learning(const lap_sampler *sampler) {
    uint64_t watched = sampler->frame - sampler->window.skip;
    bool slow = sampler->ended_ns - sampler->window_began_ns >= SLOW_LEARNING_NS;
    return sampler->budget > 0 && sampler->every == 0 &&
           watched < (slow ? SLOW_LEARNING_FRAMES : LEARNING_FRAMES);
}

static lap_turn choose_turn(lap_sampler *sampler, bool again, int64_t now_ns) {
    lap_window window = sampler->window;
    if (sampler->frame <= window.skip)
        sampler->window_began_ns = sampler->ended_ns = now_ns;
    if (sampler->frame < window.skip)
        return LAP_TURN_EARLY;
    if ((window.frames && sampler->frame - window.skip >= window.frames) ||
        (window.duration_ns && now_ns - sampler->window_began_ns >= window.duration_ns))
        return LAP_TURN_OVER;
    if (is_learning(sampler))
        return LAP_TURN_UNSAMPLED;
    if (sampler->frame >= sampler->block_end)
        start_block(sampler);
    return again || sampler->frame == sampler->pick ? LAP_TURN_TIMED : LAP_TURN_UNSAMPLED;
}

lap_sampler lap_sampler_start(const gpulap_options *options, const gpulap_info *info,
                              lap_window window, int64_t now_ns) {
    lap_sampler sampler = {.window = window,
                           .least_every = LAP_MAX(options->every, 1),
                           .budget = options->overhead,
                           .keeps_detail = options->keep_detail,
                           .detail = info->detail,
                           .low_prices = lap_low_prices(info->cheap_stamps),
                           .high_prices = lap_high_prices(info->cheap_stamps),
                           .frame_began_ns = now_ns};
    /* In a browser, a readback's calls each cross into another process. And code that runs in few
     * frames is neither optimised nor in the caches. */
    if (LAP_IN_BROWSER) {
        sampler.low_prices.readback_ns = 20000;
        sampler.high_prices.readback_ns = 240000;
    }
    sampler.turn = choose_turn(&sampler, false, now_ns);
    return sampler;
}

static void learn(lap_sampler *sampler, lap_load load, double frame_ns) {
    uint64_t watched = sampler->frame - sampler->window.skip + 1;
    double weight = 1 / (double)LAP_MIN(watched, AVERAGED_FRAMES);
    sampler->usual_load.passes += weight * (load.passes - sampler->usual_load.passes);
    sampler->usual_load.encoders += weight * (load.encoders - sampler->usual_load.encoders);
    /* Start-up and pauses say nothing of what later frames can afford. */
    double *usual = &sampler->usual_frame_ns;
    if (sampler->every == 0)
        *usual = watched == 1 ? frame_ns : fmin(*usual, frame_ns);
    else
        *usual += weight * (fmin(frame_ns, 8 * *usual + 1000) - *usual);
}

static void set_aside_unspared(lap_sampler *sampler, lap_load *load) {
    if (sampler->turn == LAP_TURN_UNSAMPLED)
        sampler->unspared_stamps += load->stamps;
    else if (load->reused_passes > 0)
        sampler->unspared_stamps += load->stamps * load->reused_passes / load->passes;
    load->passes -= load->reused_passes;
}

void lap_sampler_advance(lap_sampler *sampler, lap_load load, bool spoiled, int64_t now_ns) {
    lap_turn turn = sampler->turn;
    if (turn == LAP_TURN_OVER)
        return;
    if (!LAP_IN_BROWSER && turn != LAP_TURN_EARLY)
        set_aside_unspared(sampler, &load);
    if (turn != LAP_TURN_EARLY)
        learn(sampler, load, (double)(now_ns - sampler->frame_began_ns));
    if (turn == LAP_TURN_TIMED) {
        gpulap_detail detail = load.reference ? GPULAP_DETAIL_FRAME : sampler->detail;
        sampler->spent_low_ns += cost_ns(load, detail, sampler->low_prices);
        sampler->spent_high_ns += cost_ns(load, detail, sampler->high_prices);
    }
    spoiled = spoiled && turn == LAP_TURN_TIMED;
    sampler->unsampled += spoiled || turn == LAP_TURN_UNSAMPLED;
    sampler->frame++;
    sampler->frame_began_ns = sampler->ended_ns = now_ns;
    sampler->turn = choose_turn(sampler, spoiled, now_ns);
}

uint64_t lap_sampler_rest(const lap_sampler *sampler) {
    if (sampler->turn == LAP_TURN_OVER)
        return UINT64_MAX;
    if (sampler->turn != LAP_TURN_UNSAMPLED || sampler->every == 0)
        return 0;
    return (sampler->pick > sampler->frame ? sampler->pick : sampler->block_end) - sampler->frame -
           1;
}

uint64_t lap_sampler_run(const lap_sampler *sampler) {
    lap_window window = sampler->window;
    if (sampler->budget > 0 || sampler->least_every > 1 || window.duration_ns)
        return 0;
    return window.frames ? window.skip + window.frames - sampler->frame - 1 : UINT64_MAX;
}

void lap_sampler_describe(const lap_sampler *sampler, gpulap_info *info) {
    double elapsed = (double)(sampler->ended_ns - sampler->window_began_ns);
    double unspared = LAP_IN_BROWSER ? 0 : sampler->unspared_stamps;
    double low_ns = sampler->spent_low_ns + unspared * (double)sampler->low_prices.stamp_ns;
    double high_ns = sampler->spent_high_ns + unspared * (double)sampler->high_prices.stamp_ns;
    bool estimated = sampler->budget > 0 && sampler->spent_high_ns > 0 && elapsed > 0;
    info->frames_unsampled = sampler->unsampled;
    info->every = sampler->every;
    info->window_ended = sampler->turn == LAP_TURN_OVER;
    info->overhead_budget = sampler->budget;
    info->overhead_low = estimated ? low_ns / elapsed : NAN;
    info->overhead_high = estimated ? high_ns / elapsed : NAN;
}
