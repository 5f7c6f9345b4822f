/* What the fake's encoding side and its queue side share. */
#ifndef FAKE_OBJECTS_H
#define FAKE_OBJECTS_H

#include "device.h"

#include "base/memory.h"
#include "base/platform.h"

typedef struct object object;

typedef struct command {
    enum {
        STAMP,
        WORK,
        RESOLVE,
        COPY
    } type;
    object *source, *target;
    uint32_t first, count, offset;
    bool forced, begins_pass, ends_pass;
    uint64_t tick;
    int64_t ns, *began_ns;
} command;

typedef struct slot {
    uint64_t tick, earlier_tick;
    int64_t written_ns;
    bool unresolved; /* A submit has had a stamp for it since it was last resolved. */
} slot;

/* Outlives its last reference, so that a later use can be named. */
struct object {
    lap_object type;
    uint32_t size;
    _Atomic size_t references;
    object *next;

    slot *slots; /* Of a query set. */

    unsigned char *bytes;         /* Of a buffer. */
    unsigned char *earlier_bytes; /* Of a resolve buffer: before the resolves of resolved_ns. */
    int64_t resolved_ns;
    enum {
        UNMAPPED,
        MAP_PENDING,
        MAPPED
    } state;
    uint32_t mapped_bytes;
    int64_t busy_until_ns;

    LAP_ARRAY(command) commands; /* Of an encoder or command buffer. */
    bool consumed;
    object *partner; /* An encoder's open pass, or a pass's encoder. */
    size_t pass_begin;
    command pass_end;
};

/* Guards the queue and the making of objects. Encoding takes no lock, which could hide a race. */
extern lap_mutex device_mutex;

bool require(bool kept, const char *rule);
bool usable(const object *, lap_object type);

object *new_object(lap_object type, uint32_t size);
void *create_object(lap_backend *, lap_object type, uint32_t size);
void retain_object(lap_backend *, lap_object type, void *handle);
void release_object(lap_backend *, lap_object type, void *handle);
void free_objects(void);

void encode_stamp(lap_backend *, lap_object type, void *target, void *set, uint32_t index);
void encode_resolve(lap_backend *, void *encoder, void *set, uint32_t first, uint32_t count,
                    void *buffer, uint32_t offset);
void encode_copy(lap_backend *, void *encoder, void *source, void *destination, uint32_t bytes);
void *finish_encoder(lap_backend *, void *encoder, const void *descriptor);

/* Has its effects at once, as no map can show them early. Returns when the work ends. */
int64_t execute(object *commands, int64_t submitted_ns, int64_t start_ns, bool rejected);

/* As the library's arrays want it, but never short of memory. */
#define PUSH(array) ((__typeof__((array).items))must(LAP_PUSH(&(gpulap_allocator){0}, array)))
void *must(void *allocated);

#endif
