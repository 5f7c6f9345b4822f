/* What gpulap run is asked to do. */
#ifndef LAP_CLI_QUEUE_REQUEST_H
#define LAP_CLI_QUEUE_REQUEST_H

#include "queue/classes.h"
#include "queue/record.h"

typedef struct lap_request {
    char **command; /* NULL after --help. */
    unsigned gpu;
    lap_class kind;
    int64_t budget_ns;
    uint64_t memory_bytes;
    bool memory_given, alone, unqueued;
    lap_description description;
} lap_request;

/* Returns 0, or complains and returns the exit status. */
int lap_parse_request(lap_request *request, int argc, char **argv);

#endif
