/* Which spellings of an instruction do the same thing. */
#include "emit/print.h"

static enum type untyped(enum type type)
{
    enum type bits = type_of_class(CLASS_BITS, type_bits(type));
    return bits ? bits : type;
}

/* Whether the result is extended into a register wider than its type. */
static bool extends_result(const struct ast_printer *printer, const struct instruction *instruction)
{
    const struct operand *result = instruction->operands;
    bool is_vector = result->kind == OPERAND_VECTOR;
    for (uint32_t i = 0; i < (is_vector ? result->count : 1); i++) {
        uint32_t binding = is_vector ? result->items[i].binding : result->binding;
        if (type_bits(printer->bindings[binding].type) >
            type_bits(instruction->signature->types[0]))
            return true;
    }
    return false;
}

static bool ignores_sign(const struct signature *signature, unsigned position)
{
    if (has_modifier(signature, MOD_sat))
        return false;
    switch (signature->opcode) {
    case OP_add:
    case OP_sub:
    case OP_addc:
    case OP_subc:
        return true;
    case OP_mul:
    case OP_mad:
    case OP_madc:
        return has_modifier(signature, MOD_lo);
    case OP_atom:
    case OP_red:
        return has_modifier(signature, MOD_add);
    case OP_setp:
    case OP_set:
        return position + 1U == signature->type_count &&
               (has_modifier(signature, MOD_eq) || has_modifier(signature, MOD_ne));
    default:
        return false;
    }
}

static enum type abstract_type(const struct ast_printer *printer,
                               const struct instruction *instruction, unsigned position)
{
    const struct signature *signature = instruction->signature;
    const enum type *types = signature->types;
    enum type type = types[position];
    bool is_unsigned = type_class(type) == CLASS_UNSIGNED, same;
    switch (signature->opcode) {
    case OP_st:
    case OP_mov:
    case OP_selp:
        same = true;
        break;
    case OP_ld:
    case OP_ldu:
        same = is_unsigned || !extends_result(printer, instruction);
        break;
    case OP_shr:
        same = is_unsigned;
        break;
    case OP_cvt:
        same = signature->type_count == 2 && type_is_integral(types[0]) &&
               type_is_integral(types[1]) && !has_modifier(signature, MOD_sat) &&
               (position ? type_bits(types[0]) <= type_bits(type)
                         : !extends_result(printer, instruction));
        break;
    default:
        same = type_is_integral(type) && ignores_sign(signature, position);
    }
    return same ? untyped(type) : type;
}

static enum modifier abstract_comparison(enum modifier word)
{
    return word == MOD_lo   ? MOD_lt
           : word == MOD_ls ? MOD_le
           : word == MOD_hi ? MOD_gt
           : word == MOD_hs ? MOD_ge
                            : word;
}

void print_abstract_mnemonic(struct ast_printer *printer, const struct instruction *instruction)
{
    const struct signature *signature = instruction->signature;
    buffer_puts(printer->out, opcode_name(signature->opcode));
    for (unsigned i = 0, types = 0; i < signature->modifier_count; i++) {
        enum modifier word = signature->modifiers[i];
        if ((unsigned)word < TYPE_COUNT && types < signature->type_count)
            word = (enum modifier)abstract_type(printer, instruction, types++);
        else if (signature->opcode == OP_setp || signature->opcode == OP_set)
            word = abstract_comparison(word);
        else if (word == MOD_shared_cta)
            word = MOD_shared;
        buffer_puts(printer->out, modifier_name(word));
    }
}
