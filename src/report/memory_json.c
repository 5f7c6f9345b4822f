/* A program's buffers and textures: in all, by label, and over the run. */
#include "report/members.h"

static void put_bytes(lap_json *json, uint64_t peak, uint64_t bytes, uint64_t dropped) {
    lap_json_whole(json, "peak_bytes", (int64_t)peak);
    lap_json_whole(json, "bytes", (int64_t)bytes);
    lap_json_whole(json, "live_bytes", (int64_t)(bytes - dropped));
    lap_json_whole(json, "dropped_bytes", (int64_t)dropped);
}

static void open_point(lap_json *json, uint64_t frame, uint64_t bytes) {
    lap_json_open_object(json, NULL);
    lap_json_whole(json, "frame", (int64_t)frame);
    lap_json_whole(json, "bytes", (int64_t)bytes);
}

static void put_label(lap_json *json, const lap_memory_use *use, const lap_label_use *label) {
    const lap_account *account = &label->account;
    lap_json_open_object(json, NULL);
    lap_json_text(json, "label", account->label);
    lap_json_text(json, "kind", lap_object_kind_names[account->kind]);
    put_bytes(json, label->peak_bytes, account->bytes, account->dropped_bytes);
    lap_json_whole(json, "objects", (int64_t)account->objects);
    lap_json_whole(json, "created", (int64_t)account->created);
    lap_json_open_list(json, "course");
    uint64_t before = 0;
    for (size_t point = 0; point < use->point_count; point++) {
        uint64_t bytes = lap_label_bytes_at(use, label, point);
        if (bytes == before)
            continue;
        open_point(json, use->points[point].frame, before = bytes);
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
    lap_json_close_object(json);
}

static void put_course(lap_json *json, const lap_memory_use *use) {
    lap_json_open_list(json, "course");
    for (const lap_memory_point *point = use->points; point < use->points + use->point_count;
         point++) {
        open_point(json, point->frame, point->bytes);
        lap_json_whole(json, "dropped_bytes", (int64_t)point->dropped_bytes);
        lap_json_whole(json, "least_bytes", (int64_t)point->least_bytes);
        lap_json_whole(json, "most_bytes", (int64_t)point->most_bytes);
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
}

void lap_json_memory(lap_json *json, const lap_memory_summary *memory) {
    const lap_memory_use *use = memory->use;
    if (!use) {
        lap_json_text(json, "memory", NULL);
        return;
    }
    const lap_memory_point *last = &use->points[use->point_count - 1];
    lap_json_open_object(json, "memory");
    put_bytes(json, use->peak_bytes, last->bytes, last->dropped_bytes);
    lap_json_open_object(json, "created_per_frame");
    for (lap_object_kind kind = 0; kind < LAP_OBJECT_KIND_COUNT; kind++)
        lap_json_whole(json, lap_object_kind_names[kind], memory->created[kind].median);
    lap_json_close_object(json);
    lap_json_open_list(json, "labels");
    for (size_t index = 0; index < memory->labels.count; index++)
        put_label(json, use, memory->labels.items[index]);
    lap_json_close_list(json);
    put_course(json, use);
    lap_json_close_object(json);
}
