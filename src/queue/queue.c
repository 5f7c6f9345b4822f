#include "queue/queue.h"

#include "base/platform.h"
#include "queue/cgroup.h"
#include "queue/processes.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* How long a lane waits for exiting processes that may not be its job's at all. */
#define STRANGERS_EXIT_NS (5 * GPULAP_SECOND)

/* The number changes with the layout of the table, unless that only grows at its end. */
static const char TABLE_NAME[] = "table.1";

/* Keeps clear of a standard stream that the caller closed, or messages would land in the table. */
static int open_table(const char *path, int flags) {
    int file = open(path, O_RDWR | O_CLOEXEC | flags, 0600);
    if (file < 0 || file > STDERR_FILENO)
        return file;
    int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(file);
    return moved;
}

void lap_choose_queue(lap_queue *queue, unsigned gpu, const char *lock_setting) {
    queue->gpu = gpu;
    queue->folder_id = lap_queue_folder_id(gpu);
    queue->table = NULL;
    queue->own = NULL;
    queue->blockers = 0;
    lap_open_card(&queue->card, gpu, lock_setting, queue->folder_id);
}

bool lap_open_queue(lap_queue *queue, bool make, gpulap_error *error) {
    char path[PATH_MAX];
    if (!lap_find_queue_folder(queue->folder, queue->gpu, error))
        return false;
    lap_path(path, "%s/%s", queue->folder, TABLE_NAME);
    queue->file = open_table(path, 0);
    if (queue->file < 0 && errno == ENOENT) {
        if (!make)
            return true;
        if (!lap_make_queue_folder(queue->folder, error))
            return false;
        queue->file = open_table(path, O_CREAT);
    }
    struct stat about;
    if (queue->file < 0 || fstat(queue->file, &about) != 0 ||
        (about.st_size < (off_t)sizeof(lap_queue_table) &&
         (errno = posix_fallocate(queue->file, 0, sizeof(lap_queue_table))) != 0))
        return lap_fail_on(error, "use", path);
    lap_queue_table *table =
        mmap(NULL, sizeof *table, PROT_READ | PROT_WRITE, MAP_SHARED, queue->file, 0);
    if (table == MAP_FAILED)
        return lap_fail_on(error, "map", path);
    if (table->ticket_count > LAP_MAX_TICKETS || table->session_count > LAP_MAX_TICKETS)
        return lap_fail(error, GPULAP_ERROR_FILE, "%s is damaged; remove it", path);
    queue->table = table;
    queue->card.queue = lap_hash_inode(&about);
    return true;
}

