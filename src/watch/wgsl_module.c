#include "watch/wgsl_module.h"

#include "watch/wgsl_tokens.h"

static const gpulap_allocator heap;

lap_label lap_take_wgsl_brackets(lap_label *code, const char pair[2]) {
    if (!take(code, (char[]){pair[0], '\0'}))
        return (lap_label){0};
    lap_label within = {code->text, 0};
    /* Within parentheses, < and > are operators. */
    bool angled = pair[0] == '<';
    for (size_t depth = 1, parentheses = 0; depth > 0;) {
        lap_label token = take_token(code);
        if (token.length == 0)
            return (lap_label){0};
        within.length = (size_t)(token.text - within.text);
        if (angled && (*token.text == '(' || *token.text == ')'))
            parentheses += *token.text == '(' ? 1 : -1;
        else if (parentheses == 0)
            depth += (*token.text == pair[0]) - (*token.text == pair[1]);
    }
    return within;
}

/* Takes the code up to the end of a declaration, and returns that. */
static lap_label take_rest(lap_label *code) {
    lap_label rest = *code;
    while (code->length > 0 && !take(code, ";") && !lap_take_wgsl_brackets(code, "{}").text)
        take_token(code);
    rest.length -= code->length;
    return rest;
}

static bool add(lap_wgsl_module *module, lap_wgsl_declaration declaration) {
    uint64_t key = lap_hash_bytes(declaration.name.text, declaration.name.length);
    if (lap_index_find(&module->numbers, key))
        return true;
    lap_wgsl_declaration *added = LAP_PUSH(&heap, module->declarations);
    if (added)
        *added = declaration;
    return added && lap_index_add(&module->numbers, key, module->declarations.count, &heap);
}

bool lap_read_wgsl_module(lap_wgsl_module *module, lap_label code) {
    static const char *const keywords[] = {[LAP_WGSL_FUNCTION] = "fn",
                                           [LAP_WGSL_STRUCT] = "struct",
                                           [LAP_WGSL_ALIAS] = "alias",
                                           [LAP_WGSL_VARIABLE] = "var"};
    *module = (lap_wgsl_module){.code = code = measured(code)};
    for (lap_wgsl_declaration next = {0}; code.length > 0;) {
        lap_label token = take_token(&code);
        /* The attributes before a semicolon were those of an override. */
        next.start = equals(token, ";") ? NULL : next.start;
        if (equals(token, "@")) {
            next.start = next.start ? next.start : token.text;
            lap_label name = take_token(&code), within = lap_take_wgsl_brackets(&code, "()");
            if (equals(name, "group"))
                next.group = within;
            else if (equals(name, "binding"))
                next.binding = within;
        }
        for (lap_wgsl_kind kind = 0; kind < LAP_COUNT(keywords); kind++) {
            if (!equals(token, keywords[kind]))
                continue;
            next.kind = kind;
            next.start = next.start ? next.start : token.text;
            next.space = lap_take_wgsl_brackets(&code, "<>");
            next.name = take_token(&code);
            next.rest = take_rest(&code);
            if (!add(module, next))
                return false;
            next = (lap_wgsl_declaration){0};
        }
    }
    return true;
}

void lap_wgsl_module_free(lap_wgsl_module *module) {
    lap_free(&heap, module->declarations.items);
    lap_free(&heap, module->numbers.slots);
}

const lap_wgsl_declaration *lap_find_wgsl_declaration(const lap_wgsl_module *module,
                                                      lap_label name) {
    uint32_t number = lap_index_find(&module->numbers, lap_hash_bytes(name.text, name.length));
    return number ? &module->declarations.items[number - 1] : NULL;
}
