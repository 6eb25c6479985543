// Inline asm that is safe to inline, unroll and reorder.

// The carry flag stays within one statement.
__device__ void add_wide(unsigned &low, unsigned &high, unsigned x)
{
    asm("add.cc.u32 %0, %0, %2;\n\t"
        "addc.u32 %1, %1, 0;"
        : "+r"(low), "+r"(high)
        : "r"(x));
}

// Braces give each copy its own predicate, and "+f" keeps the fallback when the load is skipped.
__device__ float load_if(const float *from, int wanted, float fallback)
{
    asm volatile("{\n\t"
                 ".reg .pred p;\n\t"
                 "setp.ne.s32 p, %2, 0;\n\t"
                 "@p ld.global.f32 %0, [%1];\n\t"
                 "}"
                 : "+f"(fallback)
                 : "l"(from), "r"(wanted)
                 : "memory");
    return fallback;
}

__global__ void sum(const float *values, int count, unsigned *total)
{
    float value = load_if(values + threadIdx.x, threadIdx.x < count, 0);
    add_wide(total[2 * threadIdx.x], total[2 * threadIdx.x + 1], (unsigned)value);
}
