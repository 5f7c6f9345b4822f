#!/usr/bin/env bash
# What a report says of the work behind the times: kernels, rates, one row in full, and source.
# shellcheck source=tests/command/common.sh
source "$(dirname "$0")/common.sh"

make_up 'engine({})'
report
[[ $(sed -n '/^GPU  /,/^$/s/  .*//p' out | paste -sd,) == 'GPU,copy,second layer,bloomMerge [kernelBlur],first layer' ]] ||
    fail 'the costliest rows do not lead'
shows '^  MatMul +40\.0% +4\.00 ms +80 +2$'
shows '^  bloomMerge \[kernelBlur\] +3 draws +1,200 triangles +4 ns per pixel$'
shows "^  copy +1 dispatch +8,000,000 invocations +500 ps per invocation +100 GB/s, 50\.0% of copy bandwidth$"
shows 'assume that each bound byte is read or written once'
shows '^  <b>leak</b> +buffers +40 +40\.0 MB +20\.0 MB +20\.0 MB$'
shows 'dropped without a call to destroy.. may not have been freed'
report --json
holds '.scopes[3].rates | .ns_per_invocation == 0.5 and .bytes_per_second == 1e11 and .bandwidth_share == 0.5'
holds '[.kernels[] | [.name, .scopes]] | sort == [["MatMul", [0, 2]], ["copy", [3]]]'

report --row copy
shows '^  Work per call +1 dispatch, 31,250 workgroups, 8,000,000 invocations$'
shows '^  Bound +400 MB of buffers$'
shows "^  Bandwidth +100 GB/s, 50\.0% of copy bandwidth \(200 GB/s\), if each bound byte is read or written once$"
shows '^  Pipeline +copy, workgroups of 256×1×1$'
shows 'compute main, shader 0000000000000013, 32 registers, with n=4$'
shows '^ +2 +fn main\(\) \{\}$'
shows secret
omits $'\e|layer'
report --row KERNELBLUR
shows '^  Attachment +color, rgba8unorm, 1000×500, 4 samples$'
report --row layer
(($(grep -c '^  Pipeline  *MatMul' out) == 2)) || fail 'a part of a name does not find both rows'
if "$gpulap" report --row nothing >out 2>err; then fail 'a row that is not there was found'; fi
grep -q "no row has 'nothing'" err || fail 'the cause is not named'

page_data() {
    sed -n 's/.*type="application\/gzip">\([^<]*\)<.*/\1/p' page.html | base64 -d | gunzip >out
}
report --html page.html
grep -q 'page holds shader source; --no-source' err || fail 'the page holds source unannounced'
page_data
holds '.holds_source and any(.shaders[].source; test("secret"))'
report --html page.html --no-source
[[ ! -s err ]] || fail 'a page without source is said to hold it'
page_data
holds '(.holds_source | not) and (.shaders | length == 4 and all(.source == null))'
for form in --json --row=copy; do
    report "$form" --no-source
    shows 0000000000000013
    omits secret
done

# withholds REASON PASS_EDIT [INFO]: the edit, which may use $frame, spoils a copy's figure.
withholds() {
    make_up "recording(. as \$frame | {passes: [dispatch(\"copy\"; 4e6; 0; 31250; 256) + {buffer_bytes: 4e8} | $2]};
        12; [{\"label\": \"copy\", x: 256}, {\"label\": \"other\", x: 256}];
        {copy_bandwidth: 2e11, cache_bytes: 64e6} + ${3:-null})"
    report --json
    holds ".scopes[0].rates | .withheld == \"$1\" and .bytes_per_second == null and .bandwidth_share == null"
    report
    omits 'B/s'
}
withholds software . '{software: true}'
withholds shared . '{sharing: "shared", shared_fraction: 0.5}'
withholds indirect '.indirect_calls = 1 | .unknown = "workgroups invocations"'
withholds unknown '.unknown = "buffer_bytes"'
withholds several-kernels '.runs = [0, 1] | .dispatches = 2'
# shellcheck disable=SC2016
withholds varies '.buffer_bytes += $frame'
withholds no-exact-time '.low_ns = 3e6 | .high_ns = 5e6'
withholds sparse '.invocations = 1e6'
withholds cache-sized '.buffer_bytes = 3e7'
withholds cache-sized '.dispatches = 10'
withholds over-bandwidth '.gpu_ns = 1e6'
withholds no-device-figure . '{copy_bandwidth: 0}'
shows 'run gpulap doctor'
# What the doctor keeps serves a recording that was made before it ran.
mkdir gpulap
echo '400000000000 64000000 Example GPU' >gpulap/bandwidth-082c1e499e241003
report --json
holds '.scopes[0].rates.bandwidth_share == 0.25'

make_up 'recording({passes: [range(2) | {name: ["encoder", "decoder"][.], gpu_ns: 1e6},
    dispatch("Gemm"; 1e6; 0; 99; 64) + {kind: "dispatches", parent: (2 * .)}]}; 12; [{"label": "Gemm", "module": "main"}]; {})'
report
shows '^  Gemm, in decoder +1 dispatch'

# A long tail folds into a row that keeps its share.
make_up 'recording({passes: [range(100) | {name: "pass \("a" * (. + 1))", gpu_ns: (if . < 68 then 1e4 else 1e5 end)}]}; 12; []; {})'
report
(($(grep -c '^pass ' out) == 32)) || fail 'the tail is not folded'
shows '^… 68 more +17\.5%$'
shows 'report --all'
report --all
(($(grep -c '^pass ' out) == 100)) || fail '--all leaves rows out'
