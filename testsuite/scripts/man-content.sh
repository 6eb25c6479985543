#!/bin/sh
# The pages name every command, option, function and rule, and their examples print what they show.
. "$(dirname "$0")/common.sh"

plain() { sed -e 's/\\-/-/g' -e "s/\\\\(aq/'/g" -e 's/\\&//g' -e 's/\\e/\\/g' "$1"; }
plain "$top_srcdir/man/ptxkit.1" > command
plain "$top_builddir/man/ptxkit-rules.7" > rules

for name in $(ptxkit --help | awk '/^  [a-z]/ { print $1 }'); do
    holds command ".SS $name"
    exits 0 ptxkit "$name" --help
    for option in $(grep -o -e '--[a-z][a-z-]*' out); do holds command "$option"; done
done
for name in $(ptxkit explain | awk '/^  / { print $1 }'); do holds rules ".SS $name"; done
for name in $(grep -o 'ptxkit_[a-z_]*(' "$top_srcdir/src/api/ptxkit.h" | tr -d '('); do
    holds "$top_srcdir/man/libptxkit.3" "\\fB$name\\fP"
done

sed -n '/^\.EX/,/^\.EE/p' command | grep -v '^\.E[XE]' > shown
copy "$examples" examples
sed -n 's/^\$ //p' shown | while IFS= read -r line; do
    printf '$ %s\n' "$line"
    (cd examples && sh -c "$line" < /dev/null 2>&1) || true
done > actual
[ -s actual ] || fail "the page has no examples"
diff -u shown actual
