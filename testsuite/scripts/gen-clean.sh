# What gen prints draws no warning, and is in normal form.
. "$(dirname "$0")/common.sh"
sources=$top_srcdir/testsuite/gen

sh "$sources/all-conversions.sh" sm_80 > conversions.ptx
[ "$(grep -c '\.func' conversions.ptx)" -gt 169 ] || fail "conversions are missing"
exits 0 ptxkit check -Wall -Werror conversions.ptx

for name in 2011 attributes device shapes; do
    ptxkit gen "$sources/inputs/$name.ll" > $name.ptx
    ptxkit normalize $name.ptx | cmp - $name.ptx
done
