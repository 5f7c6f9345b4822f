#include "other_abi.h"

#include <stdio.h>

int main(void) {
    /* The first call of each is bound on the way; the second is not. */
    for (int round = 0; round < 2; round++) {
        printf("%g\n", wgpuDevicePoll(7, 2));
        printf("%ld\n", wgpuQueueSubmit(1, 2, 3, 4, 5, 6, 7, 8, 9));
        printf("%ld\n", wgpuCreateInstance((large){{1, 2, 3, 4, 5}}).values[0]);
    }
    return 0;
}
