#!/usr/bin/env bash
# When the driver runs out of memory, the program is not harmed and no time is wrong.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

script='open:one_queue primary:p,shared [ run:a,100 ] secondary:s [ run:b,200 ]
    2 [ late gated submit:p [ execute:s copy:10 ] open_gate wait ] print close'

on_mock
run_bare -- "$steps" "$script"

survives() {
    record -- "$steps" "$script"
    exited 0
    grep -Ev '^(failing|retry) ' out | diff bare.out - >&2 || fail "with $MOCK, the output differs"
    expect '[spans(.cat == "compute")[].args.gpu_ns // empty] - [100000, 200000]' '[]' \
        'frame_micros - [310, null]' '[]' calls '{a: 2, b: 2, copy: 2}'
}

MOCK=refuse=vkCreateQueryPool
survives
expect 'reasons | keys' '["a", "b", "copy"]'

# Each call fails in turn. The program tries again, but must hear only of its own calls.
for ((call = 1; ; call++)); do
    MOCK=fail=$call
    survives
    failed=$(sed -n 's/^failing //p' out)
    [[ $failed ]] || break
    ! grep '^retry ' out | grep -v "^retry $failed" || fail "the program heard that $failed failed"
done
((call > 20)) || fail "only $call calls could fail"
