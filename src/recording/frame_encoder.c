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

size_t lap_encode_message(const lap_message *message, lap_byte_range to) {
    lap_byte_range start = to;
    uint32_t length = 0;
    bool fits = put(&to, &length, sizeof length) && put(&to, message, sizeof *message) &&
                (message->omits_names || put_info_names(&to, &message->info));
    const lap_frame *frame = &message->frame;
    for (size_t index = 0; fits && index < frame->spans.count; index++) {
        const gpulap_span *span = &frame->spans.items[index];
        fits = put(&to, span, sizeof *span) && put_name(&to, span->name);
    }
    for (size_t index = 0; fits && index < frame->counters.count; index++) {
        const gpulap_counter *counter = &frame->counters.items[index];
        fits = put(&to, counter, sizeof *counter) && put_name(&to, counter->name);
    }
    if (!fits)
        return 0;
    length = (uint32_t)(start.length - to.length);
    put(&start, &length, sizeof length);
    return length;
}
