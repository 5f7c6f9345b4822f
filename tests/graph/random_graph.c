#include "random_graph.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SKEWED_SIZES = 1,
    NEARBY_READS = 2,
    NEARBY = 16,
    LEAST_WORDS = 250,
    MOST_WORDS = 250000
};

const char *const random_style_names[RANDOM_STYLES] = {
    "even sizes, reads of any earlier buffer", "mostly small, reads of any earlier buffer",
    "even sizes, reads of the last 16", "mostly small, reads of the last 16"};

typedef struct lifetime {
    uint32_t first, last;
} lifetime;

static void *zeros(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block)
        exit(1);
    return block;
}

static uint32_t below(uint64_t *state, uint32_t limit) {
    uint64_t mixed = *state += UINT64_C(0x9E3779B97F4A7C15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94D049BB133111EB);
    return (uint32_t)((mixed >> 32) % limit);
}

static bool reads(const random_node *node, uint32_t buffer) {
    for (uint32_t at = 0; at < node->read_count; at++)
        if (node->reads[at] == buffer)
            return true;
    return false;
}

static uint64_t pick_size(uint64_t *state, bool skewed) {
    uint32_t most = skewed ? MOST_WORDS >> below(state, 10) : MOST_WORDS;
    return 4 * (uint64_t)(LEAST_WORDS + below(state, most - LEAST_WORDS + 1));
}

random_graph random_graph_make(uint32_t seed, uint32_t node_count) {
    uint64_t state = seed;
    random_graph made = {.node_count = node_count ? node_count : 10 + below(&state, 491)};
    made.nodes = zeros(made.node_count, sizeof *made.nodes);
    made.sizes = zeros(made.node_count, sizeof *made.sizes);
    made.handles = zeros(made.node_count, sizeof *made.handles);
    for (random_node *node = made.nodes; node < made.nodes + made.node_count; node++) {
        uint32_t known = made.buffer_count;
        uint32_t reach = seed & NEARBY_READS && known > NEARBY ? NEARBY : known;
        node->write = known && below(&state, 8) == 0 ? known - 1 - below(&state, reach) : known;
        if (node->write == known)
            made.sizes[made.buffer_count++] = pick_size(&state, seed & SKEWED_SIZES);
        for (uint32_t tries = known ? below(&state, RANDOM_MAX_READS + 1) : 0; tries; tries--) {
            uint32_t buffer = known - 1 - below(&state, reach);
            if (buffer != node->write && !reads(node, buffer))
                node->reads[node->read_count++] = buffer;
        }
    }
    return made;
}

void random_graph_free(random_graph *made) {
    free(made->nodes);
    free(made->sizes);
    free(made->handles);
}

static void require(const gpulap_error *error) {
    if (error->status != GPULAP_OK) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
}

void random_graph_add_buffers(const random_graph *made, gpulap_graph *graph) {
    for (uint32_t index = 0; index < made->buffer_count; index++) {
        char id[16];
        snprintf(id, sizeof id, "b%u", index);
        gpulap_buffer_descriptor buffer = {
            .id = id, .size = made->sizes[index], .usage = WGPUBufferUsage_Storage};
        gpulap_error error;
        made->handles[index] = gpulap_graph_add_buffer(graph, &buffer, &error);
        require(&error);
    }
}

void random_graph_add_node(const random_graph *made, gpulap_graph *graph, uint32_t index,
                           gpulap_node_descriptor node, const gpulap_resource *output) {
    const random_node *wanted = &made->nodes[index];
    char id[16];
    snprintf(id, sizeof id, "n%u", index);
    gpulap_use uses[RANDOM_MAX_READS + 2] = {{made->handles[wanted->write], GPULAP_STORAGE_WRITE}};
    node.id = id;
    node.uses = uses;
    node.use_count = 1;
    for (uint32_t at = 0; at < wanted->read_count; at++)
        uses[node.use_count++] =
            (gpulap_use){made->handles[wanted->reads[at]], GPULAP_STORAGE_READ};
    if (output)
        uses[node.use_count++] = (gpulap_use){*output, GPULAP_STORAGE_READ_WRITE};
    gpulap_error error;
    gpulap_graph_add_node(graph, &node, &error);
    require(&error);
}