static struct flock byte_lock(short type, off_t byte) {
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

static struct flock ticket_lock(const lap_queue *queue, const lap_ticket *ticket, short type) {
    return byte_lock(type, 1 + (ticket - queue->table->tickets));
}

static bool is_watched(const lap_queue *queue, const lap_ticket *ticket) {
    struct flock lock = ticket_lock(queue, ticket, F_WRLCK);
    return ticket == queue->own || fcntl(queue->file, F_OFD_GETLK, &lock) != 0 ||
           lock.l_type != F_UNLCK;
}

void lap_record_path(const lap_queue *queue, const lap_ticket *ticket, char path[PATH_MAX]) {
    lap_path(path, ticket->namesake ? "%s/turns/%d-%u" : "%s/turns/%d", queue->folder, ticket->pid,
             ticket->namesake);
}

static void remove_ticket(lap_queue *queue, lap_ticket *ticket) {
    char path[PATH_MAX];
    lap_queue_table *table = queue->table;
    lap_record_path(queue, ticket, path);
    if (ticket != queue->own)
        lap_end_turns(path);
    lap_remove_record(path);
    lap_change_state(table, ticket, LAP_FREE, lap_now());
    while (table->ticket_count && table->tickets[table->ticket_count - 1].state == LAP_FREE)
        table->ticket_count--;
}

bool lap_clear_job(const char *record_path) {
    lap_record record;
    lap_read_record(record_path, &record);
    const char *cgroup = record.description.cgroup;
    bool cgroup_clear = !*cgroup || lap_remove_cgroup(cgroup);
    return !lap_kill_orphans(record_path) && cgroup_clear;
}

void lap_clear_job_wholly(const char *record_path) {
    for (int64_t pause_ns = GPULAP_MILLISECOND;
         !lap_clear_job(record_path) || lap_lifeline_is_held(record_path);
         pause_ns = LAP_MIN(2 * pause_ns, 100 * GPULAP_MILLISECOND))
        lap_sleep(pause_ns);
    for (int64_t began_ns = lap_now();
         !lap_await_exits() && lap_now() - began_ns < STRANGERS_EXIT_NS;) {
    }
}

static bool has_started(const lap_ticket *ticket) {
    return ticket->state == LAP_RUNNING || ticket->state == LAP_YIELDED;
}

static bool job_is_gone(const lap_queue *queue, lap_ticket *ticket) {
    if (!ticket->abandoned_ns)
        ticket->abandoned_ns = lap_now();
    char path[PATH_MAX];
    lap_record_path(queue, ticket, path);
    /* What has just been killed is usually gone in a moment. If not, the next sweep looks again. */
    for (int attempt = 0; attempt < 3; attempt++) {
        if (lap_clear_job(path) && !lap_lifeline_is_held(path))
            return lap_await_exits() || lap_now() - ticket->abandoned_ns > STRANGERS_EXIT_NS;
        lap_sleep(GPULAP_MILLISECOND);
    }
    return false;
}

/* Returns whether the ticket's wrapper or keeper is alive. */
static bool sweep_ticket(lap_queue *queue, lap_ticket *ticket) {
    if (is_watched(queue, ticket))
        return true;
    if (!has_started(ticket) || job_is_gone(queue, ticket))
        remove_ticket(queue, ticket);
    return false;
}

void lap_sweep_queue(lap_queue *queue, bool all) {
    LAP_EACH_TICKET (ticket, queue->table)
        if (all ? ticket->state != LAP_FREE : has_started(ticket))
            sweep_ticket(queue, ticket);
}

bool lap_wrapper_is_stopped(const lap_ticket *ticket) {
    lap_process wrapper;
    return lap_read_process(ticket->pid, &wrapper) && lap_is_stopped(&wrapper);
}

static bool is_responsive(void *user, lap_ticket *ticket) {
    lap_queue *queue = user;
    return ticket == queue->own || (sweep_ticket(queue, ticket) && !lap_wrapper_is_stopped(ticket));
}

/* This kind of lock is the process's own: a keeper does not share it with its wrapper. */
lap_queue_moment lap_lock_queue(lap_queue *queue) {
    struct flock lock = byte_lock(F_WRLCK, 0);
    while (fcntl(queue->file, F_SETLKW, &lock) != 0)
        lap_sleep(GPULAP_MILLISECOND);
    return (lap_queue_moment){queue->table, lap_now(), is_responsive, queue};
}

void lap_unlock_queue(lap_queue *queue) {
    struct flock lock = byte_lock(F_UNLCK, 0);
    fcntl(queue->file, F_SETLK, &lock);
}

static lap_ticket *claim_place(lap_queue *queue) {
    lap_queue_table *table = queue->table;
    for (uint32_t index = 0; index < LAP_MAX_TICKETS; index++) {
        lap_ticket *ticket = &table->tickets[index];
        struct flock lock = ticket_lock(queue, ticket, F_WRLCK);
        if (ticket->state == LAP_FREE && fcntl(queue->file, F_OFD_SETLK, &lock) == 0) {
            table->ticket_count = LAP_MAX(table->ticket_count, index + 1);
            return ticket;
        }
    }
    return NULL;
}

bool lap_join_queue(lap_queue *queue, lap_rules rules, lap_class kind, int64_t budget_ns,
                    const lap_description *description, gpulap_error *error) {
    lap_queue_table *table = queue->table;
    table->rules = rules;
    if (table->ticket_count == LAP_MAX_TICKETS)
        lap_sweep_queue(queue, true);
    lap_ticket *own = claim_place(queue);
    if (!own)
        return lap_fail(error, GPULAP_ERROR_LIMIT, "the queue is full: it takes %d jobs",
                        LAP_MAX_TICKETS);
    *own = (lap_ticket){.pid = getpid(),
                        .session = lap_session_index(table, description->session),
                        .kind = kind,
                        .arrival = ++table->counter,
                        .arrived_unix_ms = lap_unix_ms(),
                        .budget_ns = budget_ns,
                        .changed_ns = lap_now()};
    LAP_EACH_TICKET (other, table)
        if (other->state != LAP_FREE && other->pid == own->pid)
            own->namesake = LAP_MAX(own->namesake, other->namesake + 1);
    /* The ticket comes before its files, so that no file is ever without one to remove it. */
    own->state = LAP_WAITING;
    queue->own = own;
    lap_record_path(queue, own, queue->record_path);
    queue->record = lap_create_record(queue->record_path, description, &queue->lifeline, error);
    if (!queue->record)
        lap_leave_queue(queue);
    return queue->record != NULL;
}

void lap_leave_queue(lap_queue *queue) {
    if (queue->own->state != LAP_FREE)
        remove_ticket(queue, queue->own);
}

bool lap_offer_lanes(lap_queue *queue, const lap_queue_moment *view) {
    lap_ticket *chosen[LAP_MAX_LANES];
    bool ours = false;
    for (size_t index = 0, count = lap_next_waiters(view, chosen); index < count; index++) {
        if (chosen[index] == queue->own) {
            ours = true;
        } else if (!chosen[index]->offered_ns) {
            chosen[index]->offered_ns = view->now_ns;
            lap_ring(chosen[index]->pid);
        }
    }
    return ours;
}

void lap_ring_holders(lap_queue *queue) {
    LAP_EACH_TICKET (ticket, queue->table)
        if (ticket != queue->own && ticket->state == LAP_RUNNING)
            lap_ring(ticket->pid);
}

void lap_step_aside(lap_queue *queue, const lap_queue_moment *view, lap_state state) {
    if (queue->own->state == LAP_ENDED || queue->own->state == LAP_FREE)
        return;
    lap_withdraw_from_card(&queue->card);
    lap_release_card(&queue->card);
    lap_change_state(queue->table, queue->own, state, view->now_ns);
    lap_offer_lanes(queue, view);
}
