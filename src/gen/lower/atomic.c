/* Atomic accesses and fences. */
#include "gen/lower/lower.h"

struct update {
    enum operation operation; /* DO_NOTHING for cmpxchg */
    const char *semantics;
    struct address address;
    struct scalar x, y; /* only cmpxchg has y */
};

static const char *scope_of(struct lowering *l, const struct ir_instruction *instruction)
{
    static const char *const scopes[][2] = {{"", ".sys"},
                                            {"device", ".gpu"},
                                            {"cluster", ".cluster"},
                                            {"block", ".cta"},
                                            {"singlethread", ".cta"}};
    const char *name = atom_text(l->context, instruction->attributes.scope);
    for (size_t i = 0; i < COUNT_OF(scopes); i++)
        if (!strcmp(name, scopes[i][0]))
            return scopes[i][1];
    unsupported(l->context, "syncscope(\"%s\")", name);
}

/* PTX has no sequentially consistent access: that is a fence.sc and then the strongest there is. */
const char *begin_atomic(struct lowering *l, const struct ir_instruction *instruction,
                         struct ir_type *type, unsigned possible)
{
    unsigned flags = instruction->attributes.flags, order = flags & possible;
    if (!(flags & IR_ATOMIC))
        invalid(l->context, "%s needs an ordering, such as monotonic", instruction->spelling);
    if (!(flags & IR_SEQUENTIAL) && flags & (IR_ACQUIRE | IR_RELEASE) & ~possible)
        invalid(l->context, "a %s cannot have this ordering", instruction->spelling);
    uint64_t align = align_or_natural(l, instruction, type);
    if (type->bits != 8 * type->size || type->bits > 64 || !type->bits || align < type->size)
        unsupported(l->context, "an atomic access to %s with this alignment",
                    atom_text(l->context, type->name));
    const char *scope = scope_of(l, instruction);
    if (flags & IR_SEQUENTIAL)
        emit(l->b, IMPURE, MNEMONIC(l->b, "fence.sc%s", scope), NULL, 0);
    return MNEMONIC(l->b, "%s%s",
                    order == IR_ACQUIRE   ? ".acquire"
                    : order == IR_RELEASE ? ".release"
                    : order               ? ".acq_rel"
                                          : ".relaxed",
                    scope);
}

static struct scalar atom(struct builder *b, const struct update *update, const char *name)
{
    struct scalar old = as_real(new_register(b, update->x.bits), update->x.real);
    struct operand operands[4] = {operand_of(b, old), memory_operand(b, update->address),
                                  operand_of(b, update->x)};
    if (!update->operation)
        operands[3] = operand_of(b, update->y);
    const char *space = space_suffix(update->address.space);
    emit(b, IMPURE, MNEMONIC(b, "atom%s%s.%s%u", update->semantics, space, name, old.bits),
         operands, update->operation ? 3 : 4);
    return old;
}

static struct scalar new_contents(struct builder *b, const struct update *update, struct scalar old)
{
    enum operation operation = update->operation;
    if (operation == DO_EXCHANGE)
        return update->x;
    if (!operation)
        return choose_scalar(b, compare_integers(b, IF_EQUAL, old, update->x), update->y, old);
    if (operation == DO_NAND)
        return with_number(b, DO_XOR, integer_operation(b, DO_AND, old, update->x), -1);
    return old.real ? real_operation(b, operation, (const struct scalar[]){old, update->x})
                    : integer_operation(b, operation, old, update->x);
}

/* What atom cannot do is tried with atom.cas, on the word around it, until no thread interferes. */
static struct scalar update_in_loop(struct builder *b, const struct update *update)
{
    unsigned bits = update->x.bits, width = bits < 32 ? 32 : bits;
    struct update swap = {.semantics = update->semantics, .address = update->address};
    struct scalar position = constant(32, 0);
    if (bits < width) {
        struct scalar at = address_value(b, swap.address, swap.address.space);
        swap.address.base = with_number(b, DO_AND, at, -4);
        swap.address.offset = 0;
        position = with_number(b, DO_AND, resize(b, at, 32, EXTEND_ANY), 3);
        position = with_number(b, DO_SHL, position, 3);
    }
    swap.x = copy(b, constant(width, 0));
    uint32_t again = new_label(b);
    place_label(b, again);
    struct scalar old = resize(b, shift(b, DO_LSHR, swap.x, position), bits, EXTEND_ANY);
    old = as_real(old, update->x.real);
    struct scalar changes = integer_operation(b, DO_XOR, old, new_contents(b, update, old));
    changes = shift(b, DO_SHL, resize(b, changes, width, EXTEND_ZERO), position);
    swap.y = integer_operation(b, DO_XOR, swap.x, changes);
    struct scalar seen = atom(b, &swap, "cas.b");
    struct scalar has_failed = compare_integers(b, IF_UNEQUAL, seen, swap.x);
    move(b, swap.x, seen);
    jump_if(b, has_failed, true, again);
    return old;
}

