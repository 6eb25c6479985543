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
