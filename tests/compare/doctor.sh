#!/usr/bin/env bash
# gpulap doctor on a real device.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

exits 0 doctor --json
holds '.v == 1 and .features.pass_stamps and .tick_ns > 0 and .resolution_ns > 0'
holds '.gpu_over_cpu_clock | .low < 1.01 and .high > 0.99 and .low < .high'
holds '.fence_floor_ns > 0 and .offset_uncertainty_ns > 0 and .stamp_cost_ns.high > .stamp_cost_ns.low'
holds '.load_ns[3] > .load_ns[0] and .overlap != null and .recommended_detail != "fence"'
holds '(.checks | length) == 11 and (.device.software == (.summary | test("software")))'
holds '.copy_bytes_per_second > 0 and .cache_bytes > 0'

MOCK_NVML_LOAD=90 MOCK_NVML_CLOCK_REASONS=8 with_mock_driver exits 0 doctor --no-timestamps --gpu 0
shows '^Timestamps +bad +The device has no timestamps'
shows '^Tick period +unchecked'
shows '^Other users +bad .* 90% busy'
shows '^Throttling +bad'
shows '^Use --detail fence'

refuses 2 'unknown option .* gpulap doctor --help' doctor --fast
refuses 2 'needs a number' doctor --gpu first
