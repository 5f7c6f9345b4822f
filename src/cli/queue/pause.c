/* gpulap pause and gpulap resume. */
#include "cli/commands.h"
#include "cli/queue/common.h"
#include "console/complaints.h"
#include "queue/queue.h"

#include <stdio.h>
#include <stdlib.h>

static int set_paused(bool paused, const char *help, int argc, char **argv) {
    lap_query query;
    int status = lap_parse_query(&query, LAP_PLAIN, help, argc, argv);
    if (status || query.help)
        return status;
    lap_queue queue;
    gpulap_error error;
    lap_choose_queue(&queue, query.gpu, "off");
    if (!lap_open_queue(&queue, paused, &error))
        return lap_complain(EXIT_FAILURE, "%s", error.message);
    if (queue.table) {
        lap_queue_moment view = lap_lock_queue(&queue);
        queue.table->paused = paused;
        lap_sweep_queue(&queue, true);
        lap_offer_lanes(&queue, &view);
        lap_ring_holders(&queue);
        lap_unlock_queue(&queue);
    }
    puts(paused ? "Paused: no new job starts until gpulap resume." : "Jobs may start.");
    return EXIT_SUCCESS;
}

int lap_pause_command(int argc, char **argv) {
    return set_paused(true,
                      "Usage: gpulap pause [--gpu N]\n"
                      "Start no more queued jobs. Jobs that have already started keep running.\n"
                      "\n" LAP_GPU_HELP LAP_HELP_HELP "\nExample:\n"
                      "  gpulap pause; ./game; gpulap resume\n",
                      argc, argv);
}

int lap_resume_command(int argc, char **argv) {
    return set_paused(false,
                      "Usage: gpulap resume [--gpu N]\n"
                      "Let queued jobs start again.\n"
                      "\n" LAP_GPU_HELP LAP_HELP_HELP "\nExample:\n"
                      "  gpulap resume --gpu 1\n",
                      argc, argv);
}
