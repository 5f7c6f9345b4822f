#include "reader/event_stream.h"

#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_parse.h>

enum {
    CHUNK_BYTES = 1 << 18,
    MAX_VALUE_MEBIBYTES = 4,
    MAX_NESTING = 64,
    KEY_SLOTS = 1024
};

/* What the next value is for, besides the members of lap_key. */
enum {
    KEY_IGNORED = LAP_KEY_COUNT,
    KEY_ARGS,
    KEY_TRACE_EVENTS
};

#define SPELL_KEY(key) #key,
static const char *const key_names[] = {LAP_EVENT_KEYS(SPELL_KEY) LAP_ARGUMENT_KEYS(SPELL_KEY) "",
                                        "args", "traceEvents"};

typedef struct event_stream {
    lap_event_handler handle;
    void *user;
    gpulap_error *error;
    unsigned depth, list_depth; /* list_depth is 0 outside the list of events. */
    unsigned key;
    bool list_seen, in_args, in_parts;
    uint64_t events, tokens, line;
    unsigned char key_slots[KEY_SLOTS]; /* Open addressing; each holds a key plus one. */
    lap_event event;
    unsigned char chunk[CHUNK_BYTES];
} event_stream;

const char *lap_key_name(lap_key key) {
    return key_names[key];
}

lap_key lap_key_named(const char *name) {
    lap_key key = LAP_KEY_COUNT;
    while (key-- > 0)
        if (*key_names[key] == *name && strcmp(key_names[key], name) == 0)
            return key;
    return LAP_KEY_COUNT;
}

bool lap_text_is(const lap_event *event, lap_key key, const char *text) {
    return event->types[key] == LAP_TEXT && strcmp(event->texts[key], text) == 0;
}

static unsigned char *key_slot(event_stream *stream, const unsigned char *text, size_t length) {
    for (size_t at = length * 37 + (size_t)text[0] * 5 + text[length - 1];; at++) {
        unsigned char *slot = &stream->key_slots[at % KEY_SLOTS];
        if (*slot == 0)
            return slot;
        const char *name = key_names[*slot - 1];
        size_t same = 0;
        while (same < length && name[same] && (unsigned char)name[same] == text[same])
            same++;
        if (same == length && !name[same])
            return slot;
    }
}

static int on_key(void *user, const unsigned char *text, size_t length) {
    event_stream *stream = user;
    unsigned slot = length ? *key_slot(stream, text, length) : 0;
    unsigned key = slot ? slot - 1 : KEY_IGNORED, level = stream->depth - stream->list_depth;
    bool wanted;
    if (stream->list_depth == 0)
        wanted = level == 1 && key == KEY_TRACE_EVENTS;
    else if (level == 1)
        wanted = key <= LAP_KEY_ph || key == KEY_ARGS;
    else
        wanted = level == 2 && stream->in_args && key > LAP_KEY_ph && key < LAP_KEY_COUNT;
    stream->key = wanted ? key : KEY_IGNORED;
    return true;
}

static bool refuse(event_stream *stream, const char *why) {
    lap_fail(stream->error, GPULAP_ERROR_FILE, "%s", why);
    return false;
}

static bool refuse_other_json(event_stream *stream) {
    return refuse(stream, stream->events ? "this item of the list is not an event"
                                         : "it is JSON, but not a list of trace events");
}

/* Notes the type of the value that has begun. False if only an event or their list belongs here. */
static bool begin_value(event_stream *stream, lap_value_type type) {
    stream->tokens++;
    if (stream->key < LAP_KEY_COUNT)
        stream->event.types[stream->key] = (unsigned char)type;
    return stream->depth != stream->list_depth;
}

static int on_null(void *user) {
    return begin_value(user, LAP_ABSENT) || refuse_other_json(user);
}

static int on_flag(void *user, int flag) {
    event_stream *stream = user;
    if (stream->key < LAP_KEY_COUNT)
        stream->event.numbers[stream->key] = flag;
    return begin_value(stream, LAP_FLAG) || refuse_other_json(stream);
}

static double number_of(const char *text, size_t length) {
    /* Nearly all are short runs of digits, and strtod would double the reading time. */
    size_t digits = 0;
    uint64_t whole = 0;
    for (; digits < length && digits < 18 && text[digits] >= '0' && text[digits] <= '9'; digits++)
        whole = whole * 10 + (uint64_t)(text[digits] - '0');
    if (digits == length)
        return (double)whole;
    char ended[400];
    if (length >= sizeof ended)
        return NAN;
    ended[length] = '\0';
    return strtod(memcpy(ended, text, length), NULL);
}

static void keep_text(event_stream *stream, const void *text, size_t length) {
    char *kept = stream->event.texts[stream->key];
    if (length > LAP_MAX_NAME_BYTES) {
        lap_fit_name(kept, LAP_MAX_NAME_BYTES + 1, text, length);
    } else {
        memcpy(kept, text, length);
        kept[length] = '\0';
    }
}

