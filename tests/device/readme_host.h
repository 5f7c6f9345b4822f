/* What README.md's snippet defines, and what it leaves to the reader. */
#ifndef README_HOST_H
#define README_HOST_H

#include <stdbool.h>
#include <webgpu.h>

void run(WGPUAdapter adapter, WGPUDevice device, WGPUQueue queue);
bool running(void);
void dispatch_blur(WGPUComputePassEncoder pass);

#endif
