/* gpulap run: waits for a lane, runs a job in it, and says how that went. */
#include "cli/commands.h"
#include "cli/helpers.h"
#include "cli/queue/common.h"
#include "cli/queue/request.h"
#include "cli/queue/wrapper.h"
#include "console/complaints.h"
#include "queue/cgroup.h"
#include "queue/folder.h"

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

static bool set_number(const char *name, long value) {
    char text[24];
    snprintf(text, sizeof text, "%ld", value);
    return setenv(name, text, 1) == 0;
}

static bool set_environment(const lap_queue *queue, unsigned gpu, gpulap_error *error) {
    char alias_folder[PATH_MAX], frozen[PATH_MAX], *search;
    if (!lap_make_pgpu_alias(queue->folder, alias_folder, error))
        return false;
    const char *before = getenv("PATH");
    lap_path(frozen, "%s.frozen", queue->record_path);
    if (asprintf(&search, "%s:%s", alias_folder, before ? before : "/bin:/usr/bin") < 0)
        return lap_fail_on(error, "set", "the job's PATH");
    bool set = setenv("PATH", search, 1) == 0 && set_number("GPU_QUEUE", 1) &&
               set_number("GPU_QUEUE_PID", getpid()) && set_number("GPULAP_GPU", gpu) &&
               setenv("GPU_QUEUE_TURN", queue->record_path, 1) == 0 &&
               setenv("GPU_QUEUE_FROZEN", frozen, 1) == 0;
    free(search);
    return set || lap_fail_on(error, "set", "the job's environment");
}

static void do_without_ceiling(const lap_request *request, const char *reason) {
    if (request->memory_given)
        lap_complain(0, "running without a memory ceiling: %s", reason);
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

static int judge(const lap_request *request, const lap_wrapper *wrapper) {
    const lap_record *record = wrapper->lane.queue->record;
    const char *cgroup = record->description.cgroup;
    if (record->start_errno)
        return cannot_start(request, record->start_errno);
    if (record->cgroup_errno)
        lap_complain(0, "the job ran without a memory ceiling: cannot enter %s: %s", cgroup,
                     strerror(record->cgroup_errno));
    if (record->page.frozen_ns >= GPULAP_SECOND)
        lap_complain(0, "the job was frozen or waiting in turns for %s",
                     lap_show_duration(record->page.frozen_ns).text);
    if (*cgroup && lap_cgroup_ran_out(cgroup))
        return lap_complain(SIGNALLED + SIGKILL,
                            "the job ran out of memory; its ceiling was %" PRIu64 "M (--memory)",
                            request->memory_bytes >> 20);
    if (wrapper->over_budget)
        return lap_complain(OVER_BUDGET, "stopped the job after %s; --budget allows it more",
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

static int run_job(const lap_request *request, const lap_config *config, lap_wrapper *wrapper) {
    lap_queue *queue = wrapper->lane.queue;
    gpulap_error error;
    if (!set_environment(queue, request->gpu, &error)) {
        leave(queue);
        return lap_complain(EXIT_FAILURE, "%s", error.message);
    }
    set_ceiling(request, config->cgroup, queue);
    if (!lap_await_lane(wrapper)) {
        leave(queue);
        return SIGNALLED + wrapper->signal;
    }
    int64_t waited_ns = queue->own->waited_ns;
    lap_see_job_through(wrapper);
    int status = judge(request, wrapper);
    int64_t ran_ns = leave(queue).ran_ns;
    const lap_job_page *page = &queue->record->page;
    lap_past_job past = {{[LAP_ENDED_UNIX_MS] = lap_unix_ms(),
                          [LAP_GPU] = request->gpu,
                          [LAP_EXIT_STATUS] = status,
                          [LAP_WAITED_MS] = waited_ns / GPULAP_MILLISECOND,
                          [LAP_RAN_MS] = ran_ns / GPULAP_MILLISECOND,
                          [LAP_FROZEN_MS] = page->frozen_ns / GPULAP_MILLISECOND,
                          [LAP_TURNS] = (int64_t)page->turns,
                          [LAP_GAVE_WAY] = wrapper->lane.gave_way},
                         lap_class_name(request->kind),
                         request->description.session,
                         request->description.label};
    lap_add_history(&past, wrapper->samples);
    return status;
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
        lap_complain(0, "--alone and --exclusive change nothing: with one lane, a job is alone");
    const char *enclosing = getenv("GPU_QUEUE");
    if (enclosing && *enclosing) {
        execvp(request.command[0], request.command);
        return cannot_start(&request, errno);
    }

    /* Static, so that they take memory only once the job turns. */
    static lap_samples samples[LAP_MEASURE_COUNT];
    lap_queue queue;
    lap_wrapper wrapper = {
        .lane.queue = &queue, .launch.command = request.command, .samples = samples};
    lap_config config;
    gpulap_error error;
    if (!lap_read_config(&config, &error) || !lap_open_queue(&queue, request.gpu, true, &error))
        return lap_complain(EXIT_FAILURE, "%s", error.message);
    lap_watch_signals(&wrapper);
    if (!join(&queue, &request, config.rules, &error))
        return lap_complain(EXIT_FAILURE, "%s", error.message);
    status = run_job(&request, &config, &wrapper);
    die_of_interrupt(&wrapper);
    return status;
}
