/* The hooks that submit. They never wait. */
#ifndef LAP_VULKAN_SUBMIT_H
#define LAP_VULKAN_SUBMIT_H

/* Where a queue's submits are rewritten. It is kept from one to the next. */
struct lap_vk_submit_room;

/* Accepts NULL. */
void lap_vk_free_submit_room(struct lap_vk_submit_room *kept);

#endif
