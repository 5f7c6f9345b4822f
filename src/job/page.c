#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for syscall. */
#include "job/page.h"

#include "base/memory.h"
#include "base/platform.h"

#include <gpulap/frame.h>
#include <signal.h>
#ifdef __linux__
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

static int64_t at_most(int64_t ns, int64_t limit_ns) {
    return ns < 0 ? GPULAP_NO_TIME : LAP_MIN(ns, limit_ns);
}

void lap_page_report(lap_job_page *page, int64_t now_ns, int64_t work_ns, int64_t longest_ns) {
    int64_t unfrozen_ns = now_ns - page->frozen_ns;
    int64_t gap_ns = unfrozen_ns - atomic_exchange(&page->last_turn_ns, unfrozen_ns);
    gap_ns = LAP_MAX(gap_ns, 0);
    work_ns = at_most(work_ns, gap_ns);
    uint64_t number = ++page->turns;
    size_t place = number % LAP_KEPT_TURNS;
    page->reports[place].number = 0;
    page->reports[place].at_ns = now_ns;
    page->reports[place].gap_ns = gap_ns;
    page->reports[place].work_ns = work_ns;
    page->reports[place].longest_ns = at_most(longest_ns, work_ns < 0 ? gap_ns : work_ns);
    page->reports[place].number = number;
    /* The wrapper copies reports for the history, and must do so before they are overwritten. */
    if (number % (LAP_KEPT_TURNS / 2) == 0)
        lap_ring(page->wrapper);
}

bool lap_page_read(const lap_job_page *page, uint64_t number, lap_turn_report *report) {
    size_t place = number % LAP_KEPT_TURNS;
    if (page->reports[place].number != number)
        return false;
    *report = (lap_turn_report){page->reports[place].at_ns, page->reports[place].gap_ns,
                                page->reports[place].work_ns, page->reports[place].longest_ns};
    return page->reports[place].number == number;
}

void lap_ring(int32_t wrapper) {
    if (wrapper > 0)
        kill(wrapper, SIGURG);
}

void lap_page_await_answer(lap_job_page *page, uint32_t seen) {
#ifdef __linux__
    syscall(SYS_futex, &page->answered, FUTEX_WAIT, seen, &(struct timespec){.tv_sec = 1}, NULL, 0);
#else
    if (page->answered == seen)
        lap_sleep(GPULAP_MILLISECOND);
#endif
}

void lap_page_answer(lap_job_page *page, uint32_t asked) {
    if (atomic_exchange(&page->answered, asked) == asked)
        return;
#ifdef __linux__
    syscall(SYS_futex, &page->answered, FUTEX_WAKE, INT32_MAX, NULL, NULL, 0);
#endif
}
