/* gpulap demo: a ray tracer that times itself. loop.c, show.c, tracer.c and display.c use the
 * profiler. */
#include "loop.h"
#include "mesh.h"
#include "message.h"
#include "outputs.h"
#include "showcase.h"
#include "snapshot.h"
#include "table.h"

#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

static bool open_device(example_device *gpu) {
    /* The default limits would refuse large meshes that the adapter can hold. */
    WGPULimits limits = {0};
    wgpuAdapterGetLimits(gpu->adapter, &limits);
    WGPUDeviceDescriptor descriptor = {.requiredLimits = &limits};
    /* An adapter without timestamps adds none, and the profiler then uses the fence detail. */
    gpulap_features features;
    gpulap_request_timestamps(gpu->adapter, &descriptor, &features);
    return example_open_device(gpu, descriptor);
}

static bool open_stage(stage *set, scene *world, bool headless) {
    *set = (stage){0};
    example_device *gpu = &set->gpu;
    if (!example_open_instance(gpu))
        return false;
    if (!headless && !window_open(&set->pane, gpu->instance))
        complain("no X11 display, so running headless");
    return example_open_adapter(gpu, set->pane.surface) && open_device(gpu) &&
           stage_furnish(set, world);
}

static bool prepare(stage *set, scene *world, options *chosen) {
    if (!open_stage(set, world, chosen->headless))
        return false;
    options_add_defaults(chosen, set->gpu.software, stage_has_window(set));
    if (!stage_resize(set, chosen->size))
        return false;
    say("%s: %zu triangle%s at %ux%u on %s%s", chosen->mesh ? chosen->mesh : "Generated scene",
        world->triangle_count, world->triangle_count == 1 ? "" : "s", chosen->size.width,
        chosen->size.height, set->gpu.name, set->gpu.software ? ", a software device" : "");
    return true;
}

static bool record(stage *set, const options *chosen, const char *recording) {
    if (stage_has_window(set))
        window_show(&set->pane, chosen->size);
    return loop_run(set, chosen, recording) &&
           (!chosen->png ||
            snapshot_save(&set->gpu, tracer_picture(set->rays), set->size, chosen->png));
}

static int run(scene *world, options *chosen) {
    stage set;
    bool ready = prepare(&set, world, chosen);
    /* From here a signal would leave a file unfinished, or a temporary one behind. */
    loop_catch_signals();
    char temporary[PATH_MAX];
    bool temporary_made = ready && !chosen->recording && outputs_make_temporary(temporary);
    const char *recording = temporary_made ? temporary : chosen->recording;
    bool recorded = ready && recording && record(&set, chosen, recording);
    stage_close(&set);
    /* The table would take a still picture's slices for frames. */
    int status = !recorded ? EXIT_FAILURE : chosen->still ? EXIT_SUCCESS : table_print(recording);
    if (status == EXIT_SUCCESS && chosen->html)
        status = table_save_page(recording, chosen->html);
    if (temporary_made)
        unlink(temporary);
    return status;
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, ""); /* Decides which characters of a file name can be shown. */
    options chosen;
    if (!options_parse(&chosen, argc, argv))
        return EXIT_USAGE;
    if (chosen.help) {
        options_print_help();
        return EXIT_SUCCESS;
    }
    scene world = {0};
    bool loaded = outputs_check(&chosen) &&
                  (chosen.mesh ? mesh_load(&world, chosen.mesh) : showcase_generate(&world));
    int status = loaded ? run(&world, &chosen) : EXIT_FAILURE;
    scene_free(&world);
    return status;
}
