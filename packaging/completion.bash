# shellcheck shell=bash
# Completes gpulap's commands and options from its own help.
_gpulap() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=''
    if ((COMP_CWORD == 1)); then
        choices=$("$1" --help | sed -n 's/^  \([a-z]\{1,\}\)  .*/\1/p')
    elif [[ $before == -- ]]; then
        choices=$(compgen -c -- "$word")
    elif [[ " ${COMP_WORDS[*]:1:COMP_CWORD-1} " == *' -- '* ]]; then
        : # These are the program's own arguments.
    elif [[ $word == -* ]]; then
        choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -E '^ +-' | grep -oE -- '--[a-z][a-z-]*')
    elif [[ $before =~ ^--(api|class|detail|frame-on)$ ]]; then
        choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n "s/^ *$before [A-Z]*//p" | sed -E 's/\([^)]*\)|,| or / /g')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word" | sort -u)
}
complete -o bashdefault -o default -F _gpulap gpulap
