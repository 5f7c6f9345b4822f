#!/usr/bin/env bash
# Each version of Vulkan, way to ask for features, and kind of clock.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

validate

rounds='primary:p [ run:b,200 ] 3 [ submit:p [ run:a,100 copy:10 render [ draw:sky,50 ] ] wait ] print close'

timed_exactly() {
    expect micros '{a: 300, b: 600, copy: 30, render: 150}' frame_micros '[360]'
}

on_mock
for options in 1.0 1.1 1.2 khr khr,sync2,pass2 chain12 chain12,host_reset chain_reset host_reset sync2,dynamic; do
    harmless "open:$options $rounds"
    timed_exactly
done
harmless "open:1.0,unnamed $rounds"
expect '[rows[].gpu.total_ns / 1000] | sort' '[30, 150, 300, 600]'

for settings in period=40 period=0.5 uncalibrated incoherent no_host_reset; do
    MOCK=$settings
    harmless "open $rounds"
    timed_exactly
done
harmless 'open 3 [ queue:4 submit [ copy:100 ] queue:0 submit [ run:a,10 ] wait_all ] close'
expect micros.a 30 'reasons | keys' '["copy"]'

# The clock wraps in the middle of one of these.
for settings in bits=36 bits=36,period=40,uncalibrated; do
    MOCK=$settings
    harmless 'open 6 [ submit [ run:a,20000 run:b,10000 ] wait ] close'
    expect micros '{a: 120000, b: 60000}' frame_micros '[30000]' .losses.clock_jumps 0
done

MOCK=bits=0
harmless "open $rounds"
expect '[.source, .fallback, .frames.seen]' '["fence", "no-timestamps", 3]' \
    '[rows[] | select(.kind != "submit") | [.calls, .gpu]]' '[range(4) | [3, null]]'

# On an idle queue, work begins within its submit. With calibration the recording shows that.
# shellcheck disable=SC2016
early_or_late='[spans(.cat == "compute"), spans(.cat == "cpu" and (.name | test("submit"; "i")))] | transpose
    | map(.[0].ts as $began | .[1] | select($began < .ts - 5 or $began > .ts + .dur + 5))'
for settings in '' bits=36,period=40; do
    MOCK="$settings"
    harmless 'open 5 [ submit [ run:a,100 ] sleep_ms:30 wait ] close'
    expect "$early_or_late" '[]' '.frames.clock_uncertainty_ns | 500 <= . and . <= 5000' true
done
MOCK=uncalibrated
harmless 'open 5 [ submit [ run:a,100 ] sleep_ms:10 wait ] close'
expect '.frames.clock_uncertainty_ns > 5000' true
