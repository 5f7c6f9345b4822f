/* Verdicts on sharing, from a simulation of what NVIDIA's driver was seen to give on an H200. */
#include "queue/choice.h"
#include "queue/rivals.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

enum {
    RUNS = 100,
    STEP_NS = 200 * GPULAP_MILLISECOND,
    MAX_STEPS = 3000,
    /* No process has these. */
    NEIGHBOUR = 2000000001,
    OWN_ON_HOST = 2000000002
};

typedef enum view {
    HOST,
    CONTAINER,  /* The neighbour is not listed. */
    HOST_PIDS,  /* It is, and the program under a pid that is not its own. */
    LISTS_ONLY, /* No share is given for any process. */
    COUNTERS
} view;

/* Time goes in the driver's samples. The program's frames fill those from 1 to `steps`. */
typedef struct scene {
    view view;
    int steps;
    double own_load;
    double heavy_load; /* If not 0, the program changes to this and back every two seconds. */
    double neighbour_load;
    int from, to; /* When the neighbour works, if not always. */
    bool visits;  /* It has the GPU open only then. */
} scene;

static unsigned short seed[3];
static lap_sharing_verdict verdict;

static void add_user(lap_look *look, pid_t pid, double busy_steps, const scene *played) {
    lap_note_gpu_user(&look->reading, pid)->work =
        played->view == COUNTERS ? (int64_t)(busy_steps * STEP_NS) : -1;
}

static double others_part(double own, double other) {
    return own + other < 1 ? other : fmin(other, fmax(0.5, 1 - own));
}

static lap_frame_period make_frames(int64_t end_ns, double own, double other) {
    double got = fmin(own, 1 - others_part(own, other)) * (1 - 0.05 * erand48(seed));
    uint64_t frames = (uint64_t)(1000 * got / own);
    return (lap_frame_period){end_ns - STEP_NS + 1, end_ns, frames};
}

/* Whoever ran last has the lot. In idle time that is the neighbour, as a desktop would be. */
static void draw_lot(lap_look *look, const scene *played, pid_t own_pid, double own, double other) {
    double load = fmin(own + other, 0.99);
    bool others = other > 0 && (own == 0 || erand48(seed) < others_part(own, other) + 1 - load);
    lap_driver_sample sample = {look->at_ns, (unsigned)(100 * load), others ? NEIGHBOUR : own_pid};
    look->has_loads = true;
    look->loads.items[look->loads.count++] = sample;
    look->has_shares = played->view != LISTS_ONLY;
    if (look->has_shares && (others ? played->view != CONTAINER : own > 0))
        look->shares.items[look->shares.count++] = sample;
}

static gpulap_sharing play(const scene *played) {
    static lap_frame_period periods[MAX_STEPS];
    static lap_look look;
    lap_gpu_usage usage = {.began_ns = GPULAP_SECOND};
    pid_t own_pid = played->view == HOST_PIDS ? OWN_ON_HOST : getpid();
    double own_work = 0, other_work = 0;
    for (int step = 0; step <= played->steps + 2; step++) {
        bool runs = step >= 1 && step <= played->steps;
        bool works = !played->to || (step >= played->from && step < played->to);
        double own = !runs                                     ? 0
                     : played->heavy_load > 0 && step / 10 % 2 ? played->heavy_load
                                                               : played->own_load;
        double other = works ? played->neighbour_load : 0;
        look.at_ns = usage.began_ns + (int64_t)step * STEP_NS;
        look.loads.count = look.shares.count = look.reading.user_count = 0;
        look.has_loads = look.has_shares = false;
        look.reading.busy_percent = -1;
        look.reading.users_known = true;
        look.reading.local_pids = played->view == COUNTERS;
        look.reading.lists_all = played->view == HOST || played->view == LISTS_ONLY;
        if (runs)
            add_user(&look, own_pid, own_work += own, played);
        if (played->view != CONTAINER && (works || !played->visits))
            add_user(&look, NEIGHBOUR, other_work += other, played);
        if (played->view != COUNTERS)
            draw_lot(&look, played, own_pid, own, other);
        lap_add_look(&usage, &look, environ[0]);
        if (runs)
            periods[step - 1] = make_frames(look.at_ns, own, other);
    }
    verdict = lap_judge_sharing(&usage, (lap_own_work){periods, (size_t)played->steps, 1,
                                                       periods[played->steps - 1].end_ns});
    lap_usage_free(&usage);
    assert_true((verdict.sharing == GPULAP_SHARING_SHARED) == (verdict.fraction > 0));
    assert_true(verdict.fraction <= 1);
    return verdict.sharing;
}

