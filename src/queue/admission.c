#include "queue/admission.h"

#include "queue/notices.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    PLACES = 2
};

typedef struct place {
    int file;
    uint32_t topic;
} place;

static place place_at(const lap_queue *queue, int index) {
    return index ? (place){queue->file, 0}
                 : (place){queue->card.file, lap_card_topic(&queue->card)};
}

static void retract(const lap_queue *queue, lap_notice_kind kind) {
    for (int index = 0; index < PLACES; index++)
        lap_retract_notices(place_at(queue, index).file, kind);
}

/* Each question costs the holder time at every look, so one who can see that it is a stranger to
 * the holders does not ask. */
static bool may_be_within_holder(const lap_admission *admission, const lap_queue *queue) {
    lap_notice holder;
    for (int index = 0; index < PLACES; index++) {
        place at = place_at(queue, index);
        for (lap_notice_reader all = lap_read_notices(at.file, LAP_NAMES_HOLDER, at.topic);
             lap_next_notice(&all, &holder);)
            if (!holder.pid || lap_is_listed(&admission->ancestors, holder.pid))
                return true;
    }
    return false;
}

bool lap_is_admitted(lap_admission *admission, const lap_queue *queue) {
    uint32_t author = queue->card.author;
    if (!admission->ancestors.items)
        admission->ancestors = lap_list_ancestors(getpid());
    admission->asking = admission->asking || may_be_within_holder(admission, queue);
    for (int index = 0; admission->asking && index < PLACES; index++) {
        place at = place_at(queue, index);
        lap_notice answer;
        lap_post_notice(at.file, (lap_notice){LAP_ASKS, at.topic, author, 0, 0});
        for (lap_notice_reader all = lap_read_notices(at.file, LAP_ADMITS, at.topic);
             lap_next_notice(&all, &answer);)
            if (answer.author == author)
                return true;
    }
    return false;
}

void lap_stop_asking(lap_admission *admission, const lap_queue *queue) {
    if (admission->asking)
        retract(queue, LAP_ASKS);
    free(admission->ancestors.items);
    *admission = (lap_admission){0};
}

void lap_admit_descendants(lap_admission *admission, const lap_queue *queue, pid_t keeper) {
    if (!admission->is_named)
        admission->is_named = lap_post_notice(
            queue->file, (lap_notice){LAP_NAMES_HOLDER, 0, queue->card.author, 0, 0});
    bool admitting = false;
    for (int index = 0; index < PLACES; index++) {
        place at = place_at(queue, index);
        lap_notice asker;
        for (lap_notice_reader all = lap_read_notices(at.file, LAP_ASKS, at.topic);
             lap_next_notice(&all, &asker);)
            if (lap_descends_from(asker.pid, keeper))
                admitting |= lap_post_notice(
                    at.file, (lap_notice){LAP_ADMITS, at.topic, asker.author, 0, 0});
    }
    if (admission->admitting && !admitting)
        retract(queue, LAP_ADMITS);
    admission->admitting = admitting;
}
