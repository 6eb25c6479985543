#include "inline/constraints.h"

static const struct {
    char letter;
    enum type type;
} registers[] = {
    {'h', TYPE_b16},  {'r', TYPE_b32}, {'l', TYPE_b64},
    {'q', TYPE_b128}, {'f', TYPE_f32}, {'d', TYPE_f64},
};

enum type constraint_type(char letter)
{
    for (size_t i = 0; i < COUNT_OF(registers); i++)
        if (registers[i].letter == letter)
            return registers[i].type;
    return TYPE_NONE;
}

enum type declared_type(char letter, const struct target *arch)
{
    enum type type = constraint_type(letter);
    return type && arch && arch->number >= 100 ? type_of_class(CLASS_BITS, type_bits(type)) : type;
}

char constraint_for(enum type type)
{
    if (type != TYPE_f32 && type != TYPE_f64)
        type = type_of_class(CLASS_BITS, type_bits(type));
    for (size_t i = 0; i < COUNT_OF(registers); i++)
        if (registers[i].type == type)
            return registers[i].letter;
    return 0;
}

static bool check_spelling(struct unit *draft, const struct asm_operand *operand)
{
    const char *text = operand->constraint, *problem = NULL, *help = NULL;
    const char *letter = text + strspn(text, "=+&");
    bool is_marked = *text == '=' || *text == '+', is_pasted = *letter == 'n' || *letter == 'C';
    if (strlen(letter) != 1 || (!constraint_type(*letter) && !is_pasted)) {
        problem = "is not one that nvcc takes in device code";
        help = *letter >= '0' && *letter <= '9'
                   ? "make the two operands one, with '+' in place of '='"
                   : "use one of h, r, l and q for integers of 16 to 128 bits, f for a float, d "
                     "for a double, or n for a constant";
    } else if (operand->is_output && is_pasted) {
        problem = "is a constant, which cannot be an output";
        help = "inputs follow the second ':'";
    } else if (operand->is_output && !is_marked) {
        problem = "is among the outputs, but has no '=' or '+'";
        help = "start it with '=' if it is only written, or '+' if it is also read; inputs follow "
               "the second ':'";
    } else if (!operand->is_output && is_marked) {
        problem = "marks an output, but is among the inputs";
        help = "outputs follow the first ':'";
    } else {
        return true;
    }
    add_help(draft,
             report(draft, RULE_ASM_CONSTRAINT, operand->constraint_span,
                    "the constraint \"%s\" %s", text, problem),
             "%s", help);
    return false;
}

static const char *describe(struct unit *draft, struct cxx_type type)
{
    if (type.class == CXX_POINTER)
        return "a 64-bit pointer";
    if (type.class == CXX_FLOATING)
        return type.bits == 32 ? "a float" : "a double";
    return arena_printf(&draft->arena, "%s %u-bit integer", type.bits == 8 ? "an" : "a", type.bits);
}

static void note_declaration(struct unit *draft, struct diagnostic *diagnostic,
                             const struct asm_operand *operand)
{
    if (operand->evidence.declaration.end)
        add_note(draft, diagnostic, operand->evidence.declaration, "the variable is declared here");
}

static void check_constant(struct unit *draft, const struct asm_operand *operand)
{
    if (!operand->evidence.is_variable)
        return;
    struct diagnostic *diagnostic =
        report(draft, RULE_ASM_OPERAND_TYPE, operand->expression_span,
               "\"n\" takes a constant expression, but this is a variable");
    note_declaration(draft, diagnostic, operand);
    add_help(draft, diagnostic,
             "make it a template parameter or constexpr, or pass it in a register");
}

static void check_type(struct unit *draft, const struct asm_operand *operand)
{
    struct cxx_type given = operand->evidence.type;
    enum type taken = constraint_type(operand->letter);
    enum type fitting =
        type_of_class(given.class == CXX_FLOATING ? CLASS_FLOAT : CLASS_BITS, given.bits);
    if (!given.class || !taken || fitting == taken)
        return;
    struct cxx_type wanted = {type_class(taken) == CLASS_FLOAT ? CXX_FLOATING : CXX_INTEGER,
                              type_bits(taken)};
    struct span span = {operand->constraint_span.begin, operand->expression_span.end + 1};
    struct diagnostic *diagnostic =
        report(draft, RULE_ASM_OPERAND_TYPE, span, "\"%s\" takes %s, but this is %s",
               operand->constraint, describe(draft, wanted), describe(draft, given));
    note_declaration(draft, diagnostic, operand);
    if (given.class == CXX_POINTER && taken == TYPE_b32)
        add_help(draft, diagnostic,
                 "bind it with \"l\"; a .shared address is (unsigned)__cvta_generic_to_shared(p)");
    else if (constraint_for(fitting))
        add_help(draft, diagnostic, "bind it with \"%.*s%c\", or %s %s",
                 (int)strlen(operand->constraint) - 1, operand->constraint, constraint_for(fitting),
                 operand->is_output ? "take the result in" : "convert it to",
                 describe(draft, wanted));
    else
        add_help(draft, diagnostic, "no constraint has 8 bits: pass it through %s",
                 describe(draft, wanted));
}

void check_constraints(struct unit *draft, const struct asm_statement *statement)
{
    for (uint32_t i = 0; i < statement->operand_count; i++) {
        const struct asm_operand *operand = &statement->operands[i];
        if (!check_spelling(draft, operand))
            continue;
        if (operand->letter == 'n')
            check_constant(draft, operand);
        else if (operand->evidence.type.bits != 64 || !statement->surroundings.may_be_32_bit)
            check_type(draft, operand);
    }
    if (statement->cc_clobber.end)
        add_help(draft,
                 report(draft, RULE_ASM_CONSTRAINT, statement->cc_clobber,
                        "nvcc takes no \"cc\" clobber in device code"),
                 "remove it, and keep a carry chain within one statement");
}
