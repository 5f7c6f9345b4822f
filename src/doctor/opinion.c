#include "doctor/opinion.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/units.h"

#include <math.h>

static const double coarse_step_ns = 10e3;

#define TIME(ns) lap_duration(llround(ns)).text

typedef struct topic {
    const char *id, *title;
} topic;

LAP_PRINTF(4)
static lap_grade say(lap_opinion *opinion, topic about, lap_grade grade, const char *format, ...) {
    lap_check *check = &opinion->checks[opinion->count++];
    *check = (lap_check){.id = about.id, .title = about.title, .grade = grade};
    va_list arguments;
    va_start(arguments, format);
    lap_format_cut(check->message, sizeof check->message, format, arguments);
    va_end(arguments);
    return grade;
}

static lap_grade unchecked(lap_opinion *opinion, topic about) {
    return say(opinion, about, LAP_UNCHECKED, "This check needs timestamps.");
}

static lap_grade on_features(lap_opinion *opinion, const lap_examination *found) {
    topic about = {"features", "Timestamps"};
    const gpulap_info *info = &found->info;
    if (!info->pass_stamps)
        return say(opinion, about, LAP_BAD,
                   "The device has no timestamps, so only whole submits can be timed.");
    if (!found->stamped || info->detail == GPULAP_DETAIL_FENCE)
        return say(opinion, about, LAP_BAD,
                   "The device offers timestamps, but they are unusable because %s.",
                   gpulap_reason_text(info->fallback ? info->fallback : GPULAP_REASON_ZERO_STAMPS));
    return say(
        opinion, about, LAP_GOOD, "Around passes: yes. Between passes: %s. Inside passes: %s.%s",
        info->encoder_stamps ? "yes" : "no", info->in_pass_stamps ? "yes" : "no",
        info->late_resolve ? " Timestamps can be resolved only after their work has finished."
                           : "");
}

static lap_grade on_period(lap_opinion *opinion, const lap_examination *found) {
    topic about = {"tick-period", "Tick period"};
    gpulap_estimate pace = found->pace;
    double tick_ns = found->info.tick_ns;
    if (isnan(pace.value))
        return unchecked(opinion, about);
    if (found->info.stated_tick_ns > 0 && pace.low <= 1.01 && pace.high >= 0.99)
        return say(opinion, about, LAP_CAUTION,
                   "The driver reports %g ns, but the CPU's clock shows %.4g ns. gpulap corrects "
                   "for the difference once a run is long enough.",
                   found->info.stated_tick_ns, tick_ns);
    if (pace.low > 1.01 || pace.high < 0.99)
        return say(opinion, about, LAP_BAD,
                   "The driver reports %g ns, but with that period the GPU's clock runs at %.3g "
                   "times the CPU's. Times from timestamps are wrong by that factor.",
                   tick_ns, pace.value);
    double error = fmax(pace.high - 1, 1 - pace.low);
    return say(opinion, about, error > 0.02 ? LAP_CAUTION : LAP_GOOD,
               "%g ns, which the CPU's clock confirms to within %.2g%%.", tick_ns, 100 * error);
}

static lap_grade on_resolution(lap_opinion *opinion, const lap_examination *found) {
    topic about = {"resolution", "Resolution"};
    double step_ns = (double)found->info.resolution_ns;
    if (!found->stamped || step_ns <= 0)
        return unchecked(opinion, about);
    return say(opinion, about, step_ns >= coarse_step_ns ? LAP_CAUTION : LAP_GOOD,
               "The clock moves in steps of %s, which is under 1%% of any pass longer than %s.",
               TIME(step_ns), TIME(100 * step_ns));
}

