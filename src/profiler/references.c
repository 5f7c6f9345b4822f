#include "profiler/profiler.h"

#include "timeline/prices.h"

enum {
    FIRST_REFERENCE = 50,
    BLOCK_FRAMES = 8,
    STEADY_FRAMES = 8,
    MOST_DEMAND = 8
};

/* A pass that is timed from the end of the one before needs that one's stamp too. */
static bool can_foresee(const gpulap_profiler *profiler) {
    return profiler->references.steady_frames >= STEADY_FRAMES && !profiler->info.begins_together;
}

static bool may_take_reference(const gpulap_profiler *profiler) {
    const lap_sampler *sampler = &profiler->sampler;
    gpulap_detail detail = profiler->info.detail;
    return profiler->options.every != 1 && profiler->piece == LAP_WHOLE &&
           (detail == GPULAP_DETAIL_SPANS || detail == GPULAP_DETAIL_LAPS) &&
           sampler->frame >= sampler->window.skip + FIRST_REFERENCE;
}

void lap_choose_reference(gpulap_profiler *profiler) {
    lap_references *references = &profiler->references;
    /* Where frames mix work of two frames' making, no frame would be wholly without stamps. */
    bool was_mixed = references->mixed;
    references->steady_frames = references->changed ? 0 : references->steady_frames + 1;
    references->usual_encoders = references->begun;
    references->source = references->begun = 0;
    references->mixed = references->changed = references->open = false;
    if (!may_take_reference(profiler))
        return;
    if (references->turn % BLOCK_FRAMES == 0)
        references->pick = references->turn + lap_random(&references->random) % BLOCK_FRAMES;
    references->open = references->turn++ == references->pick && references->demand > 0 &&
                       !was_mixed && (profiler->backend->encoder_stamps || can_foresee(profiler));
}

void lap_thin_batch(gpulap_profiler *profiler, lap_batch *batch) {
    lap_references *references = &profiler->references;
    lap_thinning *thinning = &batch->thinning;
    thinning->frame = profiler->frame_number;
    thinning->ordinal = references->begun++;
    /* What is encoded far ahead would leave many later frames without stamps. */
    thinning->on = references->open && thinning->ordinal < 2 * references->usual_encoders;
    if (!thinning->on)
        return;
    if (profiler->backend->encoder_stamps)
        batch->unstamped = GPULAP_REASON_REFERENCE;
    else if (thinning->ordinal < LAP_MIN(references->usual_encoders, LAP_SHAPED_ENCODERS))
        thinning->foreseen = references->shapes[thinning->ordinal];
    else
        thinning->on = false;
}

static void learn_shape(lap_references *references, uint32_t ordinal, lap_encoder_shape shape) {
    if (ordinal >= LAP_SHAPED_ENCODERS)
        return;
    lap_encoder_shape *known = &references->shapes[ordinal];
    references->changed |=
        known->passes != shape.passes || known->first != shape.first || known->last != shape.last;
    *known = shape;
}

bool lap_learn_shapes(gpulap_profiler *profiler, const lap_batch *batches) {
    const lap_batch *first = NULL, *last = NULL;
    for (const lap_batch *batch = batches; batch; batch = batch->next) {
        if (batch->thinning.passes > 0) {
            first = first ? first : batch;
            last = batch;
        }
    }
    for (const lap_batch *batch = batches; batch; batch = batch->next) {
        if (batch->unstamped == GPULAP_REASON_NOT_SAMPLED)
            continue;
        lap_references *references = &profiler->references;
        references->mixed |= references->source && references->source != batch->thinning.frame + 1;
        references->source = batch->thinning.frame + 1;
        learn_shape(references, batch->thinning.ordinal,
                    (lap_encoder_shape){batch->thinning.passes, batch == first, batch == last});
    }
    if (!first)
        return true;
    lap_thinning opening = first->thinning;
    opening.passes = 1;
    return !lap_is_inner_pass(&opening) && !lap_is_inner_pass(&last->thinning);
}

void lap_weigh_stamps(gpulap_profiler *profiler, const lap_frame *frame) {
    if (frame->view.reason != GPULAP_MEASURED || frame->view.reference)
        return;
    lap_stamp_count count = lap_count_stamps(frame);
    /* Without a bracket, a submit's first and last pass keep an inner stamp each. */
    double removable = count.inner - (profiler->backend->encoder_stamps ? 0 : 2.0 * count.submits);
    int demand = profiler->references.demand;
    demand += lap_could_distort(removable, (double)frame->view.gpu.ns) ? 1 : -1;
    profiler->references.demand = LAP_MAX(-MOST_DEMAND, LAP_MIN(demand, MOST_DEMAND));
}
