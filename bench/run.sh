#!/usr/bin/env bash
# Usage: bench/run.sh BUILD_DIR [PART]...
# The parts are listed at the end; all run by default.
# docs/performance.md has the method.
# BENCH_MESH names a model for the demo, BENCH_METHODS the ways to time frames, and BENCH_ROUNDS
# how often to run each. BENCH_TRIAL=1 only checks that each part runs.
set -euo pipefail
export LC_ALL=C
# shellcheck source-path=SCRIPTDIR source=rounds.sh
source "$(dirname "$0")/rounds.sh"

build=$(realpath "${1:?name the build folder}")
shift
gpulap=$build/bin/gpulap
scratch=$(mktemp -d)
# In memory, as a user's runtime folder is.
runtime=$(mktemp -d -p /dev/shm 2>/dev/null || mktemp -d)
trap 'rm -rf "$scratch" "$runtime"' EXIT

rounds=${BENCH_ROUNDS:-11} seconds=0.6 steady_frames=2000 memory_frames=10000 report_spans=1000000
in_browser=(panels web) demo_options=() dispatch_sizes=(40 5000)
# The long run outlasts the 3 s hold, so that the queued pair take turns.
queue_rounds=500 sharing_steps=(40000 80000) sharing_brief=1 sharing_long=3.5
if [[ ${BENCH_TRIAL:-} ]]; then
    rounds=1 seconds=0.02 steady_frames=20 memory_frames=1 report_spans=1000
    demo_options=(--size 64x36 --frames 2) dispatch_sizes=(3 9)
    in_browser=()
    queue_rounds=2 sharing_steps=(1000 2000) sharing_brief=0.05 sharing_long=0.05
    echo "A trial run: its figures mean nothing."
fi

"$gpulap" demo --headless --size 64x36 --frames 4 -o "$scratch/sample.json" >/dev/null
"$gpulap" report --json "$scratch/sample.json" >"$scratch/device.json"
jq -r '.device | "Device: \(.name), \(.driver), \(.backend)"' "$scratch/device.json"
echo "CPU:$(grep -m1 'model name' /proc/cpuinfo | cut -d: -f2), $(nproc) cores"
software=$(jq .device.software "$scratch/device.json")

needs_gpu() {
    [[ $software == false || ${BENCH_TRIAL:-} ]] && return
    echo "$1: skipped. A software device says nothing about a GPU."
    return 1
}

part_steady() {
    "$build/bench/bench-steady" "$steady_frames" "$scratch/steady.json"
}

frame_microseconds() {
    local run=("$2" "$seconds" "$scratch/frames.json") options
    case $1 in
    record-spans | record-laps) options=(--detail "${1#record-}") ;;
    always-spans | always-laps) options=(--every 1 --detail "${1#always-}") ;;
    no-layer) options=(--every 1 --api webgpu) ;;
    record-every) options=(--every 64) ;;
    record-budget) options=(--overhead 1%) ;;
    *)
        "$build/bench/bench-frames" "$1" "${run[@]}"
        return
        ;;
    esac
    record "${options[@]}" -- "$build/bench/bench-frames" none "${run[@]}"
}

part_frames() {
    needs_gpu "Frame costs" || return 0
    local all="hand-spans spans no-layer always-spans record-spans hand-laps laps always-laps"
    all+=" record-laps frame hand-wait"
    local methods steps
    read -ra methods <<<"${BENCH_METHODS:-$all record-every budget record-budget}"
    compare_methods "The light frame (4 steps)" frame_microseconds 4 "${methods[@]}"
    echo "  Targets: the library within 0.03 of hand-placed, always-spans 1.15, a budget 1.02."
    steps=$(heavy_steps frame_microseconds)
    compare_methods "The heavy frame ($steps steps)" frame_microseconds "$steps" "${methods[@]}"
    echo "  Targets: spans and laps at most 1.02, a budget 1.01."
}

part_distortion() {
    needs_gpu "What stamps add to frame time" || return 0
    "$(dirname "$0")/distortion.sh" "$build" "$rounds" "$seconds"
}

part_vulkan() {
    needs_gpu "The Vulkan layer" || return 0
    "$(dirname "$0")/vulkan/run.sh" "$build"
}

part_rivals() {
    needs_gpu "Noticing rivals" || return 0
    "$(dirname "$0")/queue/rivals.sh" "$build"
}

