#include "vulkan/signals.h"

#include "vulkan/queue.h"

enum {
    MOST_PROMISES = 1024
};

static bool is_of(const lap_vk_promise *promise, lap_vk_signal signal) {
    return promise->signal.id == signal.id && promise->signal.is_fence == signal.is_fence;
}

static void remove_at(lap_vk_signals *signals, size_t index, size_t count) {
    lap_vk_promise *at = signals->promises.items + index;
    signals->promises.count -= count;
    memmove(at, at + count, (signals->promises.count - index) * sizeof *at);
}

void lap_vk_forget_signal(lap_vk_signals *signals, lap_vk_signal signal) {
    for (size_t index = signals->promises.count; index-- > 0;)
        if (is_of(&signals->promises.items[index], signal))
            remove_at(signals, index, 1);
}

void lap_vk_promise_signal(lap_vk_queue *queue, lap_vk_signal signal, bool partial) {
    lap_vk_signals *signals = &queue->device->signals;
    /* A fence or a binary semaphore holds one signal at a time. */
    if (signal.value == 0)
        lap_vk_forget_signal(signals, signal);
    if (signals->promises.count == MOST_PROMISES)
        remove_at(signals, 0, MOST_PROMISES / 8);
    lap_vk_promise *promise = LAP_PUSH(&lap_vk_heap, signals->promises);
    if (promise)
        *promise = (lap_vk_promise){signal, queue, partial ? 0 : queue->serial, queue->work};
}

bool lap_vk_await_signal(lap_vk_queue *queue, lap_vk_signal signal) {
    const lap_vk_signals *signals = &queue->device->signals;
    for (size_t index = 0; index < signals->promises.count; index++) {
        const lap_vk_promise *promise = &signals->promises.items[index];
        if (is_of(promise, signal) && promise->signal.value >= signal.value) {
            queue->work = LAP_MAX(queue->work, promise->work);
            return promise->queue == queue ||
                   (promise->serial > 0 && promise->serial <= promise->queue->done_serial);
        }
    }
    return false;
}

bool lap_vk_see_signal(lap_vk_signals *signals, lap_vk_signal signal, uint64_t *work) {
    bool found = false;
    for (size_t index = signals->promises.count; index-- > 0;) {
        const lap_vk_promise *promise = &signals->promises.items[index];
        if (is_of(promise, signal) && promise->signal.value <= signal.value) {
            lap_vk_see_done(promise->queue, promise->serial);
            *work = LAP_MAX(*work, promise->work);
            found = true;
        }
    }
    return found;
}

bool lap_vk_is_rising(const lap_vk_signals *signals, lap_vk_signal signal) {
    for (size_t index = signals->promises.count; index-- > 0;)
        if (is_of(&signals->promises.items[index], signal))
            return signals->promises.items[index].signal.value > signal.value;
    return false;
}

void lap_vk_forget_signals(lap_vk_signals *signals) {
    size_t kept = 0;
    for (size_t index = 0; index < signals->promises.count; index++) {
        lap_vk_promise promise = signals->promises.items[index];
        /* The next batch often waits for the latest. */
        if (promise.serial > promise.queue->done_serial ||
            promise.serial == promise.queue->serial || promise.work > signals->framed_work)
            signals->promises.items[kept++] = promise;
    }
    signals->promises.count = kept;
}
