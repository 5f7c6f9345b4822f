/* The right to a GPU among queues: those of different users, or one whose folder was removed and
 * the one that replaced it. A queue's holders have the card between them.
 *
 * It is locks on the GPU's device node. Without a node they go on the board, where only queues
 * that were given the same folder meet. */
#ifndef LAP_QUEUE_CARD_H
#define LAP_QUEUE_CARD_H

#include "queue/files.h"
#include "queue/order.h"

#include <fcntl.h>
#include <sys/types.h>

/* No GPU program opens a node with this flag, so it marks the queue's own descriptors. */
#define LAP_CARD_FLAG O_APPEND

typedef struct lap_card {
    int file;        /* -1 if the LOCK setting is off. */
    int board;       /* For notices that concern no one node: "/", or the folder of LOCK's files. */
    bool is_node;    /* If not, the queue takes no turns with other users. */
    bool refused;    /* There is a node, but it cannot be locked. */
    char note[256];  /* The node's path, or else why there is none. */
    uint32_t id;     /* The same in each process that opens this card. */
    uint32_t queue;  /* Tells the caller's queue from others. For the caller to set. */
    uint32_t author; /* Of this process's notices. */
    bool waiting;    /* It is in line. */
    lap_card_place place;
    int64_t pause_ns;
} lap_card;

/* `setting` is LOCK's, and `folder_id` is from lap_queue_folder_id. It stays open. */
void lap_open_card(lap_card *card, unsigned gpu, const char *setting, uint32_t folder_id);

static inline uint32_t lap_card_topic(const lap_card *card) {
    return card->is_node ? 0 : card->id;
}

/* Fails if another queue holds the card or has waited longer. The caller then has a place in line,
 * which it keeps by trying again, at least each second, until it takes the card or withdraws.
 * `shared` is its queue's, under that one's lock: through it the next waiter inherits the place. */
bool lap_take_card(lap_card *card, lap_card_place *shared);
void lap_withdraw_from_card(lap_card *card);

/* For one in line. Blocks until it is worth trying again, or SIGURG comes, or 50 ms have passed.
 * From a process that starts no thread itself, and has SIGURG blocked. */
void lap_await_card(lap_card *card);

/* From the process that took it, or from a fork of that. */
void lap_release_card(const lap_card *card);

/* Whether anyone is in line, the caller too. */
bool lap_card_is_contended(const lap_card *card);

typedef struct lap_card_holder {
    int64_t uid; /* -1 for a program that locks the node by itself. */
    pid_t pid;   /* Of its gpulap run; 0 if that cannot be seen from here. */
} lap_card_holder;

/* Whether another queue, or another program, holds it. Not for a holder. */
bool lap_find_card_holder(const lap_card *card, lap_card_holder *holder);

#endif
