/* A literal of the wrong type may be meant for its value or for its bits. Its spelling says which.
 */
#include "check/instruction/complaints.h"

#include <inttypes.h>

enum spelling { SPELT_DECIMAL, SPELT_BITS, SPELT_EXPRESSION };

static enum spelling spelling_of(const struct unit *unit, const struct operand *literal)
{
    const char *text = unit->source.text + literal->span.begin;
    size_t length = literal->span.end - literal->span.begin, sign = *text == '-';
    if (sign + strspn(text + sign, "0123456789") >= length &&
        (text[sign] != '0' || length == sign + 1))
        return SPELT_DECIMAL;
    bool is_hex = *text == '0' && (text[1] | ' ') == 'x' &&
                  2 + strspn(text + 2, "0123456789abcdefABCDEFU") >= length;
    return is_hex ? SPELT_BITS : SPELT_EXPRESSION;
}

/* With only .bN registers, it may be the instruction's type that is wrong. */
static bool is_surely_float(const struct type_checker *checker,
                            const struct instruction *instruction, enum type type)
{
    const char *mnemonic = atom_at(&checker->unit->names, instruction->mnemonic)->text;
    bool is_sure = opcode_find(mnemonic, strcspn(mnemonic, ". ")) == OP_mov;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const struct operand *operand = &instruction->operands[i];
        is_sure |=
            operand->kind == OPERAND_NAME && checker->bindings[operand->binding].type == type;
    }
    return is_sure;
}

void advise_float(struct unit *unit, struct diagnostic *diagnostic, const struct operand *literal,
                  enum type type, bool is_type_sure)
{
    if (!diagnostic || !unit->source.text)
        return;
    enum spelling spelling = spelling_of(unit, literal);
    int length = (int)(literal->span.end - literal->span.begin);
    bool is_single = type == TYPE_f32;
    const char *bits = is_single
                           ? arena_printf(&unit->arena, "0f%08" PRIX32, (uint32_t)literal->bits)
                           : arena_printf(&unit->arena, "0d%016" PRIX64, literal->bits);
    const char *value =
        spelling == SPELT_DECIMAL
            ? arena_printf(&unit->arena, "%.*s.0", length, unit->source.text + literal->span.begin)
            : arena_printf(&unit->arena, "%" PRIu64 ".0", literal->bits);
    /* As bits, a number with no exponent field would be a subnormal. */
    bool could_be_bits =
        is_single ? literal->bits >> 23 && !(literal->bits >> 32) : literal->bits >> 52;
    if (spelling == SPELT_EXPRESSION) {
        add_help(unit, diagnostic,
                 "this is worked out in integers, and comes to %" PRId64 "; write its numbers as "
                 "decimals with a point, as in 1.0 / 2.0",
                 literal->offset);
    } else if (spelling == SPELT_BITS && (could_be_bits || !literal->bits)) {
        add_help(unit, diagnostic, "write %s for the %s that has these bits", bits,
                 type_name(type));
        add_fix(unit, diagnostic, literal->span, bits, FIX_GUESS);
    } else if (spelling == SPELT_BITS || (could_be_bits && literal->offset > 0)) {
        bool has_room = !is_single || !(literal->bits >> 32);
        add_help(unit, diagnostic, "write %s for that value, or %s for those bits", value,
                 has_room ? bits : "use .f64 and a 0d literal");
    } else {
        /* Zero is the one integer whose value and bits mean the same float. */
        bool is_certain = !literal->bits && length == 1 && is_type_sure;
        add_help(unit, diagnostic, "write %s", value);
        add_fix(unit, diagnostic, literal->span, value, is_certain ? FIX_CERTAIN : FIX_GUESS);
    }
}

void advise_on_literal(const struct type_checker *checker, struct diagnostic *diagnostic,
                       const struct instruction *instruction, const struct misfit *misfit)
{
    struct unit *unit = checker->unit;
    const struct operand *literal = misfit->operand;
    enum type type = misfit->spec->type;
    if (type == TYPE_f32 || type == TYPE_f64)
        advise_float(unit, diagnostic, literal, type, is_surely_float(checker, instruction, type));
    else if (type_class(type) == CLASS_FLOAT || type_class(type) == CLASS_PACKED)
        add_help(unit, diagnostic, "%s has no literals: move the bits into a .b%u register first",
                 type_name(type), type_bits(type));
    else if (literal->flags & OPERAND_HEX_FLOAT)
        add_help(unit, diagnostic, "write 0x%" PRIX64 " for its bits, or use a float instruction",
                 literal->bits);
    else
        add_help(unit, diagnostic, "write an integer, or use a float instruction");
}
