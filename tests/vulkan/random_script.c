/* Usage: random_script SEED OPTIONS
 * Prints a script for a rig with those options on the mock driver, and then a jq object that says
 * what it does: its frames, its dispatches, and the microseconds of each row. A barrier follows all
 * work, so none overlaps on one queue. Primary buffers are for simultaneous use only where each
 * family has one queue. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 12,
    FAMILIES = 2, /* Only the first draws. */
    KERNELS = 3,
    LABELS = 9,
    PRIMARIES = 5,
    MAX_ITEMS = 8,
    MAX_DEPTH = 6,
    MAX_ROWS = 4096
};

typedef enum item_kind {
    PUSH,
    POP,
    DISPATCH,
    COPY,
    RENDER,
    EXECUTE_OWN,    /* A secondary buffer that only this primary runs, and only once. */
    EXECUTE_SHARED, /* One for simultaneous use. It is one row, and so holds one kernel. */
    KINDS
} item_kind;

typedef struct item {
    item_kind kind;
    int which, micros;
    const struct buffer *called;
} item;

typedef struct buffer {
    char name[8];
    item items[MAX_ITEMS];
    int count;
    bool shared, pending;
    int least_depth, most_depth; /* Of its labels, counted from where it begins. */
} buffer;

typedef struct family {
    buffer primaries[PRIMARIES], own[PRIMARIES], shared[KERNELS];
} family;

typedef struct labels {
    int names[MAX_DEPTH + MAX_ITEMS], depth;
} labels;

static int queues_in_family = 2;
static family families[FAMILIES];
static labels open_labels[2 * FAMILIES];
static struct {
    char path[128];
    long micros;
} rows[MAX_ROWS];
static long dispatches;
static uint64_t state;

static int below(int limit) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (int)((state >> 33) % limit);
}

static void add_item(buffer *to, item_kind kind, int which, const buffer *called) {
    to->items[to->count++] = (item){kind, which, 1 + below(50), called};
}

static void print_buffer(const char *level, const buffer *printed) {
    printf("%s:%s%s [ ", level, printed->name, printed->shared ? ",shared" : "");
    for (const item *at = printed->items; at < printed->items + printed->count; at++) {
        if (at->kind == PUSH)
            printf("push:g%d ", at->which);
        else if (at->kind == POP)
            printf("pop ");
        else if (at->kind == DISPATCH)
            printf("run:k%d,%d ", at->which, at->micros);
        else if (at->kind == COPY)
            printf("copy:%d ", at->micros);
        else if (at->kind == RENDER)
            printf("render [ draw:sky,%d ] ", at->micros);
        else
            printf("execute:%s ", at->called->name);
    }
    printf("] ");
}

static void start_buffer(buffer *made, char letter, int in_family, int index, bool shared) {
    *made = (buffer){{letter, (char)('0' + in_family), (char)('0' + index)}, .shared = shared};
}

static void record_shared(int in_family, int kernel) {
    buffer *made = &families[in_family].shared[kernel];
    start_buffer(made, 's', in_family, kernel, true);
    for (int count = below(3); count > 0; count--)
        add_item(made, DISPATCH, kernel, NULL);
    print_buffer("secondary", made);
}

/* It closes the labels that it opens. */
static const buffer *record_own(int in_family, int index) {
    buffer *made = &families[in_family].own[index];
    start_buffer(made, 'o', in_family, index, false);
    int depth = 0;
    for (int left = below(MAX_ITEMS + 1); left > 0; left--) {
        item_kind kind = below(in_family == 0 ? RENDER + 1 : RENDER);
        if ((kind == POP && depth == 0) || depth + 1 >= left)
            kind = depth > 0 ? POP : DISPATCH;
        depth += (kind == PUSH) - (kind == POP);
        add_item(made, kind, below(kind == PUSH ? LABELS : KERNELS), NULL);
    }
    print_buffer("secondary", made);
    return made;
}

static void record_primary(int in_family, int index) {
    buffer *made = &families[in_family].primaries[index];
    start_buffer(made, 'p', in_family, index, queues_in_family == 1 && below(2));
    bool may_execute_own = !made->shared;
    int depth = 0;
    for (int left = below(MAX_ITEMS + 1); left > 0; left--) {
        item_kind kind = below(KINDS);
        if ((kind == RENDER && in_family != 0) || (kind == EXECUTE_OWN && !may_execute_own))
            kind = DISPATCH;
        may_execute_own &= kind != EXECUTE_OWN;
        int which = below(kind == PUSH ? LABELS : KERNELS);
        const buffer *called = kind == EXECUTE_OWN      ? record_own(in_family, index)
                               : kind == EXECUTE_SHARED ? &families[in_family].shared[which]
                                                        : NULL;
        add_item(made, kind, which, called);
        depth += (kind == PUSH) - (kind == POP);
        made->least_depth = depth < made->least_depth ? depth : made->least_depth;
        made->most_depth = depth > made->most_depth ? depth : made->most_depth;
    }
    print_buffer("primary", made);
}

