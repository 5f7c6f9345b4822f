#!/usr/bin/env bash
# Usage: bench/verdicts/run.sh BUILD_DIR [PART]...
# The parts are listed at the end; all run by default. They need a GPU.
# BENCH_TRIES is how often to try each pair, and BENCH_KEEP a folder to leave the baselines in.
# BENCH_TRIAL=1 only checks that each part runs.
set -euo pipefail
export LC_ALL=C

build=$(realpath "${1:?name the build folder}")
shift
gpulap=$build/bin/gpulap
export PATH=$build/bench:$PATH
scratch=$(mktemp -d)
rival=
trap '[[ ! $rival ]] || kill "$rival"; rm -rf "$scratch"' EXIT
# A queue of its own, so as to neither disturb the user's nor wait in it.
unset "${!GPU_QUEUE@}"
export XDG_RUNTIME_DIR=$scratch XDG_CONFIG_HOME=$scratch XDG_STATE_HOME=$scratch
mkdir -m 700 "$scratch/gpulap"
echo LOCK=off >"$scratch/gpulap/config"

tries=${BENCH_TRIES:-20} frames=200 limit=(--max-time 14.5)
[[ ! ${BENCH_TRIAL:-} ]] || tries=1 frames=4 limit=(--rounds 1)

# The median time of the pass, in nanoseconds.
pass_ns() {
    "$gpulap" record -o "$scratch/pass.json" -- bench-pass "$1" "$frames" 2>/dev/null
    "$gpulap" report --json "$scratch/pass.json" | jq '.scopes[0].gpu.p50_ns'
}

# The steps that make a pass of this many nanoseconds.
steps_for() {
    local steps=2000
    for _ in 1 2; do
        steps=$((1 + steps * $1 / $(pass_ns "$steps")))
    done
    echo "$steps"
}

# judge NAME ARGUMENT...: runs a bench, and adds a line of JSON to the file NAME.
judge() {
    local began=$EPOCHREALTIME
    "$gpulap" bench --json "${limit[@]}" "${@:2}" >"$scratch/result"
    jq -c ".seconds = $EPOCHREALTIME - $began" "$scratch/result" >>"$scratch/$1"
}

# pair NAME TRY OLD_STEPS NEW_STEPS
pair() {
    judge "$1" --save "${BENCH_KEEP:-$scratch}/$1-$2.json" "bench-pass $3 $frames" "bench-pass $4 $frames"
}

summarise() {
    jq -rs 'def spread(f; scale): map(f) | sort | [.[0], .[length / 2 | floor], .[-1]] |
            map(. * scale | round / scale) | "\(.[1]) (\(.[0]) to \(.[2]))";
        "  " + (map(.scopes[0] | .verdict + (if .doubt then " (\(.doubt))" else "" end)) |
            group_by(.) | map("\(length) \(.[0])") | join(", ")) + " of \(length)",
        "  pass \(spread(.scopes[0].old.ns / 1000; 10)) µs, ratio \(spread(.scopes[0].ratio; 1e4))",
        "  \(spread(.new.runs; 1)) rounds, \(spread(.seconds; 10)) s; " +
            "sharing noted in \(map(select(any(.notes[]; .id == "shared"))) | length)"' "$scratch/$1"
}

part_once() {
    local try
    echo "With a small copy that runs once a process (target: no bench runs to its time limit)"
    for ((try = 1; try <= (tries + 1) / 2; try++)); do
        pair once "$try" "--copy $steps" "--copy $steps"
    done
    jq -rs '"  stopped: " + (group_by(.stopped) | map("\(length) \(.[0].stopped)") | join(", ")) +
        "; at most \(map(.new.runs) | max) rounds and \(map(.seconds) | max * 10 | round / 10) s",
        ([.[].scopes[]] | group_by(.name)[] | "  \(.[0].name): " +
            (group_by(.verdict) | map("\(length) \(.[0].verdict)") | join(", ")))' "$scratch/once"
}

# pairs NAME NEW_STEPS
pairs() {
    local try
    for ((try = 1; try <= tries; try++)); do
        pair "$1" "$try" "$steps" "$2"
    done
    summarise "$1"
}

