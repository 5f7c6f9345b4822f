#!/usr/bin/env bash
# Usage: get-web-packages.sh bundle|all
# Puts the locked npm packages in web/node_modules, unless they are there: those that bundle the
# panels, or also those of the tests and linters.
set -euo pipefail

fail() {
    echo "gpulap: $*" >&2
    exit 1
}

[[ ${1:-} == bundle || ${1:-} == all ]] || fail "usage: get-web-packages.sh bundle|all"
cd "$(dirname "$0")/../web"

# Whoever has the linters keeps them when the lock file changes.
wanted=$1 dev=--omit=dev
[[ ! -d node_modules/eslint ]] || wanted=all
[[ $wanted == bundle ]] || dev=--include=dev

# A copy of the lock file that was installed. npm ci removes it first.
mark=node_modules/.gpulap-$wanted
[[ ! -f $mark || $(<"$mark") != "$(<package-lock.json)" ]] || exit 0
command -v npm >/dev/null || fail "please install Node.js 18 or later, with npm"
echo "gpulap: installing npm packages in web/node_modules" >&2
npm ci "$dev" --loglevel=error >&2 || fail "npm could not install them"
cp package-lock.json "$mark"
