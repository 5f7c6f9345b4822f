/* Reading the kernel's files, on mocks of sysfs, fdinfo and a cgroup listing. */
#include "queue/cgroup.h"
#include "queue/nodes.h"

#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

static char root[32];
static const char *later_info;       /* Client 7's, after the pause. */
static const char *other_later_info; /* Client 8's. */
static lap_gpu_reading reading;

static int make_root(void **state) {
    (void)state;
    snprintf(root, sizeof root, "system-XXXXXX");
    other_later_info = NULL;
    return mkdtemp(root) == NULL;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

static int remove_root(void **state) {
    (void)state;
    return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void make_way(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
}

static void put_file(const char *name, const char *text) {
    char path[PATH_MAX];
    lap_path(path, "%s/%s", root, name);
    make_way(path);
    assert_true(lap_write_text(".", path, text));
}

static void put_device_file(int node, const char *name, const char *text) {
    char path[PATH_MAX];
    lap_path(path, "sys/class/drm/renderD%d/device/%s", node, name);
    put_file(path, text);
}

static void put_client(int pid, int file, const char *node, const char *info) {
    char path[PATH_MAX];
    lap_path(path, "%s/proc/%d/fd/%d", root, pid, file);
    make_way(path);
    unlink(path);
    assert_int_equal(symlink(node, path), 0);
    lap_path(path, "%s/proc/%d/fdinfo/%d", root, pid, file);
    make_way(path);
    assert_true(lap_write_text(".", path, info));
}

static int64_t pause_for_100_ms(void) {
    if (other_later_info)
        put_client(8, 3, "/dev/dri/renderD128", other_later_info);
    put_client(7, 3, "/dev/dri/renderD128", later_info);
    return 100 * GPULAP_MILLISECOND;
}

static void read_first_gpu(void) {
    lap_system mock = {root, pause_for_100_ms};
    static lap_gpus gpus;
    gpus.count = 0;
    lap_drm_list(&mock, &gpus);
    assert_int_equal(gpus.count, 1);
    reading = (lap_gpu_reading){0};
    lap_drm_read(&mock, gpus.items, &reading);
}

#define ADDRESS "0000:03:00.0"
#define CLIENT(id) "pos:\t0\ndrm-pdev:\t" ADDRESS "\ndrm-client-id:\t" #id "\n"

static void amd_gives_its_own_figures(void **state) {
    (void)state;
    put_device_file(128, "uevent", "DRIVER=amdgpu\nPCI_SLOT_NAME=" ADDRESS "\n");
    put_device_file(128, "gpu_busy_percent", "42\n");
    put_device_file(128, "mem_info_vram_used", "1073741824\n");
    put_device_file(128, "mem_info_vram_total", "17179869184\n");
    put_client(7, 3, "/dev/dri/renderD128", CLIENT(1) "drm-memory-vram:\t2048 KiB\n");
    put_client(7, 4, "/dev/dri/renderD128", CLIENT(1) "drm-memory-vram:\t2048 KiB\n");
    put_client(7, 5, "/dev/dri/card1", CLIENT(2) "drm-resident-vram:\t1 MiB\n");
    put_client(8, 3, "/dev/dri/renderD129", "drm-pdev:\t0000:09:00.0\ndrm-client-id:\t3\n");
    put_client(9, 3, "/dev/null", "pos:\t0\n");
    read_first_gpu();
    assert_int_equal(reading.busy_percent, 42);
    assert_true(reading.used_bytes == 1 << 30 && reading.total_bytes == INT64_C(16) << 30);
    assert_true(reading.users_known && reading.user_count == 1);
    assert_true(reading.users[0].pid == 7 && reading.users[0].bytes == 3 << 20);
}

static void i915_counts_nanoseconds(void **state) {
    (void)state;
#define I915(render, video)                                                                        \
    CLIENT(1)                                                                                      \
    "drm-engine-render:\t" #render " ns\ndrm-engine-video:\t" #video                               \
    " ns\ndrm-engine-capacity-video:\t2\n"
    put_device_file(128, "uevent", "DRIVER=i915\nPCI_SLOT_NAME=" ADDRESS "\n");
    put_client(7, 3, "/dev/dri/renderD128", I915(5000000, 1000));
    later_info = I915(45000000, 60001000);
    read_first_gpu();
    assert_int_equal(reading.busy_percent, 40);
    assert_true(reading.users[0].work == 5000000 && reading.clock <= 0);
    assert_true(reading.used_bytes < 0 && reading.total_bytes < 0 && reading.users[0].bytes < 0);
}

static void xe_counts_cycles(void **state) {
    (void)state;
#define XE(busy, all)                                                                              \
    CLIENT(1)                                                                                      \
    "drm-resident-vram0:\t4096\ndrm-cycles-rcs:\t" #busy "\ndrm-total-cycles-rcs:\t" #all "\n"
    put_device_file(128, "uevent", "DRIVER=xe\nPCI_SLOT_NAME=" ADDRESS "\n");
    put_client(7, 3, "/dev/dri/renderD128", XE(100, 1000));
    later_info = XE(850, 2000);
    read_first_gpu();
    assert_int_equal(reading.busy_percent, 75);
    assert_true(reading.users[0].work == 100 && reading.clock == 1000);
    assert_true(reading.used_bytes == 4096 && reading.total_bytes < 0);
}

static void a_driver_that_says_nothing_gives_no_figures(void **state) {
    (void)state;
    put_device_file(128, "uevent", "DRIVER=other\n");
    put_device_file(128, "gpu_busy_percent", "unknown\n");
    put_client(7, 3, "/dev/dri/renderD128", "pos:\t0\n");
    read_first_gpu();
    assert_true(reading.busy_percent < 0 && reading.used_bytes < 0 && reading.total_bytes < 0);
    assert_true(reading.user_count == 1 && reading.users[0].work < 0);
}

static void engines_are_told_by_name(void **state) {
    (void)state;
#define GFX(ms) "drm-engine-gfx:\t" #ms "000000 ns\n"
#define DMA(ms) "drm-engine-dma:\t" #ms "000000 ns\n"
    put_device_file(128, "uevent", "DRIVER=other\nPCI_SLOT_NAME=" ADDRESS "\n");
    put_client(7, 3, "/dev/dri/renderD128", CLIENT(1) DMA(500));
    put_client(8, 3, "/dev/dri/renderD128", CLIENT(2) DMA(1) GFX(1));
    later_info = CLIENT(1) GFX(30) DMA(505);
    other_later_info = CLIENT(2) DMA(11) GFX(21);
    read_first_gpu();
    assert_int_equal(reading.busy_percent, 50);
}

static void a_client_needs_no_address(void **state) {
    (void)state;
    put_device_file(128, "uevent", "DRIVER=panthor\n");
    put_device_file(128, "drm/card1/dev", "");
    put_client(7, 3, "/dev/dri/renderD128", "drm-client-id:\t1\n" GFX(1));
    put_client(9, 3, "/dev/dri/card1", "drm-client-id:\t2\n" GFX(2));
    put_client(10, 3, "/dev/dri/card0", "drm-client-id:\t3\n" GFX(3));
    /* The queue's own descriptor, which is there for its locks. */
    put_client(11, 3, "/dev/dri/renderD128", "flags:\t02106000\ndrm-client-id:\t4\n");
    later_info = "drm-client-id:\t1\n" GFX(26);
    read_first_gpu();
    assert_int_equal(reading.busy_percent, 25);
    assert_int_equal(reading.user_count, 2);
    assert_int_equal(reading.users[0].work + reading.users[1].work, 3000000);
}

static void has_node(unsigned gpu, const char *name) {
    char path[PATH_MAX];
    assert_int_equal(lap_find_node(root, gpu, path), name != NULL);
    if (name)
        assert_string_equal(path + strlen(root), name);
}

static void a_discrete_gpu_is_the_default(void **state) {
    (void)state;
    has_node(0, NULL);
    put_device_file(129, "uevent", "DRIVER=i915\nPCI_SLOT_NAME=0000:00:02.0\n");
    put_device_file(128, "uevent", "DRIVER=amdgpu\nPCI_SLOT_NAME=0000:0c:00.0\n");
    assert_int_equal(lap_default_gpu(root), 0);
    put_device_file(128, "mem_busy_percent", "0\n");
    assert_int_equal(lap_default_gpu(root), 1);
    put_device_file(128, "uevent", "DRIVER=xe\nPCI_SLOT_NAME=0000:03:00.0\n");
    assert_int_equal(lap_default_gpu(root), 1);
    has_node(0, "/dev/dri/renderD129");

    put_device_file(128, "uevent", "DRIVER=nvidia\nPCI_SLOT_NAME=0000:01:00.0\n");
    put_file("proc/driver/nvidia/gpus/0000:01:00.0/information", "Device Minor: \t 3\n");
    put_file("proc/driver/nvidia/gpus/0000:02:00.0/information", "Device Minor: \t 0\n");
    put_file("dev/nvidia0", "");
    has_node(1, NULL);
    assert_int_equal(lap_default_gpu(root), 2);
    put_file("dev/nvidia3", "");
    assert_int_equal(lap_default_gpu(root), 1);
    has_node(1, "/dev/nvidia3");
    has_node(2, "/dev/nvidia0");
    put_file("proc/driver/nvidia/gpus/0000:01:00.0/information", "Device Minor: \t 1\n");
    put_file("dev/nvidia1", "");
    has_node(1, "/dev/nvidia1");
    has_node(2, "/dev/nvidia0");
}

static void a_sandbox_has_only_nvidias_nodes(void **state) {
    (void)state;
    const char *names[] = {"dev/nvidiactl", "dev/nvidia-uvm", "dev/nvidia10", "dev/nvidia2"};
    for (size_t index = 0; index < LAP_COUNT(names); index++)
        put_file(names[index], "");
    has_node(0, "/dev/nvidia2");
    has_node(1, "/dev/nvidia10");
    has_node(2, NULL);
}

static bool make_cgroup(const char *name, uint64_t gibibytes, gpulap_error *error) {
    char folder[PATH_MAX];
    lap_path(folder, "./%s/%s", root, name);
    return lap_make_cgroup(folder, gibibytes << 30, "0::/apps/a.scope\n", error);
}

static void file_holds(const char *name, const char *expected) {
    char text[64];
    lap_read_text(root, name, text, sizeof text);
    assert_string_equal(text, expected);
}

static void a_job_gets_no_more_than_its_caller(void **state) {
    (void)state;
    gpulap_error error;
    put_file("cgroup.subtree_control", "memory\n");
    put_file("apps/cgroup.subtree_control", "memory\n");
    put_file("apps/pids.max", "50\n");
    put_file("apps/a.scope/pids.max", "90\n");
    put_file("apps/a.scope/memory.max", "4294967296\n");
    put_file("apps/a.scope/memory.high", "max\n");
    put_file("apps/a.scope/cpu.max", "20000 100000\n");
    assert_false(make_cgroup("apps/large", 24, &error));
    assert_non_null(strstr(error.message, "limit is 4096M"));

    assert_true(make_cgroup("apps/small", 1, &error));
    file_holds("apps/small/memory.max", "1073741824");
    file_holds("apps/small/cpu.max", "20000 100000");
    file_holds("apps/small/pids.max", "90");
    file_holds("apps/small/memory.high", "");

    /* Further away, it leaves more cgroups behind. */
    assert_true(make_cgroup("far", 1, &error));
    file_holds("far/pids.max", "50");
    put_file("apps/cpu.max", "10000 100000\n");
    assert_false(make_cgroup("refused", 1, &error));
    assert_non_null(strstr(error.message, "cpu.max"));
}

static void only_the_users_own_cgroup_tree_is_used(void **state) {
    (void)state;
    char listing[PATH_MAX], expected[PATH_MAX], parent[PATH_MAX];
    gpulap_error error;
    lap_path(listing, "1:cpu:/\n0::/user.slice/user@%u.service/app.slice/a.scope\n", geteuid());
    lap_path(expected, "/sys/fs/cgroup/user.slice/user@%u.service/app.slice", geteuid());
    assert_true(lap_find_cgroup_parent(parent, "", listing, &error));
    assert_string_equal(parent, expected);
    assert_false(lap_find_cgroup_parent(parent, "", "0::/system.slice/ssh.service\n", &error));
    assert_non_null(strstr(error.message, "systemd-run"));
    assert_false(lap_find_cgroup_parent(parent, "", "", &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(amd_gives_its_own_figures, make_root, remove_root),
        cmocka_unit_test_setup_teardown(i915_counts_nanoseconds, make_root, remove_root),
        cmocka_unit_test_setup_teardown(xe_counts_cycles, make_root, remove_root),
        cmocka_unit_test_setup_teardown(a_driver_that_says_nothing_gives_no_figures, make_root,
                                        remove_root),
        cmocka_unit_test_setup_teardown(engines_are_told_by_name, make_root, remove_root),
        cmocka_unit_test_setup_teardown(a_client_needs_no_address, make_root, remove_root),
        cmocka_unit_test_setup_teardown(a_discrete_gpu_is_the_default, make_root, remove_root),
        cmocka_unit_test_setup_teardown(a_sandbox_has_only_nvidias_nodes, make_root, remove_root),
        cmocka_unit_test_setup_teardown(a_job_gets_no_more_than_its_caller, make_root, remove_root),
        cmocka_unit_test(only_the_users_own_cgroup_tree_is_used)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
