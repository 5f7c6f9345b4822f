#include "inspector/stamp_cost.h"

#include "inspector/inspector.h"
#include "timeline/prices.h"
#include "timeline/shift.h"

#include <math.h>

enum {
    FEWEST_REFERENCES = 5,
    /* Two reference frames lie no further apart, while they are being taken. */
    NEIGHBOURHOOD = 16
};

/* No time is cut to nothing: it is taken to be at least this many times what comes out of it. */
static const double least_over_excess = 1.05;

static void add(lap_series *series, lap_sampling *sampling, bool known, double value) {
    lap_series_add(series, sampling, known ? value : NAN, known ? value : NAN);
}

void lap_record_stamping(lap_inspector *inspector, const lap_frame *frame, int64_t waiting_ns) {
    lap_stamping_record *record = &inspector->stamping;
    lap_sampling *sampling = &inspector->sampling;
    const gpulap_frame *view = &frame->view;
    lap_stamp_count count = lap_count_stamps(frame);
    bool has_sample = view->reason == GPULAP_MEASURED || lap_is_too_short(view->reason);
    add(&record->inner_stamps, sampling, has_sample, count.inner);
    add(&record->submits, sampling, has_sample, count.submits);
    add(&record->is_reference, sampling, has_sample, view->reference);
    bool has_interval = view->reference && view->cpu_ns != GPULAP_NO_TIME;
    add(&record->intervals, sampling, has_interval, (double)view->cpu_ns);
    add(&record->working, sampling, has_interval, (double)LAP_MAX(view->cpu_ns - waiting_ns, 0));
    /* The first reference frame comes late, and must not allocate in a steady run. */
    if (!LAP_RESERVE(sampling->allocator, record->intervals.highs, sampling->window) ||
        !LAP_RESERVE(sampling->allocator, record->working.highs, sampling->window))
        sampling->out_of_memory = true;
}

void lap_free_stamping(lap_stamping_record *record, const gpulap_allocator *allocator) {
    lap_series *all[] = {&record->inner_stamps, &record->submits,     &record->is_reference,
                         &record->intervals,    &record->working,     &record->stamped,
                         &record->references,   &record->frame_times, &record->spans};
    for (size_t index = 0; index < LAP_COUNT(all); index++)
        lap_series_free(all[index], allocator);
}

/* The samples of the reference frames, or else of the frames among them. Those alone are like for
 * like: the program may have had other phases, in which none was taken. */
static lap_series *choose(lap_inspector *inspector, const lap_series *from, bool references) {
    lap_stamping_record *record = &inspector->stamping;
    lap_series *chosen = references ? &record->references : &record->stamped;
    chosen->highs.count = 0;
    for (size_t age = 0, since = NEIGHBOURHOOD; age < from->highs.count; age++) {
        double value = lap_series_at(from, age);
        since = lap_series_at(&record->is_reference, age) == 1 ? 0 : since + 1;
        if (!isnan(value) && (references ? since == 0 : since > 0 && since < NEIGHBOURHOOD))
            chosen->highs.items[chosen->highs.count++] = value;
    }
    return chosen;
}

/* How a figure differs between the two kinds of frame. */
typedef struct contrast {
    bool known;
    lap_shift excess;
    double usual_ns, lightest_ns; /* Of the stamped frames. */
    double stamped_inner, reference_inner;
} contrast;

/* A coarse clock's readings come in steps, and only their means say more. */
static bool contrast_means(contrast *between, gpulap_mean stamped, gpulap_mean references) {
    gpulap_time with = stamped.time, without = references.time;
    between->excess =
        (lap_shift){(double)(with.ns - without.ns), (double)(with.low_ns - without.high_ns),
                    (double)(with.high_ns - without.low_ns)};
    between->usual_ns = between->lightest_ns = (double)with.ns;
    return with.ns > 0 && without.ns > 0;
}

static int64_t most_for_a_stamp(const lap_inspector *inspector) {
    return lap_high_prices(inspector->summary->view.info->cheap_stamps).stamp_ns;
}

/* Unlike frames can differ by chance, and by anything. So an excess above the stamps' price must
 * show in even the lightest of the stamped frames. */
static bool contrast_samples(contrast *between, lap_series *stamped, lap_series *references,
                             lap_inspector *inspector) {
    lap_sampling *sampling = &inspector->sampling;
    between->excess = lap_shift_between(&stamped->highs, &references->highs);
    between->usual_ns = (double)lap_series_median(stamped, sampling);
    between->lightest_ns = lap_series_part(stamped, sampling, 0, stamped->highs.count, 5);
    double priced =
        (between->stamped_inner - between->reference_inner) * (double)most_for_a_stamp(inspector);
    return between->lightest_ns > 0 &&
           (between->excess.ns <= priced ||
            between->lightest_ns > references->highs.items[0] + between->excess.ns / 2);
}

