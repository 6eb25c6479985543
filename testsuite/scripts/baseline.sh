#!/bin/sh
. "$(dirname "$0")/common.sh"

kernel() { printf '.entry %s()\n{\n.reg .b32 %%r;\n.reg .b64 %%rd;\nmov.b64 %%rd, 0;\n%s\n}\n' "$@"; }
module() { printf '.version 8.0\n.target sm_80\n.address_size 64\n'; }
wrong='add.s32 %r, %rd, 1;'
reports() { [ "$(grep -c ': error: ' err)" = "$1" ] || { cat err >&2; fail "not $1 errors"; }; }

mkdir src
{ module; kernel a "$wrong"; kernel b "$wrong"; } > src/k.ptx
exits 0 ptxkit check --write-baseline known.json src
[ ! -s err ] || fail "--write-baseline reported something"
holds known.json '"version": 1'
holds known.json '"file": "src/k.ptx"'
# Users keep these files, so the way that a fingerprint is made must not drift.
holds known.json '"fingerprint": "c1495e5f099e12ca:1"'
exits 0 ptxkit check --summary --baseline known.json src
holds err "0 errors, 0 warnings, and 2 in the baseline"
for format in json sarif; do
    exits 1 ptxkit check --format $format src
    holds out '"c1495e5f099e12ca:1"'
    exits 0 ptxkit check --format $format --baseline known.json src
    lacks out register-width
done

echo "> the same file by other names"
exits 0 ptxkit check --baseline known.json ./src//k.ptx "$PWD/src/../src/k.ptx"
(cd src && exits 0 ptxkit check --baseline ../known.json .)
cp src/k.ptx other.ptx
exits 1 ptxkit check --baseline known.json other.ptx
printf '\357\273\277' | cat - known.json | sed 's/$/\r/' > windows.json
exits 0 ptxkit check --baseline windows.json src

echo "> moved, laid out anew and commented"
{ module; echo; kernel b "$wrong // later"; kernel a "mov.b32 %r, 0; add.s32  %r,%rd,1 ;"; } |
    sed 's/$/\r/' > src/k.ptx
exits 0 ptxkit check --baseline known.json src
ptxkit fmt -w src
exits 0 ptxkit check --baseline known.json src

echo "> what is new"
{ module; kernel new "$wrong"; kernel a "$wrong"; kernel b "$wrong $wrong"; } > src/k.ptx
exits 1 ptxkit check --baseline known.json src
reports 2
holds err k.ptx:9:
holds err k.ptx:23:33:

echo "> past the cap"
many=$(yes "$wrong" | head -n 150)
{ module; kernel a "$many"; } > src/k.ptx
exits 0 ptxkit check --write-baseline known.json src
kernel b "$wrong $wrong $wrong" >> src/k.ptx
exits 1 ptxkit check --max-shown 2 --baseline known.json src
reports 2
holds err "1 more error not shown"

echo "> nothing is lost"
cp known.json before.json
exits 2 ptxkit check --write-baseline known.json src missing.ptx
cmp known.json before.json
cp other.ptx before.ptx
exits 2 ptxkit check --write-baseline other.ptx src
cmp other.ptx before.ptx

echo "> not a baseline"
refuses() {
    printf '%s' "$1" > bad.json
    exits 2 ptxkit check --baseline bad.json src
    holds err "$2"
}
refuses '' "not a baseline"
refuses '<<<<<<< HEAD' "not a baseline: line 1"
refuses '[]' "not a baseline"
refuses '{"version": 2}' "needs a newer ptxkit"
refuses '{"version": 1, "findings": [{"file": 3}]}' "finding 1 is damaged"
exits 2 ptxkit check --baseline absent.json src
exits 2 ptxkit check --baseline src src
holds err "Is a directory"
