#include "cli/bench/lookout.h"

#include "cli/helpers.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 10,
    /* A program that has just ended can hold the GPU up for a moment, as it is cleared away. */
    PROBES = 3,
    SETTLING_NS = 30 * GPULAP_MILLISECOND
};

static void start_helper(lap_lookout *lookout) {
    char path[PATH_MAX];
    int ends[2];
    if (!lap_find_helper(LAP_DOCTOR_HELPER, path) ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    pid_t helper = fork();
    if (helper == 0) {
        int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
        if (setpgid(0, 0) == 0 && dup2(ends[1], STDIN_FILENO) >= 0 &&
            dup2(nowhere, STDOUT_FILENO) >= 0 && dup2(nowhere, STDERR_FILENO) >= 0)
            execl(path, "doctor", "--serve-probes", (char *)NULL);
        _exit(1);
    }
    close(ends[1]);
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = PATIENCE_SECONDS},
               sizeof(struct timeval));
    lookout->helper = LAP_MAX(helper, 0);
    lookout->socket = ends[0];
    if (!lookout->helper)
        close(ends[0]);
}

static void stop_helper(lap_lookout *lookout) {
    if (!lookout->helper)
        return;
    close(lookout->socket);
    kill(lookout->helper, SIGKILL);
    waitpid(lookout->helper, NULL, 0);
    lookout->helper = 0;
}

/* A software device has no card to share, and other programs' load shows as noise. */
static bool probe(lap_lookout *lookout) {
    lap_probe *answer = &lookout->probe;
    if (!lookout->helper)
        return false;
    if (send(lookout->socket, "?", 1, MSG_NOSIGNAL) != 1 ||
        recv(lookout->socket, answer, sizeof *answer, MSG_WAITALL) != sizeof *answer ||
        answer->software || answer->count == 0 || answer->count > LAP_MAX_TRIPS)
        stop_helper(lookout);
    return lookout->helper != 0;
}

static lap_round_trips weigh(lap_lookout *lookout) {
    lap_round_trips trips =
        lap_weigh_trips(lookout->probe.trips_ns, lookout->probe.count, lookout->idle_ns);
    if (trips.median_ns < (lookout->idle_ns > 0 ? lookout->idle_ns : LAP_SLOWEST_IDLE_NS))
        lookout->idle_ns = trips.median_ns;
    return trips;
}

static bool is_held_up(lap_lookout *lookout) {
    for (int tries = 1; probe(lookout); tries++) {
        if (!lap_is_shared(weigh(lookout)))
            return false;
        if (tries == PROBES)
            return true;
        lap_sleep(SETTLING_NS);
    }
    return false;
}

static size_t count_users(const lap_lookout *lookout) {
    lap_reading reading;
    lap_read_open_gpu(&lap_this_system, &lookout->gpu, &reading);
    return reading.user_count;
}

/* The load takes a second to forget a run, so it is read again only while it is in doubt. */
static bool is_busy(lap_lookout *lookout, bool held_up) {
    if (!lookout->before.busy) {
        size_t users = count_users(lookout);
        lookout->users = LAP_MIN(lookout->users, users);
        if (users == lookout->users)
            return false;
    }
    if (held_up ||
        lap_settled_load(&lap_this_system, &lookout->gpu, LAP_BUSY_PERCENT) >= LAP_BUSY_PERCENT)
        return true;
    lookout->users = count_users(lookout);
    return false;
}

void lap_open_lookout(lap_lookout *lookout, unsigned gpu, bool gpu_named) {
    *lookout = (lap_lookout){.gpu_named = gpu_named};
    start_helper(lookout);
    lookout->gpu_count = lap_open_gpu(&lap_this_system, gpu, &lookout->gpu);
    int64_t load = lap_settled_load(&lap_this_system, &lookout->gpu, LAP_BUSY_PERCENT);
    lookout->knows_load = load >= 0;
    lookout->before.busy = load >= LAP_BUSY_PERCENT;
    /* Only the driver can vouch that slow round trips are the device's own. */
    double first_ns = probe(lookout) ? weigh(lookout).median_ns : 0;
    if (first_ns > LAP_SLOWEST_IDLE_NS && !lookout->before.busy &&
        lap_is_that_gpu(&lookout->gpu, lookout->gpu_count, lookout->probe.device) &&
        lap_stays_idle(&lap_this_system, &lookout->gpu))
        lookout->idle_ns = first_ns;
    lookout->before.held_up = is_held_up(lookout);
    lookout->users = count_users(lookout);
}

void lap_close_lookout(lap_lookout *lookout) {
    stop_helper(lookout);
    lap_nvml_close();
}

void lap_look_during_run(lap_lookout *lookout) {
    lap_restraints now = lap_read_restraints(&lookout->gpu);
    lookout->restraints.throttled |= now.throttled;
    lookout->restraints.power_capped |= now.power_capped;
}

void lap_look_after_run(lap_lookout *lookout, lap_side *side) {
    const lap_method *method = &side->method;
    bool by_driver =
        lookout->gpu_named ||
        (!method->software && lap_is_that_gpu(&lookout->gpu, lookout->gpu_count, method->device));
    bool by_trips = lookout->helper && strcmp(lookout->probe.device, method->device) == 0;
    lap_look_during_run(lookout);
    lap_sighting after = {.held_up = by_trips && is_held_up(lookout)};
    after.busy = by_driver && is_busy(lookout, after.held_up);
    bool *conditions = side->runs.items[side->runs.count - 1].conditions;
    conditions[LAP_SHARED] = (by_driver && (lookout->before.busy || after.busy)) ||
                             (by_trips && (lookout->before.held_up || after.held_up));
    conditions[LAP_THROTTLED] = by_driver && lookout->restraints.throttled;
    conditions[LAP_POWER_CAPPED] = by_driver && lookout->restraints.power_capped;
    side->watched = (by_trips && lookout->helper) || (by_driver && lookout->knows_load);
    lookout->before = after;
    lookout->restraints = (lap_restraints){0};
}
