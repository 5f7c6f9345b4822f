#!/usr/bin/env bash
# What only Dawn has.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

result='copy submit map wait print'

# Its stamps would be multiples of 65,536 ns, whether or not the program has toggles of its own.
for opening in open open:default open:stamps open:special 'adapter create_device'; do
    unchanged -- "$steps" "$opening describe 20 [ pass submit wait ] $result release"
    frames 20 wait
    holds '.source == "timestamps" and .device.resolution_ns < 65536 and .device.software
        and (.device.encoder_stamps | not)'
done

for mode in spontaneous events wait_any; do
    unchanged -- "$steps" "callback_mode:$mode open async_kernel:fused
        5 [ pass submit_by_address copy submit map await_map print ]"
    has out '^my own pipeline 1'
    frames 5 wait
    holds 'passes == {fused: 5} and cpu["createComputePipelineAsync fused"] == 1'
done

unchanged -- "$steps" 'open material target 2 [ render [ draw:0 multi_draws ] submit wait ]'
holds 'counters.draws == 22 and counters["uncounted draws"] == 4'

# A build in the background is one more build.
record_steps 'open 3 [ pass submit wait ]'
mv gpulap.json old.json
record_steps 'open async_kernel 3 [ pass submit wait ]'
run "$gpulap" compare --fail-on-more pipelines old.json gpulap.json
exited 3

pending='open pass submit wait 200 [ pass ] copy submit map on_done say:asked'
# Each waits for the work: on SwiftShader, a bare program that exits with some under way may crash.
for ending in release 'retain release wait' 'destroy say:destroyed wait' 'destroy unmap wait'; do
    unchanged -- "$steps" "$pending $ending say:last"
    frames 2 wait
done
# Dawn deadlocks if a callback processes events.
for inside in 'pass submit' destroy 'pass submit on_done release say:released'; do
    unchanged -- "$steps" "open pass submit wait pass submit on_done [ $inside ] wait say:last"
    holds '.complete and .frames.seen >= 2'
done

# A spontaneous callback comes at once if its work is done. If not, gpulap's flush must not bring it
# on: at an exit it never comes, and a device's end fails the map.
record_steps "callback_mode:spontaneous $pending"
[[ $(tail -n 1 out) == asked ]] || fail "a callback ran during the exit"
for ending in release destroy; do
    record_steps "callback_mode:spontaneous $pending $ending"
    [[ $(grep -c '^mapped' out) == 1 && $(grep -c '^work done' out) == 1 ]] || fail "not one of each"
    sed -n '/^asked/,$p' out >afterwards
    lacks afterwards '^mapped 1'
done

for inside in say:heard release exit:3; do
    unchanged -- "$steps" "on_lost [ $inside ] open 3 [ pass submit wait ] pass submit force_loss
        say:forced poll_events say:last"
    has out '^lost'
    holds '.complete and .frames.timed >= 3 and finds("device-lost")'
done

unchanged -- "$steps" 'on_lost [ raise:9 ] open 3 [ pass submit wait ] force_loss poll_events'
holds 'finds("device-lost")'

# A wait for something other than the GPU ends no frame.
record_steps 'open 4 [ pass submit error_scope async_kernel pass submit wait ]'
frames 4 wait

unchanged -- "$steps" "allow_unsafe_apis open describe 3 [ pass clear submit wait ]"
holds '.scopes[] | select(.name == "copies") | .gpu.count == 3'

record_steps 'open 40 [ pass submit wait ]' --every 4
holds '.frames.seen == 40 and .frames.timed == 10'

# Dawn is not an archive here, but the linker wraps it all the same.
"$CC" ${SANITIZE:+"-fsanitize=$SANITIZE"} -o captured \
    -Wl,--whole-archive "$programs/libsteps_archive_on_dawn.a" -Wl,--no-whole-archive \
    "$build/lib/libgpulap-capture.a" "@$build/lib/gpulap-capture-dawn.options" \
    -L"$DAWN/lib" -Wl,-rpath,"$DAWN/lib" -lwebgpu_dawn -lm -ldl -pthread
unchanged -- env --unset=LD_PRELOAD ./captured "open describe 4 [ pass submit wait ] $result"
frames 4 wait
