/* Blocks that are kept for reuse, so that a frame which makes and drops the same objects as the
 * last allocates nothing. Any thread. */
#ifndef LAP_CAPTURE_SPARES_H
#define LAP_CAPTURE_SPARES_H

/* The first member of such a block. */
typedef struct lap_spare {
    struct lap_spare *next;
} lap_spare;

/* NULL if the list has none. */
void *lap_take_spare(lap_spare **list);
void lap_keep_spare(lap_spare **list, lap_spare *block);

#endif
