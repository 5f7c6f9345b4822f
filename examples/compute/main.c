/* Searches a million records on a command graph each frame, and checks the answers on the CPU. */
#include "readback.h"
#include "search.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wgpu.h>

enum {
    FRAMES_IN_FLIGHT = 2
};

#define PATIENCE (120 * GPULAP_SECOND)

static const char usage[] =
    "Usage: compute [OPTION]...\n"
    "  --selectivity SHARE  of the records that match (default 0.05)\n"
    "  --candidates SHARE   of the records that pass the cheap test (default twice that)\n"
    "  --capacity N         matches kept, up to 1000000 (default 100000)\n"
    "  --frames N           default 20\n"
    "  -o, --output FILE    write a recording\n";

typedef struct settings {
    double selectivity, candidates, capacity, frames;
    const char *recording;
} settings;

typedef struct run {
    example_device gpu;
    gpulap_profiler *profiler;
    search job;
    readback ring;
    answer expected, latest;
} run;

static bool parse(const char *text, double least, double most, double *value) {
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && *value >= least && *value <= most &&
           (most <= 1 || *value == floor(*value));
}

static bool read_settings(int argc, char **argv, settings *chosen) {
    static const struct option options[] = {
        {"selectivity", required_argument, NULL, 's'}, {"candidates", required_argument, NULL, 'c'},
        {"capacity", required_argument, NULL, 'k'},    {"frames", required_argument, NULL, 'f'},
        {"output", required_argument, NULL, 'o'},      {0}};
    *chosen = (settings){.selectivity = 0.05, .candidates = -1, .capacity = 100000, .frames = 20};
    for (int option; (option = getopt_long(argc, argv, "o:", options, NULL)) != -1;) {
        if (option == 'o')
            chosen->recording = optarg;
        else if (!((option == 's' && parse(optarg, 0, 1, &chosen->selectivity)) ||
                   (option == 'c' && parse(optarg, 0, 1, &chosen->candidates)) ||
                   (option == 'k' && parse(optarg, 1, RECORD_COUNT, &chosen->capacity)) ||
                   (option == 'f' && parse(optarg, 1, UINT32_MAX, &chosen->frames))))
            return false;
    }
    if (chosen->candidates < 0)
        chosen->candidates = fmin(2 * chosen->selectivity, 1);
    return optind == argc && chosen->candidates >= chosen->selectivity;
}

static bool fail(const char *message) {
    fprintf(stderr, "compute: %s\n", message);
    return false;
}

static bool submit_frame(run *state) {
    gpulap_error error = {.message = "stopped by a WebGPU error"};
    bool wanted = readback_has_room(&state->ring);
    if (state->gpu.errors)
        return fail(error.message);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(state->gpu.device, NULL);
    bool encoded = search_encode(&state->job, encoder, state->profiler, readback_next(&state->ring),
                                 wanted, &error);
    if (encoded)
        gpulap_finish_and_submit(state->profiler, state->gpu.queue, encoder);
    else
        gpulap_discard_encoder(state->profiler, encoder);
    wgpuCommandEncoderRelease(encoder);
    if (encoded && wanted)
        readback_request(&state->ring);
    return encoded || fail(error.message);
}

/* A frame's counters are those of the newest answer to have come, which is an earlier frame's. */
static bool take_answers(run *state) {
    uint64_t before = state->ring.taken;
    while (readback_take(&state->ring, &state->latest))
        if (memcmp(&state->latest, &state->expected, sizeof(answer)) != 0)
            return fail("the GPU's answer differs from the CPU's");
    if (state->ring.taken > before) {
        gpulap_count(state->profiler, "candidates", state->latest.candidates);
        gpulap_count(state->profiler, "matches", state->latest.matches);
        gpulap_count(state->profiler, "demand", state->latest.demand);
        gpulap_count(state->profiler, "overflow", state->latest.overflow);
    }
    return true;
}

static bool run_frames(run *state, uint32_t frames) {
    gpulap_completion *completion = gpulap_profiler_completion(state->profiler);
    gpulap_ticket tickets[FRAMES_IN_FLIGHT] = {0};
    for (uint32_t frame = 0; frame < frames; frame++) {
        gpulap_ticket *ticket = &tickets[frame % FRAMES_IN_FLIGHT];
        if (gpulap_wait(completion, *ticket, PATIENCE) != GPULAP_WORK_DONE)
            return fail("the device stopped working");
        if (!submit_frame(state))
            return false;
        *ticket = gpulap_take_ticket(completion);
        /* Only the last frame waits for its answer. */
        wgpuDevicePoll(state->gpu.device, frame + 1 == frames, NULL);
        if (!take_answers(state))
            return false;
        gpulap_end_frame(state->profiler);
    }
    return state->ring.taken == state->ring.requested || fail("an answer could not be read back");
}

static void print_outcome(const run *state) {
    const gpulap_plan_memory *memory = &gpulap_graph_plan(state->job.graph)->total;
    printf("%u candidates, %u matches, %u past the capacity\n", state->latest.candidates,
           state->latest.matches, state->latest.overflow);
    printf("%.0f answers agree with the CPU's\n", (double)state->ring.taken);
    printf("%u transients of %.0f bytes in %u buffers of %.0f\n",
           memory->logical_count - memory->unused_count,
           (double)(memory->logical_bytes - memory->unused_bytes), memory->physical_count,
           (double)memory->physical_bytes);
}

static bool search_records(run *state, const settings *chosen) {
    static record records[RECORD_COUNT];
    double matching = chosen->candidates > 0 ? chosen->selectivity / chosen->candidates : 0;
    query asked = {(uint32_t)(chosen->candidates * SCALE), (uint32_t)(matching * SCALE),
                   (uint32_t)chosen->capacity};
    make_records(records);
    state->expected = answer_on_cpu(records, asked);

    gpulap_error error;
    state->profiler = gpulap_create(state->gpu.adapter, state->gpu.device,
                                    &(gpulap_options){.recording = chosen->recording}, &error);
    if (!state->profiler)
        return fail(error.message);
    readback_create(&state->ring, &state->gpu);
    bool fine =
        (search_create(&state->job, &state->gpu, records, asked, &error) || fail(error.message)) &&
        run_frames(state, (uint32_t)chosen->frames);
    if (fine)
        print_outcome(state);
    gpulap_status status = gpulap_destroy(state->profiler, PATIENCE);
    search_release(&state->job);
    readback_release(&state->ring);
    return fine && (status == GPULAP_OK || fail(gpulap_status_text(status)));
}

int main(int argc, char **argv) {
    settings chosen;
    if (!read_settings(argc, argv, &chosen)) {
        fputs(usage, stderr);
        return 2;
    }
    run state = {0};
    bool fine = example_open(&state.gpu, true) && search_records(&state, &chosen);
    example_close(&state.gpu);
    return !fine;
}
