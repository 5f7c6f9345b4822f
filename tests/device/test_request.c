/* Asking for a device, and making a profiler on it. */
#include "rig.h"

#include <string.h>

#if ON_DAWN
static const WGPUFeatureName timestamp_features[] = {
    WGPUFeatureName_TimestampQuery, WGPUFeatureName_ChromiumExperimentalTimestampQueryInsidePasses};
#else
#include <wgpu.h>

static const WGPUFeatureName timestamp_features[] = {
    WGPUFeatureName_TimestampQuery, (WGPUFeatureName)WGPUNativeFeature_TimestampQueryInsideEncoders,
    (WGPUFeatureName)WGPUNativeFeature_TimestampQueryInsidePasses};
#endif

static void a_request_keeps_its_features(void **state) {
    example_device *gpu = &((test_rig *)*state)->gpu;
    rig_open_adapter(gpu, ALL_STAMPS);
    const WGPUFeatureName asked[] = {WGPUFeatureName_DepthClipControl,
                                     WGPUFeatureName_TimestampQuery};
    WGPUDeviceDescriptor descriptor = {.requiredFeatureCount = COUNT(asked),
                                       .requiredFeatures = asked};
    gpulap_features storage;
    for (int repeat = 0; repeat < 2; repeat++) {
        assert_int_equal(gpulap_request_timestamps(gpu->adapter, &descriptor, &storage), GPULAP_OK);
        assert_int_equal(descriptor.requiredFeatureCount, 1 + COUNT(timestamp_features));
        assert_memory_equal(descriptor.requiredFeatures, asked, sizeof asked);
    }
    assert_true(example_open_device(gpu, descriptor));
    assert_true(wgpuDeviceHasFeature(gpu->device, asked[0]));
    for (size_t index = 0; index < COUNT(timestamp_features); index++)
        assert_true(wgpuDeviceHasFeature(gpu->device, timestamp_features[index]));
}

static void a_bad_request_is_left_alone(void **state) {
    WGPUAdapter adapter = rig_open(state, NO_STAMPS)->gpu.adapter;
    gpulap_features storage, full = {0};
    WGPUDeviceDescriptor descriptor = {0};
    assert_int_equal(gpulap_request_timestamps(NULL, &descriptor, &storage), GPULAP_ERROR_ARGUMENT);
    assert_int_equal(gpulap_request_timestamps(adapter, NULL, &storage), GPULAP_ERROR_ARGUMENT);
    assert_int_equal(gpulap_request_timestamps(adapter, &descriptor, NULL), GPULAP_ERROR_ARGUMENT);
    descriptor.requiredFeatureCount = COUNT(full.names);
    assert_int_equal(gpulap_request_timestamps(adapter, &descriptor, &storage),
                     GPULAP_ERROR_ARGUMENT);
    descriptor.requiredFeatures = full.names;
    assert_int_equal(gpulap_request_timestamps(adapter, &descriptor, &storage), GPULAP_ERROR_LIMIT);
    assert_ptr_equal(descriptor.requiredFeatures, full.names);
    assert_int_equal(descriptor.requiredFeatureCount, COUNT(full.names));
}

static void the_adapter_names_the_device(void **state) {
    test_rig *rig = rig_open(state, ALL_STAMPS);
    rig_profile(rig, (gpulap_options){0});
    const gpulap_info *info = gpulap_live(rig->lap)->info;
    assert_string_equal(info->device, rig->gpu.name);
    assert_string_equal(info->backend, "Vulkan");
    assert_non_null(strstr(info->driver, ON_DAWN ? "SwiftShader" : "Mesa"));
    assert_true(info->software);
    rig_profile_without_adapter(rig, (gpulap_options){0});
    assert_string_equal(gpulap_live(rig->lap)->info->device, "");
}

static void assert_refused(WGPUDevice device, gpulap_status why) {
    gpulap_error errors[2] = {0};
    assert_null(gpulap_create(NULL, device, NULL, &errors[0]));
    assert_null(gpulap_completion_create(device, NULL, &errors[1]));
    assert_int_equal(errors[0].status, why);
    assert_int_equal(errors[1].status, why);
}

static void a_missing_or_destroyed_device_is_refused(void **state) {
    test_rig *rig = rig_open(state, ALL_STAMPS);
    assert_refused(NULL, GPULAP_ERROR_ARGUMENT);
    wgpuDeviceDestroy(rig->gpu.device);
    assert_refused(rig->gpu.device, GPULAP_ERROR_DEVICE_LOST);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_request_keeps_its_features),
        RIG_TEST(a_bad_request_is_left_alone),
        RIG_TEST(the_adapter_names_the_device),
        RIG_TEST(a_missing_or_destroyed_device_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
