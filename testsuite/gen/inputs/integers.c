#include "kernel.h"

KERNEL(rotates, uint64_t, uint64_t)
{
    out[0] = __builtin_rotateleft8((uint8_t)in[0], (uint8_t)n);
    out[1] = __builtin_rotateright16((uint16_t)in[1], (uint16_t)n);
    out[2] = __builtin_rotateleft32((uint32_t)in[2], (uint32_t)n);
    out[3] = __builtin_rotateright64(in[3], (uint64_t)n);
    out[4] = in[4] << 13 | in[5] >> 51;
    out[5] = (uint32_t)(in[6] >> (n & 31));
}

KERNEL(bit_counts, uint64_t, int)
{
    uint32_t word = (uint32_t)in[1];
    out[0] = __builtin_popcountll(in[0]) + __builtin_parity(word);
    out[1] = word ? __builtin_clz(word) : 32;
    out[2] = in[2] ? __builtin_ctzll(in[2]) : -1;
    out[3] = __builtin_ffs((int)word);
    out[4] = __builtin_clrsb((int)word);
    out[5] = __builtin_popcount((uint8_t)in[3]);
    out[6] = word && !(word & (word - 1));
}

KERNEL(byte_order, uint64_t, uint64_t)
{
    out[0] = __builtin_bswap16((uint16_t)in[0]);
    out[1] = __builtin_bswap32((uint32_t)in[1]);
    out[2] = __builtin_bswap64(in[2]);
    out[3] = __builtin_bitreverse8((uint8_t)in[3]) + __builtin_bitreverse64(in[4]);
}

KERNEL(big_endian, uint8_t, uint32_t)
{
    out[0] = (uint32_t)in[n] << 24 | (uint32_t)in[n + 1] << 16 | in[n + 2] << 8 | in[n + 3];
    out[1] = in[n + 4] | in[n + 5] << 8 | in[n + 6] << 16;
}

KERNEL(saturating_bytes, uint8_t, uint8_t)
{
    for (int i = 0; i < n; i++) {
        int sum = in[i] + in[i + 64], difference = (int8_t)in[i] - (int8_t)in[i + 64];
        out[i] = sum > 255 ? 255 : sum;
        out[i + 64] = in[i] > in[i + 64] ? in[i] - in[i + 64] : 0;
        out[i + 128] = difference > 127 ? 127 : difference < -128 ? -128 : difference;
    }
}

KERNEL(saturating_words, int32_t, int32_t)
{
    int64_t sum = (int64_t)in[0] + in[1];
    uint32_t wrapped = (uint32_t)in[2] + (uint32_t)in[3];
    out[0] = sum > INT32_MAX ? INT32_MAX : sum < INT32_MIN ? INT32_MIN : (int32_t)sum;
    out[1] = wrapped < (uint32_t)in[2] ? -1 : (int32_t)wrapped;
}

KERNEL(overflows, int64_t, int64_t)
{
    int32_t word;
    uint8_t byte;
    uint64_t wide;
    out[0] = __builtin_add_overflow((int32_t)in[0], (int32_t)in[1], &word) ? -1 : word;
    out[1] = __builtin_mul_overflow((uint64_t)in[2], (uint64_t)in[3], &wide) ? -1 : (int64_t)wide;
    out[2] = __builtin_mul_overflow(in[4], in[5], &out[3]);
    out[4] = __builtin_sub_overflow((int32_t)in[6], (uint32_t)in[7], &byte) + byte;
    out[5] = __builtin_mul_overflow((int32_t)in[8], (uint32_t)in[9], &word) + (int64_t)word;
    out[6] = __builtin_add_overflow(in[10], (uint64_t)in[11], &wide) + (int64_t)(wide / 2);
}

KERNEL(extremes, int16_t, int32_t)
{
    int16_t low = INT16_MAX, high = INT16_MIN;
    uint32_t distance = 0;
    for (int i = 0; i < n; i++) {
        low = in[i] < low ? in[i] : low;
        high = in[i] > high ? in[i] : high;
        distance += (uint32_t)__builtin_abs(in[i] - in[i + 1]);
    }
    out[0] = low;
    out[1] = high;
    out[2] = (int32_t)distance;
    out[3] = (in[0] > in[1]) - (in[0] < in[1]);
}

