/* What operands stand for. */
#include "gen/lower/lower.h"

struct slot *slot_of(struct lowering *l, const struct ir_value *name)
{
    uint32_t place = map_get(&l->slot_index, name->name);
    if (!place) {
        l->context->span = name->span;
        invalid(l->context, "'%%%s' is not defined", atom_text(l->context, name->name));
    }
    return &l->slots.items[place - 1];
}

struct global *global_of(struct lowering *l, const struct ir_value *name)
{
    uint32_t place = map_get(&l->module->global_index, name->name);
    if (!place) {
        l->context->span = name->span;
        invalid(l->context, "'@%s' is not declared", atom_text(l->context, name->name));
    }
    return &l->globals[place - 1];
}

static void require(struct lowering *l, const struct ir_value *operand, const struct ir_type *type,
                    enum ir_type_kind kind)
{
    static const char *const names[] = {[IR_INTEGER] = "an integer",
                                        [IR_REAL] = "a floating-point value",
                                        [IR_POINTER] = "a pointer",
                                        [IR_VECTOR] = "a vector"};
    if (type->kind == kind)
        return;
    l->context->span = operand->span;
    invalid(l->context, "expected %s, but this has type %s", names[kind],
            atom_text(l->context, operand->type->name));
}

void require_kind(struct lowering *l, const struct ir_value *operand, enum ir_type_kind kind)
{
    require(l, operand, operand->type, kind);
}

void require_lanes(struct lowering *l, const struct ir_value *operand, enum ir_type_kind kind)
{
    require(l, operand, lane_type(operand->type), kind);
}

void require_operand(struct lowering *l, const struct ir_value *operand, const struct ir_type *type)
{
    if (operand->type->name != type->name)
        l->context->span = operand->span;
    require_type(l->context, operand->type, type);
}

struct scalar *new_parts(struct lowering *l, struct ir_type *type)
{
    if (lay_out(l->context, type)->part_count > MAX_VALUE_PARTS)
        unsupported(l->context, "a value of more than %d scalars", MAX_VALUE_PARTS);
    return ARENA_ARRAY(&l->context->unit->arena, struct scalar, type->part_count);
}

struct value pointer_value(struct lowering *l, struct ir_type *type, struct address address)
{
    return (struct value){
        .type = type, .address = arena_copy(&l->context->unit->arena, &address, sizeof address)};
}

uint64_t count_members(struct lowering *l, const struct ir_value *constant)
{
    const struct ir_type *type = constant->type;
    uint64_t count = constant->kind == IR_STRING
                         ? atom_at(&l->context->unit->names, constant->name)->length
                     : constant->kind == IR_SPLAT ? type->count
                                                  : constant->list.count;
    bool fits = constant->kind == IR_STRING  ? type->kind == IR_ARRAY && type->element->bits == 8
                : constant->kind == IR_SPLAT ? type->kind == IR_VECTOR
                                             : type->kind >= IR_VECTOR;
    if (!fits || count != type->count) {
        l->context->span = constant->span;
        invalid(l->context, "this constant does not have the shape of %s",
                atom_text(l->context, type->name));
    }
    return count;
}

struct ir_value constant_member(struct lowering *l, const struct ir_value *constant, uint64_t index)
{
    struct ir_type *type = member_of(l->context, constant->type, index).type;
    if (constant->kind == IR_STRING)
        return (struct ir_value){.kind = IR_NUMBER,
                                 .span = constant->span,
                                 .type = type,
                                 .bits = {(uint8_t)atom_text(l->context, constant->name)[index]}};
    const struct ir_value *member = &constant->list.items[constant->kind == IR_SPLAT ? 0 : index];
    require_operand(l, member, type);
    return *member;
}

static struct scalar integer_constant(struct lowering *l, unsigned bits, const uint64_t *words)
{
    if (bits <= 64)
        return constant(bits, words[0]);
    return join_halves(l->b, bits, constant(64, words[0]), constant(64, words[1]));
}

/* Undefined values are zero, so every use sees the same one and freeze has nothing to do. */
static const struct scalar *constant_parts(struct lowering *l, const struct ir_value *operand)
{
    struct ir_type *type = operand->type;
    struct scalar *scalars = new_parts(l, type);
    if (operand->kind == IR_NUMBER) {
        require_kind(l, operand, IR_INTEGER);
        scalars[0] = integer_constant(l, type->bits, operand->bits);
    } else if (operand->kind == IR_FLOAT) {
        scalars[0] = as_real(constant(type->bits, ir_float_bits(l->context, operand)), type->real);
    } else if (operand->kind == IR_ZERO || operand->kind == IR_UNDEFINED) {
        const struct part *parts = parts_of(l->context, type);
        for (uint32_t i = 0; i < type->part_count; i++)
            scalars[i] =
                as_real(integer_constant(l, parts[i].bits, (uint64_t[2]){0}), parts[i].real);
    } else {
        for (uint64_t i = 0, count = count_members(l, operand); i < count; i++) {
            struct ir_value member = constant_member(l, operand, i);
            struct ir_field field = member_of(l->context, type, i);
            memcpy(scalars + field.first_part, scalars_of(l, &member),
                   field.type->part_count * sizeof *scalars);
        }
    }
    return scalars;
}

static struct value local_value(struct lowering *l, const struct ir_value *operand)
{
    const struct slot *slot = slot_of(l, operand);
    const char *name = atom_text(l->context, operand->name);
    if (slot->is_label)
        invalid(l->context, "'%%%s' is a block, not a value", name);
    if (!slot->value.type || !dominates(&l->dominators, slot->block, l->block))
        invalid(l->context, "'%%%s' is not defined on every path to this use", name);
    return slot->value;
}

static struct value global_value(struct lowering *l, const struct ir_value *operand)
{
    const struct global *global = global_of(l, operand);
    if (global->ir->is_function)
        unsupported(l->context, "the address of a function");
    struct address address = address_of_variable(l->b, global->name, global->space);
    address.is_read_only = global->ir->attributes.flags & IR_CONSTANT;
    return pointer_value(l, pointer_type(l->context, global->ir->attributes.space, NULL), address);
}

struct value value_of(struct lowering *l, const struct ir_value *operand)
{
    struct span span = l->context->span;
    l->context->span = operand->span;
    struct value value;
    if (operand->kind == IR_LOCAL)
        value = local_value(l, operand);
    else if (operand->kind == IR_GLOBAL)
        value = global_value(l, operand);
    else if (operand->kind == IR_EXPRESSION)
        value = lower_instruction(l, operand->expression);
    else
        value = (struct value){operand->type, constant_parts(l, operand), NULL};
    require_type(l->context, value.type, operand->type);
    l->context->span = span;
    return value;
}

const struct scalar *scalars_of(struct lowering *l, const struct ir_value *operand)
{
    struct value value = value_of(l, operand);
    if (!value.address || value.parts)
        return value.parts;
    struct scalar *parts = new_parts(l, value.type);
    parts[0] = address_value(l->b, *value.address, value.type->space);
    return parts;
}

struct scalar integer_of(struct lowering *l, const struct ir_value *operand)
{
    require_kind(l, operand, IR_INTEGER);
    return *scalars_of(l, operand);
}

struct address address_of(struct lowering *l, const struct ir_value *operand)
{
    require_kind(l, operand, IR_POINTER);
    struct value value = value_of(l, operand);
    if (value.address)
        return *value.address;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): without an address it has parts */
    return (struct address){.base = value.parts[0], .space = value.type->space};
}
