#!/bin/sh
# On the same IR compiled by llc 14 and llc 22, diff prints at most a fifth as many lines, context
# and headers included, as diff -u marks as changed.
. "$(dirname "$0")/common.sh"
need clang-14 llvm-extract-14 llc-14 llc-22

clang-14 --target=nvptx64 -march=sm_80 -O2 -fno-math-errno -S -emit-llvm \
    "$top_srcdir/testsuite/diff/kernels.c" -o all.ll
kernels=0 textual=0 printed=0 changed=0
for name in $(sed -n 's/^define.*@\([a-z_]*\)(.*/\1/p' all.ll); do
    llvm-extract-14 -S -func="$name" all.ll | sed 's/^define dso_local/define ptx_kernel/' > one.ll
    for version in 14 22; do llc-$version -mcpu=sm_80 -mattr=+ptx70 one.ll -o $version.ptx; done
    ptxkit diff 14.ptx 22.ptx > out || [ $? = 1 ] || fail "diff failed on $name"
    kernels=$((kernels + 1))
    textual=$((textual + $(diff -u 14.ptx 22.ptx | awk 'NR > 2 && /^[+-]/' | wc -l)))
    changed=$((changed + $(awk 'NR > 2 && /^[+-]/' out | wc -l)))
    printed=$((printed + $(wc -l < out)))
done
echo "$kernels kernels: diff -u marks $textual lines; ptxkit diff marks $changed and prints $printed"
[ "$kernels" = 20 ] && [ "$changed" -gt 0 ] && [ $((5 * printed)) -le "$textual" ]
