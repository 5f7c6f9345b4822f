#!/usr/bin/env bash
# Usage: get-yajl.sh FOLDER
# Prints the absolute path of a folder that holds the source of YAJL 2.1.0, for the npm package's
# WebAssembly. The first of these serves:
#   1. the folder in YAJL_SOURCE
#   2. FOLDER, if an earlier run filled it
#   3. the system's source package, through apt, put in FOLDER
# That package has the same fixes as the libyajl that the native command links.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

release=yajl_2.1.0.orig.tar.gz
checksum=3fb73364a5a30efe615046d07e6db9d09fd2b41c763c5f7d3bfb121cd5c5ac5a
advice="Set YAJL_SOURCE to a folder with YAJL 2.1.0's source and your system's patches"

holds_yajl() {
    [[ -s $1/src/yajl_parser.c && -s $1/COPYING ]]
}

# Apt with source lists of its own, so that it needs no root and changes nothing of the system's.
own_apt() {
    apt-get -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$staging/sources" \
        -o Dir::State::Lists="$staging/lists" -o Dir::Cache="$staging/cache" \
        -o APT::Sandbox::User="$(id -un)" "$@" >&2
}

[[ $# == 1 && -n $1 ]] || fail "usage: get-yajl.sh FOLDER"
if [[ -n ${YAJL_SOURCE:-} ]]; then
    holds_yajl "$YAJL_SOURCE" || fail "YAJL_SOURCE ('$YAJL_SOURCE') does not hold YAJL's source"
    use "$YAJL_SOURCE"
fi

folder=${1%/}
[[ $folder == /* ]] || folder=$PWD/$folder
holds_yajl "$folder" || lock_for "$folder"
! holds_yajl "$folder" || use "$folder"
[[ ! -e $folder ]] || fail "$folder is in the way: it does not hold YAJL. Remove it"
command -v apt-get >/dev/null || fail "this is not Debian or Ubuntu. $advice"
command -v dpkg-source >/dev/null || "$(dirname "$0")/install-packages.sh" package

# The folder appears by one rename, so an interrupted run leaves no half of it.
staging=$folder.partial
rm -rf -- "$staging"
mkdir -p -- "$staging"/{sources,lists/partial,cache}
trap 'rm -rf -- "$staging"' EXIT

say "getting YAJL's source package"
eval "$(apt-config shell list Dir::Etc::SourceList/f parts Dir::Etc::SourceParts/d)"
for file in "${list:-}" "${parts:-}"*.{list,sources}; do
    [[ ! -f $file ]] ||
        sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$file" >"$staging/sources/${file##*/}"
done
# One broken source fails the update, though another may have the package.
own_apt update 2>/dev/null || true
(cd "$staging" && own_apt source --download-only yajl) || fail "apt could not provide it. $advice"
[[ -f $staging/$release && $(sha256sum <"$staging/$release") == "$checksum "* ]] ||
    fail "the system's package is not made from YAJL 2.1.0. $advice"
dpkg-source -q --no-check --extract "$staging"/yajl_*.dsc "$staging/source" >&2
mv -- "$staging/source" "$folder"
use "$folder"
