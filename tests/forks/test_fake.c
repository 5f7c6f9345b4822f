/* A forked child's calls on what it inherited, with every lock held as if by another thread. */
#include "library/profiler.h"

#include "harness.h"

#include <gpulap/inspector.h>
#include <gpulap/pacer.h>
#include <gpulap/panels.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void to_each_lock(void (*act)(lap_mutex *)) {
    act(&profiler->frames.mutex);
    act(&gpulap_profiler_inspector(profiler)->mutex);
    act(&profiler->recent.mutex);
    act(&profiler->frames.names.adding);
    act(&profiler->frames.cpu_logs.items[lap_thread_number() % LAP_CPU_LOGS].mutex);
}

static void expect_of_child(bool (*holds)(void)) {
    to_each_lock(lap_lock);
    pid_t child = fork();
    if (child == 0) {
        alarm(100);
        _exit(!holds());
    }
    to_each_lock(lap_unlock);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static gpulap_completion *completion;
static gpulap_inspector *inspector;
static gpulap_pace *pace;
static gpulap_pacer *pacer;
static gpulap_ticket ticket;
static gpulap_cpu_scope open_scope;

static bool submit_nothing(void *user, const gpulap_slice *slice) {
    (void)user, (void)slice;
    return true;
}

static void on_done(void *user, gpulap_ticket done, gpulap_work work) {
    (void)user, (void)done, (void)work;
}

static bool calls_do_nothing(void) {
    /* Any use of the device now ends the child. */
    fake.backend.call = NULL;
    size_t frames = seen.frames.count;
    gpulap_end_cpu(profiler, open_scope);
    gpulap_end_cpu(profiler, gpulap_begin_cpu(profiler, "new name"));
    gpulap_end_frame(profiler);
    gpulap_poll(profiler);
    gpulap_inspector_clear(inspector);
    gpulap_pace_after(pace, MS);
    gpulap_pacer_run(
        pacer, &(gpulap_heavy_work){.label = "rows", .total = 4, .submit = submit_nothing}, NULL);
    gpulap_observer observer = {inspector, 1};
    gpulap_detach(observer);
    return gpulap_count(profiler, "new counter", 1) == GPULAP_OK &&
           gpulap_record_counters(observer, &(gpulap_counter){"new", 1}, 1, NULL) == GPULAP_OK &&
           gpulap_flush(profiler, INT64_MAX) == GPULAP_OK && !gpulap_live(profiler) &&
           !gpulap_panel_data(profiler) && gpulap_keep_run(profiler) == GPULAP_OK &&
           !gpulap_run_data(profiler) && !gpulap_take_snapshot(inspector) &&
           gpulap_take_ticket(completion) == 0 &&
           gpulap_test(completion, ticket) == GPULAP_WORK_UNKNOWN &&
           gpulap_wait(completion, ticket, INT64_MAX) == GPULAP_WORK_UNKNOWN &&
           gpulap_when_done(completion, ticket, on_done, NULL) == GPULAP_ERROR_ARGUMENT &&
           gpulap_in_flight(completion) == 0 &&
           gpulap_queue_state(completion) == GPULAP_WORK_UNKNOWN &&
           gpulap_destroy(profiler, INT64_MAX) == GPULAP_OK && seen.frames.count == frames;
}

TEST(inherited_objects_count_as_null) {
    start((gpulap_options){.recording = "/dev/null"});
    completion = gpulap_profiler_completion(profiler);
    inspector = gpulap_profiler_inspector(profiler);
    pace = gpulap_pace_create(&(gpulap_pace_options){.fps = -1, .profiler = profiler}, NULL);
    pacer = gpulap_pacer_create(&(gpulap_pacer_options){.profiler = profiler}, NULL);
    run_frames(3, MS);
    run_frames(1, GPULAP_SECOND);
    gpulap_pace_after(pace, MS);
    ticket = gpulap_take_ticket(completion);
    open_scope = gpulap_begin_cpu(profiler, "open");
    expect_of_child(calls_do_nothing);
    flush();
    assert_int_equal(live()->frames_timed, 4);
    gpulap_pacer_destroy(pacer);
    gpulap_pace_finish(pace, false);
}

static bool times_for_itself(void) {
    fake_reset();
    if (try_start((gpulap_options){.recording = "forked.json"}, &(gpulap_error){0}) !=
        GPULAP_ERROR_FILE)
        return false;
    fake_reset();
    start((gpulap_options){0});
    run_frames(3, MS);
    flush();
    return live()->frames_timed == 3;
}

TEST(child_may_make_a_profiler_but_not_on_its_parents_path) {
    start((gpulap_options){.recording = "forked.json"});
    expect_of_child(times_for_itself);
    assert_int_equal(stop(0), GPULAP_OK);
    remove("forked.json");
}

TEST(child_that_outlives_its_parent_leaves_the_path_free) {
    int hold[2] = {0}, ready[2] = {0};
    assert_true(pipe(hold) == 0 && pipe(ready) == 0);
    pid_t parent = fork();
    if (parent == 0) {
        start((gpulap_options){.recording = "orphaned.json"});
        close(hold[1]);
        close(ready[0]);
        if (fork() == 0 && close(ready[1]) == 0)
            _exit(read(hold[0], &(char){0}, 1) != 0);
        raise(SIGKILL);
    }
    close(ready[1]);
    assert_int_equal(read(ready[0], &(char){0}, 1), 0);
    assert_int_equal(waitpid(parent, NULL, 0), parent);
    gpulap_status status =
        try_start((gpulap_options){.recording = "orphaned.json"}, &(gpulap_error){0});
    close(hold[0]);
    close(hold[1]);
    close(ready[0]);
    remove("orphaned.json");
    assert_int_equal(status, GPULAP_OK);
}
