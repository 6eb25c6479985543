mkdir project
cp clean.ptx project
printf '__device__ void f(int y) { asm("neg.s32 %%0, %%0" : "+r"(y)); }\n' > project/kernel.cu
printf 'void g() { asm volatile("cpuid"); }\n' > project/host.cpp
: > project/empty.h
echo "> check searches a directory for C++ too"
ptxkit check --summary project
echo "> fmt does not"
ptxkit fmt --check project
echo "> fix"
ptxkit check --fix project
cat project/kernel.cu
echo "> other hosts, but no virtual environment"
mkdir -p hosts/env/lib hosts/.cache
: > hosts/env/pyvenv.cfg
echo 'tl.inline_asm_elementwise("abs.u32 $0, $1;", "=r,r", [x])' | tee hosts/env/lib/a.py hosts/.cache/a.py > hosts/a.py
echo 'asm!("abs.u32 {0}, {0};", inout(reg32) x);' > hosts/b.rs
echo 'asm("membar.gll;"); asm("membar" LEVEL ".u32;");' > hosts/c.impl
sh brief ptxkit check --summary hosts
echo "> -x"
sh brief ptxkit check -x cuda -Wasm-skipped --summary hosts
sh brief ptxkit check -x python - < hosts/a.py
ptxkit check -x fortran hosts