static contrast contrast_of(lap_inspector *inspector, const lap_series *series, int64_t blur_ns) {
    lap_sampling *sampling = &inspector->sampling;
    const lap_series *inner = &inspector->stamping.inner_stamps;
    contrast between = {0};
    between.stamped_inner = (double)lap_series_median(choose(inspector, inner, false), sampling);
    between.reference_inner = (double)lap_series_median(choose(inspector, inner, true), sampling);
    lap_series *stamped = choose(inspector, series, false);
    lap_series *references = choose(inspector, series, true);
    if (LAP_MIN(stamped->highs.count, references->highs.count) < FEWEST_REFERENCES ||
        between.stamped_inner <= between.reference_inner)
        return between;
    between.known = lap_series_coarse_stats(references, sampling, blur_ns).is_coarse
                        ? contrast_means(&between, lap_series_mean(stamped, blur_ns),
                                         lap_series_mean(references, blur_ns))
                        : contrast_samples(&between, stamped, references, inspector);
    /* Taking out a rough figure must do more good than harm. */
    between.known &= between.excess.high_ns - between.excess.low_ns <=
                     fmax(between.excess.ns, 0.1 * between.usual_ns);
    return between;
}

static int64_t whole_ns(double ns) {
    return llround(fmin(fmax(ns, 0), 0x1p62));
}

/* Each frame loses the excess in proportion to its stamps, so a slow frame stays slow. None loses a
 * greater share of its time than the lightest of those that showed the excess. */
static void take_out(const lap_inspector *inspector, const lap_series *from, contrast between,
                     lap_series *to) {
    const lap_stamping_record *record = &inspector->stamping;
    double excess = between.excess.ns;
    double lightest_ns = fmax(between.lightest_ns, least_over_excess * excess);
    to->highs.count = from->highs.count;
    for (size_t age = 0; age < from->highs.count; age++) {
        double ns = lap_series_at(from, age);
        double more = lap_series_at(&record->inner_stamps, age) - between.reference_inner;
        if (excess > 0 && more > 0 && lap_series_at(&record->is_reference, age) == 0)
            ns -= excess *
                  fmin(more / (between.stamped_inner - between.reference_inner), ns / lightest_ns);
        to->highs.items[age] = ns;
    }
}

/* False when memory ran out, now or for some sample. */
static bool make_room(lap_inspector *inspector) {
    lap_stamping_record *record = &inspector->stamping;
    const gpulap_allocator *allocator = inspector->sampling.allocator;
    size_t count = inspector->frames.series.highs.count;
    size_t room = LAP_MAX(count, inspector->sampling.window);
    return LAP_RESERVE(allocator, record->stamped.highs, room) &&
           LAP_RESERVE(allocator, record->references.highs, room) &&
           LAP_RESERVE(allocator, record->frame_times.highs, room) &&
           LAP_RESERVE(allocator, record->spans.highs, room) &&
           record->inner_stamps.highs.count == count && record->is_reference.highs.count == count &&
           inspector->span.highs.count == count;
}

static void estimate(lap_inspector *inspector) {
    gpulap_summary *summary = &inspector->summary->view;
    int64_t frame_ns = lap_usual_frame_time(summary).ns;
    int64_t inner = lap_series_median(&inspector->stamping.inner_stamps, &inspector->sampling);
    /* Another GPU may pay less for a stamp than any that was measured, so the bound below is 0. */
    if (frame_ns > 0 && lap_could_distort(summary->info, (double)inner, (double)frame_ns))
        summary->distortion = (gpulap_time){GPULAP_NO_TIME, 0,
                                            LAP_MIN(inner * most_for_a_stamp(inspector), frame_ns)};
}

