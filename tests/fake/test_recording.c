/* The recording option, as far as the profiler answers for it. */
#include "harness.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static size_t lines_with(const char *path, const char *text) {
    FILE *file = fopen(path, "r");
    size_t count = 0;
    for (char line[1024]; file && fgets(line, sizeof line, file);)
        count += strstr(line, text) != NULL;
    if (file)
        fclose(file);
    return count;
}

TEST(recording_holds_every_frame_once_destroy_returns) {
    char path[] = "recording-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    start((gpulap_options){.recording = path});
    run_frames(50, 123456);
    run_pass("a \"quoted\"\nname", GPULAP_SECOND);
    assert_int_equal(stop(0), GPULAP_ERROR_TIMEOUT);
    assert_int_equal(lines_with(path, "\"device\":\"fake\""), 1);
    assert_int_equal(lines_with(path, "\"name\":\"work\""), 50);
    assert_int_equal(lines_with(path, "\"gpu_ns\":123456"), 2 * 50);
    assert_int_equal(lines_with(path, "a \\\"quoted\\\"\\nname"), 1);
    assert_int_equal(lines_with(path, "\"reason\":\"unfinished\""), 2);
    assert_int_equal(lines_with(path, "gpulap_end"), 1);
    remove(path);
}

TEST(recording_keeps_what_a_frame_holds_beyond_its_public_figures) {
    char path[] = "recording-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    start((gpulap_options){.recording = path});
    void *commands[3];
    for (size_t index = 0; index < LAP_COUNT(commands); index++) {
        void *encoder = fake_encoder();
        if (index < 2)
            compute(encoder, "timed", MS);
        else
            fake_work(encoder, 3 * MS, NULL);
        commands[index] = finish(encoder, NULL);
    }
    submit_commands(LAP_COUNT(commands), commands);
    assert_int_equal(stop(GPULAP_SECOND), GPULAP_OK);
    assert_int_equal(lines_with(path, "\"untimed_ns\":3000000,\"inner_readbacks\":1"), 1);
    remove(path);
}

TEST(unwritable_path_is_named) {
    gpulap_error error;
    assert_int_equal(try_start((gpulap_options){.recording = "no/such/folder.json"}, &error),
                     GPULAP_ERROR_FILE);
    assert_non_null(strstr(error.message, "no/such/folder.json"));
}

TEST(full_disk_spoils_only_the_recording) {
    if (access("/dev/full", W_OK) != 0)
        skip();
    start((gpulap_options){.recording = "/dev/full"});
    run_frames(50, MS);
    assert_int_equal(live()->frames_timed, 50);
    assert_int_equal(stop(0), GPULAP_ERROR_FILE);
    assert_int_equal(seen.messages, 1);
}

/* SIGPIPE would end the test, as it would a program. */
TEST(closed_pipe_spoils_only_the_recording) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    start((gpulap_options){.recording = numbered("/dev/fd/", (size_t)ends[1])});
    close(ends[0]);
    close(ends[1]);
    run_frames(50, MS);
    assert_int_equal(live()->frames_timed, 50);
    assert_int_equal(stop(0), GPULAP_ERROR_FILE);
}

/* So would SIGXFSZ. */
TEST(file_size_limit_spoils_only_the_recording) {
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    start((gpulap_options){.recording = "limited.json"});
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, before.rlim_max}), 0);
    run_frames(50, MS);
    gpulap_status status = stop(0);
    setrlimit(RLIMIT_FSIZE, &before);
    remove("limited.json");
    assert_int_equal(status, GPULAP_ERROR_FILE);
}
