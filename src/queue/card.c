/* A holder posts LAP_HOLDS and then looks for another queue's, so of two at once, one or both step
 * back. It also has a shared flock on the node. That keeps out a program that uses flock itself,
 * and gives waiters something to sleep on. */
#include "queue/card.h"

#include "base/platform.h"
#include "queue/nodes.h"
#include "queue/notices.h"
#include "queue/proxy.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define LONGEST_SLEEP_NS (50 * GPULAP_MILLISECOND)

/* LAP_WAITS has the millisecond when the wait began, and above it the second when the waiter last
 * looked. Both wrap. */
enum {
    SINCE_BITS = 30,
    RENEWED_BITS = LAP_VALUE_BITS - SINCE_BITS
};

static bool open_node(lap_card *card, unsigned gpu, const char *setting) {
    char path[PATH_MAX];
    if (*setting ? !lap_path(path, "%s%u", setting, gpu) : !lap_find_node("", gpu, path)) {
        snprintf(card->note, sizeof card->note, "GPU %u has no device node", gpu);
        return false;
    }
    struct stat about;
    struct flock trial = {.l_type = F_RDLCK, .l_len = 1};
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY | LAP_CARD_FLAG);
    if (file < 0 || fstat(file, &about) != 0 || fcntl(file, F_OFD_GETLK, &trial) != 0) {
        snprintf(card->note, sizeof card->note, "cannot lock %.180s: %s", path, strerror(errno));
        card->refused = true;
        if (file >= 0)
            close(file);
        return false;
    }
    snprintf(card->note, sizeof card->note, "%.255s", path);
    card->file = lap_move_past_scripts(file);
    card->id = LAP_LOW_BITS(lap_hash_inode(&about), LAP_TOPIC_BITS);
    return true;
}

/* All who share these cards can open it, and nobody can lock a folder for writing. */
static int open_board(const char *setting) {
    char folder[PATH_MAX];
    const char *slash = strrchr(setting, '/');
    lap_path(folder, "%.*s/", slash ? (int)(slash - setting) : 0, setting);
    return open(folder, O_RDONLY | O_CLOEXEC | O_DIRECTORY);
}

void lap_open_card(lap_card *card, unsigned gpu, const char *setting, uint32_t folder_id) {
    *card = (lap_card){.file = -1,
                       .board = open_board(setting),
                       .note = "the LOCK setting is off",
                       .id = LAP_LOW_BITS(folder_id, LAP_TOPIC_BITS),
                       .author = lap_new_author()};
    if (strcmp(setting, "off") == 0)
        return;
    card->is_node = open_node(card, gpu, setting);
    if (!card->is_node)
        card->file = card->board;
}

static uint32_t queue_of(const lap_card *card) {
    return LAP_LOW_BITS(card->queue, LAP_AUTHOR_BITS);
}

static bool post(const lap_card *card, lap_notice_kind kind, uint32_t author, uint64_t value) {
    return lap_post_notice(card->file, (lap_notice){kind, lap_card_topic(card), author, value, 0});
}

static lap_notice_reader notices_on(const lap_card *card, lap_notice_kind kind) {
    return lap_read_notices(card->file, kind, lap_card_topic(card));
}

static bool find_other_queue(const lap_card *card, lap_notice *notice) {
    for (lap_notice_reader all = notices_on(card, LAP_HOLDS); lap_next_notice(&all, notice);)
        if (notice->author != queue_of(card) || notice->value != geteuid())
            return true;
    return false;
}

/* A waiter that has stopped looking is passed over, as it is within a queue. */
static bool is_awake(const lap_notice *waiter, int64_t now_unix_ms) {
    /* One second more, since it may have looked after the clock was read here. */
    uint64_t next_second = (uint64_t)now_unix_ms / 1000 + 1;
    return LAP_LOW_BITS(next_second - (waiter->value >> SINCE_BITS), RENEWED_BITS) <=
           1 + LAP_OFFER_NS / GPULAP_SECOND;
}

static bool came_first(const lap_notice *waiter, const lap_card *card) {
    uint64_t lead_ms =
        LAP_LOW_BITS((uint64_t)card->place.since_unix_ms - waiter->value, SINCE_BITS);
    return lead_ms ? lead_ms >> (SINCE_BITS - 1) == 0 : waiter->author < card->author;
}

/* One that is not in line is behind all who are. */
static bool has_waiter_ahead(const lap_card *card) {
    int64_t now_unix_ms = lap_unix_ms();
    lap_notice waiter;
    for (lap_notice_reader all = notices_on(card, LAP_WAITS); lap_next_notice(&all, &waiter);)
        if (is_awake(&waiter, now_unix_ms) && (!card->waiting || came_first(&waiter, card)))
            return true;
    return false;
}

bool lap_card_is_contended(const lap_card *card) {
    return card->waiting || has_waiter_ahead(card);
}