double lap_microseconds(const lap_event *event, lap_key key) {
    bool whole = event->types[key] == LAP_NUMBER && strlen(event->texts[key]) < LAP_MAX_NAME_BYTES;
    return whole ? strtod(event->texts[key], NULL) : NAN;
}

static void keep_part(lap_event *event, double number) {
    if (event->part_count < LAP_COUNT(event->parts) && number >= 1 && number <= LAP_MAX_ENTRIES)
        event->parts[event->part_count++] = (uint32_t)number;
}

static bool keep_whole(event_stream *stream, lap_whole_text *kept, const unsigned char *text,
                       size_t length) {
    if (!LAP_RESERVE(&(gpulap_allocator){0}, *kept, length + 1))
        return lap_fail(stream->error, GPULAP_ERROR_MEMORY, "out of memory") != NULL;
    memcpy(kept->items, text, length);
    kept->items[length] = '\0';
    return true;
}

static int on_number(void *user, const char *text, size_t length) {
    event_stream *stream = user;
    if (stream->key <= LAP_KEY_dur)
        keep_text(stream, text, length);
    else if (stream->key < LAP_KEY_COUNT)
        stream->event.numbers[stream->key] = number_of(text, length);
    else if (stream->in_parts)
        keep_part(&stream->event, number_of(text, length));
    return begin_value(stream, LAP_NUMBER) || refuse_other_json(stream);
}

static int on_text(void *user, const unsigned char *text, size_t length) {
    event_stream *stream = user;
    if (stream->key < LAP_KEY_COUNT)
        keep_text(stream, text, length);
    if (stream->key == LAP_KEY_code && !keep_whole(stream, &stream->event.code, text, length))
        return false;
    if (stream->key == LAP_KEY_spirv && !keep_whole(stream, &stream->event.spirv, text, length))
        return false;
    return begin_value(stream, LAP_TEXT) || refuse_other_json(stream);
}

static bool descend(event_stream *stream) {
    stream->key = KEY_IGNORED;
    return ++stream->depth <= MAX_NESTING || refuse(stream, "it nests more than 64 levels deep");
}

static int on_object(void *user) {
    event_stream *stream = user;
    if (!begin_value(stream, LAP_NESTED)) {
        memset(stream->event.types, LAP_ABSENT, sizeof stream->event.types);
        stream->event.part_count = 0;
    }
    stream->in_args |= stream->key == KEY_ARGS;
    return descend(stream);
}

static int on_object_end(void *user) {
    event_stream *stream = user;
    stream->key = KEY_IGNORED;
    stream->depth--;
    if (stream->depth == stream->list_depth + 1)
        stream->in_args = false;
    if (stream->list_depth == 0 || stream->depth != stream->list_depth)
        return true;
    bool taken = stream->handle(stream->user, &stream->event, stream->error);
    stream->events += taken;
    return taken;
}

static int on_list(void *user) {
    event_stream *stream = user;
    bool inner = begin_value(stream, LAP_NESTED);
    stream->in_parts = stream->key == LAP_KEY_parts;
    if (stream->depth == 0 || stream->key == KEY_TRACE_EVENTS) {
        stream->list_depth = stream->depth + 1;
        stream->list_seen = true;
    } else if (!inner) {
        return refuse_other_json(stream);
    }
    return descend(stream);
}

static int on_list_end(void *user) {
    event_stream *stream = user;
    if (stream->depth-- == stream->list_depth)
        stream->list_depth = 0;
    stream->in_parts = false;
    stream->key = KEY_IGNORED;
    return true;
}

/* Why a file that starts so cannot be a recording, or NULL. */
static const char *other_format(const unsigned char *start, size_t length) {
    static const struct {
        const char *magic, *why;
    } formats[] = {
        {"\x1F\x8B", "it is compressed with gzip; use: zcat FILE | gpulap report -"},
        {"\x28\xB5\x2F\xFD", "it is compressed with zstd; use: zstdcat FILE | gpulap report -"},
        {"\xFD\x37zXZ", "it is compressed with xz; use: xzcat FILE | gpulap report -"},
        {"PK\x03\x04", "it is a zip archive; unpack it first"},
        {"\x89PNG", "it is a PNG picture, not JSON"},
        {"\177ELF", "it is a program; gpulap record and gpulap bench run those"},
        {"#!", "it is a program; gpulap record and gpulap bench run those"},
        {"<!doctype html", "it is a web page; give the recording that it was made from"},
        {"{\n  \"v\": 1,\n  \"format\": \"gpulap-baseline\"",
         "it is a baseline, not a recording; give it to gpulap compare by itself"},
        {"{\n  \"v\": 1,\n", "it is the output of --json, not a recording"},
        {"version https://git-lfs", "it is a Git LFS pointer; run git lfs pull"},
    };
    for (size_t index = 0; index < LAP_COUNT(formats); index++) {
        size_t size = strlen(formats[index].magic);
        if (length >= size && memcmp(start, formats[index].magic, size) == 0)
            return formats[index].why;
    }
    unsigned pair = length < 2 ? 0 : (unsigned)start[0] << 8 | start[1];
    if (pair == 0xFFFE || pair == 0xFEFF || pair == '[' || pair == '[' << 8 || pair == '{' ||
        pair == '{' << 8)
        return "it is UTF-16 text; save it as UTF-8";
    return NULL;
}

