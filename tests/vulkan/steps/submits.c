/* Steps that submit to the current queue. */
#include "state.h"

#include <stdatomic.h>

/* These change the next submit. By default it has one batch, and a fence. */
STEP(unfenced) {
    here()->wishes.unfenced = true;
}

/* Each buffer gets a batch of its own. */
STEP(batches) {
    here()->wishes.batches = true;
}

/* Each batch has a VkDeviceGroupSubmitInfo. */
STEP(grouped) {
    here()->wishes.grouped = true;
}

/* It signals its queue's timeline semaphore. */
STEP(signalling) {
    here()->wishes.signals = true;
}

/* It waits for the next signal of that queue, which has yet to be submitted. */
STEP(after_next) {
    timeline *awaited = &here()->device->signals[number_in(self)];
    here()->wishes.awaited = awaited->semaphore;
    here()->wishes.awaited_value = awaited->value + 1;
}

/* It waits for the step open_gate. */
STEP(gated) {
    here()->wishes.awaited = here()->device->gate.semaphore;
    here()->wishes.awaited_value = here()->device->gate.value + 1;
}

/* Its wait holds up compute shaders, and no earlier stage. */
STEP(late) {
    here()->wishes.waits_late = true;
}

STEP(open_gate) {
    timeline *gate = &here()->device->gate;
    VkSemaphoreSignalInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, gate->semaphore,
                                  atomic_fetch_add(&gate->value, 1) + 1};
    CHECK(PROMOTED(here()->rig, vkSignalSemaphore)(here()->rig->device, &info));
}

typedef struct submission {
    VkQueue queue;
    VkFence fence;
    VkCommandBuffer buffers[MAX_NAMED];
    uint32_t batch_count, batch_size;
    submit_wishes wishes;
    VkSemaphore signalled;
    uint64_t signalled_value;
} submission;

static uint32_t wait_count(const submission *what, uint32_t batch) {
    return what->wishes.awaited && batch == 0;
}

static uint32_t signal_count(const submission *what, uint32_t batch) {
    return what->signalled && batch == what->batch_count - 1;
}

static void submit_first_way(const submission *what) {
    const VkPipelineStageFlags stage = what->wishes.waits_late
                                           ? VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT
                                           : VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    static const uint32_t first_device = 0;
    uint32_t masks[MAX_NAMED];
    for (size_t index = 0; index < MAX_NAMED; index++)
        masks[index] = 1;
    VkSubmitInfo infos[MAX_NAMED];
    VkTimelineSemaphoreSubmitInfo values[MAX_NAMED];
    VkDeviceGroupSubmitInfo groups[MAX_NAMED];
    VkProtectedSubmitInfo protection = {VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO, NULL, true};
    for (uint32_t batch = 0; batch < what->batch_count; batch++) {
        uint32_t waits = wait_count(what, batch), signals = signal_count(what, batch);
        const void *next = rig_has(here()->rig, "protected") ? &protection : NULL;
        values[batch] =
            (VkTimelineSemaphoreSubmitInfo){VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            next,
                                            waits,
                                            &what->wishes.awaited_value,
                                            signals,
                                            &what->signalled_value};
        next = waits || signals ? &values[batch] : next;
        groups[batch] = (VkDeviceGroupSubmitInfo){VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO,
                                                  next,
                                                  waits,
                                                  &first_device,
                                                  what->batch_size,
                                                  masks,
                                                  signals,
                                                  &first_device};
        next = what->wishes.grouped ? &groups[batch] : next;
        infos[batch] = (VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, next,    waits,
                                      &what->wishes.awaited,         &stage,  what->batch_size,
                                      &what->buffers[batch],         signals, &what->signalled};
    }
    CHECK(vkQueueSubmit(what->queue, what->batch_count, infos, what->fence));
}

static void submit_second_way(const submission *what) {
    const rig *own = here()->rig;
    VkSemaphoreSubmitInfo wait = {
        VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, .semaphore = what->wishes.awaited,
        .value = what->wishes.awaited_value, .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    VkSemaphoreSubmitInfo signal = wait;
    signal.semaphore = what->signalled;
    signal.value = what->signalled_value;
    VkCommandBufferSubmitInfo buffers[MAX_NAMED];
    for (uint32_t index = 0; index < what->batch_count * what->batch_size; index++)
        buffers[index] = (VkCommandBufferSubmitInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                                     NULL, what->buffers[index], 0};
    VkSubmitInfo2 infos[MAX_NAMED];
    for (uint32_t batch = 0; batch < what->batch_count; batch++)
        infos[batch] = (VkSubmitInfo2){VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                                       NULL,
                                       rig_has(own, "protected") ? VK_SUBMIT_PROTECTED_BIT : 0,
                                       wait_count(what, batch),
                                       &wait,
                                       what->batch_size,
                                       &buffers[batch],
                                       signal_count(what, batch),
                                       &signal};
    CHECK(PROMOTED(own, vkQueueSubmit2)(what->queue, what->batch_count, infos, what->fence));
}

/* Submits the buffers that it names, and then a new one with its block, if it has one. */
STEP(submit) {
    thread_state *own = here();
    if (own->flight_count == MAX_IN_FLIGHT)
        rig_fail("too many submits");
    flight added = {.queue = own->queue};
    submission what = {.queue = own->rig->queues[own->queue].handle, .wishes = own->wishes};
    own->wishes = (submit_wishes){0};
    int count = 0;
    for (; *word_at(self, count).text; count++)
        what.buffers[count] = find_buffer(word_at(self, count).text);
    if (self->block)
        what.buffers[count++] = added.own = record_for_one_submit(self->block);
    what.batch_count = what.wishes.batches ? count : 1;
    what.batch_size = what.wishes.batches ? 1 : count;

    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (!what.wishes.unfenced)
        CHECK(vkCreateFence(own->rig->device, &fence, NULL, &added.fence));
    what.fence = added.fence;
    own->flights[own->flight_count++] = added;

    pthread_mutex_lock(&own->device->queue_mutexes[own->queue]);
    if (what.wishes.signals) {
        timeline *signal = &own->device->signals[own->queue];
        what.signalled = signal->semaphore;
        what.signalled_value = atomic_fetch_add(&signal->value, 1) + 1;
    }
    (rig_has(own->rig, "sync2") ? submit_second_way : submit_first_way)(&what);
    pthread_mutex_unlock(&own->device->queue_mutexes[own->queue]);
}

STEP(queue_push) {
    const rig *own = here()->rig;
    VkDebugUtilsLabelEXT label = {VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                  .pLabelName = self->argument};
    EXTENSION(own, vkQueueBeginDebugUtilsLabelEXT)(own->queues[here()->queue].handle, &label);
}

STEP(queue_pop) {
    const rig *own = here()->rig;
    EXTENSION(own, vkQueueEndDebugUtilsLabelEXT)(own->queues[here()->queue].handle);
}
