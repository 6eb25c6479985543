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
