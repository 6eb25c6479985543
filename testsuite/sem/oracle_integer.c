#include "testsuite/sem/oracle.h"
#include "testsuite/unit/harness.h"

#include <gmp.h>

static bool bit(uint128 value, int128 index)
{
    return index >= 0 && index < 128 && value >> (unsigned)index & 1;
}

static int128 least(int128 a, int128 b)
{
    return a < b ? a : b;
}

/* The product of two 64-bit numbers, shifted right and cut to 64 bits. */
static int128 product_bits(int128 a, int128 b, unsigned shift)
{
    mpz_t factors[2];
    for (int i = 0; i < 2; i++) {
        int128 number = i ? b : a;
        mpz_init(factors[i]);
        mpz_import(factors[i], 1, 1, 8, 0, 0,
                   &(uint64_t){(uint64_t)(number < 0 ? -number : number)});
        mpz_mul_si(factors[i], factors[i], number < 0 ? -1 : 1);
    }
    mpz_mul(factors[0], factors[0], factors[1]);
    int128 result = 0;
    for (unsigned i = 0; i < 64; i++)
        result |= (int128)mpz_tstbit(factors[0], shift + i) << i;
    mpz_clears(factors[0], factors[1], NULL);
    return result;
}

static int128 product(const struct trial *trial, int128 a, int128 b)
{
    const struct reference_type *type = written_type(trial, 0);
    if (trial->opcode == OP_mul24 || trial->opcode == OP_mad24)
        return product_bits(part((uint128)a, 0, 24, type->is_signed),
                            part((uint128)b, 0, 24, type->is_signed), says(trial, MOD_hi) ? 16 : 0);
    return product_bits(a, b, says(trial, MOD_hi) ? type->bits : 0);
}

/* The flag is the carry of the unsigned sum, and for a difference the lack of a borrow. */
static int128 with_carries(struct trial *trial, int128 a, int128 b)
{
    const struct reference_type *type = written_type(trial, 0);
    enum opcode opcode = trial->opcode;
    bool subtracts = opcode == OP_sub || opcode == OP_subc;
    int carry = opcode == OP_addc   ? (int)trial->in[2]
                : opcode == OP_subc ? (int)trial->in[2] - 1
                : opcode == OP_madc ? (int)trial->in[3]
                                    : 0;
    int sign = subtracts ? -1 : 1;
    int128 plain = part((uint128)a, 0, type->bits, false) +
                   sign * part((uint128)b, 0, type->bits, false) + carry;
    trial->out[1] = subtracts ? plain >= 0 : plain >= power_of_two(type->bits);
    int128 total = part((uint128)a, 0, type->bits, type->is_signed) + sign * b + carry;
    return says(trial, MOD_sat) ? clamped(total, type->bits, type->is_signed) : total;
}

static int128 dot_product(const struct trial *trial)
{
    unsigned count = trial->opcode == OP_dp4a ? 4 : 2;
    int128 total = (int128)trial->in[2];
    for (unsigned i = 0; i < count; i++)
        total += part(trial->in[0], i, 32 / count, written_type(trial, 0)->is_signed) *
                 part(trial->in[1], says(trial, MOD_hi) ? i + 2 : i, 8,
                      written_type(trial, 1)->is_signed);
    return total;
}

static int128 nth_set_bit(uint128 mask, int128 base, int128 offset)
{
    if (!offset)
        return bit(mask, base) ? base : -1;
    int128 seen = 0;
    for (int128 i = 0; i < 32; i++) {
        int128 position = offset > 0 ? base + i : base - i;
        seen += bit(mask, position);
        if (seen == (offset > 0 ? offset : -offset))
            return position;
    }
    return -1;
}

static int128 count_bits(const struct trial *trial, int128 a, unsigned bits)
{
    int ones = 0, highest = -1;
    for (int i = 0; i < (int)bits; i++) {
        ones += bit((uint128)a, i);
        highest = bit((uint128)a, i) != (a < 0) ? i : highest;
    }
    if (trial->opcode == OP_popc)
        return ones;
    bool from_top = trial->opcode == OP_clz || (says(trial, MOD_shiftamt) && highest >= 0);
    return from_top ? (int)bits - 1 - highest : highest;
}

static unsigned permute_selector(const struct trial *trial, unsigned byte)
{
    unsigned c = (unsigned)trial->in[2] % 4;
    return says(trial, MOD_f4e)    ? c + byte
           : says(trial, MOD_b4e)  ? (8 + c - byte) % 8
           : says(trial, MOD_rc8)  ? c
           : says(trial, MOD_ecl)  ? (byte > c ? byte : c)
           : says(trial, MOD_ecr)  ? (byte < c ? byte : c)
           : says(trial, MOD_rc16) ? c % 2 * 2 + byte % 2
                                   : (unsigned)part(trial->in[2], byte, 4, false);
}

static bool carryless_bit(uint128 a, uint128 b, int128 index)
{
    bool parity = false;
    for (int i = 0; i < 64; i++)
        parity ^= bit(a, i) && bit(b, index - i);
    return parity;
}

static int128 count_of(const struct trial *trial, unsigned input)
{
    int128 count = (int128)trial->in[input];
    if (trial->opcode == OP_bfe || trial->opcode == OP_bfi)
        return written_type(trial, 0)->bits == 32 ? count % 256 : count;
    return says(trial, MOD_wrap) ? count % 32 : least(count, 32);
}

