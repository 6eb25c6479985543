/* Global variables. Each becomes an array of bytes, or of .u64 if it holds addresses. */
#include "gen/lower/lower.h"

/* An initializer laid out in memory, without the zeros at its end. */
struct image {
    struct buffer bytes;
    VECTOR(struct datum) addresses; /* each with its place in `bits`, in order */
    unsigned depth;                 /* of variables that wait for this one */
};

static void declare_at_depth(struct lowering *l, struct global *variable, unsigned depth);

static void put_bytes(struct lowering *l, struct image *image, uint64_t offset, uint64_t value,
                      unsigned size)
{
    if (!value)
        return;
    if (offset + size > MAX_INITIALIZED_SIZE)
        unsupported(l->context, "an initializer of more than %d bytes", MAX_INITIALIZED_SIZE);
    while (image->bytes.length < offset)
        buffer_putc(&image->bytes, 0);
    for (unsigned i = 0; i < size; i++)
        buffer_putc(&image->bytes, (char)(value >> 8 * i));
}

/* The variable that a constant pointer points into. Its distance from there goes to `address`. */
static struct global *find_base(struct lowering *l, const struct ir_value *pointer,
                                struct address *address)
{
    if (pointer->kind == IR_GLOBAL && !global_of(l, pointer)->ir->is_function)
        return global_of(l, pointer);
    const struct ir_instruction *step = pointer->kind == IR_EXPRESSION ? pointer->expression : NULL;
    if (step && step->opcode == IR_GETELEMENTPTR)
        *address = apply_indices(l, step, *address);
    if (!step || address->base.kind != SCALAR_CONSTANT ||
        (step->opcode != IR_GETELEMENTPTR && step->operation != DO_BITCAST &&
         step->operation != DO_ADDRSPACECAST))
        unsupported(l->context, "an initializer other than a number or a variable's address");
    return find_base(l, step->operands.items, address);
}

static void put_address(struct lowering *l, struct image *image, uint64_t offset,
                        const struct ir_value *pointer)
{
    struct address address = {.base = constant(64, 0)};
    struct global *base = find_base(l, pointer, &address);
    require_kind(l, pointer, IR_POINTER);
    enum space space = pointer->type->space;
    if (offset % 8 || base->space == SPACE_shared || (space && space != base->space))
        unsupported(l->context, "an unaligned or shared address in an initializer");
    if (base->is_in_progress || image->depth > MAX_IR_NESTING)
        unsupported(l->context, "a cycle or a long chain of initializers");
    declare_at_depth(l, base, image->depth + 1);
    put_bytes(l, image, offset, UINT64_MAX, 8);
    *VECTOR_PUSH(l->context->unit->job, image->addresses) =
        (struct datum){.kind = DATUM_NAME,
                       .name = base->name,
                       .is_generic = !space,
                       .has_offset = address.offset != 0,
                       .offset = (int64_t)address.offset,
                       .bits = offset};
}

static void put_constant(struct lowering *l, struct image *image, uint64_t offset,
                         const struct ir_value *value)
{
    l->context->span = value->span;
    if (value->kind == IR_ZERO || value->kind == IR_UNDEFINED)
        return;
    if (value->kind == IR_NUMBER || value->kind == IR_FLOAT) {
        struct scalar x = *scalars_of(l, value);
        if (x.bits > 64) {
            put_bytes(l, image, offset, x.halves[0].constant, 8);
            x = constant(x.bits - 64U, x.halves[1].constant);
            offset += 8;
        }
        put_bytes(l, image, offset, x.constant, (x.bits + 7U) / 8);
    } else if (value->kind == IR_AGGREGATE || value->kind == IR_SPLAT || value->kind == IR_STRING) {
        if (value->type->kind == IR_VECTOR)
            require_addressable(l->context, value->type);
        for (uint64_t i = 0, count = count_members(l, value); i < count; i++) {
            struct ir_value member = constant_member(l, value, i);
            put_constant(l, image, offset + member_of(l->context, value->type, i).offset, &member);
        }
    } else {
        put_address(l, image, offset, value);
    }
}

static struct data pack_image(struct lowering *l, const struct image *image, unsigned unit)
{
    struct unit *owner = l->context->unit;
    struct data_writer writer = {.bytes = {.job = owner->job}};
    uint32_t next = 0;
    data_write(&writer, &(struct datum){.kind = DATUM_OPEN});
    for (size_t offset = 0; offset < image->bytes.length; offset += unit) {
        struct datum datum = {.kind = DATUM_INTEGER};
        for (size_t i = 0; i < unit && offset + i < image->bytes.length; i++)
            datum.bits |= (uint64_t)(uint8_t)image->bytes.text[offset + i] << 8 * i;
        datum.is_unsigned = datum.bits > INT64_MAX;
        if (next < image->addresses.count && image->addresses.items[next].bits == offset) {
            datum = image->addresses.items[next++];
            datum.bits = 0;
        }
        data_write(&writer, &datum);
    }
    data_write(&writer, &(struct datum){.kind = DATUM_CLOSE});
    return data_finish(&writer, &owner->arena);
}

bool needs_zeroing(const struct global *variable)
{
    const struct ir_global *ir = variable->ir;
    return variable->space == SPACE_shared && ir->is_defined &&
           ir->initializer.kind != IR_UNDEFINED;
}

/* LLVM's optimizer counts on this much, and writes it into the loads and stores. */
uint64_t alignment_of(struct lowering *l, const struct global *variable)
{
    enum { LARGE = 16 };
    const struct ir_global *ir = variable->ir;
    if (ir->attributes.align)
        return ir->attributes.align;
    uint64_t align = preferred_align(l->context, ir->type);
    return ir->is_defined && ir->type->size > LARGE && align < LARGE ? LARGE : align;
}

static void declare_at_depth(struct lowering *l, struct global *variable, unsigned depth)
{
    const struct ir_global *ir = variable->ir;
    if (variable->is_declared)
        return;
    variable->is_declared = variable->is_in_progress = true;
    struct image image = {.bytes = {.job = l->context->unit->job}, .depth = depth};
    if (ir->is_defined)
        put_constant(l, &image, 0, &ir->initializer);
    variable->is_in_progress = false;

    l->context->span = ir->span;
    if (ir->attributes.flags & IR_APPENDING)
        unsupported(l->context, "appending linkage");
    if (ir->attributes.flags & IR_COMMON && image.bytes.length)
        invalid(l->context, "a common variable must be zero");
    if (variable->space == SPACE_local)
        unsupported(l->context, "a global variable in local memory");
    if (variable->space == SPACE_shared && image.bytes.length)
        unsupported(l->context, "shared memory with an initializer other than undef or zero");
    unsigned unit = image.addresses.count ? 8 : 1;
    uint64_t count = (lay_out(l->context, ir->type)->size + unit - 1) / unit;
    uint64_t align = alignment_of(l, variable);
    struct declaration *declaration =
        declare_bytes(l->b, variable->space, variable->name, count || !ir->is_defined ? count : 1,
                      align > unit ? align : unit);
    declaration->type = unit == 8 ? TYPE_u64 : TYPE_b8;
    declaration->linkage = linkage_of(l, variable);
    if (image.bytes.length)
        declaration->variables->initializer = pack_image(l, &image, unit);
    append_item(l->b, (struct item){.kind = ITEM_DECLARATION, .declaration = declaration});
}

void declare_variable(struct lowering *l, struct global *variable)
{
    declare_at_depth(l, variable, 0);
}
