#include "other_abi.h"

#include <stdio.h>
#include <stdlib.h>

large wgpuCreateInstance(large given) {
    given.values[0] += given.values[4];
    return given;
}

long wgpuQueueSubmit(long a, long b, long c, long d, long e, long f, long g, long h, long i) {
    return printf("%ld %ld %ld %ld %ld %ld %ld %ld %ld\n", a, b, c, d, e, f, g, h, i);
}

double wgpuDevicePoll(double a, float b) {
    return a / b;
}

#ifndef WITHOUT_VERSION
uint32_t wgpuGetVersion(void) {
    const char *version = getenv("OTHER_VERSION");
    return version ? (uint32_t)strtoul(version, NULL, 16) : 0;
}
#endif

#ifdef WITH_TICK
void wgpuDeviceTick(void) {}
#endif
