#include "gen/llvm/ir_type.h"

#include <inttypes.h>

#define MAX_TYPE_SIZE (UINT64_C(1) << 48)

static const enum space numbered_spaces[] = {
    [1] = SPACE_global, [3] = SPACE_shared, [4] = SPACE_const, [5] = SPACE_local};

static struct ir_type *new_type(struct context *context, struct ir_type type)
{
    if (type.depth > MAX_IR_NESTING)
        unsupported(context, "a type nested more than %d deep", MAX_IR_NESTING);
    return arena_copy(&context->unit->arena, &type, sizeof type);
}

struct ir_type *integer_type(struct context *context, uint64_t bits)
{
    if (!bits || bits > MAX_INTEGER_BITS)
        unsupported(context, "the type i%" PRIu64, bits);
    return new_type(context, (struct ir_type){.kind = IR_INTEGER,
                                              .name = atom_printf(context, "i%" PRIu64, bits),
                                              .bits = (unsigned)bits});
}

struct ir_type *real_type(struct context *context, enum type real)
{
    static const char *const names[TYPE_COUNT] = {
        [TYPE_f16] = "half", [TYPE_bf16] = "bfloat", [TYPE_f32] = "float", [TYPE_f64] = "double"};
    return new_type(context, (struct ir_type){.kind = IR_REAL,
                                              .name = atom_printf(context, "%s", names[real]),
                                              .bits = type_bits(real),
                                              .real = real});
}

enum space address_space(struct context *context, uint64_t number)
{
    if (number && (number >= COUNT_OF(numbered_spaces) || !numbered_spaces[number])) {
        context->help = "the address spaces are 1 (global), 3 (shared), 4 (const) and 5 (local)";
        unsupported(context, "addrspace(%" PRIu64 ")", number);
    }
    return numbered_spaces[number];
}

struct ir_type *pointer_type(struct context *context, enum space space, struct ir_type *pointee)
{
    unsigned number = 0;
    while (numbered_spaces[number] != space)
        number++;
    uint32_t name =
        number ? atom_printf(context, "ptr addrspace(%u)", number) : atom_printf(context, "ptr");
    return new_type(
        context,
        (struct ir_type){
            .kind = IR_POINTER, .name = name, .bits = 64, .space = space, .element = pointee});
}

static struct ir_type *sequence_type(struct context *context, enum ir_type_kind kind,
                                     const char *brackets, uint64_t count, struct ir_type *element)
{
    uint32_t name = atom_printf(context, "%c%" PRIu64 " x %s%c", brackets[0], count,
                                atom_text(context, element->name), brackets[1]);
    return new_type(context, (struct ir_type){.kind = kind,
                                              .name = name,
                                              .depth = element->depth + 1,
                                              .count = count,
                                              .element = element});
}

struct ir_type *vector_type(struct context *context, uint64_t count, struct ir_type *element)
{
    if (!count || !element->bits)
        invalid(context, "a vector holds one or more integers, floats or pointers");
    if (count > MAX_VALUE_PARTS)
        unsupported(context, "a vector of more than %d elements", MAX_VALUE_PARTS);
    return sequence_type(context, IR_VECTOR, "<>", count, element);
}

struct ir_type *array_type(struct context *context, uint64_t count, struct ir_type *element)
{
    return sequence_type(context, IR_ARRAY, "[]", count, element);
}

struct ir_type *struct_type(struct context *context, struct ir_field *fields, uint32_t count,
                            bool is_packed)
{
    struct ir_type type = {
        .kind = IR_STRUCT, .is_packed = is_packed, .count = count, .fields = fields};
    struct buffer name = {.job = context->unit->job};
    buffer_puts(&name, is_packed ? "<{" : "{");
    for (uint32_t i = 0; i < count; i++) {
        buffer_printf(&name, "%s %s", i ? "," : "", atom_text(context, fields[i].type->name));
        if (fields[i].type->depth >= type.depth)
            type.depth = fields[i].type->depth + 1;
    }
    buffer_puts(&name, is_packed ? " }>" : " }");
    type.name = intern(&context->unit->names, name.text, name.length);
    job_free(name.job, name.text);
    return new_type(context, type);
}

struct ir_type *sizeless_type(struct context *context, enum ir_type_kind kind, const char *name)
{
    return new_type(context,
                    (struct ir_type){.kind = kind, .name = atom_printf(context, "%s", name)});
}

struct ir_type *shaped_like(struct context *context, const struct ir_type *shape,
                            struct ir_type *lane)
{
    return shape->kind == IR_VECTOR ? vector_type(context, shape->count, lane) : lane;
}

static uint64_t round_up(uint64_t size, uint64_t align)
{
    return (size + align - 1) & ~(align - 1);
}

