/* The input of these kernels is finite and moderate, as half, float or double. */
#include "kernel.h"

typedef VECTOR_OF(float, 4) float4;
typedef VECTOR_OF(int32_t, 4) int4;
typedef VECTOR_OF(double, 4) double4;
typedef VECTOR_OF(_Float16, 2) half2;
typedef VECTOR_OF(_Float16, 8) half8;
typedef float float3 __attribute__((ext_vector_type(3)));

KERNEL(roundings, float, float)
{
    out[0] = __builtin_floorf(in[0]) + __builtin_ceilf(in[1]);
    out[1] = __builtin_truncf(in[2]);
    out[2] = __builtin_rintf(in[3]) - __builtin_nearbyintf(in[4]);
    out[3] = __builtin_roundf(in[5]);
    out[4] = in[6] - __builtin_floorf(in[6]);
    out[5] = (float)(__builtin_lrintf(in[7]) + __builtin_lroundf(in[8]));
    out[6] = (float)__builtin_round(in[9]);
}

KERNEL(norm, double, double)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum = __builtin_fma(in[i], in[i], sum);
    out[0] = 1.0 / __builtin_sqrt(sum + 1);
    out[1] = __builtin_copysign(__builtin_fabs(in[0]), -in[1]);
}

KERNEL(to_bytes, float, uint8_t)
{
    for (int i = 0; i < n; i++) {
        out[i] = (uint8_t)__builtin_fminf(__builtin_fmaxf(in[i] * 8, 0), 255);
        out[i + 64] = in[i] < 0 ? 0 : in[i] > 1 ? 255 : (uint8_t)(in[i] * 255);
    }
}

KERNEL(classes, float, int32_t)
{
    float x = in[0] / (float)(n & 1), y = in[1] * 1e-38F;
    out[0] = __builtin_isinf(x) + 2 * __builtin_isfinite(x) + 4 * __builtin_isnormal(y);
    out[1] = __builtin_isnan(x - x) + 2 * !!__builtin_signbit(y);
    out[2] = __builtin_fpclassify(0, 1, 2, 3, 4, y);
    out[3] = __builtin_islessgreater(x, y) + 2 * __builtin_isunordered(x * 0, y);
    out[4] = __builtin_issubnormal(y);
}

KERNEL(halves, _Float16, _Float16)
{
    out[0] = in[0] + in[1];
    out[1] = in[2] * in[3];
    out[2] = in[4] / in[5];
    out[3] = in[6] > in[7] ? -in[6] : (_Float16)1.5;
    out[4] = (_Float16)n;
    out[5] = (_Float16)(int)in[8];
    out[6] = __builtin_fabsf16(in[9]);
}

KERNEL(half_vectors, half8, half2)
{
    half8 sum = in[0] + in[1];
    out[0] = (half2){sum[0], sum[7]} * (half2){2, 3};
    out[1] = __builtin_shufflevector(sum, in[2], 3, 12);
}

KERNEL(truncated_floats, float, uint16_t)
{
    uint32_t bits;
    __builtin_memcpy(&bits, &in[n], 4);
    out[0] = (uint16_t)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

KERNEL(real_vectors, float4, float4)
{
    int4 positive = in[0] > 0;
    out[0] = (float4)((int4)in[1] & positive);
    out[1] = __builtin_elementwise_max(in[2], -in[3]) / in[4][n & 3];
    out[2] = __builtin_convertvector(__builtin_convertvector(in[5], int4), float4);
    out[3] = __builtin_elementwise_floor(__builtin_elementwise_abs(in[6]));
    out[4][0] = __builtin_reduce_max(in[7]) + __builtin_reduce_min(in[8]);
    *(double4 *)&out[6] = __builtin_convertvector(in[9], double4);
}

KERNEL(cross_product, float3, float3)
{
    float3 left = in[0].yzx * in[1].zxy, right = in[0].zxy * in[1].yzx;
    float3 cross = left - right;
    __builtin_memcpy(out, &cross, 12);
}

KERNEL(argmax, float, int32_t)
{
    int best = 0;
    for (int i = 1; i < n; i++)
        if (in[i] > in[best])
            best = i;
    out[0] = best;
}

KERNEL(tile, float, float)
{
    float sums[4][4] = {{0}};
    for (int k = 0; k < n / 8; k++)
        for (int i = 0; i < 4; i++)
            for (int j = 0; j < 4; j++)
                sums[i][j] = __builtin_fmaf(in[i * 8 + k], in[64 + k * 4 + j], sums[i][j]);
    __builtin_memcpy(out, sums, sizeof sums);
}

KERNEL(exponents, float, float)
{
    int exponent;
    out[0] = __builtin_ldexpf(in[0], n * 5 - 160);
    out[1] = __builtin_frexpf(in[1], &exponent) + (float)exponent;
    out[2] = __builtin_powif(in[2], (n & 3) - 1);
    out[3] = __builtin_fmodf(in[3], in[4]);
    out[4] = __builtin_powif(in[5], 3);
}

KERNEL(complex_sum, _Complex float, _Complex float)
{
    out[0] = in[0] + in[n] - ~in[1];
}
