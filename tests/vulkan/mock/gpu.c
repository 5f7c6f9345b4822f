/* The simulated GPU. A thread does what is next on any queue, once its time has come. Those times
 * are worked out, not read from a clock, so they do not depend on when the thread gets to run. */
#include "mock.h"

#include <time.h>

enum {
    MICROSECOND = 1000,
    SECOND = 1000000000,
    WRAP_AFTER_NS = 100000000
};

static int64_t later(int64_t first, int64_t second) {
    return first > second ? first : second;
}

int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * SECOND + now.tv_nsec;
}

int64_t next_microsecond(void) {
    return (now_ns() / MICROSECOND + 1) * MICROSECOND;
}

uint64_t tick_at(VkDevice device, int64_t ns) {
    return (device->first_tick + (uint64_t)((double)(ns - device->made_ns) / device->period)) &
           device->tick_mask;
}

void await_change(VkDevice device, int64_t deadline_ns) {
    struct timespec until = {deadline_ns / SECOND, deadline_ns % SECOND};
    pthread_cond_timedwait(&device->changed, &device->mutex, &until);
}

void set_from_host(VkDevice device, object *subject, uint64_t value) {
    subject->value = value;
    subject->set_ns = next_microsecond();
    pthread_cond_broadcast(&device->changed);
}

bool write_result(const query *from, int64_t at_ns, VkQueryResultFlags flags, char *to) {
    size_t width = flags & VK_QUERY_RESULT_64_BIT ? 8 : 4;
    uint64_t available = from->state == WRITTEN && from->written_ns <= at_ns;
    if (from->state == UNDEFINED)
        complain("a query is read that was never reset");
    if (available)
        memcpy(to, &from->value, width);
    if (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT)
        memcpy(to + width, &available, width);
    return available;
}

static void count_uses(const batch *counted, int change) {
    for (size_t index = 0; index < counted->buffer_count; index++)
        counted->buffers[index]->uses += change;
    for (size_t index = 0; index < counted->command_count; index++) {
        const command *at = &counted->commands[index];
        if (at->subject)
            at->subject->uses += change;
        if (at->buffer)
            at->buffer->uses += change;
        for (uint32_t slot = 0; at->subject && slot < at->count; slot++)
            at->subject->queries[at->first + slot].uses += change;
    }
    if (counted->fence)
        counted->fence->uses += change;
}

static void drop_first(VkQueue queue) {
    batch *gone = queue->first;
    count_uses(gone, -1);
    queue->first = gone->next;
    free(gone->waits);
    free(gone->signals);
    free(gone->buffers);
    free(gone->commands);
    free(gone);
}

void enqueue(VkQueue queue, batch *added) {
    count_uses(added, 1);
    *(queue->first ? &queue->last->next : &queue->first) = added;
    queue->last = added;
    pthread_cond_broadcast(&queue->device->changed);
}

static int64_t after_waits(const batch *waiting, int64_t at) {
    for (size_t index = 0; index < waiting->wait_count; index++) {
        const semaphore_value *wait = &waiting->waits[index];
        at = later(at, wait->semaphore->value >= wait->value ? wait->semaphore->set_ns : NEVER);
    }
    return at;
}

static bool is_at_top(const command *stamp) {
    return !(stamp->flags & ~VK_PIPELINE_STAGE_2_TOP_OF_PIPE_BIT);
}

/* When the queue can take its next step. */
static int64_t next_time(VkQueue queue) {
    const batch *current = queue->first;
    if (!current)
        return NEVER;
    if (!current->begun) {
        int64_t at = later(queue->front_ns, current->submitted_ns);
        return current->waits_late ? at : after_waits(current, at);
    }
    bool runs_on =
        queue->device->pipelined && !current->fence && current->signal_count == 0 && current->next;
    if (current->done == current->command_count)
        return runs_on ? queue->front_ns : queue->drained_ns;
    const command *next = &current->commands[current->done];
    if (next->does == DO_AWAIT_EVENT)
        return next->subject->value ? later(queue->front_ns, next->subject->set_ns) : NEVER;
    if (current->waits_late && !(next->does == DO_STAMP && is_at_top(next)))
        return after_waits(current, queue->front_ns);
    return next->does == DO_SET_EVENT ? queue->drained_ns : queue->front_ns;
}

static void write_stamp(VkQueue queue, const command *stamp) {
    int64_t top_ns = queue->device->barriers_hold_top ? queue->front_ns : queue->top_ns;
    int64_t at = is_at_top(stamp) ? top_ns : queue->drained_ns;
    for (uint32_t view = 0; view < stamp->count; view++) {
        query *slot = &stamp->subject->queries[stamp->first + view];
        if (slot->state != RESET)
            complain("a timestamp is written to a query that was not reset");
        slot->state = WRITTEN;
        slot->value = view ? 0 : tick_at(queue->device, at);
        slot->written_ns = at;
    }
    if (queue->device->slow_stamps)
        queue->front_ns = later(queue->front_ns, at) + MICROSECOND;
}

