#!/usr/bin/env bash
# A later release may write more than this one knows. The reader skips that, and keeps the rest.
# shellcheck disable=SC2016 # The dollar signs are jq's.
# shellcheck source=tests/command/common.sh
source "$(dirname "$0")/../command/common.sh"

report --json gpulap.json
mv out plain.json

# The recording, after this jq filter on its list of events, must give the same report.
changes_nothing() {
    jq "$1" gpulap.json >edited.json
    report --json edited.json
    cmp -s out plain.json || fail "the report changed after: $1"
}

# Likewise, with these events put before each frame's own event, or before its first span.
before_frames() {
    changes_nothing "map((select(.cat == \"frame\") | $1), .)"
}
before_spans() {
    changes_nothing "map((select(.name == \"post\") | $1), .)"
}

refused() {
    jq "$2" gpulap.json >edited.json
    ! "$gpulap" report edited.json >out 2>err || fail "no refusal after: $2"
    grep -Fq "$1" err || fail "the refusal does not say: $1"
}

later='{name: "rays", cat: "ray-tracing", ph: "X", pid: 2, args: {frame: .args.frame, thread: 1, gpu_ns: 5}}'
note='{name: "note", cat: "mine", ph: "i", args: {frame: .args.frame}}'
# Puts these events first in each frame. One of them is a span.
put_first() {
    echo "map((select(.name == \"post\") | $1),
        if .cat == \"frame\" then .args.spans += 1 elif .name == \"blur\" then .args.parent += 1 else . end)"
}

# A span of an unknown kind counts among its frame's spans, and moves the later ones' indexes.
changes_nothing "$(put_first "$later")"
changes_nothing "$(put_first "$later | .args = {frame: .args.frame, parent: \"none\"}")"
changes_nothing "$(put_first "$note, $later, $note")"
changes_nothing "map(if .cat == \"frame\" then ($later | .args.parent = 1), (.args.spans += 1) else . end)"

# Its children go to the nearest span around it that is known.
changes_nothing "map(if .name == \"blur\" then ($later | .args.parent = 0), ($later | .args.parent = 1),
    (.args.parent = 2) elif .cat == \"frame\" then .args.spans += 2 else . end)"
edit_events 'if .name == "post" then .cat = "bundle" else . end'
report --json edited.json
holds '[.scopes[] | select(.parent == null) | .name] == ["blur", "tone map", "upload", "update"]'
holds ".complete and .frames == $(jq .frames plain.json)"

# An event that only mentions a frame is no span, even if it looks like one.
before_spans "$note"
before_spans "$later"
before_frames "$note | .args.frame = 1000"
changes_nothing '.[:-1] + [{cat: "mine", args: {frame: 0, thread: 1, gpu_ns: 5}}] + .[-1:]'

# Damage is still found.
refused '"spans" is not the number' "$(put_first "$later") | del(.[5])"
refused '"spans" is not the number' "$(put_first "$later, $later")"
refused '"parent" is not an earlier span' \
    "map((select(.name == \"post\") | $note), if .name == \"blur\" then .args.parent = 1 else . end)"

# Other events.
before_frames '{name: "memory", cat: "counter", ph: "C", pid: 1, args: {heap: 1, stack: 2}}'
before_frames '{name: "memory", cat: "gauge", ph: "C", pid: 1, args: {value: -1}}'
before_frames '{name: "arrow", cat: ("compute", "counter", "frame"), ph: ("s", "f"), id: 1, pid: 2}'
before_frames '{name: "vsync", cat: "frame", ph: "X", pid: 1, args: {late: true}}'
before_frames '{name: "gpulap_shader", ph: "M", pid: "all", args: {version: 9, device: [1]}}'
before_frames '{name: "barrier", cat: "graph", ph: "M", args: {plan: "next"}}'
before_frames '{}, {args: [{frame: 1}]}, {cat: 7, ph: null}'
changes_nothing '[{name: "trace_id", ph: "M", args: {id: 1}}] + .'
changes_nothing '{about: {traceEvents: [1]}, traceEvents: ., more: [{cat: "frame"}]}'
refused "a trace, but not gpulap's" '[{name: "trace_id", ph: "M"}]'

# Members, even those that hold known names.
changes_nothing 'map(.color = {name: 1, args: {frame: -1}} | .args.more = {gpu_ns: "x", args: [null]})'

# Values.
edit_events 'if .name == "blur" then .args.source = "counters" | .args.activity = "decode" else . end'
report --json edited.json
holds ".scopes[1] | .source == \"none\" and .gpu == $(jq '.scopes[1].gpu' plain.json)"
changes_nothing 'map(if .ph == "M" then .args.sharing = "time-sliced" else . end)'

edit_events 'if .cat == "frame" then .args.ended_by = "swap" else . end'
report --json edited.json
holds ".frames.rule == \"unknown\" and .frames.gpu == $(jq .frames.gpu plain.json)"
report edited.json
shows 'a frame ends at something that only a newer gpulap knows'

edit_events 'if .args.detail then .args.detail = "warps" else . end |
    if .args.requested then .args.requested = "warps" else . end'
report --json edited.json
holds ".detail == \"unknown\" and .scopes == $(jq .scopes plain.json)"
report --html - edited.json

# A graph's run is found by its span's index too. A plan with an unknown word is left out, with its
# runs, and the spans stay.
cp "$(dirname "$0")/../fuzz/inputs/recording/graphs" gpulap.json
report --json gpulap.json
holds '.graphs | length > 0'
mv out plain.json
changes_nothing "reduce .[] as \$event ({events: [], first: true};
    (\$event | .args.frame != null and .cat != \"frame\") as \$is_span
    | .events += [\$event | (select(\$is_span) | $later) as \$later | \$later][:if .first then 1 else 0 end]
    | .events += [\$event | if .cat == \"frame\" and .args.spans > 0 then .args.spans += 1
        elif \$is_span and .args.parent then .args.parent += 1
        elif .name == \"run\" then .args.span += 1 else . end]
    | .first = (\$event.cat == \"frame\" or (.first and (\$is_span | not)))) | .events"
edit_events 'if .cat == "graph" and .name == "node" then .args.kind = "ray-tracing" else . end'
report --json edited.json
holds "(.graphs | length) == 0 and .frames == $(jq .frames plain.json) and (.scopes | length) > 0"
refused '"kind" is missing' 'map(if .cat == "graph" and .name == "node" then del(.args.kind) else . end)'
