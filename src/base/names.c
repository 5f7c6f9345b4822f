#include "base/names.h"

#include "base/hash.h"
#include "base/memory.h"

#include <stdio.h>
#include <string.h>

enum {
    HASH_DIGITS = 16,
    MARK_DOTS = 3,
    MARK_BYTES = MARK_DOTS + HASH_DIGITS + MARK_DOTS,
    /* After so many frames with new labels, so many more are taken at first sight. */
    SETTLING_FRAMES = 16,
    MOST_ONE_OFFS = 8192
};

typedef struct lap_name {
    uint32_t hash, length;
    uint32_t number;
    const char *clean; /* The given text, or that of another entry if this needed cleaning. */
    char given[];      /* Kept so that a lookup need not clean its text first. */
} lap_name;

static const char overflow_name[] = "(too many names)";

void lap_names_init(lap_names *names, const gpulap_allocator *allocator) {
    static _Atomic uint64_t tables_made;
    names->allocator = names->counters.allocator = allocator;
    names->serial = tables_made++;
    lap_mutex_init(&names->adding);
}

void lap_names_free(lap_names *names) {
    for (size_t slot = 0; slot < LAP_COUNT(names->table); slot++)
        lap_free(names->allocator, atomic_load_explicit(&names->table[slot], memory_order_relaxed));
    lap_label_counters_free(&names->counters);
    lap_mutex_free(&names->adding);
}

