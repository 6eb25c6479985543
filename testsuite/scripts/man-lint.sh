#!/bin/sh
. "$(dirname "$0")/common.sh"
need mandoc

exits 0 mandoc -Tlint -Wwarning "$top_srcdir/man/ptxkit.1" "$top_srcdir/man/libptxkit.3" \
    "$top_builddir/man/ptxkit-rules.7"
