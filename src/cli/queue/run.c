/* gpulap run: waits for a lane, runs a job in it, and says how that went. */
#include "cli/commands.h"
#include "cli/helpers.h"
#include "cli/queue/common.h"
#include "cli/queue/environment.h"
#include "cli/queue/request.h"
#include "cli/queue/wrapper.h"
#include "console/complaints.h"
#include "queue/cgroup.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    OVER_BUDGET = 124,
    CANNOT_START = 127,
    SIGNALLED = 128
};

static int cannot_start(const lap_request *request, int cause) {
    return lap_cannot_run(CANNOT_START, request->command[0], cause);
}

static int run_at_once(const lap_request *request) {
    execvp(request->command[0], request->command);
    return cannot_start(request, errno);
}

static void do_without_ceiling(const lap_request *request, const char *reason) {
    if (request->memory_given)
        lap_complain(0, "running without a memory ceiling of its own: %s", reason);
}

/* The record names the cgroup before it exists, so that it is removed whenever this is killed. */
static void set_ceiling(const lap_request *request, const char *setting, const lap_queue *queue) {
    char membership[PATH_MAX], parent[PATH_MAX];
    lap_description *description = &queue->record->description;
    gpulap_error error = {.message = "the cgroup's path is too long"};
    lap_read_text("/proc/self", "cgroup", membership, sizeof membership);
    if (lap_find_cgroup_parent(parent, setting, membership, &error) &&
        snprintf(description->cgroup, sizeof description->cgroup, "%s/gpulap-%d-%" PRId64, parent,
                 getpid(), queue->own->arrived_unix_ms) < (int)sizeof description->cgroup &&
        lap_make_cgroup(description->cgroup, request->memory_bytes, membership, &error))
        return;
    *description->cgroup = '\0';
    do_without_ceiling(request, error.message);
}

static lap_stop_cause find_stop_cause(const lap_wrapper *wrapper) {
    const char *cgroup = wrapper->lane.queue->record->description.cgroup;
    return *cgroup && lap_cgroup_ran_out(cgroup) ? LAP_FOR_MEMORY
           : wrapper->over_budget                ? LAP_FOR_BUDGET
                                                 : LAP_NOT_STOPPED;
}

static int judge(const lap_request *request, const lap_wrapper *wrapper, lap_stop_cause cause) {
    const lap_record *record = wrapper->lane.queue->record;
    const char *cgroup = record->description.cgroup;
    if (record->start_errno)
        return cannot_start(request, record->start_errno);
    if (record->cgroup_errno)
        lap_complain(0, "the job ran without a memory ceiling: cannot enter %s: %s", cgroup,
                     strerror(record->cgroup_errno));
    if (record->page.frozen_ns >= GPULAP_SECOND)
        lap_complain(0, "the job was frozen or waiting for its turn for %s",
                     lap_show_duration(record->page.frozen_ns).text);
    if (cause == LAP_FOR_MEMORY)
        return lap_complain(SIGNALLED + SIGKILL,
                            "the job ran out of memory; its ceiling was %" PRIu64 "M (--memory)",
                            request->memory_bytes >> 20);
    if (cause == LAP_FOR_BUDGET)
        return lap_complain(OVER_BUDGET,
                            "stopped the job after %s; use --budget to give it more time",
                            lap_show_duration(2 * request->budget_ns).text);
    if (wrapper->signal)
        return SIGNALLED + wrapper->signal;
    int status = record->wait_status;
    return WIFSIGNALED(status) ? SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}

/* Returns the ticket as it ended. */
static lap_ticket leave(lap_queue *queue) {
    if (*queue->record->description.cgroup)
        lap_remove_cgroup(queue->record->description.cgroup);
    lap_queue_moment view = lap_lock_queue(queue);
    lap_step_aside(queue, &view, LAP_ENDED);
    lap_ticket ended = *queue->own;
    lap_leave_queue(queue);
    lap_sweep_queue(queue, true);
    lap_unlock_queue(queue);
    return ended;
}

