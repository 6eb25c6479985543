#!/bin/sh
# Launches the kernels of testsuite/run.
. "$(dirname "$0")/common.sh"
need python3
python3 -B -m unittest discover -s "$top_srcdir/testsuite/run" "$@"
