#include "kernel.h"

typedef VECTOR_OF(uint8_t, 4) uchar4;
typedef VECTOR_OF(int8_t, 16) char16;
typedef VECTOR_OF(int16_t, 2) short2;
typedef VECTOR_OF(int32_t, 4) int4;
typedef VECTOR_OF(int64_t, 2) long2;

struct record {
    int8_t tag;
    int64_t key;
    uint16_t counts[3];
    int16_t last;
};

struct __attribute__((packed)) wire {
    uint8_t kind;
    uint32_t length;
    int16_t delta;
};

struct fields {
    unsigned low : 3;
    int middle : 11;
    unsigned high : 10;
};

struct pair {
    int32_t first;
    int8_t second;
};

KERNEL(fills, uint8_t, uint8_t)
{
    for (int i = 0; i < n; i++)
        out[i] = 7;
    __builtin_memset(out + 100, in[0], (unsigned)n);
    __builtin_memset(out + 201, 0xab, 13);
    __builtin_memset(out + 300, in[1], 500);
}

KERNEL(copies, uint32_t, uint32_t)
{
    __builtin_memcpy(out, in, 400);
    __builtin_memcpy(out + 110, in + 3, (unsigned)n);
    __builtin_memmove(out + 1, out, (unsigned)n);
    __builtin_memmove(out + 40, out + 42, (unsigned)n);
    __builtin_memmove(out + 71, out + 70, 24);
}

KERNEL(records, struct record, struct record)
{
    out[0] = in[n & 7];
    out[1].key = in[1].key ^ in[2].tag;
    out[n % 5 + 2].counts[n % 3] = (uint16_t)in[3].last;
}

KERNEL(unaligned, struct wire, struct wire)
{
    out[n].length = in[n].length + in[n].kind;
    out[n].delta = (int16_t)(in[n + 1].delta / 2);
}

KERNEL(bit_fields, struct fields, struct fields)
{
    out[0].middle = in[0].middle / 2 + in[1].low;
    out[1].high = in[n].middle < 0;
}

KERNEL(tables, uint8_t, int32_t)
{
    static const int16_t primes[8] = {2, -3, 5, -7, 11, -13, 17, -19};
    static const struct pair pairs[3] = {{1, -2}, {300000, 4}};
    static const char *const words[] = {"zero", "one", "two\n"};
    static const uint8_t sparse[100] = {1, 2, 3};
    CONSTANT float weights[2][2] = {{0.25F, 1.5F}, {-2, 1e3F}};
    out[0] = primes[in[0] & 7];
    out[1] = pairs[in[1] % 3].first + pairs[in[2] % 3].second;
    out[2] = "0123456789abcdef"[in[3] >> 4] + words[in[4] % 3][in[5] & 3];
    out[3] = (int32_t)(weights[n & 1][in[6] & 1] * 4) + sparse[n];
}

KERNEL(histogram, uint8_t, uint32_t)
{
    uint16_t bins[16] = {0};
    int8_t signs[6] = {1, -1, 2, -2, 3, -3};
    for (int i = 0; i < n; i++) {
        bins[in[i] >> 4]++;
        signs[in[i] % 6] ^= (int8_t)in[i];
    }
    for (int i = 0; i < 16; i++)
        out[i] = (uint32_t)(bins[i] + signs[i % 6]);
}

KERNEL(insertion_sort, int32_t, int32_t)
{
    int32_t items[64];
    for (int i = 0; i < n; i++) {
        int j = i;
        for (; j > 0 && items[j - 1] > in[i]; j--)
            items[j] = items[j - 1];
        items[j] = in[i];
    }
    for (int i = 0; i < n; i++)
        out[i] = items[i];
}

KERNEL(pointer_walk, uint8_t, uint8_t)
{
    const uint8_t *at = in, *end = in + n;
    uint8_t *to = out + 1;
    while (at != end && *at)
        *to++ = *at++;
    out[0] = (uint8_t)(to - out);
    *(uint8_t *)(((uintptr_t)out + 200) & ~(uintptr_t)15) = 1;
}

KERNEL(either_space, uint32_t, uint32_t)
{
    uint32_t own[4] = {in[0], in[1], in[2], in[3]};
    uint32_t *chosen = n & 1 ? own : out + 8;
    chosen[n >> 4] += 5;
    out[0] = own[in[4] & 3] + (chosen == out + 8);
}

KERNEL(staging, int32_t, int32_t)
{
    SHARED int32_t stage[8][9];
    for (int i = 0; i < 64; i++)
        stage[i / 8][i % 8] = in[i];
    out[0] = stage[n % 8][n / 8] ^ stage[2][3];
}

KERNEL(byte_vectors, uchar4, uchar4)
{
    uchar4 changed = in[4];
    changed[n & 3] = 9;
    out[0] = __builtin_shufflevector(in[0], in[1], 7, 0, 5, 2) + (uchar4){1, 2, 3, 4};
    out[1] = (uchar4)(in[2] > in[3]) >> 1;
    out[2] = changed;
    out[3] = (uchar4)((short2)in[5] * (short2)in[6]);
    out[4] = __builtin_elementwise_add_sat(in[7], in[8]);
}

KERNEL(reductions, int4, int32_t)
{
    out[0] = __builtin_reduce_add(in[0] >> 2) ^ __builtin_reduce_max(in[1]);
    out[1] = __builtin_reduce_or(in[2] < in[3]);
    out[2] = __builtin_reduce_xor((char16)in[4]) + __builtin_reduce_and(in[5] != 0);
    out[3] = (int32_t)(((long2)in[6] >> 7)[n & 1]);
}

static CALLED int8_t halve(int8_t value, bool down)
{
    return (int8_t)((value + !down) >> 1);
}

static CALLED struct pair split(struct record record)
{
    record.counts[record.tag & 1] = 3;
    return (struct pair){(int32_t)record.key ^ record.counts[0], record.tag};
}

static CALLED void bump(int32_t *place, short2 steps)
{
    *place ^= steps[0] - steps[1];
}

static CALLED uint32_t paths(uint32_t depth)
{
    return depth < 2 ? 1 : paths(depth - 1) + paths(depth - 2) * 3;
}

KERNEL(calls, struct record, int32_t)
{
    struct pair pair = split(in[0]);
    int32_t own = pair.first;
    bump(&own, (short2){in[1].last, in[2].last});
    bump(out + 3, (short2){in[3].last, 1});
    out[0] = halve(in[1].tag, n & 1) + pair.second;
    out[1] = own;
    out[2] = (int32_t)paths((uint32_t)n % 8);
}

KERNEL(atomics, int32_t, int32_t)
{
    int32_t expected = n & 1;
    out[1] = __atomic_fetch_add(out, in[0], __ATOMIC_RELAXED);
    out[2] = __atomic_fetch_max(out, in[1], __ATOMIC_ACQ_REL);
    out[3] = __atomic_exchange_n(out, in[2], __ATOMIC_SEQ_CST);
    __atomic_fetch_xor((uint8_t *)out + 41, (uint8_t)n, __ATOMIC_RELAXED);
    out[4] = __sync_fetch_and_sub(out, n);
    out[5] = __atomic_compare_exchange_n(out + 6, &expected, 8, false, __ATOMIC_ACQUIRE,
                                         __ATOMIC_RELAXED);
    __atomic_store_n(out + 7, __atomic_load_n(out, __ATOMIC_ACQUIRE), __ATOMIC_RELEASE);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    ((volatile int32_t *)out)[8] = ((const volatile int32_t *)in)[3];
}
