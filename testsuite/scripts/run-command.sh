#!/bin/sh
# The command line of ptxkit run: arguments, files, and launches that cannot start.
. "$(dirname "$0")/common.sh"
set -f
copy "$examples/saxpy.ptx" "$examples/reduce.ptx" "$examples/run/missing-barrier.ptx" .
saxpy() { wanted=$1; shift; exits "$wanted" ptxkit run saxpy.ptx --block 32 --arg u32=4 "$@"; }
shows() { [ "$(od -An -v "-t$2" "$1" | xargs)" = "$3" ] || fail "$1 holds $(od -An -v "-t$2" "$1")"; }

saxpy 0 --arg f32=0.5 --arg f32[4]=iota --arg f32[2,2]=1 --save 3=y.bin --save 3=y.npy
shows y.bin f4 "1 1.5 2 2.5"
[ ! -s out ] && [ ! -s err ] || fail "a clean run into a pipe is not silent"
holds y.npy "{'descr': '<f4', 'fortran_order': False, 'shape': (2,2,), }"
[ "$(wc -c < y.npy)" -eq 144 ] || fail "the data of y.npy is not aligned to 64"
saxpy 0 --arg bytes=00000040 --arg f32[4]=@y.npy --arg f32[4]=@y.bin --save 3=z.bin
shows z.bin f4 "3 4.5 6 7.5"

fill() { saxpy 0 --arg f32=0f00000000 --arg "$1" --arg f32[4]=0 --save 2=x.bin; }
fill f16[8]=-2
shows x.bin x2 "c000 c000 c000 c000 c000 c000 c000 c000"
fill bf16x2[4]=iota
shows x.bin x2 "0000 3f80 4000 4040 4080 40a0 40c0 40e0"
fill s64[2]=-3
shows x.bin d8 "-3 -3"
fill f32[4]=random
cp x.bin first.bin
fill f32[4]=random
cmp x.bin first.bin
od -An -v -tf4 x.bin | awk '{ exit !($1 != $2 && $1 * $1 < 1 && $2 * $2 < 1) }' || fail "not random"

refused() { text=$1; shift; saxpy 2 --save 3=none.bin "$@"; holds err "$text"; }
refused "argument 3, counted from 0, is no buffer" --arg f32=1
refused "argument 1 has 8 bytes, and its parameter 4" --arg f64=1 --arg f32[4]=0 --arg f32[4]=0
holds err "2: .u64 x"
refused "takes 4 arguments, not 5" --arg f32=1 --arg f32[4]=0 --arg f32[4]=0 --arg u8=1
for spec in u8=256 s8=128 u32=1.5 f32= f32 pred=1 q32=1 bytes=abc f32[]=0 f32[4]=ones f32[4]x \
    f32[99999999999,99999999999] f32[4]=0,box=4x4 f32[4]=0,box=4,swizzle=7; do
    refused "--arg $spec: " --arg f32=1 --arg "$spec" --arg f32[4]=0
done
refused "y.bin: it holds 16 bytes of data, and its buffer has 20" --arg f32=1 --arg f32[5]=@y.bin --arg f32[4]=0
refused "more than 12 bytes" --arg f32=1 --arg f32[3]=@y.bin --arg f32[4]=0
refused "its elements are '<f4', which is not u32" --arg f32=1 --arg u32[4]=@y.npy --arg f32[4]=0
refused "absent.bin: No such file" --arg f32=1 --arg f32[4]=@absent.bin --arg f32[4]=0
refused "1 to 1024 threads" --block 64,64 --arg f32=1 --arg f32[4]=0 --arg f32[4]=0
refused "multiple of the cluster" --grid 3 --cluster 2 --arg f32=1 --arg f32[4]=0 --arg f32[4]=0
saxpy 1 --arg f32=1 --arg f32[3]=0 --arg f32[4]=0 --save 3=none.bin
[ ! -e none.bin ] || fail "a run that did not end wrote its result"

exits 2 ptxkit run saxpy.ptx reduce.ptx
holds err "    reduce"
exits 0 ptxkit run saxpy.ptx reduce.ptx --kernel reduce --grid 2 --block 256 \
    --arg f32[512]=iota --arg f32[1]=0 --save 1=sum.bin
shows sum.bin f4 130816

exits 2 ptxkit run missing-barrier.ptx --block 32 --arg u32[64]=iota
holds err ".reqntid asks for a block of 64,1,1"
exits 1 ptxkit run missing-barrier.ptx --arg u32[64]=iota
grep -F '[data-race]' err | sed 's|^|examples/run/|' > finding
holds "$top_srcdir/docs/sanitizer.md" "$(cat finding)"
exits 1 ptxkit run missing-barrier.ptx --arg u32[64]=iota --format sarif
holds out '"ruleId": "data-race"'
exits 2 ptxkit run missing-barrier.ptx --arg u32[64]=iota --save 0=no/such/folder
holds err "[data-race]"
sed 's|// bar|bar|' missing-barrier.ptx > mended.ptx
exits 0 ptxkit run mended.ptx --arg u32[64]=iota
