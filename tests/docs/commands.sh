#!/usr/bin/env bash
# Usage: commands.sh BUILD_DIR
# Runs the manual's commands: each sh, console and yaml block, the README's table, each mention of make,
# and the examples in each command's help.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../compare/common.sh"
docs=$here/../docs
project=$(realpath "$docs/../..")
block=$docs/block.sh
source "$docs/stand_ins.sh"

fresh_folder() {
    cd "$scratch"
    rm -rf folder
    cp -a stand-ins folder
    cd folder
}

# follow WHERE COMMANDS [STATUS]: they succeed, or else exit with that status.
follow() {
    local status=0
    echo "At $SECONDS s: $1"
    [[ $2 ]] || fail "$1 has no command"
    bash -e -o pipefail -c "$2" >out 2>err </dev/null || status=$?
    ((status == 0 || status == ${3:-0})) || fail "exit status $status from $1: $2"
    # These two exit with 0 all the same.
    [[ $2 != *'gpulap record '* ]] || shows 'recorded in' err
    [[ $2 != *'| jq '* ]] || { [[ -s out ]] && ! grep -qx null out; } || fail "jq found nothing in $1: $2"
}

# Each line that is shown must begin as one of the real ones does, unless it names the device.
follow_console() {
    follow "$1" "$("$block" "$1" | sed -n 's/^\$ //p')"
    cat out err >printed
    for word in $("$block" "$1" | awk '!/^(\$|…|NVIDIA)/ { print $1 }'); do
        shows "^ *$word " printed
    done
}

# A pull request, merged into its base. It is far quicker, so that chance cannot fail the gate.
check_out() {
    local steps
    rm old new
    git init -q "$1"
    for steps in 30000 1000; do
        printf 'app:\n\techo bench-pass %d 30 >app && chmod +x app\n' $steps >"$1/Makefile"
        git -C "$1" add Makefile
        git -C "$1" -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm "$steps steps"
    done
}

# Does what GitHub's runner would. A gate on a software device may be undecided.
follow_workflow() {
    local step path
    export GITHUB_STEP_SUMMARY=$PWD/summary.md
    "$block" "$1" | PATH=/usr/bin:$PATH python3 -c 'import json, sys, yaml
json.dump(yaml.safe_load(sys.stdin), sys.stdout)' | jq -c '.jobs[].steps[]' >steps
    while read -r step; do
        path=$(jq -r .with.path <<<"$step")
        case $(jq -r .uses <<<"$step") in
        actions/checkout@*) check_out "$path" ;;
        actions/upload-artifact@*)
            [[ -s $path ]] || fail "$1 uploads $path, which it did not make"
            unpack "$path"
            ! grep -q '@compute' page.data summary.md || fail "$1 publishes shader source"
            ;;
        *) follow "$1" "$(jq -r .run <<<"$step")" 4 ;;
        esac
    done <steps
    shows '^\|.*churn' summary.md
}

for name in $("$block" | grep -E '\.(sh|console|yaml)\.[0-9]+$'); do
    # A block is left to any test, here or in web/, that names the block or follows its guide.
    page=${name%%.*} guide=none
    [[ $page != guide-* ]] || guide=${page#guide-}
    ! grep -rqE --exclude-dir=node_modules -e "(^|[^a-z-])$name\\b" -e "follow_guide $guide\\b" \
        "$project/web" "$docs" || continue
    fresh_folder
    case $name in
    *.console.*) follow_console "$name" ;;
    *.yaml.*) follow_workflow "$name" ;;
    *) follow "$name" "$("$block" "$name")" ;;
    esac
done

# code_in PATTERN: the spans of code on standard input that begin so.
code_in() {
    grep -o "\`[^\`]*\`" | tr -d "\`" | grep -E "^$1" | sort -u
}

fresh_folder
follow "the README's table" "$(sed -n '/^| You have |/,/^$/p' "$project/README.md" | code_in 'gpulap ')"
follow 'each mention of make' "$(cat "$project"/{README,docs/*,docs/*/*}.md | code_in 'make( |$)')"

for command in $("$gpulap" --help | sed -n 's/^  \([a-z]\{1,\}\)  .*/\1/p'); do
    fresh_folder
    "$gpulap" "$command" --help | sed -n '/^Examples\?:/,$s/^  //p' >examples
    shows "gpulap $command" examples
    while read -r example; do
        # There must be a job for it to show.
        [[ $command != status ]] || example="gpulap run -- $example"
        follow "$command --help" "$example"
    done <examples
done