static struct scalar perform(struct builder *b, struct update update)
{
    static const char *const names[DO_DECREMENT + 1] = {
        [DO_NOTHING] = "cas.b", [DO_EXCHANGE] = "exch.b", [DO_ADD] = "add.u",
        [DO_SUB] = "add.u",     [DO_AND] = "and.b",       [DO_OR] = "or.b",
        [DO_XOR] = "xor.b",     [DO_SMIN] = "min.s",      [DO_SMAX] = "max.s",
        [DO_UMIN] = "min.u",    [DO_UMAX] = "max.u",      [DO_FADD] = "add.f",
        [DO_FSUB] = "add.f",    [DO_INCREMENT] = "inc.u", [DO_DECREMENT] = "dec.u"};
    /* atom.add.f32 flushes subnormals, which LLVM accepts for fadd alone. */
    bool would_flush = update.operation == DO_FSUB && update.x.bits == 32;
    if (!names[update.operation] || update.x.bits < 32 || would_flush)
        return update_in_loop(b, &update);
    if (update.operation == DO_SUB)
        update.x = integer_operation(b, DO_SUB, constant(update.x.bits, 0), update.x);
    else if (update.operation == DO_FSUB)
        update.x = real_operation(b, DO_FNEG, &update.x);
    return atom(b, &update, names[update.operation]);
}

static struct value with_success(struct lowering *l, struct ir_type *type, struct scalar old,
                                 struct scalar expected)
{
    struct ir_field *fields = ARENA_ARRAY(&l->context->unit->arena, struct ir_field, 2);
    fields[0].type = type;
    fields[1].type = integer_type(l->context, 1);
    struct ir_type *pair = struct_type(l->context, fields, 2, false);
    struct scalar *parts = new_parts(l, pair);
    parts[0] = old;
    parts[1] = compare_integers(l->b, IF_EQUAL, old, expected);
    return (struct value){pair, parts, NULL};
}

struct value lower_atomic(struct lowering *l, const struct ir_instruction *atomic)
{
    const struct ir_value *operands = atomic->operands.items;
    const struct ir_value *last = &operands[atomic->operands.count - 1];
    struct ir_type *type = operands[1].type;
    struct update update = {.operation = atomic->operation,
                            .semantics = begin_atomic(l, atomic, type, IR_ACQUIRE | IR_RELEASE)};
    bool wants_real = update.operation >= DO_FADD && update.operation < DO_EXCHANGE;
    if ((update.operation != DO_EXCHANGE && wants_real != (type->kind == IR_REAL)) ||
        (update.operation >= DO_INCREMENT && type->bits != 32))
        unsupported(l->context, "an atomic %s of %s", atomic->spelling,
                    atom_text(l->context, type->name));
    require_operand(l, last, type);
    update.address = address_of(l, operands);
    if (update.address.space == SPACE_local || update.address.space == SPACE_const)
        unsupported(l->context, "an atomic update of %s memory", space_name(update.address.space));
    update.x = *scalars_of(l, &operands[1]);
    update.y = *scalars_of(l, last);

    struct scalar *old = new_parts(l, type);
    *old = perform(l->b, update);
    return atomic->opcode == IR_CMPXCHG ? with_success(l, type, *old, update.x)
                                        : (struct value){type, old, NULL};
}

void lower_fence(struct lowering *l, const struct ir_instruction *fence)
{
    unsigned flags = fence->attributes.flags;
    if (!(flags & (IR_ACQUIRE | IR_RELEASE)))
        invalid(l->context, "a fence must acquire, release or both");
    const char *scope = scope_of(l, fence);
    emit(l->b, IMPURE,
         MNEMONIC(l->b, "fence%s%s", flags & IR_SEQUENTIAL ? ".sc" : ".acq_rel", scope), NULL, 0);
}