static int percent_of(gpulap_sharing wanted, scene played) {
    int count = 0;
    memset(seed, 7, sizeof seed);
    for (int run = 0; run < RUNS; run++)
        count += play(&played) == wanted;
    return 100 * count / RUNS;
}

#define SHARED(least, ...)                                                                         \
    assert_in_range(percent_of(GPULAP_SHARING_SHARED, (scene){__VA_ARGS__}), least, 100)
#define ALONE(least, ...)                                                                          \
    assert_in_range(percent_of(GPULAP_SHARING_ALONE, (scene){__VA_ARGS__}), least, 100)

static void a_steady_rival_is_found_in_any_run(void **state) {
    (void)state;
    for (view seen = HOST; seen <= COUNTERS; seen++) {
        SHARED(100, seen, .steps = 1, .own_load = 0.99, .neighbour_load = 0.99);
        SHARED(99, seen, .steps = 15, .own_load = 0.8, .neighbour_load = 0.99);
        SHARED(100, seen, .steps = 15, .own_load = 0.05, .neighbour_load = 0.4);
        assert_string_equal(verdict.rivals,
                            seen == HOST || seen == COUNTERS ? "a process (2000000001)" : "");
    }
}

static void a_rival_that_comes_and_goes_is_found(void **state) {
    (void)state;
    static const view listing[] = {HOST, LISTS_ONLY, COUNTERS};
    for (size_t index = 0; index < LAP_COUNT(listing); index++) {
        SHARED(100, listing[index], .steps = 15, .own_load = 0.99, .neighbour_load = 0.99,
               .from = 6, .to = 8, .visits = true);
        assert_string_equal(verdict.rivals, "a process (2000000001)");
        assert_true(verdict.fraction < 0.2);
    }
    SHARED(100, HOST, .steps = 15, .own_load = 0.05, .neighbour_load = 0.4, .from = 6, .to = 9,
           .visits = true);
}

static void so_is_one_that_stays_and_works_for_a_while(void **state) {
    (void)state;
    static const view naming[] = {HOST, CONTAINER, HOST_PIDS, COUNTERS};
    for (size_t index = 0; index < LAP_COUNT(naming); index++) {
        SHARED(90, naming[index], .steps = 20, .own_load = 0.99, .neighbour_load = 0.99, .from = 6,
               .to = 11);
        SHARED(99, naming[index], .steps = 300, .own_load = 0.8, .neighbour_load = 0.99, .from = 60,
               .to = 75);
        SHARED(99, naming[index], .steps = 20, .own_load = 0.1, .neighbour_load = 0.5, .from = 6,
               .to = 11);
    }
}

/* One letter for each sample: in capitals if the neighbour drew the lot, and b while it worked. */
static gpulap_sharing replay(const char *lots) {
    lap_stay stays[] = {{.own = true}, {.pid = NEIGHBOUR, .resident = true, .last_ns = INT64_MAX}};
    lap_usage_sample samples[16] = {{.at_ns = STEP_NS, .holder = 1, .foreign_load = -1}};
    lap_frame_period periods[16];
    size_t count = 0;
    for (; lots[count]; count++) {
        bool burst = strchr("bB", lots[count]) != NULL;
        int64_t at_ns = samples[count].at_ns + STEP_NS;
        samples[count + 1] = (lap_usage_sample){at_ns, lots[count] < 'a', burst ? 91 : 77, -1};
        periods[count] = (lap_frame_period){at_ns - STEP_NS + 1, at_ns, burst ? 200 : 420};
    }
    lap_gpu_usage usage = {.stays = {stays, 2, 2},
                           .samples = {samples, count + 1, LAP_COUNT(samples)},
                           .began_ns = STEP_NS,
                           .looked_ns = 1};
    return lap_judge_sharing(&usage, (lap_own_work){periods, count, 1, 0}).sharing;
}

