/* The video instructions: arithmetic on the bytes and halves that selectors pick. */
#include "sem/bits.h"
#include "sem/relation.h"
#include "sem/scalar.h"

#include <string.h>

static int128 first_step(const struct scalars *x, int128 a, int128 b)
{
    unsigned count = (unsigned)(is_written(x, MOD_wrap) ? b & 31 : b < 32 ? b : 32);
    switch (x->decoded->action) {
    case ACTION_video_add:
        return a + b;
    case ACTION_video_sub:
        return a - b;
    case ACTION_video_average:
        return (a + b + (a + b >= 0)) >> 1;
    case ACTION_video_absdiff:
        return a < b ? b - a : a - b;
    case ACTION_video_min:
        return a < b ? a : b;
    case ACTION_video_max:
        return a < b ? b : a;
    case ACTION_video_shl:
        return a * ((int128)1 << count);
    case ACTION_video_shr:
        return a >> count;
    default:
        return relation_holds(x->options.relation, OUTCOME_OF(a, b));
    }
}

static int128 part_of(uint64_t value, unsigned index, unsigned bits, enum type type)
{
    return (int64_t)extend(value >> (index * bits % 64), bits, is_signed_type(type));
}

static unsigned selected_bits(const struct term *term)
{
    return term->selector_count ? term->selector_bits : 32;
}

static int128 selected_input(const struct scalars *x, unsigned i)
{
    const struct term *term = &x->decoded->inputs[i];
    return part_of(x->in[i], term->selector, selected_bits(term), x->types[i]);
}

static int128 saturated(const struct scalars *x, int128 value, unsigned bits)
{
    return x->options.sat ? (int64_t)saturate(value, bits, is_signed_type(x->result_type)) : value;
}

static uint64_t with_part(uint64_t whole, unsigned index, unsigned bits, int128 part)
{
    unsigned shift = index * bits % 64;
    return (whole & ~(low_bits(UINT64_MAX, bits) << shift)) | low_bits((uint64_t)part, bits)
                                                                  << shift;
}

static uint64_t one_part(const struct scalars *x)
{
    const struct term *result = x->decoded->outputs;
    unsigned bits = selected_bits(result);
    int128 value = saturated(x, first_step(x, selected_input(x, 0), selected_input(x, 1)), bits);
    int128 c = (int64_t)x->c;
    /* The result's type says how the second step reads the first one's value too. */
    bool is_less = is_signed_type(x->result_type) ? value < c : (uint128)value < (uint128)c;
    switch (x->options.combiner) {
    case COMBINE_ADD:
        return (uint64_t)(value + c);
    case COMBINE_MIN:
        return (uint64_t)(is_less ? value : c);
    case COMBINE_MAX:
        return (uint64_t)(is_less ? c : value);
    default:
        return with_part(x->c, result->selector, bits, value);
    }
}

/* The parts of a and b are numbered in one row, and a selector may name any of them. */
static int128 chosen_part(const struct scalars *x, unsigned input, unsigned part, unsigned count)
{
    const struct term *term = &x->decoded->inputs[input];
    unsigned index = term->selector_count ? term->selector >> 4 * part & 15u : input * count + part;
    return part_of(x->b << 32 | (uint32_t)x->a, index, 32 / count, x->types[input]);
}

static bool is_in_mask(const struct term *result, unsigned part)
{
    for (unsigned i = 0; i < result->selector_count; i++)
        if ((result->selector >> 4 * i & 15u) == part)
            return true;
    return !result->selector_count;
}

static uint64_t several_parts(const struct scalars *x, unsigned count)
{
    uint64_t result = x->c;
    for (unsigned part = 0; part < count; part++) {
        if (!is_in_mask(x->decoded->outputs, part))
            continue;
        int128 value =
            first_step(x, chosen_part(x, 0, part, count), chosen_part(x, 1, part, count));
        value = saturated(x, value, 32 / count);
        result = x->options.combiner == COMBINE_ADD ? result + (uint64_t)value
                                                    : with_part(result, part, 32 / count, value);
    }
    return result;
}

static uint64_t video(struct scalars *x)
{
    const char *count = strpbrk(opcode_name(x->decoded->signature->opcode), "24");
    return count ? several_parts(x, (unsigned)(*count - '0')) : one_part(x);
}

/* The sources and their minus signs say whether the sum is signed. The result's type does not. */
static uint64_t multiply_add(struct scalars *x)
{
    const struct term *inputs = x->decoded->inputs;
    bool negates_product = inputs[0].is_negated != inputs[1].is_negated;
    bool is_signed =
        x->is_signed || is_signed_type(x->types[1]) || negates_product || inputs[2].is_negated;
    int128 product = selected_input(x, 0) * selected_input(x, 1);
    int128 c = (int64_t)extend(x->c, 32, is_signed);
    int128 total = (negates_product ? -product : product) + (inputs[2].is_negated ? -c : c) +
                   is_written(x, MOD_po);
    total >>= is_written(x, MOD_shr7) ? 7 : is_written(x, MOD_shr15) ? 15 : 0;
    return x->options.sat ? saturate(total, 32, is_signed) : (uint64_t)total;
}

scalar_function *video_meaning(enum action action)
{
    if (action == ACTION_video_mad)
        return multiply_add;
    return action >= ACTION_video_add && action <= ACTION_video_set ? video : NULL;
}
