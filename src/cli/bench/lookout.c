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
    SETTLING_NS = 30 * GPULAP_MILLISECOND,
    USE_INTERVAL_NS = 200 * GPULAP_MILLISECOND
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
    return lap_weigh_and_learn(lookout->probe.trips_ns, lookout->probe.count, &lookout->idle_ns);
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
    lap_gpu_reading reading;
    lap_read_gpu_users(&lap_this_system, lookout->gpu, &reading);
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
        lap_settled_load(&lap_this_system, lookout->gpu, LAP_BUSY_PERCENT) >= LAP_BUSY_PERCENT)
        return true;
    lookout->users = count_users(lookout);
    return false;
}

/* Takes a first reading of a GPU that was not the one watched. */
static void turn_to(lap_lookout *lookout, const lap_gpu *gpu) {
    int64_t load = lap_settled_load(&lap_this_system, gpu, LAP_BUSY_PERCENT);
    lookout->gpu = gpu;
    lookout->knows_load = load >= 0;
    lookout->before.busy = load >= LAP_BUSY_PERCENT;
    lookout->users = count_users(lookout);
}

static const lap_gpu *gpu_of_helper(const lap_lookout *lookout) {
    lap_sought_device device = {.name = lookout->probe.device};
    if (!lookout->helper)
        return NULL;
    lap_note_use(&lap_this_system, &lookout->gpus, lookout->helper, 0, &device);
    return lap_only_gpu(&lookout->gpus, &device);
}

void lap_open_lookout(lap_lookout *lookout, unsigned gpu, bool gpu_named) {
    *lookout = (lap_lookout){.gpu_named = gpu_named};
    start_helper(lookout);
    lap_open_gpus(&lap_this_system, &lookout->gpus);
    double first_ns = probe(lookout) ? weigh(lookout).median_ns : 0;
    lookout->probed_gpu = gpu_of_helper(lookout);
    if (gpu_named ? gpu < lookout->gpus.count : lookout->probed_gpu != NULL)
        turn_to(lookout, gpu_named ? &lookout->gpus.items[gpu] : lookout->probed_gpu);
    /* Only the driver can say whether slow round trips are the device's own. Without its word they
     * can show a rival that comes later, but cannot rule one out. */
    if (first_ns > LAP_SLOWEST_IDLE_NS) {
        const lap_gpu *probed = lookout->probed_gpu;
        lookout->trips_in_doubt =
            !probed || lap_settled_load(&lap_this_system, probed, INT64_MAX) < 0;
        if (lookout->trips_in_doubt ||
            (!lookout->before.busy && lap_stays_idle(&lap_this_system, probed)))
            lookout->idle_ns = first_ns;
    }
    lookout->before.held_up = is_held_up(lookout);
}

void lap_close_lookout(lap_lookout *lookout) {
    stop_helper(lookout);
    lap_nvml_close();
}

void lap_look_during_run(lap_lookout *lookout) {
    for (size_t number = 0; number < lookout->gpus.count; number++) {
        lap_restraints now = lap_read_restraints(&lookout->gpus.items[number]);
        lookout->restraints[number].throttled |= now.throttled;
        lookout->restraints[number].power_capped |= now.power_capped;
    }
    if (lookout->gpu_named || lap_now() < lookout->use_due_ns)
        return;
    lap_note_use(&lap_this_system, &lookout->gpus, getpid(), lookout->helper, &lookout->device);
    lookout->use_due_ns = lap_now() + USE_INTERVAL_NS;
}

void lap_look_after_run(lap_lookout *lookout, lap_side *side) {
    const lap_timing_method *method = &side->method;
    lap_look_during_run(lookout);
    lookout->device.name = method->device;
    lookout->device.software = method->software;
    const lap_gpu *used = lap_only_gpu(&lookout->gpus, &lookout->device);
    const lap_gpu *gpu = lookout->gpu_named ? lookout->gpu : used;
    if (gpu && gpu != lookout->gpu)
        turn_to(lookout, gpu);
    /* The helper may be on a twin of the run's card. */
    bool by_trips = lookout->helper && strcmp(lookout->probe.device, method->device) == 0 &&
                    (!gpu || !lookout->probed_gpu || gpu == lookout->probed_gpu);
    lap_rival_signs after = {.held_up = by_trips && is_held_up(lookout)};
    after.busy = gpu ? is_busy(lookout, after.held_up) : lookout->before.busy;
    lap_restraints restraints =
        gpu ? lookout->restraints[gpu - lookout->gpus.items] : (lap_restraints){0};
    bool *conditions = side->runs.items[side->runs.count - 1].conditions;
    conditions[LAP_SHARED] |= (gpu && (lookout->before.busy || after.busy)) ||
                              (by_trips && (lookout->before.held_up || after.held_up));
    conditions[LAP_THROTTLED] = restraints.throttled;
    conditions[LAP_POWER_CAPPED] = restraints.power_capped;
    side->watched |=
        (by_trips && lookout->helper && !lookout->trips_in_doubt) || (gpu && lookout->knows_load);
    lookout->before = after;
    memset(lookout->restraints, 0, sizeof lookout->restraints);
    lookout->device = (lap_sought_device){0};
}
