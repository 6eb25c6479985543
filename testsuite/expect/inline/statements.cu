// Names and braces that pass from one statement to another.
__device__ unsigned counter;
__device__ void early(int y) { asm volatile("selp.b32 %0, 1, 0, later;" : "=r"(y)); }
__global__ void shared(int x, int y)
{
    asm volatile(".reg .b32 t, many<4>; .reg .pred later;");
    asm volatile("neg.s32 t, %0;" :: "r"(x));
    asm volatile("add.s32 %0, t, many3;" : "=r"(y));
    asm volatile("add.s64 %0, t, 1;" : "=l"(z));   // error: register-width "'t'"
    asm volatile("add.s32 %0, t, many4;" : "=r"(y)); // error: asm-undeclared-name
    asm volatile("{ .reg .pred p;");
    asm volatile("setp.eq.s32 p, %0, 0; @p bra done;" :: "r"(x));
    asm volatile("{ .reg .b32 inner; } done: }");
    asm volatile("neg.s32 %0, inner;" : "=r"(y));  // error: asm-undeclared-name
    asm volatile("neg.s32 %0, x;" : "=r"(y));      // error: asm-undeclared-name "as an operand"
    asm volatile("mov.u64 %0, counter;" : "=l"(z));
    asm volatile(".reg .b32 " HIDDEN ", hidden2;");
    asm volatile("neg.s32 %0, hidden2;" : "=r"(y));
    asm volatile("mov.u32 %0, %%laneidd;" : "=r"(y)); // error: asm-undeclared-name "'%laneid'"
}

// -----
__device__ void unclosed() { asm("{ neg.s32 %0, %0;" : "+r"(y)); } // error: asm-braces "closes"
// -----
__device__ void unopened() { asm("neg.s32 %0, %0; }" : "+r"(y)); } // error: asm-braces "opens"

// -----
__device__ void copied(int x, int y)
{
    asm(".reg .b32 a, b; not.b32 a, %1; neg.s32 %0, a;" : "=r"(y) : "r"(x)); // warning: asm-unscoped-name "'a'"
    asm volatile("again: bra again;");           // warning: asm-unscoped-name "the label"
    asm volatile(".reg .b32 c;");                // warning: asm-unscoped-name
    asm volatile("{ inside: bra inside; }");
    asm volatile("unique%=: not.b32 %0, %0; bra unique%=;" : "+r"(y));
    asm("{ .reg .b32 %%r1; not.b32 %%r1, %1; neg.s32 %0, %%r1; }" : "=r"(y) : "r"(x)); // warning: asm-name-capture
    asm("{ .reg .b32 %%r<3>; not.b32 %%r1, %1; neg.s32 %0, %%r1; }" : "=r"(y) : "r"(x)); // warning: asm-name-capture
    asm("{ .reg .b64 %%rd1; cvt.u64.u32 %%rd1, %1; popc.b64 %0, %%rd1; }" : "=r"(y) : "r"(x));
    asm("{ .reg .b32 r1; not.b32 r1, %1; neg.s32 %0, r1; }" : "=r"(y) : "r"(x));
    asm("neg.s32 %0, %%r7;" : "=r"(y));          // warning: asm-name-capture "is not declared"
}

// -----
// flags: -Wall
__device__ void carries()
{
    asm("add.cc.u32 %0, %0, %1;" : "+r"(low) : "r"(x));
    asm("addc.u32 %0, %0, 0;" : "+r"(high));          // warning: asm-carry
    asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(low) : "r"(x));
    asm volatile("addc.u32 %0, %0, 0;" : "+r"(high)); // warning: asm-volatile-carry
    asm("add.cc.u32 %0, %0, %2; addc.u32 %1, %1, 0;" : "+r"(low), "+r"(high) : "r"(x));
}

__device__ void effects()
{
    asm("mov.u64 %0, %%clock64;" : "=l"(t));          // warning: asm-missing-volatile "%clock64"
    asm("mov.u32 %0, %%tid.x;" : "=r"(y));
    asm("activemask.b32 %0;" : "=r"(y));              // warning: asm-missing-volatile
    asm("atom.add.u32 %0, [%1], 1;" : "=r"(y) : "l"(p) : "memory"); // warning: asm-missing-volatile
    asm("ld.volatile.u32 %0, [%1];" : "=r"(y) : "l"(p) : "memory"); // warning: asm-missing-volatile
    asm("ld.u32 %0, [%1];" : "=r"(y) : "l"(p) : "memory");
    asm("st.u32 [%0], 1;" :: "l"(p) : "memory");
    asm volatile("st.u32 [%0], 1;" :: "l"(p));
    asm volatile("ld.u32 %0, [%1];" : "=r"(y) : "l"(p));
    asm volatile("fence.sc.gpu;");                    // warning: asm-missing-clobber "orders"
    asm("ld.u32 %0, [%1];" : "=r"(y) : "l"(p));       // warning: asm-missing-volatile
    asm volatile("cp.async.wait_all;");               // warning: asm-missing-clobber
    asm("ld.global.nc.u32 %0, [%1];" : "=r"(y) : "l"(p));
    asm("ld.const.u32 %0, [%1];" : "=r"(y) : "l"(p));
    asm volatile("prefetch.L2 [%0];" :: "l"(p));
}

#define asm __asm__ __volatile__
__device__ void always_volatile() { asm("mov.u32 %0, %%clock;" : "=r"(y)); }

// -----
// flags: -Wall
__device__ void ignored()
{
    asm volatile("fence.sc.gpu;"); // ptxkit: ignore asm-missing-clobber
    // ptxkit: ignore asm-output-read, undefined-register
    asm("{ .reg .b32 t;"
        "add.s32 %0, %0, t; }"
        : "=r"(y));
    asm volatile("fence.sc.gpu;"
                 : :); // ptxkit: ignore asm-missing-clobber
    asm("neg.s32 %0, elsewhere;" : "=r"(y)); // ptxkit: ignore asm-undeclared-name
    asm volatile("fence.sc.gpu;"); // warning: asm-missing-clobber
}