static void a_burst_does_not_pass_for_none_however_the_lots_fall(void **state) {
    (void)state;
    assert_int_equal(replay("aaaabbBbaa"), GPULAP_SHARING_SHARED);
    assert_int_equal(replay("aaaABbBbaa"), GPULAP_SHARING_SHARED);
    assert_int_equal(replay("aaaabbbbaa"), GPULAP_SHARING_UNCHECKED);
    assert_int_equal(replay("aaaaAaaaaa"), GPULAP_SHARING_ALONE);
}

static void an_idle_neighbour_is_no_rival(void **state) {
    (void)state;
    static const view naming[] = {HOST, CONTAINER, HOST_PIDS, COUNTERS};
    static const int lengths[] = {1, 15, 300};
    static const double loads[] = {0.05, 0.5, 0.8, 0.99};
    for (size_t index = 0; index < LAP_COUNT(naming); index++) {
        for (size_t length = 0; length < LAP_COUNT(lengths); length++) {
            for (size_t load = 0; load < LAP_COUNT(loads); load++) {
                ALONE(100, naming[index], lengths[length], .own_load = loads[load]);
                ALONE(97, naming[index], lengths[length], loads[load], .neighbour_load = 0.01);
            }
        }
        ALONE(95, naming[index], .steps = 100, .own_load = 0.3, .heavy_load = 0.95,
              .neighbour_load = 0.02);
    }
    ALONE(100, HOST, .steps = 15, .own_load = 0.99, .from = 6, .to = 9, .visits = true);
}

static void nor_is_a_job_that_gave_way_just_before(void **state) {
    (void)state;
    for (view seen = HOST; seen <= HOST_PIDS; seen++)
        ALONE(100, seen, .steps = 5, .own_load = 0.99, .neighbour_load = 0.99, .to = 1);
}

static void what_cannot_be_told_is_unchecked(void **state) {
    (void)state;
    assert_int_equal(play(&(scene){LISTS_ONLY, .steps = 15, .own_load = 0.99}),
                     GPULAP_SHARING_UNCHECKED);
    /* The visitor could be the program's own child. */
    assert_int_equal(play(&(scene){HOST_PIDS, .steps = 15, .own_load = 0.99, .neighbour_load = 0.99,
                                   .from = 6, .to = 9, .visits = true}),
                     GPULAP_SHARING_UNCHECKED);
}

static void a_device_is_on_the_gpu_that_its_process_uses(void **state) {
    (void)state;
    static lap_gpus gpus = {.count = 4,
                            .items = {{.name = "i915 at 0000:00:02.0"},
                                      {.name = "Card", .nvml_device = &gpus},
                                      {.name = "Card", .nvml_device = &gpus},
                                      {.name = "amdgpu at 0000:09:00.0"}}};
#define POSSIBLE(...) lap_possible_gpus(&gpus, &(lap_sought_device){.name = __VA_ARGS__})
    assert_int_equal(POSSIBLE("Card", .use = {90, 7, 30}), 4);
    assert_int_equal(POSSIBLE("Card/PCIe/SSE2", .use = {0, 30}), 2);
    assert_int_equal(POSSIBLE("Card"), 6);
    assert_int_equal(POSSIBLE("Card", .namesakes = 1, .use = {0, 7, 30}), 6);
    assert_int_equal(POSSIBLE("Card", .namesakes = 1, .use = {0, 0, 30}), 4);
    assert_int_equal(POSSIBLE("Radeon", .use = {0, 0, 0, 5}), 8);
    assert_int_equal(POSSIBLE("Radeon"), 0);
    assert_int_equal(POSSIBLE("llvmpipe", .software = true, .use = {5}), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_rival_is_found_in_any_run),
        cmocka_unit_test(a_rival_that_comes_and_goes_is_found),
        cmocka_unit_test(so_is_one_that_stays_and_works_for_a_while),
        cmocka_unit_test(a_burst_does_not_pass_for_none_however_the_lots_fall),
        cmocka_unit_test(an_idle_neighbour_is_no_rival),
        cmocka_unit_test(nor_is_a_job_that_gave_way_just_before),
        cmocka_unit_test(what_cannot_be_told_is_unchecked),
        cmocka_unit_test(a_device_is_on_the_gpu_that_its_process_uses)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
