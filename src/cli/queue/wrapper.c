#include "cli/queue/wrapper.h"

#include "base/platform.h"
#include "cli/queue/common.h"
#include "cli/stopping.h"
#include "console/complaints.h"
#include "queue/footprint.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Whatever is urgent comes with a signal. Looking finds only deadlines and the dead. */
#define LOOK_NS (250 * GPULAP_MILLISECOND)
#define BUDGET_GRACE_NS (15 * GPULAP_SECOND)

static bool is_ignored(int number) {
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void lap_watch_signals(lap_wrapper *wrapper) {
    static const int news[] = {SIGCHLD, SIGURG, SIGCONT};
    static const int orders[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGTSTP};
    sigemptyset(&wrapper->watched);
    for (size_t index = 0; index < LAP_COUNT(news); index++)
        sigaddset(&wrapper->watched, news[index]);
    /* What nohup or a shell has shut out stays shut out. */
    for (size_t index = 0; index < LAP_COUNT(orders); index++)
        if (!is_ignored(orders[index]))
            sigaddset(&wrapper->watched, orders[index]);
    sigset_t blocked = wrapper->watched;
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    sigprocmask(SIG_BLOCK, &blocked, &wrapper->launch.blocked);
    wrapper->launch.ignores_children = signal(SIGCHLD, SIG_DFL) == SIG_IGN;
    wrapper->kill_at_ns = LAP_NEVER;
}

static void signal_job(const lap_wrapper *wrapper, int number, bool group_has_it) {
    if (wrapper->lane.keeper)
        lap_signal_descendants(wrapper->lane.keeper, number, group_has_it ? getpgrp() : 0);
}

static void end_job(lap_wrapper *wrapper, int number, bool group_has_it, int64_t grace_ns) {
    wrapper->lane.queue->record->page.ending = true;
    signal_job(wrapper, number, group_has_it);
    lap_end_freeze(&wrapper->lane);
    int64_t kill_at_ns = lap_now() + grace_ns;
    wrapper->kill_at_ns = LAP_MIN(wrapper->kill_at_ns, kill_at_ns);
}

/* Ctrl-Z. A job that holds a lane keeps it, and is not charged with the time. */
static void suspend(lap_wrapper *wrapper, bool group_has_it) {
    lap_queue_lane *lane = &wrapper->lane;
    bool running = lane->keeper && !lane->frozen_since_ns;
    if (running)
        lap_begin_freeze(lane);
    signal_job(wrapper, SIGTSTP, group_has_it);
    lap_stop_self();
    if (running) {
        int64_t stopped_ns = lap_end_freeze(lane);
        lap_lock_queue(lane->queue);
        lane->queue->own->ran_ns -= stopped_ns;
        lap_unlock_queue(lane->queue);
    }
    if (!lane->frozen.count)
        signal_job(wrapper, SIGCONT, false);
}

static void listen_for(lap_wrapper *wrapper, int64_t ns) {
    siginfo_t heard;
    int number = sigtimedwait(&wrapper->watched, &heard, &(struct timespec){.tv_nsec = ns});
    if (number < 0 || number == SIGCHLD || number == SIGURG)
        return;
    bool group_has_it = number != SIGCONT && lap_group_got_signal(&wrapper->witness, &heard);
    if (number == SIGTSTP) {
        suspend(wrapper, group_has_it);
    } else if (number == SIGCONT) {
        /* A shell's fg continues the whole group, frozen or not. */
        if (wrapper->lane.frozen.count)
            lap_freeze_descendants(wrapper->lane.keeper, &wrapper->lane.frozen);
    } else {
        if (!wrapper->signal) {
            wrapper->signal = number;
            wrapper->from_terminal = group_has_it && heard.si_code == SI_KERNEL;
        }
        end_job(wrapper, number, group_has_it, LAP_GRACE_NS);
    }
}

bool lap_await_lane(lap_wrapper *wrapper) {
    lap_queue *queue = wrapper->lane.queue;
    for (bool told = false, first = true; !lap_tend_lane(&wrapper->lane); first = false) {
        if (first)
            lap_shed_startup_pages();
        if (!told && lap_now() - queue->own->changed_ns >= GPULAP_SECOND) {
            told = true;
            if (isatty(STDERR_FILENO))
                lap_complain(0, queue->table->paused ? "the queue is paused; see gpulap resume"
                                                     : "waiting for the GPU; see gpulap status");
        }
        listen_for(wrapper, LOOK_NS);
        if (wrapper->signal)
            return false;
    }
    return true;
}

static void enforce_budget(lap_wrapper *wrapper) {
    const lap_ticket *own = wrapper->lane.queue->own;
    int64_t ran_ns = lap_ran_ns(own, lap_now());
    if (!wrapper->warned && ran_ns > own->budget_ns) {
        wrapper->warned = true;
        lap_complain(0, "the job is over its budget of %s, and will be stopped at twice that",
                     lap_show_duration(own->budget_ns).text);
    }
    if (wrapper->kill_at_ns == LAP_NEVER && ran_ns >= 2 * own->budget_ns) {
        wrapper->over_budget = true;
        end_job(wrapper, SIGTERM, false, BUDGET_GRACE_NS);
    }
}

static void sample_turns(lap_wrapper *wrapper) {
    const lap_job_page *page = &wrapper->lane.queue->record->page;
    uint64_t turns = page->turns;
    if (turns - wrapper->turns_sampled > LAP_KEPT_TURNS)
        wrapper->turns_sampled = turns - LAP_KEPT_TURNS;
    for (lap_turn_report turn; wrapper->turns_sampled != turns; wrapper->turns_sampled++) {
        if (lap_page_read(page, wrapper->turns_sampled + 1, &turn)) {
            lap_add_samples(&wrapper->samples[LAP_GAP], turn.gap_ns, 1);
            lap_add_samples(&wrapper->samples[LAP_WORK], turn.work_ns, 1);
            lap_add_samples(&wrapper->samples[LAP_LONGEST], turn.longest_ns, 1);
        } else if (wrapper->turns_sampled + 1 == turns) {
            return; /* It is still being written. */
        }
    }
}

/* The keeper was killed, and the job's first process with it. */
static void stand_in_for_keeper(lap_queue *queue, bool adopting, int keeper_status) {
    queue->record->wait_status = keeper_status;
    if (adopting)
        lap_end_own_descendants();
    while (!lap_clear_job(queue->record_path) || lap_lifeline_is_held(queue->record_path))
        lap_sleep(10 * GPULAP_MILLISECOND);
}

void lap_see_job_through(lap_wrapper *wrapper) {
    lap_queue_lane *lane = &wrapper->lane;
    lap_queue *queue = lane->queue;
    /* Children from before a shell's exec are not the job's, and could not be told from it. */
    siginfo_t child;
    bool adopting = waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0 &&
                    prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
    queue->record->page.last_turn_ns = lap_now();
    lap_call_witness(&wrapper->witness);
    pid_t keeper = lap_start_keeper(queue, &wrapper->launch);
    if (keeper < 0) {
        queue->record->start_errno = errno;
        lap_dismiss_witness(&wrapper->witness);
        return;
    }
    lane->keeper = keeper;
    close(queue->lifeline);
    int status = 0;
    for (;;) {
        listen_for(wrapper, LOOK_NS);
        sample_turns(wrapper);
        if (waitpid(keeper, &status, WNOHANG) != 0)
            break;
        if (lap_tend_lane(lane))
            enforce_budget(wrapper);
        if (lap_now() >= wrapper->kill_at_ns)
            signal_job(wrapper, SIGKILL, false);
    }
    lap_dismiss_witness(&wrapper->witness);
    if (!queue->record->emptied)
        stand_in_for_keeper(queue, adopting, status);
    sample_turns(wrapper);
    lane->frozen.count = 0;
    lap_end_freeze(lane);
}
