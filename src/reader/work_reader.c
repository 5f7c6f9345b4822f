#include "reader/work_reader.h"

#include "base/error.h"

#include <string.h>

static const gpulap_allocator heap = {0};

/* Each in the order of its enum, or of lap_entry's figures. */
static const lap_key figure_keys[LAP_ENTRY_FIGURES] = {LAP_KEY_x,          LAP_KEY_y,
                                                       LAP_KEY_z,          LAP_KEY_samples,
                                                       LAP_KEY_incomplete, LAP_KEY_subgroup_size,
                                                       LAP_KEY_registers,  LAP_KEY_shared_bytes,
                                                       LAP_KEY_code_bytes};
static const lap_key quantity_keys[LAP_QUANTITY_COUNT] = {
    LAP_KEY_dispatches, LAP_KEY_workgroups,   LAP_KEY_invocations,  LAP_KEY_draws,
    LAP_KEY_vertices,   LAP_KEY_instances,    LAP_KEY_triangles,    LAP_KEY_indirect_calls,
    LAP_KEY_pixels,     LAP_KEY_buffer_bytes, LAP_KEY_texture_bytes};
static const lap_key object_keys[LAP_OBJECT_KIND_COUNT] = {
    LAP_KEY_buffers, LAP_KEY_textures,    LAP_KEY_pipelines,
    LAP_KEY_shaders, LAP_KEY_bind_groups, LAP_KEY_other_objects};

static uint64_t amount_of(const lap_members *in, lap_key key) {
    uint64_t amount = (uint64_t)lap_count_member_or(in, key, 0);
    lap_require(in, amount <= LAP_MAX_AMOUNT, key, "must be at most 2^53");
    return LAP_MIN(amount, LAP_MAX_AMOUNT);
}

static uint32_t small_amount_of(const lap_members *in, lap_key key) {
    uint64_t amount = (uint64_t)lap_count_member_or(in, key, 0);
    lap_require(in, amount <= UINT32_MAX, key, "must be below 2^32");
    return (uint32_t)amount;
}

static const char *text_of(const lap_members *in, lap_key key) {
    return lap_has_member(in, key) ? lap_text_member(in, key) : "";
}

/* `count` if it is none of them, as a later release's may be. */
static size_t kind_among(const lap_members *in, const char *const *names, size_t count) {
    size_t kind = 0;
    while (kind < count && !lap_text_is(in->event, LAP_KEY_kind, names[kind]))
        kind++;
    return kind;
}

static uint64_t id_of(const lap_members *in, lap_key key) {
    uint64_t id;
    const char *rest = lap_read_id(lap_text_member(in, key), &id);
    lap_require(in, rest && !*rest, key, "must be 16 hex digits");
    return id;
}

void lap_read_entry(lap_entry_reader *reader, const lap_members *in) {
    const lap_event *event = in->event;
    const lap_entry *parts[LAP_MAX_ENTRY_PARTS];
    lap_entry entry = {
        .kind = (lap_entry_kind)kind_among(in, lap_entry_kind_names, LAP_ENTRY_KIND_COUNT),
        .parts = parts};
    if (entry.kind == LAP_ENTRY_KIND_COUNT)
        return;
    int64_t number = lap_count_member(in, LAP_KEY_entry);
    lap_require(in, number > 0, LAP_KEY_entry, "must be above 0");
    entry.id = entry.kind == LAP_ENTRY_SHADER ? id_of(in, LAP_KEY_id) : 0;
    entry.replaces = lap_has_member(in, LAP_KEY_replaces) ? id_of(in, LAP_KEY_replaces) : 0;
    entry.name = text_of(in, LAP_KEY_label);
    entry.type = text_of(in, LAP_KEY_type);
    entry.code = *text_of(in, LAP_KEY_code) ? event->code.items : "";
    entry.spirv = *text_of(in, LAP_KEY_spirv) ? event->spirv.items : "";
    for (size_t index = 0; index < LAP_ENTRY_FIGURES; index++)
        entry.figures[index] = small_amount_of(in, figure_keys[index]);
    for (size_t index = 0; index < event->part_count; index++)
        parts[entry.part_count++] = lap_numbered_entry(&reader->entries, event->parts[index]);
    /* One past the limit is skipped, like those that the program had no room for. */
    if (!lap_reading_failed(in) && number <= LAP_MAX_ENTRIES &&
        !lap_adopt_entry(&reader->entries, reader->catalog, (uint32_t)number, &entry))
        lap_fail(in->error, GPULAP_ERROR_MEMORY, "out of memory");
}

void lap_entry_reader_free(lap_entry_reader *reader) {
    lap_free(&heap, (void *)reader->entries.items);
}

static uint32_t unknown_quantities(const char *list) {
    uint32_t unknown = 0;
    for (size_t length; *list; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        for (lap_quantity quantity = 0; quantity < LAP_QUANTITY_COUNT; quantity++)
            if (strncmp(list, lap_quantity_names[quantity], length) == 0 &&
                !lap_quantity_names[quantity][length])
                unknown |= LAP_BIT(quantity);
    }
    return unknown;
}

lap_workload lap_read_workload(const lap_entry_reader *reader, const lap_members *in) {
    const lap_entry *setup =
        lap_numbered_entry(&reader->entries, (uint64_t)lap_count_member(in, LAP_KEY_setup));
    lap_workload work = {.unknown = unknown_quantities(text_of(in, LAP_KEY_unknown)),
                         .setup = setup && setup->kind == LAP_ENTRY_SETUP ? setup : NULL};
    for (lap_quantity quantity = 0; quantity < LAP_QUANTITY_COUNT; quantity++)
        work.amounts[quantity] = amount_of(in, quantity_keys[quantity]);
    return work;
}

void lap_read_account(lap_accounts *accounts, lap_names *names, const lap_members *in) {
    size_t kind = kind_among(in, lap_object_kind_names, LAP_OBJECT_TEXTURE + 1);
    if (kind > LAP_OBJECT_TEXTURE)
        return;
    lap_account account = {.label = lap_intern(names, lap_text_member(in, LAP_KEY_label), SIZE_MAX),
                           .kind = (lap_object_kind)kind,
                           .bytes = amount_of(in, LAP_KEY_bytes),
                           .objects = amount_of(in, LAP_KEY_objects),
                           .dropped_bytes = amount_of(in, LAP_KEY_dropped_bytes),
                           .created = amount_of(in, LAP_KEY_created)};
    lap_require(in, account.dropped_bytes <= account.bytes, LAP_KEY_dropped_bytes,
                "is above \"bytes\"");
    if (!lap_set_account(accounts, &account, &heap))
        lap_fail(in->error, GPULAP_ERROR_MEMORY, "out of memory");
}

lap_holdings lap_read_holdings(const lap_members *in) {
    lap_holdings holdings = {.watched = lap_has_member(in, LAP_KEY_peak_bytes)};
    if (!holdings.watched)
        return holdings;
    holdings.bytes = amount_of(in, LAP_KEY_bytes);
    holdings.peak_bytes = amount_of(in, LAP_KEY_peak_bytes);
    holdings.dropped_bytes = amount_of(in, LAP_KEY_dropped_bytes);
    lap_require(in,
                holdings.dropped_bytes <= holdings.bytes && holdings.bytes <= holdings.peak_bytes,
                LAP_KEY_bytes, "must lie between \"dropped_bytes\" and \"peak_bytes\"");
    for (lap_object_kind kind = 0; kind < LAP_OBJECT_KIND_COUNT; kind++)
        holdings.created[kind] = small_amount_of(in, object_keys[kind]);
    return holdings;
}
