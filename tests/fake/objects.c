/* The fake's objects and their references. */
#include "objects.h"

#include <stdlib.h>

lap_mutex device_mutex = LAP_MUTEX_INITIALIZER;
static object *objects;

void *must(void *allocated) {
    if (!allocated)
        abort();
    return allocated;
}

bool require(bool kept, const char *rule) {
    if (!kept && !fake.broken_rule)
        fake.broken_rule = rule;
    return kept;
}

bool usable(const object *used, lap_object type) {
    require(used && used->type == type, "a null or mistyped object");
    return used && used->type == type && require(used->references > 0, "use after release");
}

object *new_object(lap_object type, uint32_t size) {
    object *made = must(calloc(1, sizeof *made));
    made->type = type;
    made->size = size;
    made->references = 1;
    if (type == LAP_QUERY_SET)
        made->slots = must(calloc(size, sizeof *made->slots));
    else if (size)
        made->bytes = must(calloc(size, 1));
    if (type == LAP_RESOLVE_BUFFER && size)
        made->earlier_bytes = must(calloc(size, 1));
    lap_lock(&device_mutex);
    made->next = objects;
    objects = made;
    fake.live[type]++;
    lap_unlock(&device_mutex);
    return made;
}

void *create_object(lap_backend *backend, lap_object type, uint32_t size) {
    require(type != LAP_QUERY_SET || (backend->pass_stamps && size <= 4096),
            "a query set too large, or without the feature");
    lap_lock(&device_mutex);
    bool refused = fake.lost || fake.refuses & 1U << type ||
                   (type == LAP_QUERY_SET && fake.live[type] >= fake.max_sets);
    fake.refused += refused;
    fake.made += !refused;
    fake.encoders_made += !refused && type == LAP_ENCODER;
    lap_unlock(&device_mutex);
    return refused ? NULL : new_object(type, size);
}

void retain_object(lap_backend *backend, lap_object type, void *handle) {
    (void)backend;
    if (usable(handle, type))
        ((object *)handle)->references++;
}

void release_object(lap_backend *backend, lap_object type, void *handle) {
    (void)backend;
    if (usable(handle, type) && --((object *)handle)->references == 0) {
        lap_lock(&device_mutex);
        fake.live[type]--;
        lap_unlock(&device_mutex);
    }
}

void *fake_encoder(void) {
    return new_object(LAP_ENCODER, 0);
}

void fake_release(void *encoder_or_commands) {
    release_object(NULL, ((object *)encoder_or_commands)->type, encoder_or_commands);
}

size_t fake_references(const void *encoder_or_commands) {
    return ((const object *)encoder_or_commands)->references;
}

void fake_free_released(void) {
    for (object **link = &objects, *each; (each = *link);) {
        if (each->references > 0) {
            link = &each->next;
            continue;
        }
        *link = each->next;
        free(each->slots);
        free(each->bytes);
        free(each->earlier_bytes);
        free(each->commands.items);
        free(each);
    }
}

void free_objects(void) {
    for (object *each = objects; each; each = each->next) {
        require(each->references == 0, "a leaked object");
        each->references = 0;
    }
    fake_free_released();
}