static void on_costs(lap_opinion *opinion, const lap_examination *found) {
    topic stamp = {"stamp-cost", "Timestamp cost"}, offset = {"clock-offset", "Clock offset"};
    gpulap_estimate cost = found->stamp_cost_ns;
    if (isnan(cost.value))
        unchecked(opinion, stamp);
    else if (cost.low <= 0)
        say(opinion, stamp, LAP_GOOD, "The cost is too small to measure, and is under about %s.",
            TIME(fmax(cost.high, cost.high - cost.value)));
    else
        say(opinion, stamp, cost.low > 10e3 ? LAP_CAUTION : LAP_GOOD,
            "A timestamp costs about %s (%s to %s) of CPU and GPU time. Timing a pass takes two.",
            TIME(cost.value), TIME(cost.low), TIME(cost.high));
    double floor_ns = found->trips.median_ns;
    say(opinion, (topic){"fence-floor", "Fence floor"},
        floor_ns > GPULAP_MILLISECOND ? LAP_CAUTION : LAP_GOOD,
        "An almost empty submit takes %s to come back. Without timestamps, put %s of work in each "
        "submit to keep that under 1%%.",
        TIME(floor_ns), TIME(100 * floor_ns));
    if (isnan(found->offset_uncertainty_ns))
        unchecked(opinion, offset);
    else
        say(opinion, offset, LAP_GOOD, "GPU events can be placed on the CPU's clock to ±%s.",
            TIME(found->offset_uncertainty_ns));
}

/* Bad only if it is the stamps that are at fault. */
static lap_grade on_growth(lap_opinion *opinion, const lap_examination *found) {
    topic about = {"linearity", "Time and work"};
    const double *ns = found->load_ns;
    if (isnan(ns[0] + ns[1] + ns[2] + ns[3]))
        return say(opinion, about, LAP_UNCHECKED, "The test workloads could not be timed.");
    if (found->agreement < 0.5 && !found->info.software)
        return say(
            opinion, about, LAP_BAD,
            "Timestamps showed only %.2g%% of the time that a long pass kept the CPU waiting.",
            100 * found->agreement);
    bool in_step = found->bend <= 0.05;
    return say(opinion, about, in_step ? LAP_GOOD : LAP_CAUTION,
               "Workloads in the ratio 1 : 2 : 4 : 8 took %s, %s, %s and %s, which is %s.",
               TIME(ns[0]), TIME(ns[1]), TIME(ns[2]), TIME(ns[3]),
               in_step ? "in proportion"
                       : "out of proportion. Changing clock speeds or other load can cause that");
}

static lap_grade on_overlap(lap_opinion *opinion, const lap_examination *found) {
    topic about = {"overlap", "Overlap"};
    if (found->info.begins_together)
        return say(opinion, about, LAP_CAUTION,
                   "The driver writes every pass's begin timestamp at the start of the command "
                   "buffer, so each pass is timed from the end of the previous pass.");
    if (isnan(found->overlap))
        return unchecked(opinion, about);
    if (found->overlap < 0.05)
        return say(
            opinion, about, LAP_GOOD,
            "Timestamps wait for earlier work: two independent compute passes did not overlap.");
    if (found->inherited > 0.5)
        return say(opinion, about, LAP_CAUTION,
                   "A pass's begin timestamp does not wait for earlier work: a short pass appeared "
                   "to take %.0f%% as long as the long pass before it.",
                   100 * found->inherited);
    return say(opinion, about, LAP_CAUTION,
               "Independent passes overlap, so their times add up to more than the frame's.");
}

static lap_grade on_sharing(lap_opinion *opinion, const lap_examination *found) {
    topic about = {"shared", "Other users"};
    if (found->busy_percent >= LAP_BUSY_PERCENT)
        return say(opinion, about, LAP_BAD,
                   "The GPU is shared: its driver reports that it is %.0f%% busy. gpulap status "
                   "may show which program is using it.",
                   found->busy_percent);
    if (found->info.software)
        return say(opinion, about, LAP_UNCHECKED,
                   "This device runs on the CPU, so every busy program on this machine slows it.");
    if (lap_is_shared(found->trips))
        return say(opinion, about, LAP_BAD,
                   "The GPU seems to be shared: test submits were delayed for %.0f%% of the time.",
                   100 * found->trips.held);
    return say(opinion, about, LAP_GOOD,
               "No other program is using the GPU, judging by the delay of test submits%s.",
               isnan(found->busy_percent) ? " alone" : " and by the driver");
}

