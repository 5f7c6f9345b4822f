#!/usr/bin/env bash
# Usage: get-programs.sh FOLDER
# Prints the absolute path of a folder that holds other people's Vulkan programs, for the tests and
# the benchmarks: the one in GPULAP_PROGRAMS, or FOLDER, which is filled if need be. Prints nothing
# except on x86-64 Linux with micromamba, mamba or conda.
#   conda/bin                deno, and llama.cpp's programs
#   lavapipe.json            a lavapipe that Dawn accepts, as it does not Debian 12's
#   node_modules/webgpu      Dawn's module for Node.js
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

packages=(deno=2.8 'llama.cpp=9222=cpu_*' mesa-lavapipe=26.2)
module=webgpu@0.6.2

holds_programs() {
    [[ -f $1/versions && $(<"$1/versions") == "${packages[*]} $module" ]]
}

[[ $# == 1 && -n $1 ]] || fail "usage: get-programs.sh FOLDER"
[[ $(uname -sm) == 'Linux x86_64' ]] || exit 0
if [[ -n ${GPULAP_PROGRAMS:-} ]]; then
    holds_programs "$GPULAP_PROGRAMS" ||
        fail "GPULAP_PROGRAMS ('$GPULAP_PROGRAMS') is not a folder that this script filled"
    use "$GPULAP_PROGRAMS"
fi

folder=${1%/}
[[ $folder == /* ]] || folder=$PWD/$folder
holds_programs "$folder" || lock_for "$folder"
! holds_programs "$folder" || use "$folder"
[[ ! -e $folder || -f $folder/versions ]] ||
    fail "$folder is in the way: it does not hold the programs. Remove it"
if ! client=$(type -P micromamba || type -P mamba || type -P conda); then
    say "leaving out Deno, Node.js's webgpu and llama.cpp, which need micromamba to install"
    exit 0
fi

# A conda prefix cannot be moved into place, so the versions stay empty until it is whole.
rm -rf -- "$folder"
mkdir -p -- "$folder"
: >"$folder/versions"
say "getting Deno, llama.cpp and lavapipe from conda-forge, and webgpu from npm (1.5 GB on disk)"
"$client" create --yes --quiet --prefix "$folder/conda" --override-channels --channel conda-forge \
    "${packages[@]}" >&2 || fail "$client could not provide ${packages[*]}"
npm install --prefix "$folder" --no-save --ignore-scripts --no-audit --no-fund --loglevel=error \
    "$module" >&2 || fail "npm could not get $module"
printf '{"file_format_version": "1.0.0", "ICD": {"library_path": "%s", "api_version": "1.4.0"}}\n' \
    "$folder/conda/lib/libvulkan_lvp.so" >"$folder/lavapipe.json"
echo "${packages[*]} $module" >"$folder/versions"
use "$folder"
