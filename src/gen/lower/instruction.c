/* The instructions that only compute. A vector is its lanes, one after another. */
#include "gen/lower/lower.h"

static struct value result_of(struct ir_type *type, const struct scalar *parts)
{
    return (struct value){type, parts, NULL};
}

static struct value lower_arithmetic(struct lowering *l, const struct ir_instruction *instruction)
{
    const struct ir_list *operands = &instruction->operands;
    struct ir_type *type = operands->items[0].type;
    bool is_real = instruction->operation >= DO_FADD;
    require_lanes(l, operands->items, is_real ? IR_REAL : IR_INTEGER);
    require_operand(l, &operands->items[operands->count - 1], type);
    const struct scalar *x = scalars_of(l, operands->items);
    const struct scalar *y = operands->count == 2 ? scalars_of(l, &operands->items[1]) : x;
    struct scalar *parts = new_parts(l, type);
    for (uint32_t i = 0; i < lane_count(type); i++)
        parts[i] = is_real ? real_operation(l->b, instruction->operation,
                                            (const struct scalar[]){x[i], y[i]})
                           : integer_operation(l->b, instruction->operation, x[i], y[i]);
    return result_of(type, parts);
}

static struct value lower_comparison(struct lowering *l, const struct ir_instruction *instruction)
{
    const struct ir_value *operands = instruction->operands.items;
    bool is_real = instruction->opcode == IR_FCMP;
    if (!(instruction->comparison & (is_real ? IN_FCMP : IN_ICMP)))
        invalid(l->context, "%s does not have this predicate", instruction->spelling);
    if (is_real || lane_type(operands->type)->kind != IR_POINTER)
        require_lanes(l, operands, is_real ? IR_REAL : IR_INTEGER);
    const struct scalar *x = scalars_of(l, &operands[0]), *y = scalars_of(l, &operands[1]);
    struct ir_type *type = shaped_like(l->context, operands->type, integer_type(l->context, 1));
    struct scalar *parts = new_parts(l, type);
    for (uint32_t i = 0; i < lane_count(type); i++)
        parts[i] =
            (is_real ? compare_reals : compare_integers)(l->b, instruction->comparison, x[i], y[i]);
    return result_of(type, parts);
}

static struct value lower_select(struct lowering *l, const struct ir_value *operands)
{
    struct ir_type *type = operands[1].type, *bit = integer_type(l->context, 1);
    bool by_lane = operands[0].type->kind == IR_VECTOR;
    require_operand(l, &operands[0], by_lane ? shaped_like(l->context, type, bit) : bit);
    require_operand(l, &operands[2], type);
    const struct scalar *condition = scalars_of(l, &operands[0]);
    const struct scalar *x = scalars_of(l, &operands[1]), *y = scalars_of(l, &operands[2]);
    struct scalar *parts = new_parts(l, type);
    for (uint32_t i = 0; i < type->part_count; i++)
        parts[i] = choose_scalar(l->b, condition[by_lane ? i : 0], x[i], y[i]);
    return result_of(type, parts);
}

static struct scalar picks_lane(struct lowering *l, struct scalar index, uint32_t lane)
{
    if (index.kind == SCALAR_CONSTANT)
        return constant(1, index.constant == lane);
    return compare_integers(l->b, IF_EQUAL, index, constant(32, lane));
}

static struct scalar lane_index(struct lowering *l, const struct ir_value *operand)
{
    return resize(l->b, integer_of(l, operand), 32, EXTEND_ZERO);
}

static struct value lower_extractelement(struct lowering *l, const struct ir_value *operands)
{
    require_kind(l, operands, IR_VECTOR);
    const struct scalar *lanes = scalars_of(l, operands);
    struct scalar index = lane_index(l, &operands[1]);
    struct scalar *part = new_parts(l, operands->type->element);
    *part = lanes[0];
    for (uint32_t i = 1; i < lane_count(operands->type); i++)
        *part = choose_scalar(l->b, picks_lane(l, index, i), lanes[i], *part);
    return result_of(operands->type->element, part);
}

static struct value lower_insertelement(struct lowering *l, const struct ir_value *operands)
{
    require_kind(l, operands, IR_VECTOR);
    require_operand(l, &operands[1], operands->type->element);
    const struct scalar *lanes = scalars_of(l, operands);
    struct scalar inserted = *scalars_of(l, &operands[1]), index = lane_index(l, &operands[2]);
    struct scalar *parts = new_parts(l, operands->type);
    for (uint32_t i = 0; i < lane_count(operands->type); i++)
        parts[i] = choose_scalar(l->b, picks_lane(l, index, i), inserted, lanes[i]);
    return result_of(operands->type, parts);
}

