#include "reader/part_reader.h"

#include "base/error.h"

#include <inttypes.h>
#include <math.h>

static const gpulap_allocator heap = {0};

lap_part *lap_part_of_event(lap_recording *recording, const lap_members *in) {
    size_t part = (size_t)lap_count_member(in, LAP_KEY_pid) / 2;
    bool known = part < recording->parts.count;
    lap_require(in, known, LAP_KEY_pid, "has had no gpulap header");
    return &recording->parts.items[known ? part : 0];
}

/* NULL if it is absent. */
static const char *kept_text_of(lap_recording *recording, const lap_members *in, lap_key key) {
    return lap_has_member(in, key)
               ? lap_intern(&recording->device_names, lap_text_member(in, key), SIZE_MAX)
               : NULL;
}

static void read_sharing(lap_recording *recording, const lap_members *in, gpulap_info *info) {
    info->sharing = GPULAP_SHARING_SHARED;
    while (info->sharing != GPULAP_SHARING_UNCHECKED &&
           !lap_text_is(in->event, LAP_KEY_sharing, gpulap_sharing_name(info->sharing)))
        info->sharing--;
    info->shared_fraction = fmin(lap_amount_member_or(in, LAP_KEY_shared_fraction, 0), 1);
    info->rivals = kept_text_of(recording, in, LAP_KEY_rivals);
}

static void read_errors(lap_recording *recording, const lap_members *in, gpulap_info *info) {
    info->errors_watched = lap_has_member(in, LAP_KEY_validation_errors);
    if (!info->errors_watched)
        return;
    info->validation_errors = (uint64_t)lap_count_member(in, LAP_KEY_validation_errors);
    info->memory_errors = (uint64_t)lap_count_member(in, LAP_KEY_memory_errors);
    info->first_error = kept_text_of(recording, in, LAP_KEY_first_error);
}

static void read_state(lap_recording *recording, const lap_members *in, gpulap_info *info) {
    read_sharing(recording, in, info);
    read_errors(recording, in, info);
    info->tick_ns = lap_amount_member_or(in, LAP_KEY_tick_ns, info->tick_ns);
    info->stated_tick_ns = lap_amount_member_or(in, LAP_KEY_stated_tick_ns, 0);
    info->window_ended = lap_flag_member(in, LAP_KEY_window_ended);
    info->begins_together = lap_flag_member(in, LAP_KEY_begins_together);
    info->every = (uint32_t)lap_count_member(in, LAP_KEY_every);
    info->overhead_low = lap_amount_member_or(in, LAP_KEY_overhead_low, NAN);
    info->overhead_high = lap_amount_member_or(in, LAP_KEY_overhead_high, NAN);
    info->detail = lap_detail_member(in, LAP_KEY_detail);
    info->fallback = lap_reason_member(in, LAP_KEY_fallback);
    info->late_resolve = lap_flag_member(in, LAP_KEY_late_resolve);
    info->device_lost = lap_flag_member(in, LAP_KEY_device_lost);
    info->resolution_ns = lap_time_member(in, LAP_KEY_resolution_ns);
    info->fence_floor = lap_has_member(in, LAP_KEY_floor_high_ns)
                            ? lap_bounds_members(in, LAP_KEY_floor_low_ns, LAP_KEY_floor_high_ns)
                            : LAP_NO_TIME;
#define READ_COUNT(field) info->field = (uint64_t)lap_count_member(in, LAP_KEY_##field);
    LAP_LOSS_COUNTS(READ_COUNT)
}

lap_part *lap_add_part(lap_recording *recording, const lap_members *in) {
    size_t count = recording->parts.count;
    if (lap_reading_failed(in))
        return NULL;
    if ((uint64_t)lap_count_member(in, LAP_KEY_pid) != LAP_CPU_PROCESS(count) && count > 0)
        return lap_fail(in->error, GPULAP_ERROR_FILE,
                        "a second recording begins; keep one in each file");
    if (count == LAP_MAX_PARTS)
        return lap_fail(in->error, GPULAP_ERROR_LIMIT, "it has over %d parts", LAP_MAX_PARTS);
    lap_part *part = LAP_PUSH(&heap, recording->parts);
    if (!part)
        return lap_fail(in->error, GPULAP_ERROR_MEMORY, "out of memory");
    *part = (lap_part){0};
    return part;
}

