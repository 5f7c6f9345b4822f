#include "queue/usage.h"

#include "base/platform.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    SAMPLE_NS = 200 * GPULAP_MILLISECOND,
    /* The driver's time for one sample differs a little from one answer to the next. */
    JITTER_NS = 20 * GPULAP_MILLISECOND
};

static const gpulap_allocator heap = {0};

static int64_t last_sample_ns(const lap_gpu_usage *usage) {
    return usage->samples.count ? usage->samples.items[usage->samples.count - 1].at_ns
                                : usage->began_ns - GPULAP_SECOND;
}

void lap_take_look(const lap_system *system, const lap_gpu *gpu, const lap_gpu_usage *usage,
                   bool closely, lap_look *look) {
    int64_t since_ns = last_sample_ns(usage) + JITTER_NS;
    lap_read_gpu_users(system, gpu, &look->reading);
    look->at_ns = lap_now();
    look->loads.count = look->shares.count = 0;
    look->has_shares = false;
    look->has_loads = gpu->nvml_device && (!closely || lap_nvml_loads(gpu, since_ns, &look->loads));
    if (look->loads.count > 1)
        since_ns = look->loads.items[look->loads.count - 2].at_ns + JITTER_NS;
    if (gpu->nvml_device && (look->loads.count || !look->has_loads))
        look->has_shares = lap_nvml_shares(gpu, since_ns, &look->shares);
}

static lap_stay *find_stay(const lap_gpu_usage *usage, pid_t pid) {
    for (size_t index = usage->stays.count; index-- > 0;)
        if (usage->stays.items[index].pid == pid)
            return &usage->stays.items[index];
    return NULL;
}

static lap_stay *begin_stay(lap_gpu_usage *usage, pid_t pid, int64_t at_ns, const char *mark) {
    lap_stay *stay = LAP_PUSH(&heap, usage->stays);
    usage->has_gap |= !stay;
    if (!stay)
        return NULL;
    *stay = (lap_stay){.pid = pid,
                       /* A child whose parent has ended is known only by its environment. */
                       .own = lap_descends_from(pid, getpid()) || lap_has_variable(pid, mark),
                       .resident = !usage->looked_ns,
                       .first_ns = at_ns,
                       .last_ns = at_ns};
    lap_process process;
    if (lap_read_process(pid, &process))
        memcpy(stay->name, process.name, sizeof stay->name);
    return stay;
}

static int16_t as_percent(double percent) {
    return (int16_t)(percent < 0 ? -1 : LAP_MIN(percent, 100));
}

/* Adds one process's counted load to a sample. *most is that of the sample's holder. */
static void count_load(const lap_gpu_usage *usage, const lap_stay *stay, double percent,
                       double *most, lap_usage_sample *sample) {
    double foreign = LAP_MAX(sample->foreign_load, 0) + (stay->own ? 0 : percent);
    sample->foreign_load = as_percent(foreign);
    if (!stay->own && percent > *most) {
        *most = percent;
        sample->holder = (int32_t)(stay - usage->stays.items);
    }
}

static void update_stays(lap_gpu_usage *usage, const lap_look *look, const char *mark,
                         lap_usage_sample *sample) {
    const lap_gpu_reading *reading = &look->reading;
    int64_t span = reading->clock > 0 ? (usage->clock > 0 ? reading->clock - usage->clock : 0)
                                      : look->at_ns - usage->looked_ns;
    double most = 0;
    for (size_t index = 0; index < reading->user_count; index++) {
        const lap_gpu_user *user = &reading->users[index];
        lap_stay *stay = find_stay(usage, user->pid);
        if (!stay || stay->gone)
            stay = begin_stay(usage, user->pid, look->at_ns, mark);
        if (!stay)
            continue;
        if (user->work >= 0 && usage->looked_ns && span > 0)
            count_load(usage, stay,
                       100 * (double)LAP_MAX(user->work - stay->work, 0) / (double)span, &most,
                       sample);
        stay->work = LAP_MAX(user->work, 0);
        stay->use = LAP_MAX(stay->use, lap_use_of(user));
        stay->last_ns = look->at_ns;
    }
    for (size_t index = 0; reading->users_known && index < usage->stays.count; index++) {
        lap_stay *stay = &usage->stays.items[index];
        usage->someone_left |= !stay->gone && stay->last_ns != look->at_ns;
        stay->gone = stay->last_ns != look->at_ns;
    }
}

