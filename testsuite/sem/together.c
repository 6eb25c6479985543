/* What several threads compute together: exchanges within a warp, and atomics. */
#include "testsuite/sem/forms.h"
#include "testsuite/sem/reference.h"
#include "testsuite/sem/samples.h"
#include "testsuite/unit/harness.h"

#include <math.h>
#include <stdio.h>

struct exchange {
    const struct decoded *decoded;
    struct warp_values values;
    uint32_t members;
};

static bool says(const struct exchange *exchange, enum modifier modifier)
{
    return has_modifier(exchange->decoded->signature, modifier);
}

static uint64_t value_of(const struct exchange *exchange, unsigned lane)
{
    const struct term *term = exchange->decoded->inputs;
    return (uint64_t)value_in_lane(exchange->values.in[0], term->type, lane) ^ term->is_inverted;
}

static uint32_t members_with(const struct exchange *exchange, uint64_t value)
{
    uint32_t found = 0;
    EACH_LANE_OF (lane, exchange->members)
        found |= (uint32_t)(value_of(exchange, lane) == value) << lane;
    return found;
}

/* As CUDA describes it: the warp falls into segments of a width, each numbered from 0. -1 if the
 * lane keeps its own value. */
static int shuffle_source(const struct exchange *exchange, int lane, int width)
{
    int step = (int)(exchange->values.in[1]->lane[lane] % 32), place = lane % width;
    if (says(exchange, MOD_up))
        return place >= step ? lane - step : -1;
    if (says(exchange, MOD_down))
        return place + step < width ? lane + step : -1;
    if (says(exchange, MOD_bfly))
        return (lane ^ step) / width <= lane / width ? lane ^ step : -1;
    return lane - place + step % width;
}

static double rank_of(const struct exchange *exchange, uint32_t bits)
{
    if (!says(exchange, MOD_f32))
        return says(exchange, MOD_s32) ? (double)(int32_t)bits : bits;
    double value = code_value(reference_type(TYPE_f32)->format, bits);
    return value == 0 ? copysign(1e-300, value) : value;
}

static uint32_t reduction(const struct exchange *exchange)
{
    uint32_t sum = 0, all = UINT32_MAX, any = 0, parity = 0, best = 0x7fffffff;
    double best_rank = NAN, order = says(exchange, MOD_max) ? -1 : 1;
    EACH_LANE_OF (lane, exchange->members) {
        uint32_t bits = (uint32_t)value_of(exchange, lane) & UINT32_MAX >> says(exchange, MOD_abs);
        double rank = order * rank_of(exchange, bits);
        if (isnan(rank) && says(exchange, MOD_NaN))
            return 0x7fffffff;
        if (!isnan(rank) && !(rank >= best_rank))
            best = bits, best_rank = rank;
        sum += bits, all &= bits, any |= bits, parity ^= bits;
    }
    return says(exchange, MOD_add)   ? sum
           : says(exchange, MOD_and) ? all
           : says(exchange, MOD_or)  ? any
           : says(exchange, MOD_xor) ? parity
                                     : best;
}

struct outputs {
    uint32_t value, predicate;
};

static struct outputs expected(const struct exchange *exchange, unsigned lane, int width)
{
    uint32_t members = exchange->members;
    switch (exchange->decoded->signature->opcode) {
    case OP_shfl: {
        int source = shuffle_source(exchange, (int)lane, width);
        return (struct outputs){(uint32_t)value_of(exchange, source < 0 ? lane : (unsigned)source),
                                source >= 0};
    }
    case OP_vote: {
        uint32_t ayes = members_with(exchange, 1), noes = members_with(exchange, 0);
        return (struct outputs){.value = says(exchange, MOD_all)   ? !noes
                                         : says(exchange, MOD_any) ? !!ayes
                                         : says(exchange, MOD_uni) ? !ayes || !noes
                                                                   : ayes};
    }
    case OP_match: {
        uint32_t peers = members_with(exchange, value_of(exchange, lane));
        return (struct outputs){says(exchange, MOD_any) || peers == members ? peers : 0,
                                peers == members};
    }
    case OP_redux:
        return (struct outputs){.value = reduction(exchange)};
    case OP_elect:
        return (struct outputs){first_lane(members), lane == first_lane(members)};
    default:
        return (struct outputs){.value = members};
    }
}

