#include "watch/framing.h"

#include "frames/boundaries.h"
#include "frames/watched.h"

enum {
    /* After this many submits with no better end in sight, or fewer over a long time, each submit
     * is taken for a frame. */
    PATIENT_SUBMITS = 1000,
    SLOW_SUBMITS = 32,
    /* A frame is cut here whatever the rule, since it is held in memory until it ends. */
    MAX_PASSES = 35000
};
static const int64_t slow_ns = 2 * GPULAP_SECOND;

void lap_framing_start(lap_framing *framing, lap_frames *frames, lap_window window,
                       lap_boundary chosen) {
    framing->frames = frames;
    framing->chosen = chosen;
    framing->undecided = chosen == LAP_BY_CALL;
    lap_mutex_init(&framing->mutex);
    lap_frames_start_watched(frames, window, framing->undecided);
}

static void end_frame(lap_framing *framing, lap_boundary ended_by) {
    if (framing->undecided && ended_by != LAP_BY_SUBMIT)
        framing->joined_pieces = framing->frames->frame_number;
    if (framing->undecided)
        lap_frames_end_pieces(framing->frames, ended_by != LAP_BY_SUBMIT);
    lap_frames_end(framing->frames, ended_by);
    framing->undecided = false;
    framing->read_back = false;
    framing->by_submit = ended_by == LAP_BY_SUBMIT;
    framing->submits = framing->passes = 0;
}

/* Left to itself, it makes no frame of uploads or copies alone. */
static bool ends_frame(lap_framing *framing, lap_boundary boundary) {
    if (framing->chosen != LAP_BY_CALL)
        return boundary == framing->chosen && framing->submits > 0;
    if (boundary == LAP_BY_PRESENT)
        framing->has_surface = true;
    else if (framing->has_surface)
        return false;
    /* There is a better rule than submits after all. */
    framing->by_submit = false;
    return framing->passes > 0;
}

static void saw(lap_framing *framing, lap_boundary boundary) {
    lap_lock(&framing->mutex);
    bool ends = ends_frame(framing, boundary);
    if (ends && boundary == LAP_BY_READBACK)
        framing->read_back = true;
    else if (ends)
        end_frame(framing, boundary);
    lap_unlock(&framing->mutex);
}

void lap_framing_saw_surface(lap_framing *framing) {
    lap_lock(&framing->mutex);
    framing->has_surface = true;
    framing->by_submit = false;
    lap_unlock(&framing->mutex);
}

void lap_framing_saw_present(lap_framing *framing) {
    saw(framing, LAP_BY_PRESENT);
}

void lap_framing_saw_wait(lap_framing *framing) {
    saw(framing, LAP_BY_WAIT);
}

void lap_framing_saw_readback(lap_framing *framing) {
    saw(framing, LAP_BY_READBACK);
}

void lap_framing_saw_call(lap_framing *framing) {
    lap_lock(&framing->mutex);
    framing->chosen = LAP_BY_CALLS_ALONE;
    end_frame(framing, LAP_BY_CALL);
    lap_unlock(&framing->mutex);
}

void lap_framing_end_if_read_back(lap_framing *framing) {
    if (!framing->read_back)
        return;
    lap_lock(&framing->mutex);
    if (framing->read_back)
        end_frame(framing, LAP_BY_READBACK);
    lap_unlock(&framing->mutex);
}

uint64_t lap_framing_frames_ended(lap_framing *framing) {
    lap_lock(&framing->mutex);
    uint64_t ended =
        framing->undecided ? 0 : framing->frames->frame_number - framing->joined_pieces;
    lap_unlock(&framing->mutex);
    return ended;
}

void lap_framing_saw_exit(lap_framing *framing) {
    lap_framing_end_if_read_back(framing);
    lap_lock(&framing->mutex);
    if (framing->undecided) {
        lap_frames_end_pieces(framing->frames, false);
        framing->by_submit = true;
    }
    framing->undecided = false;
    framing->submits = framing->passes = 0;
    lap_unlock(&framing->mutex);
}

static bool has_lost_patience(const lap_framing *framing) {
    return framing->submits >= PATIENT_SUBMITS ||
           (framing->submits >= SLOW_SUBMITS &&
            framing->frames->device.now() - framing->first_submit_ns > slow_ns);
}

void lap_framing_saw_submit(lap_framing *framing, uint32_t passes) {
    lap_lock(&framing->mutex);
    bool automatic = framing->chosen == LAP_BY_CALL;
    /* Another thread may have ended the frame that this submit went into. */
    bool overtaken = !lap_frames_has_submit(framing->frames);
    if (overtaken || (automatic && passes == 0)) {
        lap_unlock(&framing->mutex);
        return;
    }
    if (framing->submits++ == 0)
        framing->first_submit_ns = framing->frames->device.now();
    framing->passes += passes;
    bool too_large = framing->passes >= MAX_PASSES;
    if (framing->chosen == LAP_BY_SUBMIT || framing->by_submit) {
        end_frame(framing, LAP_BY_SUBMIT);
    } else if (automatic && (has_lost_patience(framing) || (too_large && framing->submits > 1))) {
        end_frame(framing, framing->undecided ? LAP_BY_SUBMIT : LAP_BY_SIZE);
        framing->by_submit = true;
        framing->has_surface = false;
    } else if (framing->undecided) {
        lap_frames_end(framing->frames, LAP_BY_SUBMIT);
    } else if (too_large) {
        end_frame(framing, LAP_BY_SIZE);
    }
    lap_unlock(&framing->mutex);
}
