/* gpulap stats: past jobs, by session. Percentiles come from all of their samples together. */
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/queue/common.h"
#include "cli/queue/pgpu_stats.h"
#include "console/complaints.h"
#include "queue/history.h"
#include "queue/queue.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: gpulap stats [--days N] [--pace] [--json] [--gpu N]\n"
    "Summarise the jobs that have run, by session.\n"
    "\n"
    "      --days N         how far back to look (default: 7)\n"
    "      --pace           show how the jobs took turns\n"
    "      --json           print JSON, for scripts\n" LAP_GPU_HELP LAP_HELP_HELP "\nExample:\n"
    "  gpulap stats --days 1 --pace\n";

static const gpulap_allocator heap = {0};

typedef struct group {
    char session[LAP_MAX_SESSION_BYTES + 1];
    uint64_t jobs, failed, totals[LAP_JOB_FIGURE_COUNT];
    uint64_t judged_turns; /* Of the jobs whose lines say how many had a report. */
    lap_samples waits, turns[LAP_LONGEST + 1];
} group;

typedef struct summary {
    lap_query query;
    int64_t since_unix_ms;
    LAP_ARRAY(group *) groups; /* The first is of all jobs. */
    bool out_of_memory;
} summary;

static group *add_group(summary *all, const char *session) {
    group *added = LAP_RESERVE(&heap, all->groups, all->groups.count + 1)
                       ? lap_allocate(&heap, sizeof *added)
                       : NULL;
    all->out_of_memory |= !added;
    if (added) {
        snprintf(added->session, sizeof added->session, "%s", session);
        all->groups.items[all->groups.count++] = added;
    }
    return added;
}

static group *group_of(summary *all, const char *session) {
    for (size_t index = 1; index < all->groups.count; index++)
        if (strncmp(all->groups.items[index]->session, session, LAP_MAX_SESSION_BYTES) == 0)
            return all->groups.items[index];
    return add_group(all, session);
}

static void count_job(void *user, const lap_past_job *job, char *const samples[LAP_MEASURE_COUNT]) {
    summary *all = user;
    if (job->figures[LAP_ENDED_UNIX_MS] < all->since_unix_ms ||
        job->figures[LAP_GPU] != all->query.gpu)
        return;
    group *groups[] = {all->groups.items[0], group_of(all, job->session)};
    for (size_t index = 0; index < LAP_COUNT(groups) && groups[index]; index++) {
        group *each = groups[index];
        each->jobs++;
        each->failed += job->figures[LAP_EXIT_STATUS] != 0;
        for (size_t figure = 0; figure < LAP_JOB_FIGURE_COUNT; figure++)
            each->totals[figure] += (uint64_t)LAP_MAX(job->figures[figure], 0);
        if (job->figures[LAP_REPORTED_TURNS] >= 0)
            each->judged_turns += (uint64_t)job->figures[LAP_TURNS];
        lap_add_samples(&each->waits, job->figures[LAP_WAITED_MS] * GPULAP_MILLISECOND, 1);
        for (size_t measure = 0; all->query.pace && measure <= LAP_LONGEST; measure++)
            lap_read_samples(&each->turns[measure], samples[measure]);
    }
}

static const struct {
    const char *name;
    unsigned percent;
} ranks[] = {{"p50", 50}, {"p90", 90}, {"max", 100}};

static void put_spread(lap_json *json, const char *key, const lap_samples *samples) {
    if (samples->count == 0) {
        lap_json_text(json, key, NULL);
        return;
    }
    lap_json_open_object(json, key);
    lap_json_whole(json, "count", (int64_t)samples->count);
    for (size_t rank = 0; rank < LAP_COUNT(ranks); rank++)
        lap_put_milliseconds(json, ranks[rank].name,
                             lap_samples_percentile(samples, ranks[rank].percent));
    lap_json_close_object(json);
}

/* pgpu gives 0 where there were no turns. */
static int64_t reported_percent(const group *each) {
    if (each->judged_turns)
        return (int64_t)(100 * each->totals[LAP_REPORTED_TURNS] / each->judged_turns);
    return each->totals[LAP_TURNS] ? -1 : 0;
}

static void put_group(lap_json *json, const group *each, bool pace) {
    lap_json_whole(json, "jobs", (int64_t)each->jobs);
    lap_json_whole(json, "failed", (int64_t)each->failed);
    lap_json_whole(json, "ran_ms", (int64_t)each->totals[LAP_RAN_MS]);
    lap_json_whole(json, "frozen_ms", (int64_t)each->totals[LAP_FROZEN_MS]);
    lap_json_whole(json, "turns", (int64_t)each->totals[LAP_TURNS]);
    lap_json_whole(json, "gave_way", (int64_t)each->totals[LAP_GAVE_WAY]);
    put_spread(json, "wait_ms", &each->waits);
    if (!pace)
        return;
    if (lap_is_called_pgpu())
        lap_json_whole(json, "reported_pct", reported_percent(each));
    put_spread(json, "turn_gap_ms", &each->turns[LAP_GAP]);
    put_spread(json, "work_ms", &each->turns[LAP_WORK]);
    put_spread(json, "longest_ms", &each->turns[LAP_LONGEST]);
}

