#!/bin/sh
# Packs this build as a wheel, installs that in a new virtual environment, and tests it there.
. "$(dirname "$0")/common.sh"
need python3
! is_sanitized && ! is_musl || skip "Python cannot load this build of the library"
[ -f "$top_builddir/.libs/libptxkit.so" ] || [ -f "$top_builddir/.libs/libptxkit.dylib" ] ||
    skip "the shared library is not built"

export PYTHONDONTWRITEBYTECODE=1
# The system's packages are for NumPy, whose tests are skipped without it.
python3 -m venv --system-site-packages environment > /dev/null 2>&1 || skip "Python's venv is not installed"
exits 0 environment/bin/pip install --no-index --no-cache-dir --no-compile --ignore-installed \
    --config-settings build-dir="$top_builddir" "$top_srcdir"
PATH=$PWD/environment/bin:$PATH EXAMPLES=$examples python -m unittest discover -s "$top_srcdir/testsuite/python"
python3 -c 'import numpy' 2> /dev/null || skip "all passed but the tests that need NumPy"
