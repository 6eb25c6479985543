# normalize and diff agree with the machine code that ptxas makes.
. "$(dirname "$0")/common.sh"
[ -n "${PTXAS-}" ] || skip 'set $PTXAS to a ptxas'
need python3
python3 -B "$top_srcdir/testsuite/diff/machine_code.py" "$PTXAS" "$@"