static uint64_t natural_size(uint64_t bits)
{
    uint64_t size = 1;
    while (8 * size < bits)
        size *= 2;
    return size;
}

static void measure(struct context *context, struct ir_type *type, unsigned depth);

static void measure_struct(struct context *context, struct ir_type *type, unsigned depth)
{
    uint64_t size = 0, align = 1, parts = 0;
    for (struct ir_field *field = type->fields; field < type->fields + type->count; field++) {
        measure(context, field->type, depth + 1);
        uint64_t field_align = type->is_packed ? 1 : field->type->align;
        field->offset = round_up(size, field_align);
        field->first_part = parts;
        size = field->offset + field->type->size;
        parts += field->type->part_count;
        align = field_align > align ? field_align : align;
        if (size > MAX_TYPE_SIZE)
            invalid(context, "%s is too large", atom_text(context, type->name));
    }
    type->size = round_up(size, align);
    type->part_count = parts;
    type->align = align;
}

static void measure(struct context *context, struct ir_type *type, unsigned depth)
{
    if (type->align)
        return;
    if (depth > MAX_IR_NESTING)
        unsupported(context, "a type that contains itself or is nested more than %d deep",
                    MAX_IR_NESTING);
    if (type->kind < IR_INTEGER)
        invalid(context, "the type %s has no size", atom_text(context, type->name));
    if (type->kind == IR_STRUCT) {
        measure_struct(context, type, depth);
    } else if (type->kind == IR_ARRAY) {
        const struct ir_type *element = type->element;
        measure(context, type->element, depth + 1);
        if (element->size && type->count > MAX_TYPE_SIZE / element->size)
            invalid(context, "%s is too large", atom_text(context, type->name));
        type->size = type->count * element->size;
        type->part_count = type->count * element->part_count;
        type->align = element->align;
    } else {
        type->part_count = lane_count(type);
        type->size = type->align = natural_size(type->part_count * lane_type(type)->bits);
    }
}

struct ir_type *lay_out(struct context *context, struct ir_type *type)
{
    measure(context, type, 0);
    return type;
}

uint64_t preferred_align(struct context *context, struct ir_type *type)
{
    enum { STRUCT_ALIGN = 8 };
    const struct ir_type *element = lay_out(context, type);
    while (element->kind == IR_ARRAY)
        element = element->element;
    return element->kind == IR_STRUCT && type->align < STRUCT_ALIGN ? STRUCT_ALIGN : type->align;
}

struct ir_field member_of(struct context *context, struct ir_type *type, uint64_t index)
{
    lay_out(context, type);
    if (type->kind < IR_VECTOR || index >= type->count)
        invalid(context, "%s has no member %" PRIu64, atom_text(context, type->name), index);
    if (type->kind == IR_STRUCT)
        return type->fields[index];
    struct ir_type *element = lay_out(context, type->element);
    return (struct ir_field){element, index * element->size, index * element->part_count};
}

static void flatten(struct context *context, struct ir_type *type, uint64_t offset,
                    struct part *parts, unsigned depth)
{
    if (depth > MAX_IR_NESTING)
        unsupported(context, "a type nested more than %d deep", MAX_IR_NESTING);
    if (type->bits)
        *parts = (struct part){offset, type->bits, type->real};
    for (uint64_t i = 0; type->part_count && i < type->count; i++) {
        struct ir_field member = member_of(context, type, i);
        flatten(context, member.type, offset + member.offset, parts + member.first_part, depth + 1);
    }
}

const struct part *parts_of(struct context *context, struct ir_type *type)
{
    if (lay_out(context, type)->part_count > MAX_VALUE_PARTS)
        unsupported(context, "a value of more than %d scalars", MAX_VALUE_PARTS);
    struct part *parts = ARENA_ARRAY(&context->unit->arena, struct part, type->part_count);
    flatten(context, type, 0, parts, 0);
    return parts;
}

void require_addressable(struct context *context, struct ir_type *type)
{
    parts_of(context, type); /* which bounds the recursion */
    if (type->kind == IR_VECTOR && type->element->bits != 8 * lay_out(context, type->element)->size)
        unsupported(context, "%s in memory", atom_text(context, type->name));
    if (type->kind == IR_ARRAY && type->part_count)
        require_addressable(context, type->element);
    for (uint64_t i = 0; type->kind == IR_STRUCT && type->part_count && i < type->count; i++)
        require_addressable(context, type->fields[i].type);
}

void require_type(struct context *context, const struct ir_type *found,
                  const struct ir_type *expected)
{
    if (found->name != expected->name)
        invalid(context, "expected a value of type %s, but this has type %s",
                atom_text(context, expected->name), atom_text(context, found->name));
}
