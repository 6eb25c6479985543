#!/bin/sh
# Runs every NAME.cmd below testsuite/cases, or below the paths given, and compares what it prints
# with NAME.expected. UPDATE=1 rewrites the expected files. By hand it uses build/ptxkit.
: "${top_srcdir:=$(cd "$(dirname "$0")/.." && pwd)}" "${top_builddir:=$top_srcdir/build}"
[ $# -gt 0 ] || set -- "$top_srcdir/testsuite/cases"

scratch=$(mktemp -d) || exit 99
trap 'chmod -R u+rwx "$scratch"; rm -rf "$scratch"' EXIT
mkdir "$scratch/bin" && ln -s "$top_builddir/ptxkit" "$scratch/bin/ptxkit" || exit 99
export PATH="$scratch/bin:$PATH" LC_ALL=C top_srcdir
unset NO_COLOR ARGP_HELP_FMT POSIXLY_CORRECT

find "$@" -name '*.cmd' | sort > "$scratch/list"
count=0 failed=0
while read -r commands; do
    count=$((count + 1))
    expected=${commands%.cmd}.expected
    cp -R "$(dirname "$commands")" "$scratch/$count" && chmod -R u+w "$scratch/$count" || exit 99
    (cd "$scratch/$count" && sh "./${commands##*/}" || echo "exit $?") \
        < /dev/null > "$scratch/actual" 2>&1
    if [ "${UPDATE-}" = 1 ]; then
        cmp -s "$scratch/actual" "$expected" || echo "updated $expected"
        cp "$scratch/actual" "$expected"
    elif ! diff -u "$expected" "$scratch/actual"; then
        echo "FAIL: $commands"
        failed=$((failed + 1))
    fi
done < "$scratch/list"

echo "$((count - failed)) of $count cases pass"
[ "$count" -gt 0 ] && [ "$failed" -eq 0 ]
