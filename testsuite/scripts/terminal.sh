#!/bin/sh
# What differs on a terminal: colour, the summary, progress, and control bytes in emitted text.
. "$(dirname "$0")/common.sh"
need script
export TERM=xterm SHELL=/bin/sh
script -qec true /dev/null < /dev/null > /dev/null 2>&1 || skip "script cannot open a terminal"
on_terminal() { exits "$1" script -qec "$2" /dev/null < /dev/null; }
escape=$(printf '\033')
copy "$examples/saxpy.ptx" "$examples/bad/b8-use.ptx" .

on_terminal 1 "ptxkit check ."
holds out "$escape[1;31merror: "
holds out "2 files checked: 1 error, 0 warnings"
for plain in "NO_COLOR=1 ptxkit check" "TERM=dumb ptxkit check" "ptxkit check --color=never"; do
    on_terminal 1 "$plain b8-use.ptx"
    lacks out "$escape"
done

on_terminal 2 "ptxkit check"
holds out "no input"

printf '// %s[2J\n' "$escape" >> saxpy.ptx
on_terminal 0 "ptxkit fmt saxpy.ptx"
holds out '// \x1B[2J'
exits 0 ptxkit fmt saxpy.ptx
holds out "// $escape[2J"

sed "s/, /,/" b8-use.ptx > "$escape[2J.ptx"
for command in check "check --format github" "fmt --diff" normalize cfg "diff saxpy.ptx" explain; do
    NO_COLOR=1 script -qec "ptxkit $command ?[[]2J.ptx" /dev/null < /dev/null > out || true
    lacks out "$escape"
    holds out '[2J.ptx'
done

on_terminal 0 "ptxkit run saxpy.ptx --block 32 --arg u32=9 --arg f32=2 --arg 'f32[9]=iota' --arg 'f32[9]=1'"
holds out "argument 3, f32[9]: 1 3 5 7 9 11 13 15 ..."
lacks out "argument 2"

# A file that arrives late makes the run a long one.
on_terminal 0 "{ sleep 2; cat saxpy.ptx; } | ptxkit check -j1 - saxpy.ptx"
holds out "1 of 2 files"