static void copy_results(VkQueue queue, const command *copy) {
    for (uint32_t index = 0; index < copy->count; index++) {
        const query *slot = &copy->subject->queries[copy->first + index];
        if (copy->flags & VK_QUERY_RESULT_WAIT_BIT && slot->state != WRITTEN)
            complain("the GPU would wait for ever for a query");
        else if (copy->flags & VK_QUERY_RESULT_WAIT_BIT)
            queue->front_ns = later(queue->front_ns, slot->written_ns);
        write_result(slot, queue->front_ns, (VkQueryResultFlags)copy->flags,
                     copy->to + index * copy->amount);
    }
}

static void run(VkQueue queue, const command *next, int64_t at) {
    uint32_t word = (uint32_t)next->amount;
    if (next->does == DO_DISPATCH && next->from)
        memcpy(&word, next->from, sizeof word);
    int64_t work_ns = (int64_t)word * MICROSECOND;
    switch (next->does) {
    case DO_DISPATCH:
        queue->device->lost = next->amount == FATAL_GROUPS;
        queue->drained_ns = later(queue->drained_ns, at + work_ns);
        break;
    case DO_DRAW:
        queue->drained_ns += work_ns;
        break;
    case DO_COPY:
        memmove(next->to, next->from, next->bytes);
        queue->drained_ns = later(queue->drained_ns, at + work_ns);
        break;
    case DO_FILL:
        for (size_t offset = 0; offset < next->bytes; offset += sizeof word)
            memcpy(next->to + offset, &word, sizeof word);
        break;
    case DO_BARRIER:
        queue->front_ns = next->flags ? queue->drained_ns : at;
        break;
    case DO_STAMP:
        write_stamp(queue, next);
        break;
    case DO_RESET_QUERIES:
        for (uint32_t index = 0; index < next->count; index++)
            next->subject->queries[next->first + index].state = RESET;
        break;
    case DO_COPY_QUERIES:
        copy_results(queue, next);
        break;
    case DO_AWAIT_EVENT:
        queue->top_ns = at;
        break;
    case DO_SET_EVENT:
        next->subject->value = next->amount;
        next->subject->set_ns = at;
        break;
    default:
        break;
    }
    queue->drained_ns = later(queue->drained_ns, queue->front_ns);
}

static void take_step(VkQueue queue, int64_t at) {
    batch *current = queue->first;
    queue->front_ns = at;
    queue->drained_ns = later(queue->drained_ns, at);
    if (!current->begun) {
        current->begun = true;
        queue->top_ns = at;
        for (size_t index = 0; index < current->wait_count; index++)
            if (current->waits[index].semaphore->binary)
                current->waits[index].semaphore->value = 0;
    } else if (current->done < current->command_count) {
        run(queue, &current->commands[current->done++], at);
    } else {
        for (size_t index = 0; index < current->signal_count; index++) {
            current->signals[index].semaphore->value = current->signals[index].value;
            current->signals[index].semaphore->set_ns = at;
        }
        if (current->fence)
            current->fence->value = 1;
        drop_first(queue);
        pthread_cond_broadcast(&queue->device->changed);
    }
}

static VkQueue queue_at(VkDevice device, size_t index) {
    return &device->queues[index / QUEUES_IN_FAMILY][index % QUEUES_IN_FAMILY];
}

enum {
    ALL_QUEUES = FAMILIES * QUEUES_IN_FAMILY
};

static bool drop_all(VkDevice device) {
    bool any = false;
    for (size_t index = 0; index < ALL_QUEUES; index++)
        for (VkQueue queue = queue_at(device, index); queue->first; any = true)
            drop_first(queue);
    return any;
}

static void *run_gpu(void *argument) {
    VkDevice device = argument;
    pthread_mutex_lock(&device->mutex);
    while (!device->closing && !device->lost) {
        VkQueue soonest = queue_at(device, 0);
        for (size_t index = 1; index < ALL_QUEUES; index++)
            if (next_time(queue_at(device, index)) < next_time(soonest))
                soonest = queue_at(device, index);
        int64_t at = next_time(soonest);
        if (at <= now_ns())
            take_step(soonest, at);
        else
            await_change(device, at);
    }
    if (drop_all(device) && !device->lost)
        complain("the device is destroyed while it has work");
    pthread_cond_broadcast(&device->changed);
    pthread_mutex_unlock(&device->mutex);
    return NULL;
}

void start_gpu(VkDevice device) {
    bool wraps = valid_bits() < 64;
    device->period = tick_period();
    device->tick_mask = wraps ? (1ULL << valid_bits()) - 1 : UINT64_MAX;
    device->first_tick = wraps ? -(uint64_t)(WRAP_AFTER_NS / device->period) : 1ULL << 60;
    device->made_ns = next_microsecond() - MICROSECOND;
    for (size_t index = 0; index < ALL_QUEUES; index++) {
        VkQueue queue = queue_at(device, index);
        set_loader_magic_value(queue);
        queue->device = device;
        queue->family = (uint32_t)(index / QUEUES_IN_FAMILY);
    }
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&device->changed, &attributes);
    pthread_mutex_init(&device->mutex, NULL);
    if (pthread_create(&device->gpu, NULL, run_gpu, device) != 0)
        abort();
}

void stop_gpu(VkDevice device) {
    pthread_mutex_lock(&device->mutex);
    device->closing = true;
    pthread_cond_broadcast(&device->changed);
    pthread_mutex_unlock(&device->mutex);
    pthread_join(device->gpu, NULL);
}
