#include "queue/snapshot.h"

#include "base/platform.h"

#include <gpulap/frame.h>
#include <stdlib.h>
#include <string.h>

#define RECENT_NS (10 * GPULAP_SECOND)

static void add_recent_turns(lap_job_status *job, const lap_job_page *page, int64_t now_ns) {
    int64_t work_ns = 0, reports = 0;
    job->has_turned = page->turns > 0;
    job->longest_gap_ns = job->longest_ns = GPULAP_NO_TIME;
    for (uint64_t back = 0; back < LAP_MIN(page->turns, LAP_KEPT_TURNS); back++) {
        lap_turn_report turn;
        if (!lap_page_read(page, page->turns - back, &turn) || now_ns - turn.at_ns > RECENT_NS)
            continue;
        job->longest_gap_ns = LAP_MAX(job->longest_gap_ns, turn.gap_ns);
        job->longest_ns = LAP_MAX(job->longest_ns, turn.longest_ns);
        work_ns += LAP_MAX(turn.work_ns, 0);
        reports += turn.work_ns >= 0;
    }
    job->mean_work_ns = reports ? work_ns / reports : GPULAP_NO_TIME;
}

static void explain(lap_job_status *job, bool paused) {
    static const char *const moves[] = {[LAP_LONG] = "long: ran for a minute",
                                        [LAP_UNPACED] = "unpaced: took no turn in 5 s",
                                        [LAP_AGED] = "aged: waited for 10 minutes"};
    const lap_ticket *ticket = &job->ticket;
    lap_state state = ticket->state;
    job->state = state == LAP_RUNNING ? "running" : state == LAP_WAITING ? "waiting" : "yielded";
    job->why = ticket->preempted ? "frozen for better-ranked work" : moves[ticket->move];
    bool stopped = lap_wrapper_is_stopped(ticket);
    if (stopped)
        job->why = "its gpulap run is stopped";
    if (state != LAP_RUNNING)
        job->waits_for = stopped ? "stopped" : paused && state == LAP_WAITING ? "paused" : "turn";
}

static void describe(lap_job_status *job, const lap_queue *queue, const lap_ticket *ticket,
                     int64_t now_ns) {
    char path[PATH_MAX];
    lap_record record;
    lap_record_path(queue, ticket, path);
    lap_read_record(path, &record);
    job->ticket = *ticket;
    job->description = record.description;
    job->waited_ns = lap_waited_ns(ticket, now_ns);
    job->since_unix_ms = job->budget_ns = job->ran_ns = job->over_ns = job->frozen_ns = -1;
    explain(job, queue->table->paused);
    add_recent_turns(job, &record.page, now_ns);
    if (ticket->state == LAP_WAITING)
        return;
    int64_t in_state_ns = now_ns - ticket->changed_ns;
    job->budget_ns = ticket->budget_ns;
    job->ran_ns = lap_ran_ns(ticket, now_ns);
    job->over_ns = job->ran_ns - job->budget_ns;
    job->frozen_ns = record.page.frozen_ns + (ticket->state == LAP_YIELDED ? in_state_ns : 0);
    if (ticket->state == LAP_RUNNING)
        job->since_unix_ms = ticket->since_unix_ms;
}

static int by_service(const void *a, const void *b, void *view) {
    const lap_ticket *first = &((const lap_job_status *)a)->ticket;
    const lap_ticket *second = &((const lap_job_status *)b)->ticket;
    int holding = (second->state == LAP_RUNNING) - (first->state == LAP_RUNNING);
    return holding ? holding
                   : lap_goes_before(view, second, first) - lap_goes_before(view, first, second);
}

static bool list_jobs(lap_snapshot *snapshot, lap_queue *queue) {
    lap_queue_table *table = queue->table;
    lap_queue_moment view = lap_lock_queue(queue);
    lap_sweep_queue(queue, true);
    lap_offer_lanes(queue, &view);
    snapshot->paused = table->paused;
    snapshot->jobs = calloc(table->ticket_count + 1, sizeof *snapshot->jobs);
    if (snapshot->jobs) {
        LAP_EACH_TICKET (ticket, table)
            if (ticket->state != LAP_FREE && ticket->state != LAP_ENDED)
                describe(&snapshot->jobs[snapshot->job_count++], queue, ticket, view.now_ns);
        qsort_r(snapshot->jobs, snapshot->job_count, sizeof *snapshot->jobs, by_service, &view);
    }
    lap_unlock_queue(queue);
    return snapshot->jobs != NULL;
}

