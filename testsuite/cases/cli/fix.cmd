sed 's/ret;/mov.u32 %r, 1\n    ret/' clean.ptx > broken.ptx
chmod 640 broken.ptx
ptxkit check --fix - < broken.ptx 2> /dev/null > piped.ptx
sh brief ptxkit check --fix broken.ptx
tail -n 3 broken.ptx
cmp piped.ptx broken.ptx && stat -c %a broken.ptx
echo "> guesses and warnings change nothing"
sed 's/ret;/rett;/' clean.ptx > guess.ptx
before=$(cat guess.ptx unset.ptx wide.ptx)
sh brief ptxkit check --fix -Werror guess.ptx unset.ptx wide.ptx
[ "$before" = "$(cat guess.ptx unset.ptx wide.ptx)" ]
echo "> each edit is listed, and --diff only shows them"
sed 's/ret;/mul.s32.lo %r, %r, 3\n    ret;;/' clean.ptx > three.ptx
ptxkit check --fix --diff three.ptx 2> /dev/null || echo "status $?"
ptxkit check --fix three.ptx
ptxkit check --diff three.ptx 2>&1 | sed -n 1p
echo "> the other errors do not stop a fix"
sed 's/ret;/mov.u32 %r, 1\n    rett;/; s/rett;/add.s32 %r, %r;/' clean.ptx > mixed.ptx
sh brief ptxkit check --fix mixed.ptx
echo "> what has a second reading stays"
stays() {
    cp "$1" before
    ptxkit check --fix "$1" > /dev/null 2>&1
    cmp "$1" before
}
for slip in '; mov.u32 %r, 2;' 'mov.u32 %r, 2; ; next row' 'mov.u32 %r, 2 ; exit' ';' \
    '.reg .b32 a\n b;' 'bra exit;\nexit' 'add.s32 %r,\n %r' '.reg .s4 n;' '.global .bf16 h = 1;'; do
    sed "s/ret;/$slip\n    ret;/" clean.ptx > slip.ptx
    stays slip.ptx
done
printf '.version 8.0\n.target sm_80\n.global .u32 n = 12' > cut.ptx
stays cut.ptx
printf '.version "01.01"\n.func f() {\nret\n}\n' > other.ptx
stays other.ptx
printf '; ModuleID = 1\ndefine void @k() {\n  ret void\n}\n' > ir.ptx
stays ir.ptx
printf '%s\n' '__device__ void f() { asm("{ .reg .u32 t; mov.u32 t, %%laneid; }" ::: "memory"); }' > clang.cu
stays clang.cu
echo "> other tools' text is named"
printf '\nFatbin ptx code:\n================\narch = sm_80\n' | cat - clean.ptx > listing.ptx
ptxkit check listing.ptx ir.ptx 2>&1 | grep -e error: -e help:
