#!/bin/sh
# The TMA example hangs with the diagnostic that the manual shows, and the right box mends it.
. "$(dirname "$0")/common.sh"
set -f
copy "$examples/run/hanging-tma.ptx" .

exits 1 ptxkit run hanging-tma.ptx --arg f32[64,32]=1,box=32x32 --arg f32[32]
holds err "waits for 8192 bytes, and 4096 came"
grep '^hanging-tma.ptx:' err > lines
while read -r line; do
    holds "$top_srcdir/docs/tensor.md" "$line"
done < lines

exits 0 ptxkit run hanging-tma.ptx --arg f32[64,32]=1,box=64x32 --arg f32[32] --save 1=sums
[ "$(od -An -v -tf4 sums | xargs -n1 | uniq)" = 64 ] || fail "the sums are $(od -An -tf4 sums)"
