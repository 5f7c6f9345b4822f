#include "web/log.h"
#include "web/wasm.h"

#include <string.h>

LAP_IMPORT(log) void lap_js_log(const char *bytes, size_t count);

static struct {
    LAP_ARRAY(char) bytes;
    bool out_of_memory;
    uint64_t frames_skipped;
} message;

static void put(const void *bytes, size_t count) {
    message.out_of_memory |=
        !LAP_RESERVE(&(gpulap_allocator){0}, message.bytes, message.bytes.count + count);
    if (message.out_of_memory)
        return;
    memcpy(message.bytes.items + message.bytes.count, bytes, count);
    message.bytes.count += count;
}

static void put_name(const char *name) {
    put(name, strlen(name) + 1);
}

/* Takes out the nanoseconds that lap_now adds, which nothing measured. */
static int64_t in_whole_steps(int64_t ns, int64_t step) {
    return ns > 0 && step > 0 ? (ns + step / 2) / step * step : ns;
}

void lap_log_frame(const lap_frame *frame, const gpulap_info *info) {
    lap_log_entry entry = {.has_frame = frame != NULL, .info = *info};
    if (frame)
        entry.frame = *frame;
    entry.info.frames_skipped += message.frames_skipped;
    entry.frame.view.cpu_ns = in_whole_steps(entry.frame.view.cpu_ns, info->cpu_resolution_ns);
    message.bytes.count = 0;
    message.out_of_memory = false;
    put(&entry, sizeof entry);
    put_name(info->device);
    put_name(info->driver);
    put_name(info->backend);
    put_name(info->first_error ? info->first_error : "");
    for (size_t index = 0; index < entry.frame.spans.count; index++) {
        gpulap_span span = entry.frame.spans.items[index];
        span.cpu_ns = in_whole_steps(span.cpu_ns, info->cpu_resolution_ns);
        put(&span, sizeof span);
        put_name(span.name);
    }
    for (size_t index = 0; index < entry.frame.counters.count; index++) {
        put(&entry.frame.counters.items[index], sizeof(gpulap_counter));
        put_name(entry.frame.counters.items[index].name);
    }
    if (message.out_of_memory)
        message.frames_skipped += entry.has_frame;
    else
        lap_js_log(message.bytes.items, message.bytes.count);
}