static void record_some(int in_family, int round) {
    bool all = round == 0 || below(4) == 0;
    printf("queue:%d ", queues_in_family * in_family);
    if (all && round > 0 && below(2))
        printf("reset_pool ");
    for (int kernel = 0; all && kernel < KERNELS; kernel++)
        record_shared(in_family, kernel);
    for (int index = 0; index < PRIMARIES; index++) {
        families[in_family].primaries[index].pending = false;
        if (all || below(3) == 0)
            record_primary(in_family, index);
    }
}

static void add_time(const labels *under, const char *name, int micros) {
    char path[sizeof rows->path];
    size_t length = 0;
    for (int level = 0; level < under->depth; level++)
        length += snprintf(path + length, sizeof path - length, "g%d/", under->names[level]);
    snprintf(path + length, sizeof path - length, "%s", name);
    size_t row = 0;
    while (rows[row].micros && strcmp(rows[row].path, path) != 0)
        row++;
    memcpy(rows[row].path, path, sizeof path);
    rows[row].micros += micros;
}

static void account(const buffer *run, labels *open) {
    for (const item *at = run->items; at < run->items + run->count; at++) {
        dispatches += at->kind == DISPATCH;
        if (at->kind == PUSH)
            open->names[open->depth++] = at->which;
        else if (at->kind == POP)
            open->depth--;
        else if (at->called)
            account(at->called, open);
        else if (at->kind == DISPATCH)
            add_time(open, (char[]){'k', (char)('0' + at->which), 0}, at->micros);
        else
            add_time(open, at->kind == COPY ? "copy" : "render", at->micros);
    }
}

/* A label that is opened again, while it is open from an earlier submit, passes for a leak. */
static bool reopens(const buffer *run, const labels *open) {
    for (const item *at = run->items; at < run->items + run->count; at++) {
        if (at->called && reopens(at->called, open))
            return true;
        for (int level = 0; at->kind == PUSH && level < open->depth; level++)
            if (open->names[level] == at->which)
                return true;
    }
    return false;
}

static bool may_submit(const buffer *run, const labels *open) {
    return (run->shared || !run->pending) && open->depth + run->least_depth >= 0 &&
           open->depth + run->most_depth <= MAX_DEPTH && !reopens(run, open);
}

static void submit_some(bool gated) {
    int queue = below(FAMILIES * queues_in_family);
    printf("queue:%d %s", queue, gated ? "gated " : "");
    printf("%s", below(4) ? "" : "batches ");
    printf("%ssubmit:", below(4) ? "" : "signalling ");
    const char *comma = "";
    for (int tries = below(5); tries > 0; tries--) {
        buffer *chosen = &families[queue / queues_in_family].primaries[below(PRIMARIES)];
        if (!may_submit(chosen, &open_labels[queue]))
            continue;
        chosen->pending = true;
        printf("%s%s", comma, chosen->name);
        comma = ",";
        account(chosen, &open_labels[queue]);
    }
    printf(" [ run:k0,1 ] ");
    account(&(buffer){.items = {{DISPATCH, 0, 1, NULL}}, .count = 1}, &open_labels[queue]);
}

int main(int argc, char **argv) {
    state = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
    if (argc > 2 && strstr(argv[2], "one_queue"))
        queues_in_family = 1;
    for (int round = 0; round < ROUNDS; round++) {
        for (int in_family = 0; in_family < FAMILIES; in_family++)
            record_some(in_family, round);
        int submits = 1 + below(6), gated = below(2 * submits);
        for (int submit = 0; submit < submits; submit++)
            submit_some(submit == gated);
        printf("%s%s ", gated < submits ? "open_gate " : "", below(2) ? "wait_all" : "device_idle");
    }
    printf("\n{frames: %d, dispatches: %ld, micros: {", ROUNDS, dispatches);
    for (size_t row = 0; rows[row].micros; row++)
        printf("%s\"%s\": %ld", row ? ", " : "", rows[row].path, rows[row].micros);
    printf("}}\n");
    return EXIT_SUCCESS;
}
