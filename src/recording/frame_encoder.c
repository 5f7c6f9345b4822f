#include "recording/frame_codec.h"

#include <string.h>

static inline bool put(lap_byte_range *to, const void *bytes, size_t count) {
    if (count > to->length)
        return false;
    size_t before_wrap = to->buffer_size - to->at;
    if (count < before_wrap) {
        memcpy(to->buffer + to->at, bytes, count);
        to->at += count;
    } else {
        memcpy(to->buffer + to->at, bytes, before_wrap);
        to->at = count - before_wrap;
        memcpy(to->buffer, (const char *)bytes + before_wrap, to->at);
    }
    to->length -= count;
    return true;
}

static inline bool put_name(lap_byte_range *to, const char *name) {
    size_t whole = strlen(name);
    unsigned char length = (unsigned char)LAP_MIN(whole, LAP_MAX_NAME_BYTES);
    return put(to, &length, 1) && put(to, name, length);
}

static bool put_info_names(lap_byte_range *to, const gpulap_info *info) {
    return put_name(to, info->device) && put_name(to, info->driver) &&
           put_name(to, info->backend) && put_name(to, info->first_error ? info->first_error : "");
}

static bool put_workload(lap_byte_range *to, const lap_workload *work) {
    lap_workload_head head = {work->setup ? work->setup->number : 0, 0, (uint16_t)work->unknown};
    uint64_t amounts[LAP_QUANTITY_COUNT];
    size_t count = 0;
    for (lap_quantity quantity = 0; quantity < LAP_QUANTITY_COUNT; quantity++)
        if (work->amounts[quantity]) {
            head.present = (uint16_t)(head.present | LAP_BIT(quantity));
            amounts[count++] = work->amounts[quantity];
        }
    return put(to, &head, sizeof head) && put(to, amounts, count * sizeof *amounts);
}

static size_t put_length(lap_byte_range start, lap_byte_range rest) {
    uint32_t length = (uint32_t)(start.length - rest.length);
    put(&start, &length, sizeof length);
    return length;
}

size_t lap_encode_entry(const lap_entry *entry, bool with_code, lap_byte_range to) {
    lap_byte_range start = to;
    size_t code_bytes = with_code ? strlen(entry->code) : 0;
    size_t spirv_bytes = with_code && entry->spirv && *entry->spirv ? 1 + strlen(entry->spirv) : 0;
    lap_entry_head head = {.message = LAP_MESSAGE_ENTRY,
                           .kind = entry->kind,
                           .number = entry->number,
                           .part_count = (uint32_t)entry->part_count,
                           .id = entry->id,
                           .replaces = entry->replaces,
                           .code_bytes = (uint32_t)(code_bytes + spirv_bytes)};
    memcpy(head.figures, entry->figures, sizeof head.figures);
    bool fits = put(&to, &(uint32_t){0}, sizeof(uint32_t)) && put(&to, &head, sizeof head);
    for (size_t index = 0; fits && index < entry->part_count; index++)
        fits = put(&to, &entry->parts[index]->number, sizeof(uint32_t));
    fits = fits && put_name(&to, entry->name) && put_name(&to, entry->type) &&
           put(&to, entry->code, code_bytes + (spirv_bytes > 0)) &&
           (spirv_bytes == 0 || put(&to, entry->spirv, spirv_bytes - 1));
    return fits ? put_length(start, to) : 0;
}

size_t lap_encode_message(const lap_message *message, lap_byte_range to) {
    lap_byte_range start = to;
    bool fits = put(&to, &(uint32_t){0}, sizeof(uint32_t)) && put(&to, message, sizeof *message) &&
                (message->omits_names || put_info_names(&to, &message->info));
    const lap_frame *frame = &message->frame;
    for (size_t index = 0; fits && index < frame->spans.count; index++) {
        const gpulap_span *span = &frame->spans.items[index];
        fits = put(&to, span, sizeof *span) && put_name(&to, span->name) &&
               (!span->workload || put_workload(&to, lap_workload_of(frame, span)));
    }
    for (size_t index = 0; fits && index < frame->counters.count; index++) {
        const gpulap_counter *counter = &frame->counters.items[index];
        fits = put(&to, counter, sizeof *counter) && put_name(&to, counter->name);
    }
    for (size_t index = 0; fits && index < frame->accounts.count; index++) {
        const lap_account *account = &frame->accounts.items[index];
        fits = put(&to, account, sizeof *account) && put_name(&to, account->label);
    }
    return fits ? put_length(start, to) : 0;
}