static bool field_bit(const struct trial *trial, int128 i, int128 position, int128 length)
{
    const struct reference_type *type = written_type(trial, 0);
    int128 last = least(position + length, type->bits) - 1;
    if (position + i <= last)
        return bit(trial->in[0], position + i);
    return type->is_signed && length && bit(trial->in[0], last);
}

static bool result_bit(const struct trial *trial, int128 i)
{
    const uint128 *in = trial->in, pair = in[1] << 32 | in[0];
    unsigned bits = written_type(trial, 0)->bits;
    switch (trial->opcode) {
    case OP_clmad:
        return carryless_bit(in[0], in[1], says(trial, MOD_hi) ? i + 64 : i) != bit(in[2], i);
    case OP_lop3:
        return bit(in[3], 4 * bit(in[0], i) + 2 * bit(in[1], i) + bit(in[2], i));
    case OP_brev:
        return bit(in[0], bits - 1 - i);
    case OP_shl:
        return bit(in[0], i - (int128)in[1]);
    case OP_shr:
        return field_bit(trial, i, (int128)in[1], bits);
    case OP_shf:
        return bit(pair, says(trial, MOD_l) ? 32 + i - count_of(trial, 2) : i + count_of(trial, 2));
    case OP_bfe:
        return field_bit(trial, i, count_of(trial, 1), count_of(trial, 2));
    case OP_szext:
        return field_bit(trial, i, 0, count_of(trial, 1));
    case OP_bfi:
        return i >= count_of(trial, 2) && i < count_of(trial, 2) + count_of(trial, 3)
                   ? bit(in[0], i - count_of(trial, 2))
                   : bit(in[1], i);
    case OP_bmsk:
        return i >= count_of(trial, 0) && i < count_of(trial, 0) + count_of(trial, 1);
    case OP_prmt: {
        unsigned selector = permute_selector(trial, (unsigned)i / 8);
        return bit(pair, selector % 8 * 8 + (selector >= 8 ? 7 : i % 8));
    }
    default:
        job_abort(test_job(), JOB_LIMIT, "the oracle lacks %s", opcode_name(trial->opcode));
    }
}

static int128 bit_by_bit(const struct trial *trial)
{
    int128 result = 0;
    for (unsigned i = 0; i < written_type(trial, 0)->bits; i++)
        result |= (int128)result_bit(trial, i) << i;
    return result;
}

static int128 element(struct trial *trial, int128 a, int128 b, int128 c)
{
    int128 floor = says(trial, MOD_relu) ? 0 : -power_of_two(64);
    switch (trial->opcode) {
    case OP_add:
    case OP_addc:
    case OP_sub:
    case OP_subc:
        return with_carries(trial, a, b);
    case OP_mul:
    case OP_mul24:
        return product(trial, a, b);
    case OP_mad:
    case OP_madc:
    case OP_mad24:
        if (says(trial, MOD_wide))
            return a * b + (int128)trial->in[2];
        return with_carries(trial, product(trial, a, b), c);
    case OP_sad:
        return c - least(a - b, b - a);
    case OP_div:
        return b ? a / b : -1;
    case OP_rem:
        return b ? a % b : -1;
    case OP_abs:
        return -least(a, -a);
    case OP_neg:
        return -a;
    case OP_min:
        return -least(-least(a, b), -floor);
    case OP_max:
        return -least(least(-a, -b), -floor);
    case OP_dp4a:
    case OP_dp2a:
        return dot_product(trial);
    case OP_popc:
    case OP_clz:
    case OP_bfind:
        return count_bits(trial, a, written_type(trial, 0)->bits);
    case OP_fns:
        return nth_set_bit(trial->in[0], b, part(trial->in[2], 0, 32, true));
    case OP_and:
        return a & b;
    case OP_or:
        return a | b;
    case OP_xor:
        return a ^ b;
    case OP_not:
        return ~a;
    case OP_cnot:
        return !a;
    default:
        return bit_by_bit(trial);
    }
}

static void expect_move(struct trial *trial)
{
    const struct decoded *decoded = trial->decoded;
    unsigned from = type_bits(decoded->inputs->type), to = type_bits(decoded->outputs->type);
    for (unsigned i = 0; i < from * decoded->input_count; i++)
        trial->out[i / to] |= (uint128)bit(trial->in[i / from], i % from) << i % to;
}

void expect_integer(struct trial *trial)
{
    if (trial->opcode == OP_mov) {
        expect_move(trial);
        return;
    }
    const struct reference_type *type = written_type(trial, 0);
    unsigned result_bits = reference_type(trial->decoded->outputs->type)->bits;
    for (unsigned i = 0; i < type->count; i++) {
        int128 in[3];
        for (unsigned j = 0; j < 3; j++)
            in[j] = part(trial->in[j], i, type->bits, type->is_signed);
        trial->out[0] |= placed(element(trial, in[0], in[1], in[2]), i, result_bits);
    }
    if (trial->opcode == OP_lop3)
        trial->out[1] =
            says(trial, MOD_or) ? trial->out[0] || trial->in[4] : trial->out[0] && trial->in[4];
}
