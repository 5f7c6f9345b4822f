/* A made-up WebGPU, whose functions have familiar names and other parameters. */
#ifndef TEST_OTHER_ABI_H
#define TEST_OTHER_ABI_H

#include <stdint.h>

typedef struct large {
    long values[5];
} large;

#pragma GCC visibility push(default)
large wgpuCreateInstance(large given);
long wgpuQueueSubmit(long a, long b, long c, long d, long e, long f, long g, long h, long i);
double wgpuDevicePoll(double a, float b);
uint32_t wgpuGetVersion(void);
void wgpuDeviceTick(void);
#pragma GCC visibility pop

#endif
