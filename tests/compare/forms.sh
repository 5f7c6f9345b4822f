#!/usr/bin/env bash
# The table, Markdown and the page, in which names stay text.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

name='<script>x</script>|*b*[l](u)\n\u001b[31m@all\u202e\u009b'
recording '<b>.json' "{blur: 1e6, \"$name\": 1e6, gone: 1e5}"
recording new.json "{blur: 2e6, \"$name\": 1e6, come: 1e5}"
pair=('<b>.json' new.json)

exits 0 compare "${pair[@]}"
shows '^blur +1.00 ms +2.00 ms +2.000 +\+81.8% to \+120% +slower$'
shows '^come +— +100 µs +added$'
shows '^gone +100 µs +— +removed$'
shows 'run-to-run noise is unknown'
shows '\\x0a\\x1b\[31m'

exits 3 compare --markdown --fail-above 5% "${pair[@]}"
shows '^\*\*Gate failed'
shows '^### .*b.*json → new.json$'
shows '^\| GPU time per frame \(mean\) \|'
shows '^\| blur \| 1.00 ms \| 2.00 ms \| 2.000 \| .* \| \*\*slower\*\* \|'
! grep -Eq '(^|[^\\])[<[]|@all|'$'\e' out || fail "a name became markup"
shows '\\x1b.*all\\u\{202e\}\\u\{9b\} '
[[ $(grep '^|' out | sed 's/\\.//g' | tr -cd '|\n' | sort -u) == '||||||||' ]] ||
    fail "the rows differ in their cells"

exits 0 compare --json "${pair[@]}"
holds ".scopes[1].name == \"$name\""

exits 0 compare --html page.html "${pair[@]}"
shows '^blur '
unpack page.html
holds ".scopes[1].name == \"$name\" and ([.views[0].rows[].spread.old | values] | length) == 4" page.data
exits 0 compare --html - "${pair[@]}"
cmp out page.html
refuses 2 'a name for the page' compare --html "${pair[@]}"
exits 1 compare --html absent/page.html "${pair[@]}"
shows 'cannot write absent/page.html' err

# A page as earlier releases wrote it is still gpulap's own.
printf '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<title>gpulap: new.json</title>\n' >earlier.html
exits 0 compare --html earlier.html "${pair[@]}"
cmp earlier.html page.html

# Each form leads with what fails the gate, and then goes by the time gained or lost.
listed() {
    [[ $(sed -nE 's/^(\| )?(([a-z]+ \/ )*[a-z]+) +[|0-9—].*/\2/p' out | paste -sd,) == "$1" ]] ||
        fail "the rows are not $1"
}
runs before '{calm: 9e6, tiny: 1e4, gone: 5e5, saved: 4e6, tripled: 1e6}'
runs after '{calm: 9.01e6, tiny: 2e4, come: 3e5, saved: 1e6, tripled: 3e6}'
exits 0 compare before after
listed frame,saved,tripled,gone,come,tiny,calm
exits 3 compare --markdown --fail-above 5% before after
listed frame,tripled,tiny,saved,gone,come,calm
exits 0 compare --json before after
holds '(pass("saved").change_ns | near(-3e6)) and [.scopes[].name] == ["calm", "tiny", "saved", "tripled"]'
