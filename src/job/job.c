#include "job/job.h"

#include "base/platform.h"
#include "job/page.h"
#include "job/pgpu.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A freeze any longer is seen by the first look after it, however often the looks come. */
#define REREAD_NS (10 * GPULAP_MILLISECOND)

/* Kept for the life of the process, as its place in the job is. */
static struct {
    bool queued;
    lap_job_page *page; /* NULL under pgpu. */
    char frozen_path[PATH_MAX];
    _Atomic int64_t read_at_ns, read_ns;
} job;

static lap_job_page *map_page(const char *path) {
    int file = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;
    struct stat about;
    uint64_t magic = 0;
    bool ours = fstat(file, &about) == 0 && about.st_size >= (off_t)sizeof(lap_job_page) &&
                read(file, &magic, sizeof magic) > 0 && magic == LAP_PAGE_MAGIC;
    void *page = ours
                     ? mmap(NULL, sizeof(lap_job_page), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                     : MAP_FAILED;
    close(file);
    return page == MAP_FAILED ? NULL : page;
}

/* A shell may still have the variables of a job that has ended. */
static bool has_outlived_wrapper(void) {
    const char *named = getenv("GPU_QUEUE_PID");
    long pid = named ? strtol(named, NULL, 10) : 0;
    return pid > 0 && pid <= INT32_MAX && kill((pid_t)pid, 0) != 0 && errno == ESRCH;
}

static void read_environment(void) {
    const char *turn = getenv("GPU_QUEUE_TURN"), *frozen = getenv("GPU_QUEUE_FROZEN");
    if (frozen)
        snprintf(job.frozen_path, sizeof job.frozen_path, "%s", frozen);
    if (!turn)
        return;
    job.page = map_page(turn);
    job.queued = job.page || !has_outlived_wrapper();
}

static lap_job_page *find_page(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
    return job.page;
}

bool lap_job_is_ours(void) {
    return find_page() != NULL;
}

bool gpulap_in_job(void) {
    return find_page() || job.queued;
}

void lap_job_report(int64_t work_ns, int64_t longest_ns) {
    if (find_page())
        lap_page_report(job.page, lap_now(), work_ns, longest_ns);
    else if (job.queued)
        lap_pgpu_turn(work_ns, longest_ns);
}

/* Neither a wrapper's death nor the loss of its files ends the wait, or the job would use the GPU
 * without a lane. Whoever clears up after the wrapper ends the job. */
static void ask_wrapper(lap_job_page *page) {
    uint32_t asked = ++page->asked;
    lap_ring(page->wrapper);
    for (uint32_t seen; (int32_t)((seen = page->answered) - asked) < 0 && !page->ending;)
        lap_page_await_answer(page, seen);
}

void gpulap_turn(int64_t work_ns, int64_t longest_ns, gpulap_drain drain) {
    if (!gpulap_in_job())
        return;
    if (job.page) {
        int64_t now_ns = lap_now();
        lap_page_report(job.page, now_ns, work_ns, longest_ns);
        if (now_ns < job.page->give_way_at_ns)
            return;
    }
    if (drain.wait)
        drain.wait(drain.user);
    if (job.page)
        ask_wrapper(job.page);
    else
        lap_pgpu_turn(work_ns, longest_ns);
}

int64_t gpulap_frozen_ns(void) {
    if (find_page())
        return job.page->frozen_ns;
    return *job.frozen_path ? lap_read_frozen_file(job.frozen_path) : 0;
}

uint64_t lap_freeze_mark(void) {
    if (find_page())
        return job.page->freeze_edges;
    if (!*job.frozen_path)
        return 0;
    int64_t now_ns = lap_now();
    if (now_ns - job.read_at_ns >= REREAD_NS) {
        job.read_ns = lap_read_frozen_file(job.frozen_path);
        job.read_at_ns = now_ns;
    }
    return 2 * (uint64_t)job.read_ns;
}
