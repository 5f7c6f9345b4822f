#include "watch/wgsl_bindings.h"

#include "watch/wgsl.h"
#include "watch/wgsl_tokens.h"
#include "watch/wgsl_types.h"

enum {
    LONGEST_STATEMENT = 2000 /* Bounds the time that nested indices take. */
};

static const gpulap_allocator heap;

/* Of two, the later prevails. */
typedef enum use {
    UNUSED,
    REACHED, /* A function is called, or a variable is written. */
    WRITTEN_AS_BITS
} use;

typedef struct search {
    lap_wgsl_module module;
    use *uses;       /* By declaration. */
    size_t *waiting; /* Functions whose bodies are yet to be read. */
    size_t waiting_count;
    bool makes_bits; /* Some function may put the bits of an integer in a float. */
} search;

static bool has_token(lap_label text, const char *token) {
    while (text.length > 0)
        if (equals(take_token(&text), token))
            return true;
    return false;
}

static bool is_writable_texture(const lap_wgsl_declaration *declared) {
    return declared->binding.text &&
           (has_token(declared->rest, "write") || has_token(declared->rest, "read_write"));
}

/* For the code that follows `bitcast`. An alias may stand for a float. */
static bool casts_to_float(lap_label code) {
    code.length = LAP_MIN(code.length, LONGEST_STATEMENT);
    lap_label type = lap_take_wgsl_brackets(&code, "<>"), rest = type;
    lap_label first = take_token(&rest);
    bool is_short_vector = first.length == 5 && starts_with(first, "vec");
    return type.length > 0 && !has_token(type, "u32") && !has_token(type, "i32") &&
           !(is_short_vector && strchr("ui", first.text[4]));
}

/* Whether a statement stores the bits of an integer in a float, as in vec4f(p, bitcast<f32>(id)).
 */
static bool stores_bits(lap_label code) {
    for (lap_label previous = {"=", 1}, token;
         (token = take_token(&code)).length > 0 && !equals(token, ";"); previous = token)
        if (equals(token, "bitcast") && strchr("=(,", *previous.text) && casts_to_float(code))
            return true;
    return false;
}

/* For the code that follows a buffer's name. */
static use use_of_buffer(lap_label code) {
    static const char *const assignments[] = {
        "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--"};
    code.length = LAP_MIN(code.length, LONGEST_STATEMENT);
    while (lap_take_wgsl_brackets(&code, "[]").text || take(&code, ")") ||
           (take(&code, ".") && take_token(&code).length > 0)) {
    }
    skip_blanks_and_comments(&code);
    bool assigned = code.length == 0;
    for (size_t index = 0; index < LAP_COUNT(assignments); index++)
        assigned |= starts_with(code, assignments[index]) && !starts_with(code, "==");
    return !assigned ? UNUSED : stores_bits(code) ? WRITTEN_AS_BITS : REACHED;
}

static void reach(search *run, const lap_wgsl_declaration *declared, use how) {
    size_t index = (size_t)(declared - run->module.declarations.items);
    if (declared->kind == LAP_WGSL_FUNCTION && !run->uses[index])
        run->waiting[run->waiting_count++] = index;
    run->uses[index] = LAP_MAX(run->uses[index], how);
}

/* A pointer may be written through, unless it goes straight to a function that only reads. */
static bool is_lent(const lap_label before[2]) {
    return equals(before[0], "&") && !equals(before[1], "&") && !equals(before[1], "arrayLength") &&
           !equals(before[1], "atomicLoad");
}

static void read_function(search *run, lap_label code) {
    lap_label before[2] = {0}; /* The latest tokens, but for opening parentheses. */
    while (code.length > 0) {
        lap_label token = take_token(&code);
        run->makes_bits |= equals(token, "bitcast") && casts_to_float(code);
        const lap_wgsl_declaration *declared =
            equals(before[0], ".") ? NULL : lap_find_wgsl_declaration(&run->module, token);
        if (declared && has_token(declared->space, "read_write"))
            reach(run, declared, is_lent(before) ? REACHED : use_of_buffer(code));
        else if (declared && (declared->kind == LAP_WGSL_FUNCTION || is_writable_texture(declared)))
            reach(run, declared, REACHED);
        if (!equals(token, "(")) {
            before[1] = before[0];
            before[0] = token;
        }
    }
}

