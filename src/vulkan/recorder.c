#include "vulkan/recorder.h"

#include "frames/submits.h"
#include "vulkan/progress.h"

static bool is_timed_whole(const lap_vk_recorder *to) {
    return to->detail == GPULAP_DETAIL_FRAME || to->runs_on_several;
}

static unsigned manners_of(const lap_vk_recorder *to) {
    if (to->unstamped == GPULAP_REASON_NOT_SAMPLED)
        return LAP_VK_UNSAMPLED;
    if (to->unstamped == GPULAP_REASON_REFERENCE)
        return LAP_VK_FOR_REFERENCE;
    if (is_timed_whole(to))
        return LAP_VK_SAMPLED | LAP_VK_AS_A_WHOLE;
    return LAP_VK_SAMPLED | (to->detail == GPULAP_DETAIL_SPANS ? LAP_VK_IN_SPANS : 0);
}

void lap_vk_decide(lap_vk_recorder *to) {
    if (to->decided)
        return;
    lap_frames *frames = &to->device->frames;
    lap_vk_end_frame_if_due(to->device);
    lap_encoded encoded = {0};
    lap_lock(&frames->mutex);
    /* A buffer that may be submitted again must serve whichever frames are timed. The frames before
     * a window are often set-up, and no guide to the rest. */
    if (to->uses == LAP_VK_ONCE ||
        (to->uses == LAP_VK_LIKELY_ONCE && frames->sampler.turn != LAP_TURN_EARLY))
        lap_frames_begin_encoding(frames, &encoded);
    else
        lap_frames_begin_lasting_encoding(frames, &encoded);
    lap_unlock(&frames->mutex);
    to->decided = true;
    to->detail = encoded.detail;
    to->unstamped = encoded.unstamped;
    if (lap_vk_is_stamping(to) && !to->can_stamp)
        to->unstamped = GPULAP_REASON_NO_TIMESTAMPS;
    else if (lap_vk_is_stamping(to) && (is_timed_whole(to) || to->template->timed_by_caller))
        to->unstamped = GPULAP_REASON_DETAIL;
    to->manners = manners_of(to);
    to->template->contents.frame = encoded.thinning.frame;
}

uint32_t lap_vk_stamp_here(lap_vk_recorder *to, lap_vk_stamp_place place) {
    return lap_vk_is_stamping(to) ? lap_vk_write_stamp(to->device, to->handle, to->template, place)
                                  : LAP_VK_NO_SLOT;
}

int32_t lap_vk_add_mark(lap_vk_recorder *to, lap_vk_mark mark) {
    lap_vk_template *template = to->template;
    lap_vk_mark *added = template->marks.count < LAP_MAX_FRAME_SPANS
                             ? LAP_PUSH(&lap_vk_heap, template->marks)
                             : NULL;
    if (!added) {
        template->contents.unrecorded++;
        return -1;
    }
    *added = mark;
    return (int32_t)(template->marks.count - 1);
}

static lap_vk_mark unplaced(lap_vk_mark_type type, gpulap_kind kind, gpulap_reason unstamped) {
    return (lap_vk_mark){.type = type,
                         .kind = kind,
                         .source = unstamped == GPULAP_MEASURED ? GPULAP_SOURCE_ENCODER_STAMPS
                                                                : GPULAP_SOURCE_NONE,
                         .reason = unstamped,
                         .begin = LAP_VK_NO_SLOT,
                         .end = LAP_VK_NO_SLOT,
                         .cpu_ns = GPULAP_NO_TIME};
}

int32_t lap_vk_add_row(lap_vk_recorder *to, gpulap_kind kind, lap_vk_stage stage) {
    lap_vk_count_row(to, kind);
    if (!lap_vk_is_marking(to))
        return -1;
    lap_vk_mark row = unplaced(LAP_VK_ROW, kind, to->unstamped);
    if (lap_vk_is_stamping(to) && to->detail == GPULAP_DETAIL_LAPS)
        row.source = GPULAP_SOURCE_LAP;
    row.stage = row.last_stage = stage;
    row.order = to->template->last_order;
    return lap_vk_add_mark(to, row);
}

int32_t lap_vk_add_member_mark(lap_vk_recorder *to, gpulap_kind kind, const char *name,
                               gpulap_reason unstamped) {
    lap_vk_mark member = unplaced(LAP_VK_MEMBER, kind, unstamped);
    member.name = name;
    if (unstamped == GPULAP_MEASURED && kind == GPULAP_KIND_DRAWS)
        member.source = GPULAP_SOURCE_IN_PASS_STAMPS;
    if (to->detail == GPULAP_DETAIL_DISPATCHES)
        to->template->contents.manners |= LAP_VK_BY_DISPATCH;
    return lap_vk_add_mark(to, member);
}

void lap_vk_give_workload(lap_vk_recorder *to, int32_t mark, const lap_workload *work) {
    lap_vk_mark *given = lap_vk_mark_at(to, mark);
    lap_workloads *all = &to->template->workloads;
    lap_workload *copy =
        given && given->kind != GPULAP_KIND_COPY ? LAP_PUSH(&lap_vk_heap, *all) : NULL;
    if (copy) {
        *copy = *work;
        given->workload = (uint32_t)all->count;
    }
}