static int run_job(const lap_request *request, lap_wrapper *wrapper) {
    lap_queue *queue = wrapper->lane.queue;
    const lap_record *record = queue->record;
    int64_t waited_ns = queue->own->waited_ns;
    lap_see_job_through(wrapper);
    lap_stop_cause cause = find_stop_cause(wrapper);
    int status = judge(request, wrapper, cause);
    lap_ticket ended = leave(queue);
    bool had_ceiling = *record->description.cgroup && !record->cgroup_errno;
    /* A turn that was overwritten before it was read is taken to be like the others. */
    uint64_t turns = record->page.turns, read = wrapper->samples[LAP_GAP].count;
    double reported = read ? (double)wrapper->turns_reported * (double)turns / (double)read : 0;
    lap_past_job past = {{[LAP_ENDED_UNIX_MS] = lap_unix_ms(),
                          [LAP_GPU] = request->gpu,
                          [LAP_EXIT_STATUS] = status,
                          [LAP_WAITED_MS] = waited_ns / GPULAP_MILLISECOND,
                          [LAP_RAN_MS] = ended.ran_ns / GPULAP_MILLISECOND,
                          [LAP_FROZEN_MS] = record->page.frozen_ns / GPULAP_MILLISECOND,
                          [LAP_TURNS] = (int64_t)turns,
                          [LAP_GAVE_WAY] = wrapper->lane.gave_way,
                          [LAP_PID] = ended.pid,
                          [LAP_BUDGET_MS] = request->budget_ns / GPULAP_MILLISECOND,
                          [LAP_CEILING_BYTES] = had_ceiling ? (int64_t)request->memory_bytes : 0,
                          [LAP_STOPPED_FOR] = cause,
                          [LAP_NEIGHBOURS] = ended.neighbours,
                          [LAP_REPORTED_TURNS] = (int64_t)reported},
                         lap_class_name(request->kind),
                         request->description.session,
                         request->description.label};
    lap_borrow_user_folders();
    lap_add_history(&past, wrapper->samples);
    return status;
}

static int wait_and_run(const lap_request *request, const lap_config *config,
                        lap_wrapper *wrapper) {
    lap_queue *queue = wrapper->lane.queue;
    gpulap_error error;
    if (!lap_set_job_environment(queue, &error)) {
        leave(queue);
        return lap_complain(EXIT_FAILURE, "%s", error.message);
    }
    set_ceiling(request, config->cgroup, queue);
    lap_wait_ending ending = lap_await_lane(wrapper, &error);
    if (ending == LAP_GOT_LANE)
        return run_job(request, wrapper);
    leave(queue);
    if (ending == LAP_WITHIN_HOLDER) {
        lap_unset_job_environment();
        lap_restore_signals(&wrapper->launch);
        return run_at_once(request);
    }
    return ending == LAP_SIGNALLED ? SIGNALLED + wrapper->signal
                                   : lap_complain(EXIT_FAILURE, "%s", error.message);
}

static bool join(lap_queue *queue, const lap_request *request, lap_rules rules,
                 gpulap_error *error) {
    lap_lock_queue(queue);
    bool joined = lap_join_queue(queue, rules, request->kind, request->budget_ns,
                                 &request->description, error);
    lap_ring_holders(queue);
    lap_unlock_queue(queue);
    return joined;
}

/* A shell ends its script on Ctrl-C only if the command died of it. */
static void die_of_interrupt(const lap_wrapper *wrapper) {
    if (wrapper->signal != SIGINT || !wrapper->from_terminal)
        return;
    raise(SIGINT);
    sigprocmask(SIG_UNBLOCK, &wrapper->watched, NULL);
}

int lap_run_command(int argc, char **argv) {
    lap_request request;
    int status = lap_parse_request(&request, argc, argv);
    if (status || !request.command)
        return status;
    if (request.alone)
        lap_complain(
            0, "--alone and --exclusive have no effect, because jobs already run one at a time");
    if (request.unqueued)
        return run_at_once(&request);

    lap_queue queue;
    lap_config config;
    gpulap_error error;
    lap_borrow_user_folders();
    bool usable = lap_read_config(&config, &error);
    lap_choose_queue(&queue, request.gpu, config.lock);
    const lap_enclosing_job *enclosing = lap_enclosing_job_of(&queue);
    bool within = enclosing || lap_is_in_unannounced_job(request.gpu);
    usable = usable && lap_open_queue(&queue, !within, &error);
    lap_return_user_folders();
    if (usable && enclosing)
        lap_restore_job_environment(&queue, enclosing);
    if (within)
        return run_at_once(&request);
    if (!usable)
        return lap_complain(EXIT_FAILURE, "%s", error.message);
    if (queue.card.refused)
        lap_complain(0, "this job cannot take turns with other users' jobs: %s", queue.card.note);

    /* Static, so that they take memory only once the job turns. */
    static lap_samples samples[LAP_MEASURE_COUNT];
    lap_wrapper wrapper = {
        .lane.queue = &queue, .launch.command = request.command, .samples = samples};
    lap_watch_signals(&wrapper);
    lap_tell_enclosing_jobs(&queue);
    if (!join(&queue, &request, config.rules, &error))
        return lap_complain(EXIT_FAILURE, "%s", error.message);
    status = wait_and_run(&request, &config, &wrapper);
    free(wrapper.lane.met.items);
    die_of_interrupt(&wrapper);
    return status;
}
