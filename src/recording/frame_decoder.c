/* Each byte is copied out once, and only the copy is checked and used. */
#include "recording/format.h"
#include "recording/frame_codec.h"
#include "recording/soundness.h"

#include <string.h>

static const gpulap_allocator heap = {0};

static void skip(lap_byte_range *range, size_t count) {
    range->at += count;
    if (range->at >= range->buffer_size)
        range->at -= range->buffer_size;
    range->length -= count;
}

static bool take(lap_byte_range *from, void *bytes, size_t count) {
    if (count > from->length)
        return false;
    size_t before_wrap = LAP_MIN(count, from->buffer_size - from->at);
    memcpy(bytes, from->buffer + from->at, before_wrap);
    memcpy((char *)bytes + before_wrap, from->buffer, count - before_wrap);
    skip(from, count);
    return true;
}

static bool take_text(lap_byte_range *from, char text[UINT8_MAX + 1]) {
    unsigned char length;
    if (!take(from, &length, 1) || !take(from, text, length))
        return false;
    text[length] = '\0';
    return true;
}

static bool take_name(lap_decoder *decoder, lap_byte_range *from, const char **name) {
    char text[UINT8_MAX + 1];
    if (!take_text(from, text))
        return false;
    *name = lap_intern(decoder->names, text, sizeof text);
    return true;
}

static bool take_label(lap_decoder *decoder, lap_byte_range *from, gpulap_span *span,
                       uint64_t frame) {
    char text[UINT8_MAX + 1];
    if (!take_text(from, text))
        return false;
    span->name = lap_name_span(decoder->names, span, text, frame);
    return true;
}

static bool take_info_names(lap_decoder *decoder, lap_byte_range *from, lap_message *message) {
    gpulap_info *info = &message->info;
    const gpulap_info *previous = &decoder->message.info;
    if (message->omits_names) {
        info->device = previous->device;
        info->driver = previous->driver;
        info->backend = previous->backend;
        info->first_error = previous->first_error;
        return previous->device != NULL;
    }
    if (!take_name(decoder, from, &info->device) || !take_name(decoder, from, &info->driver) ||
        !take_name(decoder, from, &info->backend) || !take_name(decoder, from, &info->first_error))
        return false;
    if (!*info->first_error)
        info->first_error = NULL;
    return true;
}

static bool take_workload(lap_decoder *decoder, lap_byte_range *from, gpulap_span *span) {
    lap_workload_head head;
    if (!take(from, &head, sizeof head))
        return false;
    lap_workload work = {.unknown = head.unknown & LAP_ALL_QUANTITIES,
                         .setup = lap_numbered_entry(&decoder->entries, head.setup)};
    for (lap_quantity quantity = 0; quantity < LAP_QUANTITY_COUNT; quantity++) {
        uint64_t *amount = &work.amounts[quantity];
        if (head.present & LAP_BIT(quantity) &&
            (!take(from, amount, sizeof *amount) || *amount > LAP_MAX_AMOUNT))
            return false;
    }
    return (!work.setup || work.setup->kind == LAP_ENTRY_SETUP) &&
           lap_give_workload(span, &decoder->message.frame.workloads, &work, &heap);
}

static bool take_spans(lap_decoder *decoder, lap_byte_range *from, const lap_frame *sent) {
    size_t count = sent->spans.count;
    lap_spans *spans = &decoder->message.frame.spans;
    if (count > LAP_MAX_FRAME_SPANS || count > from->length / sizeof(gpulap_span) ||
        !LAP_RESERVE(&heap, *spans, count) || !LAP_RESERVE(&heap, decoder->depths, count))
        return false;
    uint16_t *depths = decoder->depths.items;
    decoder->message.frame.workloads.count = 0;
    for (size_t index = 0; index < count; index++) {
        gpulap_span *span = &spans->items[index];
        if (!take(from, span, sizeof *span) ||
            !take_label(decoder, from, span, sent->view.number) ||
            (span->workload && !take_workload(decoder, from, span)) || span->parent < -1 ||
            span->parent >= (int32_t)index)
            return false;
        depths[index] = span->parent < 0 ? 0 : (uint16_t)(depths[span->parent] + 1);
        if (depths[index] == LAP_MAX_SPAN_DEPTH)
            return false;
    }
    spans->count = count;
    return true;
}

static bool take_counters(lap_decoder *decoder, lap_byte_range *from, size_t count) {
    lap_counters *counters = &decoder->message.frame.counters;
    if (count > LAP_MAX_FRAME_SPANS || count > from->length / sizeof(gpulap_counter) ||
        !LAP_RESERVE(&heap, *counters, count))
        return false;
    for (size_t index = 0; index < count; index++) {
        gpulap_counter *counter = &counters->items[index];
        if (!take(from, counter, sizeof *counter) || !take_name(decoder, from, &counter->name))
            return false;
    }
    counters->count = count;
    return true;
}

static bool take_accounts(lap_decoder *decoder, lap_byte_range *from, size_t count) {
    lap_accounts *accounts = &decoder->message.frame.accounts;
    if (count > LAP_MAX_ACCOUNTS || !LAP_RESERVE(&heap, *accounts, count))
        return false;
    for (size_t index = 0; index < count; index++) {
        lap_account *account = &accounts->items[index];
        if (!take(from, account, sizeof *account) || !take_name(decoder, from, &account->label))
            return false;
    }
    accounts->count = count;
    return true;
}

