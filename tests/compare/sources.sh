#!/usr/bin/env bash
# Which pages hold shaders' source. CI publishes that of a bench, so it must hold none.
# shellcheck source=tests/compare/common.sh
source "$(dirname "$0")/common.sh"

# lacks_source WHY: the page has none, and says why it shows no difference.
lacks_source() {
    unpack page.html
    ! grep -Eq 'STEPS|source' <(jq '.. | strings' page.data | grep -v 'no difference') err ||
        fail "the page holds source, or says that it does"
    shows "no difference, because $1" page.data
}

for steps in 1 2; do
    "$gpulap" record -o $steps.json -- bench-pass $steps 5 >out 2>err
done
exits 0 compare --html page.html 1.json 2.json
shows 'the page holds the source' err
unpack page.html
holds '.holds_source and [.shaders[].source | scan("STEPS = .")] == ["STEPS = 1", "STEPS = 2"]' page.data
exits 0 compare --json 1.json 2.json
! grep -q STEPS out || fail "the JSON holds source"
exits 0 compare --html page.html --no-source 1.json 2.json
lacks_source --no-source

exits 0 bench --rounds 2 --html page.html --save saved.json 'bench-pass 1 5' 'bench-pass 2 5'
lacks_source 'gpulap bench keeps no source'
exits 0 bench --rounds 2 --html page.html --baseline 1.json 'bench-pass 2 5'
lacks_source 'gpulap bench keeps no source'
exits 0 compare --html page.html saved.json
lacks_source 'a baseline holds only hashes'
