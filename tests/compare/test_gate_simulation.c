/* The gate on made-up programs of many shapes, from frames to the exit status: five runs a side, up
 * to 2% noise in a frame, 0.5% between runs, now and then a spike in one run, and a threshold of
 * 5%. */
#include "chance.h"
#include "made_up.h"

#include "compare/comparison.h"

#include <stdio.h>

enum {
    PAIRS = 1000,
    RUNS = 5,
    PASSES = MOST_PASSES
};

typedef enum shape {
    STEADY,
    PERIODIC,
    BURSTS,
    RAMP,
    START,
    ENDING,
    RARE_PASS,
    LONGER,
    SHAPES
} shape;

static const char *const shape_names[] = {"steady", "periodic", "bursts",    "ramp",
                                          "start",  "ending",   "rare pass", "longer"};

/* Work on top of a program's two steady passes. */
typedef struct extra {
    shape shape;
    unsigned period, phase, pass;
    double ns; /* In the frames that have it. */
} extra;

typedef struct program {
    unsigned part, frames;
    double ns[PASSES];
    extra extras[2]; /* What it always had, and the regression. */
} program;

typedef struct side_plan {
    program programs[MOST_PARTS];
    unsigned parts;
    double noise;
    bool passes_differ; /* In how far each run is off. */
    bool references;
} side_plan;

static unsigned below(unsigned end) {
    return (unsigned)(uniform() * end);
}

static double share_in(const extra *of, unsigned frame, unsigned frames) {
    switch (of->shape) {
    case PERIODIC:
    case RARE_PASS:
        return frame % of->period == of->phase % of->period;
    case BURSTS:
        return (frame + of->phase) % 50 < 2 + of->period / 8;
    case RAMP:
        return frame / 100.0;
    case START:
        return frame < of->period / 2;
    case ENDING:
        return frames - frame <= of->period / 8 + 1;
    default:
        return 1;
    }
}

static double pass_ns(const program *of, unsigned pass, unsigned frame) {
    double ns = of->ns[pass];
    for (const extra *each = of->extras; each < of->extras + 2; each++)
        ns += each->pass == pass ? each->ns * share_in(each, frame, of->frames) : 0;
    return ns;
}

static double total_ns(const program *of) {
    double ns = 0;
    for (unsigned frame = 0; frame < of->frames; frame++)
        for (unsigned pass = 0; pass < PASSES; pass++)
            ns += pass_ns(of, pass, frame);
    return ns;
}

/* Raises the program's total by that share. */
static void add_extra(program *to, extra *added, shape kind, double share) {
    double before = total_ns(to);
    if (kind == LONGER) {
        for (unsigned usual = to->frames;
             total_ns(to) < before * (1 + share) || to->frames < usual * 1.1;)
            to->frames++;
        return;
    }
    *added = (extra){kind, 4 + below(46), below(50), kind == RARE_PASS ? 2 : below(2), 1};
    added->ns = before * share / (total_ns(to) - before);
}

static void digest_program(lap_digestion *into, size_t part, const program *of,
                           const side_plan *plan, bool spiky) {
    static const char *const names[MOST_PARTS][PASSES] = {
        {"scene", "blur", "bake"}, {"sort", "scan", "rebuild"}, {"trace", "blur", "refit"}};
    unsigned spike = spiky ? below(of->frames) : of->frames, spiky_pass = below(3);
    double height = 2 + 48 * uniform(), shifts[PASSES];
    for (unsigned pass = 0; pass < PASSES; pass++)
        shifts[pass] = pass == 0 || plan->passes_differ ? 1 + 0.005 * normal() : shifts[0];
    for (unsigned frame = 0; frame < of->frames; frame++) {
        double ns[PASSES];
        for (unsigned pass = 0; pass < PASSES; pass++) {
            ns[pass] = pass_ns(of, pass, frame) * shifts[pass] * (1 + plan->noise * normal());
            ns[pass] *= frame == spike && (spiky_pass == pass || spiky_pass == 2) ? height : 1;
        }
        digest_passes(into, part, frame, names[of->part], ns,
                      plan->references && frame >= 50 && uniform() < 0.125);
    }
}

