/* The integer intrinsics that LLVM makes of idioms in C. */
#include "gen/build/arithmetic.h"

static void require_register(struct builder *b, struct scalar x)
{
    if (x.bits > 64)
        unsupported(b->context, "this intrinsic on i%u", x.bits);
}

/* The instructions that count and reverse bits have no 16-bit form. */
static struct scalar in_word(struct builder *b, struct scalar x, enum extension extension)
{
    require_register(b, x);
    return resize(b, x, x.bits <= 32 ? 32 : 64, extension);
}

static struct scalar count_bits(struct builder *b, enum operation operation, struct scalar x);

/* Zeros are counted on into the second half only if they fill the first. */
static struct scalar count_in_halves(struct builder *b, enum operation operation, struct scalar x)
{
    struct scalar low = x.halves[0], high = resize(b, x.halves[1], x.bits - 64U, EXTEND_ANY);
    struct scalar first = operation == DO_CTLZ ? high : low;
    struct scalar count = count_bits(b, operation, first);
    struct scalar more = count_bits(b, operation, operation == DO_CTLZ ? low : high);
    if (operation != DO_CTPOP)
        more = choose_scalar(b, compare_integers(b, IF_EQUAL, count, constant(32, first.bits)),
                             more, constant(32, 0));
    return integer_operation(b, DO_ADD, count, more);
}

/* The count has 32 bits. */
static struct scalar count_bits(struct builder *b, enum operation operation, struct scalar x)
{
    if (x.bits > 64)
        return count_in_halves(b, operation, x);
    struct scalar word = in_word(b, x, EXTEND_ZERO);
    unsigned spare = (unsigned)(word.bits - x.bits);
    if (operation == DO_CTTZ) {
        word = integer_operation(b, DO_OR, word, constant(word.bits, ~low_mask(x.bits)));
        word = COMPUTE(b, word.bits, MNEMONIC(b, "brev.b%u", word.bits), word);
    }
    const char *name = operation == DO_CTPOP ? "popc" : "clz";
    struct scalar count = COMPUTE(b, 32, MNEMONIC(b, "%s.b%u", name, word.bits), word);
    return operation == DO_CTLZ ? with_number(b, DO_SUB, count, spare) : count;
}

static struct scalar swap_bytes(struct builder *b, struct scalar word)
{
    if (word.bits == 32)
        return COMPUTE(b, 32, "prmt.b32", word, constant(32, 0), constant(32, 0x0123));
    struct scalar high = swap_bytes(b, resize(b, word, 32, EXTEND_ANY));
    struct scalar low = swap_bytes(b, resize(b, with_number(b, DO_LSHR, word, 32), 32, EXTEND_ANY));
    high = with_number(b, DO_SHL, resize(b, high, 64, EXTEND_ANY), 32);
    return integer_operation(b, DO_OR, high, resize(b, low, 64, EXTEND_ZERO));
}

static struct scalar reverse(struct builder *b, enum operation operation, struct scalar x)
{
    if (operation == DO_BSWAP && x.bits % 16)
        invalid(b->context, "llvm.bswap needs an even number of bytes");
    struct scalar word = in_word(b, x, EXTEND_ANY);
    word = operation == DO_BSWAP ? swap_bytes(b, word)
                                 : COMPUTE(b, word.bits, MNEMONIC(b, "brev.b%u", word.bits), word);
    return resize(b, with_number(b, DO_LSHR, word, word.bits - x.bits), x.bits, EXTEND_ANY);
}

static struct scalar funnel_shift(struct builder *b, bool left, struct scalar high,
                                  struct scalar low, struct scalar amount)
{
    unsigned bits = high.bits;
    if (bits == 32)
        return COMPUTE(b, 32, left ? "shf.l.wrap.b32" : "shf.r.wrap.b32", low, high, amount);
    if (bits < 32 || !(bits & (bits - 1)))
        amount = resize(b, amount, 32, EXTEND_ZERO);
    amount = resize(b, with_number(b, DO_UREM, amount, bits), 32, EXTEND_ZERO);
    struct scalar rest = integer_operation(b, DO_SUB, constant(32, bits), amount);
    high = shift(b, DO_SHL, high, left ? amount : rest);
    return integer_operation(b, DO_OR, high, shift(b, DO_LSHR, low, left ? rest : amount));
}

