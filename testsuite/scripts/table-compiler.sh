#!/bin/sh
# The table compiler refuses a form that does not say what it does.
. "$(dirname "$0")/common.sh"

compile() {
    printf 'instruction "A test."\n%s\n' "$1" > test.isa
    "$top_builddir/src/isa/compile-table" words.h table.c test.isa
}
refuses() {
    exits 1 compile "$1"
    holds err "$2"
}

exits 0 compile ' form (add sub) .u32 does (add sub) operands w:.u32, r:.u32 as value'
exits 0 compile ' does unsupported "why" form tex'
refuses ' form add .u32' "the form needs 'does ACTION'"
refuses ' form add {.sat} when .sat : does add' "with no condition"
refuses ' form add does nothing' "expected one of the actions"
refuses ' form tex does unsupported' "expected a string"
refuses ' form (add sub mul) does (add sub)' "one for each opcode"
refuses ' form add does add operands r:.u32 as nobody' "expected one of the roles"
refuses ' form add does add operands rw:.u32' "needs 'as' and a role"
