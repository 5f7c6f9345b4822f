# shellcheck shell=bash
# Follows a guide as its reader would: every command in order, in one shell and one folder.
# The test that sources this defines fail, and may set these:
#   adapt       A sed -E script for each command, to make it short enough for a test.
#   gpu_only    A pattern for the shown lines that this machine need not print.
#   may_exit    A pattern for the exit statuses that a command may have besides 0.
#   started     A function to call with the pid and the text of each command that ends in "&".
guide_block=$(realpath "$(dirname "${BASH_SOURCE[0]}")")/block.sh

# A shown line must begin with the same word as a printed line, though its numbers may differ.
check_shown_line() {
    local word
    read -r word _ <<<"$1"
    [[ $word && $word != … ]] || return 0
    [[ -z ${gpu_only:-} || ! $1 =~ $gpu_only ]] || return 0
    word=$(sed -E 's/[][\\.*^$+?(){}|]/\\&/g; s/[0-9]+/[0-9]+/g' <<<"$word")
    grep -Eq -- "^ *$word( |$)" "$guide_folder/out" || fail "$2 shows a line that was not printed: $1"
}

run_guide_command() {
    local command status=0
    command=$(sed -E "${adapt:-}" <<<"$1")
    echo "At $SECONDS s: $command"
    if [[ $command == *'&' ]]; then
        eval "$command" </dev/null &>>"$guide_folder/background"
        "${started:-:}" $! "$command"
        return
    fi
    eval "$command" </dev/null &>"$guide_folder/out" || status=$?
    [[ $status =~ ^(0|${may_exit:-0})$ ]] || fail "exit status $status from $2: $command"
    { echo "\$ $1" && cat "$guide_folder/out"; } >>"$guide_folder/transcript"
}

# follow_block NAME: each line of an sh block is a command, as is each "$ " line of a console block.
# A command's output is left in the file "out", and added to the file "transcript".
follow_block() {
    local lines line command=
    guide_folder=${guide_folder:-$PWD}
    mapfile -t lines < <("$guide_block" "$1")
    ((${#lines[@]})) || fail "$1 is empty"
    for line in "${lines[@]}"; do
        if [[ -z $command && $1 == *.console.* && $line != '$ '* ]]; then
            check_shown_line "$line" "$1"
        elif [[ $line == *\\ ]]; then
            command+=${line%\\}
        else
            command+=$line
            run_guide_command "${command#\$ }" "$1"
            command=
        fi
    done
}

# follow_guide PAGE: follows each block of commands in docs/guides/PAGE.md.
follow_guide() {
    local names name
    names=$("$guide_block" | grep -E "^guide-$1\.(sh|console)\.") || fail "$1 has no commands"
    for name in $names; do
        follow_block "$name"
    done
}

# printed COMMAND_PATTERN PATTERN: the last command that matches printed a line that matches.
printed() {
    COMMAND=$1 awk '/^\$ / { wanted = $0 ~ ENVIRON["COMMAND"]; if (wanted) text = ""; next }
        wanted { text = text $0 "\n" } END { printf "%s", text }' "$guide_folder/transcript" >"$guide_folder/out"
    grep -Eq -- "$2" "$guide_folder/out" || fail "no line from '$1' matches: $2"
}

# quotes BLOCK FILE: the block's lines are in the file, in that order, whatever their indentation.
quotes() {
    "$guide_block" "$1" | awk '{ $1 = $1 } NR == FNR { if (NF && $0 != "…") wanted[count++] = $0; next }
        $0 == wanted[found + 0] && found < count { found++ }
        END { if (found < count) print wanted[found + 0]; exit !count || found < count }' - "$2" ||
        fail "that line of $1 is not in $2"
}
