/* gpulap status. docs/reference/queue.md lists the fields of its JSON, to which more are only ever
 * added. */
#include "cli/commands.h"
#include "cli/queue/common.h"
#include "console/complaints.h"
#include "queue/snapshot.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: gpulap status [--json] [--gpu N]\n"
    "Show who has the GPU, who is waiting, and who uses the GPU outside the queue.\n"
    "\n"
    "      --json           print JSON, for scripts\n" LAP_GPU_HELP LAP_HELP_HELP "\nExamples:\n"
    "  gpulap status\n"
    "  gpulap status --json | jq '.jobs[].as'\n";

static int64_t mebibytes(int64_t bytes) {
    return bytes < 0 ? -1 : bytes >> 20;
}

static void put_whole_ms(lap_json *json, const char *key, int64_t ns) {
    lap_json_whole(json, key, ns < 0 ? -1 : ns / GPULAP_MILLISECOND);
}

static void put_job(lap_json *json, const lap_job_status *job, size_t position) {
    lap_json_open_object(json, NULL);
    lap_json_whole(json, "pid", job->ticket.pid);
    lap_json_text(json, "state", job->state);
    lap_json_whole(json, "position", (int64_t)position);
    lap_json_text(json, "class", lap_class_name(job->ticket.kind));
    lap_json_whole(json, "rank", lap_rank(job->ticket.kind, job->ticket.move));
    lap_put_foreign_text(json, "as", job->description.session);
    lap_put_foreign_text(json, "label", job->description.label);
    lap_json_flag(json, "realtime", false);
    lap_json_flag(json, "alone", false);
    lap_json_whole(json, "arrived", job->ticket.arrived_unix_ms);
    lap_json_whole(json, "since", job->since_unix_ms);
    lap_json_text(json, "waits_for", job->waits_for);
    lap_json_text(json, "why", job->why);
    put_whole_ms(json, "budget_ms", job->budget_ns);
    put_whole_ms(json, "ran_ms", job->ran_ns);
    put_whole_ms(json, "over_ms", job->over_ns);
    put_whole_ms(json, "frozen_ms", job->frozen_ns);
    lap_json_text(json, "idle_ms", NULL);
    if (job->has_turned) {
        lap_json_open_object(json, "pace");
        lap_put_milliseconds(json, "turn_gap_ms", job->longest_gap_ns);
        lap_put_milliseconds(json, "work_ms", job->mean_work_ns);
        lap_put_milliseconds(json, "longest_ms", job->longest_ns);
        lap_json_close_object(json);
    } else {
        lap_json_text(json, "pace", NULL);
    }
    lap_json_text(json, "lane", NULL);
    lap_json_close_object(json);
}

