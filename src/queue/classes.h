/* The classes of job, and how a job's rank and budget change with time. */
#ifndef LAP_QUEUE_CLASSES_H
#define LAP_QUEUE_CLASSES_H

#include <gpulap/base.h>

#define LAP_MINUTE (60 * GPULAP_SECOND)

typedef enum lap_class {
    LAP_INTERACTIVE,
    LAP_TEST,
    LAP_BENCH,
    LAP_CLIP,
    LAP_RENDER,
    LAP_TRUTH,
    LAP_SEARCH,
    LAP_CLASS_COUNT
} lap_class;

/* Why a job has moved to the middle rank. */
typedef enum lap_move {
    LAP_UNMOVED,
    LAP_LONG,
    LAP_UNPACED,
    LAP_AGED
} lap_move;

const char *lap_class_name(lap_class kind);
/* LAP_CLASS_COUNT for NULL or an unknown name. */
lap_class lap_class_named(const char *name);
int64_t lap_class_budget_ns(lap_class kind);

/* Lower goes first. */
int lap_rank(lap_class kind, lap_move move);
lap_move lap_move_due(lap_class kind, int64_t ran_ns, int64_t waited_ns, bool has_turned);

#endif
