#!/usr/bin/env bash
# The manual is whole: a test runs each block, each link leads somewhere, and the API page is current.
project=$(realpath "$(dirname "$0")/../..")
# shellcheck source=tests/command/common.sh
source "$project/tests/command/common.sh"
block=$project/tests/docs/block.sh

# commands.sh runs every block of commands. Text is output, or a form to fill in.
for name in $("$block" | grep -Ev '\.(sh|console|yaml|text)\.[0-9]+$'); do
    grep -rqFw --exclude-dir=node_modules -- "$name" "$project"/{tests,web} || fail "no test runs $name"
done

# has_members_of BLOCK: the JSON in out has each member that the block shows.
has_members_of() {
    "$block" "$1" >shown.json
    jq -e --slurpfile shown shown.json '
        def members: [paths | map(strings) | join(".")];
        ($shown[0] | members) - members == []' out >/dev/null || fail "the output lacks what $1 shows"
}

report --json
has_members_of report.json.1
"$gpulap" compare --json gpulap.json gpulap.json >out
has_members_of compare.json.1

anchors() {
    sed -n 's/^#\{1,\} //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

for page in "$project"/{README,CHANGELOG,docs/*,docs/*/*}.md; do
    while IFS='#' read -r file anchor; do
        target=${page%/*}/${file:-${page##*/}}
        [[ -e $target ]] || fail "$page links to $file, which is not there"
        [[ -z $anchor ]] || anchors "$target" | grep -Fx -- "$anchor" >/dev/null ||
            fail "$page links to $file#$anchor, which is not there"
    done < <(grep -oP '\]\(\K(?!https?:)[^)]+' "$page")
    ! awk '/^```/ { fenced = !fenced } !fenced && blank && /^    /; { blank = !NF }' "$page" | grep . ||
        fail "$page indents that code: fence it, so that a test runs it"
    [[ $page != */docs/* ]] || grep -Fq "(${page#"$project/"})" "$project/README.md" ||
        fail "the README does not list $page"
done

"$project/scripts/make-api-page.sh" | diff "$project/docs/reference/api.md" - ||
    fail "docs/reference/api.md is out of date: run scripts/make-api-page.sh"

# The help and the manual name the same options.
options() {
    grep -oP '(?<![\w-])--[a-z][a-z-]+' | sort -u
}
for command in $("$gpulap" --help | sed -n 's/^  \([a-z]\{1,\}\)  .*/\1/p'); do
    "$gpulap" "$command" --help | sed '/^Examples\?:/,$d'
done | options | grep -Fvx -e --help -e --output >offered
grep -h '^| `-' "$project"/docs/reference/*.md --exclude={browser,npm}.md | cut -d '|' -f 2 | options >tabled
! comm -13 offered tabled | grep . || fail "no command's help has those options"
! cat "$project"/docs/reference/*.md | options | comm -23 offered - | grep . || fail "the manual lacks those options"
