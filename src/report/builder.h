/* Makes a report from the frames of one or more devices, wherever they come from. Not thread-safe.
 */
#ifndef LAP_REPORT_BUILDER_H
#define LAP_REPORT_BUILDER_H

#include "report/report.h"

typedef struct lap_report_builder lap_report_builder;

/* Each of these that returns NULL or false is out of memory. A part is below LAP_MAX_PARTS. */

/* The panels need it to keep frames. A window of 0 covers every frame, and any other the latest. */
lap_report_builder *lap_report_builder_create(bool keeps_frames, uint32_t window);
void lap_report_builder_destroy(lap_report_builder *builder);

/* The frame's names must be interned, and outlive the builder. */
bool lap_add_report_frame(lap_report_builder *builder, size_t part, const lap_frame *frame);

/* Call it for each part in order, after its frames, and again if more have come. It borrows the
 * program's name and the info's. */
bool lap_end_report_part(lap_report_builder *builder, size_t part, const char *program,
                         const gpulap_info *info, bool complete);

/* Of the parts that have ended. It lasts as long as the builder. */
lap_report lap_built_report(const lap_report_builder *builder);

#endif