/* A bool that holds neither 0 nor 1 may not even be read as one. */
static bool has_valid_flags(const lap_message *message) {
    const gpulap_info *info = &message->info;
    const lap_frame *frame = &message->frame;
    const bool *const flags[] = {
        &message->omits_names, &info->software,        &info->late_resolve,
        &info->device_lost,    &info->pass_stamps,     &info->encoder_stamps,
        &info->in_pass_stamps, &info->imported,        &info->errors_watched,
        &info->window_ended,   &info->begins_together, &info->devices_missing,
        &info->calibrated,     &info->cheap_stamps,    &info->uploads_unseen,
        &frame->unwanted,      &frame->unsampled,      &frame->view.reference};
    for (size_t index = 0; index < LAP_COUNT(flags); index++)
        if (*(const unsigned char *)flags[index] > 1)
            return false;
    return true;
}

static bool take_message(lap_decoder *decoder, lap_byte_range *from) {
    lap_message sent, *message = &decoder->message;
    if (!take(from, &sent, sizeof sent) || !has_valid_flags(&sent) ||
        (unsigned)sent.kind > LAP_MESSAGE_SETTLED || !take_info_names(decoder, from, &sent) ||
        !take_spans(decoder, from, &sent.frame) ||
        !take_counters(decoder, from, sent.frame.counters.count) ||
        !take_accounts(decoder, from, sent.frame.accounts.count))
        return false;
    sent.frame.spans = message->frame.spans;
    sent.frame.counters = message->frame.counters;
    sent.frame.workloads = message->frame.workloads;
    sent.frame.accounts = message->frame.accounts;
    sent.supplied = NULL;
    sent.frame.runs = (lap_graph_runs){0};
    sent.frame.view.span_count = sent.frame.spans.count;
    sent.frame.view.counter_count = sent.frame.counters.count;
    sent.info.sharing = GPULAP_SHARING_UNCHECKED;
    sent.info.shared_fraction = sent.info.copy_bandwidth = 0;
    sent.info.rivals = NULL;
    *message = sent;
    return lap_is_sound_info(&message->info) &&
           (message->kind != LAP_MESSAGE_FRAME || lap_is_sound_frame(&message->frame));
}

static bool take_entry(lap_decoder *decoder, lap_byte_range *from) {
    lap_entry_head head;
    if (!take(from, &head, sizeof head) || head.kind >= LAP_ENTRY_KIND_COUNT || head.number == 0 ||
        head.number > LAP_MAX_ENTRIES || head.part_count > LAP_MAX_ENTRY_PARTS ||
        head.code_bytes > from->length)
        return false;
    const lap_entry *parts[LAP_MAX_ENTRY_PARTS];
    for (uint32_t index = 0, number; index < head.part_count; index++) {
        if (!take(from, &number, sizeof number))
            return false;
        parts[index] = lap_numbered_entry(&decoder->entries, number);
    }
    char name[UINT8_MAX + 1], type[UINT8_MAX + 1];
    char *code = lap_allocate(&heap, (size_t)head.code_bytes + 2);
    lap_entry entry = {.kind = (lap_entry_kind)head.kind,
                       .id = head.id,
                       .replaces = head.replaces,
                       .name = name,
                       .type = type,
                       .code = code,
                       .part_count = head.part_count,
                       .parts = parts};
    memcpy(entry.figures, head.figures, sizeof entry.figures);
    bool taken =
        code && take_text(from, name) && take_text(from, type) && take(from, code, head.code_bytes);
    if (taken && entry.kind == LAP_ENTRY_SHADER)
        entry.spirv = code + strlen(code) + 1;
    const lap_entry *known = taken ? lap_catalog_find(decoder->catalog, &entry) : NULL;
    bool lacked_code = known && !*known->code;
    taken = taken && lap_adopt_entry(&decoder->entries, decoder->catalog, head.number, &entry);
    lap_free(&heap, code);
    decoder->message.kind = LAP_MESSAGE_ENTRY;
    decoder->message.supplied = lacked_code && *known->code ? known : NULL;
    return taken;
}

/* Either sort of message starts with its kind. */
static bool take_body(lap_decoder *decoder, lap_byte_range *from) {
    lap_byte_range ahead = *from;
    lap_message_kind kind;
    return take(&ahead, &kind, sizeof kind) &&
           (kind == LAP_MESSAGE_ENTRY ? take_entry(decoder, from) : take_message(decoder, from));
}

bool lap_decode_message(lap_decoder *decoder, lap_byte_range *from) {
    lap_byte_range body = *from;
    uint32_t length;
    if (!take(&body, &length, sizeof length) || length < sizeof length || length > from->length)
        return false;
    body.length = length - sizeof length;
    if (!take_body(decoder, &body) || body.length != 0)
        return false;
    skip(from, length);
    return true;
}

void lap_decoder_free(lap_decoder *decoder) {
    lap_frame_free(&decoder->message.frame, &heap);
    lap_free(&heap, decoder->depths.items);
    lap_free(&heap, (void *)decoder->entries.items);
}
