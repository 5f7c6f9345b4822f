#!/usr/bin/env bash
# Usage: bench/graph/run.sh BUILD_DIR
# The command graph on a stub device, beside luma.gl's, which npm installs into the build folder.
# BENCH_TRIAL=1 only checks that gpulap's side runs, and installs nothing.
set -euo pipefail
export LC_ALL=C

here=$(dirname "$(realpath "$0")")
programs=$(realpath "${1:?name the build folder}")/bench/graph
packages=$programs/luma
luma_version=9.4.2
sizes=(100 1000 10000) rounds=5 luma_rounds=3 graphs=250
[[ ${BENCH_TRIAL:-} ]] && sizes=(10 100) rounds=1 graphs=2

have_luma() {
    local skipped="luma.gl $luma_version: skipped,"
    if [[ ${BENCH_TRIAL:-} ]]; then
        echo "$skipped in a trial."
    elif ! command -v npm >/dev/null; then
        echo "$skipped since there is no npm."
    elif ! npm install --silent --ignore-scripts --no-audit --no-fund --save-exact \
        --prefix "$packages" "@luma.gl/"{core,engine,gpgpu,shadertools}"@$luma_version"; then
        echo "$skipped since npm could not install it."
    else
        return 0
    fi
    return 1
}

# best ROUNDS COMMAND...: each figure's least over several processes, which each print medians.
best() {
    local round
    for ((round = 0; round < $1; round++)); do
        "${@:2}"
    done | jq --slurp --compact-output \
        'map(to_entries[]) | group_by(.key) | map(min_by(.value)) | from_entries'
}

# row NODES FIGURE OURS SMALLER THEIRS: the last three are JSON, and a missing figure is a dash.
row() {
    jq --null-input --raw-output --arg figure "$2" --argjson runs "[$3, $4, $5]" '
        def ratio(a; b): if a and b and b > 0 then a / b * 10 | round / 10 else "-" end;
        def time: if . then . * 10000 | round / 10000 else "-" end;
        ($runs | map(.[$figure])) as [$ours, $smaller, $theirs]
        | select($ours or $theirs)
        | ($ours | time), ratio($ours; $smaller), ($theirs | time), ratio($theirs; $ours)' |
        xargs --no-run-if-empty printf '  %6d  %-13s %10s %7s %11s %9s\n' "$1" "$2"
}

# table SHAPE FIGURE...
table() {
    local nodes figure ours smaller='{}' theirs='{}'
    echo "The $1 graph, in ms; the least median of $rounds processes"
    printf '  %6s  %-13s %10s %7s %11s %9s\n' nodes '' gpulap growth luma.gl speed-up
    for nodes in "${sizes[@]}"; do
        ours=$(best "$rounds" "$programs/bench-graph-speed" "$1" "$nodes")
        if [[ $1 == baseline && $luma ]]; then
            theirs=$(best "$luma_rounds" node "$here/luma.mjs" "$packages" "$nodes")
        fi
        for figure in "${@:2}"; do
            row "$nodes" "$figure" "$ours" "$smaller" "$theirs"
        done
        smaller=$ours
    done
    jq --raw-output --argjson theirs "$theirs" '"  At the last size: \(.allocations) allocations " +
        "in steady encodings; \(.bytes) transient bytes" +
        if $theirs.bytes then ", and luma.gl \($theirs.bytes)" else "" end' <<<"$ours"
}

mkdir -p "$packages"
luma=yes
have_luma || luma=
table baseline declare compile encode observed snapshot
echo "  'observed' is an encoding that an inspector watches."
echo "  Targets at 10,000 nodes: compile 100 times as fast, and encode and snapshot 20 times;"
echo "  growth of at most 15 for ten times the nodes; no allocation."
table random compile encode
table textures compile encode
"$programs/bench-graph-memory" "$graphs"
