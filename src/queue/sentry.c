#include "queue/sentry.h"

#include "queue/choice.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* NVML forgets a process as it leaves, so it is asked several times for each sample. */
    LOOK_NS = 50 * GPULAP_MILLISECOND,
    /* Counters keep, but finding them means going through every process's files. */
    COUNTER_LOOK_NS = 200 * GPULAP_MILLISECOND,
    COUNTER_REST_RATIO = 20,
    PERIOD_NS = 100 * GPULAP_MILLISECOND,
    LONGEST_WAIT_NS = 2 * GPULAP_SECOND
};

static const gpulap_allocator heap = {0};

/* Of many GPUs, most have nothing to do with the command. */
static bool may_be_used(const lap_sentry *sentry, const lap_gpu_usage *usage) {
    bool used = sentry->gpus.count == 1 || !usage->looked_ns;
    for (size_t index = 0; !used && index < usage->stays.count; index++)
        used = usage->stays.items[index].own || !usage->stays.items[index].resident;
    return used;
}

static void open_gpus(lap_sentry *sentry) {
    lap_gpus gpus;
    lap_open_gpus(&lap_this_system, &gpus);
    lap_lock(&sentry->mutex);
    sentry->gpus = gpus;
    for (size_t number = 0; number < gpus.count; number++)
        sentry->usages[number].began_ns = sentry->began_ns;
    sentry->opened = true;
    lap_unlock(&sentry->mutex);
}

static void look_round(void *user, bool last) {
    lap_sentry *sentry = user;
    if (!sentry->opened)
        open_gpus(sentry);
    for (size_t number = 0; number < sentry->gpus.count; number++) {
        const lap_gpu *gpu = &sentry->gpus.items[number];
        lap_gpu_usage *usage = &sentry->usages[number];
        int64_t began_ns = lap_now();
        if (began_ns < sentry->due_ns[number] && !last)
            continue;
        lap_take_look(&lap_this_system, gpu, usage, may_be_used(sentry, usage), &sentry->look);
        lap_lock(&sentry->mutex);
        lap_add_look(usage, &sentry->look, sentry->mark);
        lap_unlock(&sentry->mutex);
        if (!gpu->nvml_device)
            sentry->due_ns[number] =
                began_ns + LAP_MAX(COUNTER_LOOK_NS, COUNTER_REST_RATIO * (lap_now() - began_ns));
    }
    if (last)
        lap_nvml_close();
}

void lap_start_sentry(lap_sentry *sentry, const char *variable, const char *value) {
    snprintf(sentry->mark, sizeof sentry->mark, "%s=%s", variable, value);
    sentry->began_ns = sentry->judged_ns = lap_now();
    lap_mutex_init(&sentry->mutex);
    sentry->running = lap_worker_start(&sentry->worker, LOOK_NS, look_round, sentry);
}

lap_guarded *lap_guard_device(lap_sentry *sentry, lap_guarded device) {
    lap_guarded *kept = malloc(sizeof *kept);
    if (kept) {
        *kept = device;
        kept->next = sentry->devices;
        sentry->devices = kept;
    }
    return kept;
}

/* A frame's times come from the program's memory, so each is held to what is possible. */
static int64_t later_by(int64_t ns, int64_t more_ns, int64_t now_ns) {
    ns = LAP_MAX(0, LAP_MIN(ns, now_ns));
    return ns + LAP_MAX(0, LAP_MIN(more_ns, now_ns - ns));
}

/* The first frame also holds the program's set-up, in which the GPU may be anyone's. */
static int64_t work_begin_of(const gpulap_frame *frame) {
    for (size_t index = 0; frame->number == 0 && index < frame->span_count; index++)
        if (gpulap_frame_span(frame, index)->submit)
            return gpulap_frame_span(frame, index)->cpu_begin_ns;
    return frame->cpu_begin_ns;
}

void lap_guard_frame(lap_guarded *device, const gpulap_frame *frame) {
    lap_frame_periods *periods = &device->periods;
    bool resumes = device->paused || periods->count == 0;
    device->paused = frame->reason == GPULAP_REASON_FROZEN;
    if (device->paused)
        return;
    int64_t now_ns = lap_now();
    lap_frame_period *period = periods->count ? &periods->items[periods->count - 1] : NULL;
    int64_t begin_ns = period ? period->end_ns : 0;
    if (resumes)
        begin_ns = LAP_MAX(begin_ns, later_by(device->made_ns, work_begin_of(frame), now_ns));
    /* The GPU may be far behind a program that does not wait for it. */
    int64_t cpu_begin_ns = later_by(device->made_ns, frame->cpu_begin_ns, now_ns);
    int64_t end_ns = LAP_MAX(later_by(cpu_begin_ns, frame->cpu_ns, now_ns),
                             later_by(begin_ns, frame->gpu.low_ns, now_ns));
    if (!period || resumes || period->end_ns - period->begin_ns >= PERIOD_NS) {
        if (!(period = LAP_PUSH(&heap, *periods)))
            return;
        *period = (lap_frame_period){.begin_ns = begin_ns};
    }
    period->end_ns = end_ns;
    period->frames++;
}

