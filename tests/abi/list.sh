#!/usr/bin/env bash
# Usage: list.sh INCLUDE_FOLDER WEBGPU_HEADERS
# Prints a line for each fact that a compiled program relies on, on a 64-bit system.
set -euo pipefail
export LC_ALL=C

flags=(-std=c11 -I "$1" -isystem "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
(cd "$1" && printf '#include <%s>\n' stdio.h gpulap/*.h) >"$scratch/all.c"

{
    cat "$scratch/all.c"
    echo 'int main(void) {'
    clang "${flags[@]}" -fsyntax-only -Xclang -ast-dump=json "$scratch/all.c" | jq -r '
        def shown: .type.qualType | gsub("\\(unnamed[^)]*\\)"; "unnamed");
        .inner[] | .name as $name |
        if .kind == "EnumDecl" then
            .inner[] | select(.name // "" | startswith("GPULAP_")) |
            "printf(\"value \(.name) %lld\\n\", (long long)\(.name));"
        elif $name // "" | startswith("gpulap_") | not then empty
        elif .kind == "FunctionDecl" then "puts(\"function \($name) \(shown)\");"
        elif .kind == "TypedefDecl" then "puts(\"type \($name) \(shown)\");"
        elif .completeDefinition then
            "printf(\"size \($name) %zu\\n\", sizeof(struct \($name)));",
            (.inner[] | select(.kind == "FieldDecl") |
                "printf(\"member \($name).\(.name) at %zu \(shown)\\n\", offsetof(struct \($name), \(.name)));")
        else empty end'
    echo '}'
} >"$scratch/list.c"
clang "${flags[@]}" -o "$scratch/list" "$scratch/list.c"

{
    "$scratch/list"
    clang "${flags[@]}" -dM -E "$scratch/all.c" |
        sed -En '/GPULAP_(VERSION|API)/d; s/^#define (GPULAP_\S+ .+)/macro \1/p'
} | sort -u