void lap_account_for_stamps(lap_inspector *inspector, int64_t blur_ns) {
    gpulap_summary *summary = &inspector->summary->view;
    lap_stamping_record *record = &inspector->stamping;
    lap_sampling *sampling = &inspector->sampling;
    const lap_series *times = &inspector->frames.series;
    summary->distortion = LAP_NO_TIME;
    record->stamp_ns = 0;
    summary->stamped = summary->reference = lap_series_stats(&(lap_series){0}, sampling);
    if (inspector->times_dispatches || times->lows.count || !make_room(inspector))
        return;
    summary->reference =
        lap_series_coarse_stats(choose(inspector, times, true), sampling, blur_ns).stats;
    contrast between = contrast_of(inspector, times, blur_ns);
    if (!between.known) {
        estimate(inspector);
        return;
    }
    summary->distortion =
        (gpulap_time){whole_ns(between.excess.ns), whole_ns(between.excess.low_ns),
                      whole_ns(between.excess.high_ns)};
    record->stamp_ns =
        fmax(between.excess.ns, 0) / (between.stamped_inner - between.reference_inner);
    summary->stamped =
        lap_series_coarse_stats(choose(inspector, times, false), sampling, blur_ns).stats;
    take_out(inspector, times, between, &record->frame_times);
    lap_coarse_stats own = lap_series_coarse_stats(&record->frame_times, sampling, blur_ns);
    summary->gpu = own.stats;
    summary->gpu_mean = own.mean;
    /* The mean of all frames is no surer than the excess that was taken out of them. */
    if (own.mean.count) {
        gpulap_time *mean = &summary->gpu_mean.time;
        mean->low_ns =
            LAP_MAX(mean->low_ns - (summary->distortion.high_ns - summary->distortion.ns), 0);
        mean->high_ns += summary->distortion.ns - summary->distortion.low_ns;
    }
    int64_t step_ns = summary->info->resolution_ns;
    contrast spans = contrast_of(inspector, &inspector->span, step_ns);
    take_out(inspector, &inspector->span, spans.known ? spans : between, &record->spans);
    summary->span = lap_series_coarse_stats(&record->spans, sampling, step_ns).stats;
}

static void shorten(int64_t *ns, int64_t by_ns, int64_t usual_ns) {
    /* As with frames, a call that is quicker than most loses no greater share of its time. */
    if (*ns > 0)
        *ns -= *ns < usual_ns ? llround((double)by_ns * (double)*ns / (double)usual_ns) : by_ns;
}

static void shorten_group(gpulap_scope_summary *group, double by, double left_out) {
    gpulap_stats *stats = &group->gpu;
    gpulap_time *mean = &group->gpu_mean.time;
    int64_t usual_ns = mean->ns > 0 ? mean->ns : stats->p50.ns;
    if (usual_ns <= 0 || by <= 0)
        return;
    int64_t by_ns = whole_ns(fmin(by, (double)usual_ns / least_over_excess));
    double average_ns =
        stats->count ? (double)stats->total_ns / (double)stats->count : (double)usual_ns;
    double kept = 1 - (double)by_ns / fmax(average_ns, (double)usual_ns);
    group->share *= 1 - (1 - kept) * left_out;
    stats->total_ns = stats->count ? whole_ns((double)stats->total_ns * kept) : GPULAP_NO_TIME;
    gpulap_time *times[] = {&stats->p50, &stats->p95, mean};
    for (size_t index = 0; index < LAP_COUNT(times); index++) {
        shorten(&times[index]->ns, by_ns, usual_ns);
        shorten(&times[index]->low_ns, by_ns, usual_ns);
        shorten(&times[index]->high_ns, by_ns, usual_ns);
    }
    shorten(&stats->min_ns, by_ns, usual_ns);
    shorten(&stats->max_ns, by_ns, usual_ns);
    shorten(&stats->latest_ns, by_ns, usual_ns);
}

/* Returns the stamps that a scope and those within it took, and moves *index past them. */
static double shorten_groups(lap_inspector *inspector, size_t *index, double left_out) {
    lap_summary *summary = inspector->summary;
    gpulap_scope_summary *scope = &summary->scopes.items[(*index)++];
    double calls = (double)(scope->calls - scope->references);
    double stamps = calls * lap_stamps_for(scope->source);
    while (*index < summary->scopes.count && summary->scopes.items[*index].depth > scope->depth)
        stamps += shorten_groups(inspector, index, left_out);
    if (scope->kind == GPULAP_KIND_GROUP && calls > 0)
        shorten_group(scope, (stamps / calls - 2) * inspector->stamping.stamp_ns, left_out);
    return stamps;
}

void lap_take_stamps_out_of_groups(lap_inspector *inspector, double left_out) {
    for (size_t index = 0;
         inspector->stamping.stamp_ns > 0 && index < inspector->summary->scopes.count;)
        shorten_groups(inspector, &index, left_out);
}

const lap_series *lap_frame_times(const lap_inspector *inspector) {
    return inspector->summary->view.distortion.ns != GPULAP_NO_TIME
               ? &inspector->stamping.frame_times
               : &inspector->frames.series;
}