static lap_grade on_throttling(lap_opinion *opinion, const lap_examination *found) {
    topic about = {"throttling", "Throttling"};
    if (!found->knows_restraints)
        return say(opinion, about, LAP_UNCHECKED, "The driver does not report throttling.");
    if (found->throttled)
        return say(opinion, about, LAP_BAD, "Heat or the power supply is holding the clocks down.");
    return found->power_capped
               ? say(opinion, about, LAP_CAUTION,
                     "The GPU reached its power limit, so its clock speed depends on the work.")
               : say(opinion, about, LAP_GOOD, "The GPU was not throttled under a short load.");
}

static bool on_copying(lap_opinion *opinion, const lap_examination *found, bool disturbed) {
    topic about = {"bandwidth", "Copy bandwidth"};
    lap_bandwidth copying = found->copying;
    if (copying.bytes_per_second == 0) {
        say(opinion, about, LAP_UNCHECKED, "The device had no room for the test's buffers.");
        return false;
    }
    lap_amount rate = lap_bytes(copying.bytes_per_second);
    if (found->info.software || disturbed) {
        say(opinion, about, LAP_UNCHECKED, "%s/s. Reports will not use this figure, because %s.",
            rate.text,
            found->info.software ? "this is a software device" : "the GPU is shared or throttled");
        return false;
    }
    say(opinion, about, LAP_GOOD,
        "%s/s, counting both reads and writes, for data of %s or more. Reports compare each kernel "
        "with this figure.",
        rate.text, lap_bytes((double)copying.cache_bytes).text);
    return true;
}

void lap_form_opinion(lap_opinion *opinion, const lap_examination *found) {
    *opinion = (lap_opinion){0};
    bool unusable = on_features(opinion, found) == LAP_BAD;
    unusable |= on_period(opinion, found) == LAP_BAD;
    bool corrected = found->info.stated_tick_ns > 0;
    bool coarse = on_resolution(opinion, found) == LAP_CAUTION;
    on_costs(opinion, found);
    lap_grade growth = on_growth(opinion, found);
    bool overlaps = on_overlap(opinion, found) == LAP_CAUTION;
    bool disturbed = on_sharing(opinion, found) == LAP_BAD;
    disturbed |= on_throttling(opinion, found) == LAP_BAD;
    opinion->keeps_bandwidth = on_copying(opinion, found, disturbed);
    /* Beside another program, the CPU waits for that too. */
    unusable |= growth == LAP_BAD && !disturbed;

    opinion->detail = unusable   ? GPULAP_DETAIL_FENCE
                      : coarse   ? GPULAP_DETAIL_FRAME
                      : overlaps ? GPULAP_DETAIL_LAPS
                                 : GPULAP_DETAIL_SPANS;
    opinion->why = unusable   ? "timestamps cannot be relied on here"
                   : coarse   ? "the clock is too coarse for most single passes"
                   : overlaps ? "laps add up even where passes overlap"
                              : "each pass gets a time of its own";
    opinion->summary =
        found->info.software ? "This is a software device: its times say nothing about a real GPU."
        : disturbed          ? "Do not trust times taken now: the GPU is shared or throttled."
        : unusable ? "Trust only the times of whole submits that are well above the fence floor."
        : coarse   ? "Trust the times of frames and long groups, but not of short passes."
        : overlaps
            ? "Trust frame times. A pass's own time can include part of the passes around it."
        : corrected
            ? "Trust gpulap's times, but not those of tools that rely on the driver's tick period."
        : growth != LAP_GOOD
            ? "Time did not grow in proportion to work, so compare times only with gpulap bench."
            : "The times of passes and of frames can be trusted.";
}
