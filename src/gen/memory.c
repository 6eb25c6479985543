/* The instructions that make pointers, and those that follow them. */
#include "gen/lower.h"

struct address new_local(struct lowering *l, uint64_t size, uint64_t align)
{
    enum { MAX_LOCAL_SIZE = 512 * 1024 }; /* all that a thread has */
    if (size > MAX_LOCAL_SIZE)
        unsupported(l->context, "an alloca of more than %d bytes", MAX_LOCAL_SIZE);
    struct builder *b = l->b;
    struct name name = make_name(b, SPELL(l->context, "$local%u", b->variables.count));
    struct declaration *declaration = declare_bytes(b, SPACE_local, name, size ? size : 1, align);
    *VECTOR_PUSH(l->context->unit->job, b->variables) = declaration;
    return address_of_variable(b, name, SPACE_local);
}

static uint64_t align_or_natural(struct lowering *l, const struct ir_instruction *instruction,
                                 struct ir_type *type)
{
    uint64_t natural = lay_out(l->context, type)->align;
    return instruction->attributes.align ? instruction->attributes.align : natural;
}

struct value lower_alloca(struct lowering *l, const struct ir_instruction *alloca)
{
    struct scalar count =
        alloca->operands.count ? integer_of(l, alloca->operands.items) : constant(32, 1);
    if (l->block || count.kind != SCALAR_CONSTANT) {
        l->context->help = "give the array a constant size, and allocate it in the first block";
        unsupported(l->context, "a dynamic alloca");
    }
    struct ir_type *whole =
        lay_out(l->context, array_type(l->context, count.constant, alloca->type));
    struct address address = new_local(l, whole->size, align_or_natural(l, alloca, whole));
    return pointer_value(l, pointer_type(l->context, SPACE_NONE, NULL), address);
}

static struct address add_scaled(struct builder *b, struct address address, struct scalar index,
                                 uint64_t scale)
{
    if (index.kind == SCALAR_CONSTANT) {
        address.offset += resize(b, index, 64, EXTEND_SIGN).constant * scale;
    } else if (index.bits <= 32 && scale <= INT32_MAX) {
        address.base = COMPUTE(b, 64, "mad.wide.s32", resize(b, index, 32, EXTEND_SIGN),
                               constant(32, scale), address.base);
    } else {
        index = resize(b, index, 64, EXTEND_SIGN);
        address.base = scale == 1
                           ? integer_operation(b, DO_ADD, address.base, index)
                           : COMPUTE(b, 64, "mad.lo.s64", index, constant(64, scale), address.base);
    }
    return address;
}

struct address apply_indices(struct lowering *l, const struct ir_instruction *indexing,
                             struct address address)
{
    struct ir_type *type = indexing->type;
    for (uint32_t i = 1; i < indexing->operands.count; i++) {
        struct scalar index = integer_of(l, &indexing->operands.items[i]);
        if (i > 1 && type->kind == IR_STRUCT) {
            if (index.kind != SCALAR_CONSTANT)
                invalid(l->context, "the index of a struct's field must be a constant");
            struct ir_field field = member_of(l->context, type, index.constant);
            address.offset += field.offset;
            type = field.type;
            continue;
        }
        if (i > 1 && type->kind < IR_VECTOR)
            invalid(l->context, "%s has no elements to index", atom_text(l->context, type->name));
        if (i > 1 && type->kind == IR_VECTOR)
            require_addressable(l->context, type);
        type = lay_out(l->context, i > 1 ? type->element : type);
        address = add_scaled(l->b, address, index, type->size);
    }
    return address;
}

struct value lower_indexing(struct lowering *l, const struct ir_instruction *indexing)
{
    const struct ir_list *operands = &indexing->operands;
    for (uint32_t i = 0; i < operands->count; i++)
        if (operands->items[i].type->kind == IR_VECTOR)
            unsupported(l->context, "getelementptr on vectors");
    struct address address = apply_indices(l, indexing, address_of(l, operands->items));
    return pointer_value(l, operands->items->type, address);
}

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

/* The modifiers for an atomic access that can acquire, release or both. PTX has no sequentially
 * consistent access: that is a fence.sc, emitted here, and then the strongest access there is. */