part_agreement() {
    needs_gpu "Agreement with hand-placed stamps" || return 0
    local name by_hand recorded
    echo "Passes of 1 : 2 : 4 work, recorded against stamped by hand (target: within 1%)"
    "$build/bench/bench-agreement" hand >"$scratch/hand"
    record -- "$build/bench/bench-agreement"
    while read -r name by_hand; do
        recorded=$(jq ".scopes[] | select(.name == \"$name\").gpu.p50_ns" "$scratch/recorded.json")
        echo "  $(calculate %.4f "$recorded / $by_hand")  $name: $recorded ns against $by_hand ns"
    done <"$scratch/hand"
}

part_bandwidth() {
    needs_gpu "Bandwidth" || return 0
    local -x XDG_CACHE_HOME=$scratch
    echo "Kernels' bound bytes over their time, against the doctor's copy (target: the large copy within 5%)"
    "$gpulap" doctor --json | jq -r '"  The copy: \(.copy_bytes_per_second) bytes a second"'
    record -- "$build/bench/bench-bandwidth"
    jq -r '.scopes[] | select(.rates) | "  \(.rates | .bandwidth_share // .withheld)  \(.name)"' "$scratch/recorded.json"
}

part_dispatches() {
    needs_gpu "Dispatches within a pass" || return 0
    "$build/bench/bench-dispatches" "${dispatch_sizes[@]}"
}

part_memory() {
    needs_gpu "Memory of a long recording" || return 0
    local frames
    echo "Peak memory while recording the plain example (target: flat)"
    for frames in "$memory_frames" $((10 * memory_frames)); do
        # shellcheck disable=SC2016 # The inner shell expands these, and its parent is the command.
        record -- sh -c 'env time --format %M --output "$1" "$2" "$3" >/dev/null &&
            awk "/VmHWM/ { print \$2 }" /proc/$PPID/status >>"$1"' \
            sh "$scratch/peaks" "$build/examples/plain" "$frames"
        xargs printf "  $frames frames: the program %d KiB, gpulap record %d KiB\n" <"$scratch/peaks"
    done
}

# timed FILE COMMAND...: adds a line of seconds to FILE, and one of peak KiB to FILE.memory.
timed() {
    local began=$EPOCHREALTIME
    command time --format %M --append --output "$1.memory" "${@:2}" >"$scratch/output"
    calculate '%f\n' "$EPOCHREALTIME - $began" >>"$1"
}

part_demo() {
    local demo=("$gpulap" demo --headless ${BENCH_MESH:+--mesh "$BENCH_MESH"} "${demo_options[@]}")
    if [[ $software == true ]]; then
        timed "$scratch/demo" "${demo[@]}"
        printf 'Demo at its default size: %.1f s (target on a software device: 20)\n' \
            "$(median "$scratch/demo")"
    else
        "${demo[@]}" --size 1920x1080
        echo "Target on an H100: maximum FPS over 1,000 for a model of 20,000 triangles."
    fi
}

# Repeats the sample's last frame, under new numbers, until the recording has enough spans.
long_recording() {
    awk -v wanted="$1" '
        /"gpulap_end"/ {
            for (frame = 0; frame * spans < wanted; frame++)
                for (line = 1; line <= lines; line++)
                    print before[line] (after[line] ? frame after[line] : "")
        }
        !/"cat"/ || /"cat":"graph"/ && !/"name":"run"/ { print; next }
        whole { lines = spans = whole = 0 }
        {
            numbered = match($0, /"frame":[0-9]+/)
            before[++lines] = numbered ? substr($0, 1, RSTART + 7) : $0
            after[lines] = numbered ? substr($0, RSTART + RLENGTH) : ""
            whole = /"cat":"frame"/
            spans += numbered && !whole
        }' "$scratch/sample.json"
}

part_report() {
    local long=$scratch/long.json spans ours theirs
    long_recording "$report_spans" >"$long"
    for _ in 1 2 3; do
        timed "$scratch/jq" jq length "$long"
        timed "$scratch/report" "$gpulap" report "$long"
    done
    spans=$("$gpulap" report --json "$long" | jq '[.scopes[].calls] | add')
    ((spans >= report_spans))
    ours=$(median "$scratch/report") theirs=$(median "$scratch/jq")
    printf 'Report on %d spans, %d MB (target: 3 times as fast as jq, in under 100 MB)\n' \
        "$spans" $(($(stat -c %s "$long") / 1000000))
    printf '  %s times as fast as %s length: %.2f s against %.2f s, in %d MB\n' \
        "$(calculate %.1f "$theirs / $ours")" "$(jq --version)" "$ours" "$theirs" \
        $(($(median "$scratch/report.memory") * 1024 / 1000000))
    for spans in "$report_spans" $((10 * report_spans)); do
        long_recording "$spans" | command time --format '%U %S %M' "$gpulap" report - 2>&1 >/dev/null
    done | awk '{ cpu[NR] = $1 + $2 + 1e-9 } END {
        printf "  %.1f times the CPU time for ten times the spans: %.1f s, in %d MB (target: in step)\n",
            cpu[2] / cpu[1], cpu[2], $3 * 1024 / 1e6 }'
}

