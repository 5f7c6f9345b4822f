/* Dawn gives one object for modules, pipelines, layouts or views that are alike. So one thread can
 * be given a handle while another is still describing it, or is letting it go. Whoever adds such an
 * object, or counts its release, does so between these two calls, and makes no call to WebGPU. */
#ifndef LAP_CAPTURE_ALIKE_H
#define LAP_CAPTURE_ALIKE_H

void lap_lock_alike(void);
void lap_unlock_alike(void);

#endif
