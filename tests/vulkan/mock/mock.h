/* A Vulkan driver with a simulated GPU, for what lavapipe lacks and for exact times.
 *
 * The GPU keeps pace with the CPU's clock. A group, an instance, a ray or a copied word takes it a
 * microsecond, and all else no time. Dispatches and copies overlap until a barrier. Draws do not.
 * A dispatch of 65,535 groups loses the device.
 *
 *     Queues 0 and 1   draw, compute and copy, and can be protected
 *     Queues 2 and 3   compute and copy
 *     Queue 4          copies only
 *     Queue 5          computes and copies, but has no timestamps
 *
 * What a real driver might do anything about, it reports on standard output after "error: mock".
 * The variable MOCK lists any of these, with commas between:
 *
 *     bits=36         timestampValidBits. The clock then wraps 100 ms after the device is made
 *     period=40       timestampPeriod
 *     uncalibrated    no VK_EXT_calibrated_timestamps
 *     no_host_reset   no hostQueryReset
 *     incoherent      cached memory is not coherent, and shows the GPU's writes once invalidated
 *     pipelined       a batch need not wait for the one before it to drain
 *     slow_stamps     each timestamp takes a microsecond
 *     nvidia          it gives that driver's id, and a barrier holds back a stamp at the top
 *     executables     it has VK_KHR_pipeline_executable_properties
 *     fail=7          the seventh call that could run out of memory does, and prints its name
 *     refuse=NAME     every call of that function does, silently */
#ifndef TEST_MOCK_H
#define TEST_MOCK_H

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <vulkan/vk_icd.h>

enum {
    FAMILIES = 4,
    QUEUES_IN_FAMILY = 2,
    TRANSFER_FAMILY = 2,
    STAMPLESS_FAMILY = 3,
    INCOHERENT_MEMORY = 2,
    FATAL_GROUPS = 65535
};

#define NEVER INT64_MAX

typedef struct entry_point {
    const char *name;
    PFN_vkVoidFunction function;
} entry_point;

/* Each list ends with an empty entry. A core function's alias is found too. */
#define ENTRY(name, function)                                                                      \
    { #name, (PFN_vkVoidFunction)(function) }
extern const entry_point instance_entries[], object_entries[], command_entries[], queue_entries[];
extern const entry_point naming_entries[], executable_entries[];

const char *setting(const char *name); /* Its value and all that follows, or NULL. */
bool runs_out(const char *function);
void complain(const char *what);
void *zeroed(size_t bytes);
void *with_room_for_one_more(void *items, size_t count, size_t item_bytes);
const void *in_chain(const void *next, VkStructureType type);

#define APPEND(items, count)                                                                       \
    ((items) = with_room_for_one_more(items, count, sizeof *(items)), &(items)[(count)++])

typedef struct query {
    enum {
        UNDEFINED,
        RESET,
        WRITTEN
    } state;
    uint64_t value;
    int64_t written_ns;
    uint32_t uses; /* By batches that have not finished. */
} query;

/* Every handle that is not dispatchable. */
typedef struct object {
    uint32_t uses; /* By batches that have not finished. */
    size_t size;   /* In bytes, or in queries. */
    char *bytes;   /* Of memory, or of the memory that a buffer is bound to. */
    char *cached;  /* What the host sees of memory that is not coherent. */
    query *queries;
    bool computes;  /* A pipeline. Its flags are its value. */
    uint64_t value; /* Of a fence, an event or a semaphore... */
    int64_t set_ns; /* ...and when it got that. */
    bool binary;
    uint32_t view_mask;
    uint32_t family; /* Of a command pool, as are the rest. */
    bool protect;
    VkDevice device;
    struct VkCommandBuffer_T *first_buffer;
} object;

typedef enum operation {
    DO_DISPATCH,
    DO_DRAW,
    DO_COPY,
    DO_FILL,
    DO_BARRIER,
    DO_STAMP,
    DO_RESET_QUERIES,
    DO_COPY_QUERIES,
    DO_SET_EVENT,
    DO_AWAIT_EVENT,
    DO_BEGIN_PASS,
    DO_END_PASS,
    DO_EXECUTE
} operation;

typedef struct command {
    operation does;
    uint64_t amount; /* Microseconds of work, a value to write, or a stride. */
    uint64_t flags;  /* Stages, or the command's own flags. */
    object *subject; /* A query pool or an event. */
    uint32_t first, count;
    object *buffer;  /* To write to. */
    char *from, *to; /* An indirect dispatch has the first. */
    size_t bytes;
    VkCommandBuffer secondary;
} command;

struct VkCommandBuffer_T {
    VK_LOADER_DATA loader;
    object *pool;
    VkCommandBuffer next, *link; /* In the pool. */
    VkCommandBufferUsageFlags usage;
    bool executable;
    uint32_t uses;
    bool in_pass, pass_of_secondaries;
    uint32_t views;
    VkRenderingFlags pass_flags;
    command *commands;
    size_t count;
};

typedef struct semaphore_value {
    object *semaphore;
    uint64_t value;
} semaphore_value;

typedef struct batch {
    semaphore_value *waits, *signals;
    VkCommandBuffer *buffers; /* Secondaries too. */
    command *commands;
    size_t wait_count, signal_count, buffer_count, command_count;
    object *fence;
    int64_t submitted_ns;
    bool begun;
    bool waits_late; /* Its semaphores hold up its work, but not the top of the pipe. */
    size_t done;     /* Commands. */
    struct batch *next;
} batch;

struct VkQueue_T {
    VK_LOADER_DATA loader;
    VkDevice device;
    uint32_t family;
    batch *first, *last;
    int64_t top_ns;     /* What a stamp at the top reads, where no barrier holds it back. */
    int64_t front_ns;   /* When the next command can begin. */
    int64_t drained_ns; /* When all that has begun will have ended. */
};

struct VkDevice_T {
    VK_LOADER_DATA loader;
    bool calibrated, host_reset, pipelined, slow_stamps, barriers_hold_top, executables;
    bool aliases; /* It has the extensions that later became core. */
    _Atomic long objects;
    uint64_t tick_mask, first_tick;
    double period;
    int64_t made_ns;
    pthread_t gpu;

    pthread_mutex_t mutex; /* Guards the rest, and all that the GPU touches. */
    pthread_cond_t changed;
    struct VkQueue_T queues[FAMILIES][QUEUES_IN_FAMILY];
    bool lost, closing;
};

uint32_t valid_bits(void);
double tick_period(void);
int64_t now_ns(void);
/* All that the GPU does is on a whole microsecond, so that the periods tested give whole ticks. */
int64_t next_microsecond(void);
uint64_t tick_at(VkDevice device, int64_t ns);

void start_gpu(VkDevice device);
void stop_gpu(VkDevice device);
/* These need the lock. The queue takes the batch. */
void enqueue(VkQueue queue, batch *added);
void await_change(VkDevice device, int64_t deadline_ns);
void set_from_host(VkDevice device, object *subject, uint64_t value);

/* Writes one result as vkGetQueryPoolResults would at that time. Returns whether it was there. */
bool write_result(const query *from, int64_t at_ns, VkQueryResultFlags flags, char *to);

#endif