void random_graph_declare(const random_graph *made, gpulap_graph *graph) {
    random_graph_add_buffers(made, graph);
    for (uint32_t index = 0; index < made->node_count; index++)
        random_graph_add_node(made, graph, index, (gpulap_node_descriptor){0}, NULL);
}

bool random_nodes_conflict(const random_node *first, const random_node *second) {
    return first->write == second->write || reads(first, second->write) ||
           reads(second, first->write);
}

static lifetime *lifetimes_for(const random_graph *made, const uint32_t *order) {
    lifetime *lives = zeros(made->node_count, sizeof *lives);
    for (uint32_t place = made->node_count; place-- > 0;)
        lives[made->nodes[order[place]].write].first = place;
    for (uint32_t place = 0; place < made->node_count; place++) {
        const random_node *node = &made->nodes[order[place]];
        lives[node->write].last = place;
        for (uint32_t at = 0; at < node->read_count; at++)
            lives[node->reads[at]].last = place;
    }
    return lives;
}

static uint32_t *order_in_waves(const random_graph *made) {
    uint32_t *depths = zeros(made->node_count, sizeof *depths);
    for (uint32_t second = 0; second < made->node_count; second++)
        for (uint32_t first = 0; first < second; first++)
            if (depths[first] >= depths[second] &&
                random_nodes_conflict(&made->nodes[first], &made->nodes[second]))
                depths[second] = depths[first] + 1;
    uint32_t *order = zeros(made->node_count, sizeof *order);
    for (uint32_t depth = 0, count = 0; count < made->node_count; depth++)
        for (uint32_t node = 0; node < made->node_count; node++)
            if (depths[node] == depth)
                order[count++] = node;
    free(depths);
    return order;
}

uint64_t random_graph_luma_bytes(const random_graph *made) {
    uint32_t *order = order_in_waves(made), count = 0;
    lifetime *lives = lifetimes_for(made, order);
    struct {
        uint64_t size;
        uint32_t last;
    } *slots = zeros(made->node_count, sizeof *slots);
    for (uint32_t place = 0; place < made->node_count; place++) {
        uint32_t buffer = made->nodes[order[place]].write, best = count;
        if (lives[buffer].first != place)
            continue;
        for (uint32_t slot = 0; slot < count; slot++)
            if (slots[slot].last < place && (best == count || slots[slot].size < slots[best].size))
                best = slot;
        count += best == count;
        slots[best].last = lives[buffer].last;
        if (slots[best].size < made->sizes[buffer])
            slots[best].size = made->sizes[buffer];
    }
    uint64_t total = 0;
    while (count)
        total += slots[--count].size;
    free(slots);
    free(lives);
    free(order);
    return total;
}

static int falling(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first < second) - (first > second);
}

uint64_t random_graph_lower_bound(const random_graph *made, const gpulap_plan *plan) {
    uint32_t *order = zeros(made->node_count, sizeof *order);
    for (uint32_t place = 0; place < made->node_count; place++)
        order[place] = gpulap_plan_node_at(plan, place)->declared;
    lifetime *lives = lifetimes_for(made, order);
    uint64_t *live = zeros(2 * (size_t)made->node_count, sizeof *live), total = 0;
    uint64_t *largest = live + made->node_count;
    for (uint32_t place = 0; place < made->node_count; place++) {
        size_t count = 0;
        for (uint32_t buffer = 0; buffer < made->buffer_count; buffer++)
            if (lives[buffer].first <= place && place <= lives[buffer].last)
                live[count++] = made->sizes[buffer];
        qsort(live, count, sizeof *live, falling);
        for (size_t k = 0; k < count; k++)
            if (live[k] > largest[k]) {
                total += live[k] - largest[k];
                largest[k] = live[k];
            }
    }
    free(live);
    free(lives);
    free(order);
    return total;
}
