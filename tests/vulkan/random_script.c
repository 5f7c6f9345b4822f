/* Usage: random_script SEED
 * Prints a script for the mock driver, and then a line of JSON that says what it does: its frames,
 * its dispatches, and the microseconds of each row. A barrier follows all work, so none overlaps
 * on one queue. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 12,
    FAMILIES = 2, /* Each has two queues. Only the first draws. */
    QUEUES = 2 * FAMILIES,
    SECONDARIES = 3,
    PRIMARIES = 5,
    LABELS = 9,
    MAX_ITEMS = 8,
    MAX_DEPTH = 6,
    MAX_ROWS = 4096
};

typedef struct item {
    enum {
        PUSH,
        POP,
        DISPATCH,
        COPY,
        RENDER,
        EXECUTE,
        KINDS
    } kind;
    int which, micros;
} item;

typedef struct buffer {
    item items[MAX_ITEMS];
    int count;
    bool shared;
    int least_depth, most_depth; /* Of its labels, counted from where it begins. */
    bool pending;
} buffer;

typedef struct labels {
    int names[MAX_DEPTH + 2 * MAX_ITEMS], depth;
} labels;

static buffer secondaries[FAMILIES][SECONDARIES], primaries[FAMILIES][PRIMARIES];
static labels open_labels[QUEUES];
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

static void print_item(item printed, int family) {
    if (printed.kind == PUSH)
        printf("push:g%d ", printed.which);
    else if (printed.kind == POP)
        printf("pop ");
    else if (printed.kind == DISPATCH)
        printf("run:k%d,%d ", printed.which, printed.micros);
    else if (printed.kind == COPY)
        printf("copy:%d ", printed.micros);
    else if (printed.kind == RENDER)
        printf("render [ draw:sky,%d ] ", printed.micros);
    else
        printf("execute:s%d%d ", family, printed.which);
}

/* A secondary buffer executes no other, and closes the labels that it opens. A primary executes
 * each at most once, since the second run would overwrite the stamps of the first. */
static void invent(buffer *made, int family, bool secondary, bool draws) {
    *made = (buffer){.shared = secondary || below(3) == 0};
    bool executed[SECONDARIES] = {false};
    int depth = 0;
    for (int tries = below(MAX_ITEMS + 1); tries > 0; tries--) {
        item next = {.kind = below(KINDS)};
        next.which = below(next.kind == PUSH ? LABELS : SECONDARIES);
        next.micros = 1 + below(50);
        if ((next.kind == RENDER && !draws) || (next.kind == EXECUTE && executed[next.which]))
            next.kind = DISPATCH;
        if (secondary && (next.kind == EXECUTE || next.kind == RENDER ||
                          (next.kind == POP && depth == 0) || depth + 1 >= tries))
            next.kind = depth > 0 ? POP : DISPATCH;
        if (next.kind == EXECUTE)
            executed[next.which] = true;
        depth += (next.kind == PUSH) - (next.kind == POP);
        made->least_depth = depth < made->least_depth ? depth : made->least_depth;
        made->most_depth = depth > made->most_depth ? depth : made->most_depth;
        made->items[made->count++] = next;
    }
    printf("%s [ ", made->shared ? ",shared" : "");
    for (int index = 0; index < made->count; index++)
        print_item(made->items[index], family);
    printf("] ");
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

static void account(const buffer *run, int queue) {
    labels *own = &open_labels[queue];
    for (const item *at = run->items; at < run->items + run->count; at++) {
        char kernel[] = {'k', (char)('0' + at->which), 0};
        dispatches += at->kind == DISPATCH;
        if (at->kind == PUSH)
            own->names[own->depth++] = at->which;
        else if (at->kind == POP)
            own->depth--;
        else if (at->kind == EXECUTE)
            account(&secondaries[queue / 2][at->which], queue);
        else
            add_time(own,
                     at->kind == DISPATCH ? kernel
                     : at->kind == COPY   ? "copy"
                                          : "render",
                     at->micros);
    }
}

/* A label that is opened again, while it is open from an earlier submit, passes for a leak. */
static bool reopens(const buffer *run, int queue) {
    const labels *own = &open_labels[queue];
    for (const item *at = run->items; at < run->items + run->count; at++) {
        if (at->kind == EXECUTE && reopens(&secondaries[queue / 2][at->which], queue))
            return true;
        for (int level = 0; at->kind == PUSH && level < own->depth; level++)
            if (own->names[level] == at->which)
                return true;
    }
    return false;
}

static void record_some(int family, bool all) {
    printf("queue:%d ", 2 * family);
    if (all && below(2))
        printf("%s", primaries[family]->count ? "reset_pool " : "");
    for (int index = 0; all && index < SECONDARIES; index++) {
        printf("secondary:s%d%d", family, index);
        invent(&secondaries[family][index], family, true, false);
    }
    for (int index = 0; index < PRIMARIES; index++) {
        primaries[family][index].pending = false;
        if (!all && below(3))
            continue;
        printf("primary:p%d%d", family, index);
        invent(&primaries[family][index], family, false, family == 0);
    }
}

/* One queue of each family is used in a round, since a buffer on two at once has no times. */
static void submit_some(int queue, bool gated) {
    printf("queue:%d %s%s%ssubmit:", queue, gated ? "gated " : "", below(4) ? "" : "batches ",
           below(4) ? "" : "signalling ");
    const char *comma = "";
    for (int tries = below(5); tries > 0; tries--) {
        int index = below(PRIMARIES), depth = open_labels[queue].depth;
        buffer *chosen = &primaries[queue / 2][index];
        if ((chosen->pending && !chosen->shared) || depth + chosen->least_depth < 0 ||
            depth + chosen->most_depth > MAX_DEPTH || reopens(chosen, queue))
            continue;
        chosen->pending = true;
        printf("%sp%d%d", comma, queue / 2, index);
        comma = ",";
        account(chosen, queue);
    }
    printf(" [ run:k0,1 ] ");
    account(&(buffer){{{DISPATCH, 0, 1}}, .count = 1}, queue);
}

int main(int argc, char **argv) {
    state = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int family = 0; family < FAMILIES; family++)
            record_some(family, round == 0 || below(4) == 0);
        int second = below(2), submits = 1 + below(6), gated = below(2 * submits);
        for (int submit = 0; submit < submits; submit++)
            submit_some(2 * below(FAMILIES) + second, submit == gated);
        printf("%s%s ", gated < submits ? "open_gate " : "", below(2) ? "wait_all" : "device_idle");
    }
    printf("\n{frames: %d, dispatches: %ld, micros: {", ROUNDS, dispatches);
    for (size_t row = 0; rows[row].micros; row++)
        printf("%s\"%s\": %ld", row ? ", " : "", rows[row].path, rows[row].micros);
    printf("}}\n");
    return EXIT_SUCCESS;
}
