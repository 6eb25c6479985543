#!/bin/sh
# Each limit of docs/limits.md: at it a file is handled, and one past it is refused by name.
. "$(dirname "$0")/common.sh"
is_sanitized || ulimit -s 256

repeat() { head -c "$2" /dev/zero | tr '\0' "$1"; }
kernel() { printf '.version 8.0\n.target sm_80\n.entry k() {\n.reg .b32 %%r;\n%s\n}\n' "$1" > k.ptx; }
is_handled() { for command in "check -w" fmt normalize; do exits 0 ptxkit $command k.ptx; done; }
is_refused() {
    for command in check fmt normalize cfg; do
        exits 2 ptxkit $command k.ptx
        holds err "$1"
        [ ! -s out ] || fail "$command printed part of a result"
    done
}

kernel "$(repeat { 999)$(repeat } 999)" && is_handled
kernel "$(repeat { 1000)$(repeat } 1000)" && is_refused "line 5: nesting is over the limit of 1000"
kernel "mov.b32 %r, $(repeat '(' 1000)1$(repeat ')' 1000);" && is_handled
kernel "mov.b32 %r, $(repeat '(' 1001)1$(repeat ')' 1001);" && is_refused "nesting"
kernel "mov.b32 %r, $(repeat '~' 100000)1;" && is_refused "nesting"
kernel ".global .b8 a[] = $(repeat { 1001)1$(repeat } 1001);" && is_refused "nesting"

kernel "$(repeat x 1048576):" && is_handled
kernel "$(repeat x 1048577):" && is_refused "the length of a name is over the limit of 1048576"
attributes=$(yes '.attribute(.managed)' | head -n 16)
kernel ".global $attributes .b32 g;" && is_handled
kernel ".global $attributes .attribute(.managed) .b32 g;" && is_refused "attributes is over"
kernel "T: .branchtargets L<4194305>;" && is_refused "NAME<N> stands for is over the limit"
kernel "T: .branchtargets $(repeat x 100000)<1000>;" && is_refused "NAME<N>"

kernel ".reg .b32 %x<2000000000>; mov.b32 %x1999999999, 0;" && is_handled
kernel ".reg .b32 %x<4294967296>;"
exits 1 ptxkit check k.ptx
holds err "does not fit in the 32 bits"

awk 'BEGIN {
    print ".version 8.0\n.target sm_80\n.shared .b8 a[40000], b[40000];\n.func f0() {}"
    for (i = 0; i < 7200; i++) print ".func f" i + 1 "() { call f" i "; }"
    for (i = 0; i < 7200; i++) print ".entry k" i "() { call f7200; }"
}' > k.ptx
exits 2 ptxkit check k.ptx
holds err "shared memory is over the limit of 50000000"

printf '.version 8.0\n.target sm_80\n.entry %s() { ret; }\n' "$(repeat f 100000)" > old.ptx
sed 's/ret;/trap;/' old.ptx > new.ptx
exits 1 ptxkit diff -U0 old.ptx new.ptx
[ "$(wc -c < out)" -lt 2000 ] || fail "a hunk's heading is not cut short"

kernel "$(yes 'mov.b32 %r, 1.0, 2;' | head -n 150)"
exits 1 ptxkit check k.ptx
[ "$(grep -c error: err)" = 100 ] || fail "$(grep -c error: err) errors are shown"
holds err "50 more"

dd if=/dev/null of=k.ptx bs=1 seek=1073741825 2> /dev/null
is_refused "over the limit of 1024 MiB"