/* The length of the well-formed character at the start of the text, or 0. */
static size_t character_length(const unsigned char *text, size_t available) {
    if (text[0] < 0x80)
        return 1;
    size_t length = text[0] >= 0xF0 ? 4 : text[0] >= 0xE0 ? 3 : 2;
    if (text[0] < 0xC2 || text[0] > 0xF4 || length > available)
        return 0;
    uint32_t code = text[0] & (0x7FU >> length);
    for (size_t at = 1; at < length; at++) {
        if ((text[at] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[at] & 0x3F);
    }
    bool overlong = code < (length == 4 ? 0x10000U : length == 3 ? 0x800U : 0x80U);
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return overlong || surrogate || code > 0x10FFFF ? 0 : length;
}

/* Cleans as many whole characters as there is room for. Returns the bytes written, and leaves in
 * *length those read. */
static size_t clean_some(const char *text, size_t *length, char *clean, size_t room) {
    size_t written = 0, at = 0;
    while (at < *length) {
        size_t valid = character_length((const unsigned char *)text + at, *length - at);
        size_t size = valid ? valid : 3;
        if (written + size > room)
            break;
        if (clean)
            memcpy(clean + written, valid ? text + at : "\xEF\xBF\xBD", size);
        written += size;
        at += valid ? valid : 1;
    }
    *length = at;
    return written;
}

size_t lap_clean_text(const char *text, size_t length, char *clean) {
    return clean_some(text, &length, clean, LAP_MAX_NAME_BYTES);
}

size_t lap_clean_whole_text(const char *text, size_t length, char *clean) {
    return clean_some(text, &length, clean, SIZE_MAX);
}

size_t lap_label_length(lap_label label) {
    size_t length = 0;
    while (label.text && length < label.length && label.text[length])
        length++;
    return length;
}

/* Stands for what was cut out. Baselines hold it, so it must never change. */
static void put_hash_mark(char *mark, const char *text, size_t length) {
    uint64_t hash = lap_hash_bytes(text, length);
    memset(mark, '.', MARK_BYTES);
    for (size_t digit = HASH_DIGITS; digit-- > 0; hash >>= 4)
        mark[MARK_DOTS + digit] = "0123456789abcdef"[hash & 15];
}

static size_t shorten(char *name, size_t room, const char *text, size_t length) {
    size_t tail_room = (room - MARK_BYTES) / 4, head = length;
    size_t written = clean_some(text, &head, name, room - MARK_BYTES - tail_room);
    put_hash_mark(name + written, text, length);
    written += MARK_BYTES;
    size_t tail = LAP_MIN(tail_room, length - head);
    while (tail > 0 && (text[length - tail] & 0xC0) == 0x80)
        tail--;
    return written + clean_some(text + length - tail, &tail, name + written, tail_room);
}

size_t lap_fit_name(char *name, size_t size, const char *text, size_t length) {
    size_t read = length, written = clean_some(text, &read, name, size - 1);
    if (read < length)
        written = shorten(name, size - 1, text, length);
    name[written] = '\0';
    return written;
}

void lap_format_cut(char *text, size_t size, const char *format, va_list arguments) {
    if (vsnprintf(text, size, format, arguments) < (int)size)
        return;
    size_t end = size - sizeof "…";
    while ((text[end] & 0xC0) == 0x80)
        end--;
    snprintf(text + end, sizeof "…", "…");
}

/* The name's entry, or NULL with *slot at the place for it. */
static inline lap_name *find(lap_names *names, const char *text, uint32_t length, uint32_t hash,
                             size_t *slot) {
    for (*slot = hash;; ++*slot) {
        *slot %= LAP_COUNT(names->table);
        lap_name *name = atomic_load_explicit(&names->table[*slot], memory_order_acquire);
        if (!name ||
            (name->hash == hash && name->length == length && !memcmp(name->given, text, length)))
            return name;
    }
}

static const char *add(lap_names *names, const char *text, uint32_t length, uint32_t hash) {
    char clean[LAP_MAX_NAME_BYTES + 1];
    size_t clean_length = lap_fit_name(clean, sizeof clean, text, length), slot;
    bool is_clean = clean_length == length && !memcmp(clean, text, length);
    const char *cleaned = is_clean ? NULL : lap_intern(names, clean, clean_length);
    if (cleaned == overflow_name)
        return cleaned;
    lap_lock(&names->adding);
    lap_name *name = find(names, text, length, hash, &slot);
    if (!name && names->count < LAP_MAX_NAMES) {
        name = lap_allocate(names->allocator, sizeof *name + length + 1);
        if (name) {
            name->hash = hash;
            name->length = length;
            name->number = (uint32_t)names->count++;
            memcpy(name->given, text, length);
            name->clean = is_clean ? name->given : cleaned;
            atomic_store_explicit(&names->table[slot], name, memory_order_release);
        }
    }
    lap_unlock(&names->adding);
    if (name || cleaned)
        return name ? name->clean : cleaned;
    names->merged++;
    return overflow_name;
}

typedef struct name_key {
    uint32_t length, hash;
    bool too_long;
} name_key;

/* NULL if it is new or too long, which *key then tells. */
static inline const char *look_up(lap_names *names, const char *text, size_t length,
                                  name_key *key) {
    _Atomic(const lap_name *) *guess =
        &names->by_address[lap_hash_word(0, (uintptr_t)text) % LAP_COUNT(names->by_address)];
    const lap_name *name =
        length == SIZE_MAX ? atomic_load_explicit(guess, memory_order_acquire) : NULL;
    if (name && strcmp(name->given, text) == 0)
        return name->clean;

    uint64_t whole_hash = LAP_EMPTY_HASH;
    uint32_t used = 0;
    for (size_t limit = LAP_MIN(length, LAP_MAX_NAME_BYTES); used < limit && text[used]; used++)
        whole_hash = lap_hash_more(whole_hash, text + used, 1);
    *key = (name_key){used, (uint32_t)lap_hash_word(0, whole_hash), used < length && text[used]};
    size_t slot;
    name = key->too_long ? NULL : find(names, text, used, key->hash, &slot);
    if (name && length == SIZE_MAX)
        atomic_store_explicit(guess, name, memory_order_release);
    return name ? name->clean : NULL;
}

static size_t fit_label(char name[LAP_MAX_NAME_BYTES + 1], lap_label label) {
    return lap_fit_name(name, LAP_MAX_NAME_BYTES + 1, label.text, lap_label_length(label));
}

const char *lap_intern(lap_names *names, const char *text, size_t length) {
    text = text ? text : "";
    name_key key;
    const char *known = look_up(names, text, length, &key);
    if (known || !key.too_long)
        return known ? known : add(names, text, key.length, key.hash);
    char name[LAP_MAX_NAME_BYTES + 1];
    return lap_intern(names, name, fit_label(name, (lap_label){text, length}));
}

/* Once there are many, a new label must show up in a second frame. */
static bool admit(lap_one_offs *all, uint32_t hash, uint64_t frame) {
    all->frames += all->latest_frame != frame;
    all->latest_frame = frame;
    size_t at = hash % LAP_COUNT(all->refused);
    if (all->are_refused && all->late >= MOST_ONE_OFFS &&
        (all->refused[at].hash != hash || all->refused[at].frame == (uint32_t)frame)) {
        all->refused[at].hash = hash;
        all->refused[at].frame = (uint32_t)frame;
        return false;
    }
    all->late += all->frames > SETTLING_FRAMES;
    return true;
}

static const char *intern_new_label(lap_names *names, lap_label label, uint64_t frame) {
    char fitted[LAP_MAX_NAME_BYTES + 1], name[LAP_MAX_NAME_BYTES + 1];
    fit_label(fitted, label);
    lap_lock(&names->adding);
    bool marked = lap_mark_counters(&names->counters, fitted, name);
    name_key key;
    const char *known = look_up(names, name, sizeof name, &key);
    bool admitted =
        !known && names->count < LAP_MAX_NAMES && admit(&names->one_offs, key.hash, frame);
    if (admitted)
        lap_meet_label(&names->counters, name, frame);
    lap_unlock(&names->adding);
    if (marked && known)
        return known;
    if (known || admitted)
        return marked ? lap_intern(names, name, sizeof name)
                      : lap_intern(names, label.text, label.length);
    names->merged++;
    return overflow_name;
}

lap_label lap_renamed(const lap_names *names, lap_label label, char room[LAP_MAX_NAME_BYTES + 1]) {
    char fitted[LAP_MAX_NAME_BYTES + 1];
    if (!names->rename)
        return label;
    fit_label(fitted, label);
    return names->rename(names->rules, fitted, room) ? (lap_label){room, LAP_MAX_NAME_BYTES}
                                                     : label;
}

const char *lap_intern_label(lap_names *names, lap_label label, uint64_t frame) {
    char room[LAP_MAX_NAME_BYTES + 1];
    label = lap_renamed(names, label.text ? label : (lap_label){"", 0}, room);
    name_key key;
    const char *known = look_up(names, label.text, label.length, &key);
    return known ? known : intern_new_label(names, label, frame);
}

uint32_t lap_name_number(const char *interned) {
    if (interned == overflow_name)
        return LAP_MAX_NAMES;
    uint32_t number;
    memcpy(&number, interned - offsetof(lap_name, given) + offsetof(lap_name, number),
           sizeof number);
    return number;
}
