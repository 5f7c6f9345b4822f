/* Whole benches on a simulated GPU, from frames to the stopping rule and the verdicts. It has
 * drift, runs that resemble their neighbours, frames that do too, warm-up, spikes and wild runs. */
#include "chance.h"
#include "made_up.h"

#include "compare/comparison.h"
#include "timeline/statistics.h"

#include <stdio.h>

enum {
    PAIRS = 1000,
    PASSES = MOST_PASSES,
    FRAMES = 40,
    MOST_ROUNDS = 16
};

/* Each figure is a share of the time. */
typedef struct machine {
    double noise; /* Between runs; the other noises are in proportion. */
    double slope; /* For each run. */
    double wild;  /* The chance that a run is up to 30% slow throughout. */
    double rough; /* The most that the first frame is slower by. Spikes are in proportion. */
    double clock, wandering;
} machine;

typedef struct trial {
    double noise;  /* 0 for a different one in each pair, from 0.1% to 5%. */
    double change; /* Of the first pass. */
    size_t rounds;
    bool apart;  /* All of one side's runs come before the other's, and none stops early. */
    bool tame;   /* No run is wild. */
    bool smooth; /* Warm-up is slight, and spikes are rare. */
    double fail_above;
} trial;

typedef struct score {
    unsigned wrong;  /* Pairs in which an unchanged pass was called faster or slower. */
    unsigned missed; /* Pairs in which some interval missed the truth. */
    unsigned first[LAP_SLOWER + 1], gates[LAP_FAILED + 1], rounds;
    unsigned naive; /* Pairs that a t-test on the first round's frames tells apart, at 1%. */
} score;

static lap_estimate add_run(lap_evidence *evidence, size_t side, machine *gpu, double change) {
    static const char *const names[PASSES] = {"a", "b", "c"};
    double times[FRAMES][PASSES], first_pass[FRAMES];
    gpu->clock += gpu->slope;
    double run_shift = gpu->clock + wander(&gpu->wandering, 0.8, gpu->noise);
    run_shift += uniform() < gpu->wild ? 0.3 * uniform() : 0;
    double cold = gpu->rough * uniform(), lasting = 0.5 + 2 * uniform();
    for (size_t pass = 0; pass < PASSES; pass++) {
        double shift = run_shift + gpu->noise / 2 * normal(), ripple = gpu->noise * normal();
        for (size_t frame = 0; frame < FRAMES; frame++) {
            double ns = 250e3 * exp(shift + wander(&ripple, 0.9, gpu->noise));
            ns *= (1 + cold * exp(-(double)frame / lasting)) * (pass == 0 ? 1 + change : 1);
            times[frame][pass] = uniform() < 0.02 * gpu->rough ? ns / uniform() : ns;
        }
    }
    lap_digestion *digestion = lap_begin_digestion();
    for (unsigned frame = 0; frame < FRAMES; frame++) {
        digest_passes(digestion, 0, frame, names, times[frame], false);
        first_pass[frame] = times[frame][0];
    }
    add_digested(digestion, 1, evidence, &evidence->sides.items[side]);
    return lap_trimmed_mean(first_pass + FRAMES / 4, FRAMES - FRAMES / 4);
}

/* As on a quiet card: 200 frames of 250 µs, the first of them slower while the clocks rise, by an
 * amount that differs from run to run. */
static void add_quiet_run(lap_evidence *evidence, size_t side, double change) {
    static const char *const names[PASSES] = {"churn"};
    double shift = 1 + change + 0.001 * normal(), cold = 0.3 * (0.5 + uniform());
    double lasting = 2 + 2 * uniform();
    lap_digestion *digestion = lap_begin_digestion();
    for (unsigned frame = 0; frame < 200; frame++) {
        double ns = 250e3 * shift * (1 + cold * exp(-(double)frame / lasting) + 0.001 * normal());
        digest_passes(digestion, 0, frame, names, (double[PASSES]){uniform() < 0.001 ? 4 * ns : ns},
                      false);
    }
    add_digested(digestion, 1, evidence, &evidence->sides.items[side]);
}

static lap_evidence *two_sides(trial plan) {
    lap_evidence *evidence = lap_evidence_create(NULL);
    for (int index = 0; index < 2; index++) {
        lap_side *side = lap_add_side(evidence, "", NULL);
        side->session = !plan.apart;
        side->stopped_early = !plan.apart;
    }
    return evidence;
}

static void mark(const lap_comparison *result, double change, bool *wrong, bool *missed) {
    *wrong |= change == 0 && result->frame.judgement.verdict >= LAP_FASTER;
    for (size_t pass = 0; pass < PASSES; pass++) {
        const lap_judgement *judgement = &result->passes.items[pass].judgement;
        double truth = pass == 0 ? 1 + change : 1;
        *wrong |= truth == 1 && judgement->verdict >= LAP_FASTER;
        *missed |= judgement->ratio.low > truth || truth > judgement->ratio.high;
    }
}

