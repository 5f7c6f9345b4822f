/* The user's settings: KEY=value lines in gpulap/config, under XDG_CONFIG_HOME. */
#ifndef LAP_QUEUE_CONFIG_H
#define LAP_QUEUE_CONFIG_H

#include "queue/files.h"

enum {
    LAP_MAX_LANES = 4
};

/* What all the jobs of a queue must agree on. */
typedef struct lap_rules {
    int32_t lanes;
    bool preempt, by_time_used;
} lap_rules;

typedef struct lap_config {
    lap_rules rules;
    char cgroup[1024]; /* A folder, "off", or empty to look for one. */
    char lock[1024];   /* A path less the GPU's number, "off", or empty for the device's node. */
} lap_config;

/* Without a file, the defaults. */
bool lap_read_config(lap_config *config, gpulap_error *error);

#endif