/* By the device's process if that is listed. Else by the command's, or else by any newcomer. */
static void find_use(const lap_sentry *sentry, pid_t process, int64_t use[LAP_MAX_GPUS]) {
    bool found = false;
    for (int guess = 0; !found && guess < 3; guess++) {
        for (size_t number = 0; number < sentry->gpus.count; number++) {
            const lap_gpu_usage *usage = &sentry->usages[number];
            for (size_t index = 0; index < usage->stays.count; index++) {
                const lap_stay *stay = &usage->stays.items[index];
                bool counts = guess == 0   ? stay->own && stay->pid == process
                              : guess == 1 ? stay->own
                                           : !stay->resident && !usage->local_pids;
                use[number] = LAP_MAX(use[number], counts ? stay->use : 0);
                found |= counts;
            }
        }
    }
}

static size_t count_processes(const lap_sentry *sentry) {
    size_t count = 0;
    for (const lap_guarded *device = sentry->devices; device; device = device->next) {
        const lap_guarded *other = device->next;
        while (other && other->process != device->process)
            other = other->next;
        count += !other;
    }
    return count;
}

/* Where the device may be any of several GPUs, a verdict must hold for them all. */
static lap_sharing_verdict judge(const lap_sentry *sentry, const lap_guarded *device,
                                 lap_own_work own) {
    lap_sought_device sought = {.name = device->name, .software = device->software};
    for (const lap_guarded *other = sentry->devices; other; other = other->next)
        sought.namesakes += other != device && other->process == device->process;
    find_use(sentry, device->process, sought.use);
    uint64_t possible = lap_possible_gpus(&sentry->gpus, &sought);
    own.periods = device->periods.items;
    own.period_count = device->periods.count;
    lap_sharing_verdict agreed = {.sharing = GPULAP_SHARING_UNCHECKED};
    bool first = true;
    for (size_t number = 0; number < sentry->gpus.count; number++) {
        if (!(possible >> number & 1))
            continue;
        lap_sharing_verdict verdict = lap_judge_sharing(&sentry->usages[number], own);
        if (first)
            agreed = verdict;
        else if (verdict.sharing != agreed.sharing)
            agreed.sharing = GPULAP_SHARING_UNCHECKED;
        if (strcmp(verdict.rivals, agreed.rivals) != 0)
            agreed.rivals[0] = '\0';
        agreed.wants_sample_after |= verdict.wants_sample_after;
        first = false;
    }
    return agreed;
}

/* Under the mutex. Returns whether a later sample is wanted. */
static bool judge_all(lap_sentry *sentry, int64_t ended_ns) {
    lap_own_work own = {.processes = count_processes(sentry), .ended_ns = ended_ns};
    bool wanted = false;
    for (lap_guarded *device = sentry->devices; device; device = device->next) {
        device->verdict = judge(sentry, device, own);
        wanted |= device->verdict.wants_sample_after;
    }
    return wanted;
}

void lap_review_sharing(lap_sentry *sentry) {
    /* Each review goes through the whole run, so a long one is reviewed less often. */
    int64_t now_ns = lap_now(), rest_ns = LAP_MAX(GPULAP_SECOND, (now_ns - sentry->began_ns) / 64);
    if (now_ns - sentry->judged_ns < rest_ns || !lap_try_lock(&sentry->mutex))
        return;
    judge_all(sentry, 0);
    sentry->judged_ns = now_ns;
    lap_unlock(&sentry->mutex);
}

void lap_stop_sentry(lap_sentry *sentry) {
    if (!sentry->running)
        return;
    int64_t ended_ns = lap_now();
    for (; lap_now() - ended_ns < LONGEST_WAIT_NS; lap_sleep(LOOK_NS)) {
        lap_lock(&sentry->mutex);
        bool wanted = judge_all(sentry, ended_ns);
        lap_unlock(&sentry->mutex);
        if (!wanted)
            break;
    }
    lap_worker_stop(&sentry->worker);
    sentry->running = false;
    judge_all(sentry, ended_ns);
}

void lap_sentry_free(lap_sentry *sentry) {
    for (lap_guarded *device; (device = sentry->devices); free(device)) {
        sentry->devices = device->next;
        free(device->periods.items);
    }
    for (size_t number = 0; number < sentry->gpus.count; number++)
        lap_usage_free(&sentry->usages[number]);
    lap_mutex_free(&sentry->mutex);
}