/* A fault counts at whichever round it shows, as if the user had stopped just there. */
static void try_pair(trial plan, score *total) {
    machine gpu = {.noise = plan.noise > 0 ? plan.noise : 0.001 * pow(50, uniform())};
    gpu.rough = plan.smooth ? 0.05 : 1;
    gpu.wild = plan.tame ? 0 : 0.03;
    gpu.slope = gpu.noise * (uniform() - 0.5) / 2;
    lap_criteria criteria = LAP_USUAL_CRITERIA;
    criteria.fail_above = plan.fail_above > 0 ? plan.fail_above : -1;
    lap_evidence *evidence = two_sides(plan);
    lap_side *sides = evidence->sides.items;
    lap_outcome outcome = {0};
    bool wrong = false, missed = false;
    for (size_t run = 0; plan.apart && run < 2 * plan.rounds; run++)
        add_run(evidence, run / plan.rounds, &gpu, run < plan.rounds ? 0 : plan.change);
    for (size_t rounds = 1;; rounds++) {
        if (!plan.apart) {
            size_t first = uniform() < 0.5;
            lap_estimate one = add_run(evidence, first, &gpu, first ? plan.change : 0);
            lap_estimate other = add_run(evidence, !first, &gpu, first ? 0 : plan.change);
            lap_estimate naive = lap_difference(one, other);
            total->naive +=
                rounds == 1 && fabs(naive.centre) > lap_interval_half_width(naive, 0.01);
        }
        lap_outcome_free(&outcome);
        assert_true(lap_compare(&outcome, evidence, &(lap_pairs){{{0, 1}}, 1}, &criteria, NULL));
        if (plan.apart || rounds > 1)
            mark(outcome.comparisons.items, plan.change, &wrong, &missed);
        if (plan.apart || rounds == plan.rounds || lap_is_settled(&outcome, rounds))
            break;
    }
    total->rounds += (unsigned)sides->runs.count;
    total->wrong += wrong;
    total->missed += missed;
    total->first[outcome.comparisons.items[0].passes.items[0].judgement.verdict]++;
    total->gates[outcome.gate]++;
    lap_outcome_free(&outcome);
    lap_evidence_destroy(evidence);
}

static score simulate(const char *name, unsigned pairs, trial plan) {
    score total = {0};
    seed_chance(8);
    for (unsigned pair = 0; pair < pairs; pair++)
        try_pair(plan, &total);
    printf("%s, %u pairs: %u with a false verdict, %u with an interval that missed; the first pass "
           "%u same, %u slower, %u inconclusive; %.1f rounds; a test on frames tells %u apart\n",
           name, pairs, total.wrong, total.missed, total.first[LAP_SAME], total.first[LAP_SLOWER],
           total.first[LAP_INCONCLUSIVE], (double)total.rounds / pairs, total.naive);
    return total;
}

TEST(identical_pairs_are_not_told_apart) {
    score total = simulate("Identical", PAIRS, (trial){.rounds = MOST_ROUNDS});
    assert_in_range(total.wrong, 0, PAIRS / 100);
    assert_in_range(total.missed, 0, PAIRS / 100);
    /* The noise is real, and not every answer is a shrug. */
    assert_in_range(total.naive, PAIRS / 2, PAIRS);
    total = simulate("Identical, smooth", 300, (trial){.rounds = MOST_ROUNDS, .smooth = true});
    assert_in_range(total.wrong, 0, 3);
    assert_in_range(total.first[LAP_SAME], 30, 300);
}

/* Nothing in one recording can show that all of it was slow, so that case is without wild runs. */
TEST(nor_are_identical_recordings_or_baselines) {
    trial plan = {.rounds = 1, .apart = true, .tame = true};
    assert_in_range(simulate("One run a side", PAIRS, plan).wrong, 0, PAIRS / 100);
    plan = (trial){.rounds = 6, .apart = true};
    assert_in_range(simulate("Six runs a side, apart", PAIRS, plan).wrong, 0, PAIRS / 100);
}

TEST(a_slowdown_is_found) {
    score quiet =
        simulate("1% slower, noise 0.1%", 200, (trial){0.001, 0.01, .rounds = 30, .smooth = true});
    assert_in_range(quiet.first[LAP_SLOWER], 190, 200);
    assert_in_range(quiet.wrong, 0, 2);
    score noisy =
        simulate("10% slower, noise 1%", 200, (trial){0.01, 0.1, .rounds = 30, .smooth = true});
    assert_in_range(noisy.first[LAP_SLOWER], 190, 200);
    assert_in_range(noisy.missed, 0, 2);
}

/* Sixteen rounds take about 15 s on a card. */
static unsigned quiet_verdicts(double change, unsigned pairs) {
    unsigned told_apart = 0, all_rounds = 0;
    lap_criteria criteria = LAP_USUAL_CRITERIA;
    for (unsigned pair = 0; pair < pairs; pair++) {
        lap_evidence *evidence = two_sides((trial){0});
        lap_outcome outcome = {0};
        for (size_t rounds = 0;
             rounds < MOST_ROUNDS && !(rounds && lap_is_settled(&outcome, rounds)); rounds++) {
            add_quiet_run(evidence, 0, 0);
            add_quiet_run(evidence, 1, change);
            lap_outcome_free(&outcome);
            assert_true(
                lap_compare(&outcome, evidence, &(lap_pairs){{{0, 1}}, 1}, &criteria, NULL));
            all_rounds++;
        }
        told_apart += outcome.comparisons.items[0].passes.items[0].judgement.verdict >= LAP_FASTER;
        lap_outcome_free(&outcome);
        lap_evidence_destroy(evidence);
    }
    printf("%g%% slower on a quiet card: %u of %u told apart, in %.1f rounds\n", 100 * change,
           told_apart, pairs, (double)all_rounds / pairs);
    return told_apart;
}

TEST(a_hundredth_shows_though_clocks_ramp) {
    seed_chance(3);
    assert_in_range(quiet_verdicts(0.01, 200), 190, 200);
    assert_in_range(quiet_verdicts(0, 200), 0, 2);
}

/* Of 20 at most. A noisy copy of about that length runs once in each process. */
static size_t rounds_beside_copy(double copy_ns, double fail_above, double new_ns) {
    static const char *const names[PASSES] = {"churn", "copy"};
    lap_criteria criteria = LAP_USUAL_CRITERIA;
    criteria.fail_above = fail_above;
    lap_evidence *evidence = two_sides((trial){0});
    size_t rounds = 0;
    for (bool settled = false; !settled && rounds < 20;) {
        for (size_t side = 0; side < 2; side++) {
            lap_digestion *digestion = lap_begin_digestion();
            for (unsigned frame = 0; frame < 200; frame++)
                digest_passes(digestion, 0, frame, names,
                              (double[PASSES]){side ? new_ns : 250e3,
                                               frame ? 0 : copy_ns * (0.5 + uniform())},
                              false);
            add_digested(digestion, 1, evidence, &evidence->sides.items[side]);
        }
        lap_outcome outcome;
        assert_true(lap_compare(&outcome, evidence, &(lap_pairs){{{0, 1}}, 1}, &criteria, NULL));
        settled = lap_is_settled(&outcome, ++rounds);
        lap_outcome_free(&outcome);
    }
    lap_evidence_destroy(evidence);
    return rounds;
}

TEST(only_a_gate_waits_for_a_negligible_row) {
    seed_chance(5);
    assert_int_equal(rounds_beside_copy(5e3, -1, 250e3), LAP_FIRST_LOOK);
    assert_int_equal(rounds_beside_copy(5e3, 0.05, 250e3), 20);
    assert_int_equal(rounds_beside_copy(5e6, -1, 250e3), 20);
    /* It is 1% of the frame, and nothing beside a change of 60%. */
    assert_int_equal(rounds_beside_copy(5e5, -1, 100e3), LAP_FIRST_LOOK);
    /* This one is larger than a tenth of that change, but is soon known to within that. */
    assert_in_range(rounds_beside_copy(4e6, -1, 50e3), LAP_FIRST_LOOK + 1, 19);
}

TEST(the_gate_errs_on_neither_side) {
    trial plan = {0.005, 0.055, MOST_ROUNDS, .smooth = true, .fail_above = 0.05};
    assert_in_range(simulate("Just over the gate", 200, plan).gates[LAP_PASSED], 0, 2);
    plan.change = 0.045;
    assert_in_range(simulate("Just under the gate", 200, plan).gates[LAP_FAILED], 0, 2);
    plan.change = 0;
    assert_in_range(simulate("Well under the gate", 200, plan).gates[LAP_PASSED], 190, 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(identical_pairs_are_not_told_apart),
                                       cmocka_unit_test(nor_are_identical_recordings_or_baselines),
                                       cmocka_unit_test(a_slowdown_is_found),
                                       cmocka_unit_test(only_a_gate_waits_for_a_negligible_row),
                                       cmocka_unit_test(a_hundredth_shows_though_clocks_ramp),
                                       cmocka_unit_test(the_gate_errs_on_neither_side)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
