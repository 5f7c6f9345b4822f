#include "by_hand.h"

#include <string.h>

static uint32_t stamp_count(const by_hand *hand) {
    return hand->ends_only ? FRAME_PASSES + 1 : 2 * FRAME_PASSES;
}

static size_t stamp_bytes(const by_hand *hand) {
    return stamp_count(hand) * sizeof(uint64_t);
}

by_hand by_hand_create(const example_device *gpu, bool ends_only) {
    by_hand hand = {.ends_only = ends_only};
    hand.stamps = wgpuDeviceCreateQuerySet(
        gpu->device,
        &(WGPUQuerySetDescriptor){.type = WGPUQueryType_Timestamp, .count = stamp_count(&hand)});
    WGPUBufferDescriptor buffer = {.usage = WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc,
                                   .size = stamp_bytes(&hand)};
    hand.resolved = wgpuDeviceCreateBuffer(gpu->device, &buffer);
    buffer.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst;
    for (size_t index = 0; index < HAND_READBACKS; index++)
        hand.readbacks[index] = wgpuDeviceCreateBuffer(gpu->device, &buffer);
    return hand;
}

void by_hand_release(by_hand *hand) {
    for (size_t index = 0; index < HAND_READBACKS; index++)
        wgpuBufferRelease(hand->readbacks[index]);
    wgpuBufferRelease(hand->resolved);
    wgpuQuerySetRelease(hand->stamps);
}

WGPUComputePassTimestampWrites by_hand_writes(const by_hand *hand, unsigned pass) {
    if (hand->ends_only)
        return (WGPUComputePassTimestampWrites){
            hand->stamps, pass == 0 ? 0 : WGPU_QUERY_SET_INDEX_UNDEFINED, pass + 1};
    return (WGPUComputePassTimestampWrites){hand->stamps, 2 * pass, 2 * pass + 1};
}

void by_hand_resolve(const by_hand *hand, WGPUCommandEncoder encoder) {
    wgpuCommandEncoderResolveQuerySet(encoder, hand->stamps, 0, stamp_count(hand), hand->resolved,
                                      0);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, hand->resolved, 0,
                                         hand->readbacks[hand->frames % HAND_READBACKS], 0,
                                         stamp_bytes(hand));
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *user, void *buffer) {
    (void)message;
    by_hand *hand = user;
    if (status != WGPUMapAsyncStatus_Success)
        return;
    memcpy(hand->ticks, wgpuBufferGetConstMappedRange(buffer, 0, stamp_bytes(hand)),
           stamp_bytes(hand));
    wgpuBufferUnmap(buffer);
    hand->frames_read++;
}

void by_hand_read(by_hand *hand) {
    WGPUBuffer buffer = hand->readbacks[hand->frames++ % HAND_READBACKS];
    wgpuBufferMapAsync(buffer, WGPUMapMode_Read, 0, stamp_bytes(hand),
                       (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                   .callback = on_mapped,
                                                   .userdata1 = hand,
                                                   .userdata2 = buffer});
}
