/* Integer operations on values that have a base or a term. */
#include "value/walk.h"

#include "sem/compute.h"

struct operands {
    struct walk *walk;
    const struct decoded *decoded;
    const struct quantity *const *in;
    unsigned bits; /* of the result */
};

static bool is_signed(const struct operands *operands)
{
    return type_class(operands->decoded->inputs[0].type) == CLASS_SIGNED;
}

/* The number that a constant input is, in its type. */
static int64_t constant_of(const struct operands *operands, uint32_t index)
{
    int64_t value = operands->in[index]->known.offset;
    enum type type = operands->decoded->inputs[index].type;
    bool is_widened = type_bits(type) < operands->bits && type_class(type) != CLASS_SIGNED;
    return is_widened ? (uint32_t)value : value;
}

static bool all_within(struct pattern pattern, int64_t low, int64_t high)
{
    int64_t below = pattern.table ? pattern.table->low : 0;
    int64_t above = pattern.table ? pattern.table->high : 0;
    return pattern.offset >= low - below && pattern.offset <= high - above;
}

/* False for a known number that a sum of signed offsets would widen wrongly. */
static bool widens_plainly(const struct operands *operands, uint32_t index)
{
    const struct quantity *input = operands->in[index];
    return type_bits(operands->decoded->inputs[index].type) >= operands->bits || !is_known(input) ||
           all_within(input->known, is_signed(operands) ? INT32_MIN : 0, INT32_MAX);
}

/* addend + a * b */
static bool add_product(const struct operands *operands, const struct quantity *addend,
                        struct quantity *result)
{
    const struct quantity *const *in = operands->in;
    struct pool *pool = operands->walk->pool;
    uint32_t factor = is_constant(in[1]), other = !factor;
    if (is_constant(in[factor]) && widens_plainly(operands, other)) {
        if (!quantity_sum(pool, addend, in[other], constant_of(operands, factor), operands->bits,
                          result))
            return false;
        result->taints |= in[factor]->taints;
        return true;
    }
    struct quantity product =
        unknown(mix(quantity_hash(in[0]) + operands->bits, quantity_hash(in[1])), VARIES_NOT);
    absorb(&product, in[0]);
    absorb(&product, in[1]);
    unsigned zeros =
        (in[0]->kind ? 0 : offset_zeros(in[0])) + (in[1]->kind ? 0 : offset_zeros(in[1]));
    product.zeros = (uint8_t)(zeros < ALL_BITS ? zeros : ALL_BITS);
    return quantity_sum(pool, addend, &product, 1, operands->bits, result);
}

/* How many low bits of base + term are 0. */
static unsigned unknown_zeros(const struct operands *operands, const struct quantity *input)
{
    unsigned zeros = term_zeros(input);
    if (input->kind == QUANTITY_NUMBER)
        return zeros;
    if (input->kind != QUANTITY_ADDRESS || !input->base || input->is_passed)
        return 0;
    uint64_t align = operands->walk->flow->function->bindings[input->base].symbol->align;
    unsigned base = align ? low_zeros(align) : 0;
    return base < zeros ? base : zeros;
}

static bool on_known_parts(const struct operands *operands, struct pattern *result)
{
    return compute_known(operands->walk, operands->decoded, operands->in, 0, operands->bits,
                         result);
}

/* Where the known operand touches only bits that the unknown part leaves clear, or keeps no other.
 */
static bool on_low_bits(const struct operands *operands, struct quantity *result)
{
    uint32_t mask = is_known(operands->in[1]);
    const struct quantity *value = operands->in[!mask], *bits = operands->in[mask];
    unsigned zeros = unknown_zeros(operands, value);
    int64_t reach = (INT64_C(1) << (zeros < 31 ? zeros : 31)) - 1;
    bool is_and = operands->decoded->action == ACTION_and;
    bool is_low = all_within(bits->known, 0, reach);
    if (!is_known(bits) || !(is_low || (is_and && all_within(bits->known, ~reach, -1))))
        return false;
    struct quantity made = *value;
    if (is_and && is_low)
        made = (struct quantity){.source = value->source, .taints = value->taints};
    inherit(&made, bits);
    if (!on_known_parts(operands, &made.known))
        return false;
    *result = made;
    return true;
}

/* An address that is rounded down to a multiple stays in its variable. */
static bool round_address(const struct operands *operands, struct quantity *result)
{
    const struct quantity *address = operands->in[0], *mask = operands->in[1];
    if (address->kind != QUANTITY_ADDRESS || !is_constant(mask) || mask->known.offset >= 0)
        return false;
    *result = quantity_blurred(address, result->term);
    return true;
}

