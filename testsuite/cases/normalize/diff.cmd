edited() { echo "-- $1"; sed "$1" new.ptx | ptxkit diff -U1 old.ptx -; echo "status $?"; }
edited ''
edited 's/%r6, %r6, %r5/%r6, %r5, %r6/'
edited 's/@%p3/@!%p3/'
edited 's/^$L__unused:/bar.sync 0;/'
edited 's/scratch\[8\]/scratch[16]/'
edited 's/gone/come/'
edited '/ld.param.b32/d; s/^$L__unused:/ld.param.b32 %r4, [k_1];/'
edited 's/sub.f32/sub.f33/'
ptxkit diff --color=always -U0 old.ptx lineinfo.ptx | sed -n 3,5p | cat -v
sed 's/.loc 1 2 3$/& .loc 1 4 4/' lineinfo.ptx | ptxkit diff --strip-debug lineinfo.ptx -
echo "-- two labels of one name"
header='.version 8.0\n.target sm_80\n.global .b32 g;\n.entry k() { .global .u64 t = g; .reg .pred p;\n'
printf "$header"'{ @p bra L; brkpt; L: }\ntrap;\nL: ret; }\n' > inner.ptx
printf "$header"'@p bra L; { brkpt; L: }\ntrap;\nL: ret; }\n' > outer.ptx
ptxkit diff inner.ptx outer.ptx > /dev/null; echo "status $?"
for name in inner outer; do
    { sed 's/.global .u64 t = g;//' $name.ptx; echo '.section .debug_info { .b64 L }'; } > $name-named.ptx
done
ptxkit diff inner-named.ptx outer-named.ptx > /dev/null; echo "status $?"
ptxkit normalize inner-named.ptx | ptxkit diff inner-named.ptx -; echo "status $?"
echo "-- a label before a pragma"
sed 's/.global .u64 t = g;//; s/^trap;/.pragma "nounroll";/' inner.ptx > bare.ptx
sed 's/^.pragma/trap; &/' bare.ptx > later.ptx
sed 's/^trap;/& unused:/' later.ptx > labelled.ptx
ptxkit diff -U0 later.ptx labelled.ptx | tail -n 1
ptxkit normalize --strip-debug labelled.ptx | grep -B1 pragma
echo "-- control bytes"
printf '.version 8.0\n.target sm_80\n.file 1 "a\033[31m"\n' > escape.ptx
sed '$d' escape.ptx | ptxkit diff -U0 - escape.ptx | tail -n 1
