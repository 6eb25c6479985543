#!/bin/sh
# The good kernels are quiet and formatted, and each bad one draws just the rule that it is named for.
. "$(dirname "$0")/common.sh"

exits 0 ptxkit check -Wall "$examples"/*.ptx "$examples"/*.cu
[ ! -s err ] || fail "a good example is not quiet: $(cat err)"
exits 0 ptxkit fmt --check "$examples"

for kernel in "$examples"/bad/*; do
    exits 1 ptxkit check -Werror "$kernel"
    drawn=$(sed -n 's/^.*: error: .* \[\(.*\)\]$/\1/p' err)
    [ "$drawn" = "$(basename "${kernel%.*}")" ] || fail "$kernel draws: $drawn"
done
