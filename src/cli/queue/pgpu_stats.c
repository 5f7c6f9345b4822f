#include "cli/queue/pgpu_stats.h"

#include "base/memory.h"
#include "cli/queue/common.h"
#include "queue/history.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static const gpulap_allocator heap = {0};

typedef struct kept_job {
    lap_past_job past; /* Its texts, and the waits, are in `texts`. */
    const char *return_waits;
    char *texts;
    char day[16]; /* The local date on which it ended. */
} kept_job;

typedef struct history {
    unsigned gpu;
    int64_t since_unix_ms;
    LAP_ARRAY(kept_job) jobs;
    bool out_of_memory;
} history;

static void keep_job(void *user, const lap_past_job *job, char *const samples[LAP_MEASURE_COUNT]) {
    history *all = user;
    if (job->figures[LAP_ENDED_UNIX_MS] < all->since_unix_ms || job->figures[LAP_GPU] != all->gpu)
        return;
    kept_job kept = {.past = *job};
    if (!LAP_RESERVE(&heap, all->jobs, all->jobs.count + 1) ||
        asprintf(&kept.texts, "%s\t%s\t%s\t%s", job->kind, job->session, job->label,
                 samples[LAP_RETURN_WAIT]) < 0) {
        all->out_of_memory = true;
        return;
    }
    char *rest = kept.texts;
    kept.past.kind = strsep(&rest, "\t");
    kept.past.session = strsep(&rest, "\t");
    kept.past.label = strsep(&rest, "\t");
    kept.return_waits = rest;
    struct tm local;
    if (localtime_r(&(time_t){job->figures[LAP_ENDED_UNIX_MS] / 1000}, &local))
        strftime(kept.day, sizeof kept.day, "%Y-%m-%d", &local);
    all->jobs.items[all->jobs.count++] = kept;
}

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int by_end(const void *a, const void *b) {
    return compare(((const kept_job *)a)->past.figures[LAP_ENDED_UNIX_MS],
                   ((const kept_job *)b)->past.figures[LAP_ENDED_UNIX_MS]);
}

static int by_day_and_session(const void *a, const void *b) {
    const kept_job *first = a, *second = b;
    int order = strcmp(first->day, second->day);
    return order ? order : strcmp(first->past.session, second->past.session);
}

typedef struct share {
    const char *session;
    int64_t held_ms;
} share;

static int by_time_held(const void *a, const void *b) {
    const share *first = a, *second = b;
    int order = compare(second->held_ms, first->held_ms);
    return order ? order : strcmp(first->session, second->session);
}

/* pgpu's readers expect a number, also where there is nothing to divide. */
static int64_t percent(int64_t part, int64_t whole) {
    return whole > 0 ? (int64_t)(100 * (double)part / (double)whole) : 0;
}

