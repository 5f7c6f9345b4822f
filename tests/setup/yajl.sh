#!/usr/bin/env bash
# get-yajl.sh takes only the release that it knows, and says what to do where it cannot have it.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"
unset YAJL_SOURCE

refused 'Set YAJL_SOURCE' run_script get-yajl.sh yajl

for program in id sed sha256sum; do
    ln -s "$(type -P $program)" bin/
done
mock apt-config
mock dpkg-source
mock apt-get '[[ $* != *--download-only* ]] || echo another >yajl_2.1.0.orig.tar.gz'
refused 'not made from YAJL 2.1.0' run_script get-yajl.sh yajl
lacks calls dpkg-source
[[ ! -e yajl && ! -e yajl.partial ]] || fail "it left a folder"

mkdir -p given/src
YAJL_SOURCE=given refused "does not hold YAJL's source" run_script get-yajl.sh yajl
echo text | tee given/COPYING >given/src/yajl_parser.c
YAJL_SOURCE=given succeeds run_script get-yajl.sh yajl
has out "$PWD/given"
