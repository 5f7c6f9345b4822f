/* The programs that these tests record are scripts of plain WebGPU calls, such as
 *
 *     open 10 [ pass:blur submit wait ] release
 *
 * A step may have an argument after a colon, and a block in brackets. A number repeats its block.
 */
#ifndef TEST_SCRIPT_H
#define TEST_SCRIPT_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct step {
    const char *name, *argument; /* The argument is empty if there is none. */
    struct step *block, *next;
} step;

typedef struct step_kind {
    const char *name;
    void (*run)(const step *self);
    struct step_kind *next;
} step_kind;

extern step_kind *step_kinds;

/* Defines a step. Its body follows, and has `self`. */
#define STEP(word)                                                                                 \
    static void step_##word(const step *self);                                                     \
    __attribute__((constructor)) static void register_##word(void) {                               \
        static step_kind kind = {#word, step_##word, NULL};                                        \
        kind.next = step_kinds;                                                                    \
        step_kinds = &kind;                                                                        \
    }                                                                                              \
    static void step_##word(__attribute__((unused)) const step *self)

void run_steps(const step *first);
__attribute__((visibility("default"))) void run_script(const char *text);

static inline int number_in(const step *self) {
    return (int)strtol(self->argument, NULL, 10);
}

#endif
