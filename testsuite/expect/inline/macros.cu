#define NEGATE(y, x)          \
    asm("{\n"                 \
        "neg.s32 %0, %1;\n"   \
        "}" : "=r"(y) : "r"(x))
#define ABSOLUTE(y, x) \
    asm("abs.u32 %0, %1;" : "=r"(y) : "r"(x)) // error: instruction-type

// What a parameter or an unknown macro supplies is not guessed at.
#define type ".u32"
#define APPLY(op, y) asm(#op ".s32 %0, %0, %9;" : "+r"(y))
#define TYPED(type, y) asm("abs" type " %0, %0;" : "+r"(y))
#define SUFFIX ".u32"
#define OPERATION "abs" SUFFIX
#define ENDLESS ENDLESS
__device__ void use(int y)
{
    asm("abs" ELSEWHERE " %0, %9;" : "+r"(y));
    asm("abs.u32" ENDLESS " %0, %0;" : "+r"(y));
    asm(OPERATION " %0, %0;" : "+r"(y)); // error: instruction-type
#undef SUFFIX
#define SUFFIX ".s32"
    asm(OPERATION " %0, %0;" : "+r"(y));
    asm("abs"
#ifdef SIGNED
        ".s32"
#endif
        " %0, %0;" : "+r"(y));
}

// -----
// With several definitions, a statement is wrong only if it is wrong with each.
#ifdef SMALL
#define POINTER "r"
#else
#define POINTER "l"
#endif
__device__ void load(int *p, int y)
{
    asm("ld.global.nc.s32 %0, [%1];" : "=r"(y) : POINTER(p));
    asm("ld.global.nc.s32 %0, %1;" : "=r"(y) : POINTER(q)); // error: operand-kind
#ifdef __LP64__
    asm("cvta.to.global.u64 %0, %1;" : "=l"(a) : "r"(p)); // error: asm-operand-type
#else
    asm("cvta.to.global.u32 %0, %1;" : "=r"(a) : "r"(p));
#endif
}

// -----
// "n" and "C" paste text.
#define SIZE 12
constexpr char nearest[] = ".rn";
constexpr char sideways[] = ".rq";
template <int N> __device__ void paste(unsigned to, const void *from, float x)
{
    constexpr int size = 5;
    asm("cp.async.ca.shared.global [%0], [%1], %2;" :: "r"(to), "l"(from), "n"(N));
    asm("cp.async.ca.shared.global [%0], [%1], %2;" :: "r"(to), "l"(from), "n"(16));
    asm("cp.async.ca.shared.global [%0], [%1], %2;" :: "r"(to), "l"(from), "n"(3)); // error: immediate-range
    asm("cp.async.ca.shared.global [%0], [%1], %2;" :: "r"(to), "l"(from), "n"(SIZE)); // error: immediate-range "not 12"
    asm("cp.async.ca.shared.global [%0], [%1], %2;" :: "r"(to), "l"(from), "n"(size)); // error: immediate-range "not 5"
    asm("cp.async.ca.shared.global [%0], [%1], %2;" :: "r"(to), "l"(from), "r"(16)); // error: operand-kind
    asm("cp.async.cg.shared.global [%0+%3], %1, %2;" :: "r"(to), "l"(from), "n"(N), "n"(M)); // error: operand-kind
    asm("setmaxnreg.inc.sync.aligned.u32 %0;" :: "n"(N));
    asm("add.f32 %0, %0, %1;" : "+f"(x) : "n"(N)); // error: literal-type "pasted as an integer"
    asm("ldmatrix.sync.aligned.m8n8.x%3.b16 {%0, %1}, [%2];" : "=r"(a), "=r"(b) : "l"(from), "n"(N));
    asm("ldmatrix.sync.aligned.m8n8.x%3.b16 {%0, %1}, [%2];" : "=r"(a), "=r"(b) : "l"(from), "n"(4)); // error: vector-operand
    asm("wgmma.mma_async.sync.aligned.m64n%0k16 unreadable;" :: "n"(N));
    asm("add%1.f32 %0, %0, %0;" : "+f"(x) : "C"(nearest));
    asm("add%1.f32 %0, %0, %0;" : "+f"(x) : "C"(sideways)); // error: bad-modifier "'.rq'"
    asm("add%1.f32 %0, %0, %0;" : "+f"(x) : "C"(rounding<N>::text));
}

// -----
// flags: --arch=sm_80
#ifndef GUARD
#define GUARD
__device__ void gated(int y)
{
    asm volatile("mov.u32 %0, %%cluster_ctarank;" : "=r"(y)); // error: needs-target "--arch is sm_80"
#if __CUDA_ARCH__ >= 900
    asm volatile("mov.u32 %0, %%cluster_ctarank;" : "=r"(y));
#endif
    NV_IF_TARGET(NV_PROVIDES_SM_90, (asm volatile("mov.u32 %0, %%cluster_ctarank;" : "=r"(y));))
    asm("add.s32 %0, %0, 1;" : "+f"(x)); // error: register-type "give '%0' the constraint"
}
#endif

// -----
// flags: --arch=sm_100
__device__ void untyped(float x) { asm("add.s32 %0, %0, 1;" : "+f"(x)); }

// -----
__device__ void any_target(int y)
{
    asm volatile("mov.u32 %0, %%cluster_ctarank;" : "=r"(y));
    asm volatile("shfl.bfly.b32 %0, %0, 1, 31;" : "+r"(y));
}
