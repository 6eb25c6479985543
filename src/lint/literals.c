/* Constants that do not mean what they seem to. `signature` is null for one in an initializer. */
#include "lint/linter.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum { F32_ONE = 0x3F800000, F32_MAGNITUDE = 0x7FFFFFFF };

static double f32_value(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double f64_value(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Offers the literal that has this value in the operand's type. */
static void offer_literal(struct unit *unit, struct diagnostic *diagnostic,
                          const struct operand *operand, double value)
{
    if (!diagnostic)
        return;
    float single = (float)value;
    uint32_t narrow;
    uint64_t wide;
    memcpy(&narrow, &single, sizeof narrow);
    memcpy(&wide, &value, sizeof wide);
    const char *literal = type_bits(operand->type) == 32
                              ? arena_printf(&unit->arena, "0f%08" PRIX32, narrow)
                              : arena_printf(&unit->arena, "0d%016" PRIX64, wide);
    add_help(unit, diagnostic, "as %s that number is written %s", type_name(operand->type),
             literal);
    add_fix(unit, diagnostic, operand->span, literal, FIX_GUESS);
}

static bool is_spelt_with(const struct unit *unit, const struct operand *operand, char character)
{
    return memchr(unit->source.text + operand->span.begin, character,
                  operand->span.end - operand->span.begin);
}

static bool depends_on_sign(const struct signature *signature)
{
    switch (signature ? signature->opcode : OP_NONE) {
    case OP_mul:
    case OP_mad:
        return !has_modifier(signature, MOD_lo);
    case OP_setp:
    case OP_set:
        return !has_modifier(signature, MOD_eq) && !has_modifier(signature, MOD_ne);
    case OP_div:
    case OP_rem:
    case OP_min:
    case OP_max:
    case OP_cvt:
        return true;
    default:
        return false;
    }
}

/* Both readings of the bits are allowed, since compilers write -1 for an unsigned value and people
 * write masks in hexadecimal or with '~'. */
static void check_integer(struct unit *unit, const struct signature *signature,
                          const struct operand *operand)
{
    unsigned bits = type_bits(operand->type);
    if (bits < 8 || bits >= 64)
        return;
    int64_t value = (int64_t)operand->bits, half = INT64_C(1) << (bits - 1);
    if (value >= -half && value < half)
        return;
    bool is_signed = type_class(operand->type) == CLASS_SIGNED;
    if (value >= half && value < 2 * half &&
        (!is_signed || !depends_on_sign(signature) || is_spelt_with(unit, operand, 'x') ||
         is_spelt_with(unit, operand, 'X')))
        return;
    if (value < 0 && value >= -2 * half && is_spelt_with(unit, operand, '~'))
        return;
    int64_t kept = value & (2 * half - 1);
    struct diagnostic *diagnostic =
        report(unit, RULE_IMMEDIATE_OVERFLOW, operand->span,
               "%" PRId64 " does not fit in %s, and is taken as %" PRId64, value,
               type_name(operand->type), is_signed && kept >= half ? kept - 2 * half : kept);
    add_help(unit, diagnostic, "use %s type, or write the value that is meant",
             value == kept ? "an unsigned or a wider" : "a wider");
}

/* f32's 1.0 in the high half is also 1/128, a likely factor; in the low half any f32 of ordinary
 * size makes a subnormal that nobody means. Gives the f32, or 0. */
static uint32_t padded_f32(const struct signature *signature, const struct operand *operand)
{
    uint32_t high = (uint32_t)(operand->bits >> 32), low = (uint32_t)operand->bits;
    enum opcode opcode = signature ? signature->opcode : OP_NONE;
    bool is_factor = opcode == OP_mul || opcode == OP_fma || opcode == OP_mad;
    if (!low && (high & F32_MAGNITUDE) == F32_ONE && (!is_factor || operand->type == TYPE_f32))
        return high;
    double size = fabs(f32_value(low));
    return !high && size >= 0x1p-24 && size <= 0x1p32 ? low : 0;
}

static void check_f64(struct unit *unit, const struct signature *signature,
                      const struct operand *operand)
{
    double value = f64_value(operand->bits);
    bool is_hex = operand->flags & OPERAND_HEX_FLOAT;
    uint32_t padded = is_hex ? padded_f32(signature, operand) : 0;
    if (padded) {
        struct diagnostic *diagnostic = report(
            unit, RULE_PADDED_FLOAT, operand->span,
            "this is the .f32 literal 0f%08" PRIX32 " padded with zeros, and means %s", padded,
            padded == operand->bits ? "almost zero"
            : value < 0             ? "-0.0078125, not -1.0"
                                    : "0.0078125, not 1.0");
        offer_literal(unit, diagnostic, operand, f32_value(padded));
    } else if (operand->type != TYPE_f32) {
        return;
    } else if (isfinite(value) && fabs(value) >= FLT_MAX + 0x1p103) {
        report(unit, RULE_IMMEDIATE_OVERFLOW, operand->span,
               "this number is too large for .f32, and is taken as infinity");
    } else if (value != 0 && fabs(value) <= 0x1p-150) {
        report(unit, RULE_IMMEDIATE_OVERFLOW, operand->span,
               "this number is too small for .f32, and is taken as zero");
    } else if (is_hex && value != 0) {
        struct diagnostic *diagnostic = report(unit, RULE_FLOAT_LITERAL_WIDTH, operand->span,
                                               "this literal has 64 bits, and is rounded to .f32");
        offer_literal(unit, diagnostic, operand, value);
    }
}

static void check_f32(struct unit *unit, const struct operand *operand)
{
    if (type_bits(operand->type) != 64 || !operand->bits)
        return;
    struct diagnostic *diagnostic = report(unit, RULE_FLOAT_LITERAL_WIDTH, operand->span,
                                           "this literal has 32 bits, and is not converted to .f64 "
                                           "but padded, which makes almost zero");
    offer_literal(unit, diagnostic, operand, f32_value((uint32_t)operand->bits));
}

static void report_offset(struct unit *unit, const struct operand *operand)
{
    struct diagnostic *diagnostic =
        report(unit, RULE_OFFSET_OVERFLOW, operand->span,
               "the offset %" PRId64 " does not fit in the signed 32 bits that an address allows",
               operand->offset);
    add_help(unit, diagnostic, "add it to the base in a register first");
}

static void check_shift(struct unit *unit, const struct signature *signature,
                        const struct operand *amount)
{
    unsigned bits = type_bits(signature->types[0]);
    if ((uint32_t)amount->bits < bits)
        return;
    struct diagnostic *diagnostic =
        report(unit, RULE_SHIFT_OVERFLOW, amount->span,
               "a shift by %" PRIu32 " leaves nothing of a value of %u bits",
               (uint32_t)amount->bits, bits);
    add_help(unit, diagnostic, "shift by less than %u, or widen the value first", bits);
}

/* A state is opaque, and only an arrival can give one. */
static void check_phase(struct unit *unit, const struct step *step, const struct operand *operand)
{
    const struct signature *signature = step->signature;
    if (signature->action != ACTION_mbarrier_wait ||
        operand != &step->instruction->operands[operand_with_role(signature, ROLE_state)])
        return;
    struct diagnostic *diagnostic =
        report(unit, RULE_MBARRIER_PHASE, operand->span,
               "without .parity this must be the state that mbarrier.arrive gave, not a number");
    const char *better = arena_printf(&unit->arena, "%s.parity%s", signature->name,
                                      signature->mnemonic + strlen(signature->name));
    add_help(unit, diagnostic, "to wait for the phase with parity 0 or 1, write %s", better);
    if (operand->bits <= 1)
        add_fix(unit, diagnostic, step->instruction->mnemonic_span, better, FIX_GUESS);
}

static void check_literal(struct unit *unit, const struct signature *signature,
                          const struct operand *operand)
{
    if (operand->kind == OPERAND_INTEGER)
        check_integer(unit, signature, operand);
    else if (operand->kind == OPERAND_F32)
        check_f32(unit, operand);
    else
        check_f64(unit, signature, operand);
}

/* Most are small enough for any type and any shift, or are a float in its own type. */
static bool is_plainly_right(const struct flow *flow, const struct operand *operand)
{
    enum { NARROWEST_SHIFTED = 16 };
    if (operand->kind == OPERAND_INTEGER)
        return operand->bits < NARROWEST_SHIFTED && !flow->has_action[ACTION_mbarrier_wait];
    return operand->kind == OPERAND_F32 && operand->type == TYPE_f32;
}

void lint_literals(struct linter *linter)
{
    const struct flow *flow = linter->flow;
    for (uint32_t i = 0; i < flow->constants.count; i++) {
        const struct operand *operand = flow->constants.items[i].operand;
        const struct step *step = &flow->steps.items[flow->constants.items[i].step];
        if (is_plainly_right(flow, operand))
            continue;
        enum action action = step->signature->action;
        if (operand->kind == OPERAND_INTEGER)
            check_phase(linter->unit, step, operand);
        if (operand_is_literal(operand))
            check_literal(linter->unit, step->signature, operand);
        else
            report_offset(linter->unit, operand);
        if ((action == ACTION_shl || action == ACTION_shr) &&
            operand == &step->instruction->operands[2])
            check_shift(linter->unit, step->signature, operand);
    }
}

static void check_datum(struct unit *unit, enum type type, const struct datum *datum)
{
    struct operand operand = {.type = type, .span = datum->span, .bits = datum->bits};
    if (datum->kind == DATUM_INTEGER && !datum->has_mask) {
        operand.kind = OPERAND_INTEGER;
    } else if (datum->kind == DATUM_F32) {
        operand.kind = OPERAND_F32;
    } else if (datum->kind == DATUM_F64) {
        operand.kind = OPERAND_F64;
        if (is_spelt_with(unit, &operand, 'd') || is_spelt_with(unit, &operand, 'D'))
            operand.flags = OPERAND_HEX_FLOAT;
    } else {
        return;
    }
    check_literal(unit, NULL, &operand);
}

void lint_initializers(struct linter *linter)
{
    const struct declaration *declaration = linter->declaration;
    for (const struct variable *at = declaration->variables; at; at = at->next) {
        struct data_reader reader = {.rest = at->initializer};
        for (struct datum datum; data_read(&reader, &datum);)
            check_datum(linter->unit, declaration->type, &datum);
    }
}
