#!/usr/bin/env bash
# Usage: get-web-packages.sh bundle|all
# Puts the locked npm packages in web/node_modules, unless they are there: those that bundle the
# panels, or also those of the tests and linters.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

[[ ${1:-} == bundle || ${1:-} == all ]] || fail "usage: get-web-packages.sh bundle|all"
cd "$(dirname "$0")/../web"
lock_for "$PWD/node_modules"

# Whoever has the linters keeps them when the lock file changes.
wanted=$1 dev=--omit=dev
[[ ! -d node_modules/eslint ]] || wanted=all
[[ $wanted == bundle ]] || dev=--include=dev

# A copy of the lock file that was installed. npm ci removes it first.
mark=node_modules/.gpulap-$wanted
[[ ! -f $mark || $(<"$mark") != "$(<package-lock.json)" ]] || exit 0
if ! command -v npm >/dev/null || ! node -e 'process.exit(parseInt(process.versions.node) < 18 ? 1 : 0)'; then
    fail "please install Node.js 18 or later, with npm"
fi
say "installing npm packages in web/node_modules"
npm ci "$dev" --loglevel=error >&2 || fail "npm could not install them"
cp package-lock.json "$mark"
