#!/usr/bin/env bash
# The manual is whole: a test runs each block, each link leads somewhere, and the API page is current.
# shellcheck source=tests/command/common.sh
project=$(realpath "$(dirname "$0")/../..")
source "$project/tests/command/common.sh"
block=$project/tests/docs/block.sh

# commands.sh runs every block of commands. Text is output, or a form to fill in.
for name in $("$block" | grep -Ev '\.(sh|console|text)\.[0-9]+$'); do
    grep -rqFw --exclude-dir=node_modules -- "$name" "$project"/{tests,web} || fail "no test runs $name"
done

report --json
"$block" report.json.1 >shown.json
jq -e --slurpfile shown shown.json '
    def members: [paths | map(strings) | join(".")];
    ($shown[0] | members) - members == []' out >/dev/null || fail "the report lacks what its page shows"

anchors() {
    sed -n 's/^#\{1,\} //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

for page in "$project"/{README,docs/*}.md; do
    while IFS='#' read -r file anchor; do
        target=${page%/*}/${file:-${page##*/}}
        [[ -e $target ]] || fail "$page links to $file, which is not there"
        [[ -z $anchor ]] || anchors "$target" | grep -Fx -- "$anchor" >/dev/null ||
            fail "$page links to $file#$anchor, which is not there"
    done < <(grep -oP '\]\(\K(?!https?:)[^)]+' "$page")
    [[ $page == */README.md ]] || grep -Fq "(docs/${page##*/})" "$project/README.md" ||
        fail "the README does not list $page"
done

"$project/scripts/make-api-page.sh" | diff "$project/docs/api.md" - ||
    fail "docs/api.md is out of date: run scripts/make-api-page.sh"

for command in $("$gpulap" --help | sed -n 's/^  \([a-z]\{1,\}\)  .*/\1/p'); do
    "$gpulap" "$command" --help >out
    grep -A 9 '^Examples\?:' out | grep -E "^  .*gpulap $command" >/dev/null || fail "$command --help has no example"
done
