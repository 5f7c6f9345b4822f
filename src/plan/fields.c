#include "plan/fields.h"

#include <math.h>
#include <string.h>

static const char *const node_kinds[] = {"compute", "render", "copy", NULL};
static const char *const conditions[] = {"always", "cpu", "gpu", NULL};
static const char *const edge_kinds[] = {"read-after-write", "write-after-write",
                                         "write-after-read", "dependency", NULL};
static const char *const resource_kinds[] = {"buffer", "texture", NULL};
static const char *const origins[] = {"transient", "imported", "frame", "external", NULL};
static const char *const obstacles[] = {"none", "lifetimes-overlap", "textures-differ",
                                        "usages-differ", NULL};
static const char *const accesses[] = {"storage-read",
                                       "storage-write",
                                       "storage-read-write",
                                       "copy-source",
                                       "copy-destination",
                                       "uniform",
                                       "indirect",
                                       "vertex",
                                       "index",
                                       "sampled",
                                       "attachment-loaded",
                                       "attachment-cleared",
                                       "attachment-read-only",
                                       "resolve-target",
                                       NULL};
_Static_assert(LAP_COUNT(accesses) == GPULAP_RESOLVE_TARGET + 2, "each access needs a word");

#define FIELD(owner, name, type)                                                                   \
    { #name, offsetof(owner, name), LAP_FIELD_##type, NULL }
#define WORD(owner, name, words)                                                                   \
    { #name, offsetof(owner, name), LAP_FIELD_WORD, words }

const lap_field lap_node_fields[] = {FIELD(gpulap_plan_node, id, TEXT),
                                     WORD(gpulap_plan_node, kind, node_kinds),
                                     FIELD(gpulap_plan_node, group, TEXT),
                                     WORD(gpulap_plan_node, condition, conditions),
                                     FIELD(gpulap_plan_node, condition_id, TEXT),
                                     FIELD(gpulap_plan_node, publishes, TEXT),
                                     FIELD(gpulap_plan_node, declared, COUNT),
                                     FIELD(gpulap_plan_node, culled, FLAG),
                                     {0}};

const lap_field lap_use_fields[] = {
    FIELD(gpulap_plan_use, resource, INDEX), WORD(gpulap_plan_use, access, accesses), {0}};

const lap_field lap_edge_fields[] = {FIELD(gpulap_plan_edge, from, INDEX),
                                     FIELD(gpulap_plan_edge, resource, INDEX),
                                     WORD(gpulap_plan_edge, kind, edge_kinds),
                                     {0}};

const lap_field lap_resource_fields[] = {FIELD(gpulap_plan_resource, id, TEXT),
                                         WORD(gpulap_plan_resource, kind, resource_kinds),
                                         WORD(gpulap_plan_resource, origin, origins),
                                         FIELD(gpulap_plan_resource, bytes, WIDE),
                                         FIELD(gpulap_plan_resource, first_use, INDEX),
                                         FIELD(gpulap_plan_resource, last_use, INDEX),
                                         FIELD(gpulap_plan_resource, allocation, INDEX),
                                         WORD(gpulap_plan_resource, obstacle, obstacles),
                                         FIELD(gpulap_plan_resource, blocker, INDEX),
                                         {0}};

const lap_field lap_allocation_fields[] = {WORD(gpulap_plan_allocation, kind, resource_kinds),
                                           FIELD(gpulap_plan_allocation, owner, INDEX),
                                           FIELD(gpulap_plan_allocation, transient_count, COUNT),
                                           FIELD(gpulap_plan_allocation, bytes, WIDE),
                                           {0}};

const lap_field lap_memory_fields[] = {FIELD(gpulap_plan_memory, imported_count, COUNT),
                                       FIELD(gpulap_plan_memory, logical_count, COUNT),
                                       FIELD(gpulap_plan_memory, unused_count, COUNT),
                                       FIELD(gpulap_plan_memory, physical_count, COUNT),
                                       FIELD(gpulap_plan_memory, imported_bytes, WIDE),
                                       FIELD(gpulap_plan_memory, logical_bytes, WIDE),
                                       FIELD(gpulap_plan_memory, unused_bytes, WIDE),
                                       FIELD(gpulap_plan_memory, physical_bytes, WIDE),
                                       FIELD(gpulap_plan_memory, lower_bound_bytes, WIDE),
                                       FIELD(gpulap_plan_memory, reuse, REAL),
                                       {0}};

const lap_field lap_workload_fields[] = {
    FIELD(gpulap_workload, commands, WIDE),      FIELD(gpulap_workload, workgroups, WIDE),
    FIELD(gpulap_workload, invocations, WIDE),   FIELD(gpulap_workload, bytes_read, WIDE),
    FIELD(gpulap_workload, bytes_written, WIDE), {0}};

const lap_field lap_run_fields[] = {
    FIELD(lap_graph_run, span, COUNT),        FIELD(lap_graph_run, first, FLAG),
    FIELD(lap_graph_run, control, FLAG),      FIELD(lap_graph_run, compile_ns, WIDE),
    FIELD(lap_graph_run, cpu_ns, WIDE),       FIELD(lap_graph_run, times_nodes, FLAG),
    FIELD(lap_graph_run, passes, COUNT),      FIELD(lap_graph_run, untimed_passes, COUNT),
    FIELD(lap_graph_run, stale_reads, COUNT), {0}};

/* Below 2^62, so that two can be added, and exact in a double. */
static const double widest = 0x1p62 - 512;

lap_field_value lap_get_field(const void *object, const lap_field *field) {
    const void *at = (const char *)object + field->offset;
    switch (field->type) {
    case LAP_FIELD_TEXT:
        return (lap_field_value){.present = *(const char *const *)at != NULL,
                                 .text = *(const char *const *)at};
    case LAP_FIELD_WORD:
        return (lap_field_value){.present = true, .text = field->words[*(const unsigned *)at]};
    case LAP_FIELD_FLAG:
        return (lap_field_value){.present = true, .number = *(const bool *)at};
    case LAP_FIELD_REAL:
        return (lap_field_value){.present = true, .number = *(const double *)at};
    case LAP_FIELD_WIDE:
        return (lap_field_value){.present = true,
                                 .number = fmin((double)*(const uint64_t *)at, widest)};
    default:
        return (lap_field_value){.present = field->type == LAP_FIELD_COUNT ||
                                            *(const uint32_t *)at != GPULAP_NO_INDEX,
                                 .number = *(const uint32_t *)at};
    }
}

static bool set_word(unsigned *at, const char *const *words, const char *text) {
    for (*at = 0; text && words[*at]; ++*at)
        if (strcmp(words[*at], text) == 0)
            return true;
    *at = 0;
    return false;
}

bool lap_set_field(void *object, const lap_field *field, lap_field_value value) {
    void *at = (char *)object + field->offset;
    if (field->type == LAP_FIELD_WORD)
        return set_word(at, field->words, value.text);
    if (field->type == LAP_FIELD_TEXT) {
        *(const char **)at = value.text;
        return value.text || (!value.present && strcmp(field->name, "id") != 0);
    }
    if (field->type == LAP_FIELD_INDEX && !value.present)
        value = (lap_field_value){.present = true, .number = GPULAP_NO_INDEX};
    double most = field->type == LAP_FIELD_WIDE ? widest : UINT32_MAX;
    if (!value.present || value.text || !(value.number >= 0 && value.number <= most))
        return false;
    if (field->type == LAP_FIELD_FLAG)
        *(bool *)at = value.number != 0;
    else if (field->type == LAP_FIELD_REAL)
        *(double *)at = value.number;
    else if (field->type == LAP_FIELD_WIDE)
        *(uint64_t *)at = (uint64_t)value.number;
    else
        *(uint32_t *)at = (uint32_t)value.number;
    return true;
}
