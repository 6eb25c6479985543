#include "flow/condition.h"

/* Past the first two the question is left undecided; past the last a copy is a value of its own. */
enum { MAX_DEPTH = 32, MAX_EXPANSIONS = 96, MAX_COPIES = 8 };

struct reader {
    const struct flow *flow;
    const struct clue *clues;
    struct formula formula;
    unsigned depth, expansions;
    struct expansion {
        uint32_t value, term;
    } expanded[MAX_EXPANSIONS];
};

/* A constant, or else a value. */
struct number {
    bool is_constant;
    uint32_t value;
    uint64_t bits;
};

static uint32_t predicate_term(struct reader *reader, uint32_t number);

/* Replaces a phi by the input that the path is known to have come through. */
static uint32_t follow_edges(const struct reader *reader, uint32_t value)
{
    for (unsigned i = 0; i < MAX_COPIES; i++) {
        const struct value *phi = &reader->flow->values.items[value];
        if (phi->kind != VALUE_PHI)
            break;
        const struct clue *clue = reader->clues;
        while (clue && clue->kind != CLUE_LOOP &&
               (clue->kind != CLUE_EDGE || clue->block != phi->block))
            clue = clue->later;
        if (!clue || clue->kind == CLUE_LOOP)
            break;
        value = value_inputs(reader->flow, phi).items[clue->input];
    }
    return value;
}

/* The step, if the value is what one with this opcode writes to a whole scalar register. */
static const struct step *written_by(const struct flow *flow, uint32_t number, enum opcode opcode)
{
    const struct value *value = &flow->values.items[number];
    if (value->kind != VALUE_WRITE)
        return NULL;
    const struct step *step = &flow->steps.items[value->step];
    return step->signature->opcode == opcode && value->operand == step->instruction->operands
               ? step
               : NULL;
}

static struct number number_of(const struct reader *reader, const struct step *step,
                               const struct operand *operand)
{
    struct number number = {.value = UNKNOWN};
    for (unsigned i = 0; i < MAX_COPIES && step; i++) {
        if (operand_is_literal(operand))
            return (struct number){true, UNKNOWN, operand->bits};
        if (operand->kind != OPERAND_NAME || operand->selector)
            break;
        uint32_t value = value_read(reader->flow, step, operand);
        if (value <= UNKNOWN)
            break;
        number.value = follow_edges(reader, value);
        step = written_by(reader->flow, number.value, OP_mov);
        operand = step ? &step->instruction->operands[1] : NULL;
    }
    return number;
}

static uint32_t opaque_term(struct reader *reader, uint32_t value)
{
    /* UNSET and UNKNOWN stand for many values, so no two of them may be taken as the same. */
    uint32_t distinction = value <= UNKNOWN ? reader->formula.count : 0;
    return formula_atom(&reader->formula,
                        (struct node){.kind = NODE_OPAQUE, .left = value, .right = distinction});
}

static uint32_t operand_term(struct reader *reader, const struct step *step,
                             const struct operand *operand)
{
    uint32_t term = operand_is_literal(operand)
                        ? term_if(TERM_TRUE, operand->bits != 0)
                        : predicate_term(reader, value_read(reader->flow, step, operand));
    return term_if(term, !(operand->flags & OPERAND_NOT));
}

static uint32_t range_term(struct reader *reader, struct number number, struct interval interval)
{
    if (number.is_constant)
        return term_if(TERM_TRUE, interval_has(interval, number.bits));
    if (interval.is_empty || interval.extent == interval.mask)
        return term_if(TERM_TRUE, !interval.is_empty);

    /* A predicate that was kept as a number. */
    const struct step *select = written_by(reader->flow, number.value, OP_selp);
    const struct operand *choices = select ? select->instruction->operands + 1 : NULL;
    if (choices && choices[0].kind == OPERAND_INTEGER && choices[1].kind == OPERAND_INTEGER)
        return formula_choice(&reader->formula, operand_term(reader, select, &choices[2]),
                              term_if(TERM_TRUE, interval_has(interval, choices[0].bits)),
                              term_if(TERM_TRUE, interval_has(interval, choices[1].bits)));
    return formula_atom(&reader->formula,
                        (struct node){NODE_RANGE, number.value, .interval = interval});
}

/* `value` stands in for the comparison where its operands are not known. */
static uint32_t comparison_term(struct reader *reader, const struct step *step, unsigned outcomes,
                                uint32_t value)
{
    enum type type = step->signature->types[0];
    struct number left = number_of(reader, step, &step->instruction->operands[1]);
    struct number right = number_of(reader, step, &step->instruction->operands[2]);
    if (left.value < right.value) {
        struct number first = left;
        left = right;
        right = first;
        outcomes = mirror_outcomes(outcomes);
    }
    bool is_float = possible_outcomes(type) & UNORDERED;
    if (!is_float && right.is_constant && (left.is_constant || left.value > UNKNOWN))
        return range_term(reader, left, interval_where(type, outcomes, right.bits));
    if (!is_float && left.value == right.value && left.value > UNKNOWN)
        return term_if(TERM_TRUE, outcomes & EQUAL);
    if (right.value > UNKNOWN)
        return formula_atom(&reader->formula, (struct node){NODE_RELATION, left.value, right.value,
                                                            type, .outcomes = outcomes});
    return opaque_term(reader, value);
}

