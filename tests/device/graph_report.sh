#!/usr/bin/env bash
# Graphs, from a program through its recording to the report. The second argument records them.
# shellcheck source=tests/command/common.sh
source "$(dirname "$0")/../command/common.sh"

"$2" gpulap.json
[[ $(grep -c '^{"name":"plan"' gpulap.json) == 2 ]] || fail "an unchanged plan was written again"

report --json
holds '[.graphs[] | [.id, .encodings, .compiles]] == [["main", 6, 1], ["each frame", 6, 6]]'
holds '.graphs[0] | [.logical_bytes, .physical_bytes, .lower_bound_bytes] == [1000, 700, 700]'
holds '.graphs[0] | [.nodes[].id] == ["A", "B", "C", "D"] and .workload.commands == 8'
holds '.graphs[0].nodes[1] | .group == "\"links\"" and .cpu.count == 6 and (.uses | length) == 2
    and .edges == [{from: 0, resource: 0, kind: "read-after-write"}]'
holds '.graphs[0] | .span.count == 6 and .sum.p50_ns <= .span.p50_ns and .undisturbed_span == null'
holds '.graphs[0].resources | .[0].allocation == .[2].allocation and .[1].last_use == 2'
holds '.graphs[0].counters == [{name: "overflow", count: 6, latest: 5, p50: 2, p95: 5, total: 15}]'
holds '.graphs[1] | .stale_reads == 3 and (.nodes[0] | .skipped == 3 and .cpu.count == 3)
    and (.nodes[3] | .culled and .gpu == null)'
holds '[.findings[].id] | index("stale-result") and index("capacity")'
holds '[.findings[] | select(.id == "call-refused").evidence] |
    length == 1 and (.[0] | test("gpulap_graph_add_node, in .each frame.: .*node .A."))'
holds '.graphs[0].nodes[0].group == "not UTF-8: \ufffd"'
holds '.graphs[1] | [.logical_bytes, .unused_bytes, .used_bytes, .physical_bytes, .used_count]
    == [1000, 400, 600, 500, 3]'
mv out clean

jq --sort-keys '{traceEvents: .}' gpulap.json >saved.json
report --json saved.json
cmp -s out clean || fail "another report from a reformatted recording"
report
shows '^Graph main: 4 nodes, 6 encodings, 1 compile$'
shows 'transients: 1\.00 kB of resources in 700 B'
shows 'transients: 600 B of resources in 500 B'
shows 'never allocated: 400 B'

sed '2a{"name":"newer","cat":"graph","ph":"M"},' gpulap.json >edited.json
report --json edited.json
cmp -s out clean || fail "another report with an unknown event"

"$2" sampled.json sparsely
report --json sampled.json
holds '.frames.timed == 1 and ([.findings[].id] | index("stale-result") and index("capacity"))'
holds 'any(.findings[]; .id == "call-refused")'

"$2" long.json long
report --json long.json
holds '[.graphs[] | [.counters[].latest]] == [[10, 20, 0], [11, 21, 1]]'

# A cut anywhere leaves a report; a missing or altered graph event is refused, or does no harm.
while read -r line; do
    head -n "$line" gpulap.json >cut.json
    report --json cut.json
    for change in d 's/:\([0-9]\)/:9\1/2g'; do
        sed "$line$change" gpulap.json >edited.json
        "$gpulap" report --json edited.json >out 2>err || grep -q '^gpulap: .* line [0-9]' err ||
            fail "no clear refusal after $line$change"
    done
done < <(grep -n '"cat":"graph"' gpulap.json | head -n 28 | cut -d: -f1)
