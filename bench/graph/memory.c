/* The memory that random graphs take, against their lower bounds and against luma.gl's rule. */
#include "median.h"
#include "random_graph.h"
#include "stub.h"

#include <stdio.h>

enum {
    MAX_GRAPHS = 1000
};

int main(int argc, char **argv) {
    size_t count = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;
    if (count < 1 || count > MAX_GRAPHS) {
        fputs("Usage: bench-graph-memory GRAPHS_A_STYLE\n", stderr);
        return 2;
    }
    printf("Transient bytes of %zu random graphs a style: median (worst)\n", count);
    puts("  over the bound   over luma.gl's rule");
    for (uint32_t style = 0; style < RANDOM_STYLES; style++) {
        double over_bound[MAX_GRAPHS], over_luma[MAX_GRAPHS];
        for (uint32_t index = 0; index < count; index++) {
            random_graph made = random_graph_make(index * RANDOM_STYLES + style, 0);
            gpulap_graph *graph = gpulap_graph_create(stub_device(), NULL, NULL);
            random_graph_declare(&made, graph);
            if (gpulap_graph_compile(graph, NULL, NULL) != GPULAP_OK)
                exit(1);
            const gpulap_plan *plan = gpulap_graph_plan(graph);
            double bytes = (double)plan->buffers.physical_bytes;
            over_bound[index] = bytes / (double)random_graph_lower_bound(&made, plan);
            over_luma[index] = bytes / (double)random_graph_luma_bytes(&made);
            gpulap_graph_destroy(graph);
            random_graph_free(&made);
        }
        double bound = median(over_bound, count), luma = median(over_luma, count);
        printf("  %.3f (%.3f)    %.3f (%.3f)    %s\n", bound, over_bound[count - 1], luma,
               over_luma[count - 1], random_style_names[style]);
    }
    puts("  Targets: a median of at most 1.10 over the bound, and never above 1 over the rule.");
    return 0;
}
