#!/bin/sh
# A write that fails is reported, and leaves the old file whole.
. "$(dirname "$0")/common.sh"
mkdir work
sed 's/, /,/g' "$examples/reduce.ptx" > dense.ptx
is_untouched() {
    cmp dense.ptx work/a.ptx
    [ "$(ls -A work)" = a.ptx ] || fail "a temporary file is left"
}
cp dense.ptx work/a.ptx

exits 2 sh -c 'ulimit -f 1 && exec ptxkit fmt -w work/a.ptx'
holds err "work/a.ptx: not written: File too large"
is_untouched

chmod a-w work/a.ptx
exits 2 ptxkit fmt -w work/a.ptx
holds err "read-only"
is_untouched

if [ -c /dev/full ]; then
    for command in "fmt dense.ptx" "check --format json dense.ptx" "check --help" --version; do
        exits 2 sh -c "ptxkit $command > /dev/full"
        holds err "cannot write the output"
    done
    exits 1 ptxkit as -o /dev/full dense.ptx
    holds err "No space left"
fi

# More than a pipe holds, so the write fails whenever the reader leaves.
{ cat dense.ptx; yes '// padding' | head -n 200000; } > long.ptx
{ ptxkit fmt long.ptx 2> err || echo $? > status; } | true
holds status 2
holds err "Broken pipe"

if ! is_sanitized; then
    yes '// padding' | head -n 3000000 > long.ptx
    exits 2 sh -c 'ulimit -d 16000 && exec ptxkit check --summary -j1 long.ptx dense.ptx'
    holds err "long.ptx: out of memory"
    holds err "1 file checked: 0 errors"
fi
