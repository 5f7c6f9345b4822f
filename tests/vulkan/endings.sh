#!/usr/bin/env bash
# However a program or its device ends, what was read back is kept.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

on_mock

five='open 5 [ submit [ run:a,100 ] wait ]'

# Work that is still running at the exit is waited for.
for ending in '' exit:3 'threads:1 [ exit:3 ]' 'device_idle close'; do
    unchanged -- "$steps" "$five submit [ run:a,20000 ] $ending"
    expect .complete true frame_count '[6, 6]' micros '{a: 20500}'
done

unchanged -- "$steps" "open at_exit [ submit [ run:a,100 ] wait close ] 5 [ submit [ run:a,100 ] wait ]"
expect .complete true micros '{a: 600}'

# Work that can never run does not hold the exit up for ever.
unchanged -- "$steps" "$five gated submit [ run:stuck,100 ]"
expect .complete true micros.a 500 reasons '{stuck: "unfinished"}'

# Results wait until the CPU's clock has confirmed the GPU's, which takes some milliseconds.
for ending in quit:3 raise:6 raise:9; do
    unchanged -- "$steps" "open 5 [ submit [ run:a,10000 ] wait ] gated submit [ run:a,100 ] peek $ending"
    expect .complete false .frames.timed 5 micros '{a: 50000}'
done

# A child that uses no Vulkan leaves the parent's device and recording alone. One may open its own.
harmless "$five gated submit [ run:a,100 ] fork [ say:child ] open_gate wait close"
expect .complete true micros '{a: 600}' '.parts | length' 1
harmless "$five fork [ device:1 open submit [ run:b,10 ] wait close ] submit [ run:a,100 ] wait close"
expect .complete true micros '{a: 600, b: 10}' '[.parts[].frames.timed] | sort' '[1, 6]'

for noticing in wait poll 'wait_signal' queue_idle device_idle; do
    harmless "$five signalling submit [ run:a,100 run:fatal,65535 ] $noticing submit [ run:late,10 ] wait close"
    has out '^device lost'
    expect .complete true 'micros.a >= 400' true '[reasons[]] | unique' '["device-lost"]' micros.late null \
        'any(.findings[]; .id == "device-lost")' true
done
for noticing in '' 'sleep_ms:30 submit wait close'; do
    harmless "$five submit [ run:fatal,65535 ] $noticing"
    expect .complete true '[reasons[]] | unique' '["device-lost"]'
done

# A device that does no work is no failure.
run "$gpulap" record -- "$steps" 'open close'
exited 0
