/* What the library's recording does to the files around it. */
#include "base/platform.h"
#include "harness.h"

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char earlier[] = "[\n{\"name\":\"gpulap\", earlier";

/* Lasts until the next call. Empty if there is no such file. */
static const char *text_of(const char *path) {
    static char text[1 << 20];
    FILE *file = fopen(path, "r");
    text[file ? fread(text, 1, sizeof text - 1, file) : 0] = '\0';
    if (file)
        fclose(file);
    return text;
}

static void put_earlier(const char *path) {
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(earlier, file) >= 0 && fclose(file) == 0);
}

static void record(const char *path) {
    start((gpulap_options){.recording = path});
    run_frames(50, MS);
    assert_int_equal(stop(0), GPULAP_OK);
}

static void expect_whole(const char *path) {
    const char *text = text_of(path);
    assert_true(strstr(text, "\"work\"") && strstr(text, "gpulap_end"));
    assert_string_equal(text + strlen(text) - 2, "]\n");
}

static void wait_for_frames(const char *path) {
    while (!strstr(text_of(path), "\"work\""))
        lap_sleep(MS);
}

static char folder[sizeof "outputs-XXXXXX"];

static void enter_folder(void) {
    strcpy(folder, "outputs-XXXXXX");
    assert_true(mkdtemp(folder) && chdir(folder) == 0);
}

/* It must hold so many files: a draft that was left would be one more. */
static void leave_folder(size_t expected) {
    glob_t files;
    assert_int_equal(glob("*", 0, NULL, &files), 0);
    size_t count = files.gl_pathc;
    for (size_t index = 0; index < count; index++)
        remove(files.gl_pathv[index]);
    globfree(&files);
    assert_true(chdir("..") == 0 && rmdir(folder) == 0);
    assert_int_equal(count, expected);
}

TEST(earlier_recording_stays_until_there_is_a_frame) {
    enter_folder();
    put_earlier("r.json");
    start((gpulap_options){.recording = "r.json"});
    assert_string_equal(text_of("r.json"), earlier);
    assert_int_equal(stop(0), GPULAP_OK);
    assert_string_equal(text_of("r.json"), earlier);
    assert_int_equal(seen.messages, 1);
    leave_folder(1);
}

TEST(earlier_recording_outlasts_a_full_disk) {
    enter_folder();
    put_earlier("r.json");
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    start((gpulap_options){.recording = "r.json"});
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, before.rlim_max}), 0);
    run_frames(50, MS);
    gpulap_status status = stop(0);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_int_equal(status, GPULAP_ERROR_FILE);
    assert_string_equal(text_of("r.json"), earlier);
    leave_folder(1);
}

TEST(replaced_file_keeps_its_mode_owner_and_names) {
    enter_folder();
    put_earlier("r.json");
    uid_t owner = getuid() == 0 ? 1234 : getuid();
    assert_true(chmod("r.json", 0640) == 0 && chown("r.json", owner, (gid_t)-1) == 0);
    assert_int_equal(symlink("r.json", "soft"), 0);
    record("soft");
    expect_whole("r.json");
    struct stat status;
    assert_int_equal(stat("r.json", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_int_equal(status.st_uid, owner);

    /* Over a shorter file, and then a longer one. */
    assert_int_equal(link("r.json", "hard"), 0);
    for (off_t size = 10; size <= 900000; size *= 90000) {
        next_case();
        put_earlier("r.json");
        assert_int_equal(truncate("r.json", size), 0);
        record("r.json");
        expect_whole("hard");
        assert_true(stat("hard", &status) == 0 &&
                    (size_t)status.st_size == strlen(text_of("hard")));
    }
    leave_folder(3);
}

TEST(name_with_no_room_for_a_drafts_is_replaced) {
    enter_folder();
    char name[256] = {0};
    memset(name, 'r', sizeof name - 1);
    put_earlier(name);
    record(name);
    expect_whole(name);
    leave_folder(1);
}

TEST(path_is_fixed_when_the_profiler_is_made) {
    enter_folder();
    put_earlier("r.json");
    start((gpulap_options){.recording = "r.json"});
    assert_true(mkdir("inner", 0777) == 0 && chdir("inner") == 0);
    run_frames(5, MS);
    assert_int_equal(stop(0), GPULAP_OK);
    assert_int_equal(chdir(".."), 0);
    expect_whole("r.json");
    leave_folder(2);
}

TEST(file_that_another_wrote_meanwhile_stays) {
    enter_folder();
    put_earlier("r.json");
    start((gpulap_options){.recording = "r.json"});
    put_earlier("theirs");
    assert_int_equal(rename("theirs", "r.json"), 0);
    run_frames(5, MS);
    assert_int_equal(stop(0), GPULAP_ERROR_FILE);
    assert_string_equal(text_of("r.json"), earlier);
    expect_whole("r.aside.json");
    leave_folder(2);
}

static void expect_refusal(const char *path) {
    gpulap_error error;
    assert_int_equal(try_start((gpulap_options){.recording = path}, &error), GPULAP_ERROR_FILE);
    assert_non_null(strstr(error.message, "another profiler"));
    next_case();
}

/* Records frames to r.json until it is killed. */
static pid_t start_endless_program(void) {
    pid_t program = fork();
    if (program == 0) {
        alarm(100);
        start((gpulap_options){.recording = "r.json"});
        run_frames(50, MS);
        for (;;)
            pause();
    }
    return program;
}

TEST(path_is_refused_until_its_writer_is_killed_and_leaves_a_beginning) {
    for (int has_earlier = 0; has_earlier < 2; has_earlier++) {
        enter_folder();
        if (has_earlier)
            put_earlier("r.json");
        pid_t program = start_endless_program();
        wait_for_frames("r.json");
        assert_int_equal(symlink("r.json", "soft"), 0);
        expect_refusal("r.json");
        expect_refusal("soft");
        assert_true(kill(program, SIGKILL) == 0 && waitpid(program, NULL, 0) == program);
        assert_memory_equal(text_of("r.json"), earlier, strlen("[\n{\"name\":\"gpulap\","));
        assert_non_null(strstr(text_of("r.json"), "\"work\""));
        record("r.json");
        expect_whole("r.json");
        leave_folder(2);
        next_case();
    }
}
