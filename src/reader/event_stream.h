/* Trace Event JSON as a stream of events, however it was formatted. Only the command links it. */
#ifndef LAP_READER_EVENT_STREAM_H
#define LAP_READER_EVENT_STREAM_H

#include "recording/format.h"
#include "timeline/catalog.h"

#include <stdio.h>

/* The members that gpulap reads: of an event, and of its args. */
#define LAP_EVENT_KEYS(X) X(ts) X(dur) X(name) X(cat) X(pid) X(tid) X(ph)
/* clang-format off */
#define LAP_ARGUMENT_KEYS(X) \
    X(thread) X(submit) X(cpu_begin_ns) \
    X(frame) X(parent) X(source) X(cpu_ns) X(gpu_ns) X(low_ns) X(high_ns) X(reason) X(value) \
    X(spans) X(sum_ns) X(busy_ns) X(span_ns) X(detail) X(version) X(device) X(driver) X(backend) \
    X(software) X(tick_ns) X(requested) X(fallback) X(late_resolve) X(device_lost) \
    X(resolution_ns) X(cpu_resolution_ns) X(floor_low_ns) X(floor_high_ns) X(program) X(ended_by) X(every) \
    X(overhead_budget) X(overhead_low) X(overhead_high) X(activity) X(longest_submit_ns) \
    X(offset_ns) X(uncertainty_ns) X(rest_ns) LAP_LOSS_COUNTS(X) \
    X(pass_stamps) X(encoder_stamps) X(in_pass_stamps) X(calibrated) X(cheap_stamps) \
    X(uploads_unseen) X(host) X(copy_bandwidth) X(cache_bytes) \
    X(queue) X(node) X(plan) X(id) X(nodes) \
    X(resources) X(allocations) X(uses) X(edges) X(text_bytes) X(kind) X(group) X(condition) \
    X(condition_id) X(publishes) X(declared) X(culled) X(resource) X(access) X(from) X(origin) \
    X(bytes) X(first_use) X(last_use) X(allocation) X(obstacle) X(blocker) X(owner) \
    X(transient_count) X(imported_count) X(logical_count) X(unused_count) X(physical_count) \
    X(imported_bytes) X(logical_bytes) X(unused_bytes) X(physical_bytes) X(lower_bound_bytes) \
    X(reuse) X(commands) X(workgroups) X(invocations) X(bytes_read) X(bytes_written) X(span) \
    X(first) X(control) X(compile_ns) X(times_nodes) X(passes) X(untimed_passes) X(stale_reads) \
    X(window_ended) X(status) X(signal) X(devices_missing) X(untimed_ns) X(inner_readbacks) \
    X(reference) X(stated_tick_ns) X(begins_together) X(sharing) X(shared_fraction) X(rivals) \
    X(validation_errors) X(memory_errors) X(first_error) \
    X(entry) X(label) X(type) X(code) X(parts) X(x) X(y) X(z) X(samples) X(incomplete) \
    X(subgroup_size) X(registers) X(shared_bytes) X(code_bytes) X(setup) X(unknown) X(dispatches) \
    X(draws) X(vertices) X(instances) X(triangles) X(indirect_calls) X(pixels) X(buffer_bytes) \
    X(texture_bytes) X(objects) X(created) X(dropped_bytes) X(peak_bytes) X(buffers) X(textures) \
    X(pipelines) X(shaders) X(bind_groups) X(other_objects) X(replaces) X(spirv)
/* clang-format on */

#define LAP_DECLARE_KEY(key) LAP_KEY_##key,
typedef enum lap_key {
    LAP_EVENT_KEYS(LAP_DECLARE_KEY) LAP_ARGUMENT_KEYS(LAP_DECLARE_KEY) LAP_KEY_COUNT
} lap_key;

typedef enum lap_value_type {
    LAP_ABSENT, /* Or null. */
    LAP_NUMBER,
    LAP_TEXT,
    LAP_FLAG,
    LAP_NESTED
} lap_value_type;

typedef LAP_ARRAY(char) lap_whole_text;

typedef struct lap_event {
    unsigned char types[LAP_KEY_COUNT];
    double numbers[LAP_KEY_COUNT];                     /* Flags too. */
    char texts[LAP_KEY_COUNT][LAP_MAX_NAME_BYTES + 1]; /* Cut to fit; maybe not UTF-8. */
    lap_whole_text code, spirv;                        /* Those members' texts, whole. */
    uint32_t parts[LAP_MAX_ENTRY_PARTS]; /* That member's numbers, as far as they fit. */
    size_t part_count;
} lap_event;

const char *lap_key_name(lap_key key);
/* LAP_KEY_COUNT if there is none. */
lap_key lap_key_named(const char *name);

bool lap_text_is(const lap_event *event, lap_key key, const char *text);

/* The number in ts or dur, or NaN. It is not in `numbers`: a summary has no use for
 * either, and they are slow to convert. */
double lap_microseconds(const lap_event *event, lap_key key);

/* Returns false, having filled in the error, to stop the reading. */
typedef bool (*lap_event_handler)(void *user, const lap_event *event, gpulap_error *error);

/* Reads a list of events, bare or as "traceEvents". A file that stops short is no error: *whole
 * says whether the JSON was closed. An error after the first event is given its line number. */
bool lap_stream_events(FILE *file, lap_event_handler handle, void *user, bool *whole,
                       gpulap_error *error);

#endif
