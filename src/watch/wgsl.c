#include "watch/wgsl.h"

#include "watch/wgsl_tokens.h"

lap_label lap_wgsl_entry_point(lap_label code, const char *stage) {
    code = measured(code);
    lap_label name = {0};
    size_t count = 0;
    while (code.length > 0) {
        lap_label token = take_token(&code);
        if (equals(token, "@"))
            count += equals(take_token(&code), stage);
        else if (count > 0 && !name.text && equals(token, "fn"))
            name = take_token(&code);
    }
    return count == 1 ? name : (lap_label){0};
}

/* One at the module's scope. Each member is the text that follows that word, or empty. */
typedef struct declaration {
    lap_label keyword, name, id, workgroup_size;
} declaration;

static declaration find_declaration(lap_label code, lap_label name) {
    declaration found = {0};
    for (size_t depth = 0; code.length > 0;) {
        lap_label token = take_token(&code);
        if (equals(token, "{")) {
            depth++;
        } else if (equals(token, "}") || equals(token, ";")) {
            depth -= *token.text == '}';
            found = (declaration){0};
        } else if (depth > 0) {
            continue;
        } else if (equals(token, "@")) {
            if (take(&code, "id"))
                found.id = code;
            else if (take(&code, "workgroup_size"))
                found.workgroup_size = code;
        } else if (equals(token, "const") || equals(token, "override") || equals(token, "fn") ||
                   equals(token, "alias")) {
            if (are_equal(take_token(&code), name))
                return (declaration){token, code, found.id, found.workgroup_size};
        }
    }
    return (declaration){0};
}

/* Works out whole numbers from 0 to INT32_MAX, on which all of WGSL's integer types agree. Anything
 * else makes it unsure, and the values after that mean nothing. */
typedef struct evaluation {
    lap_label module, overrides;
    unsigned operands_left; /* Bounds its time and its depth. */
    bool unsure;
} evaluation;

static void require(evaluation *run, bool condition) {
    run->unsure |= !condition;
}

static uint64_t value_of_literal(evaluation *run, lap_label token) {
    bool hex = starts_with(token, "0x") || starts_with(token, "0X");
    if (hex)
        skip(&token, 2);
    require(run, token.length > 0);
    uint64_t value = 0;
    for (; token.length > 0 && !equals(token, "u") && !equals(token, "i"); skip(&token, 1)) {
        unsigned digit = (unsigned)*token.text - '0';
        if (digit > 9)
            digit = 10 + (unsigned char)((*token.text | ' ') - 'a');
        value = value * (hex ? 16 : 10) + digit;
        require(run, digit < (hex ? 16U : 10U) && value <= INT32_MAX);
    }
    return value;
}

static bool is_integer_type(const evaluation *run, lap_label name) {
    return (equals(name, "u32") || equals(name, "i32")) &&
           !find_declaration(run->module, name).keyword.text;
}

/* NOLINTBEGIN(misc-no-recursion): operands_left bounds it. */
static uint64_t take_expression(evaluation *run, lap_label *code, bool whole);

/* A list in brackets. Returns its length. */
static size_t take_arguments(evaluation *run, lap_label *code, uint32_t values[3]) {
    require(run, take(code, "("));
    size_t count = 0;
    for (bool more = true; !run->unsure && !take(code, ")"); more = take(code, ",")) {
        require(run, more && count < 3);
        if (!run->unsure)
            values[count++] = (uint32_t)take_expression(run, code, true);
    }
    return count;
}

/* The text that the pipeline gives for an override, from its value on; or none. */
static lap_label find_given_value(evaluation *run, lap_label name, lap_label id_text) {
    uint32_t id[3] = {0};
    require(run, !id_text.text || take_arguments(run, &id_text, id) == 1);
    for (lap_label rest = run->overrides; rest.length > 0;) {
        lap_label key = take_token(&rest);
        if (take(&rest, "=") &&
            (id_text.text ? isdigit((unsigned char)*key.text) && value_of_literal(run, key) == id[0]
                          : are_equal(key, name)))
            return rest;
    }
    return (lap_label){0};
}

