ptxkit explain unknown-instruction
ptxkit explain | grep -e '^[A-Z]' -e '^  undefined-predicate ' | cut -c1-36 | sed 's/^\(  [^ ]*\).*/\1/'
ptxkit explain selp | grep -c '^  selp '
for name in registr-width shlf.sync ldd.global.f32 mismatch-of-nothing; do ptxkit explain $name; done
