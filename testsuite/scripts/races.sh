#!/bin/sh
# Every parallel path, for `make races`, which builds the programs with ThreadSanitizer.
. "$(dirname "$0")/common.sh"
export TSAN_OPTIONS="halt_on_error=1 exitcode=66"
mkdir inputs
find "$top_srcdir/testsuite" "$examples" -name '*.ptx' -exec sed '$a// -----' {} \; |
    awk -v directory=inputs -f "$top_srcdir/testsuite/fuzz/seeds.awk"
for file in inputs/*; do mv "$file" "$file.ptx"; done
find "$top_srcdir/testsuite" "$examples" -name '*.cu' -exec cp -f {} inputs \;

exits 0 "$top_builddir/host" inputs/*
exits 0 "$top_builddir/relay"
for command in "check -Wall" "check --format json" "check --format sarif" "fmt --diff" "normalize --check"; do
    exits 1 ptxkit $command -j1 inputs
    cat out err > alone
    exits 1 ptxkit $command -j4 inputs
    cat out err | cmp alone -
done
# One large file has its analyses on a second thread.
awk 'BEGIN { print ".version 8.0\n.target sm_80"; for (i = 0; i < 1200; i++) {
    printf ".func f%d();\n.entry k%d() { .reg .b32 a, b; call f%d; add.s32 a, b, 1; }\n", i, i, i
    printf ".func f%d() { ret%s; } //%1000s\n", i, i % 50 ? "" : ",", "" } }' > large.ptx
exits 1 ptxkit check -Wall -j1 large.ptx
mv err alone
exits 1 ptxkit check -Wall -j2 large.ptx
cmp alone err
exits 1 ptxkit check --fix -j4 inputs
exits 1 ptxkit fmt -w -j4 inputs
echo "no race in $(ls inputs | wc -l) files"
