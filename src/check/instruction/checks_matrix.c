/* Rules of the wmma, mma and tcgen05 instructions that the table cannot state. */
#include "check/instruction/named_checks.h"

#include "check/instruction/complaints.h"

#include <inttypes.h>

static bool is_only_integers(const struct operand *operand)
{
    if (operand->kind != OPERAND_VECTOR)
        return operand->kind == OPERAND_INTEGER;
    for (uint32_t i = 0; i < operand->count; i++)
        if (operand->items[i].kind != OPERAND_INTEGER)
            return false;
    return true;
}

/* An integer is 64 bits wide to these instructions, unless a register beside it says otherwise. */
bool check_packed_bits(struct type_checker *checker, struct instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const struct operand *operand = &instruction->operands[i];
        if (operand->type == TYPE_b32 && is_only_integers(operand)) {
            add_help(checker->unit,
                     report(checker->unit, RULE_LITERAL_TYPE, operand->span,
                            "%s takes no integer literal here", instruction->signature->name),
                     "move the value into a .b32 register first");
            return false;
        }
    }
    return true;
}

/* The one type of all a vector's elements, or .b32 if they differ. */
static enum type common_type(const struct type_checker *checker, const struct operand *vector)
{
    if (vector->kind != OPERAND_VECTOR)
        return checker->bindings[vector->binding].type;
    enum type type = checker->bindings[vector->items[0].binding].type;
    for (uint32_t i = 1; i < vector->count; i++)
        if (checker->bindings[vector->items[i].binding].type != type)
            return TYPE_b32;
    return type ? type : TYPE_b32;
}

bool check_untyped_multiplicands(struct type_checker *checker, struct instruction *instruction)
{
    for (uint32_t i = 1; i <= 2; i++) {
        const struct operand *fragment = &instruction->operands[i];
        enum type type = common_type(checker, fragment);
        if (type != TYPE_b32) {
            report(checker->unit, RULE_REGISTER_TYPE, fragment->span,
                   "mma with .block_scale needs .b32 registers here, not %s", type_name(type));
            return false;
        }
    }
    return true;
}

/* Where ptxas expands an instruction into others, it meets a vector's elements one by one, and so
 * finds what it overlooks elsewhere. `suspects` has a bit for each type to look at. */
static bool check_elements(struct type_checker *checker, const struct instruction *instruction,
                           uint32_t index, uint32_t suspects)
{
    const struct operand *operand = &instruction->operands[index];
    const struct operand_spec *spec = &instruction->signature->operands[index];
    bool is_vector = operand->kind == OPERAND_VECTOR;
    for (uint32_t i = 0; i < (is_vector ? operand->count : 1); i++) {
        const struct operand *element = is_vector ? &operand->items[i] : operand;
        const struct binding *binding = &checker->bindings[element->binding];
        if (element->kind == OPERAND_NAME && binding->kind == SYMBOL_REGISTER &&
            (suspects & ~spec->registers) >> binding->type & 1) {
            complain_about_misfit(checker, instruction, instruction->signature,
                                  &(struct misfit){MISFIT_REGISTER, element, spec, NULL});
            return false;
        }
    }
    return true;
}

bool check_each_element(struct type_checker *checker, struct instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (!check_elements(checker, instruction, i, UINT32_MAX))
            return false;
    return true;
}

bool check_numeric_result(struct type_checker *checker, struct instruction *instruction)
{
    return check_elements(checker, instruction, 0, 1U << TYPE_pred);
}

bool check_numeric_sources(struct type_checker *checker, struct instruction *instruction)
{
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        if (!check_elements(checker, instruction, i, 1U << TYPE_pred))
            return false;
    return true;
}

static bool check_selector(struct type_checker *checker, const struct operand *selector,
                           const char *what, uint64_t limit, uint64_t step)
{
    if (selector->kind != OPERAND_INTEGER || (selector->bits < limit && !(selector->bits % step)))
        return true;
    struct buffer choices = {.job = checker->unit->job};
    for (uint64_t value = 0; value < limit; value += step)
        buffer_printf(&choices, "%s%" PRIu64,
                      !value                 ? ""
                      : value + step < limit ? ", "
                                             : " or ",
                      value);
    report(checker->unit, RULE_IMMEDIATE_RANGE, selector->span,
           "the %s selector must be %s here, not %" PRId64, what, buffer_string(&choices),
           (int64_t)selector->bits);
    job_free(checker->unit->job, choices.text);
    return false;
}

/* How many of the four scale factors in a register one row or column uses. */
static unsigned scale_factors(const struct signature *signature)
{
    if (has_modifier(signature, MOD_scale_vec_4X))
        return 4;
    return has_modifier(signature, MOD_kind_mxf8f6f4) ? 1 : 2;
}

static bool check_scale_selector(struct type_checker *checker, const struct operand *pair,
                                 unsigned factors, unsigned threads)
{
    return pair->kind != OPERAND_VECTOR ||
           (check_selector(checker, &pair->items[0], "byte", 4, factors) &&
            check_selector(checker, &pair->items[1], "thread", threads, 1));
}

/* The factors of A come from one pair of threads in each quad, and those of B from one thread. */
bool check_scale_selectors(struct type_checker *checker, struct instruction *instruction)
{
    const struct operand *end = instruction->operands + instruction->operand_count;
    unsigned factors = scale_factors(instruction->signature);
    return check_scale_selector(checker, end - 3, factors, 2) &&
           check_scale_selector(checker, end - 1, factors, 4);
}

static enum modifier cta_group(const struct signature *signature)
{
    return has_modifier(signature, MOD_cta_group_1) ? MOD_cta_group_1 : MOD_cta_group_2;
}

bool check_cta_group(struct type_checker *checker, struct instruction *instruction)
{
    const struct instruction *first = checker->first_cta_group;
    if (!first || !first->signature) {
        checker->first_cta_group = instruction;
        return true;
    }
    enum modifier earlier = cta_group(first->signature), own = cta_group(instruction->signature);
    if (own == earlier)
        return true;
    struct unit *unit = checker->unit;
    struct diagnostic *diagnostic =
        report(unit, RULE_MIXED_CTA_GROUPS, instruction->mnemonic_span,
               "a function cannot mix %s with %s", modifier_name(own), modifier_name(earlier));
    add_note(unit, diagnostic, first->mnemonic_span, "%s is first used here",
             modifier_name(earlier));
    add_help(unit, diagnostic, "give all its tcgen05 instructions the same .cta_group");
    return false;
}
