# shellcheck shell=bash
# Sourced by the tests of edited shaders. program.c describes the options of `program`.
# shellcheck source=tests/vulkan/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

program=$programs/edits/vulkan_edited

# export_shaders OPTIONS: records the program, and writes its shaders to a new folder `edit`.
export_shaders() {
    rm -rf edit clean
    record -- "$program" "$1"
    exited 0
    run "$gpulap" shaders -o edit
    exited 0
    cp -r edit clean
}

# edit FILE SCRIPT: the folder's only edit is what sed makes of that file.
edit() {
    rm -rf edit
    cp -r clean edit
    sed -i -e "$2" edit/"$1"
    ! cmp -s {edit,clean}/"$1" || fail "$2 changes nothing in $1"
}

# prints OPTIONS VALUE: with the edit, the program prints that in each round, and nothing else.
prints() {
    record --shaders edit -- "$program" "$1"
    exited 0
    [[ $(<out) == "$2"$'\n'"$2"$'\n'"$2" ]] || fail "the program does not print $2"
}
