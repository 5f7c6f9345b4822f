#include "vulkan/submission.h"

#include "channel/channel.h"
#include "channel/session.h"
#include "frames/timing.h"
#include "frames/watched.h"
#include "vulkan/exit.h"
#include "vulkan/handles.h"
#include "vulkan/memory.h"
#include "vulkan/progress.h"

lap_vk_submission lap_vk_begin_submission(lap_vk_queue *queue) {
    lap_vk_device *device = queue->device;
    lap_vk_drive();
    lap_vk_end_frame_if_due(device);
    lap_vk_enter_newcomer(device);
    lap_vk_glances_saw_submit(&device->progress.glances);
    lap_vk_submission submission = {
        .queue = queue, .call = lap_vk_begin_call(device, "submit", GPULAP_ACTIVITY_OTHER)};
    lap_lock(&device->mutex);
    return submission;
}

static lap_vk_contents contents_of(const lap_vk_submission *submission) {
    lap_vk_contents all = {0};
    for (uint32_t index = 0; index < submission->count; index++) {
        all.counts = lap_add_work_counts(all.counts, submission->batches[index].contents.counts);
        all.rows += submission->batches[index].contents.rows;
        all.own_passes += submission->batches[index].contents.own_passes;
    }
    return all;
}

static void prepare_fence(lap_vk_submission *submission) {
    lap_vk_queue *queue = submission->queue;
    lap_vk_device *device = queue->device;
    lap_vk_poll_own_fences(queue);
    if (device->timed && device->frames.timed &&
        (submission->own_fence = lap_vk_spare_fence(queue)))
        submission->fence_flight = lap_vk_take_flight(device, queue->serial);
    lap_vk_flight *flight = submission->fence_flight;
    if (flight) {
        flight->is_fence = true;
        flight->start_unknown = !queue->ends_timed && queue->busy_serial > queue->done_serial;
        for (uint32_t index = 0; index < submission->count; index++)
            flight->start_unknown |= submission->batches[index].may_be_held;
    }
    queue->ends_timed = flight != NULL;
    queue->busy_serial = queue->serial;
}

VkFence lap_vk_make_submission(lap_vk_submission *submission, const lap_vk_batch *batches,
                               uint32_t count, VkFence fence) {
    lap_vk_queue *queue = submission->queue;
    submission->batches = batches;
    submission->count = count;
    if (fence)
        lap_vk_promise_signal(queue, (lap_vk_signal){.id = LAP_VK_ID(fence), .is_fence = true},
                              false);
    if (queue->device->frames.fenced && contents_of(submission).rows > 0)
        prepare_fence(submission);
    else if (lap_vk_wants_fence(queue))
        submission->own_fence = lap_vk_spare_fence(queue);
    lap_unlock(&queue->device->mutex);
    submission->fence_follows = fence && submission->own_fence;
    submission->called.begin = lap_now();
    return fence ? fence : submission->own_fence;
}

/* Returns the index of the submit's own span, or -1. */
static int32_t join_as_fence(const lap_vk_submission *submission) {
    lap_frames *frames = &submission->queue->device->frames;
    lap_vk_flight *flight = submission->fence_flight;
    lap_frames_begin_submit(frames);
    if (!flight || !submission->own_fence) {
        lap_frames_withhold(frames, GPULAP_REASON_INCOMPLETE);
        return -1;
    }
    flight->pending = lap_frames_submit_fence(frames, NULL, submission->called);
    if (!flight->pending.frame)
        return -1;
    lap_pending_spans(flight->pending)->queue = submission->queue->number;
    return (int32_t)flight->pending.first_span;
}

static void join_batch(const lap_vk_submission *submission, const lap_vk_batch *batch,
                       int32_t root) {
    lap_frames *frames = &submission->queue->device->frames;
    lap_vk_flight *flight = batch->flight;
    lap_frames_count_stamps(frames, batch->contents.stamps, batch->contents.reused_rows);
    if (flight) {
        flight->pending = lap_frames_submit(frames, &flight->encoded, root, submission->called);
    } else if (batch->dropped) {
        lap_encoded nothing = {.passes = batch->contents.rows,
                               .thinning.passes = batch->contents.counts.passes};
        lap_frames_withhold(frames, GPULAP_REASON_DROPPED);
        lap_pending pending = lap_frames_submit(frames, &nothing, root, submission->called);
        if (pending.frame)
            lap_frames_accept(frames, pending);
    } else {
        lap_frames_submit_unsampled(frames,
                                    (lap_load){.passes = batch->contents.rows, .encoders = 1});
    }
}

/* With both locks. Each batch is a submit of its own, since it may wait for a semaphore first. */
static void join_frame(const lap_vk_submission *submission) {
    lap_frames *frames = &submission->queue->device->frames;
    bool as_one = frames->fenced && frames->current;
    int32_t root = as_one ? join_as_fence(submission) : -1;
    for (uint32_t index = 0; index < submission->count; index++) {
        if (submission->batches[index].contents.rows == 0)
            continue;
        if (!as_one)
            lap_frames_begin_submit(frames);
        join_batch(submission, &submission->batches[index], root);
    }
}

static void launch(const lap_vk_submission *submission, lap_vk_flight *flight, bool submitted) {
    if (flight && submitted) {
        flight->pending.submitted = submission->called;
        lap_vk_put_in_flight(submission->queue, flight);
    } else {
        lap_vk_return_flight(submission->queue->device, flight);
    }
}

static void count_work(lap_vk_device *device, const lap_vk_contents *all) {
    if (lap_watcher_count_work(&device->watcher, all->counts)) {
        lap_note(LAP_NOTE_PASSES, "");
        lap_channel_expect_frames(device->sink);
    }
    /* Even if it is 0, or a reader would count the rows in its place. */
    if (all->counts.passes > 0)
        lap_count_amount(&device->frames, "passes", all->own_passes);
}

VkResult lap_vk_end_submission(lap_vk_submission *submission, VkResult result) {
    lap_vk_queue *queue = submission->queue;
    lap_vk_device *device = queue->device;
    bool submitted = result == VK_SUCCESS;
    if (!submitted || (submission->fence_follows &&
                       device->next.QueueSubmit(queue->handle, 0, NULL, submission->own_fence) < 0))
        submission->own_fence = VK_NULL_HANDLE;
    submission->called.end = lap_now();
    lap_vk_contents all = contents_of(submission);
    bool joins = submitted && all.rows > 0 && device->timed;
    if (joins)
        count_work(device, &all);

    lap_lock(&device->mutex);
    if (submission->own_fence)
        lap_vk_fence_is_submitted(queue, submission->own_fence);
    if (joins) {
        lap_lock(&device->frames.mutex);
        join_frame(submission);
        lap_unlock(&device->frames.mutex);
    }
    for (uint32_t index = 0; index < submission->count; index++)
        launch(submission, submission->batches[index].flight, submitted);
    launch(submission, submission->fence_flight, submitted);
    bool overtaken = all.counts.passes > 0 && device->signals.framed_work >= queue->work;
    lap_unlock(&device->mutex);

    lap_vk_end_call(submission->call);
    if (joins) {
        if (!lap_channel_is_heard(device->sink))
            lap_frames_close_window(&device->frames);
        lap_framing_saw_submit(&device->watcher.framing, all.counts.passes);
    }
    /* Another thread saw this work done before it was in the frame. */
    if (joins && overtaken)
        lap_vk_end_frame_at_wait(device);
    lap_vk_after_submit(device);
    return lap_vk_see_result(device, result);
}
