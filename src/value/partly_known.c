/* Integer operations on values that have a base or a term. */
#include "value/walk.h"

static bool is_signed(const struct computation *at)
{
    return type_class(at->from) == CLASS_SIGNED;
}

/* The number that a constant input is, in its type. */
static int64_t constant_of(const struct computation *at, uint32_t index)
{
    int64_t value = at->in[index]->known.offset;
    enum type type = at->from;
    bool is_widened = type_bits(type) < at->bits && type_class(type) != CLASS_SIGNED;
    return is_widened ? (uint32_t)value : value;
}

static bool all_within(struct pattern pattern, int64_t low, int64_t high)
{
    int64_t below = pattern.table ? pattern.table->low : 0;
    int64_t above = pattern.table ? pattern.table->high : 0;
    return pattern.offset >= low - below && pattern.offset <= high - above;
}

/* Whether the known part fits in the low bits that the term leaves clear. */
static bool is_below_term(const struct quantity *value)
{
    return all_within(value->known, 0, (INT64_C(1) << (value->zeros < 31 ? value->zeros : 31)) - 1);
}

/* False for a known number that a sum of signed offsets would widen wrongly. */
static bool widens_plainly(const struct computation *at, uint32_t index)
{
    const struct quantity *input = at->in[index];
    return type_bits(at->from) >= at->bits || !is_known(input) ||
           all_within(input->known, is_signed(at) ? INT32_MIN : 0, INT32_MAX);
}

/* addend + a * b */
static bool add_product(struct walk *walk, const struct computation *at,
                        const struct quantity *addend, struct quantity *result)
{
    const struct quantity *const *in = at->in;
    struct pool *pool = walk->pool;
    uint32_t factor = is_constant(in[1]), other = !factor;
    if (is_constant(in[factor]) && widens_plainly(at, other)) {
        if (!quantity_sum(pool, addend, in[other], constant_of(at, factor), at->bits, result))
            return false;
        result->taints |= in[factor]->taints;
        return true;
    }
    struct quantity product =
        unknown(mix(quantity_hash(in[0]) + at->bits, quantity_hash(in[1])), VARIES_NOT);
    absorb(&product, in[0]);
    absorb(&product, in[1]);
    unsigned zeros =
        (in[0]->kind ? 0 : offset_zeros(in[0])) + (in[1]->kind ? 0 : offset_zeros(in[1]));
    product.zeros = (uint8_t)(zeros < ALL_BITS ? zeros : ALL_BITS);
    return quantity_sum(pool, addend, &product, 1, at->bits, result);
}

/* How many low bits of base + term are 0. */
static unsigned unknown_zeros(const struct walk *walk, const struct quantity *input)
{
    unsigned zeros = term_zeros(input);
    if (input->kind == QUANTITY_NUMBER)
        return zeros;
    if (input->kind != QUANTITY_ADDRESS || !input->base || input->is_passed)
        return 0;
    uint64_t align = walk->flow->function->bindings[input->base].symbol->align;
    unsigned base = align ? low_zeros(align) : 0;
    return base < zeros ? base : zeros;
}

/* Where the known operand touches only bits that the unknown part leaves clear, or keeps no other.
 */
static bool on_low_bits(struct walk *walk, const struct computation *at, struct quantity *result)
{
    uint32_t mask = is_known(at->in[1]);
    const struct quantity *value = at->in[!mask], *bits = at->in[mask];
    unsigned zeros = unknown_zeros(walk, value);
    int64_t reach = (INT64_C(1) << (zeros < 31 ? zeros : 31)) - 1;
    bool is_and = at->step->signature->action == ACTION_and;
    bool is_low = all_within(bits->known, 0, reach);
    if (!is_known(bits) || !(is_low || (is_and && all_within(bits->known, ~reach, -1))))
        return false;
    struct quantity made = *value;
    if (is_and && is_low)
        made = (struct quantity){.source = value->source, .taints = value->taints};
    inherit(&made, bits);
    if (!compute_known(walk, at, &made.known))
        return false;
    *result = made;
    return true;
}

/* An address that is rounded down to a multiple stays in its variable. */
static bool round_address(const struct computation *at, struct quantity *result)
{
    const struct quantity *address = at->in[0], *mask = at->in[1];
    if (address->kind != QUANTITY_ADDRESS || !is_constant(mask) || mask->known.offset >= 0)
        return false;
    *result = quantity_blurred(address, result->term);
    return true;
}

/* Matrix descriptors hold some bits of a shared address. */
static bool make_descriptor(struct walk *walk, const struct computation *at,
                            struct quantity *result)
{
    const struct quantity *address = NULL;
    for (uint32_t i = 0; i < at->count; i++) {
        const struct quantity *input = at->in[i];
        if (is_known(input))
            continue;
        if (address || input->term || input->space != SPACE_shared || !input->base)
            return false;
        address = input;
    }
    struct quantity descriptor = address ? *address : *result;
    descriptor.kind = QUANTITY_DESCRIPTOR;
    if (!address || !compute_known(walk, at, &descriptor.known))
        return false;
    *result = descriptor;
    return true;
}

