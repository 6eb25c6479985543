/* Predicates whose value is settled before the kernel runs. One made from constants alone is taken
 * to be meant, because that is how generators write "true". */
#include "flow/condition.h"
#include "lint/linter.h"

static const char *truth_text(bool truth)
{
    return truth ? "true" : "false";
}

static struct span comparison_span(const struct step *step)
{
    const struct operand *operands = step->instruction->operands;
    return (struct span){operands[1].span.begin, operands[2].span.end};
}

static void check_same_operands(struct linter *linter, const struct step *step, unsigned outcomes)
{
    const struct operand *operands = step->instruction->operands;
    unsigned possible = possible_outcomes(step->signature->types[0]) & (EQUAL | UNORDERED);
    if ((outcomes & possible) && (outcomes & possible) != possible)
        return; /* a test for NaN */
    struct diagnostic *diagnostic =
        report(linter->unit, RULE_CONSTANT_PREDICATE, comparison_span(step),
               "'%s' is compared with itself, so the comparison is always %s",
               reg_text(linter, operands[1].binding), truth_text(outcomes & possible));
    add_help(linter->unit, diagnostic, "%s",
             possible & UNORDERED ? "to test for NaN, use setp.nan or setp.num"
                                  : "compare two different values, or use mov.pred for a constant");
}

/* The ld or cvt that widened the value with zeros from fewer bits than `type` has, or null. */
static const struct step *zero_extension(const struct flow *flow, uint32_t number, enum type type,
                                         unsigned *bits)
{
    const struct value *value = &flow->values.items[number];
    if (value->kind != VALUE_WRITE)
        return NULL;
    const struct step *step = &flow->steps.items[value->step];
    const struct signature *signature = step->signature;
    if (signature->opcode != OP_ld &&
        (signature->opcode != OP_cvt || signature->type_count != 2 ||
         !type_is_integer(signature->types[0]) ||
         type_bits(signature->types[0]) <= type_bits(signature->types[1])))
        return NULL;
    enum type source = signature->types[signature->opcode == OP_cvt];
    *bits = type_bits(source);
    return type_class(source) == CLASS_UNSIGNED && *bits < type_bits(type) ? step : NULL;
}

/* The step that made the value, if it has this opcode and an integer for its last operand. */
static const struct step *made_with_constant(const struct flow *flow, uint32_t number,
                                             enum opcode opcode, uint64_t *constant)
{
    const struct value *value = &flow->values.items[number];
    if (value->kind != VALUE_WRITE || flow->steps.items[value->step].signature->opcode != opcode)
        return NULL;
    const struct step *step = &flow->steps.items[value->step];
    const struct operand *last = &step->instruction->operands[step->instruction->operand_count - 1];
    *constant = last->bits;
    return last->kind == OPERAND_INTEGER && step->write_count == 1 ? step : NULL;
}

static void check_masked(struct linter *linter, const struct step *step,
                         const struct operand *variable, bool is_equal, uint64_t constant)
{
    uint64_t mask = 0;
    const struct step *source =
        made_with_constant(linter->flow, value_read(linter->flow, step, variable), OP_and, &mask);
    if (!source || !(constant & ~mask))
        return;
    struct diagnostic *diagnostic =
        report(linter->unit, RULE_CONSTANT_PREDICATE, comparison_span(step),
               "the constant has a bit that '%s' never has, so the comparison is always %s",
               reg_text(linter, variable->binding), truth_text(!is_equal));
    add_note(linter->unit, diagnostic, step_span(source), "that bit is cleared here");
}

/* Only a test for a negative value shows a lost sign; compilers leave other such tests behind. */
static void check_lost_sign(struct linter *linter, const struct step *step,
                            const struct operand *variable, struct interval where)
{
    struct unit *unit = linter->unit;
    unsigned bits = 0;
    const struct step *source = zero_extension(
        linter->flow, value_read(linter->flow, step, variable), step->signature->types[0], &bits);
    if (!source)
        return;
    struct interval held = {0, (UINT64_C(1) << bits) - 1, where.mask, false};
    bool can_hold = intervals_meet(held, where);
    if (can_hold && intervals_meet(held, interval_complement(where)))
        return;
    struct diagnostic *diagnostic =
        report(unit, RULE_CONSTANT_PREDICATE, comparison_span(step),
               "'%s' is between 0 and %u, so the comparison is always %s",
               reg_text(linter, variable->binding), (unsigned)held.extent, truth_text(can_hold));
    add_note(unit, diagnostic, step_span(source), "it is extended with zeros here");
    add_help(unit, diagnostic, "read it as %s to keep its sign",
             type_name(type_of_class(CLASS_SIGNED, bits)));
}