/* pgpu lists only those at work, and none where it cannot tell. */
static void put_outsiders_as_pgpu(lap_json *json, const lap_snapshot *snapshot) {
    const int64_t least_percent = 5;
    lap_json_open_list(json, "outside");
    for (size_t index = 0; snapshot->outsiders_known && index < snapshot->outsider_count; index++) {
        const lap_outsider *outsider = &snapshot->outsiders[index];
        if (outsider->percent >= 0 && outsider->percent < least_percent)
            continue;
        lap_json_open_object(json, NULL);
        lap_json_whole(json, "pid", outsider->user.pid);
        lap_put_foreign_text(json, "comm", *outsider->name ? outsider->name : "(hidden)");
        lap_json_whole(json, "gpu_pct", outsider->percent);
        lap_json_whole(json, "vram_mib", mebibytes(outsider->user.bytes));
        lap_json_text(json, "lane", NULL);
        lap_json_text(json, "since", NULL);
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
}

static void put_card(lap_json *json, const lap_snapshot *snapshot) {
    const lap_card *card = &snapshot->card;
    lap_put_foreign_text(json, "lock", card->is_node ? card->note : "");
    lap_put_foreign_text(json, "no_lock", card->is_node ? "" : card->note);
    if (!snapshot->held_elsewhere) {
        lap_json_text(json, "held_by", NULL);
        return;
    }
    lap_json_open_object(json, "held_by");
    lap_json_whole(json, "uid", snapshot->holder.uid);
    lap_put_foreign_text(json, "user", lap_show_holder(snapshot->holder).user);
    lap_json_whole(json, "pid", snapshot->holder.pid ? snapshot->holder.pid : -1);
    lap_json_close_object(json);
}

static void put_outsiders(lap_json *json, const lap_snapshot *snapshot) {
    if (!snapshot->outsiders_known) {
        lap_json_text(json, "outside", NULL);
        return;
    }
    lap_json_open_list(json, "outside");
    for (size_t index = 0; index < snapshot->outsider_count; index++) {
        const lap_outsider *outsider = &snapshot->outsiders[index];
        lap_json_open_object(json, NULL);
        lap_json_whole(json, "pid", outsider->user.pid);
        lap_put_foreign_text(json, "name", outsider->name);
        lap_json_whole(json, "vram_mib", mebibytes(outsider->user.bytes));
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
}

static void print_json(const lap_snapshot *snapshot) {
    static const char *const pgpu_only[] = {"play", "away", "away_reason", "desk", "hour"};
    const lap_gpu_reading *reading = &snapshot->reading;
    lap_json *json = lap_begin_queue_json();
    lap_json_whole(json, "gpu", snapshot->gpu);
    lap_put_foreign_text(json, "gpu_name", reading->name);
    lap_json_flag(json, "paused", snapshot->paused);
    lap_json_whole(json, "gpu_busy", reading->busy_percent);
    if (reading->used_bytes >= 0) {
        lap_json_open_object(json, "vram");
        lap_json_whole(json, "used_mib", mebibytes(reading->used_bytes));
        lap_json_whole(json, "total_mib", mebibytes(reading->total_bytes));
        lap_json_close_object(json);
    } else {
        lap_json_text(json, "vram", NULL);
    }
    for (size_t index = 0; index < LAP_COUNT(pgpu_only); index++)
        lap_json_text(json, pgpu_only[index], NULL);
    put_card(json, snapshot);
    (lap_is_called_pgpu() ? put_outsiders_as_pgpu : put_outsiders)(json, snapshot);
    lap_json_open_list(json, "jobs");
    for (size_t index = 0; index < snapshot->job_count; index++)
        put_job(json, &snapshot->jobs[index], index);
    lap_json_close_list(json);
    lap_end_queue_json(json);
}

static void print_gpu(const lap_snapshot *snapshot) {
    const lap_gpu_reading *reading = &snapshot->reading;
    printf("GPU %u: ", snapshot->gpu);
    lap_print_text(stdout, *reading->name ? reading->name
                                          : "no GPU was found, or its driver reports nothing");
    if (reading->busy_percent >= 0)
        printf(", %" PRId64 "%% busy", reading->busy_percent);
    if (reading->used_bytes >= 0 && reading->total_bytes >= 0)
        printf(", %" PRId64 " of %" PRId64 " MiB used", mebibytes(reading->used_bytes),
               mebibytes(reading->total_bytes));
    else if (reading->used_bytes >= 0)
        printf(", %" PRId64 " MiB used", mebibytes(reading->used_bytes));
    putchar('\n');
    if (*reading->name && !snapshot->outsiders_known)
        puts("gpulap cannot tell who uses the GPU outside the queue.");
    for (size_t index = 0; snapshot->outsiders_known && index < snapshot->outsider_count; index++) {
        const lap_outsider *outsider = &snapshot->outsiders[index];
        printf("Outside the queue: %d ", outsider->user.pid);
        lap_print_text(stdout, *outsider->name ? outsider->name : "(hidden)");
        if (outsider->user.bytes >= 0)
            printf(", %" PRId64 " MiB", mebibytes(outsider->user.bytes));
        putchar('\n');
    }
}

static void print_sentence(const char *start, const char *end) {
    fputs(start, stdout);
    lap_print_text(stdout, end);
    puts(".");
}

static void print_table(const lap_snapshot *snapshot) {
    print_gpu(snapshot);
    if (!snapshot->card.is_node)
        print_sentence("Your jobs cannot take turns with other users' jobs: ", snapshot->card.note);
    if (snapshot->held_elsewhere)
        print_sentence("Held by ", lap_show_holder(snapshot->holder).text);
    if (snapshot->paused)
        puts("Paused: no new job starts until gpulap resume.");
    if (snapshot->job_count == 0) {
        puts(snapshot->held_elsewhere ? "No jobs in your queue." : "No jobs.");
        return;
    }
    size_t width = strlen("Session");
    for (size_t index = 0; index < snapshot->job_count; index++)
        width = LAP_MAX(width, strlen(snapshot->jobs[index].description.session));
    printf("\n%7s  %-7s  %-11s  %8s  %8s  %-*s  Command\n", "PID", "State", "Class", "Ran",
           "Waited", (int)width, "Session");
    for (size_t index = 0; index < snapshot->job_count; index++) {
        const lap_job_status *job = &snapshot->jobs[index];
        printf("%7d  %-7s  %-11s  %8s  %8s  ", job->ticket.pid, job->state,
               lap_class_name(job->ticket.kind), lap_show_duration(job->ran_ns).text,
               lap_show_duration(job->waited_ns).text);
        lap_print_cell(job->description.session, width + 2);
        lap_print_text(stdout, job->description.label);
        if (job->why)
            printf("  (%s)", job->why);
        puts(job->over_ns >= 0 ? "  (over its budget)" : "");
    }
}

int lap_status_command(int argc, char **argv) {
    lap_query query;
    int status = lap_parse_query(&query, LAP_WITH_JSON, help, argc, argv);
    if (status || query.help)
        return status;
    lap_snapshot snapshot;
    gpulap_error error;
    if (!lap_take_snapshot(&snapshot, query.gpu, query.json && lap_is_called_pgpu(), &error))
        return lap_complain(EXIT_FAILURE, "%s", error.message);
    (query.json ? print_json : print_table)(&snapshot);
    free(snapshot.jobs);
    return EXIT_SUCCESS;
}
