/* This process's side of the folder that gpulap record made. Any thread. */
#ifndef LAP_SESSION_H
#define LAP_SESSION_H

#include "base/error.h"
#include "channel/faults.h"
#include "channel/settings.h"
#include "watch/edits.h"

/* NULL unless the program runs under a gpulap record of this build. */
const lap_settings *lap_session_settings(void);

/* Opens a file of the folder, with these flags of open(2). -1 on failure. */
int lap_open_in_session(const char *name, int flags);

/* These do nothing outside gpulap record. A message names the program. */
void lap_note(lap_note_kind kind, const char *text);
LAP_PRINTF(1) void lap_note_message(const char *format, ...);

/* A message that also says that a device, or a whole program, is missing from the recording. */
LAP_PRINTF(1) void lap_note_loss(const char *format, ...);

/* Says why the hooks leave a WebGPU alone. That is a loss unless the layer times a device of the
 * same program, and notes so. */
LAP_PRINTF(1) void lap_note_unhooked(const char *format, ...);
void lap_note_vulkan_device(void);

/* The shaders to swap in, which last as long as the process. There are none without --shaders. */
lap_edits lap_session_edits(void);

/* A report that fails the edit also ends the process, which must neither crash on what WebGPU or
 * the driver refused, nor run on as if the edit were in use. */
void lap_note_edit(const lap_edit *edit, lap_edit_fate fate, const char *message);

/* They last as long as the process. NULL on failure. */
lap_faults *lap_session_open_faults(void);

/* Notes the loss, if it fails. The faults may be NULL. */
bool lap_session_open_channel(const lap_faults *faults, lap_sink *sink);

#endif
