#include "testsuite/sem/samples.h"

#include "testsuite/sem/reference.h"
#include "testsuite/unit/harness.h"

#include <inttypes.h>
#include <stdio.h>

static unsigned pick(uint64_t *seed, unsigned count)
{
    return (unsigned)(test_random(seed) % count);
}

/* Runs of ones and zeros make ties and carries. */
static uint64_t sample_bits(uint64_t *seed, unsigned bits)
{
    uint64_t power = UINT64_C(1) << pick(seed, bits), top = UINT64_C(1) << (bits - 1);
    switch (pick(seed, 10)) {
    case 0:
        return 0;
    case 1:
        return pick(seed, 2) ? pick(seed, 70) : -(uint64_t)pick(seed, 4);
    case 2:
        return top + pick(seed, 3) - 1;
    case 3:
        return (pick(seed, 2) ? power : -power) + pick(seed, 3) - 1;
    case 4:
        return test_random(seed) & (power - 1);
    case 5:
        return test_random(seed) & -power;
    default:
        return test_random(seed);
    }
}

/* Exponents at which some format or integer type ends, and its own ends. */
static uint64_t sample_exponent(uint64_t *seed, const struct reference_format *format)
{
    static const int edges[] = {-149, -134, -127, -126, -25, -24, -17, -15, -14,
                                -10,  -7,   -2,   2,    4,   7,   8,   15,  16,
                                22,   23,   31,   32,   52,  63,  64,  126, 127};
    unsigned count = 1U << format->exponent_bits, bias = count / 2 - 1;
    switch (pick(seed, 8)) {
    case 0:
        return pick(seed, 3) / 2;
    case 1:
        return count - 1 - pick(seed, 2);
    case 2:
    case 3:
        return (bias + (unsigned)edges[pick(seed, COUNT_OF(edges))]) % count;
    case 4:
        return pick(seed, count);
    default:
        return (bias + pick(seed, 7) - 3) % count;
    }
}

static uint64_t sample_element(uint64_t *seed, const struct reference_type *type)
{
    const struct reference_format *format = type->format;
    if (!format)
        return sample_bits(seed, type->bits);
    if (!format->fraction_bits)
        return sample_exponent(seed, format);
    if (type->bits == 16 && !pick(seed, 64))
        return OUT_OF_BOUNDS_NAN;
    uint64_t head =
        (uint64_t)pick(seed, 2) << format->exponent_bits | sample_exponent(seed, format);
    return head << format->fraction_bits |
           low_bits(sample_bits(seed, format->fraction_bits), format->fraction_bits);
}

static uint64_t sample(uint64_t *seed, enum type whole)
{
    const struct reference_type *type = reference_type(whole);
    uint64_t bits = test_random(seed);
    for (unsigned shift = 0; shift < type->count * type->stride; shift += type->stride)
        bits ^= low_bits(bits >> shift ^ sample_element(seed, type), type->stride) << shift;
    return bits;
}

static uint64_t sample_input(const struct decoded *decoded, const struct warp_values *values,
                             unsigned input, unsigned lane, uint64_t *seed)
{
    const struct term *term = &decoded->inputs[input];
    if (term->kind == TERM_LITERAL)
        return term->bits;
    if (term->kind == TERM_CARRY || term->type == TYPE_pred)
        return pick(seed, 2);
    if (term->type == TYPE_b128)
        return test_random(seed);
    if (decoded->action == ACTION_fns && input == 1)
        return pick(seed, 32); /* any other is undefined */
    if (!input || term[-1].type != term->type || pick(seed, 6))
        return sample(seed, term->type);
    /* Nearly the input before it, or its negation, so that the two cancel or tie. */
    uint64_t sign = (uint64_t)pick(seed, 2) << (type_bits(term->type) - 1);
    return lane64(values->in[input - 1], lane) ^ sign ^ pick(seed, 2);
}

void fill_inputs(const struct decoded *decoded, uint64_t seed, struct warp_values *values)
{
    for (unsigned input = 0; input < decoded->input_count; input++) {
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            set_lane64(values->in[input], lane, sample_input(decoded, values, input, lane, &seed));
            set_lane64(values->in[input] + 2, lane, seed);
        }
    }
}

void run_case(const struct decoded *decoded, struct warp_values *values, bool in_place)
{
    struct warp_values copy = *values;
    struct ports ports = {0};
    for (unsigned i = 0; i < decoded->input_count; i++)
        ports.in[i] = copy.in[i];
    for (unsigned i = 0; i < decoded->output_count; i++)
        ports.out[i] = in_place ? copy.in[decoded->output_count - 1 - i] : copy.out[i];
    if (is_lane_action(decoded->action)) {
        struct operation operation;
        const char *refusal = prepare_operation(decoded, &operation);
        if (refusal)
            job_abort(test_job(), JOB_LIMIT, "%s: %s", decoded->signature->mnemonic, refusal);
        operation.compute(&operation, &ports);
    } else {
        compute_warp(decoded, &ports, ALL_LANES, &(struct lanes){0});
    }
    for (unsigned i = 0; i < decoded->output_count; i++)
        memcpy(values->out[i], ports.out[i], sizeof values->out[i]);
}

uint128 value_in_lane(const struct lanes *words, enum type type, unsigned lane)
{
    if (type == TYPE_b128)
        return (uint128)lane64(words + 2, lane) << 64 | lane64(words, lane);
    return type == TYPE_pred ? words->lane[lane] : low_bits(lane64(words, lane), type_bits(type));
}

void show_lane(const struct decoded *decoded, const struct warp_values *values, unsigned lane)
{
    for (unsigned i = 0; i < decoded->input_count; i++)
        printf(" %" PRIx64, (uint64_t)value_in_lane(values->in[i], decoded->inputs[i].type, lane));
    printf(" gives");
    for (unsigned i = 0; i < decoded->output_count; i++)
        printf(" %" PRIx64,
               (uint64_t)value_in_lane(values->out[i], decoded->outputs[i].type, lane));
}
