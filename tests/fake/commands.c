/* Checks the fake's commands as they are encoded, and carries them out. */
#include "objects.h"

#include <string.h>

static bool is_open(const object *encoder) {
    return usable(encoder, LAP_ENCODER) &&
           require(!encoder->consumed, "use of a finished encoder") &&
           require(!encoder->partner, "an encoder command inside a pass");
}

static command stamp_of(object *set, uint32_t index) {
    bool valid = usable(set, LAP_QUERY_SET) && require(index < set->size, "a slot past its set");
    return valid ? (command){.type = STAMP, .target = set, .first = index}
                 : (command){.type = WORK};
}

void *fake_begin_pass(void *encoder_handle, lap_object type, void *set, uint32_t begin,
                      uint32_t end) {
    object *encoder = encoder_handle;
    is_open(encoder);
    require(!set || begin != end, "timestamp writes with no index, or equal ones");
    encoder->pass_begin = encoder->commands.count;
    *PUSH(encoder->commands) =
        set && begin != UINT32_MAX ? stamp_of(set, begin) : (command){.type = WORK};
    encoder->commands.items[encoder->pass_begin].begins_pass = true;
    encoder->pass_end = set && end != UINT32_MAX ? stamp_of(set, end) : (command){.type = WORK};
    encoder->partner = new_object(type, 0);
    encoder->partner->partner = encoder;
    return encoder->partner;
}

void fake_force_ticks(void *encoder_handle, uint64_t begin, uint64_t end) {
    object *encoder = encoder_handle;
    command *first = &encoder->commands.items[encoder->pass_begin];
    first->forced = encoder->pass_end.forced = true;
    first->tick = begin;
    encoder->pass_end.tick = end;
}

void fake_end_pass(void *encoder_handle) {
    object *encoder = encoder_handle;
    encoder->pass_end.ends_pass = true;
    *PUSH(encoder->commands) = encoder->pass_end;
    fake_release(encoder->partner);
    encoder->partner = NULL;
}

void fake_work(void *encoder, int64_t ns, int64_t *began_ns) {
    *PUSH(((object *)encoder)->commands) = (command){.type = WORK, .ns = ns, .began_ns = began_ns};
}

void encode_stamp(lap_backend *backend, lap_object type, void *target, void *set, uint32_t index) {
    bool in_pass = type != LAP_ENCODER;
    require(in_pass ? backend->in_pass_stamps
                    : backend->encoder_stamps || backend->stamps_by_empty_pass,
            "a stamp that the device does not support");
    if (in_pass ? usable(target, type) : is_open(target)) {
        object *encoder = in_pass ? ((object *)target)->partner : target;
        *PUSH(encoder->commands) = stamp_of(set, index);
    }
}

void encode_resolve(lap_backend *backend, void *encoder, void *set, uint32_t first, uint32_t count,
                    void *buffer, uint32_t offset) {
    (void)backend;
    command resolve = {RESOLVE, set, buffer, .first = first, .count = count, .offset = offset};
    if (is_open(encoder) && usable(set, LAP_QUERY_SET) && usable(buffer, LAP_RESOLVE_BUFFER) &&
        require(offset % 256 == 0, "a resolve offset that is no multiple of 256") &&
        require(first < resolve.source->size && first + count <= resolve.source->size &&
                    offset + 8 * count <= resolve.target->size,
                "a resolve out of range"))
        *PUSH(((object *)encoder)->commands) = resolve;
}

void encode_copy(lap_backend *backend, void *encoder, void *source, void *destination,
                 uint32_t bytes) {
    (void)backend;
    command copy = {COPY, source, destination, .count = bytes};
    if (is_open(encoder) && (!source || usable(source, LAP_RESOLVE_BUFFER)) &&
        usable(destination, LAP_MAP_BUFFER) &&
        require(bytes % 4 == 0 && bytes <= copy.target->size &&
                    (!source || bytes <= copy.source->size),
                "a copy out of range or of an odd size"))
        *PUSH(((object *)encoder)->commands) = copy;
}

void *finish_encoder(lap_backend *backend, void *encoder_handle, const void *descriptor) {
    (void)backend, (void)descriptor;
    object *encoder = encoder_handle, *commands = new_object(LAP_COMMANDS, 0);
    if (is_open(encoder)) {
        commands->commands = encoder->commands;
        encoder->commands.items = NULL;
        encoder->consumed = true;
    }
    return commands;
}

static void write_stamp(const command *stamp, int64_t ns, bool rejected) {
    slot *written = &stamp->target->slots[stamp->first];
    fake.stamps++;
    written->unresolved = true;
    if (rejected || fake.skips_stamps)
        return;
    written->earlier_tick = written->tick;
    written->tick = stamp->forced ? stamp->tick : fake.stamps_read_zero ? 0 : fake_tick(ns);
    written->written_ns = ns;
}

static void resolve_slots(const command *resolve, int64_t submitted_ns, int64_t ns, bool rejected) {
    object *buffer = resolve->target;
    fake.resolves++;
    if (!rejected && buffer->resolved_ns != ns) {
        memcpy(buffer->earlier_bytes, buffer->bytes, buffer->size);
        buffer->resolved_ns = ns;
    }
    for (size_t index = 0; index < resolve->count; index++) {
        slot *read = &resolve->source->slots[resolve->first + index];
        require(read->unresolved, "a resolve of an unwritten slot");
        read->unresolved = false;
        bool too_soon = fake.resolves_too_soon && read->written_ns >= submitted_ns;
        if (!rejected)
            memcpy(buffer->bytes + resolve->offset + 8 * index,
                   too_soon ? &read->earlier_tick : &read->tick, 8);
    }
}

static void copy_bytes(const command *copy, int64_t submitted_ns, int64_t ns, bool rejected) {
    require(copy->target->state == UNMAPPED, "a submit that uses a mapped or map-pending buffer");
    if (rejected)
        return;
    if (copy->source && fake.copy_overtakes && copy->source->resolved_ns >= submitted_ns)
        memcpy(copy->target->bytes, copy->source->earlier_bytes, copy->count);
    else if (copy->source)
        memcpy(copy->target->bytes, copy->source->bytes, copy->count);
    else
        memset(copy->target->bytes, 0, copy->count);
    copy->target->busy_until_ns = ns;
}

int64_t execute(object *commands, int64_t submitted_ns, int64_t start_ns, bool rejected) {
    if (!usable(commands, LAP_COMMANDS) || !require(!commands->consumed, "a second submit"))
        return start_ns;
    commands->consumed = true;
    int64_t ns = start_ns;
    for (size_t index = 0; index < commands->commands.count; index++) {
        const command *next = &commands->commands.items[index];
        if (next->type == STAMP) {
            write_stamp(next, next->begins_pass && fake.begins_together ? start_ns : ns, rejected);
            bool pays = fake.stamps_cost_within ? next->begins_pass : next->ends_pass;
            ns += pays && !rejected ? 2 * fake.stamp_ns : 0;
        } else if (next->type == RESOLVE) {
            resolve_slots(next, submitted_ns, ns, rejected);
            ns += fake.resolve_ns;
        } else if (next->type == COPY) {
            copy_bytes(next, submitted_ns, ns, rejected);
        } else if (!rejected) {
            if (next->began_ns)
                *next->began_ns = ns;
            ns += next->ns;
        }
    }
    return ns;
}
