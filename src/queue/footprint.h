/* Keeping a process small while it waits. */
#ifndef LAP_QUEUE_FOOTPRINT_H
#define LAP_QUEUE_FOOTPRINT_H

/* Lets go of the pages of code that only starting up needed. Any that is used again comes back
 * from the kernel's cache. */
void lap_shed_startup_pages(void);

#endif
