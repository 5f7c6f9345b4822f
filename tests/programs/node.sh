#!/usr/bin/env bash
# Node.js with its webgpu module, which has Dawn built in and finishes by polling.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

on_new_lavapipe
node=(node "$rounds" 6 "$PROGRAMS/node_modules/webgpu/index.js")

unchanged -- "${node[@]}" use_user_defined_labels_in_backend
six_rounds
holds 'tally(.kind == "group") == {round: 6}'

# By default Dawn gives every kernel one name, and the command says what would change that.
unchanged -- "${node[@]}"
frames 6 wait
holds '[passes[]] == [6, 6]'
has err use_user_defined_labels_in_backend
jq '[.scopes[] | select(.kind == "compute").name] | sort' report.json >names
record -- "${node[@]}"
holds "(passes | keys) == $(<names)"

adds_no_message "${node[@]}"