# The queue's parts use one of their own, so as to neither disturb the user's nor wait in it.
own_queue() {
    unset "${!GPU_QUEUE@}" PGPU_CLASS
    export XDG_RUNTIME_DIR=$runtime XDG_CONFIG_HOME=$scratch XDG_STATE_HOME=$scratch
    mkdir -p "$scratch/gpulap"
    touch "$runtime"/node{0..63}
    echo "LOCK=$runtime/node" >"$scratch/gpulap/config"
}

# Finding and opening the GPU's node is part of a job's cost, so this takes the real one if it can.
part_queue() (
    own_queue
    [[ ${BENCH_TRIAL:-} ]] || rm "$scratch/gpulap/config"
    "$gpulap" status --json | jq -e .lock >/dev/null || own_queue
    echo "The queue on $("$gpulap" status --json | jq -r .lock), beside flock and true;" \
        "medians of $queue_rounds starts"
    "$build/bench/bench-queue" "$gpulap" "$runtime/lock" "$queue_rounds"
)

# paced_pair NAME SECONDS [PREFIX]...: starts both benches, whose results go to NAME.STEPS.
paced_pair() {
    local steps
    pair=()
    for steps in "${sharing_steps[@]}"; do
        "${@:3}" "$build/bench/bench-paced" "$steps" "$2" >"$scratch/$1.$steps" &
        pair+=($!)
        [[ $1 != solo ]] || wait $!
    done
}

await_pair() {
    wait "${pair[0]}"
    wait "${pair[1]}"
}

part_sharing() (
    needs_gpu "Sharing a GPU" || return 0
    own_queue
    local steps way
    paced_pair solo "$sharing_brief"
    paced_pair queued "$sharing_long" "$gpulap" run --class bench --as sharing --
    sleep "$sharing_long"
    "$gpulap" status >"$scratch/queued.status"
    await_pair
    paced_pair unqueued "$sharing_long"
    sleep "$sharing_long"
    "$gpulap" status >"$scratch/unqueued.status"
    await_pair
    echo "Two paced benches at once: median pass time against solo (target: queued within 3%)"
    for way in solo queued unqueued; do
        for steps in "${sharing_steps[@]}"; do
            jq -r --arg way "$way" --slurpfile solo "$scratch/solo.$steps" '
                "  \(.p50_ns / $solo[0].p50_ns * 10000 | round / 10000)\t\($way), \(.steps) steps: " +
                "p50 \(.p50_ns) ns, p95 \(.p95_ns) ns, \(.timed) of \(.frames) frames timed, " +
                "\(.frozen_ms) ms frozen"' "$scratch/$way.$steps"
        done
    done
    for way in queued unqueued; do
        printf '\ngpulap status, with the pair %s:\n%s\n' "$way" "$(<"$scratch/$way.status")"
    done
)

(($#)) || set -- steady frames distortion agreement vulkan dispatches memory demo report graph queue \
    bandwidth sharing rivals verdicts "${in_browser[@]}"
for part; do
    echo
    case $part in
    steady) part_steady ;;
    frames) part_frames ;;
    distortion) part_distortion ;;
    agreement) part_agreement ;;
    vulkan) part_vulkan ;;
    bandwidth) part_bandwidth ;;
    dispatches) part_dispatches ;;
    memory) part_memory ;;
    demo) part_demo ;;
    report) part_report ;;
    panels) "$(dirname "$0")/panels/run.sh" "$build" ;;
    verdicts) "$(dirname "$0")/verdicts/run.sh" "$build" ;;
    graph) "$(dirname "$0")/graph/run.sh" "$build" ;;
    queue) part_queue ;;
    rivals) part_rivals ;;
    sharing) part_sharing ;;
    web) "$(dirname "$0")/web/run.sh" "$build" ;;
    *) echo "No such part: $part" >&2 && exit 2 ;;
    esac
done
