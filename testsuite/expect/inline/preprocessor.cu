// A statement in a macro is checked at each use.
#define LOAD(space, r, p) asm volatile("ld." #space ".u32 %0, [%1];" : "=r"(r) : "l"(p))
#define LOAD_BOTH(space, a, b, p) LOAD(space, a, p); LOAD(space, b, p)
#define NEGATE(type, constraint, x) \
    asm("neg" type " %0, %0;" : constraint(x)) // error: register-width "in this use of the macro"
#define DEFINE(name, type, letter) \
    __device__ type name##_of(type x) { asm(#name ".b32 %0, %0;" : "+" #letter(x)); return x; } // error: asm-operand-type "a float"
#define ALL(...) asm(__VA_ARGS__)
#define ASM asm volatile
DEFINE(brev, unsigned, r)
DEFINE(not, float, r)
__device__ void uses(const int *p, int a, int b, float f, long long wide)
{
    LOAD(global, a, p);
    LOAD(globl, a, p);           // error: bad-modifier "'.globl'"
    LOAD(global, f, p);          // error: asm-operand-type "this is a float"
    LOAD(global.nc, a, p);
    LOAD_BOTH(locl, a, b, p);    // error: bad-modifier "'.locl'"
    NEGATE(".s32", "+r", a);
    NEGATE(".s32", "+l", wide);
    NEGATE(".s32", "+l", wide);
    ALL("abs.u32 %0, %1;" : "=r"(a) : "r"(b)); // error: instruction-type
    ASM("abs.u32 %0, %0;" : "+r"(a));          // error: instruction-type
    LOAD(secret, a, p);          // ptxkit: ignore bad-modifier
}

// -----
// flags: -Wasm-skipped
// Macros within a statement.
#define TEXT(x) #x
#define SPELL(x) TEXT(x)
#define JOIN(a, b) a##b
#define PAIR(v, i) "r"(v[i]), "r"(v[i + 1])
#define OP_neg(type) "neg." #type
#define SIZE 12
#define UNUSED(op) asm(#op ".s32 %0, %0;" : "+r"(y)) // warning: asm-skipped "does not use"
#define USED(op) asm(SPELL(op) ".s32 %0, %0;" : "+r"(y))
__device__ void inside(int y, int *v, unsigned to, const void *from)
{
    asm("add.s32 %0, %1, %2;" : "=r"(y) : PAIR(v, 0));
    asm("add.s32 %0, %1, %3;" : "=r"(y) : PAIR(v, 0)); // error: asm-operand-number
    asm(JOIN(OP_, neg)(s32) " %0, %0;" : "+r"(y));
    asm(JOIN(OP_, neg)(u32) " %0, %0;" : "+r"(y));     // error: instruction-type
    asm("cp.async.ca.shared.global [%0], [%1], " SPELL(SIZE) ";" :: "r"(to), "l"(from)); // error: immediate-range "not 12"
    asm("add.s32 %0, %0, " SPELL(ELSEWHERE) ";" : "+r"(y)); // warning: asm-skipped "a macro"
    asm("add.s32 %0, %1, %2;" : "=r"(y) : OPERANDS(v));
    asm("abs.u32 %0, %%laneid;" : OUTPUT(y));               // error: instruction-type
    asm("call (%0), _optix_get_hit_kind, ();" : "=r"(y));
    asm("add%1.f32 %0, %0, %0;" : "+f"(f) : "C"(mode));     // warning: asm-skipped "an operand"
    asm("add.s32 %0, %0, 1;" : "+r"(y) ; );                 // warning: asm-skipped "cannot be parsed"
    USED(neg);
    USED(OTHER);                                            // warning: asm-skipped "a macro"
}
asm(".extern .func elsewhere();");                          // warning: asm-skipped "outside any function"
void host(long x)
{
    asm(LOCK "xaddq %0, %1" : "+r"(x), "+m"(x));
    asm("cpuid");
    asm(".weak other");
    asm volatile("" ::: "memory");
}