static void mark_as_bits(char layout[LAP_LAYOUT_BYTES]) {
    size_t length = strlen(layout);
    if (length + 1 == LAP_LAYOUT_BYTES) {
        *layout = '\0';
        return;
    }
    memmove(layout + 1, layout, length + 1);
    *layout = LAP_MAY_HOLD_BITS;
}

static size_t list_written(const search *run, lap_wgsl_binding *bindings, size_t capacity) {
    const lap_wgsl_module *module = &run->module;
    size_t count = 0;
    for (size_t index = 0; index < module->declarations.count; index++) {
        const lap_wgsl_declaration *declared = &module->declarations.items[index];
        lap_wgsl_binding found = {0};
        lap_label type = declared->rest;
        if (declared->kind != LAP_WGSL_VARIABLE || !run->uses[index] ||
            !lap_wgsl_whole_number(module->code, declared->group, &found.group) ||
            !lap_wgsl_whole_number(module->code, declared->binding, &found.binding))
            continue;
        if (run->uses[index] != WRITTEN_AS_BITS && take(&type, ":"))
            lap_layout_of_wgsl_type(module, type, found.layout);
        if (run->makes_bits && strpbrk(found.layout, "fh"))
            mark_as_bits(found.layout);
        if (count < capacity)
            bindings[count] = found;
        count++;
    }
    return count;
}

/* False when out of memory. Call end_search in either case. */
static bool search_from(search *run, lap_label code, lap_label entry_point) {
    bool read = lap_read_wgsl_module(&run->module, code);
    size_t declarations = run->module.declarations.count;
    run->uses = lap_allocate(&heap, (declarations + 1) * sizeof *run->uses);
    run->waiting = lap_allocate(&heap, (declarations + 1) * sizeof *run->waiting);
    if (!read || !run->uses || !run->waiting)
        return false;
    for (size_t index = 0; index < declarations; index++) {
        const lap_wgsl_declaration *declared = &run->module.declarations.items[index];
        if (declared->kind == LAP_WGSL_FUNCTION &&
            (entry_point.length == 0 || are_equal(declared->name, entry_point)))
            reach(run, declared, REACHED);
    }
    while (run->waiting_count > 0)
        read_function(run, run->module.declarations.items[run->waiting[--run->waiting_count]].rest);
    return true;
}

static void end_search(search *run) {
    lap_free(&heap, run->uses);
    lap_free(&heap, run->waiting);
    lap_wgsl_module_free(&run->module);
}

size_t lap_wgsl_written_bindings(lap_label code, lap_label entry_point, lap_wgsl_binding *bindings,
                                 size_t capacity) {
    search run = {0};
    size_t count =
        search_from(&run, code, measured(entry_point)) ? list_written(&run, bindings, capacity) : 0;
    end_search(&run);
    return count;
}

static uint64_t hash_tokens(uint64_t hash, lap_label code) {
    for (lap_label token; (token = take_token(&code)).length > 0;)
        hash = lap_hash_more(lap_hash_more(hash, token.text, token.length), " ", 1);
    return hash;
}

uint64_t lap_wgsl_entry_point_id(lap_label code, lap_label entry_point) {
    search run = {0};
    bool searched = search_from(&run, code, measured(entry_point));
    uint64_t hash = hash_tokens(LAP_EMPTY_HASH, measured(entry_point));
    lap_label left = run.module.code;
    for (size_t index = 0; searched && index < run.module.declarations.count; index++) {
        const lap_wgsl_declaration *declared = &run.module.declarations.items[index];
        if (declared->kind != LAP_WGSL_FUNCTION || run.uses[index])
            continue;
        hash = hash_tokens(hash, (lap_label){left.text, (size_t)(declared->start - left.text)});
        skip(&left, (size_t)(declared->rest.text + declared->rest.length - left.text));
    }
    end_search(&run);
    return hash_tokens(hash, left);
}