static void stay_in_line(lap_card *card, lap_card_place *shared) {
    int64_t now_unix_ms = lap_unix_ms();
    lap_card_place *place = &card->place;
    bool is_kept =
        (uint64_t)(now_unix_ms - shared->renewed_unix_ms) <= LAP_OFFER_NS / GPULAP_MILLISECOND;
    if (!card->waiting)
        place->since_unix_ms = is_kept ? shared->since_unix_ms : now_unix_ms;
    else if (now_unix_ms / 1000 != place->renewed_unix_ms / 1000)
        lap_retract_notices(card->file, LAP_WAITS);
    card->waiting = true;
    place->renewed_unix_ms = now_unix_ms;
    *shared = *place;
    uint64_t since = LAP_LOW_BITS((uint64_t)place->since_unix_ms, SINCE_BITS);
    post(card, LAP_WAITS, card->author, since | (uint64_t)now_unix_ms / 1000 << SINCE_BITS);
}

static void leave_line(lap_card *card) {
    if (card->waiting)
        lap_retract_notices(card->file, LAP_WAITS);
    card->waiting = false;
    card->pause_ns = 0;
}

static bool is_refusal(int cause) {
    return cause == EAGAIN || cause == EACCES;
}

bool lap_take_card(lap_card *card, lap_card_place *shared) {
    if (card->file < 0)
        return true;
    lap_notice other;
    lap_notice_reader holders = notices_on(card, LAP_HOLDS);
    if (lap_proxy_is_waiting() && !lap_next_notice(&holders, &other)) {
        stay_in_line(card, shared);
        return false;
    }
    lap_dismiss_proxy();
    if (has_waiter_ahead(card) ||
        (card->is_node && flock(card->file, LOCK_SH | LOCK_NB) != 0 && is_refusal(errno)) ||
        (!post(card, LAP_HOLDS, queue_of(card), geteuid()) && is_refusal(errno)) ||
        find_other_queue(card, &other)) {
        stay_in_line(card, shared);
        lap_release_card(card);
        return false;
    }
    post(card, LAP_NAMES_HOLDER, queue_of(card), 0);
    *shared = (lap_card_place){0};
    leave_line(card);
    return true;
}

void lap_withdraw_from_card(lap_card *card) {
    lap_dismiss_proxy();
    if (card->waiting)
        lap_release_card(card);
    leave_line(card);
}

void lap_release_card(const lap_card *card) {
    if (card->file < 0)
        return;
    lap_retract_notices(card->file, LAP_NAMES_HOLDER);
    lap_retract_notices(card->file, LAP_HOLDS);
    if (card->is_node)
        flock(card->file, LOCK_UN);
}

static void interrupt(int number) {
    (void)number;
}

static sigset_t only_ring(void) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, SIGURG);
    return only;
}

/* flock has no time limit of its own, so a timer's signal ends it. */
static bool lock_within(int file, long ns) {
    timer_t timer;
    struct sigevent ring = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGURG};
    if (timer_create(CLOCK_MONOTONIC, &ring, &timer) != 0)
        return true;
    struct sigaction before;
    sigset_t only = only_ring();
    sigaction(SIGURG, &(struct sigaction){.sa_handler = interrupt}, &before);
    timer_settime(timer, 0, &(struct itimerspec){{.tv_nsec = ns}, {.tv_nsec = ns}}, NULL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    bool interrupted = flock(file, LOCK_EX) != 0 && errno == EINTR;
    sigprocmask(SIG_BLOCK, &only, NULL);
    timer_delete(timer);
    sigaction(SIGURG, &before, NULL);
    return !interrupted;
}

/* A shared lock is refused only by an exclusive one, which no queue keeps for longer than it takes
 * to wake. */
static bool is_locked_by_a_program(const lap_card *card) {
    for (int attempt = 0; attempt < 3; attempt++) {
        if (flock(card->file, LOCK_SH | LOCK_NB) == 0 || !is_refusal(errno)) {
            flock(card->file, LOCK_UN);
            return false;
        }
        lap_sleep(GPULAP_MILLISECOND);
    }
    return true;
}

/* Where flock does not block, as while the card is free but due to another, pauses grow instead. */
void lap_await_card(lap_card *card) {
    if (lap_has_proxy()) {
        sigset_t ring = only_ring();
        sigtimedwait(&ring, NULL, &(struct timespec){.tv_nsec = LONGEST_SLEEP_NS});
        return;
    }
    if (card->pause_ns)
        lap_sleep(card->pause_ns);
    bool seems_free = !card->is_node || lock_within(card->file, LONGEST_SLEEP_NS);
    int64_t longer_ns = 2 * card->pause_ns + GPULAP_MILLISECOND / 10;
    card->pause_ns = seems_free ? LAP_MIN(longer_ns, LONGEST_SLEEP_NS) : 0;
    if (!seems_free && is_locked_by_a_program(card))
        lap_start_proxy(card->file);
}

bool lap_find_card_holder(const lap_card *card, lap_card_holder *holder) {
    lap_notice held, name;
    *holder = (lap_card_holder){.uid = -1};
    if (!find_other_queue(card, &held))
        return card->is_node && (lap_has_proxy() || is_locked_by_a_program(card));
    if (held.value < UINT32_MAX)
        holder->uid = (int64_t)held.value;
    for (lap_notice_reader all = notices_on(card, LAP_NAMES_HOLDER); lap_next_notice(&all, &name);)
        holder->pid = name.author == held.author ? name.pid : holder->pid;
    return true;
}
