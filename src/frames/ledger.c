#include "frames/ledger.h"

#include "base/hash.h"

#include <string.h>

enum {
    LABELS_OF_A_PATTERN = 8,
    /* A frame can be lost on its way, with its changes. So all accounts are sent this often. */
    RESTATING_PERIOD = 256,
    /* Kept for the labels that find no room, one for each kind. */
    SPARE_ACCOUNTS = 2
};

typedef struct lap_kept_account {
    lap_account account;
    uint64_t key, pattern;
    bool changed;
} lap_kept_account;

void lap_ledger_init(lap_ledger *ledger, lap_names *names, const gpulap_allocator *allocator) {
    ledger->allocator = allocator;
    ledger->names = names;
    lap_mutex_init(&ledger->mutex);
}

void lap_ledger_free(lap_ledger *ledger) {
    lap_free(ledger->allocator, ledger->accounts.items);
    lap_mutex_free(&ledger->mutex);
}

static uint64_t key_of(lap_object_kind kind, const char *label) {
    return lap_hash_word(lap_hash_text(label), kind);
}

static uint16_t *slot_of(lap_ledger *ledger, uint64_t key) {
    for (size_t at = (size_t)key;; at++) {
        uint16_t *slot = &ledger->slots[at % LAP_COUNT(ledger->slots)];
        if (!*slot || ledger->accounts.items[*slot - 1].key == key)
            return slot;
    }
}

/* 0 if it is new, and there are `most` already or no memory. */
static uint32_t open_account(lap_ledger *ledger, lap_object_kind kind, const char *label,
                             uint64_t pattern, size_t most) {
    uint64_t key = key_of(kind, label);
    uint16_t *slot = slot_of(ledger, key);
    if (*slot || ledger->accounts.count >= most)
        return *slot;
    const char *name = lap_intern(ledger->names, label, SIZE_MAX);
    lap_kept_account *kept = LAP_PUSH(ledger->allocator, ledger->accounts);
    if (kept) {
        *kept = (lap_kept_account){{.label = name, .kind = kind}, key, pattern, false};
        *slot = (uint16_t)ledger->accounts.count;
    }
    return *slot;
}

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool is_hex_digit(char character) {
    return is_digit(character) || ((character | 0x20) >= 'a' && (character | 0x20) <= 'f');
}

/* Each number becomes a '#', and so does each run of four or more hex digits, as in a UUID. */
static void make_pattern(char *pattern, const char *label) {
    while (*label) {
        size_t digits = 0, hex = 0;
        while (is_digit(label[digits]))
            digits++;
        bool numeric = false;
        for (; is_hex_digit(label[hex]); hex++)
            numeric |= is_digit(label[hex]);
        size_t skipped = numeric && hex >= 4 ? hex : digits;
        *pattern++ = (char)(skipped ? '#' : *label);
        label += skipped ? skipped : 1;
    }
    *pattern = '\0';
}

static uint32_t choose_account(lap_ledger *ledger, lap_object_kind kind, lap_label given) {
    char label[LAP_MAX_NAME_BYTES + 1], pattern[sizeof label];
    lap_fit_name(label, sizeof label, given.text, lap_label_length(given));
    uint32_t account = *slot_of(ledger, key_of(kind, label));
    if (account)
        return account;
    make_pattern(pattern, label);
    uint64_t key = key_of(kind, pattern);
    size_t alike = *slot_of(ledger, key) ? LABELS_OF_A_PATTERN : 0;
    for (size_t index = 0; alike < LABELS_OF_A_PATTERN && index < ledger->accounts.count; index++)
        alike += ledger->accounts.items[index].pattern == key;
    account = open_account(ledger, kind, alike < LABELS_OF_A_PATTERN ? label : pattern, key,
                           LAP_MAX_ACCOUNTS - SPARE_ACCOUNTS);
    return account ? account : open_account(ledger, kind, "(other labels)", 0, LAP_MAX_ACCOUNTS);
}

static lap_account *change(lap_ledger *ledger, uint32_t account) {
    lap_kept_account *kept = &ledger->accounts.items[account - 1];
    kept->changed = ledger->changed = true;
    return &kept->account;
}

/* `sign` is 1 to enter it, or -1 to take it out. */
static lap_account *book(lap_ledger *ledger, lap_holding holding, int sign) {
    lap_account *account = change(ledger, holding.account);
    account->bytes += (uint64_t)sign * holding.bytes;
    account->objects += (uint64_t)sign;
    ledger->totals.bytes += (uint64_t)sign * holding.bytes;
    ledger->totals.peak_bytes = LAP_MAX(ledger->totals.peak_bytes, ledger->totals.bytes);
    return account;
}

