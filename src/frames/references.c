#include "frames/references.h"

#include "base/random.h"
#include "frames/frames.h"
#include "timeline/prices.h"

enum {
    FIRST_REFERENCE = 50,
    BLOCK_FRAMES = 8,
    STEADY_FRAMES = 8,
    MOST_DEMAND = 8
};

/* A pass that is timed from the end of the one before needs that one's stamp too. */
static bool can_foresee(const lap_frames *frames) {
    return frames->references.steady_frames >= STEADY_FRAMES && !frames->info.begins_together;
}

static bool may_take_reference(const lap_frames *frames) {
    const lap_sampler *sampler = &frames->sampler;
    gpulap_detail detail = frames->info.detail;
    return frames->options.every != 1 && frames->piece == LAP_WHOLE &&
           (detail == GPULAP_DETAIL_SPANS || detail == GPULAP_DETAIL_LAPS) &&
           sampler->frame >= sampler->window.skip + FIRST_REFERENCE;
}

void lap_choose_reference(lap_frames *frames) {
    lap_references *references = &frames->references;
    /* Where frames mix work of two frames' making, no frame would be wholly without stamps. */
    bool was_mixed = references->mixed;
    references->steady_frames = references->changed ? 0 : references->steady_frames + 1;
    references->usual_encoders = references->begun;
    references->source = references->begun = 0;
    references->mixed = references->changed = references->open = false;
    if (!may_take_reference(frames))
        return;
    if (references->turn % BLOCK_FRAMES == 0)
        references->pick = references->turn + lap_random(&references->random) % BLOCK_FRAMES;
    references->open = references->turn++ == references->pick && references->demand > 0 &&
                       !was_mixed && (frames->device.encoder_stamps || can_foresee(frames));
}

uint64_t lap_frames_before_reference(const lap_frames *frames) {
    uint64_t turn = frames->references.turn, pick = frames->references.pick;
    if (frames->options.every == 1)
        return UINT64_MAX;
    return pick >= turn ? pick - turn : (BLOCK_FRAMES - turn % BLOCK_FRAMES) % BLOCK_FRAMES;
}

lap_thinning lap_choose_thinning(lap_frames *frames) {
    lap_references *references = &frames->references;
    lap_thinning thinning = {.frame = frames->frame_number, .ordinal = references->begun++};
    /* What is encoded far ahead would leave many later frames without stamps. */
    thinning.on = references->open && thinning.ordinal < 2 * references->usual_encoders;
    if (!thinning.on || frames->device.encoder_stamps)
        return thinning;
    thinning.on = thinning.ordinal < LAP_MIN(references->usual_encoders, LAP_SHAPED_ENCODERS);
    if (thinning.on)
        thinning.foreseen = references->shapes[thinning.ordinal];
    return thinning;
}

void lap_note_source_frame(lap_references *references, uint64_t frame) {
    references->mixed |= references->source && references->source != frame + 1;
    references->source = frame + 1;
}

void lap_learn_shape(lap_references *references, uint32_t ordinal, lap_encoder_shape shape) {
    if (ordinal >= LAP_SHAPED_ENCODERS)
        return;
    lap_encoder_shape *known = &references->shapes[ordinal];
    references->changed |=
        known->passes != shape.passes || known->first != shape.first || known->last != shape.last;
    *known = shape;
}

void lap_weigh_stamps(lap_frames *frames, const lap_frame *frame) {
    if (frame->view.reason != GPULAP_MEASURED || frame->view.reference)
        return;
    lap_stamp_count count = lap_count_stamps(frame);
    /* Without a bracket, a submit's first and last pass keep an inner stamp each. */
    double removable = count.inner - (frames->device.encoder_stamps ? 0 : 2.0 * count.submits);
    int demand = frames->references.demand;
    demand += lap_could_distort(&frames->info, removable, (double)frame->view.gpu.ns) ? 1 : -1;
    frames->references.demand = LAP_MAX(-MOST_DEMAND, LAP_MIN(demand, MOST_DEMAND));
}
