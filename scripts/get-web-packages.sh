#!/usr/bin/env bash
# Usage: get-web-packages.sh bundle|all
# Puts the locked npm packages in web/node_modules, unless they are there: those that bundle the
# panels, or also those of the tests and linters.
set -euo pipefail

fail() {
    echo "gpulap: $*" >&2
    exit 1
}

case ${1:-} in
bundle) dev=--omit=dev ;;
all) dev=--include=dev ;;
*) fail "usage: get-web-packages.sh bundle|all" ;;
esac

cd "$(dirname "$0")/../web"
# Each mark is a copy of the lock file that was installed. npm ci removes both.
for have in "$1" all; do
    [[ ! -f node_modules/.gpulap-$have || $(<"node_modules/.gpulap-$have") != "$(<package-lock.json)" ]] ||
        exit 0
done
command -v npm >/dev/null || fail "please install Node.js 18 or later, with npm"
echo "gpulap: installing npm packages in web/node_modules" >&2
npm ci "$dev" --loglevel=error >&2 || fail "npm could not install them"
cp package-lock.json "node_modules/.gpulap-$1"