void lap_ledger_count(lap_ledger *ledger, lap_object_kind kind, uint32_t created) {
    lap_lock(&ledger->mutex);
    ledger->totals.created[kind] += created;
    lap_unlock(&ledger->mutex);
}

lap_holding lap_ledger_add(lap_ledger *ledger, lap_object_kind kind, lap_label label,
                           uint64_t bytes) {
    lap_lock(&ledger->mutex);
    lap_holding holding = {LAP_MIN(bytes, LAP_MAX_AMOUNT - ledger->totals.bytes),
                           choose_account(ledger, kind, label)};
    ledger->totals.created[kind]++;
    if (holding.account)
        book(ledger, holding, 1)->created++;
    else
        ledger->totals.watched = false; /* The totals now have a hole. */
    lap_unlock(&ledger->mutex);
    return holding;
}

void lap_ledger_relabel(lap_ledger *ledger, lap_holding *holding, lap_label label) {
    lap_lock(&ledger->mutex);
    uint32_t from = holding->account;
    uint32_t to = from ? choose_account(ledger, change(ledger, from)->kind, label) : 0;
    if (to) {
        book(ledger, *holding, -1)->created--;
        holding->account = to;
        book(ledger, *holding, 1)->created++;
    }
    lap_unlock(&ledger->mutex);
}

void lap_ledger_resize(lap_ledger *ledger, lap_holding *holding, uint64_t bytes) {
    lap_lock(&ledger->mutex);
    if (holding->account) {
        book(ledger, *holding, -1);
        holding->bytes = LAP_MIN(bytes, LAP_MAX_AMOUNT - ledger->totals.bytes);
        book(ledger, *holding, 1);
    }
    lap_unlock(&ledger->mutex);
}

void lap_ledger_remove(lap_ledger *ledger, lap_holding *holding) {
    lap_lock(&ledger->mutex);
    if (holding->account)
        book(ledger, *holding, -1);
    holding->account = 0;
    lap_unlock(&ledger->mutex);
}

void lap_ledger_drop(lap_ledger *ledger, lap_holding *holding) {
    lap_lock(&ledger->mutex);
    if (holding->account) {
        change(ledger, holding->account)->dropped_bytes += holding->bytes;
        ledger->totals.dropped_bytes += holding->bytes;
    }
    holding->account = 0;
    lap_unlock(&ledger->mutex);
}

void lap_ledger_give_up(lap_ledger *ledger) {
    lap_lock(&ledger->mutex);
    ledger->totals.watched = false;
    lap_unlock(&ledger->mutex);
}

static bool list_accounts(lap_ledger *ledger, lap_accounts *list, bool all,
                          const gpulap_allocator *allocator) {
    if (!LAP_RESERVE(allocator, *list, ledger->accounts.count))
        return false;
    for (size_t index = 0; index < ledger->accounts.count; index++) {
        lap_kept_account *kept = &ledger->accounts.items[index];
        if (all || kept->changed)
            list->items[list->count++] = kept->account;
        kept->changed = false;
    }
    return true;
}

static void close_frame(lap_ledger *ledger, lap_frame *frame, bool wanted,
                        const gpulap_allocator *allocator) {
    lap_lock(&ledger->mutex);
    bool listed = false;
    if (frame && ledger->totals.watched) {
        bool all = ledger->restates || frame->view.number % RESTATING_PERIOD == 0;
        frame->holdings = ledger->totals;
        listed =
            (!all && !ledger->changed) || list_accounts(ledger, &frame->accounts, all, allocator);
    }
    ledger->changed = false;
    ledger->restates = !listed || !wanted;
    memset(ledger->totals.created, 0, sizeof ledger->totals.created);
    lap_unlock(&ledger->mutex);
}

void lap_ledger_close_frame(lap_ledger *ledger, lap_frame *frame, bool wanted) {
    close_frame(ledger, frame, wanted, ledger->allocator);
}

void lap_ledger_close_foreign_frame(lap_ledger *ledger, lap_frame *frame, bool wanted,
                                    lap_names *names, const gpulap_allocator *allocator) {
    close_frame(ledger, frame, wanted, allocator);
    for (size_t index = 0; frame && index < frame->accounts.count; index++)
        frame->accounts.items[index].label =
            lap_intern(names, frame->accounts.items[index].label, SIZE_MAX);
}
