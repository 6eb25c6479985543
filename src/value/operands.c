/* The quantity of an operand. Most are one register or an integer, and for those decode() would
 * take longer than all the rest. */
#include "value/walk.h"

const struct decoded *step_decoded(struct walk *walk, const struct step *step)
{
    struct decoded *decoded = arena_alloc(walk->arena, sizeof *decoded);
    decode(walk->arena, walk->tracer->names, walk->flow->function, step->instruction, decoded);
    return decoded;
}

const struct quantity *anything(struct walk *walk)
{
    struct quantity *made = new_quantity(walk);
    *made = unknown(fresh_symbol(walk), VARIES_BY_LANE);
    return made;
}

static const struct quantity *literal(struct walk *walk, uint64_t bits, enum type type)
{
    static const struct quantity small[] = {{.known = {0}}, {.known = {1}}};
    unsigned width = type_bits(type);
    if (type == TYPE_pred || bits < COUNT_OF(small))
        return &small[bits != 0];
    const struct quantity **recent =
        &walk->literals[(bits * 0x9e3779b1U >> 16) % COUNT_OF(walk->literals)];
    if (*recent && (uint64_t)(*recent)->known.offset == bits && width >= 32 && bits <= INT32_MAX)
        return *recent;
    struct quantity *made = new_quantity(walk);
    *recent = made;
    *made = number(
        width == 32 ? (int32_t)bits
                    : (int64_t)(width && width < 64 ? bits & ((UINT64_C(1) << width) - 1) : bits));
    return made;
}

static const struct quantity *symbol_quantity(struct walk *walk, const struct step *step,
                                              uint32_t number)
{
    const struct binding *binding = &walk->flow->function->bindings[number];
    if (binding->kind != SYMBOL_VARIABLE && binding->kind != SYMBOL_FUNCTION)
        return anything(walk);
    struct quantity *made = new_quantity(walk);
    *made = (struct quantity){.kind = binding->kind == SYMBOL_VARIABLE ? QUANTITY_ADDRESS
                                                                       : QUANTITY_FUNCTION,
                              .base = number,
                              .space = binding->space,
                              .origin = step};
    return made;
}

static const struct quantity *register_quantity(struct walk *walk, const struct step *step,
                                                uint32_t reg)
{
    const struct flow *flow = walk->flow;
    for (uint32_t i = step->first_use; i < step[1].first_use; i++)
        if (flow->uses.items[i].reg == reg && flow->tracks.items[reg].holding == HOLDS_SCALAR)
            return value_quantity(walk, flow->uses.items[i].value);
    return anything(walk);
}

const struct quantity *moved_quantity(struct walk *walk, const struct quantity *from,
                                      int64_t offset, unsigned bits)
{
    if (!offset)
        return from;
    struct quantity *made = keep(walk, from);
    uint64_t sum = (uint64_t)from->known.offset + (uint64_t)offset;
    made->known.offset = bits == 32 ? (int32_t)sum : (int64_t)sum;
    return made;
}

const struct quantity *term_quantity(struct walk *walk, const struct step *step,
                                     const struct term *term)
{
    switch (term->kind) {
    case TERM_LITERAL:
        return literal(walk, term->bits, term->type);
    case TERM_REGISTER:
        return moved_quantity(walk, register_quantity(walk, step, term->binding), term->offset,
                              type_bits(term->type));
    case TERM_SPECIAL: {
        struct quantity special = special_quantity(walk, step, term);
        return moved_quantity(walk, keep(walk, &special), term->offset, type_bits(term->type));
    }
    case TERM_SYMBOL:
        return moved_quantity(walk, symbol_quantity(walk, step, term->binding), term->offset, 64);
    case TERM_CARRY:
        return register_quantity(walk, step, walk->flow->carry);
    default:
        return anything(walk);
    }
}

const struct quantity *plain_quantity(struct walk *walk, const struct step *step,
                                      const struct operand *operand)
{
    if (operand->kind == OPERAND_INTEGER)
        return literal(walk, operand->bits, operand->type);
    if (operand->kind > OPERAND_ADDRESS || operand->flags & (OPERAND_NOT | OPERAND_NEGATED) ||
        (operand->kind == OPERAND_NAME && operand->selector))
        return NULL;
    const struct binding *binding = &walk->flow->function->bindings[operand->binding];
    if (!operand->binding)
        return literal(walk, operand->bits, TYPE_u64);
    if (binding->kind == SYMBOL_SPECIAL || (binding->kind == SYMBOL_REGISTER && binding->vector))
        return NULL;
    bool is_register = binding->kind == SYMBOL_REGISTER;
    const struct quantity *named = is_register ? register_quantity(walk, step, operand->binding)
                                               : symbol_quantity(walk, step, operand->binding);
    return operand->kind == OPERAND_NAME
               ? named
               : moved_quantity(walk, named, operand->offset,
                                is_register ? type_bits(binding->type) : 64);
}

/* table[%r1+2] */
static const struct quantity *element_quantity(struct walk *walk, const struct step *step,
                                               enum role role)
{
    const struct argument *argument = argument_of(step_decoded(walk, step), role);
    const struct quantity *first = term_quantity(walk, step, argument->terms);
    struct quantity address = *first;
    if (argument->count > 1 &&
        !quantity_sum(walk->pool, first, term_quantity(walk, step, &argument->terms[1]),
                      argument->scale, 64, &address))
        address = quantity_blurred(first, fresh_symbol(walk));
    return keep(walk, &address);
}

const struct quantity *operand_quantity(struct walk *walk, const struct step *step, uint32_t index)
{
    const struct operand *operand = &step->instruction->operands[index];
    const struct operand_spec *spec = operand_spec_at(step->signature, index);
    const struct operand *named = operand_has_items(operand) ? operand->items : operand;
    const struct quantity *found =
        operand->kind == OPERAND_ELEMENT  ? element_quantity(walk, step, spec->role)
        : operand->kind == OPERAND_VECTOR ? NULL
                                          : plain_quantity(walk, step, named);
    if (!found)
        return anything(walk);
    /* ptxas converts a variable that is named in the brackets. */
    if (spec->kind != SPEC_ADDRESS || spec->space || !named->binding ||
        walk->flow->function->bindings[named->binding].kind != SYMBOL_VARIABLE)
        return found;
    struct quantity *generic = keep(walk, found);
    generic->is_generic = true;
    return generic;
}
