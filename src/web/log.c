#include "web/log.h"

#include "web/wasm.h"

LAP_IMPORT(log) void lap_js_log(const char *bytes, size_t count);

void lap_log_message(lap_message *message) {
    static LAP_ARRAY(char) buffer;
    static uint64_t frames_skipped;
    message->info.frames_skipped += frames_skipped;
    size_t length;
    while (!(length = lap_encode_message(message, lap_whole_buffer(buffer.items, buffer.capacity))))
        if (!LAP_RESERVE(&(gpulap_allocator){0}, buffer, 2 * buffer.capacity + 4096)) {
            frames_skipped += message->kind == LAP_MESSAGE_FRAME;
            return;
        }
    lap_js_log(buffer.items, length);
}
