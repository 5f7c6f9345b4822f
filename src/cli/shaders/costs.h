/* The shaders that a recording ran, with the time that each took. */
#ifndef LAP_CLI_SHADERS_COSTS_H
#define LAP_CLI_SHADERS_COSTS_H

#include "report/report.h"

/* Its pointers last as long as the report. */
typedef struct lap_shader_cost {
    const lap_entry *shader;
    /* Of its costliest use. */
    const lap_entry *stage, *pipeline;
    const char *row;
    double costliest;
    size_t row_count;
    bool one_stage; /* Every use is as that type of stage. */
    double share;   /* Of GPU time, taken by the rows that run it; NaN if none has a share. */
    bool estimate;
    bool bound;    /* Some of those rows spend time in other shaders, so its share is less. */
    double weight; /* Its share, if each row's pipelines took equal times. It gives the order. */
    const gpulap_scope_summary *latest; /* The last row that was counted. */
} lap_shader_cost;

/* Starts zeroed, and lies on the heap. */
typedef LAP_ARRAY(lap_shader_cost) lap_shader_costs;

/* Costliest first. False when out of memory. */
bool lap_find_shader_costs(lap_shader_costs *costs, const lap_report *report);

#endif
