#include "script.h"

step_kind *step_kinds;

/* Up to the end of the block. Steps are never freed, since some run at exit. */
static step *parse(char **rest) {
    step *first = NULL, *last = NULL;
    for (char *word; (word = strtok_r(NULL, " \n", rest)) && *word != ']';) {
        if (*word == '[' && last) {
            last->block = parse(rest);
            continue;
        }
        step *added = calloc(1, sizeof *added);
        if (!added)
            abort();
        added->name = strsep(&word, ":");
        added->argument = word ? word : "";
        *(last ? &last->next : &first) = added;
        last = added;
    }
    return first;
}

void run_steps(const step *first) {
    for (const step *at = first; at; at = at->next) {
        const step_kind *kind = step_kinds;
        while (kind && strcmp(kind->name, at->name) != 0)
            kind = kind->next;
        long repeats = strtol(at->name, NULL, 10);
        if (kind) {
            kind->run(at);
        } else if (repeats == 0) {
            fprintf(stderr, "no such step: %s\n", at->name);
            _Exit(EXIT_FAILURE);
        }
        while (repeats-- > 0)
            run_steps(at->block);
    }
}

void run_script(const char *text) {
    static char *words;
    static step *script;
    char *rest = words = strdup(text);
    script = parse(&rest);
    setvbuf(stdout, NULL, _IOLBF, 0);
    run_steps(script);
}