static struct scalar multiply_checked(struct builder *b, enum extension extension, struct scalar x,
                                      struct scalar y, struct scalar *overflow)
{
    require_register(b, x);
    unsigned bits = x.bits, width = register_bits(bits);
    bool is_signed = extension == EXTEND_SIGN;
    x = resize(b, x, width, extension);
    y = resize(b, y, width, extension);
    struct scalar low = integer_operation(b, DO_MUL, x, y);
    struct scalar high =
        COMPUTE(b, width, MNEMONIC(b, "mul.hi.%c%u", is_signed ? 's' : 'u', width), x, y);
    *overflow =
        compare_integers(b, IF_UNEQUAL, high,
                         is_signed ? with_number(b, DO_ASHR, low, width - 1) : constant(width, 0));
    struct scalar result = resize(b, low, bits, EXTEND_ANY);
    if (bits < width)
        *overflow = integer_operation(
            b, DO_OR, *overflow,
            compare_integers(b, IF_UNEQUAL, low, resize(b, result, width, extension)));
    return result;
}

struct scalar with_overflow(struct builder *b, enum operation operation, struct scalar x,
                            struct scalar y, struct scalar *overflow)
{
    if (operation == DO_UMUL || operation == DO_SMUL)
        return multiply_checked(b, operation == DO_SMUL ? EXTEND_SIGN : EXTEND_ZERO, x, y,
                                overflow);
    bool adds = operation == DO_UADD || operation == DO_SADD;
    struct scalar result = integer_operation(b, adds ? DO_ADD : DO_SUB, x, y);
    if (operation == DO_UADD || operation == DO_USUB) {
        *overflow = compare_integers(b, IF_LESS, adds ? result : x, y);
    } else {
        /* The result moved away from x in the direction that y's sign rules out. */
        struct scalar moved =
            compare_integers(b, AS_SIGNED | (adds ? IF_LESS : IF_GREATER), result, x);
        *overflow = integer_operation(b, DO_XOR, moved, is_negative(b, y));
    }
    return result;
}

static struct scalar saturating(struct builder *b, enum operation operation, struct scalar x,
                                struct scalar y)
{
    struct scalar overflow, result = with_overflow(b, operation, x, y, &overflow);
    struct scalar limit = number_like(b, x, operation == DO_UADD ? -1 : 0);
    if (operation >= DO_SADD) {
        struct scalar lowest = with_number(b, DO_SHL, number_like(b, x, 1), x.bits - 1);
        limit = integer_operation(b, DO_XOR, with_number(b, DO_ASHR, result, x.bits - 1), lowest);
    }
    return choose_scalar(b, overflow, limit, result);
}

static struct scalar absolute(struct builder *b, struct scalar x)
{
    if (x.bits > 64)
        return integer_operation(b, DO_SMAX, x,
                                 integer_operation(b, DO_SUB, number_like(b, x, 0), x));
    struct scalar whole = resize(b, x, register_bits(x.bits), EXTEND_SIGN);
    whole = COMPUTE(b, whole.bits, MNEMONIC(b, "abs.s%u", whole.bits), whole);
    return resize(b, whole, x.bits, EXTEND_ANY);
}

struct scalar idiom(struct builder *b, enum operation operation, const struct scalar *inputs)
{
    switch (operation) {
    case DO_ABS:
        return absolute(b, inputs[0]);
    case DO_FSHL:
    case DO_FSHR:
        return funnel_shift(b, operation == DO_FSHL, inputs[0], inputs[1], inputs[2]);
    case DO_CTPOP:
    case DO_CTLZ:
    case DO_CTTZ:
        return resize(b, count_bits(b, operation, inputs[0]), inputs->bits, EXTEND_ZERO);
    case DO_BSWAP:
    case DO_BITREVERSE:
        return reverse(b, operation, inputs[0]);
    default:
        return saturating(b, operation, inputs[0], inputs[1]);
    }
}