static void list_outsiders(lap_snapshot *snapshot) {
    const lap_gpu_reading *reading = &snapshot->reading;
    snapshot->outsiders_known = reading->users_known;
    for (size_t index = 0; index < reading->user_count; index++) {
        lap_process process = {0};
        pid_t pid = reading->users[index].pid;
        bool visible = lap_read_process(pid, &process);
        bool queued = snapshot->holder.pid && lap_descends_from(pid, snapshot->holder.pid);
        for (size_t job = 0; job < snapshot->job_count; job++) {
            const lap_ticket *ticket = &snapshot->jobs[job].ticket;
            queued |= lap_descends_from(pid, ticket->pid);
            /* In a container the driver may give the host's pids: this could be one of the jobs. */
            if (!visible && ticket->state != LAP_WAITING)
                snapshot->outsiders_known = false;
        }
        if (queued)
            continue;
        lap_outsider *outsider = &snapshot->outsiders[snapshot->outsider_count++];
        outsider->user = reading->users[index];
        outsider->percent = -1;
        memcpy(outsider->name, process.name, sizeof outsider->name);
    }
}

/* The driver has no sample of a process that did nothing. */
static void sample_shares(lap_snapshot *snapshot, const lap_gpu *gpu) {
    lap_driver_samples shares;
    bool known = lap_nvml_shares(gpu, lap_now() - LAP_LOAD_LAG_NS, &shares);
    for (size_t index = 0; known && index < snapshot->outsider_count; index++) {
        lap_outsider *outsider = &snapshot->outsiders[index];
        outsider->percent = 0;
        for (size_t sample = 0; sample < shares.count; sample++)
            if (shares.items[sample].pid == outsider->user.pid)
                outsider->percent = LAP_MAX(outsider->percent, shares.items[sample].percent);
    }
}

static int64_t work_of(const lap_gpu_reading *reading, pid_t pid) {
    for (size_t index = 0; index < reading->user_count; index++)
        if (reading->users[index].pid == pid)
            return reading->users[index].work;
    return -1;
}

static void count_shares(lap_snapshot *snapshot, const lap_gpu *gpu) {
    lap_gpu_reading before, after;
    lap_read_gpu_users(&lap_this_system, gpu, &before);
    int64_t began_ns = lap_now();
    lap_this_system.pause();
    lap_read_gpu_users(&lap_this_system, gpu, &after);
    int64_t span = after.clock > 0 ? after.clock - before.clock : lap_now() - began_ns;
    for (size_t index = 0; span > 0 && index < snapshot->outsider_count; index++) {
        lap_outsider *outsider = &snapshot->outsiders[index];
        int64_t then = work_of(&before, outsider->user.pid);
        int64_t now = work_of(&after, outsider->user.pid);
        if (then >= 0 && now >= then)
            outsider->percent = (int64_t)LAP_MIN(100 * (double)(now - then) / (double)span, 100);
    }
}

static void find_other_holder(lap_snapshot *snapshot) {
    snapshot->held_elsewhere = lap_find_card_holder(&snapshot->card, &snapshot->holder);
    for (size_t index = 0; snapshot->held_elsewhere && index < snapshot->job_count; index++) {
        lap_job_status *job = &snapshot->jobs[index];
        if (job->waits_for && strcmp(job->waits_for, "turn") == 0)
            job->why = "the GPU is held outside this queue";
    }
}

bool lap_take_snapshot(lap_snapshot *snapshot, unsigned gpu, bool with_shares,
                       gpulap_error *error) {
    *snapshot = (lap_snapshot){.gpu = gpu};
    lap_queue queue;
    lap_config config;
    /* Faulty settings stop jobs from starting, but should not hide those that have. */
    lap_read_config(&config, &(gpulap_error){0});
    lap_choose_queue(&queue, gpu, config.lock);
    if (!lap_open_queue(&queue, false, error))
        return false;
    lap_gpu device;
    lap_open_gpu(&lap_this_system, gpu, &device);
    lap_read_open_gpu(&lap_this_system, &device, &snapshot->reading);
    bool listed = !queue.table || list_jobs(snapshot, &queue);
    snapshot->card = queue.card;
    find_other_holder(snapshot);
    list_outsiders(snapshot);
    if (with_shares && snapshot->outsider_count)
        (device.nvml_device ? sample_shares : count_shares)(snapshot, &device);
    lap_nvml_close();
    return listed || lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
}