static void check_against_constant(struct linter *linter, const struct step *step,
                                   unsigned outcomes, const struct operand *variable,
                                   uint64_t constant)
{
    enum type type = step->signature->types[0];
    struct interval where = interval_where(type, outcomes, constant);
    if (where.is_empty || where.extent == where.mask) {
        struct diagnostic *diagnostic =
            report(linter->unit, RULE_CONSTANT_PREDICATE, comparison_span(step),
                   "the comparison is %s for every %s value", truth_text(!where.is_empty),
                   type_name(type));
        if (!constant)
            add_help(linter->unit, diagnostic,
                     "an unsigned value is never negative: drop the test, or compare it as %s if "
                     "the top bit is a sign; that makes the large values negative",
                     type_name(type_of_class(CLASS_SIGNED, type_bits(type))));
        return;
    }
    if ((int64_t)constant < 0 || (!constant && type_class(type) == CLASS_SIGNED))
        check_lost_sign(linter, step, variable, where);
    if (outcomes == mirror_outcomes(outcomes) && constant)
        check_masked(linter, step, variable, outcomes & EQUAL, constant & where.mask);
}

/* An integer, or a register that mov has given one. */
static bool is_constant(const struct flow *flow, const struct step *step,
                        const struct operand *operand, uint64_t *constant)
{
    if (operand->kind != OPERAND_INTEGER)
        return made_with_constant(flow, value_read(flow, step, operand), OP_mov, constant);
    *constant = operand->bits;
    return true;
}

static void check_comparison(struct linter *linter, const struct step *step)
{
    unsigned outcomes = comparison_outcomes(step->signature);
    const struct operand *left = &step->instruction->operands[1], *right = left + 1;
    if (!outcomes)
        return;
    if (left->kind == OPERAND_NAME && right->kind == OPERAND_NAME &&
        left->binding == right->binding && left->selector == right->selector) {
        check_same_operands(linter, step, outcomes);
        return;
    }
    if (possible_outcomes(step->signature->types[0]) & UNORDERED)
        return;
    uint64_t first = 0, second = 0;
    bool is_first = is_constant(linter->flow, step, left, &first);
    bool is_second = is_constant(linter->flow, step, right, &second);
    if (is_second && !is_first)
        check_against_constant(linter, step, outcomes, left, second);
    else if (is_first && !is_second)
        check_against_constant(linter, step, mirror_outcomes(outcomes), right, first);
}

static bool can_be(const struct flow *flow, uint32_t value, bool truth)
{
    struct clue clue = {.kind = CLUE_PREDICATE, .value = value, .truth = truth};
    return clues_can_hold(flow, &clue) != IMPOSSIBLE;
}

static void check_logic(struct linter *linter, const struct step *step)
{
    const struct flow *flow = linter->flow;
    const struct operand *operands = step->instruction->operands;
    enum opcode opcode = step->signature->opcode;
    if (step->write_count != 1 || operands[1].kind != OPERAND_NAME ||
        operands[2].kind != OPERAND_NAME)
        return;
    bool always = opcode == OP_or || (opcode == OP_xor && !can_be(flow, step->first_write, false));
    if (can_be(flow, step->first_write, !always))
        return;
    for (unsigned i = 1; i <= 2; i++) {
        uint32_t value = value_read(flow, step, &operands[i]);
        if (!can_be(flow, value, true) || !can_be(flow, value, false))
            return;
    }
    struct diagnostic *diagnostic =
        report(linter->unit, RULE_CONSTANT_PREDICATE, operands[0].span,
               "'%s' is always %s, because '%s' and '%s' are never %s",
               reg_text(linter, operands[0].binding), truth_text(always),
               reg_text(linter, operands[1].binding), reg_text(linter, operands[2].binding),
               opcode == OP_xor ? (always ? "equal" : "different")
                                : (always ? "both false" : "both true"));
    add_help(linter->unit, diagnostic, "check the two conditions, and whether %s is meant",
             opcode == OP_and ? "or" : "and");
}

void lint_constant_predicates(struct linter *linter)
{
    const struct flow *flow = linter->flow;
    for (uint32_t i = 0; i < flow->predicate_steps.count; i++) {
        const struct step *step = &flow->steps.items[flow->predicate_steps.items[i]];
        enum action action = step->signature->action;
        if (action == ACTION_setp)
            check_comparison(linter, step);
        else if (action == ACTION_and || action == ACTION_or || action == ACTION_xor)
            check_logic(linter, step);
    }
}
