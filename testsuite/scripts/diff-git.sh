#!/bin/sh
# The recipe in docs/normalize.md works as printed.
. "$(dirname "$0")/common.sh"
need git

git init -q .
sed -n '/^```sh/,/^```$/p' "$top_srcdir/docs/normalize.md" | grep -v '^```' | sh -e
copy "$top_srcdir/testsuite/cases/normalize/old.ptx" k.ptx
git add k.ptx
sed 's/@%p3/@!%p3/' "$top_srcdir/testsuite/cases/normalize/new.ptx" > k.ptx
exits 0 git diff k.ptx
holds out '+    @!%p3 bra'
lacks out '+    ld.global'
exits 0 git diff --cached
holds out '+.version 8.0'