/* `shares` has room for one for each job. */
static void put_day(lap_json *json, const kept_job *jobs, size_t count, share *shares) {
    static lap_samples waits;
    memset(&waits, 0, sizeof waits);
    int64_t held_ms = 0, holds = 0, first_ms = INT64_MAX, last_ms = 0;
    size_t sessions = 0;
    for (const kept_job *job = jobs; job < jobs + count; job++) {
        const int64_t *figures = job->past.figures;
        int64_t ended_ms = figures[LAP_ENDED_UNIX_MS];
        if (!sessions || strcmp(shares[sessions - 1].session, job->past.session) != 0)
            shares[sessions++] = (share){job->past.session, 0};
        shares[sessions - 1].held_ms += figures[LAP_RAN_MS];
        held_ms += figures[LAP_RAN_MS];
        holds += 1 + figures[LAP_GAVE_WAY];
        first_ms = LAP_MIN(first_ms, ended_ms - figures[LAP_RAN_MS] - figures[LAP_FROZEN_MS]);
        last_ms = LAP_MAX(last_ms, ended_ms);
        lap_add_samples(&waits, figures[LAP_WAITED_MS] * GPULAP_MILLISECOND, 1);
        lap_read_samples(&waits, job->return_waits);
    }
    lap_json_open_object(json, NULL);
    lap_json_text(json, "day", jobs->day);
    lap_json_whole(json, "held_ms", held_ms);
    lap_json_whole(json, "active_ms", last_ms - first_ms);
    lap_json_whole(json, "busy", percent(held_ms, last_ms - first_ms));
    lap_json_whole(json, "holds", holds);
    lap_json_open_object(json, "wait_ms");
    lap_json_whole(json, "p50", lap_samples_percentile(&waits, 50) / GPULAP_MILLISECOND);
    lap_json_whole(json, "p90", lap_samples_percentile(&waits, 90) / GPULAP_MILLISECOND);
    lap_json_whole(json, "max", lap_samples_percentile(&waits, 100) / GPULAP_MILLISECOND);
    lap_json_close_object(json);
    qsort(shares, sessions, sizeof *shares, by_time_held);
    lap_json_open_list(json, "sessions");
    for (const share *each = shares; each < shares + sessions; each++) {
        lap_json_open_object(json, NULL);
        lap_put_foreign_text(json, "as", each->session);
        lap_json_whole(json, "held_ms", each->held_ms);
        lap_json_whole(json, "share", percent(each->held_ms, held_ms));
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
    lap_json_close_object(json);
}

static void open_job(lap_json *json, const lap_past_job *job) {
    lap_json_open_object(json, NULL);
    lap_json_whole(json, "at", job->figures[LAP_ENDED_UNIX_MS]);
    lap_put_foreign_text(json, "as", job->session);
    lap_put_foreign_text(json, "class", job->kind);
    lap_json_whole(json, "pid", job->figures[LAP_PID]);
    lap_json_whole(json, "ran_ms", job->figures[LAP_RAN_MS]);
    lap_put_foreign_text(json, "label", job->label);
}

static void put_if_killed(lap_json *json, const lap_past_job *job) {
    int64_t cause = job->figures[LAP_STOPPED_FOR], ceiling = job->figures[LAP_CEILING_BYTES];
    if (cause != LAP_FOR_BUDGET && cause != LAP_FOR_MEMORY)
        return;
    open_job(json, job);
    lap_json_whole(json, "budget_ms", job->figures[LAP_BUDGET_MS]);
    lap_json_whole(json, "memory_bytes", ceiling ? ceiling : -1);
    lap_json_text(json, "why", cause == LAP_FOR_BUDGET ? "budget" : "memory");
    lap_json_close_object(json);
}

static void put_if_bench(lap_json *json, const lap_past_job *job) {
    if (strcmp(job->kind, "bench") != 0)
        return;
    open_job(json, job);
    lap_json_whole(json, "shared", job->figures[LAP_NEIGHBOURS]);
    lap_json_text(json, "gpu_busy", NULL);
    lap_json_text(json, "alone", NULL);
    lap_json_close_object(json);
}

static void sort_jobs(history *all, int (*order)(const void *, const void *)) {
    if (all->jobs.count)
        qsort(all->jobs.items, all->jobs.count, sizeof *all->jobs.items, order);
}

static void print_history(history *all, share *shares) {
    const kept_job *jobs = all->jobs.items;
    size_t count = all->jobs.count;
    lap_json *json = lap_begin_queue_json();
    sort_jobs(all, by_day_and_session);
    lap_json_open_list(json, "days");
    for (size_t first = 0, next = 0; first < count; first = next) {
        while (next < count && strcmp(jobs[next].day, jobs[first].day) == 0)
            next++;
        put_day(json, jobs + first, next - first, shares);
    }
    lap_json_close_list(json);
    sort_jobs(all, by_end);
    lap_json_open_list(json, "killed");
    for (size_t index = 0; index < count; index++)
        put_if_killed(json, &jobs[index].past);
    lap_json_close_list(json);
    lap_json_open_list(json, "benches");
    for (size_t index = 0; index < count; index++)
        put_if_bench(json, &jobs[index].past);
    lap_json_close_list(json);
    lap_end_queue_json(json);
}

bool lap_print_pgpu_stats(unsigned gpu, int64_t since_unix_ms, uint64_t *damaged,
                          gpulap_error *error) {
    history all = {.gpu = gpu, .since_unix_ms = since_unix_ms};
    tzset();
    bool read = lap_read_history(keep_job, &all, damaged, error);
    share *shares = read && !all.out_of_memory ? calloc(all.jobs.count + 1, sizeof *shares) : NULL;
    bool printed = shares != NULL;
    if (printed)
        print_history(&all, shares);
    else if (read)
        lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
    free(shares);
    for (size_t index = 0; index < all.jobs.count; index++)
        free(all.jobs.items[index].texts);
    free(all.jobs.items);
    return printed;
}
