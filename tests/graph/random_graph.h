/* Seeded random graphs of compute nodes over transient buffers, and simple, slow yardsticks for
 * their memory that share no code with the planner. */
#ifndef RANDOM_GRAPH_H
#define RANDOM_GRAPH_H

#include <gpulap/graph.h>

enum {
    RANDOM_MAX_READS = 3,
    RANDOM_STYLES = 4 /* A seed's remainder by this picks its style. */
};

extern const char *const random_style_names[RANDOM_STYLES];

/* Most nodes write a new buffer, and one in eight overwrites an old one. */
typedef struct random_node {
    uint32_t write, read_count, reads[RANDOM_MAX_READS];
} random_node;

typedef struct random_graph {
    uint32_t node_count, buffer_count;
    random_node *nodes;
    uint64_t *sizes; /* From 1 kB to 1 MB. */
    gpulap_resource *handles;
} random_graph;

/* With a count of 0, has from 10 to 500 nodes. Exits when out of memory. */
random_graph random_graph_make(uint32_t seed, uint32_t node_count);
void random_graph_free(random_graph *made);

/* Fills in the handles. Exits on failure, as the next does. */
void random_graph_add_buffers(const random_graph *made, gpulap_graph *graph);
/* Fills in the node's id and uses, and adds it. `output` is an optional import that it updates. */
void random_graph_add_node(const random_graph *made, gpulap_graph *graph, uint32_t index,
                           gpulap_node_descriptor node, const gpulap_resource *output);
/* Both of those, for nodes that do nothing. */
void random_graph_declare(const random_graph *made, gpulap_graph *graph);

/* Whether the second node, declared later, must follow the first. */
bool random_nodes_conflict(const random_node *first, const random_node *second);
/* What waves and the smallest free buffer would take. */
uint64_t random_graph_luma_bytes(const random_graph *made);
/* The sum over k of the largest k-th biggest buffer live at once, in the plan's order. */
uint64_t random_graph_lower_bound(const random_graph *made, const gpulap_plan *plan);

#endif
