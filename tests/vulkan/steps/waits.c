/* Steps that learn that this thread's submits are done. Their fences and buffers then go at once.
 */
#include "state.h"

#include <unistd.h>

enum {
    EVERY_QUEUE = RIG_MAX_QUEUES,
    POLL_US = 50
};

/* Forgets those of the first `count` submits that went to this queue. */
static void retire(uint32_t queue, size_t count) {
    thread_state *own = here();
    size_t kept = 0;
    for (size_t index = 0; index < own->flight_count; index++) {
        flight done = own->flights[index];
        if (index >= count || (queue != EVERY_QUEUE && done.queue != queue)) {
            own->flights[kept++] = done;
            continue;
        }
        vkDestroyFence(own->rig->device, done.fence, NULL);
        if (done.own)
            vkFreeCommandBuffers(own->rig->device, own->pools[own->rig->queues[done.queue].family],
                                 1, &done.own);
    }
    own->flight_count = kept;
}

/* The current queue's submit that has a fence: its last, or with the argument `first`, that one. */
static size_t fenced_flight(const step *self) {
    const thread_state *own = here();
    size_t found = MAX_IN_FLIGHT;
    for (size_t index = 0; index < own->flight_count; index++) {
        if (own->flights[index].queue != own->queue || !own->flights[index].fence)
            continue;
        found = index;
        if (strcmp(self->argument, "first") == 0)
            break;
    }
    if (found == MAX_IN_FLIGHT)
        rig_fail("there is no fence to wait for");
    return found;
}

static VkResult wait_for(size_t index, uint64_t timeout_ns) {
    return vkWaitForFences(here()->rig->device, 1, &here()->flights[index].fence, true, timeout_ns);
}

STEP(wait) {
    size_t index = fenced_flight(self);
    CHECK(wait_for(index, UINT64_MAX));
    retire(here()->queue, index + 1);
}

static void wait_for_fences(bool all) {
    const thread_state *own = here();
    VkFence fences[MAX_IN_FLIGHT];
    uint32_t count = 0;
    for (size_t index = 0; index < own->flight_count; index++)
        if (own->flights[index].fence)
            fences[count++] = own->flights[index].fence;
    CHECK(vkWaitForFences(own->rig->device, count, fences, all, UINT64_MAX));
}

/* Each queue's last submit must have a fence. */
STEP(wait_all) {
    wait_for_fences(true);
    retire(EVERY_QUEUE, here()->flight_count);
}

STEP(wait_any) {
    wait_for_fences(false);
}

STEP(poll) {
    size_t index = fenced_flight(self);
    VkResult result;
    while ((result = vkGetFenceStatus(here()->rig->device, here()->flights[index].fence)) ==
           VK_NOT_READY)
        usleep(POLL_US);
    CHECK(result);
    retire(here()->queue, index + 1);
}

/* Polls by waiting for no time. */
STEP(poll_by_wait) {
    size_t index = fenced_flight(self);
    VkResult result;
    while ((result = wait_for(index, 0)) == VK_TIMEOUT)
        usleep(POLL_US);
    CHECK(result);
    retire(here()->queue, index + 1);
}

/* One poll and one short wait, for work that cannot be done yet. */
STEP(peek) {
    size_t index = fenced_flight(self);
    if (vkGetFenceStatus(here()->rig->device, here()->flights[index].fence) != VK_NOT_READY ||
        wait_for(index, 1000) != VK_TIMEOUT)
        rig_fail("the work is done too soon");
}

/* For the next three, the current queue's last submit must be signalling, and unfenced: a fence may
 * be signalled after the semaphore. */
static VkResult wait_for_signal(uint64_t timeout_ns) {
    const thread_state *own = here();
    const timeline *signal = &own->device->signals[own->queue];
    uint64_t value = signal->value;
    VkSemaphoreWaitInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, .semaphoreCount = 1,
                                .pSemaphores = &signal->semaphore, .pValues = &value};
    return PROMOTED(own->rig, vkWaitSemaphores)(own->rig->device, &info, timeout_ns);
}

STEP(wait_signal) {
    CHECK(wait_for_signal(UINT64_MAX));
    retire(here()->queue, here()->flight_count);
}

STEP(poll_signal) {
    const thread_state *own = here();
    const timeline *signal = &own->device->signals[own->queue];
    for (uint64_t value = 0; value < signal->value; usleep(POLL_US))
        CHECK(PROMOTED(own->rig, vkGetSemaphoreCounterValue)(own->rig->device, signal->semaphore,
                                                             &value));
    retire(own->queue, own->flight_count);
}

/* One poll, whatever it shows: of the counter, or with the argument `by_wait` a wait for no time.
 */
STEP(glance) {
    const thread_state *own = here();
    uint64_t value;
    if (strcmp(self->argument, "by_wait") == 0)
        wait_for_signal(0);
    else
        CHECK(PROMOTED(own->rig, vkGetSemaphoreCounterValue)(
            own->rig->device, own->device->signals[own->queue].semaphore, &value));
}

STEP(queue_idle) {
    thread_state *own = here();
    pthread_mutex_lock(&own->device->queue_mutexes[own->queue]);
    CHECK(vkQueueWaitIdle(own->rig->queues[own->queue].handle));
    pthread_mutex_unlock(&own->device->queue_mutexes[own->queue]);
    retire(own->queue, own->flight_count);
}

STEP(device_idle) {
    CHECK(vkDeviceWaitIdle(here()->rig->device));
    retire(EVERY_QUEUE, here()->flight_count);
}