/* The term is shifted apart from the known part if no carry can pass between them. */
static void shift_right(struct walk *walk, const struct computation *at, struct quantity *result)
{
    const struct quantity *value = at->in[0];
    uint64_t count = (uint64_t)at->in[1]->known.offset;
    if (!is_constant(at->in[1]) || count >= at->bits || value->kind)
        return;
    struct quantity shifted = *value;
    if (count <= value->zeros && value->known.table && is_below_term(value) &&
        compute_known(walk, at, &shifted.known)) {
        shifted.term = mix(value->term, (uintptr_t)at->step->signature + count) | 1;
        shifted.zeros = (uint8_t)(value->zeros - count);
        shifted.span = UNBOUNDED;
        *result = shifted;
    } else if (is_signed(at) && count == at->bits - 1 && is_below_term(value)) {
        result->variance = value->variance; /* the sign is the term's alone */
    } else if (!is_signed(at) && at->bits - count < 32) {
        result->span = (UINT32_C(1) << (at->bits - count)) - 1;
    }
}

static void bound_by(const struct quantity *limit, uint32_t less, struct quantity *result)
{
    if (is_constant(limit) && limit->known.offset >= less && limit->known.offset <= INT32_MAX)
        result->span = (uint32_t)limit->known.offset - less;
}

/* A mask acts on the term and on the known part separately if their bits are apart. */
static bool mask_parts(struct walk *walk, const struct computation *at, struct quantity *result)
{
    const struct quantity *value = at->in[0], *mask = at->in[1];
    if (value->kind || !is_constant(mask) || !value->known.table || !is_below_term(value))
        return false;
    struct quantity masked = *value;
    masked.term = mix(value->term, (uint64_t)mask->known.offset) | 1;
    masked.span = UNBOUNDED;
    inherit(&masked, mask);
    if (!compute_known(walk, at, &masked.known))
        return false;
    *result = masked;
    return true;
}

static void on_bits(struct walk *walk, const struct computation *at, struct quantity *result)
{
    const struct quantity *const *in = at->in;
    bool is_and = at->step->signature->action == ACTION_and;
    if (on_low_bits(walk, at, result) ||
        (is_and && (round_address(at, result) || mask_parts(walk, at, result))) ||
        make_descriptor(walk, at, result))
        return;
    unsigned a = in[0]->kind ? 0 : offset_zeros(in[0]), b = in[1]->kind ? 0 : offset_zeros(in[1]);
    result->zeros = (uint8_t)((a > b) == is_and ? a : b);
    if (is_and)
        bound_by(in[1], 0, result);
}

bool compute_linear(struct walk *walk, const struct computation *at, struct quantity *result)
{
    static const struct quantity zero;
    const struct signature *signature = at->step->signature;
    const struct quantity *const *in = at->in;
    if (signature->options.sat || signature->options.part == PART_HIGH || type_bits(at->from) < 32)
        return false;
    switch (signature->action) {
    case ACTION_convert:
        *result = *in[0];
        if (at->bits < type_bits(at->from)) {
            result->is_truncated = true;
            result->known.offset = (int32_t)result->known.offset;
        }
        return true;
    case ACTION_add:
        return quantity_sum(walk->pool, in[0], in[1], 1, at->bits, result);
    case ACTION_sub:
        return quantity_sum(walk->pool, in[0], in[1], -1, at->bits, result);
    case ACTION_neg:
        return quantity_sum(walk->pool, &zero, in[0], -1, at->bits, result);
    case ACTION_mul:
        return add_product(walk, at, &zero, result);
    case ACTION_mad:
        return add_product(walk, at, in[2], result);
    case ACTION_shl:
        return is_constant(in[1]) && (uint64_t)in[1]->known.offset < 31 &&
               quantity_sum(walk->pool, &zero, in[0], INT64_C(1) << in[1]->known.offset, at->bits,
                            result);
    default:
        return false;
    }
}

void compute_partly_known(struct walk *walk, const struct computation *at, struct quantity *result)
{
    enum action action = at->step->signature->action;
    switch (action) {
    case ACTION_convert:
        if (!is_signed(at) && type_bits(at->from) < 32)
            result->span = (1U << type_bits(at->from)) - 1;
        break;
    case ACTION_and:
    case ACTION_or:
    case ACTION_xor:
        on_bits(walk, at, result);
        break;
    case ACTION_shr:
        if (!make_descriptor(walk, at, result))
            shift_right(walk, at, result);
        break;
    case ACTION_move:
    case ACTION_bfe:
    case ACTION_bfi:
        make_descriptor(walk, at, result);
        break;
    case ACTION_min:
        if (!is_signed(at))
            bound_by(at->in[1], 0, result);
        break;
    case ACTION_rem:
        if (!is_signed(at))
            bound_by(at->in[1], 1, result);
        break;
    default:
        break;
    }
}
