/* The commands. Each takes its own name as argv[0], and returns the exit status. */
#ifndef LAP_CLI_COMMANDS_H
#define LAP_CLI_COMMANDS_H

int lap_bench_command(int argc, char **argv);
int lap_compare_command(int argc, char **argv);
int lap_demo_command(int argc, char **argv);
int lap_doctor_command(int argc, char **argv);
int lap_pause_command(int argc, char **argv);
int lap_record_command(int argc, char **argv);
int lap_report_command(int argc, char **argv);
int lap_resume_command(int argc, char **argv);
int lap_run_command(int argc, char **argv);
int lap_shaders_command(int argc, char **argv);
int lap_stats_command(int argc, char **argv);
int lap_status_command(int argc, char **argv);
int lap_turn_command(int argc, char **argv);

#endif
