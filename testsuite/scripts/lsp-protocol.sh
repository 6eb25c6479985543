#!/bin/sh
# Speaks the Language Server Protocol to ptxkit lsp.
. "$(dirname "$0")/common.sh"
need python3
timeout 600 python3 -B -m unittest discover -s "$top_srcdir/testsuite/lsp" "$@"
