# ptxas assembles what gen writes.
. "$(dirname "$0")/common.sh"
[ -n "${PTXAS-}" ] || skip 'set $PTXAS to a ptxas'
sources=$top_srcdir/testsuite/gen

assemble() { exits 0 "$PTXAS" -c -O0 -arch="$1" -o /dev/null "$2"; }

for arch in sm_75 sm_80 sm_90; do
    sh "$sources/all-conversions.sh" $arch > conversions.ptx
    assemble $arch conversions.ptx
done

cp "$sources"/inputs/*.ll .
if [ -x "$top_builddir/testsuite/gen/operations" ]; then
    "$top_builddir/testsuite/gen/operations" --print > operations.ll
fi
for name in integers reals memory; do
    command -v "${CLANG:=clang-22}" > /dev/null || break
    "$CLANG" --target=nvptx64 -march=sm_80 -O2 -ffreestanding -fno-math-errno -nogpulib -w \
        -S -emit-llvm "$sources/inputs/$name.c"
done
for ir in *.ll; do
    ptxkit gen --arch sm_80 "$ir" > "$ir.ptx"
    assemble sm_80 "$ir.ptx"
done
