#!/usr/bin/env bash
# Usage: manual.sh GPULAP OUTPUT
# Makes the manual page from the command's own help, so that the two cannot differ.
set -euo pipefail
gpulap=$1

verbatim() {
    echo .nf
    sed -e 's/\\/\\e/g; s/-/\\-/g; s/^[.]/\\\&./' -e "s/'/\\\\(aq/g"
    echo .fi
}

{
    cat <<END
.TH GPULAP 1 "" "$("$gpulap" --version)" "User Commands"
.SH NAME
gpulap \- time WebGPU work, pass by pass
.SH SYNOPSIS
END
    "$gpulap" --help | verbatim
    echo .SH COMMANDS
    for command in $("$gpulap" --help | sed -n 's/^  \([a-z]\{1,\}\)  .*/\1/p'); do
        echo ".SS gpulap $command"
        "$gpulap" "$command" --help | verbatim
    done
    cat <<'END'
.SH EXIT STATUS
0 for success, 1 for a failure, 2 for bad usage, 3 if a regression is found, and 4 if a gate is undecided.
.BR record " and " run
pass on their program's.
.SH SEE ALSO
The manual, in
.I share/doc/gpulap
under the same prefix.
END
} >"$2"
