#include "recording/work_events.h"

static void put_unless_zero(lap_output *out, const char *key, uint64_t value) {
    if (value == 0)
        return;
    lap_put(out, ",\"");
    lap_put(out, key);
    lap_put_unsigned(out, "\":", value);
}

static void put_unless_empty(lap_output *out, const char *before, const char *text) {
    if (*text)
        lap_put_string(out, before, text);
}

void lap_put_entry(lap_output *out, uint64_t process, const lap_entry *entry) {
    lap_put_unsigned(out, "{\"name\":\"gpulap_entry\",\"ph\":\"M\",\"pid\":", process);
    lap_put_unsigned(out, ",\"args\":{\"entry\":", entry->number);
    lap_put_string(out, ",\"kind\":", lap_entry_kind_names[entry->kind]);
    if (entry->kind == LAP_ENTRY_SHADER)
        lap_put_string(out, ",\"id\":", lap_spell_id(entry->id).text);
    if (entry->replaces)
        lap_put_string(out, ",\"replaces\":", lap_spell_id(entry->replaces).text);
    put_unless_empty(out, ",\"label\":", entry->name);
    put_unless_empty(out, ",\"type\":", entry->type);
    for (size_t index = 0; index < LAP_ENTRY_FIGURES; index++)
        put_unless_zero(out, lap_entry_figure_names[index], entry->figures[index]);
    for (size_t index = 0; index < entry->part_count; index++)
        lap_put_unsigned(out, index ? "," : ",\"parts\":[", entry->parts[index]->number);
    lap_put(out, entry->part_count ? "]" : "");
    put_unless_empty(out, ",\"code\":", entry->code);
    put_unless_empty(out, ",\"spirv\":", entry->spirv);
    lap_put(out, "}},\n");
}

typedef struct entry_writer {
    lap_output *out;
    uint64_t process;
} entry_writer;

static bool write_entry(void *user, const lap_entry *entry) {
    const entry_writer *writer = user;
    lap_put_entry(writer->out, writer->process, entry);
    return true;
}

void lap_put_new_entries(lap_output *out, uint64_t process, const lap_frame *frame,
                         lap_entry_set *written) {
    lap_take_new_setups(written, &frame->workloads, write_entry, &(entry_writer){out, process});
}

void lap_put_accounts(lap_output *out, uint64_t process, const lap_accounts *accounts) {
    for (size_t index = 0; index < accounts->count; index++) {
        const lap_account *account = &accounts->items[index];
        lap_put_unsigned(out, "{\"name\":\"gpulap_memory\",\"ph\":\"M\",\"pid\":", process);
        lap_put_string(out, ",\"args\":{\"label\":", account->label);
        lap_put_string(out, ",\"kind\":", lap_object_kind_names[account->kind]);
        lap_put_unsigned(out, ",\"bytes\":", account->bytes);
        lap_put_unsigned(out, ",\"objects\":", account->objects);
        lap_put_unsigned(out, ",\"created\":", account->created);
        put_unless_zero(out, "dropped_bytes", account->dropped_bytes);
        lap_put(out, "}},\n");
    }
}

void lap_put_workload(lap_output *out, const lap_workload *work) {
    lap_put_unsigned(out, ",\"setup\":", work->setup ? work->setup->number : 0);
    for (lap_quantity quantity = 0; quantity < LAP_QUANTITY_COUNT; quantity++)
        put_unless_zero(out, lap_quantity_names[quantity], work->amounts[quantity]);
    if (!work->unknown)
        return;
    const char *before = ",\"unknown\":\"";
    for (lap_quantity quantity = 0; quantity < LAP_QUANTITY_COUNT; quantity++)
        if (!lap_is_known(work, quantity)) {
            lap_put(out, before);
            lap_put(out, lap_quantity_names[quantity]);
            before = " ";
        }
    lap_put(out, "\"");
}

void lap_put_holdings(lap_output *out, const lap_holdings *holdings) {
    if (!holdings->watched)
        return;
    lap_put_unsigned(out, ",\"bytes\":", holdings->bytes);
    lap_put_unsigned(out, ",\"peak_bytes\":", holdings->peak_bytes);
    put_unless_zero(out, "dropped_bytes", holdings->dropped_bytes);
    for (lap_object_kind kind = 0; kind < LAP_OBJECT_KIND_COUNT; kind++)
        put_unless_zero(out, lap_object_kind_names[kind], holdings->created[kind]);
}