# edit_shader NAME STEPS: leaves the pass's shader, with those steps, in the folder NAME.shaders.
edit_shader() {
    pass_ns "$steps" >/dev/null
    "$gpulap" shaders "$scratch/pass.json" -o "$scratch/$1.shaders" &>/dev/null
    sed -i "s/STEPS = ${steps}u/STEPS = $2u/" "$scratch/$1.shaders"/*.wgsl
}

# edits NAME NEW_STEPS
edits() {
    local try
    edit_shader "$1" "$2"
    for ((try = 1; try <= tries; try++)); do
        judge "$1" --shaders "$scratch/$1.shaders" "bench-pass $steps $frames" 2>/dev/null
    done
    summarise "$1"
}

# A sweep that is saved drops no value, and so takes equal rounds.
part_sweep() {
    local percent values='' try limit=("${limit[@]/14.5/60}")
    for percent in 130 108 100 200 104 115 150 102; do
        values+=,$((steps * percent / 100))
    done
    local sweep=(--sweep "n=${values#,}" "bench-pass {n} $frames")
    echo "A sweep of eight values, from 2% to 100% behind (target: half the runs of equal rounds)"
    judge equal --save "$scratch/equal.json" "${sweep[@]}"
    for ((try = 1; try <= (tries + 6) / 7; try++)); do
        judge sweep "${sweep[@]}"
    done
    jq -r --arg best "n=$steps" --slurpfile equal "$scratch/equal" '.ranking |
        "  \(.runs) runs against \($equal[0].ranking.runs); " +
        "the best was \(if .best == $best and .values[1].standing == "slower" then "found" else "missed" end)"' \
        "$scratch/sweep"
}

part_kernel() {
    local steps
    steps=$(steps_for 100000)
    echo "One kernel, by fences alone over by timestamps (target: within 3%)"
    echo "  As a pass of its own, it reads $(pass_ns "$steps") ns"
    bench-kernel "$steps" $(((tries + 3) / 4)) | jq -r '
        def shown: "\(.ns) ns (\(.low) to \(.high)), batches of \(.batch), in \(.seconds) s";
        "  " + (.reason // ("\(.fence.ns / .pass.ns * 1e4 | round / 1e4)  " +
            "stamps \(.pass | shown); fences \(.fence | shown)"))'
}

# compete NAME STEPS REST_MICROSECONDS DELAY_SECONDS: the rival starts that long after each bench.
compete() {
    local try
    for ((try = 1; try <= (tries + 3) / 4; try++)); do
        (sleep "$4" && exec bench-pass "$2" 1000000000 "$3") &
        rival=$!
        pair "$1" "$try" "$steps" "$steps"
        ((try > 1)) || "$gpulap" doctor --json >"$scratch/doctor"
        kill "$rival"
        wait "$rival" || true
        rival=
    done
    summarise "$1"
    jq -r '"  doctor: \(.checks[] | select(.id == "shared").message)"' "$scratch/doctor"
}

part_competing() {
    echo "Beside a process that never rests (target: noticed every time)"
    compete constant $((5 * steps)) 0 0
    [[ ! ${BENCH_TRIAL:-} ]] || return 0
    echo "Beside one that works for 4 ms in each 16"
    compete bursts $((16 * steps)) 12000 0
    echo "Beside one with short passes, which starts 1.5 s into the bench"
    compete late "$steps" 0 1.5
    echo "The same, with passes of a tenth the length"
    compete brief $((steps / 10)) 0 1.5
}

steps=$(steps_for 250000)
if [[ ! ${BENCH_TRIAL:-} && $("$gpulap" report --json "$scratch/pass.json" | jq .device.software) == true ]]; then
    echo "Verdicts: skipped. A software device says nothing about a GPU."
    exit
fi

(($#)) || set -- doctor kernel identical slower unedited edited sweep once competing
for part; do
    case $part in
    doctor) "$gpulap" doctor ;;
    kernel) part_kernel ;;
    identical)
        echo "Identical pairs (target: none called faster or slower)"
        pairs identical "$steps"
        ;;
    slower)
        echo "With 1% more work (target: 19 of 20 called slower, in at most 15 s each)"
        pairs slower $(((steps * 101 + 50) / 100))
        ;;
    unedited)
        echo "An unedited folder of shaders (target: none called faster or slower)"
        edits unedited "$steps"
        ;;
    edited)
        echo "An edit that saves 2% (target: 19 of 20 called faster, in at most 15 s each)"
        edits edited $(((steps * 98 + 50) / 100))
        ;;
    sweep) part_sweep ;;
    once) part_once ;;
    competing) part_competing ;;
    *) echo "No such part: $part" >&2 && exit 2 ;;
    esac
    echo
done