static void name_holder(lap_gpu_usage *usage, const lap_look *look, const char *mark,
                        lap_usage_sample *sample) {
    const lap_driver_samples *shares = &look->shares;
    size_t working = 0;
    int64_t latest_ns = 0;
    for (size_t index = 0; index < shares->count; index++)
        latest_ns = LAP_MAX(latest_ns, shares->items[index].at_ns);
    for (size_t index = 0; index < shares->count; index++)
        working += shares->items[index].at_ns > latest_ns - JITTER_NS;
    double most = 0;
    for (size_t index = 0; index < shares->count; index++) {
        const lap_driver_sample *share = &shares->items[index];
        lap_stay *stay = find_stay(usage, share->pid);
        if (share->at_ns <= latest_ns - JITTER_NS ||
            !(stay = stay ? stay : begin_stay(usage, share->pid, look->at_ns, mark)))
            continue;
        /* A driver that names several processes at once has divided the load between them. */
        if (working > 1) {
            count_load(usage, stay, share->percent, &most, sample);
        } else {
            sample->holder = (int32_t)(stay - usage->stays.items);
            sample->load = LAP_MAX(sample->load, as_percent(share->percent));
        }
    }
    /* A process that has left takes its samples with it. */
    if (!working && look->has_shares && look->has_loads && !usage->someone_left &&
        !usage->lists_all)
        sample->holder = LAP_HOLDER_HIDDEN;
}

static void add_sample(lap_gpu_usage *usage, lap_usage_sample sample) {
    lap_usage_sample *added = LAP_PUSH(&heap, usage->samples);
    usage->has_gap |= !added;
    if (added)
        *added = sample;
    usage->someone_left = false;
}

void lap_add_look(lap_gpu_usage *usage, const lap_look *look, const char *mark) {
    const lap_gpu_reading *reading = &look->reading;
    const lap_usage_sample blank = {.holder = LAP_HOLDER_UNKNOWN, .load = -1, .foreign_load = -1};
    lap_usage_sample sample = blank;
    usage->local_pids = reading->local_pids;
    usage->lists_all = reading->lists_all && (usage->lists_all || !usage->looked_ns);
    usage->lag_ns = look->has_loads ? 0 : LAP_LOAD_LAG_NS;
    update_stays(usage, look, mark, &sample);
    for (size_t index = 0; index < look->loads.count; index++) {
        lap_usage_sample next = blank;
        next.at_ns = look->loads.items[index].at_ns;
        next.load = as_percent(look->loads.items[index].percent);
        if (index + 1 == look->loads.count)
            name_holder(usage, look, mark, &next);
        add_sample(usage, next);
    }
    if (!look->has_loads &&
        (sample.foreign_load >= 0 || look->at_ns - last_sample_ns(usage) >= SAMPLE_NS)) {
        /* The load lags, so the first is that of the time before the command. */
        sample.at_ns = usage->looked_ns ? look->at_ns : usage->began_ns;
        sample.load = as_percent((double)reading->busy_percent);
        name_holder(usage, look, mark, &sample);
        add_sample(usage, sample);
    }
    usage->looked_ns = look->at_ns;
    usage->clock = reading->clock;
}

void lap_usage_free(lap_gpu_usage *usage) {
    free(usage->stays.items);
    free(usage->samples.items);
    *usage = (lap_gpu_usage){0};
}
