#include "web/log.h"

#include "web/wasm.h"

/* Later frames need the entries, so the page keeps those when it lets old frames go. */
LAP_IMPORT(log) void lap_js_log(const char *bytes, size_t count, bool is_entry);

static LAP_ARRAY(char) buffer;

static bool grow_buffer(void) {
    return LAP_RESERVE(&(gpulap_allocator){0}, buffer, 2 * buffer.capacity + 4096);
}

static bool log_entry(void *user, const lap_entry *entry) {
    (void)user;
    size_t length;
    while (
        !(length = lap_encode_entry(entry, true, lap_whole_buffer(buffer.items, buffer.capacity))))
        if (!grow_buffer())
            return false;
    lap_js_log(buffer.items, length, true);
    return true;
}

void lap_log_message(lap_message *message) {
    static uint64_t frames_skipped;
    static lap_entry_set logged;
    lap_take_new_setups(&logged, &message->frame.workloads, log_entry, NULL);
    message->info.frames_skipped += frames_skipped;
    size_t length;
    while (!(length = lap_encode_message(message, lap_whole_buffer(buffer.items, buffer.capacity))))
        if (!grow_buffer()) {
            frames_skipped += message->kind == LAP_MESSAGE_FRAME;
            return;
        }
    lap_js_log(buffer.items, length, false);
}