static uint64_t value_of_name(evaluation *run, lap_label name) {
    declaration found = find_declaration(run->module, name);
    bool overridable = equals(found.keyword, "override");
    require(run, overridable || equals(found.keyword, "const"));
    bool typed = take(&found.name, ":");
    require(run, !typed || is_integer_type(run, take_token(&found.name)));
    lap_label given = overridable ? find_given_value(run, name, found.id) : (lap_label){0};
    uint64_t value = 0;
    /* Without a type, only its default shows that it is a whole number. */
    if (!given.text || !typed) {
        require(run, take(&found.name, "="));
        value = take_expression(run, &found.name, true);
        require(run, take(&found.name, ";"));
    }
    if (given.text) {
        value = value_of_literal(run, take_token(&given));
        require(run, given.length == 0 || take(&given, ","));
    }
    return value;
}

static uint64_t take_operand(evaluation *run, lap_label *code) {
    lap_label rest = *code, token = take_token(code);
    require(run, run->operands_left-- > 0 && token.length > 0);
    if (run->unsure)
        return 0;
    if (isdigit((unsigned char)*token.text))
        return value_of_literal(run, token);
    uint32_t values[3] = {0};
    bool least = equals(token, "min");
    if (*token.text == '(')
        *code = rest;
    else if (rest = *code, !take(&rest, "("))
        return value_of_name(run, token);
    size_t count = take_arguments(run, code, values);
    if (count == 2 && (least || equals(token, "max")))
        return values[(values[1] < values[0]) == least];
    require(run, count == 1 && (*token.text == '(' || is_integer_type(run, token)));
    return values[0];
}

/* A product; or, if `whole`, a sum of them. WGSL lets a shift stand only between two operands. wgpu
 * takes it anywhere, by rules of its own, so any other is unsure. */
static uint64_t take_expression(evaluation *run, lap_label *code, bool whole) {
    uint64_t value = take_operand(run, code);
    for (bool first = true; !run->unsure; first = false) {
        if (take(code, "*")) {
            value *= take_operand(run, code);
        } else if (whole && take(code, "+")) {
            value += take_expression(run, code, false);
        } else if (whole && take(code, "-")) {
            value -= take_expression(run, code, false);
        } else if (take(code, "/") || take(code, "%")) {
            bool divides = code->text[-1] == '/';
            uint64_t by = take_operand(run, code);
            require(run, by > 0);
            value = by == 0 ? 0 : divides ? value / by : value % by;
        } else if (take(code, "<") || take(code, ">")) {
            bool left = code->text[-1] == '<';
            require(run, take(code, left ? "<" : ">"));
            uint64_t by = take_operand(run, code);
            value = left ? value << by % 32 : value >> by % 32;
            require(run, whole && first && by < 32 && value <= INT32_MAX);
            break;
        } else {
            break;
        }
        require(run, value <= INT32_MAX);
    }
    return value;
}
/* NOLINTEND(misc-no-recursion) */

bool lap_wgsl_workgroup_size(lap_label code, lap_label entry_point, lap_label overrides,
                             uint32_t size[3]) {
    evaluation run = {measured(code), measured(overrides), .operands_left = 64};
    declaration found = find_declaration(run.module, measured(entry_point));
    uint32_t values[3] = {0, 1, 1};
    take_arguments(&run, &found.workgroup_size, values);
    require(&run, values[0] > 0 && values[1] > 0 && values[2] > 0);
    for (size_t axis = 0; axis < 3; axis++)
        size[axis] = run.unsure ? 0 : values[axis];
    return !run.unsure;
}

bool lap_wgsl_whole_number(lap_label code, lap_label expression, uint32_t *value) {
    evaluation run = {measured(code), .operands_left = 64};
    *value = (uint32_t)take_expression(&run, &expression, true);
    take(&expression, ",");
    return !run.unsure && take_token(&expression).length == 0;
}
