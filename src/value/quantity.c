#include "value/quantity.h"

static uint64_t base_hash(const struct quantity *quantity)
{
    uint64_t where = (uint64_t)quantity->base << 32 | (uint64_t)quantity->field << 16;
    return mix(where, (uint64_t)quantity->is_passed << 1 | quantity->is_generic) | 1;
}

uint64_t quantity_hash(const struct quantity *quantity)
{
    uint64_t hash = mix_pattern(quantity->term + quantity->is_negated, quantity->known);
    return quantity->kind ? mix(hash + quantity->kind, base_hash(quantity)) : hash;
}

struct quantity as_number(const struct quantity *quantity)
{
    if (quantity->kind == QUANTITY_NUMBER)
        return *quantity;
    if (quantity->kind == QUANTITY_DESCRIPTOR || quantity->is_remote) {
        struct quantity opaque = unknown(quantity_hash(quantity), VARIES_NOT);
        absorb(&opaque, quantity);
        return opaque;
    }
    return (struct quantity){.known = quantity->known,
                             .term = quantity->term + base_hash(quantity),
                             .source = quantity->source,
                             .span = UNBOUNDED,
                             .variance = quantity->variance,
                             .taints = quantity->taints};
}

int64_t parameter_multiple(uint64_t term, uint32_t binding)
{
    uint64_t hash = base_hash(&(struct quantity){.base = binding, .is_passed = true}),
             inverse = hash;
    /* Newton's iteration doubles the number of right bits, of which there are 3 at first. */
    for (unsigned bits = 3; bits < ALL_BITS; bits *= 2)
        inverse *= 2 - hash * inverse;
    return (int64_t)(term * inverse);
}

static uint32_t span_of(const struct quantity *quantity)
{
    return quantity->term ? quantity->span : 0;
}

static uint32_t span_of_sum(const struct quantity *a, const struct quantity *b, int64_t factor)
{
    if (b->term && (uint64_t)factor > INT32_MAX)
        return UNBOUNDED;
    uint64_t span = span_of(a) + span_of(b) * (uint64_t)factor;
    return span > INT32_MAX ? UNBOUNDED : (uint32_t)span;
}

/* Of two addresses, or a parameter and an unknown that is no scaled index, either may be the base.
 */
static bool keeps_base(const struct quantity *address, const struct quantity *other)
{
    if (address->kind == QUANTITY_DESCRIPTOR)
        return is_known(other);
    return address->kind > other->kind &&
           (address->kind != QUANTITY_PARAMETER || term_zeros(other));
}

bool quantity_sum(struct pool *pool, const struct quantity *a, const struct quantity *b,
                  int64_t factor, unsigned bits, struct quantity *result)
{
    if (factor == 1 && b->kind > a->kind)
        return quantity_sum(pool, b, a, 1, bits, result);
    struct quantity sum = keeps_base(a, b) ? *a : as_number(a), other;
    if (b->kind) {
        other = as_number(b);
        b = &other;
    }
    inherit(&sum, b);
    if (b->term) {
        sum.zeros =
            fewer(term_zeros(&sum), fewer(b->zeros + low_zeros((uint64_t)factor), ALL_BITS));
        sum.span = span_of_sum(&sum, b, factor);
        sum.term += b->term * (uint64_t)factor;
        sum.variance = b->variance > sum.variance ? b->variance : sum.variance;
        if (!sum.term && !sum.kind)
            sum.variance = VARIES_NOT;
    }
    if (!pattern_sum(pool, sum.known, b->known, factor, bits, &sum.known))
        return false;
    *result = sum;
    return true;
}

struct quantity quantity_blurred(const struct quantity *quantity, uint64_t symbol)
{
    struct quantity result = unknown(symbol, VARIES_NOT);
    if (quantity->kind && quantity->kind != QUANTITY_DESCRIPTOR) {
        result = *quantity;
        result.known = (struct pattern){0};
        result.term = symbol | 1;
        result.span = UNBOUNDED;
        result.zeros = 0;
    }
    absorb(&result, quantity);
    return result;
}

static bool same_kind(const struct quantity *a, const struct quantity *b)
{
    return a->kind == b->kind && a->space == b->space && a->is_generic == b->is_generic &&
           a->is_remote == b->is_remote;
}

struct quantity quantity_either(const struct quantity *a, const struct quantity *b, uint64_t symbol)
{
    struct quantity result = quantity_blurred(a, symbol);
    if (!same_kind(a, b) || (!same_base(a, b) && a->kind != QUANTITY_ADDRESS)) {
        result = unknown(symbol, VARIES_NOT);
        absorb(&result, a);
    } else if (!same_base(a, b)) {
        result.base = result.field = 0;
        result.is_passed = false;
    } else if (a->kind != QUANTITY_DESCRIPTOR && !a->conditions && !b->conditions) {
        result.zeros = fewer(offset_zeros(a), offset_zeros(b));
        result.is_truncated &= b->is_truncated;
    }
    absorb(&result, b);
    return result;
}

bool quantity_blend(struct pool *pool, const struct quantity *a, const struct quantity *b,
                    const struct threads *take_b, unsigned bits, struct quantity *result)
{
    struct quantity blend = *a;
    inherit(&blend, b);
    if (!same_kind(a, b) || !same_base(a, b) || a->term != b->term || a->conditions ||
        b->conditions || !pattern_blend(pool, a->known, b->known, take_b, bits, &blend.known))
        return false;
    *result = blend;
    return true;
}