KERNEL(divisions, int32_t, int64_t)
{
    out[0] = in[0] / (n + 1) + in[0] % (n + 1);
    out[1] = (uint32_t)in[1] / 10 + (uint32_t)in[1] % 7;
    out[2] = (int8_t)in[2] / (int8_t)(n + 1);
    out[3] = (uint8_t)in[3] % (uint8_t)(n + 1);
    out[4] = (int64_t)in[4] * in[5] / -1000;
}

KERNEL(closed_forms, uint8_t, uint64_t)
{
    uint32_t triangle = 0, squares = 0;
    uint64_t wide = 0, cubes = 0;
    for (uint32_t i = 0; i < in[0]; i++) {
        triangle += i;
        squares += i * i;
    }
    for (uint64_t i = 0; i < (uint64_t)in[1] * (in[2] % 4); i++) {
        wide += i;
        cubes += i * i * i;
    }
    out[0] = triangle;
    out[1] = squares;
    out[2] = wide;
    out[3] = cubes;
}

KERNEL(wide_products, uint64_t, uint64_t)
{
    unsigned __int128 product = (unsigned __int128)in[0] * in[1] + in[2];
    out[0] = (uint64_t)(product >> 64) ^ (uint64_t)product;
    out[1] = (uint64_t)((__int128)(int64_t)in[3] * (int64_t)in[4] >> 64);
    out[2] = (uint64_t)(product >> n);
    out[3] = (uint64_t)(uint32_t)in[5] * (uint32_t)in[6] >> 32;
    out[4] = product > (unsigned __int128)in[7] << n;
}

KERNEL(crc, uint8_t, uint32_t)
{
    uint32_t crc = ~0U;
    for (int i = 0; i < n; i++) {
        crc ^= in[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (0xedb88320 & -(crc & 1));
    }
    out[0] = ~crc;
}

KERNEL(euclid, uint32_t, uint32_t)
{
    uint32_t a = in[0], b = in[1], previous = 0, current = 1;
    while (b) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    for (int i = 0; i < n; i++) {
        uint32_t next = previous + current;
        previous = current;
        current = next;
    }
    out[0] = a;
    out[1] = previous;
}

KERNEL(nibbles, uint32_t, int8_t)
{
    for (int i = 0; i < 8; i++)
        out[i] = (int8_t)((int32_t)(in[n] << (28 - 4 * i)) >> 28);
}

KERNEL(flags, uint8_t, bool)
{
    bool any = false, all = true;
    for (int i = 0; i < n; i++) {
        any |= in[i] == 255;
        all &= in[i] != 0;
        out[i + 2] = (in[i] & 1) != (in[i] > 100);
    }
    out[0] = any;
    out[1] = all;
    out[100] = in[0] == ' ' || in[0] == '\t' || in[0] == '\n' || in[0] == 0 || in[0] == 1;
}

KERNEL(switches, uint8_t, int32_t)
{
    for (int i = 0; i < n; i++) {
        switch (in[i] & 7) {
        case 0:
            out[i] = in[i + 1] * 3;
            break;
        case 1:
        case 5:
            out[i + 64] = i;
            continue;
        case 7:
            return;
        default:
            out[i] = -i;
        }
        out[128]++;
    }
}

KERNEL(switch_table, uint8_t, int32_t)
{
    switch (in[0] % 6) {
    case 0:
        out[0] = 17;
        break;
    case 1:
        out[0] = -4;
        break;
    case 2:
        out[0] = 900;
        break;
    case 3:
        out[0] = 33;
        break;
    default:
        out[0] = 1;
    }
}

KERNEL(odd_widths, uint32_t, uint32_t)
{
    unsigned _BitInt(5) small = (unsigned _BitInt(5))in[0];
    signed _BitInt(40) large = (signed _BitInt(40))(int32_t)in[1] * 200;
    out[0] = small * small / 3;
    out[1] = (uint32_t)(large >> 20);
}