static gpulap_host read_host(const lap_members *in) {
    for (gpulap_host host = GPULAP_HOST_LIBRARY; gpulap_host_name(host); host++)
        if (lap_text_is(in->event, LAP_KEY_host, gpulap_host_name(host)))
            return host;
    return GPULAP_HOST_UNKNOWN;
}

static void read_header(lap_recording *recording, const lap_members *in) {
    int64_t version = lap_count_member(in, LAP_KEY_version);
    lap_require(in, version > 0, LAP_KEY_version, "must be above 0");
    if (version > LAP_FORMAT_VERSION)
        lap_fail(in->error, GPULAP_ERROR_FILE,
                 "its format is version %" PRId64 ", and this gpulap reads up to version %d; use a "
                 "newer gpulap",
                 version, LAP_FORMAT_VERSION);
    lap_part *part = lap_add_part(recording, in);
    if (!part)
        return;
    gpulap_info *info = &part->info;
    lap_names *names = &recording->device_names;
    part->program = lap_intern(
        names, lap_has_member(in, LAP_KEY_program) ? lap_text_member(in, LAP_KEY_program) : "",
        SIZE_MAX);
    info->overhead_budget = lap_amount_member_or(in, LAP_KEY_overhead_budget, 0);
    info->device = lap_intern(names, lap_text_member(in, LAP_KEY_device), SIZE_MAX);
    info->driver = lap_intern(names, lap_text_member(in, LAP_KEY_driver), SIZE_MAX);
    info->backend = lap_intern(names, lap_text_member(in, LAP_KEY_backend), SIZE_MAX);
    info->host = read_host(in);
    info->software = lap_flag_member(in, LAP_KEY_software);
    info->pass_stamps = lap_flag_member(in, LAP_KEY_pass_stamps);
    info->encoder_stamps = lap_flag_member(in, LAP_KEY_encoder_stamps);
    info->in_pass_stamps = lap_flag_member(in, LAP_KEY_in_pass_stamps);
    info->cheap_stamps = lap_flag_member(in, LAP_KEY_cheap_stamps);
    info->uploads_unseen = lap_flag_member(in, LAP_KEY_uploads_unseen);
    info->calibrated = lap_flag_member(in, LAP_KEY_calibrated);
    info->copy_bandwidth = lap_amount_member_or(in, LAP_KEY_copy_bandwidth, 0);
    if (info->copy_bandwidth > 0)
        info->cache_bytes = (uint64_t)lap_count_member(in, LAP_KEY_cache_bytes);
    info->tick_ns = NAN;
    info->cpu_resolution_ns = lap_count_member_or(in, LAP_KEY_cpu_resolution_ns, 0);
    info->requested = lap_detail_member(in, LAP_KEY_requested);
    read_state(recording, in, info);
}

static void read_exit(lap_recording *recording, const lap_members *in) {
    recording->exit_status = lap_count_member_or(in, LAP_KEY_status, 0);
    recording->exit_signal = lap_count_member_or(in, LAP_KEY_signal, 0);
    for (size_t part = 0; part < recording->parts.count; part++)
        recording->parts.items[part].info.devices_missing =
            lap_flag_member(in, LAP_KEY_devices_missing);
}

void lap_read_metadata(lap_recording *recording, const lap_members *in, bool within_frame) {
    bool end = lap_text_is(in->event, LAP_KEY_name, "gpulap_end");
    if (end || lap_text_is(in->event, LAP_KEY_name, "gpulap_state")) {
        lap_part *part = lap_part_of_event(recording, in);
        read_state(recording, in, &part->info);
        part->complete = end && !within_frame;
    } else if (lap_text_is(in->event, LAP_KEY_name, "gpulap")) {
        read_header(recording, in);
    } else if (lap_text_is(in->event, LAP_KEY_name, "gpulap_exit")) {
        read_exit(recording, in);
    }
}
