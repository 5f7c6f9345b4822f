#include "collecting.h"

#include "frames/delivery.h"
#include "objects.h"
#include "profiler/progress.h"

#include <stdlib.h>

lap_watcher watcher;
lap_collector collector;

/* Both ends of a device's messages. */
typedef struct device_link {
    lap_collected_device device; /* First. */
    lap_entry_set sent;
    lap_decoder decoder;
} device_link;

static LAP_ARRAY(lap_collected_device *) devices;
static read_back result;
static struct {
    FILE *file;
    char *bytes;
    size_t length;
} text;

void watch(lap_sink sink, gpulap_options options, lap_window window, lap_boundary rule) {
    memset(&watcher, 0, sizeof watcher);
    options.allocator = counted_allocator;
    profiler = lap_profiler_create(fake_open(), options, sizeof *profiler, NULL);
    assert_non_null(profiler);
    lap_frames_add_sink(&profiler->frames, sink);
    lap_framing_start(&watcher.framing, &profiler->frames, window, rule);
}

void submit_passes(uint32_t passes) {
    void *encoder = fake_encoder();
    for (uint32_t pass = 0; pass < passes; pass++)
        compute(encoder, "work", MS);
    lap_watcher_count_work(&watcher, (lap_work_counts){.passes = passes, .dispatches = passes});
    submit(encoder);
    lap_framing_saw_submit(&watcher.framing, passes);
    lap_catch_up(profiler);
}

void wait_for_queue(void) {
    fake_advance(FRAME_NS);
    fake.backend.call->poll(&fake.backend);
    lap_framing_saw_wait(&watcher.framing);
    lap_catch_up(profiler);
}

void stop_watching(void) {
    lap_framing_saw_exit(&watcher.framing);
    lap_profiler_close(profiler, GPULAP_SECOND);
    lap_profiler_free(profiler);
    profiler = NULL;
}

static int write_to_memory(void *user, const char *bytes, size_t length) {
    (void)user;
    return fwrite(bytes, 1, length, text.file) != length;
}

void start_collector(lap_collector_hooks hooks) {
    lap_recording_free(result.recording);
    result.recording = NULL;
    result.frames.count = result.accounts.count = result.entry_events = 0;
    text.file = must(open_memstream(&text.bytes, &text.length));
    hooks.write = hooks.write ? hooks.write : write_to_memory;
    memset(&collector, 0, sizeof collector);
    lap_collector_init(&collector, hooks);
}

lap_collected_device *add_device(const char *program) {
    device_link *to = must(calloc(1, sizeof *to));
    lap_collected_device *device = &to->device;
    to->decoder = lap_decoder_for(&collector);
    lap_open_collected_device(device, &collector, label(program), NULL);
    return *PUSH(devices) = device;
}

static unsigned char message_bytes[1 << 17];

static void take_message(lap_collected_device *device, size_t length) {
    lap_decoder *decoder = &((device_link *)device)->decoder;
    assert_true(lap_decode_message(
        decoder, &(lap_byte_range){message_bytes, sizeof message_bytes, 0, length}));
    lap_collect_message(device, &decoder->message);
    lap_flush_part(device);
}

static bool pass_entry_on(void *device, const lap_entry *entry) {
    take_message(device, lap_encode_entry(entry, true,
                                          lap_whole_buffer(message_bytes, sizeof message_bytes)));
    return true;
}

static void pass_on(lap_collected_device *device, lap_message message) {
    lap_take_new_setups(&((device_link *)device)->sent, &message.frame.workloads, pass_entry_on,
                        device);
    take_message(device, lap_encode_message(&message,
                                            lap_whole_buffer(message_bytes, sizeof message_bytes)));
}

static void pass_frame_on(void *device, const lap_frame *frame, const gpulap_info *info) {
    pass_on(device, (lap_message){.kind = LAP_MESSAGE_FRAME, .info = *info, .frame = *frame});
}

static void pass_settling_on(void *device, const gpulap_info *info, bool last) {
    (void)last;
    pass_on(device, (lap_message){.kind = LAP_MESSAGE_SETTLED, .info = *info});
}

lap_sink sink_of(lap_collected_device *device) {
    return (lap_sink){.add = pass_frame_on, .settle = pass_settling_on, .user = device};
}

static void keep_frame(void *user, size_t part, const lap_frame *frame) {
    (void)user;
    read_frame *kept_now = PUSH(result.frames);
    *kept_now = (read_frame){.part = part, .view = frame->view, .ended_by = frame->ended_by};
    for (size_t index = 0; index < frame->spans.count; index++) {
        kept_now->passes += frame->spans.items[index].kind == GPULAP_KIND_COMPUTE;
        if (frame->spans.items[index].workload)
            kept_now->work = *lap_workload_of(frame, &frame->spans.items[index]);
    }
    kept_now->holdings = frame->holdings;
    for (size_t index = 0; index < frame->accounts.count; index++)
        assert_true(lap_set_account(&result.accounts, &frame->accounts.items[index],
                                    &(gpulap_allocator){0}));
    for (size_t index = 0; index < frame->counters.count; index++)
        if (strcmp(frame->counters.items[index].name, "dispatches") == 0)
            kept_now->dispatches = frame->counters.items[index].value;
}

const read_back *finish_collector(lap_program_end end) {
    for (size_t index = 0; index < devices.count; index++) {
        lap_close_collected_device(devices.items[index]);
        lap_flush_part(devices.items[index]);
        lap_decoder_free(&((device_link *)devices.items[index])->decoder);
        free(devices.items[index]);
    }
    devices.count = 0;
    lap_end_recording(&collector, end);
    lap_collector_free(&collector);
    fclose(text.file);
    for (const char *at = text.bytes; (at = strstr(at, "\"gpulap_entry\"")); at++)
        result.entry_events++;
    if (text.length > 0) {
        FILE *file = must(fmemopen(text.bytes, text.length, "r"));
        gpulap_error error;
        result.recording = lap_read_timeline(file, keep_frame, NULL, &error);
        fclose(file);
        if (!result.recording)
            fail_msg("%s", error.message);
    }
    free(text.bytes);
    return &result;
}
