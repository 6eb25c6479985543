/* nvcc converts no operand, so its C++ type must be the register's. */
#include "inline/constraints.h"

enum { MAX_APART = 8 }; /* from a constraint to its expression, unless that is a macro's argument */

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
    if (!given.class || !taken || (fitting == taken && given.class != CXX_STRUCT))
        return;
    struct cxx_type wanted = {.class =
                                  type_class(taken) == CLASS_FLOAT ? CXX_FLOATING : CXX_INTEGER,
                              .bits = type_bits(taken)};
    struct span span = operand->constraint_span;
    if (operand->expression_span.begin > span.end + MAX_APART ||
        operand->expression_span.begin < span.end)
        span = operand->expression_span;
    else
        span.end = operand->expression_span.end + 1;
    struct diagnostic *diagnostic = report(
        draft, RULE_ASM_OPERAND_TYPE, span, "\"%s\" takes %s, but this is %s", operand->constraint,
        describe_cxx_type(&draft->arena, wanted), describe_cxx_type(&draft->arena, given));
    note_declaration(draft, diagnostic, operand);
    if (given.class == CXX_STRUCT && fitting == taken)
        add_help(draft, diagnostic, "bind its bits, as in reinterpret_cast<%suint%u_t &>(x)",
                 operand->is_output ? "" : "const ", given.bits);
    else if (given.class == CXX_STRUCT)
        add_help(draft, diagnostic,
                 "bind its members or its bits, with a constraint of their size");
    else if (given.class == CXX_POINTER && taken == TYPE_b32)
        add_help(draft, diagnostic,
                 "bind it with \"l\"; a .shared address is (unsigned)__cvta_generic_to_shared(p)");
    else if (constraint_for(fitting))
        add_help(draft, diagnostic, "bind it with \"%.*s%c\", or %s %s",
                 (int)strlen(operand->constraint) - 1, operand->constraint, constraint_for(fitting),
                 operand->is_output ? "take the result in" : "convert it to",
                 describe_cxx_type(&draft->arena, wanted));
    else
        add_help(draft, diagnostic, "no constraint has 8 bits: pass it through %s",
                 describe_cxx_type(&draft->arena, wanted));
}

void check_cxx_operand(struct unit *draft, const struct asm_operand *operand)
{
    if (operand->letter == 'n')
        check_constant(draft, operand);
    else
        check_type(draft, operand);
}