static const char *begin_atomic(struct lowering *l, const struct ir_instruction *instruction,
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

static struct place place_of(struct lowering *l, const struct ir_instruction *instruction,
                             const struct ir_value *pointer, struct ir_type *type, unsigned order)
{
    require_addressable(l->context, type);
    struct place place = {address_of(l, pointer), align_or_natural(l, instruction, type), NULL};
    if (instruction->attributes.flags & IR_ATOMIC)
        place.semantics = begin_atomic(l, instruction, type, order);
    else if (instruction->attributes.flags & IR_VOLATILE)
        place.semantics = ".volatile";
    return place;
}

/* The zext or sext that is the load's only user, or null. */
static const struct ir_instruction *sole_extension(struct lowering *l,
                                                   const struct ir_instruction *load)
{
    const struct slot *slot = slot_of(l, &(struct ir_value){.name = load->result});
    const struct ir_instruction *user = slot->user;
    if (slot->uses != 1 || user->opcode != IR_CAST || lane_type(load->type)->kind != IR_INTEGER)
        return NULL;
    bool extends = user->operation == DO_ZEXT || user->operation == DO_SEXT;
    return extends && lane_type(user->type)->bits > lane_type(load->type)->bits ? user : NULL;
}

/* A load does the work of its extension, which then finds its operand wide enough. */
struct value lower_load(struct lowering *l, const struct ir_instruction *load)
{
    struct place place = place_of(l, load, load->operands.items, load->type, IR_ACQUIRE);
    const struct ir_instruction *user = sole_extension(l, load);
    enum extension extension = !user                        ? EXTEND_ANY
                               : user->operation == DO_SEXT ? EXTEND_SIGN
                                                            : EXTEND_ZERO;
    struct scalar *loaded = new_parts(l, load->type);
    load_parts(l->b, place, parts_of(l->context, load->type), (uint32_t)load->type->part_count,
               user ? lane_type(user->type)->bits : 0, extension, loaded);
    return (struct value){load->type, loaded, NULL};
}

void lower_store(struct lowering *l, const struct ir_instruction *store)
{
    const struct ir_value *operands = store->operands.items;
    const struct scalar *stored = scalars_of(l, operands);
    struct place place = place_of(l, store, &operands[1], operands->type, IR_RELEASE);
    store_parts(l->b, place, parts_of(l->context, operands->type),
                (uint32_t)operands->type->part_count, stored);
}

/* What follows the space in the mnemonic of an atom. */
static const char *atomic_operation(struct lowering *l, const struct ir_instruction *atomic,
                                    const struct ir_type *type)
{
    static const char *const names[DO_DECREMENT + 1] = {
        [DO_NOTHING] = "cas.b", [DO_EXCHANGE] = "exch.b", [DO_ADD] = "add.u",
        [DO_SUB] = "add.u",     [DO_AND] = "and.b",       [DO_OR] = "or.b",
        [DO_XOR] = "xor.b",     [DO_SMIN] = "min.s",      [DO_SMAX] = "max.s",
        [DO_UMIN] = "min.u",    [DO_UMAX] = "max.u",      [DO_FADD] = "add.f",
        [DO_FSUB] = "add.f",    [DO_INCREMENT] = "inc.u", [DO_DECREMENT] = "dec.u"};
    enum operation operation = atomic->operation;
    const char *name = names[operation];
    bool is_real = operation == DO_FADD || operation == DO_FSUB;
    if (!name || type->bits < 32 || (type->bits == 64 && operation >= DO_INCREMENT) ||
        (operation != DO_EXCHANGE && is_real != (type->kind == IR_REAL)))
        unsupported(l->context, "an atomic %s of %s", atomic->spelling,
                    atom_text(l->context, type->name));
    return MNEMONIC(l->b, "%s%u", name, type->bits);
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
    struct builder *b = l->b;
    const struct ir_value *operands = atomic->operands.items;
    struct ir_type *type = operands[1].type;
    const char *semantics = begin_atomic(l, atomic, type, IR_ACQUIRE | IR_RELEASE);
    const char *operation = atomic_operation(l, atomic, type);
    struct address address = address_of(l, operands);
    if (address.space == SPACE_local || address.space == SPACE_const)
        unsupported(l->context, "an atomic update of %s memory", space_name(address.space));

    struct scalar x = *scalars_of(l, &operands[1]), *old = new_parts(l, type);
    if (atomic->operation == DO_SUB)
        x = integer_operation(b, DO_SUB, constant(x.bits, 0), x);
    else if (atomic->operation == DO_FSUB)
        x = real_operation(b, DO_FNEG, &x);
    *old = as_real(new_register(b, x.bits), type->real);
    struct operand all[4] = {operand_of(b, *old), memory_operand(b, address), operand_of(b, x)};
    if (atomic->opcode == IR_CMPXCHG) {
        require_operand(l, &operands[2], type);
        all[3] = operand_of(b, *scalars_of(l, &operands[2]));
    }
    emit(b, IMPURE, MNEMONIC(b, "atom%s%s.%s", semantics, space_suffix(address.space), operation),
         all, atomic->operands.count + 1);
    return atomic->opcode == IR_CMPXCHG ? with_success(l, type, *old, x)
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
