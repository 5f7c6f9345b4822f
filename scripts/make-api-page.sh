#!/usr/bin/env bash
# Prints docs/reference/api.md, which is made from the public headers.
set -euo pipefail
export LC_ALL=C
cd "$(dirname "$0")/.."

cat <<'END'
# API reference

`scripts/make-api-page.sh` makes this page from the headers, which also describe each struct's members.
Every time is in nanoseconds. Functions that end in `_sized` are left out: call the ones that wrap them.
END

# A paragraph of a header is a comment and the declarations that it describes.
awk '
    function squeeze(text) {
        gsub(/[ \n]+/, " ", text)
        gsub(/^ | $/, "", text)
        return text
    }
    function prose(comment) {
        gsub(/^\/\* |\*\/$/, "", comment)
        gsub(/\n \*( |$)/, "\n", comment)
        gsub(/\n \*\n/, "\n\n", comment)
        gsub(/[*<|]/, "\\\\&", comment)
        gsub(/(gpulap|GPULAP)[_\/][A-Za-z0-9_]+(\.h)?/, "`&`", comment)
        return comment
    }
    function take_comment(   comment) {
        if (substr($0, 1, 2) != "/*") return ""
        comment = substr($0, 1, index($0, "*/") + 1)
        $0 = substr($0, length(comment) + 2)
        return prose(comment)
    }
    function declarations(text,   found, all) {
        while (match(text, /(^|\n)(GPULAP_API|static inline|template)[^;{]*|(^|\n)typedef (struct|enum) [a-z_]+/)) {
            found = squeeze(substr(text, RSTART, RLENGTH))
            text = substr(text, RSTART + RLENGTH)
            sub(/^(GPULAP_API|static inline|typedef) /, "", found)
            sub(/\* gpulap/, "*gpulap", found)
            if (found !~ /_sized\(/) all = all (all ? "<br>" : "") "`" found "`"
        }
        return all
    }
    BEGIN { RS = "" }
    FNR == 1 {
        about = take_comment()
        sub(/ +$/, "", about)
        printf "\n## [%s](../../%s)\n\n%s\n\n", substr(FILENAME, 9), FILENAME, about
        print "| Declaration | Notes |\n|---|---|"
    }
    FNR > 1 {
        while ($0 != "") {
            notes = squeeze(take_comment())
            length_of_group = match($0, /\n\/\*/) ? RSTART : length($0)
            declared = declarations(substr($0, 1, length_of_group))
            $0 = substr($0, length_of_group + 1)
            if (declared) print "| " declared " | " notes (notes ? " |" : "|")
        }
    }
' include/gpulap/*.h
