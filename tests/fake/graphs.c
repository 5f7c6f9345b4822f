#include "graphs.h"

#include "library/inspector.h"
#include "profiler/graph_hooks.h"
#include "program.h"

#include <string.h>

const gpulap_plan *make_plan(const char *id, const char *letters, uint32_t resources) {
    static const char *const resource_ids[] = {"p", "q", "r", "s"};
    const uint64_t bytes = 8 << 20;
    uint32_t count = (uint32_t)strlen(letters);
    lap_plan *plan =
        lap_plan_create(&counted_allocator, (lap_plan_sizes){.nodes = count,
                                                             .resources = resources,
                                                             .allocations = resources,
                                                             .text = 2 * (size_t)count});
    plan->public.id = id;
    plan->public.scheduled_count = count;
    plan->public.compile_ns = MS;
    plan->public.total.physical_bytes = resources * bytes;
    for (size_t node = 0; node < count; node++) {
        plan->text[2 * node] = letters[node];
        plan->nodes[node] = (gpulap_plan_node){.id = &plan->text[2 * node],
                                               .kind = letters[node] == 'K' ? GPULAP_KIND_COPY
                                                                            : GPULAP_KIND_COMPUTE};
    }
    for (uint32_t index = 0; index < resources; index++)
        plan->resources[index] = (gpulap_plan_resource){
            .id = resource_ids[index],
            .bytes = bytes,
            .last_use = count - 1,
            .obstacle = index == 1 ? GPULAP_TEXTURES_DIFFER : GPULAP_LIFETIMES_OVERLAP,
            .blocker = index ? 0 : GPULAP_NO_INDEX};
    return &plan->public;
}

static int64_t node_cpu_ns(const void *work, uint32_t node) {
    return ((const script *)work)->gpu_ns[node] == SKIP ? GPULAP_NO_TIME : 10 * US;
}

static void run_node(void *encoder, const gpulap_plan *plan, uint32_t index, int64_t ns) {
    const gpulap_plan_node *node = gpulap_plan_node_at(plan, index);
    if (node->kind == GPULAP_KIND_COPY)
        begin_scope(encoder, GPULAP_KIND_COPY, node->id);
    else
        begin_pass(encoder, GPULAP_KIND_COMPUTE, node->id, false);
    lap_mark_node(profiler, encoder, index);
    fake_work(encoder, ns, NULL);
    if (node->kind == GPULAP_KIND_COPY)
        end_scope(encoder, GPULAP_KIND_COPY);
    else
        end_pass(encoder);
}

gpulap_encoding_id run_graph(gpulap_observer observer, const gpulap_plan *plan, script work) {
    static uint64_t newest_run;
    void *encoder = fake_encoder();
    lap_stamping stamping = lap_begin_graph(profiler, encoder, plan->id, UINT32_MAX);
    for (uint32_t node = 0; node < plan->scheduled_count; node++) {
        if (work.gpu_ns[node] != SKIP)
            run_node(encoder, plan, node, work.gpu_ns[node]);
    }
    lap_graph_run run = {.plan = plan,
                         .first = plan->number > newest_run,
                         .compile_ns = plan->compile_ns,
                         .cpu_ns = work.cpu_ns ? work.cpu_ns : 100 * US,
                         .times_nodes = true};
    newest_run = LAP_MAX(newest_run, plan->number);
    if (!observer.inspector)
        observer.inspector = gpulap_profiler_inspector(profiler);
    lap_node_times nodes = {&work, node_cpu_ns};
    lap_observe_run(observer, &run, nodes, stamping.reason);
    lap_end_graph(profiler, encoder, &run, nodes);
    submit(encoder);
    return (gpulap_encoding_id){{observer.inspector, run.observer}, run.number};
}
