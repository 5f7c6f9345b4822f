#include "queue/cycles.h"

#include "base/memory.h"
#include "queue/nesting.h"
#include "queue/notices.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int count_jobs_holding(const lap_want *wants, size_t count, uint32_t card) {
    int jobs = 0;
    for (size_t index = 0; index < count; index++) {
        bool is_new = wants[index].held_card == card;
        for (size_t earlier = 0; is_new && earlier < index; earlier++)
            is_new = wants[earlier].job != wants[index].job;
        jobs += is_new;
    }
    return jobs;
}

/* Drops each want that is met in time, since a job that keeps it waiting will end. */
static size_t keep_the_stuck(lap_want *wants, size_t count) {
    for (size_t index = 0; index < count;) {
        if (count_jobs_holding(wants, count, wants[index].wanted_card) >= wants[index].blockers) {
            index++;
        } else {
            wants[index] = wants[--count];
            index = 0;
        }
    }
    return count;
}

/* Any order will do, so long as all agree on it. */
static int by_failing_first(const void *a, const void *b) {
    const lap_want *first = a, *second = b;
    return first->job != second->job ? (first->job < second->job) - (first->job > second->job)
                                     : (int)first->wanted_card - (int)second->wanted_card;
}

/* The shortest cycle from that want. `before` has a place for each want, and `line` too. */
static size_t trace(const lap_want *wants, size_t count, size_t start, size_t *before, size_t *line,
                    unsigned gpus[LAP_MAX_GPUS]) {
    for (size_t index = 0; index < count; index++)
        before[index] = SIZE_MAX;
    size_t reached = 0, visited = 0;
    line[reached++] = before[start] = start;
    for (; visited < reached && wants[line[visited]].wanted_card != wants[start].held_card;
         visited++) {
        for (size_t next = 0; next < count; next++) {
            if (before[next] != SIZE_MAX ||
                wants[next].held_card != wants[line[visited]].wanted_card)
                continue;
            before[next] = line[visited];
            line[reached++] = next;
        }
    }
    if (visited == reached)
        return 0;
    size_t length = 1;
    for (size_t at = line[visited]; at != start; at = before[at])
        length++;
    for (size_t step = length, at = line[visited]; step-- > 0; at = before[at])
        if (step < LAP_MAX_GPUS)
            gpus[step] = wants[at].held_gpu;
    return LAP_MIN(length, LAP_MAX_GPUS);
}

/* One failure may end several cycles, so they are broken one at a time. */
size_t lap_find_cycle(lap_want *wants, size_t count, lap_want own, unsigned gpus[LAP_MAX_GPUS]) {
    count = keep_the_stuck(wants, count);
    if (count == 0)
        return 0;
    qsort(wants, count, sizeof *wants, by_failing_first);
    size_t *room = calloc(2 * count, sizeof *room), length = 0, first = 0;
    unsigned found[LAP_MAX_GPUS];
    while (room && first < count &&
           !(wants[first].may_fail &&
             (length = trace(wants, count, first, room, room + count, found))))
        first++;
    free(room);
    if (!length || by_failing_first(&wants[first], &own) != 0)
        return 0;
    memcpy(gpus, found, length * sizeof *gpus);
    return length;
}

static lap_notice as_notice(lap_want want) {
    uint64_t rest = want.held_gpu << 8 | (unsigned)want.blockers << 1 | want.may_fail;
    return (lap_notice){LAP_WANTS, want.wanted_card, want.job,
                        rest << LAP_TOPIC_BITS | want.held_card, 0};
}

static lap_want as_want(lap_notice notice) {
    uint64_t rest = notice.value >> LAP_TOPIC_BITS;
    return (lap_want){.job = notice.author,
                      .held_card = LAP_LOW_BITS(notice.value, LAP_TOPIC_BITS),
                      .wanted_card = notice.topic,
                      .held_gpu = (unsigned)(rest >> 8),
                      .blockers = (int)LAP_LOW_BITS(rest >> 1, 7),
                      .may_fail = rest & 1};
}

static lap_want want_of(const lap_enclosing_job *job, const lap_queue *queue) {
    return (lap_want){job->author, job->card_id,    queue->card.id,
                      job->gpu,    queue->blockers, queue->own->state == LAP_WAITING};
}

static bool describe(const unsigned *gpus, size_t length, gpulap_error *error) {
    char text[sizeof error->message] = "";
    for (size_t step = 1, used = 0; step < length && used < sizeof text; step++)
        used += (size_t)snprintf(text + used, sizeof text - used, ", whose job waits for GPU %u",
                                 gpus[(step + 1) % length]);
    return lap_fail(error, GPULAP_ERROR_LIMIT,
                    "nested jobs wait for each other in a cycle: this one holds GPU %u and waits "
                    "for GPU %u%s; take GPUs in the same order everywhere",
                    gpus[0], gpus[1 % length], text);
}

bool lap_check_for_cycle(lap_queue *queue, gpulap_error *error) {
    const lap_enclosing_jobs *jobs = lap_find_enclosing_jobs();
    if (jobs->count == 0)
        return true;
    int board = queue->card.board;
    /* Where another queue holds the card or is due it, any one holder keeps this waiting. */
    int blockers = !lap_is_waiter(queue->own)            ? 0
                   : lap_card_is_contended(&queue->card) ? 1
                                                         : queue->table->rules.lanes;
    if (blockers != queue->blockers) {
        queue->blockers = blockers;
        lap_retract_notices(board, LAP_WANTS);
        for (size_t index = 0; blockers && index < jobs->count; index++)
            lap_post_notice(board, as_notice(want_of(&jobs->items[index], queue)));
    }
    size_t length = 0;
    unsigned gpus[LAP_MAX_GPUS];
    for (size_t index = 0; blockers && !length && index < jobs->count; index++) {
        LAP_ARRAY(lap_want) wants = {0};
        lap_notice notice;
        lap_notice_reader all = lap_read_notices(board, LAP_WANTS, LAP_ANY_TOPIC);
        for (lap_want *want; lap_next_notice(&all, &notice);)
            if ((want = LAP_PUSH(&(gpulap_allocator){0}, wants)))
                *want = as_want(notice);
        lap_want own = want_of(&jobs->items[index], queue);
        length = wants.items ? lap_find_cycle(wants.items, wants.count, own, gpus) : 0;
        free(wants.items);
    }
    return !length || describe(gpus, length, error);
}