static uint32_t combine(struct formula *formula, enum opcode opcode, uint32_t a, uint32_t b)
{
    if (opcode == OP_and)
        return formula_and(formula, a, b);
    if (opcode == OP_or)
        return formula_and(formula, a ^ 1, b ^ 1) ^ 1;
    return formula_choice(formula, a, b ^ 1, b);
}

static uint32_t setp_term(struct reader *reader, const struct step *step, uint32_t value)
{
    const struct signature *signature = step->signature;
    const struct operand *operands = step->instruction->operands;
    unsigned outcomes = comparison_outcomes(signature);
    if (!outcomes)
        return opaque_term(reader, value);
    bool is_second = operands[0].kind == OPERAND_PAIR &&
                     reader->flow->values.items[value].operand == &operands[0].items[1];
    /* No predicate is numbered past the values, so this names the comparison itself. */
    uint32_t comparison = reader->flow->values.count + step->first_write;
    uint32_t term = term_if(comparison_term(reader, step, outcomes, comparison), !is_second);
    if (step->instruction->operand_count < 4)
        return term;
    enum opcode opcode = has_modifier(signature, MOD_and)  ? OP_and
                         : has_modifier(signature, MOD_or) ? OP_or
                                                           : OP_xor;
    return combine(&reader->formula, opcode, term, operand_term(reader, step, &operands[3]));
}

static uint32_t write_term(struct reader *reader, const struct step *step, uint32_t value)
{
    const struct operand *operands = step->instruction->operands;
    enum opcode opcode = step->signature->opcode;
    if (opcode == OP_setp)
        return setp_term(reader, step, value);
    if ((opcode == OP_mov || opcode == OP_not) && !operand_has_items(&operands[1]))
        return term_if(operand_term(reader, step, &operands[1]), opcode == OP_mov);
    if (opcode != OP_and && opcode != OP_or && opcode != OP_xor)
        return opaque_term(reader, value);
    uint32_t first = operand_term(reader, step, &operands[1]);
    return combine(&reader->formula, opcode, first, operand_term(reader, step, &operands[2]));
}

static uint32_t guarded_term(struct reader *reader, const struct value *value)
{
    const struct step *step = &reader->flow->steps.items[value->step];
    struct list inputs = value_inputs(reader->flow, value);
    uint32_t guard = operand_term(reader, step, step->instruction->guard);
    uint32_t written = predicate_term(reader, inputs.items[0]);
    return formula_choice(&reader->formula, guard, written,
                          predicate_term(reader, inputs.items[1]));
}

static uint32_t predicate_term(struct reader *reader, uint32_t number)
{
    number = follow_edges(reader, number);
    const struct value *value = &reader->flow->values.items[number];
    if (value->kind != VALUE_WRITE && value->kind != VALUE_GUARDED)
        return opaque_term(reader, number);
    for (unsigned i = 0; i < reader->expansions; i++)
        if (reader->expanded[i].value == number)
            return reader->expanded[i].term;
    if (reader->depth == MAX_DEPTH || reader->expansions == MAX_EXPANSIONS) {
        reader->formula.is_overfull = true;
        return TERM_TRUE;
    }
    struct expansion *expansion = &reader->expanded[reader->expansions++];
    *expansion = (struct expansion){UNSET, TERM_TRUE};
    reader->depth++;
    uint32_t term = value->kind == VALUE_GUARDED
                        ? guarded_term(reader, value)
                        : write_term(reader, &reader->flow->steps.items[value->step], number);
    reader->depth--;
    *expansion = (struct expansion){number, term};
    return term;
}

static bool is_set_before(const struct flow *flow, uint32_t value, uint32_t block)
{
    uint32_t home = flow->values.items[value].block;
    return home != block && dominates(&flow->dominators, home, block);
}

enum possibility clues_can_hold(const struct flow *flow, const struct clue *clues)
{
    struct reader reader;
    reader.flow = flow;
    reader.clues = clues;
    reader.depth = reader.expansions = 0;
    formula_init(&reader.formula);
    const struct clue *loop = NULL;
    for (const struct clue *clue = clues; clue; clue = clue->later) {
        if (clue->kind == CLUE_ABSURD)
            return IMPOSSIBLE;
        if (clue->kind == CLUE_LOOP)
            loop = clue;
        if (clue->kind == CLUE_PREDICATE &&
            (!loop || is_set_before(flow, clue->value, loop->block)))
            formula_require(&reader.formula,
                            term_if(predicate_term(&reader, clue->value), clue->truth));
    }
    return formula_solve(&reader.formula);
}
