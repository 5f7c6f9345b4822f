#compdef gpulap
# Completes gpulap's commands and options from its own help.
local -a choices
local end=${words[(i)--]}
if ((CURRENT == 2)); then
    choices=(${(f)"$($words[1] --help | sed -n 's/^  \([a-z]\{1,\}\)   */\1:/p')"})
    _describe command choices
elif ((CURRENT > end)); then
    shift $end words
    ((CURRENT -= end))
    _normal
elif [[ $PREFIX == -* ]]; then
    choices=(${(f)"$($words[1] $words[2] --help 2>/dev/null | grep -E '^ +-' | grep -oE -- '--[a-z][a-z-]*')"})
    compadd -a choices
else
    _files
fi
