ptxkit explain unknown-instruction
ptxkit explain | grep -e '^[A-Z]' -e '^  undefined-predicate ' | cut -c1-36 | sed 's/^\(  [^ ]*\).*/\1/'
ptxkit explain selp | grep -c '^  selp '
ptxkit explain mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 mbarrier.arrive.shared.b64 mul.lo %laneid .reqntid
for name in registr-width shlf.sync ldd.global.f32 mismatch-of-nothing; do ptxkit explain $name; done
