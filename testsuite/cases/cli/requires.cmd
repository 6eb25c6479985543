module() { printf '// header\r\n.version\t%s // stays\n.target %s\n.address_size 64\n.entry k()\n{\n    .reg .pred %%p;\n    .reg .b32 %%r;\n    .reg .b64 %%d;\n    %s\n}\n' "$@"; }
module 9.0 sm_100a 'elect.sync  _|%p, -1;' > elect.ptx
module 8.0 sm_70 'sub.s16x2 %r, %r, %r;' > accident.ptx
module 9.0 sm_100a 'tcgen05.mma.cta_group::1.kind::mxf4.block_scale [%r], %d, %d, %r, [%r], [%r], %p;' > scaled.ptx
module 8.0 sm_30 'ret;' > plain.ptx
module 2.3 sm_20 'ret;' > old.ptx
ptxkit requires elect.ptx accident.ptx scaled.ptx plain.ptx old.ptx
echo '> JSON'
module 8.0 sm_90 'elect.sync _|%p, -1;' | ptxkit requires --format=json - | tr -d ' \n'; echo
echo '> only the number changes'
cp elect.ptx before.ptx
sh brief ptxkit requires --lower --check elect.ptx old.ptx
ptxkit requires --lower -w elect.ptx
cmp -l before.ptx elect.ptx | wc -l | tr -d ' '
grep version elect.ptx
ptxkit requires --lower old.ptx | cmp - old.ptx
echo '> errors and usage'
cp wide.ptx kept.ptx
sh brief ptxkit requires --lower -w wide.ptx
cmp wide.ptx kept.ptx
sh brief ptxkit requires wide.ptx
sh brief ptxkit requires -w elect.ptx
sh brief ptxkit requires --lower --format=json elect.ptx
sh brief ptxkit check --cuda 12.7 elect.ptx