static void count_lines(event_stream *stream, const unsigned char *text, const unsigned char *end) {
    for (; (text = memchr(text, '\n', (size_t)(end - text))) != NULL; text++)
        stream->line++;
}

/* Whether the rest holds only what crashes and editors leave after a cut: zeros, line ends and
 * closing brackets. */
static bool only_padding_follows(event_stream *stream, FILE *file, size_t at, size_t length) {
    for (; length != 0; at = 0, length = fread(stream->chunk, 1, CHUNK_BYTES, file))
        for (; at < length; at++)
            if (!strchr(" \t\r\n]}", stream->chunk[at]))
                return false;
    return !ferror(file);
}

static bool add_line(event_stream *stream) {
    gpulap_error cause = *stream->error;
    if (stream->events)
        lap_fail(stream->error, cause.status, "line %" PRIu64 ": %s", stream->line, cause.message);
    return false;
}

static bool refuse_syntax(event_stream *stream, yajl_handle parser) {
    if (stream->tokens == 0)
        return refuse(stream, "it is not JSON");
    if (stream->depth == 0 && !stream->list_seen)
        return refuse_other_json(stream);
    if (stream->depth == 0)
        return refuse(stream, "more follows the end of the recording; keep one in each file");
    char *cause = (char *)yajl_get_error(parser, false, NULL, 0);
    /* wgpu-profiler puts the name last, and pastes it in as it is. */
    const unsigned char *types = stream->event.types;
    bool in_label = stream->depth == stream->list_depth + 1 && types[LAP_KEY_dur] &&
                    types[LAP_KEY_ph] && !types[LAP_KEY_cat];
    lap_fail(stream->error, GPULAP_ERROR_FILE, "the JSON is damaged (%.*s)%s",
             (int)strcspn(cause, "\n"), cause,
             in_label ? "; wgpu-profiler does not escape a quote, backslash or line end in a label"
                      : "");
    yajl_free_error(parser, (unsigned char *)cause);
    return false;
}

static bool parse(event_stream *stream, yajl_handle parser, FILE *file) {
    unsigned char *chunk = stream->chunk;
    size_t length = fread(chunk, 1, CHUNK_BYTES, file), unbroken = 0;
    const char *why = other_format(chunk, length);
    if (why)
        return refuse(stream, why);
    size_t at = length >= 3 && memcmp(chunk, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    for (; length != 0; at = 0, length = fread(chunk, 1, CHUNK_BYTES, file)) {
        uint64_t tokens = stream->tokens;
        yajl_status status = yajl_parse(parser, chunk + at, length - at);
        at = status == yajl_status_ok ? length : at + yajl_get_bytes_consumed(parser);
        count_lines(stream, chunk, chunk + at);
        if (status == yajl_status_error) {
            /* Trace Event JSON allows a comma before the bracket that ends the list. */
            if (at != 0 && chunk[at - 1] == ']' && stream->list_depth &&
                stream->depth == stream->list_depth)
                stream->depth = 0;
            if (stream->events && only_padding_follows(stream, file, at, length))
                return true;
            refuse_syntax(stream, parser);
        }
        if (status != yajl_status_ok)
            return add_line(stream);
        unbroken = stream->tokens == tokens ? unbroken + length : 0;
        if (unbroken > MAX_VALUE_MEBIBYTES << 20)
            return refuse(stream, "it holds a value or gap of over 4 MiB") || add_line(stream);
    }
    if (ferror(file))
        return refuse(stream, strerror(errno));
    if (stream->tokens == 0)
        return refuse(stream, yajl_get_bytes_consumed(parser) ? "it holds no JSON" : "it is empty");
    return stream->list_seen || refuse_other_json(stream);
}

bool lap_stream_events(FILE *file, lap_event_handler handle, void *user, bool *whole,
                       gpulap_error *error) {
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_flag,
        .yajl_number = on_number,
        .yajl_string = on_text,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_object_end,
        .yajl_start_array = on_list,
        .yajl_end_array = on_list_end,
    };
    event_stream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
        return false;
    }
    stream->handle = handle;
    stream->user = user;
    stream->error = error;
    stream->key = KEY_IGNORED;
    stream->line = 1;
    for (size_t key = 0; key < LAP_COUNT(key_names); key++)
        if (key != KEY_IGNORED)
            *key_slot(stream, (const unsigned char *)key_names[key], strlen(key_names[key])) =
                (unsigned char)(key + 1);

    yajl_handle parser = yajl_alloc(&callbacks, NULL, stream);
    yajl_config(parser, yajl_dont_validate_strings, 1); /* Interning cleans them. */
    bool parsed = parse(stream, parser, file);
    *whole = stream->depth == 0;
    yajl_free(parser);
    lap_free(&(gpulap_allocator){0}, stream->event.code.items);
    lap_free(&(gpulap_allocator){0}, stream->event.spirv.items);
    free(stream);
    return parsed;
}
