/* A device's messages are either refused, or give reports and a recording that can be read.
 *
 * Messages hold structs, whose layout changes from build to build. So an input is a list of changes
 * to sound messages, one a line: the message's number, an offset in it, a width in bytes, and the
 * value to write there. */
#include "fuzz.h"
#include "reader/reader.h"
#include "recording/collector.h"
#include "report/builder.h"
#include "tables/tables.h"

#include <math.h>
#include <stdlib.h>

enum {
    ENTRIES = LAP_ENTRY_KIND_COUNT,
    MESSAGES = ENTRIES + 7,
    MOST_BYTES = 4096
};

typedef struct message_bytes {
    unsigned char bytes[MOST_BYTES];
    size_t length;
} message_bytes;

/* One of each kind, which holds all those before it. */
static const lap_entry *make_entry(size_t index) {
    static lap_entry entries[ENTRIES];
    static const lap_entry *parts[ENTRIES];
    entries[index] = (lap_entry){.kind = (lap_entry_kind)index,
                                 .number = (uint32_t)index + 1,
                                 .name = "name",
                                 .type = "wgsl",
                                 .code = "fn main() {}",
                                 .size = {8, 8, 1},
                                 .part_count = index,
                                 .parts = parts};
    return parts[index] = &entries[index];
}

/* Three pieces of one frame, two whole frames, one that sampling left out, and a settling. */
static void make_message(size_t number, message_bytes *made) {
    gpulap_span spans[] = {
        {.name = "group", .kind = GPULAP_KIND_GROUP, .parent = -1, .submit = 1},
        {.name = "pass", .submit = 1, .source = GPULAP_SOURCE_PASS_STAMPS},
        {.name = "submit 1", .kind = GPULAP_KIND_SUBMIT, .parent = -1, .submit = 1},
        {.name = "build", .kind = GPULAP_KIND_CPU, .parent = -1, .cpu_ns = 50}};
    for (size_t index = 0; index < 3; index++)
        lap_place(&spans[index], 5000 * (int64_t)number, 1000);
    spans[3].activity = GPULAP_ACTIVITY_PIPELINE;
    lap_leave_untimed(&spans[3], GPULAP_REASON_CPU_ONLY);
    gpulap_counter counter = {"draws", 2};
    lap_workload work = {{1, 4, 256}, LAP_BIT(LAP_BUFFER_BYTES), make_entry(LAP_ENTRY_SETUP)};
    spans[1].workload = 1;
    lap_account account = {.label = "mesh", .bytes = 64 * number, .objects = number};
    lap_message message = {.omits_names = number % 2, .info = {LAP_UNKNOWN_DEVICE}};
    message.frame = (lap_frame){
        .view = {.number = number, .gpu = lap_exactly(1000), .cpu_ns = 5000, .clock = {7, 3}},
        .spans = {.items = spans, .count = LAP_COUNT(spans)},
        .counters = {.items = &counter, .count = 1},
        .workloads = {.items = &work, .count = 1},
        .accounts = {.items = &account, .count = 1},
        .holdings = {.watched = 1, .bytes = account.bytes, .peak_bytes = account.bytes},
        .piece = number < 2    ? LAP_PIECE
                 : number == 2 ? LAP_LAST_PIECE
                               : LAP_WHOLE,
        .unsampled = number == 5};
    if (number == MESSAGES - ENTRIES - 1)
        message = (lap_message){.kind = LAP_MESSAGE_SETTLED, .info = message.info};
    made->length = lap_encode_message(&message, lap_whole_buffer(made->bytes, MOST_BYTES));
}

static void apply_changes(char *text, message_bytes messages[MESSAGES]) {
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        message_bytes *message = &messages[strtoull(line, &line, 10) % MESSAGES];
        size_t offset = strtoull(line, &line, 10) % message->length;
        size_t width = strtoull(line, &line, 10);
        uint64_t value = strtoull(line, &line, 10);
        memcpy(message->bytes + offset, &value, LAP_MIN(width, sizeof value));
    }
}

static int write_to(void *file, const char *bytes, size_t length) {
    return file && fwrite(bytes, 1, length, file) != length;
}

static void add_frame(lap_collected_device *device, const lap_frame *frame) {
    lap_add_report_frame(device->user, 0, frame);
}

static void report_on(lap_collected_device *device) {
    static lap_json json = {.output.write = write_to};
    if (!lap_end_report_part(device->user, 0, "", &device->info, device->complete))
        abort();
    lap_report report = lap_built_report(device->user);
    lap_put_table(&json.output, &report);
    lap_json_open_document(&json);
    lap_json_panels(&json, &report);
    lap_json_end(&json);
}

static void collect(message_bytes messages[MESSAGES], FILE *file) {
    static lap_collector collector;
    static lap_collected_device device;
    memset(&collector, 0, sizeof collector);
    memset(&device, 0, sizeof device);
    lap_collector_init(
        &collector, (lap_collector_hooks){.add_frame = add_frame, .write = write_to, .user = file});
    lap_open_collected_device(&device, &collector, (lap_label){0},
                              lap_report_builder_create(true, 0));
    lap_decoder decoder = lap_decoder_for(&collector);
    for (size_t number = 0; number < MESSAGES; number++) {
        lap_byte_range range = lap_whole_buffer(messages[number].bytes, messages[number].length);
        if (!lap_decode_message(&decoder, &range))
            break;
        lap_collect_message(&device, &decoder.message);
    }
    lap_close_collected_device(&device);
    lap_flush_part(&device);
    lap_end_recording(&collector, (lap_program_end){0});
    if (device.is_part)
        report_on(&device);
    lap_report_builder_destroy(device.user);
    lap_decoder_free(&decoder);
    lap_collector_free(&collector);
}

static void ignore_frame(void *user, size_t part, const lap_frame *frame) {
    (void)user, (void)part, (void)frame;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static message_bytes messages[MESSAGES];
    for (size_t index = 0; index < ENTRIES; index++)
        messages[index].length = lap_encode_entry(
            make_entry(index), true, lap_whole_buffer(messages[index].bytes, MOST_BYTES));
    for (size_t number = 0; number < MESSAGES - ENTRIES; number++)
        make_message(number, &messages[ENTRIES + number]);
    char *changes = strndup((const char *)data, size), *text = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&text, &length);
    if (!changes || !file)
        abort();
    apply_changes(changes, messages);
    collect(messages, file);
    fclose(file);
    if (length > 0) {
        file = fmemopen(text, length, "r");
        lap_recording *recording = lap_read_timeline(file, ignore_frame, NULL, &(gpulap_error){0});
        if (!recording)
            abort();
        lap_recording_free(recording);
        fclose(file);
    }
    free(text);
    free(changes);
    return 0;
}
