#!/bin/sh
# The example project's own "make check" passes, and fails once its generator is wrong.
. "$(dirname "$0")/common.sh"
need autoreconf automake

copy "$examples"/autotools/* .
exits 0 autoreconf -i
exits 0 ./configure
exits 0 "$MAKE" check
holds out "PASS: fill_f64.ptx"
holds out "PASS: results.sh"

# This one is valid PTX, and only its result is wrong.
sed 's/%index, $2,/%index, 0,/' "$examples/autotools/generate.sh" > generate.sh
exits 0 "$MAKE" clean
exits 2 "$MAKE" check
holds out "PASS: fill_u32.ptx"
holds out "FAIL: results.sh"

sed 's/mad.wide/mad.lo/' "$examples/autotools/generate.sh" > generate.sh
exits 0 "$MAKE" clean
exits 2 "$MAKE" check
holds test-suite.log "[register-width]"