// -----
// Each arm of an #if within a statement must be right.
__device__ void arms(const int *p, int y)
{
    asm volatile(
#if HINT
        "ld.global.L2::128B.u64 %0, [%1];" // error: register-width
#elif OTHER
        "ld.global.u32 %0, [%1];"
#else
        "ld.globl.u32 %0, [%1];"           // error: bad-modifier
#endif
        "abs.u32 %0, %0;"                  // error: instruction-type
        : "=r"(y) : "l"(p));

    asm("add.s32 %0, %0, "
#ifdef TWO
        "%1;"
#else
        "1;"
#endif
        : "+r"(y)
#if defined(TWO)
        : "r"(2)
#endif
    );

    asm(
#if 0
        "abs.u32 %0, %0;"
#elif A
        "abs.s32 %0, %0;"
#else
#error no
        "abs.u32 %0, %0;"
#endif
        : "+r"(y));

#if A
    asm("abs.s32 %0, %0;"
#else
    asm("abs.u32 %0, %0;" // error: instruction-type
#endif
        : "+r"(y));
}

// -----
// What only clang takes.
__device__ void portable(int x, int y)
{
    asm("add.s32 %0, %1, %2;" : "=r"(y) : "0"(x), "r"(x));  // warning: asm-portability
    asm("add.s64 %0, %1, 1;" : "=l"(z) : "i"(4));           // warning: asm-portability "both take"
    asm("add.s64 %0, %[x], 1;" : "=l"(z) : [x] "r"(x));     // warning: asm-portability error: register-width
    asm("add.s32 %0, %[z], 1;" : "=r"(y) : [x] "r"(x));     // error: asm-operand-number
    asm("add.s32 %0, %1, 1;" : "=r"(y) : "1"(x));           // error: asm-constraint "names no output"
    asm("{ .reg .b32 t; mov.u32 t, %%tid.x; }" ::: "memory"); // warning: asm-portability
    asm("trap;" ::: "memroy");                              // error: asm-constraint "did you mean"
    asm("trap;" ::: "eax");                                 // error: asm-constraint "unknown clobber"
#if defined(__clang__) && defined(__CUDA__)
    asm("add.s32 %[y], %1, %2;" : [y] "=r"(y) : "0"(x), "i"(1) : "cc");
    asm("abs.u32 %0, %0;" : "+r"(y));                       // error: instruction-type
#else
    asm("add.s32 %0, %0, %1;" : "+r"(y) : "i"(1));          // warning: asm-portability
#endif
#ifndef __clang__
#else
    asm("add.s32 %0, %0, %1;" : "+r"(y) : "i"(1));
#endif
#if defined(__NVCC__) || OTHER
#elif !A
    asm("add.s32 %0, %0, %1;" : "+r"(y) : "i"(1));
#endif
#if __clang_major__ >= 10
    asm("add.s32 %0, %0, %1;" : "+r"(y) : "i"(1));
#endif
#if defined(__clang__) || OTHER
    asm("add.s32 %0, %0, %1;" : "+r"(y) : "i"(1));          // warning: asm-portability
#endif
}

// -----
// Where device code is, little is needed to tell PTX.
#define DEVICE_INLINE __device__ __forceinline__
#define API static DEVICE_INLINE
API void a() { asm("trap"); }                 // error: missing-semicolon
LIBRARY_DEVICE void b() { asm("trap"); }      // error: missing-semicolon
LIBRARY_HOST_DEVICE void c()
{
#ifdef __CUDA_ARCH__
    asm("trap");                              // error: missing-semicolon
#else
    asm("trap");
#endif
}
inline void d() { asm("membar.gll;"); }       // error: bad-modifier
inline void d2() { asm("bar.synk 0;"); }      // error: bad-modifier
__global__ void e() { asm(".pragma \"enable_smem_spilling\";"); }
LIBRARY_DEVICE void intel(int x) { asm("mov (M1, 16) %0(0,0)<1> 0x0:d" : "=rw"(x)); }
void arm(long n)
{
    asm("1: subs %0, %0, #1; b.ne 1b" : "+r"(n) : : "cc");
    asm("cmp %0, xzr; b.eq done; b.lt done; done:" : "+r"(n));
    asm("prefetch.w 0(%0); fence.tso;" :: "r"(n));
    asm("mov %0, sp" : "=l"(n));
    asm("vmul.f32 q0, q1, q2; vld1.u8 {d0}, [%0];" :: "r"(n));
}

// -----
// flags: --arch=sm_90a,sm_100a
__device__ void some_gpu()
{
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    asm volatile("tcgen05.wait::ld.sync.aligned;" ::: "memory");
    asm volatile("wgmma.fence.sync.aligned; tcgen05.wait::ld.sync.aligned;"); // error: needs-target "no GPU of --arch"
}

// -----
// flags: --cuda=11.8
__device__ void old_release() { asm volatile("elect.sync _|p, 1;"); asm(".reg .pred p;"); } // error: needs-version "--cuda" warning: asm-unscoped-name

// -----
__device__ void silenced(int y)
{
    asm("membar.secret;"); // ptxkit: ignore bad-modifier
    // ptxkit: ignore instruction-type
    asm("{"
        "abs.u32 %0, %0;"
        "}" : "+r"(y));
    asm("{"
        "abs.u32 %0, %0;" /* ptxkit: ignore instruction-type */
        "min.b32 %0, %0, 1;" // error: instruction-type
        "}" : "+r"(y));
}
