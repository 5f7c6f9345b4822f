#include "queue/classes.h"

#include <string.h>

enum {
    MIDDLE_RANK = 1
};

static const struct {
    const char *name;
    int rank, budget_minutes;
} classes[LAP_CLASS_COUNT] = {
    [LAP_INTERACTIVE] = {"interactive", 0, 5},
    [LAP_TEST] = {"test", 1, 10},
    [LAP_BENCH] = {"bench", 1, 20},
    [LAP_CLIP] = {"clip", 1, 25},
    [LAP_RENDER] = {"render", 1, 25},
    [LAP_TRUTH] = {"truth", 2, 60},
    [LAP_SEARCH] = {"search", 3, 60},
};

const char *lap_class_name(lap_class kind) {
    return classes[kind].name;
}

lap_class lap_class_named(const char *name) {
    for (lap_class kind = 0; name && kind < LAP_CLASS_COUNT; kind++)
        if (strcmp(name, classes[kind].name) == 0)
            return kind;
    return LAP_CLASS_COUNT;
}

int64_t lap_class_budget_ns(lap_class kind) {
    return classes[kind].budget_minutes * LAP_MINUTE;
}

int lap_rank(lap_class kind, lap_move move) {
    return move == LAP_UNMOVED ? classes[kind].rank : MIDDLE_RANK;
}

lap_move lap_move_due(lap_class kind, int64_t ran_ns, int64_t waited_ns, bool has_turned) {
    int rank = classes[kind].rank;
    if (rank > MIDDLE_RANK && waited_ns >= 10 * LAP_MINUTE)
        return LAP_AGED;
    if (rank < MIDDLE_RANK && !has_turned && ran_ns >= 5 * GPULAP_SECOND)
        return LAP_UNPACED;
    return rank < MIDDLE_RANK && ran_ns >= LAP_MINUTE ? LAP_LONG : LAP_UNMOVED;
}
