/* Steps that open, choose and close devices and queues. */
#include "state.h"

#include <stdatomic.h>
#include <unistd.h>

enum {
    MAX_DEVICES = 4,
    HUNG_SECONDS = 90
};

static device_state devices[MAX_DEVICES];
static _Thread_local thread_state threads[MAX_DEVICES];
static _Thread_local int chosen;

word word_at(const step *self, int place) {
    const char *at = self->argument;
    for (; place > 0 && *at; place--) {
        at += strcspn(at, ",");
        at += *at == ',';
    }
    word found;
    snprintf(found.text, sizeof found.text, "%.*s", (int)strcspn(at, ","), at);
    return found;
}

uint32_t amount_at(const step *self, int place) {
    word amount = word_at(self, place);
    return *amount.text ? (uint32_t)strtoul(amount.text, NULL, 10) : 1;
}

word unique_name(const char *stem) {
    static _Atomic uint32_t given;
    word name = {0};
    int length = snprintf(name.text, sizeof name.text, "%s ", stem);
    for (uint32_t rest = ++given; rest > 0; rest /= 16)
        name.text[length++] = (char)('g' + rest % 16);
    return name;
}

thread_state *here(void) {
    thread_state *own = &threads[chosen];
    own->device = &devices[chosen];
    own->rig = own->device->rig;
    if (!own->rig)
        rig_fail("no device is open");
    return own;
}

static void make_timeline(const rig *own, timeline *made) {
    VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, NULL,
                                      VK_SEMAPHORE_TYPE_TIMELINE, 0};
    VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type, 0};
    if (rig_has_timelines(own))
        CHECK(vkCreateSemaphore(own->device, &info, NULL, &made->semaphore));
}

/* Its arguments are those of rig_open. */
STEP(open) {
    device_state *device = &devices[chosen];
    alarm(HUNG_SECONDS);
    device->rig = rig_open(self->argument);
    pthread_mutex_init(&device->mutex, NULL);
    make_timeline(device->rig, &device->gate);
    for (uint32_t queue = 0; queue < device->rig->queue_count; queue++) {
        pthread_mutex_init(&device->queue_mutexes[queue], NULL);
        make_timeline(device->rig, &device->signals[queue]);
    }
    VkEventCreateInfo event = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
    CHECK(vkCreateEvent(device->rig->device, &event, NULL, &device->event));
}

/* Destroys this thread's pools, with the buffers that are still in them. */
STEP(leave) {
    thread_state *own = here();
    for (size_t index = 0; index < own->flight_count; index++)
        vkDestroyFence(own->rig->device, own->flights[index].fence, NULL);
    for (size_t family = 0; family < RIG_MAX_QUEUES; family++)
        vkDestroyCommandPool(own->rig->device, own->pools[family], NULL);
    memset(own, 0, sizeof *own);
}

STEP(close) {
    device_state *device = here()->device;
    VkDevice handle = device->rig->device;
    step_leave(self);
    for (size_t index = 0; index < MAX_NAMED; index++)
        vkDestroyPipeline(handle, device->pipelines[index].handle, NULL);
    for (size_t queue = 0; queue < RIG_MAX_QUEUES; queue++)
        vkDestroySemaphore(handle, device->signals[queue].semaphore, NULL);
    vkDestroySemaphore(handle, device->gate.semaphore, NULL);
    vkDestroyEvent(handle, device->event, NULL);
    vkDestroyQueryPool(handle, device->stamps, NULL);
    vkDestroyQueryPool(handle, device->occlusion, NULL);
    vkDestroyQueryPool(handle, device->statistics, NULL);
    if (device->swapchain) {
        vkDestroySwapchainKHR(handle, device->swapchain, NULL);
        vkDestroySurfaceKHR(device->rig->instance, device->surface, NULL);
    }
    rig_close(device->rig);
    memset(device, 0, sizeof *device);
}

STEP(device) {
    chosen = number_in(self) % MAX_DEVICES;
}

STEP(queue) {
    here()->queue = number_in(self);
    if (here()->queue >= here()->rig->queue_count)
        rig_fail("there is no such queue");
}

/* Each thread that runs it gets the next of the first so many queues. */
STEP(next_queue) {
    static _Atomic uint32_t taken;
    here()->queue = atomic_fetch_add(&taken, 1) % amount_at(self, 0);
}

/* A digest of all that the work has computed. */
STEP(print) {
    uint32_t digest = 0;
    const uint32_t *words = here()->rig->words;
    for (size_t index = 0; index < (size_t)RIG_SLOTS * RIG_SLOT_BYTES / sizeof *words; index++)
        digest = digest * 31 + words[index];
    printf("result %08x\n", digest);
}

STEP(quit) {
    _exit(number_in(self));
}