/* Matrix descriptors hold some bits of a shared address. */
static bool make_descriptor(const struct operands *operands, struct quantity *result)
{
    const struct quantity *address = NULL;
    for (uint32_t i = 0; i < operands->decoded->input_count; i++) {
        const struct quantity *input = operands->in[i];
        if (is_known(input))
            continue;
        if (address || input->term || input->space != SPACE_shared || !input->base)
            return false;
        address = input;
    }
    struct quantity descriptor = address ? *address : *result;
    descriptor.kind = QUANTITY_DESCRIPTOR;
    if (!address || !on_known_parts(operands, &descriptor.known))
        return false;
    *result = descriptor;
    return true;
}

/* The term is shifted apart from the known part if no carry can pass between them. */
static void shift_right(const struct operands *operands, struct quantity *result)
{
    const struct quantity *value = operands->in[0];
    uint64_t count = (uint64_t)operands->in[1]->known.offset;
    if (!is_constant(operands->in[1]) || count >= operands->bits || value->kind)
        return;
    struct quantity shifted = *value;
    if (count <= value->zeros && value->known.table && all_within(value->known, 0, INT32_MAX) &&
        on_known_parts(operands, &shifted.known)) {
        shifted.term = mix(value->term, (uintptr_t)operands->decoded->signature + count) | 1;
        shifted.zeros = (uint8_t)(value->zeros - count);
        shifted.span = UNBOUNDED;
        *result = shifted;
    } else if (is_signed(operands) && count == operands->bits - 1 && value->zeros >= 5 &&
               all_within(value->known, 0,
                          (INT64_C(1) << (value->zeros < 31 ? value->zeros : 31)) - 1)) {
        result->variance = value->variance; /* the sign is the term's alone */
    } else if (!is_signed(operands) && operands->bits - count < 32) {
        result->span = (UINT32_C(1) << (operands->bits - count)) - 1;
    }
}

static void bound_by(const struct quantity *limit, uint32_t less, struct quantity *result)
{
    if (is_constant(limit) && limit->known.offset >= less && limit->known.offset <= INT32_MAX)
        result->span = (uint32_t)limit->known.offset - less;
}

static void on_bits(const struct operands *operands, struct quantity *result)
{
    const struct quantity *const *in = operands->in;
    bool is_and = operands->decoded->action == ACTION_and;
    if (on_low_bits(operands, result) || (is_and && round_address(operands, result)) ||
        make_descriptor(operands, result))
        return;
    unsigned a = in[0]->kind ? 0 : offset_zeros(in[0]), b = in[1]->kind ? 0 : offset_zeros(in[1]);
    result->zeros = (uint8_t)((a > b) == is_and ? a : b);
    if (is_and)
        bound_by(in[1], 0, result);
}

static void resize(const struct operands *operands, struct quantity *result)
{
    unsigned from = type_bits(operands->decoded->inputs[0].type);
    if (from < 32) {
        result->span = is_signed(operands) ? UNBOUNDED : (1U << from) - 1;
        return;
    }
    *result = *operands->in[0];
    if (operands->bits < from) {
        result->is_truncated = true;
        result->known.offset = (int32_t)result->known.offset;
    }
}

void compute_partly_known(struct walk *walk, const struct decoded *decoded,
                          const struct quantity *const *inputs, struct quantity *result)
{
    struct operands operands = {walk, decoded, inputs, type_bits(decoded->outputs[0].type)};
    static const struct quantity zero;
    bool is_exact = !decoded->options.sat && decoded->options.part != PART_HIGH &&
                    !has_effect(decoded->signature, EFFECT_carry_in);
    if (operands.bits < 32 || operands.bits > 64 || !is_exact)
        return;
    unsigned from = type_bits(decoded->inputs[0].type);
    if (from < 32 && decoded->action != ACTION_convert)
        return;
    switch (decoded->action) {
    case ACTION_convert:
        resize(&operands, result);
        break;
    case ACTION_add:
    case ACTION_sub:
        quantity_sum(walk->pool, inputs[0], inputs[1], decoded->action == ACTION_add ? 1 : -1,
                     operands.bits, result);
        break;
    case ACTION_neg:
        quantity_sum(walk->pool, &zero, inputs[0], -1, operands.bits, result);
        break;
    case ACTION_mul:
    case ACTION_mad:
        add_product(&operands, decoded->action == ACTION_mad ? inputs[2] : &zero, result);
        break;
    case ACTION_shl:
        if (is_constant(inputs[1]) && (uint64_t)inputs[1]->known.offset < 31)
            quantity_sum(walk->pool, &zero, inputs[0], INT64_C(1) << inputs[1]->known.offset,
                         operands.bits, result);
        break;
    case ACTION_and:
    case ACTION_or:
    case ACTION_xor:
        on_bits(&operands, result);
        break;
    case ACTION_shr:
        if (!make_descriptor(&operands, result))
            shift_right(&operands, result);
        break;
    case ACTION_move:
    case ACTION_bfe:
    case ACTION_bfi:
        make_descriptor(&operands, result);
        break;
    case ACTION_rem:
    case ACTION_min:
        if (!is_signed(&operands))
            bound_by(inputs[1], decoded->action == ACTION_rem, result);
        break;
    default:
        break;
    }
}
