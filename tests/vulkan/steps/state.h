/* The program that these tests record runs a script of plain Vulkan calls, such as
 *
 *     open 10 [ submit [ run:blur,100 render [ draw:sky,50 ] ] wait ] print close
 *
 * tests/record/programs/script.h has the grammar. A step's arguments have commas between them. A
 * number among them is an amount of work, which takes as many microseconds on the mock driver. */
#ifndef TEST_STATE_H
#define TEST_STATE_H

#include "rig.h"
#include "script.h"

#include <pthread.h>

enum {
    MAX_NAME = 64,
    MAX_NAMED = 64, /* Pipelines of a device, or command buffers of a thread. */
    MAX_IN_FLIGHT = 4096
};

typedef struct word {
    char text[MAX_NAME];
} word;

/* The argument at this place, or an empty word. */
word word_at(const step *self, int place);
uint32_t amount_at(const step *self, int place); /* 1 if there is none. */

/* One that no earlier call gave. It has no digits, so that it looks like no counter. */
word unique_name(const char *stem);

typedef struct timeline {
    VkSemaphore semaphore;
    _Atomic uint64_t value; /* The latest whose signal was asked for. */
} timeline;

typedef struct device_state {
    rig *rig;
    pthread_mutex_t mutex; /* Guards the pipelines. */
    struct {
        word name;
        VkPipeline handle;
    } pipelines[MAX_NAMED];
    pthread_mutex_t queue_mutexes[RIG_MAX_QUEUES];
    timeline signals[RIG_MAX_QUEUES], gate;
    VkEvent event;
    VkQueryPool stamps, occlusion, statistics;
    VkSurfaceKHR surface;
    VkSwapchainKHR swapchain;
} device_state;

typedef struct named_buffer {
    word name;
    VkCommandBuffer handle;
    uint32_t family;
} named_buffer;

/* A submit that the program has not yet seen done. */
typedef struct flight {
    uint32_t queue;
    VkFence fence;
    VkCommandBuffer own; /* Recorded for this submit alone. */
} flight;

/* What the steps before a submit asked of it. */
typedef struct submit_wishes {
    bool unfenced, signals, batches, grouped, waits_late;
    VkSemaphore awaited;
    uint64_t awaited_value;
} submit_wishes;

typedef struct recording {
    VkCommandBuffer commands;
    VkPipeline bound;
    uint32_t slot; /* The first that no work has used since the last barrier. */
} recording;

/* One thread's use of one device. */
typedef struct thread_state {
    device_state *device;
    rig *rig;
    uint32_t queue;
    VkCommandPool pools[RIG_MAX_QUEUES]; /* By family. */
    named_buffer buffers[MAX_NAMED];
    recording recording;
    submit_wishes wishes;
    flight flights[MAX_IN_FLIGHT];
    size_t flight_count;
} thread_state;

thread_state *here(void);

VkCommandBuffer find_buffer(const char *name);
/* Records the block in a new buffer, for one submit. */
VkCommandBuffer record_for_one_submit(const step *block);

/* Binds the pipeline of this name, which `build` makes if there is none yet. */
void bind_pipeline(const char *name, VkPipelineBindPoint point,
                   VkPipeline (*build)(const char *name));
/* A graphics pipeline with this first stage, whose module it destroys. The geometry may be NULL. */
VkPipeline build_tinted(VkPipelineShaderStageCreateInfo first, const rig_geometry *geometry);
void barrier(void);

#endif
