#include "cli/queue/wrapper.h"

#include "base/platform.h"
#include "cli/queue/common.h"
#include "cli/stopping.h"
#include "console/complaints.h"
#include "queue/cycles.h"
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
    lap_withdraw_from_card(&lane->queue->card);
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

/* Blocks until there may be news. Another user cannot send it, so in line for the card this sleeps
 * on that, and hears signals in between. */
static void listen_for_news(lap_wrapper *wrapper) {
    lap_card *card = &wrapper->lane.queue->card;
    siginfo_t heard;
    struct timespec patience = {.tv_nsec = card->waiting ? 0 : LOOK_NS};
    int number = sigtimedwait(&wrapper->watched, &heard, &patience);
    if (number < 0 && card->waiting)
        lap_await_card(card);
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

/* Also where nobody is watching: the user's own status lists no job to explain this wait. */
static void tell_of_holder(lap_wrapper *wrapper) {
    const lap_queue *queue = wrapper->lane.queue;
    lap_card_holder holder;
    bool is_held = !wrapper->told_of_holder && lap_find_card_holder(&queue->card, &holder);
    /* A waiter that is slow to wake looks like a program with a lock of its own, but not for long.
     */
    if (!is_held || !wrapper->stranger_since_ns)
        wrapper->stranger_since_ns = is_held ? lap_now() : 0;
    if (!is_held || (holder.uid < 0 && lap_now() - wrapper->stranger_since_ns < GPULAP_SECOND))
        return;
    wrapper->told_of_holder = true;
    lap_complain(0, "waiting for GPU %u, held by %s; with --no-queue a job starts without waiting",
                 queue->gpu, lap_show_holder(holder).text);
}

static lap_wait_ending wait_in_line(lap_wrapper *wrapper, gpulap_error *error) {
    lap_queue *queue = wrapper->lane.queue;
    for (bool told = false, first = true;; first = false) {
        bool holds = lap_tend_lane(&wrapper->lane);
        if (!lap_check_for_cycle(queue, error))
            return LAP_IN_CYCLE;
        if (holds)
            return LAP_GOT_LANE;
        if (lap_is_admitted(&wrapper->admission, queue))
            return LAP_WITHIN_HOLDER;
        if (first)
            lap_shed_startup_pages();
        if (lap_now() - queue->own->changed_ns >= GPULAP_SECOND) {
            tell_of_holder(wrapper);
            if (!told && (queue->table->paused || !wrapper->told_of_holder) &&
                isatty(STDERR_FILENO))
                lap_complain(0, queue->table->paused ? "the queue is paused; see gpulap resume"
                                                     : "waiting for the GPU; see gpulap status");
            told = true;
        }
        listen_for_news(wrapper);
        if (wrapper->signal)
            return LAP_SIGNALLED;
    }
}

lap_wait_ending lap_await_lane(lap_wrapper *wrapper, gpulap_error *error) {
    lap_wait_ending ending = wait_in_line(wrapper, error);
    lap_stop_asking(&wrapper->admission, wrapper->lane.queue);
    return ending;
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
            wrapper->turns_reported += turn.work_ns >= 0 || turn.longest_ns >= 0;
        } else if (wrapper->turns_sampled + 1 == turns) {
            return; /* It is still being written. */
        }
    }
}

static void sample_return(lap_wrapper *wrapper) {
    int64_t waited_ns = wrapper->lane.queue->own->waited_ns;
    if (waited_ns != wrapper->waited_ns)
        lap_add_samples(&wrapper->samples[LAP_RETURN_WAIT], waited_ns - wrapper->waited_ns, 1);
    wrapper->waited_ns = waited_ns;
}

/* The witness's will. Another user's waiter could not end what is left of the job. */
static void clear_up_if_abandoned(void *user) {
    const lap_queue *queue = user;
    if (!queue->record->emptied)
        lap_clear_job_wholly(queue->record_path);
}

/* The keeper was killed, and the job's first process with it. The witness stays until the rest
 * are gone, in case this process is killed too. */
static void stand_in_for_keeper(lap_wrapper *wrapper, bool adopting, int keeper_status) {
    lap_queue *queue = wrapper->lane.queue;
    queue->record->wait_status = keeper_status;
    if (adopting)
        lap_kill_own_descendants_but(wrapper->witness.process);
    while (!lap_clear_job(queue->record_path) || lap_lifeline_is_held(queue->record_path))
        lap_sleep(10 * GPULAP_MILLISECOND);
    lap_dismiss_witness(&wrapper->witness);
    if (adopting)
        lap_end_own_descendants();
}

void lap_see_job_through(lap_wrapper *wrapper) {
    lap_queue_lane *lane = &wrapper->lane;
    lap_queue *queue = lane->queue;
    /* Children from before a shell's exec are not the job's, and could not be told from it. */
    siginfo_t child;
    bool adopting = waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0 &&
                    prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
    queue->record->page.last_turn_ns = lap_now();
    wrapper->waited_ns = queue->own->waited_ns;
    lap_call_witness_with_will(
        &wrapper->witness,
        (lap_will){{queue->file, queue->card.file}, clear_up_if_abandoned, queue});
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
        listen_for_news(wrapper);
        sample_turns(wrapper);
        /* The witness then exits while the keeper does, and not after it. */
        bool emptied = queue->record->emptied;
        if (emptied)
            lap_dismiss_witness(&wrapper->witness);
        if (waitpid(keeper, &status, emptied ? 0 : WNOHANG) != 0)
            break;
        if (lap_tend_lane(lane)) {
            sample_return(wrapper);
            enforce_budget(wrapper);
            lap_admit_descendants(&wrapper->admission, queue, keeper);
        }
        /* One that has started is never the one to give up, but others must know of its wait. */
        lap_check_for_cycle(queue, &(gpulap_error){0});
        if (lap_now() >= wrapper->kill_at_ns)
            signal_job(wrapper, SIGKILL, false);
    }
    if (!queue->record->emptied)
        stand_in_for_keeper(wrapper, adopting, status);
    lap_dismiss_witness(&wrapper->witness);
    sample_turns(wrapper);
    lane->frozen.count = 0;
    lap_end_freeze(lane);
}
