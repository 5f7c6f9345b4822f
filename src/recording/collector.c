#include "recording/collector.h"

#include "recording/format.h"
#include "recording/work_events.h"

#include <errno.h>

static const gpulap_allocator heap = {0};

void lap_collector_init(lap_collector *collector, lap_collector_hooks hooks) {
    collector->hooks = hooks;
    lap_names_init(&collector->names, &heap);
    lap_catalog_init(&collector->catalog, &heap);
}

void lap_collector_free(lap_collector *collector) {
    lap_catalog_free(&collector->catalog);
    lap_names_free(&collector->names);
}

void lap_note_collector_failure(lap_collector *collector, int failure) {
    if (!collector->failure)
        collector->failure = failure;
}

const gpulap_info *lap_collected_info(lap_collected_device *device) {
    if (device->collector->hooks.amend_info)
        device->collector->hooks.amend_info(device, &device->info);
    return &device->info;
}

static bool is_being_written(const lap_collected_device *device) {
    return device->is_part && device->collector->hooks.write && !device->collector->failure;
}

bool lap_begin_part(lap_collected_device *device) {
    lap_collector *collector = device->collector;
    if (device->is_part || collector->failure || !device->info.device)
        return device->is_part;
    if (collector->part_count == LAP_MAX_PARTS) {
        collector->too_many_parts = true;
        return false;
    }
    device->events.part = collector->part_count;
    if (collector->hooks.begin_part)
        collector->failure = collector->hooks.begin_part(device);
    if (collector->failure)
        return false;
    collector->part_count++;
    device->is_part = true;
    if (is_being_written(device))
        lap_put_header(&device->events, lap_collected_info(device), device->program);
    return true;
}

void lap_end_part(lap_collected_device *device) {
    if (is_being_written(device))
        lap_put_end(&device->events, lap_collected_info(device), false);
    device->complete = device->is_part;
}

/* While the GPU is shared, the fraction and the rivals may have changed too. */
static bool has_news(const gpulap_info *info, const gpulap_info *written) {
    return info->sharing != written->sharing || info->sharing == GPULAP_SHARING_SHARED ||
           info->errors_watched != written->errors_watched ||
           info->validation_errors != written->validation_errors ||
           info->memory_errors != written->memory_errors ||
           info->device_lost != written->device_lost;
}

void lap_update_part(lap_collected_device *device) {
    if (!is_being_written(device) || !has_news(lap_collected_info(device), &device->events.written))
        return;
    if (device->complete)
        lap_end_part(device);
    else
        lap_put_state(&device->events, &device->info);
}

void lap_flush_part(lap_collected_device *device) {
    if (device->events.output.used > 0)
        lap_output_flush(&device->events.output);
    lap_note_collector_failure(device->collector, device->events.output.failure);
}

static void add_whole_frame(void *user, const lap_frame *frame) {
    lap_collected_device *device = user;
    lap_collector *collector = device->collector;
    device->damaged |= frame->view.number < device->next_frame;
    /* What follows a program's last pass is no frame, and is not worth a part by itself. */
    if (device->damaged || collector->failure || (!device->is_part && lap_is_tail(frame)) ||
        !lap_begin_part(device))
        return;
    if (is_being_written(device))
        lap_put_frame(&device->events, frame, lap_collected_info(device));
    device->complete = false;
    if (collector->hooks.add_frame)
        collector->hooks.add_frame(device, frame);
    device->next_frame = frame->view.number + 1;
}

void lap_open_collected_device(lap_collected_device *device, lap_collector *collector,
                               lap_label program, void *user) {
    device->collector = collector;
    device->user = user;
    device->program = lap_intern(&collector->names, program.text, program.length);
    device->pieces =
        (lap_pieces){.handle = add_whole_frame, .user = device, .names = &collector->names};
    device->events.allocator = &heap;
    device->events.entries = &collector->written;
    device->events.output.write = collector->hooks.write;
    device->events.output.user = collector->hooks.user;
}

/* An entry is written with the first frame that needs it, and again if its code comes later. */
static void write_late_code(lap_collected_device *device, const lap_entry *shader) {
    if (shader && is_being_written(device) && lap_has_entry(&device->collector->written, shader))
        lap_put_entry(&device->events.output, LAP_CPU_PROCESS(device->events.part), shader);
}

void lap_collect_message(lap_collected_device *device, const lap_message *message) {
    if (message->kind == LAP_MESSAGE_ENTRY) {
        write_late_code(device, message->supplied);
        return;
    }
    device->damaged |=
        message->kind == LAP_MESSAGE_FRAME && message->frame.view.number < device->pieces.joined;
    if (device->damaged)
        return;
    device->info = message->info;
    device->settled = message->kind == LAP_MESSAGE_SETTLED;
    if (message->kind == LAP_MESSAGE_FRAME && !lap_take_piece(&device->pieces, &message->frame))
        lap_note_collector_failure(device->collector, ENOMEM);
    if (!device->settled)
        return;
    lap_release_pieces(&device->pieces);
    /* A device whose every frame was left out by sampling still has that to tell. */
    if (device->info.frames_unsampled > 0)
        lap_begin_part(device);
    if (!device->damaged)
        lap_end_part(device);
}

void lap_close_collected_device(lap_collected_device *device) {
    lap_release_pieces(&device->pieces);
    lap_free(&heap, device->events.placements.items);
    memset(&device->events.placements, 0, sizeof device->events.placements);
}

void lap_end_recording(lap_collector *collector, lap_program_end end) {
    if (!collector->hooks.write || collector->part_count == 0 || collector->failure)
        return;
    char members[96] = "", event[192];
    if (end.how)
        snprintf(members, sizeof members, "\"%.16s\":%d%s", end.how, end.number,
                 end.devices_missing ? ",\"devices_missing\":true" : "");
    snprintf(event, sizeof event,
             "{\"name\":\"gpulap_exit\",\"ph\":\"M\",\"pid\":1,\"args\":{%s}}\n]\n", members);
    collector->failure = collector->hooks.write(collector->hooks.user, event, strlen(event));
}