static bool exchange_is_right(const struct decoded *decoded, uint64_t seed)
{
    struct exchange exchange = {.decoded = decoded, .members = UINT32_C(1) << seed % 32};
    uint64_t random = test_random(&seed);
    exchange.members |= (uint32_t)(random & random >> 32 & (seed % 3 ? UINT32_MAX : 0x11));
    int width = 1 << test_random(&seed) % 6;
    fill_inputs(decoded, seed, &exchange.values);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        exchange.values.in[2]->lane[lane] =
            (uint32_t)(32 - width) << 8 | (says(&exchange, MOD_up) ? 0 : 31);

    /* The result overwrites the value, as it often does in real code. */
    struct warp_values work = exchange.values;
    struct ports ports = {{work.in[0], work.out[1]}, {work.in[0], work.in[1], work.in[2]}};
    struct lanes sources;
    compute_warp(decoded, &ports, exchange.members, &sources);
    EACH_LANE_OF (lane, exchange.members) {
        struct outputs wanted = expected(&exchange, lane, width);
        if (work.in[0]->lane[lane] != wanted.value ||
            (decoded->output_count > 1 && work.out[1]->lane[lane] != wanted.predicate) ||
            (decoded->action == ACTION_shuffle &&
             value_of(&exchange, sources.lane[lane]) != wanted.value))
            return false;
    }
    return true;
}

static void every_exchange_is_right_among_any_members(void)
{
    struct case_list list = list_cases(&(struct case_request){.wants = is_exchange});
    uint64_t seed = 1;
    CU_ASSERT(list.cases.count > 0);
    for (uint32_t i = 0; i < list.cases.count; i++) {
        bool is_right = true;
        for (unsigned round = 0; round < 100 && is_right; round++)
            is_right = exchange_is_right(&list.cases.items[i].decoded, test_random(&seed));
        if (!is_right)
            printf("\n%s is wrong", list.cases.items[i].text);
        CU_ASSERT(is_right);
    }
}

static void atomics_leave_the_right_value(void)
{
    static const struct {
        enum combiner combiner;
        enum type type;
        uint64_t old, value, result;
    } cases[] = {
        {COMBINE_AND, TYPE_b32, 0xc, 0xa, 0x8},
        {COMBINE_OR, TYPE_b64, UINT64_C(0xc) << 32, 0xa, 0xc0000000a},
        {COMBINE_XOR, TYPE_b32, 0xc, 0xa, 0x6},
        {COMBINE_ADD, TYPE_s32, 0xffffffff, 0xffffffff, 0xfffffffe},
        {COMBINE_ADD, TYPE_u64, 0xffffffff, 1, 0x100000000},
        {COMBINE_INC, TYPE_u32, 4, 5, 5},
        {COMBINE_INC, TYPE_u32, 5, 5, 0},
        {COMBINE_INC, TYPE_u32, 9, 5, 0},
        {COMBINE_DEC, TYPE_u32, 5, 5, 4},
        {COMBINE_DEC, TYPE_u32, 0, 5, 5},
        {COMBINE_DEC, TYPE_u32, 9, 5, 5},
        {COMBINE_MIN, TYPE_s32, 1, 0xffffffff, 0xffffffff},
        {COMBINE_MIN, TYPE_u32, 1, 0xffffffff, 1},
        {COMBINE_MAX, TYPE_s64, 1, UINT64_MAX, 1},
        {COMBINE_MAX, TYPE_u64, 1, UINT64_MAX, UINT64_MAX},
        {COMBINE_EXCH, TYPE_b32, 1, 2, 2},
        {COMBINE_CAS, TYPE_b16, 1, 0x10001, 7},
        {COMBINE_CAS, TYPE_b32, 1, 0x10001, 1},
        {COMBINE_ADD, TYPE_f32, 0x3f800000, 0x33800000, 0x3f800000},
        {COMBINE_ADD, TYPE_f32, 0x7f800000, 0xff800000, 0x7fffffff},
        {COMBINE_ADD, TYPE_f32, 1, 2, 3},
        {COMBINE_ADD, TYPE_f64, 0x3ff0000000000000, 0x4000000000000000, 0x4008000000000000},
        {COMBINE_ADD, TYPE_f16x2, 0x3c000001, 0x40000001, 0x42000002},
        {COMBINE_ADD, TYPE_bf16, 0x3f81, 0x3b80, 0x3f82},
        {COMBINE_MIN, TYPE_f16x2, 0x7e000000, 0x3c008000, 0x3c008000},
        {COMBINE_MAX, TYPE_bf16x2, 0x3f80bf80, 0x4000c000, 0x4000bf80},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CU_ASSERT_EQUAL(
            combine(cases[i].combiner, cases[i].type, false, cases[i].old, cases[i].value, 7),
            cases[i].result);
    CU_ASSERT_EQUAL(combine(COMBINE_ADD, TYPE_f32, true, 1, 0x00800000, 0), 0x00800000);
    CU_ASSERT_EQUAL(combine(COMBINE_ADD, TYPE_f32, true, 0x80800001, 0x00800000, 0), 0x80000000);
    CU_ASSERT_EQUAL(combine(COMBINE_ADD, TYPE_f16, true, 1, 2, 0), 3);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(every_exchange_is_right_among_any_members),
        TEST(atomics_leave_the_right_value),
    };
    return RUN_TESTS("sem together", tests);
}
