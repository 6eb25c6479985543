#!/bin/sh
# Turkish has a decimal comma, its own capital of i, and letters above ASCII. None may show.
. "$(dirname "$0")/common.sh"
need localedef
! is_musl || skip "musl has no such locale"
localedef -i tr_TR -f ISO-8859-9 "$scratch/foreign" || skip "the locale's sources are not installed"

cat > numbers.ptx <<'END'
.version 8.0
.target sm_80
.global .f64 table[] = {1.5, 2.5e-1 * 3.0};
.entry k()
{
    .reg .f32 %f;
    .reg .b16 %h;
    mov.f32 %f, 1.0e60;
    add.f32 %f, %f, 0.75;
    add.s16 %h, %h, 1234567;
}
END
printf '.version 8.0\n.target sm_80\n.entry k() { MIN.s32 caf\351; }\n' > letters.ptx
echo 'void f(int x) { asm("MIN.s32 %0, %0, 1;" : "+r"(x)); }' > ASM.INL
inputs="ASM.INL numbers.ptx letters.ptx $examples/bad/*.ptx"
run_all() {
    "$top_builddir/testsuite/failure/host" $inputs
    for command in "check -Wall" "check --format sarif" fmt normalize "explain min"; do
        ptxkit $command $inputs 2>&1 || echo "exit $?"
    done
}
exits 0 run_all
holds err "a half is 0.5"
holds out "{0d3FF8000000000000, 0d3FE8000000000000}"
mv out plain
export LOCPATH="$scratch" LC_ALL=foreign
exits 0 run_all
holds err "a half is 0,5"
diff plain out
