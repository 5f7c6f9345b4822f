/* Whole sweeps on a simulated GPU: what is named the best, what is dropped, and in how many runs.
 */
#include "chance.h"
#include "made_up.h"

#include "compare/ranking.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    VALUES = 8,
    FRAMES = 12,
    MOST_ROUNDS = 12
};

/* Each figure is a share of the time. */
typedef struct sweep {
    double behind[VALUES]; /* The first is 0, and so a true best. */
    double noise;          /* Between runs. */
    double first_noise;    /* The first value's own, on top of that. */
    double wild;           /* The chance that a run is up to 30% slow throughout. */
} sweep;

typedef struct score {
    unsigned lost;   /* Sweeps in which a true best was called slower. */
    unsigned missed; /* Sweeps in which some interval missed the truth. */
    unsigned found;  /* Sweeps that named the first value, and no tie. */
    unsigned runs, equal_runs;
} score;

static void add_run(lap_evidence *evidence, size_t side, double ns, unsigned frames) {
    static const char *const names[MOST_PASSES] = {"churn"};
    lap_digestion *digestion = lap_begin_digestion();
    for (unsigned frame = 0; frame < frames; frame++)
        digest_passes(digestion, 0, frame, names, (double[MOST_PASSES]){ns - STAMP_NS}, false);
    add_digested(digestion, 1, evidence, &evidence->sides.items[side]);
}

static lap_evidence *make_values(size_t count) {
    lap_evidence *evidence = lap_evidence_create(NULL);
    for (size_t index = 0; index < count; index++) {
        lap_side *side = lap_add_side(evidence, "", NULL);
        assert_true(lap_give_setting(side, "n", NULL));
        side->session = 1;
        side->against = 0;
        side->stopped_early = true;
    }
    return evidence;
}

static lap_ranking *rank(const lap_evidence *evidence, lap_outcome *outcome) {
    static const lap_criteria criteria = {.margin = -1, .allowance = -1, .fail_above = -1};
    lap_pairs pairs = lap_pair_within(evidence, 0);
    assert_true(lap_compare(outcome, evidence, &pairs, &criteria, NULL));
    lap_ranking *ranking;
    assert_true(lap_rank_sweep(&ranking, outcome, NULL));
    assert_non_null(ranking);
    return ranking;
}

static void try_sweep(const sweep *plan, score *total) {
    lap_evidence *evidence = make_values(VALUES);
    const lap_side *sides = evidence->sides.items;
    bool dropped[VALUES] = {0}, lost = false, missed = false, done = false;
    double wandering = 0;
    for (size_t round = 1; !done; round++) {
        size_t start = (size_t)(uniform() * VALUES);
        for (size_t step = 0; step < VALUES; step++) {
            size_t side = (start + step) % VALUES;
            double shift = wander(&wandering, 0.5, plan->noise) +
                           (side == 0 ? plan->first_noise * normal() : 0) +
                           (uniform() < plan->wild ? 0.3 * uniform() : 0);
            if (!dropped[side])
                add_run(evidence, side, 250e3 * (1 + plan->behind[side]) * exp(shift), FRAMES);
            total->runs += !dropped[side];
        }
        if (round == 1)
            continue;
        lap_outcome outcome;
        lap_ranking *ranking = rank(evidence, &outcome);
        double best = 1 + plan->behind[ranking->items->side - sides];
        for (const lap_placing *each = ranking->items; each < ranking->items + VALUES; each++) {
            double truth = (1 + plan->behind[each->side - sides]) / best;
            dropped[each->side - sides] = !lap_is_contending(each);
            lost |= !lap_is_contending(each) && plan->behind[each->side - sides] == 0;
            if (each > ranking->items)
                assert_near(each->ns / ranking->items->ns, each->judgement.ratio.value, 1e-9);
            missed |= each->judgement.ratio.low > truth || truth > each->judgement.ratio.high;
        }
        if ((done = ranking->settled || round == MOST_ROUNDS)) {
            total->found += ranking->items->side == sides && ranking->items[1].standing != LAP_TIED;
            total->equal_runs += VALUES * (unsigned)(round < 5 ? 5 : round);
        }
        free(ranking);
        lap_outcome_free(&outcome);
    }
    total->lost += lost;
    total->missed += missed;
    lap_evidence_destroy(evidence);
}

