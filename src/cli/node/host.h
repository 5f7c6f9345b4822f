/* What the npm package's command asks of Node.js. web/gpulap/cli defines each of these: files.ts
 * the first group, and host.ts the rest. All may block. Text is UTF-8, and any that is returned is
 * for the caller to free. */
#ifndef LAP_CLI_NODE_HOST_H
#define LAP_CLI_NODE_HOST_H

#include "base/files.h"

#ifdef __wasm__
#define LAP_HOST(name) __attribute__((import_module("gpulap"), import_name(#name)))
#else
#define LAP_HOST(name)
#endif

/* A failure is -1, NULL or false, and sets errno. Descriptors are those of the C library's streams,
 * which Node.js reads and writes too. */
LAP_HOST(open) int lap_host_open(const char *path, lap_opening opening);
LAP_HOST(openTemporary) int lap_host_open_temporary(void);
LAP_HOST(duplicate) int lap_host_duplicate(int descriptor);
/* Of the path, unless that is NULL. They are in the order of lap_file_facts. */
LAP_HOST(facts) bool lap_host_facts(const char *path, int descriptor, uint64_t facts[5]);
LAP_HOST(resolve) char *lap_host_resolve(const char *path);
LAP_HOST(cut) bool lap_host_cut(int descriptor, double size);
LAP_HOST(sync) bool lap_host_sync(int descriptor);
LAP_HOST(move) bool lap_host_move(const char *from, const char *to);
LAP_HOST(remove) bool lap_host_remove(const char *path);
LAP_HOST(createFolder) bool lap_host_create_folder(const char *path);
/* Each name is ended by a NUL, and an empty one follows the last. */
LAP_HOST(list) char *lap_host_list(const char *folder);
/* The path of a new, empty file among the system's temporary ones. */
LAP_HOST(makeTemporary) char *lap_host_make_temporary(const char *ending);
LAP_HOST(processNumber) unsigned lap_host_process_number(void);

/* 0 if it is no terminal, and -1 if its width is unknown. */
LAP_HOST(columns) int lap_host_columns(int descriptor);
/* As cli/system.h's three. A NULL draft ends the guard. */
LAP_HOST(guardDraft) void lap_host_guard_draft(const char *draft);
LAP_HOST(holdSignals) void lap_host_hold_signals(void);
/* Does not return. */
LAP_HOST(endBySignal) void lap_host_end_by_signal(int number);
/* Returns why it could not, or NULL. */
LAP_HOST(showPage) char *lap_host_show_page(const char *path);
/* The second gives all that the first has had, as cli/packer.h says. */
LAP_HOST(pack) void lap_host_pack(const char *bytes, size_t length);
LAP_HOST(endPacking) char *lap_host_end_packing(void);

/* Runs. Settings and targets are the JSON that targets.c writes. The first two return why they
 * failed, or NULL. From the opening to the closing, a signal is only noted. */
LAP_HOST(checkTarget) char *lap_host_check_target(const char *target);
LAP_HOST(openRuns) char *lap_host_open_runs(const char *settings);
LAP_HOST(closeRuns) void lap_host_close_runs(void);
LAP_HOST(interruption) int lap_host_interruption(void);
LAP_HOST(startRun) void lap_host_start_run(const char *target);
LAP_HOST(stopRun) void lap_host_stop_run(void);
LAP_HOST(runEnded) bool lap_host_run_ended(double timeout_ms);
/* The recording's text since the last call, or NULL. */
LAP_HOST(takeRecording) char *lap_host_take_recording(void);
/* The text of the run's next lap_edit_report, or NULL. */
LAP_HOST(takeEditReport) char *lap_host_take_edit_report(void);
/* Hands readbacks.h all that a checking run has sent since the last call. */
LAP_HOST(takeOutputs) void lap_host_take_outputs(void);

/* Once a run has ended. Its exit status is as a shell would give it. */
LAP_HOST(runStatus) int lap_host_run_status(void);
/* The rest of a sentence about the target. */
LAP_HOST(runFailure) char *lap_host_run_failure(void);
/* The next sentence for the user, or NULL. */
LAP_HOST(takeNotice) char *lap_host_take_notice(void);
/* The end of what it printed. */
LAP_HOST(runLog) char *lap_host_run_log(void);

/* Node.js calls these. The first sets errno from a name such as "ENOENT", and returns it. */
int lap_node_fail(const char *code);
int lap_node_main(int argc, char **argv);

#endif
