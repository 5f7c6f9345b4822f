/* What the queue's commands share. */
#ifndef LAP_CLI_QUEUE_COMMON_H
#define LAP_CLI_QUEUE_COMMON_H

#include "console/json.h"
#include "console/terminal.h"
#include "queue/card.h"

#include <gpulap/base.h>
#include <math.h>

#define LAP_GPU_HELP                                                                               \
    "      --gpu N          which GPU's queue (default: GPULAP_GPU, or the first discrete GPU)\n"
#define LAP_HELP_HELP "  -h, --help           show this help\n"

/* Which options a command takes. Each kind includes those before it. */
typedef enum lap_query_kind {
    LAP_PLAIN,
    LAP_WITH_JSON,
    LAP_WITH_HISTORY
} lap_query_kind;

typedef struct lap_query {
    bool help, json, pace;
    unsigned gpu;
    uint64_t days;
} lap_query;

/* For the commands that take no operand. Prints the help if that is asked for. Returns 0, or
 * complains and returns the exit status. */
int lap_parse_query(lap_query *query, lap_query_kind kind, const char *help, int argc, char **argv);

/* From the option's value; if that is NULL, from the environment, the enclosing job or the machine.
 * Complains. */
bool lap_choose_gpu(const char *option, unsigned *gpu);

/* Whether the command was called as pgpu, whose JSON it then gives. */
bool lap_is_called_pgpu(void);

/* Opens a document on standard output. pgpu's is one line, which scripts search as text. */
lap_json *lap_begin_queue_json(void);
void lap_end_queue_json(lap_json *json);

typedef struct lap_holder_text {
    char user[64]; /* Empty if it is not known. */
    char text[160];
} lap_holder_text;

/* Such as "a job of user ada (pid 812)". */
lap_holder_text lap_show_holder(lap_card_holder holder);

/* Reads digits, and leaves *rest after them. */
bool lap_read_whole(const char *text, uint64_t most, uint64_t *value, const char **rest);

typedef struct lap_duration_text {
    char text[32];
} lap_duration_text;

/* For people, such as 850 ms or 12m05s. A dash if negative. */
lap_duration_text lap_show_duration(int64_t ns);

/* Someone else's text, padded to a column. */
void lap_print_cell(const char *text, size_t width);

/* Someone else's text as a member, with U+FFFD for what is not UTF-8. Null if it is empty. */
void lap_put_foreign_text(lap_json *json, const char *key, const char *text);

static inline void lap_put_milliseconds(lap_json *json, const char *key, int64_t ns) {
    lap_json_real(json, key, ns < 0 ? NAN : (double)ns / GPULAP_MILLISECOND);
}

#endif
