#!/bin/sh
# The command when an allocation fails, the disk fills, or it is killed while it writes.
. "$(dirname "$0")/common.sh"
! is_sanitized || skip "a sanitizer has its own malloc"
$CC -D_GNU_SOURCE -shared -fPIC -Wl,-z,defs "$top_srcdir/testsuite/failure/faults.c" -o faults.so ||
    skip "this needs glibc"
with_fault() { fault=$1 && shift && FAULT=$fault LD_PRELOAD=$scratch/faults.so ptxkit "$@"; }
mkdir work
sed 's/, /,/g' "$examples/reduce.ptx" > dense.ptx

for writer in "fmt -w" "normalize -w"; do
    cp dense.ptx work/a.ptx
    exits 2 with_fault full $writer work/a.ptx
    holds err "No space left"
    cmp dense.ptx work/a.ptx
    [ "$(ls -A work)" = a.ptx ] || fail "a temporary file is left"
    exits 137 with_fault kill $writer work/a.ptx
    cmp dense.ptx work/a.ptx
    rm work/.ptxkit-*
done

# Each run either gives the usual result, or says that memory ran out and leaves the file alone.
survives() {
    cp dense.ptx work/a.ptx
    usual=0 count=0
    ptxkit "$@" > usual.out 2> usual.err || usual=$?
    cp work/a.ptx usual.ptx
    : > reached
    while rm reached 2> /dev/null; do
        count=$((count + 1)) status=0
        cp dense.ptx work/a.ptx
        with_fault $count "$@" > out 2> err || status=$?
        if [ $status = 2 ] && grep -q -i memory err; then
            cmp dense.ptx work/a.ptx
        elif [ $status != $usual ] || ! cmp usual.out out || ! cmp usual.ptx work/a.ptx; then
            fail "$* exits $status when allocation $count fails: $(cat err)"
        fi
    done
    [ $count -gt 10 ] || fail "no allocation of $* was reached"
}
survives fmt -w work/a.ptx
survives check -j1 --format sarif "$examples/bad/register-width.ptx"
survives diff dense.ptx "$examples/saxpy.ptx"
survives cfg work/a.ptx
printf 'define i32 @f(i32 %%a) {\n%%b = add i32 %%a, 1\nret i32 %%b\n}\n' > f.ll
survives gen f.ll
