#!/bin/sh
# A file as an editor may save it gives the clean file's result, or a message that names the cause.
. "$(dirname "$0")/common.sh"
clean=$examples/saxpy.ptx
ptxkit fmt "$clean" > formatted

is_harmless() {
    exits 0 ptxkit check -Wall saved.ptx
    [ ! -s err ] || fail "$(cat err)"
    exits 0 ptxkit fmt saved.ptx
    cmp "${1-formatted}" out
}
is_named() {
    for command in check fmt; do
        exits 1 ptxkit $command saved.ptx
        holds err "$1"
        [ "$(grep -c error: err)" = 1 ] || fail "$(cat err)"
    done
}

sed 's/$/\r/' "$clean" > saved.ptx && is_harmless
{ printf '\357\273\277'; cat "$clean"; } > saved.ptx && is_harmless
printf %s "$(cat "$clean")" > saved.ptx && is_harmless
{ cat "$clean"; printf '\0'; } > saved.ptx && is_harmless
{ printf '// caf\351\n'; cat "$clean"; } > saved.ptx && is_harmless saved.ptx

tr '\n' '\r' < "$clean" > saved.ptx && is_named "CR alone"
sed 's/, /,\xC2\xA0/g' "$clean" > saved.ptx && is_named "U+00A0"
sed 's/ret;/\x1B[32m&/' "$clean" > saved.ptx && is_named "colour code"
need iconv
for encoding in UTF-16 UTF-16LE UTF-16BE UTF-32; do
    iconv -f UTF-8 -t $encoding "$clean" > saved.ptx && is_named "encoded as UTF-16"
done