static struct value lower_shufflevector(struct lowering *l, const struct ir_value *operands)
{
    require_kind(l, &operands[0], IR_VECTOR);
    require_operand(l, &operands[1], operands->type);
    require_kind(l, &operands[2], IR_VECTOR);
    require_lanes(l, &operands[2], IR_INTEGER);
    const struct scalar *x = scalars_of(l, &operands[0]), *y = scalars_of(l, &operands[1]);
    const struct scalar *mask = scalars_of(l, &operands[2]);
    struct ir_type *type = shaped_like(l->context, operands[2].type, operands->type->element);
    struct scalar *parts = new_parts(l, type);
    uint32_t count = lane_count(operands->type);
    for (uint32_t i = 0; i < lane_count(type); i++) {
        if (mask[i].kind != SCALAR_CONSTANT || mask[i].constant >= 2 * count)
            invalid(l->context, "a shuffle's mask must be constants below %u", 2 * count);
        parts[i] = mask[i].constant < count ? x[mask[i].constant] : y[mask[i].constant - count];
    }
    return result_of(type, parts);
}

/* The member that the operands from `first` on lead to. */
static struct ir_field find_member(struct lowering *l, const struct ir_list *operands,
                                   uint32_t first)
{
    struct ir_field found = {.type = operands->items->type};
    for (uint32_t i = first; i < operands->count; i++) {
        struct ir_field member = member_of(l->context, found.type, operands->items[i].bits[0]);
        found.type = member.type;
        found.first_part += member.first_part;
    }
    return found;
}

static struct value lower_insertvalue(struct lowering *l, const struct ir_list *operands)
{
    struct ir_type *type = operands->items->type;
    struct ir_field member = find_member(l, operands, 2);
    require_operand(l, &operands->items[1], member.type);
    struct scalar *parts = new_parts(l, type);
    memcpy(parts, scalars_of(l, operands->items), type->part_count * sizeof *parts);
    memcpy(parts + member.first_part, scalars_of(l, &operands->items[1]),
           member.type->part_count * sizeof *parts);
    return result_of(type, parts);
}

static struct value lower_extractvalue(struct lowering *l, const struct ir_list *operands)
{
    struct ir_field member = find_member(l, operands, 1);
    return result_of(member.type, scalars_of(l, operands->items) + member.first_part);
}

static const struct ir_value *operands_of(struct lowering *l,
                                          const struct ir_instruction *instruction, uint32_t count)
{
    if (instruction->operands.count != count)
        invalid(l->context, "%s takes %u operand%s, not %u", instruction->spelling, count,
                count == 1 ? "" : "s", instruction->operands.count);
    return instruction->operands.items;
}

struct value lower_instruction(struct lowering *l, const struct ir_instruction *instruction)
{
    switch (instruction->opcode) {
    case IR_ARITHMETIC:
        return lower_arithmetic(l, instruction);
    case IR_CAST:
        return lower_cast(l, instruction);
    case IR_ICMP:
    case IR_FCMP:
        return lower_comparison(l, instruction);
    case IR_SELECT:
        return lower_select(l, operands_of(l, instruction, 3));
    case IR_FREEZE:
        return value_of(l, operands_of(l, instruction, 1));
    case IR_EXTRACTELEMENT:
        return lower_extractelement(l, operands_of(l, instruction, 2));
    case IR_INSERTELEMENT:
        return lower_insertelement(l, operands_of(l, instruction, 3));
    case IR_SHUFFLEVECTOR:
        return lower_shufflevector(l, operands_of(l, instruction, 3));
    case IR_EXTRACTVALUE:
        return lower_extractvalue(l, &instruction->operands);
    case IR_INSERTVALUE:
        return lower_insertvalue(l, &instruction->operands);
    case IR_CALL:
        return lower_call(l, instruction);
    case IR_ALLOCA:
        return lower_alloca(l, instruction);
    case IR_LOAD:
        return lower_load(l, instruction);
    case IR_GETELEMENTPTR:
        return lower_indexing(l, instruction);
    case IR_ATOMICRMW:
    case IR_CMPXCHG:
        return lower_atomic(l, instruction);
    case IR_STORE:
        lower_store(l, instruction);
        return (struct value){0};
    default:
        lower_fence(l, instruction);
        return (struct value){0};
    }
}
