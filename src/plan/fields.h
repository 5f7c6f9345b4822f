/* A plan's structs, field by field, under the names that recordings and reports give them. The
 * writer, the reader and the JSON report all go by these tables. */
#ifndef LAP_PLAN_FIELDS_H
#define LAP_PLAN_FIELDS_H

#include "plan/run.h"

typedef enum lap_field_type {
    LAP_FIELD_TEXT, /* Absent if NULL. */
    LAP_FIELD_WORD, /* An enum. */
    LAP_FIELD_FLAG,
    LAP_FIELD_REAL,
    LAP_FIELD_COUNT, /* Of 32 bits. */
    LAP_FIELD_WIDE,  /* Of 64 bits, and never negative. */
    LAP_FIELD_INDEX  /* Absent if GPULAP_NO_INDEX. */
} lap_field_type;

typedef struct lap_field {
    const char *name; /* NULL ends a table. */
    size_t offset;
    lap_field_type type;
    const char *const *words; /* NULL ends them. */
} lap_field;

extern const lap_field lap_node_fields[], lap_use_fields[], lap_edge_fields[],
    lap_resource_fields[], lap_allocation_fields[], lap_memory_fields[], lap_workload_fields[],
    lap_run_fields[];

/* A field's value: `text` for a text or a word, and otherwise `number`. */
typedef struct lap_field_value {
    bool present;
    const char *text;
    double number;
} lap_field_value;

lap_field_value lap_get_field(const void *object, const lap_field *field);

/* The text is borrowed. False if the value does not suit the field. */
bool lap_set_field(void *object, const lap_field *field, lap_field_value value);

#endif
