#!/bin/sh
# SARIF_SCHEMA names a copy of OASIS's sarif-schema-2.1.0.json.
. "$(dirname "$0")/common.sh"
[ -f "${SARIF_SCHEMA-}" ] || skip "SARIF_SCHEMA is not set"
for python in python3 /usr/bin/python3 ""; do
    [ -n "$python" ] || skip "Python's jsonschema is not installed"
    "$python" -c 'import jsonschema' 2> /dev/null && break
done

validate() {
    "$python" -c 'import json, jsonschema, sys
jsonschema.validate(json.load(open("out")), json.load(open(sys.argv[1], encoding="utf-8")),
                    format_checker=jsonschema.FormatChecker())' "$SARIF_SCHEMA"
}
sed 's/mov.u32/move.u32/' "$examples/saxpy.ptx" > "$(printf 'odd "name" \377#.ptx')"
exits 1 ptxkit check -Wall --format sarif . "$examples" "$top_srcdir/testsuite/expect"
holds out '"fixes"'
holds out '"relatedLocations"'
validate
exits 0 ptxkit check --format sarif "$examples/saxpy.ptx"
validate
exits 2 ptxkit check --format sarif missing.ptx
validate
