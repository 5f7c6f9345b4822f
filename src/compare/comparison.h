/* Verdicts on every scope of some pairs of sides, and the gate over them all. */
#ifndef LAP_COMPARE_COMPARISON_H
#define LAP_COMPARE_COMPARISON_H

#include "compare/counts.h"
#include "compare/verdict.h"

enum {
    LAP_MAX_PATTERNS = 64
};

#define LAP_NO_SIDE SIZE_MAX

/* Each may hold * and ?, and goes by a scope's name or that of a group above it. */
typedef struct lap_patterns {
    const char *items[LAP_MAX_PATTERNS];
    size_t count;
} lap_patterns;

typedef enum lap_count_choice {
    LAP_NOT_CHOSEN,
    LAP_CHOSEN_WITH_ALL, /* As far as the old side has it. */
    LAP_CHOSEN_BY_NAME
} lap_count_choice;

/* Shares are fractions. */
typedef struct lap_criteria {
    double margin, allowance; /* Negative for what suits the design. */
    double fail_above;        /* Negative for no gate on times. */
    lap_count_choice fail_on_more[LAP_COUNT_KINDS];
    bool fail_on_outputs;
    lap_patterns only, ignore;
    double ignore_below_ns;
    bool force; /* Judges across devices and methods, and on a shared or throttled GPU. */
} lap_criteria;

#define LAP_USUAL_CRITERIA ((lap_criteria){.margin = -1, .allowance = -1, .fail_above = -1})

bool lap_gates_counts(const lap_criteria *criteria);

static inline bool lap_has_gate(const lap_criteria *criteria) {
    return criteria->fail_above >= 0 || lap_gates_counts(criteria) || criteria->fail_on_outputs;
}

/* Of two, the later prevails. */
typedef enum lap_gate {
    LAP_UNGATED,
    LAP_PASSED,
    LAP_UNDECIDED,
    LAP_NOTHING_MEASURED,
    LAP_FAILED
} lap_gate;

lap_gate lap_gate_on_count(const lap_count_row *count, lap_count_choice choice);
lap_gate lap_gate_on_outputs(const lap_output_result *outputs, const lap_criteria *criteria);

/* Work that no interval covers, which leaves a gate undecided. */
typedef enum lap_gap {
    LAP_NO_GAP,
    LAP_GAP_UNTIMED,    /* Many of its frames have no time. */
    LAP_GAP_MORE_OFTEN, /* More of the runs have it, and nothing that holds it is judged. */
    LAP_GAP_ADDED,      /* It is new, and nothing that holds it is judged. */
    LAP_GAP_UNPAIRED,   /* The old side may have run it, but as no one row. */
    LAP_GAP_RARE,       /* It is new, and too rare to show in a side without totals. */
    LAP_GAP_START       /* Its warm-up grew, on a side without totals. */
} lap_gap;

/* Those of one workgroup. */
typedef struct lap_invocations {
    double before, after;
} lap_invocations;

typedef struct lap_line {
    uint32_t scope;
    lap_judgement judgement;
    lap_gate gate;
    lap_gap gap;
    lap_invocations invocations; /* Zeros, unless they changed and the workgroups did not. */
    bool chosen;                 /* Only the frame is kept when it is not. */
} lap_line;

typedef LAP_ARRAY(lap_line) lap_lines;

/* Signs that work was left undone, which no gate passes. Of several, the last is given. */
typedef enum lap_fault {
    LAP_NO_FAULT,
    LAP_FAULT_STOPPED,
    LAP_FAULT_CUT_SHORT,
    LAP_FAULT_EXIT,
    LAP_FAULT_MISSING_PART, /* From here on, force does not excuse it. */
    LAP_FAULT_ERRORS
} lap_fault;

typedef struct lap_comparison {
    lap_terms terms;
    lap_lineage *lineages; /* Which the terms borrow. */
    lap_line frame;
    lap_lines passes, added, removed;         /* In tree order. */
    LAP_ARRAY(struct lap_ordered_line) order; /* Of those three: see order.h. */
    const lap_line *other_work; /* A pass that has such invocations, fewer if any has; or NULL. */
    size_t ignored;
    const char *unmatched; /* A pattern of `only` that no compared scope has. */
    lap_count_row counts[LAP_COUNT_KINDS];
    size_t runs, runs_with[LAP_CONDITION_COUNT], spoiled_runs; /* Of both sides. */
    gpulap_error mismatch;                                     /* Of device or method. */
    size_t stopped_runs; /* By --max-time. They are not among the runs with LAP_CUT_SHORT. */
    double stopped_ns;   /* The longest of them. */
    lap_fault fault;
    uint32_t missing_part; /* With that fault. */
    const lap_run *faulty; /* The new side's run with the most errors, or NULL. */
    lap_gate gate;
} lap_comparison;

/* The line may be NULL. */
static inline bool lap_ran_fewer_invocations(const lap_line *line) {
    return line && line->invocations.after < line->invocations.before;
}

static inline bool lap_is_barred(const lap_comparison *of, const lap_criteria *criteria) {
    return of->fault >= (criteria->force ? LAP_FAULT_MISSING_PART : LAP_FAULT_STOPPED);
}

/* The passes, and at the index after them the frame. */
static inline const lap_line *lap_judged_line(const lap_comparison *of, size_t index) {
    return index < of->passes.count ? &of->passes.items[index] : &of->frame;
}

typedef struct lap_pair {
    size_t before, after; /* Sides. The first may be LAP_NO_SIDE. */
} lap_pair;

typedef struct lap_pairs {
    lap_pair items[LAP_MAX_SIDES];
    size_t count;
} lap_pairs;

/* Borrows the evidence and the criteria. */
typedef struct lap_outcome {
    const lap_evidence *evidence;
    const lap_criteria *criteria;
    LAP_ARRAY(lap_comparison) comparisons;
    lap_gate gate;
    bool measured; /* Some time or count was. */
    bool resolved; /* Some time was, and was long enough for the timer. */
    bool tight;    /* More runs would change little or, under a gate on times, not its result. */
} lap_outcome;

/* Its `against`; or, if that one failed, the first of the same group that did not. */
size_t lap_side_judged_against(const lap_evidence *evidence, size_t side);

/* The pairs that a bench judges, of the sides from `first` on. Those that failed are in none. */
lap_pairs lap_pair_within(const lap_evidence *evidence, size_t first);

/* Each side from `first_new` on, with one before it: by label, or else by place. */
bool lap_pair_across(const lap_evidence *evidence, size_t first_new, lap_pairs *pairs,
                     gpulap_error *error);

/* Every side of the pairs needs a run. Free *outcome whatever this returns. */
bool lap_compare(lap_outcome *outcome, const lap_evidence *evidence, const lap_pairs *pairs,
                 const lap_criteria *criteria, gpulap_error *error);

/* The rules for stopping a bench after so many rounds: because it has its answer, or because too
 * many runs are spoiled and the latest are among them. */
bool lap_is_settled(const lap_outcome *outcome, size_t rounds);
bool lap_is_hopeless(const lap_outcome *outcome, size_t rounds);

/* What a command that has shown the outcome exits with. */
int lap_exit_status_of(const lap_outcome *outcome);

void lap_outcome_free(lap_outcome *outcome);

#endif
