#include "base/lives.h"

#include <stdatomic.h>
#include <stddef.h>

enum {
    LISTED = 1024
};

typedef struct life {
    _Atomic uintptr_t key; /* 0 if the place is free. */
    _Atomic uint64_t number;
} life;

static life lives[LISTED];
static _Atomic uint64_t lives_begun, unlisted;

/* Objects are aligned, so the kind fits below the address. */
static uintptr_t key_of(const void *object, lap_life_kind kind) {
    return (uintptr_t)object | (uintptr_t)kind;
}

static life *find(uintptr_t key) {
    for (size_t index = 0; index < LISTED; index++)
        if (lives[index].key == key)
            return &lives[index];
    return NULL;
}

void lap_begin_life(const void *object, lap_life_kind kind) {
    for (life *place; (place = find(0));) {
        uintptr_t none = 0;
        if (atomic_compare_exchange_strong(&place->key, &none, key_of(object, kind))) {
            place->number = ++lives_begun;
            return;
        }
    }
    unlisted++;
}

void lap_end_life(const void *object, lap_life_kind kind) {
    life *found = find(key_of(object, kind));
    if (found)
        found->key = 0;
    else
        unlisted--;
}

uint64_t lap_life_of(const void *object, lap_life_kind kind) {
    if (!object)
        return 0;
    const life *found = find(key_of(object, kind));
    return found ? found->number : unlisted > 0 ? UINT64_MAX : 0;
}
