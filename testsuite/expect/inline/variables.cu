// Elements, members and CUDA's structs.
__device__ void parts(float (&d)[4], int m[2][2], float4 v, const uint2 *u, __half2 h, half s, int y)
{
    double2 pairs[2];
    asm("not.b32 %0, %0;" : "+r"(d[0]));          // error: asm-operand-type "this is a float"
    asm("neg.f32 %0, %0;" : "+f"(d[1]));
    asm("neg.f32 %0, %0;" : "+f"(m[0][1]));       // error: asm-operand-type "a 32-bit integer"
    asm("not.b32 %0, %0;" : "+r"(v.w));           // error: asm-operand-type "this is a float"
    asm("neg.f32 %0, %0;" : "+f"(v.x));
    asm("neg.f32 %0, %1;" : "=f"(v.x) : "f"(u->y)); // error: asm-operand-type
    asm("not.b32 %0, %1;" : "=r"(y) : "r"(u[1].x));
    asm("neg.f32 %0, %0;" : "+f"(pairs[1].y));    // error: asm-operand-type "this is a double"
    asm("neg.f16x2 %0, %0;" : "+r"(h));           // error: asm-operand-type "reinterpret_cast<uint32_t &>"
    asm("neg.f16 %0, %0;" : "+h"(h.x));           // error: asm-operand-type "the struct __half"
    asm("neg.f16 %0, %0;" : "+h"(s));             // error: asm-operand-type
    asm("not.b64 %0, %1;" : "=l"(z) : "l"(v));    // error: asm-operand-type "the struct float4"
    asm("neg.f16x2 %0, %0;" : "+r"(reinterpret_cast<uint32_t &>(h)));
    asm("neg.f16x2 %0, %0;" : "+r"(*(unsigned *)&h));
    asm("not.b32 %0, %0;" : "+r"(*reinterpret_cast<short *>(&h)));   // error: asm-operand-type "16-bit"
    asm("not.b32 %0, %0;" : "+r"(reinterpret_cast<float *>(&y)[0])); // error: asm-operand-type
    asm("add.s32 %0, %1, %2;" : "=r"(y) : "r"(other.x), "r"(v.unknown));
    asm("add.s32 %0, %1, %2;" : "=r"(y) : "r"(d[0] > 0), "r"(v.x < 1));
    asm("add.s32 %0, %1, %2;" : "=r"(y) : "r"(y) "r"(1));
}

// -----
typedef unsigned short half;
__device__ void own_half(half s) { asm("neg.f16 %0, %0;" : "+h"(s)); }

// -----
__device__ void twice(int *a, int i, long long x)
{
    asm("mov.b64 {%0, %1}, %2;" : "=r"(a[0]), "=r"(a[ 0 ]) : "l"(x)); // warning: asm-duplicate-output
    asm("mov.b64 {%0, %1}, %2;" : "=r"(a[0]), "=r"(a[1]) : "l"(x));
    asm("mov.b64 {%0, %1}, %2;" : "=r"(a[i++]), "=r"(a[i++]) : "l"(x));
    asm("mov.b64 {%0, %1}, %2;" : "=r"(next()), "=r"(next()) : "l"(x));
    asm("mov.b64 {%0, %1}, %2;" : "=r"(dummy), "=r"(dummy) : "l"(x));
}

__device__ void generic(int *p, int y)
{
    __shared__ int tile[32];
    int *row = tile + y;
    void *offset = to_offset(p);
    asm("ld.shared.u32 %0, [%1];" : "=r"(y) : "l"(&tile[1])); // warning: asm-generic-address "__cvta_generic_to_shared"
    asm("ld.shared.u32 %0, [%1+4];" : "=r"(y) : "l"(p + 1));  // warning: asm-generic-address
    asm("st.shared::cta.u32 [%0], 1;" :: "l"(row));           // warning: asm-generic-address
    asm("cp.async.ca.shared.global [%0], [%1], 4;" :: "l"(tile), "l"(p)); // warning: asm-generic-address "'%0'"
    asm("cp.async.ca.shared.global [%0], [%1], 4;" :: "l"(offset), "l"(p));
    asm("ld.shared.u32 %0, [%1];" : "=r"(y) : "l"(__cvta_generic_to_shared(p)));
    asm("ld.shared.u32 %0, [%1];" : "=r"(y) : "l"(unknown));
    asm("{ .reg .b64 a; cvta.to.shared.u64 a, %1; ld.shared.u32 %0, [a]; }" : "=r"(y) : "l"(p));
}

// -----
// Where a file keeps offsets in pointers, a parameter may be one.
__device__ int *to_offset(int *p) { return (int *)__cvta_generic_to_shared(p); }
__device__ void store(int *offset) { asm("st.shared.u32 [%0], 1;" :: "l"(offset)); }
// -----
__device__ void convert(int *p, int *offset)
{
    asm("cvta.to.shared.u64 %0, %1;" : "=l"(offset) : "l"(p));
    asm("st.shared.u32 [%0], 1;" :: "l"(offset));
}

// -----
// flags: -Wall
// A plain access needs the clobber where C++ is seen to use the same memory.
__device__ void wrapper(int *p, int *q, int y)
{
    asm volatile("st.u32 [%0], %1;" :: "l"(p), "r"(q[0]));
    asm volatile("cp.async.commit_group;");
    asm volatile("wgmma.fence.sync.aligned;");
}

__device__ int mixed(int *p, int y)
{
    __shared__ int tile[32];
    int local;
    unsigned address = static_cast<unsigned>(__cvta_generic_to_shared(tile));
    tile[y] = 1;
    asm volatile("st.u32 [%0], 1;" :: "l"(p));       // warning: asm-missing-clobber "uses the same memory"
    asm volatile("st.u32 [%0], 1;" :: "l"(&local));  // warning: asm-missing-clobber "writes memory"
    asm volatile("ld.shared.u32 %0, [%1];" : "=r"(y) : "r"(address)); // warning: asm-missing-clobber "reads memory"
    return *p + local;
}