static void add_side(lap_evidence *evidence, const side_plan *plan, bool interleaved) {
    lap_side *side = lap_add_side(evidence, "", NULL);
    side->session = interleaved;
    unsigned spiky_run = below(2 * RUNS);
    for (unsigned run = 0; run < RUNS; run++) {
        lap_digestion *digestion = lap_begin_digestion();
        unsigned first = below(plan->parts), spiky_part = below(plan->parts);
        for (unsigned part = 0; part < plan->parts; part++)
            digest_program(digestion, part, &plan->programs[(first + part) % plan->parts], plan,
                           run == spiky_run && part == spiky_part);
        add_digested(digestion, plan->parts, evidence, side);
    }
}

static lap_gate try_pair(shape kind, bool regresses) {
    side_plan old = {.parts = uniform() < 0.8 ? 1 : 2 + below(2),
                     .noise = 0.02 * fmin(1.5 * uniform(), 1),
                     .passes_differ = uniform() < 0.5,
                     .references = uniform() < 0.3};
    for (unsigned part = 0; part < old.parts; part++) {
        program *each = &old.programs[part];
        *each = (program){part, 120 + below(120), .ns = {1e6 * (0.5 + uniform()), 1e5}};
        shape own = regresses && uniform() < 0.5 ? below(LONGER) : kind % LONGER;
        if (!regresses || uniform() < 0.5)
            add_extra(each, each->extras, own, 0.1 * pow(20, uniform()));
    }
    side_plan new = old;
    new.references = uniform() < 0.8 ? old.references : !old.references;
    program *changed = &new.programs[below(old.parts)];
    if (uniform() < 0.3)
        changed->frames += below(7) - 3;
    if (regresses)
        add_extra(changed, changed->extras + 1, kind,
                  uniform() < 0.3 ? 0.1 : 0.1 * pow(20, uniform()));

    lap_evidence *evidence = lap_evidence_create(NULL);
    bool interleaved = uniform() < 0.5;
    add_side(evidence, &old, interleaved);
    add_side(evidence, &new, interleaved);
    lap_criteria criteria = LAP_USUAL_CRITERIA;
    criteria.fail_above = 0.05;
    lap_outcome outcome;
    assert_true(lap_compare(&outcome, evidence, &(lap_pairs){{{0, 1}}, 1}, &criteria, NULL));
    lap_gate gate = outcome.gate;
    lap_outcome_free(&outcome);
    lap_evidence_destroy(evidence);
    return gate;
}

static void simulate(bool regresses, unsigned gates[LAP_FAILED + 1]) {
    seed_chance(14 + regresses);
    for (shape kind = 0; kind < SHAPES; kind++) {
        unsigned own[LAP_FAILED + 1] = {0};
        for (unsigned pair = 0; pair < PAIRS / SHAPES; pair++) {
            lap_gate gate = try_pair(kind, regresses);
            own[gate]++;
            gates[gate]++;
        }
        printf("%s, %s: %u passed, %u undecided, %u failed\n", regresses ? "Slower" : "Identical",
               shape_names[regresses ? kind : kind % LONGER], own[LAP_PASSED], own[LAP_UNDECIDED],
               own[LAP_FAILED]);
    }
    printf("In all: %u passed, %u undecided, %u failed\n", gates[LAP_PASSED], gates[LAP_UNDECIDED],
           gates[LAP_FAILED]);
}

TEST(no_regression_of_a_tenth_passes) {
    unsigned gates[LAP_FAILED + 1] = {0};
    simulate(true, gates);
    assert_int_equal(gates[LAP_PASSED], 0);
    assert_in_range(gates[LAP_FAILED], 900, PAIRS);
}

TEST(identical_programs_pass) {
    unsigned gates[LAP_FAILED + 1] = {0};
    simulate(false, gates);
    assert_in_range(gates[LAP_FAILED], 0, 10);
    assert_in_range(gates[LAP_PASSED], 900, PAIRS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_regression_of_a_tenth_passes),
                                       cmocka_unit_test(identical_programs_pass)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
