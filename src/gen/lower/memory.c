/* The instructions that make pointers, and those that follow them. */
#include "gen/lower/lower.h"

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

uint64_t align_or_natural(struct lowering *l, const struct ir_instruction *instruction,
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
    uint64_t align = alloca->attributes.align;
    struct address address =
        new_local(l, whole->size, align ? align : preferred_align(l->context, whole));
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
