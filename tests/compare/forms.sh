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
shows '^\| blur \| 1.00 ms \| 2.00 ms \| 2.000 \| .* \| \*\*slower\*\* \|'
! grep -Eq '(^|[^\\])[<[]|@all|'$'\e' out || fail "a name became markup"
shows '\\x1b.*all\\u\{202e\}\\u\{9b\} '
[[ $(grep '^|' out | sed 's/\\.//g' | tr -cd '|\n' | sort -u) == '||||||||' ]] ||
    fail "the rows differ in their cells"

exits 0 compare --json "${pair[@]}"
holds ".scopes[1].name == \"$name\""

exits 0 compare --html page.html "${pair[@]}"
shows '^blur '
shows '&#60;script&#62;x' page.html
shows 'prefers-color-scheme:dark' page.html
! grep -Eq '<script|<b>\.json|src=|href=|url\(|nan|inf[^a-z]' page.html || fail "the page is not inert"
[[ $(grep -o '<g class="old"' page.html | wc -l) == 4 ]] || fail "a distribution is missing"
exits 0 compare --html - "${pair[@]}"
cmp out page.html
refuses 2 'a name for the page' compare --html "${pair[@]}"
exits 1 compare --html absent/page.html "${pair[@]}"
shows 'cannot write absent/page.html' err
