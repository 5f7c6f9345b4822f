# shellcheck shell=bash
# Sourced by the tests that record other people's programs, as scripts/get-programs.sh left them in
# PROGRAMS. They have all that the tests of the Vulkan layer have.
rounds=$(realpath "$(dirname "${BASH_SOURCE[0]}")/rounds.mjs")
# shellcheck source=tests/vulkan/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../vulkan/common.sh"

export rounds

# Dawn refuses Debian 12's lavapipe. This one also keeps its shaders from one run to the next.
on_new_lavapipe() {
    use_driver "${PROGRAMS:?}/lavapipe.json"
    export MESA_SHADER_CACHE_DIR=$build/tests/programs/shaders
}

# What rounds.mjs does in six rounds, whichever WebGPU runs it.
six_rounds() {
    exited 0
    has out '^round 5: '
    frames 6 wait
    holds "(.parts | length) == 1 and counters.dispatches == 18 and passes == {light: 6, heavy: 6}"
    # One has 40 times the other's work, and the least time of each is the least disturbed.
    holds '[.scopes[] | {(.name): .gpu.min_ns}] | add | .heavy > .light'
}

validation_messages() {
    sed -n 's/.*Validation [A-Za-z ]*: \[ \([^ ]*\) \].*/\1/p' "$@" | sort -u
}

# adds_no_message COMMAND...: the validation layer finds no more than in a bare run.
adds_no_message() (
    validate
    sed -i 's/error,warn$/&,info/' vk_layer_settings.txt
    run_bare -- "$@"
    record -- "$@"
    exited 0
    validation_messages bare.out >bare.kinds
    [[ -s bare.kinds ]] || fail "the validation layer did not announce itself"
    validation_messages out | comm -13 bare.kinds - >new.kinds
    [[ ! -s new.kinds ]] || fail "recording causes $(<new.kinds)"
)