static void print_json(const summary *all) {
    lap_json *json = lap_begin_queue_json();
    lap_json_whole(json, "gpu", all->query.gpu);
    lap_json_whole(json, "days", (int64_t)all->query.days);
    put_group(json, all->groups.items[0], all->query.pace);
    lap_json_open_list(json, "sessions");
    for (size_t index = 1; index < all->groups.count; index++) {
        lap_json_open_object(json, NULL);
        lap_put_foreign_text(json, "as", all->groups.items[index]->session);
        put_group(json, all->groups.items[index], all->query.pace);
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
    lap_end_queue_json(json);
}

static void print_spread(const lap_samples *samples) {
    for (size_t rank = 0; rank < LAP_COUNT(ranks); rank++)
        printf(" %9s",
               lap_show_duration(lap_samples_percentile(samples, ranks[rank].percent)).text);
}

static void print_row(const group *each, size_t width, bool pace) {
    lap_print_cell(each->session, width);
    if (pace) {
        printf(" %7" PRIu64, each->totals[LAP_TURNS]);
        for (size_t measure = 0; measure <= LAP_LONGEST; measure++)
            print_spread(&each->turns[measure]);
    } else {
        printf(" %7" PRIu64 " %7" PRIu64 " %9s %9" PRIu64, each->jobs, each->failed,
               lap_show_duration((int64_t)(each->totals[LAP_RAN_MS] * GPULAP_MILLISECOND)).text,
               each->totals[LAP_GAVE_WAY]);
        print_spread(&each->waits);
    }
    putchar('\n');
}

static void print_table(const summary *all) {
    bool pace = all->query.pace;
    size_t count = all->groups.count, width = strlen("Session");
    printf("%s on GPU %u in the last %" PRIu64 " day%s%s\n", count > 1 ? "Jobs" : "No jobs",
           all->query.gpu, all->query.days, all->query.days == 1 ? "" : "s",
           count > 1 ? ":\n" : ".");
    if (count == 1)
        return;
    for (size_t index = 1; index < count; index++)
        width = LAP_MAX(width, strlen(all->groups.items[index]->session));
    lap_print_cell("Session", width);
    puts(pace ? "   Turns   Gap p50       p90       max  Work p50       p90       max"
                "  Peak p50       p90       max"
              : "    Jobs  Failed       Ran  Gave way  Wait p50       p90       max");
    for (size_t index = 1; index < count; index++)
        print_row(all->groups.items[index], width, pace);
    if (count > 2)
        print_row(all->groups.items[0], width, pace);
}

static int by_time_run(const void *a, const void *b) {
    const group *first = *(group *const *)a, *second = *(group *const *)b;
    uint64_t first_ms = first->totals[LAP_RAN_MS], second_ms = second->totals[LAP_RAN_MS];
    return first_ms != second_ms ? (first_ms < second_ms) - (first_ms > second_ms)
                                 : strcmp(first->session, second->session);
}

int lap_stats_command(int argc, char **argv) {
    summary all = {0};
    int status = lap_parse_query(&all.query, LAP_WITH_HISTORY, help, argc, argv);
    if (status || all.query.help)
        return status;
    all.since_unix_ms = lap_unix_ms() - (int64_t)all.query.days * 24 * 3600 * 1000;
    uint64_t damaged = 0;
    gpulap_error error = {.message = "out of memory"};
    if (lap_is_called_pgpu() && all.query.json && !all.query.pace) {
        if (!lap_print_pgpu_stats(all.query.gpu, all.since_unix_ms, &damaged, &error))
            status = lap_complain(EXIT_FAILURE, "%s", error.message);
    } else if (add_group(&all, "(all)") && lap_read_history(count_job, &all, &damaged, &error) &&
               !all.out_of_memory) {
        qsort(all.groups.items + 1, all.groups.count - 1, sizeof *all.groups.items, by_time_run);
        (all.query.json ? print_json : print_table)(&all);
    } else {
        status = lap_complain(EXIT_FAILURE, "%s", error.message);
    }
    if (damaged)
        lap_complain(0, "damaged lines left out of the history: %" PRIu64, damaged);
    for (size_t index = 0; index < all.groups.count; index++)
        free(all.groups.items[index]);
    free(all.groups.items);
    return status;
}