static score try_sweeps(const char *name, unsigned tries, sweep plan) {
    score total = {0};
    seed_chance(20);
    for (unsigned index = 0; index < tries; index++)
        try_sweep(&plan, &total);
    printf("%s: of %u, %u found, %u lost and %u missed, in %.2f of equal rounds' runs\n", name,
           tries, total.found, total.lost, total.missed, (double)total.runs / total.equal_runs);
    return total;
}

TEST(clear_losers_are_dropped_and_the_best_is_found) {
    score total =
        try_sweeps("quiet", 100, (sweep){{0, 0.04, 0.08, 0.15, 0.3, 0.5, 1, 2}, .noise = 0.0005});
    assert_int_equal(total.found, 100);
    assert_true(2 * total.runs <= total.equal_runs);
}

TEST(wild_runs_and_drift_do_not_lose_the_best) {
    score total = try_sweeps(
        "wild", 300, (sweep){{0, 0.01, 0.04, 0.15, 0.3, 0.5, 1, 2}, .noise = 0.003, .wild = 0.03});
    assert_in_range(total.lost, 0, 3);
    assert_in_range(total.missed, 0, 3);
}

TEST(equal_values_are_not_told_apart) {
    score total = try_sweeps("equal", 200, (sweep){.noise = 0.01, .wild = 0.03});
    assert_in_range(total.lost, 0, 2);
    assert_in_range(total.missed, 0, 2);
}

TEST(a_best_value_that_is_noisier_than_the_rest_is_kept) {
    score total = try_sweeps(
        "noisy best", 400,
        (sweep){{0, 0.001, 0.04, 0.15, 0.3, 0.5, 1, 2}, .noise = 0.0005, .first_noise = 0.04});
    assert_in_range(total.lost, 0, 4);
    assert_in_range(total.missed, 0, 4);
}

/* Half the frames at one and a half times the cost is less work, whichever value comes first. */
TEST(runs_of_different_lengths_are_ranked_whole) {
    for (size_t shorter = 0; shorter < 2; shorter++) {
        lap_evidence *evidence = make_values(2);
        for (int round = 0; round < 5; round++) {
            add_run(evidence, shorter, 150e3 + round, 20);
            add_run(evidence, !shorter, 100e3, 40);
        }
        lap_outcome outcome;
        lap_ranking *ranking = rank(evidence, &outcome);
        assert_true(ranking->per_run);
        assert_ptr_equal(ranking->items[0].side, &evidence->sides.items[shorter]);
        assert_int_equal(ranking->items[1].standing, LAP_BEHIND);
        assert_near(ranking->items[0].ns, 3e6, 1e3);
        assert_near(ranking->items[1].judgement.ratio.value, 4 / 3.0, 1e-3);
        free(ranking);
        lap_outcome_free(&outcome);
        lap_evidence_destroy(evidence);
    }
}

TEST(a_value_that_did_other_work_is_never_the_best) {
    lap_evidence *evidence = make_values(4);
    lap_side *sides = evidence->sides.items;
    for (size_t run = 0; run < 8; run++)
        add_run(evidence, run % 4, 100e3 * (double)(1 + run % 4), FRAMES);
    sides[0].runs.items[1].errors = 1;
    sides[1].outputs.verdict = LAP_OUTPUTS_DIFFERENT;
    lap_outcome outcome;
    lap_ranking *ranking = rank(evidence, &outcome);
    assert_ptr_equal(ranking->items[0].side, &sides[2]);
    assert_int_equal(ranking->items[2].standing, LAP_DISQUALIFIED);
    assert_int_equal(ranking->items[3].standing, LAP_DISQUALIFIED);
    free(ranking);
    lap_outcome_free(&outcome);
    lap_evidence_destroy(evidence);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clear_losers_are_dropped_and_the_best_is_found),
        cmocka_unit_test(wild_runs_and_drift_do_not_lose_the_best),
        cmocka_unit_test(equal_values_are_not_told_apart),
        cmocka_unit_test(a_best_value_that_is_noisier_than_the_rest_is_kept),
        cmocka_unit_test(runs_of_different_lengths_are_ranked_whole),
        cmocka_unit_test(a_value_that_did_other_work_is_never_the_best)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
