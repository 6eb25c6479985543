#include "gen/build/parameter.h"

static struct parameter declared_as(struct ir_type *type, struct declaration *declaration,
                                    uint64_t align)
{
    struct address address = {.parameter = declaration->variables->name, .space = SPACE_param};
    return (struct parameter){type, declaration, {.address = address, .align = align}};
}

struct parameter new_byte_parameter(struct builder *b, const char *name, struct ir_type *type,
                                    uint64_t align)
{
    enum { MAX_PARAMETER_ALIGN = 128 };
    if (!lay_out(b->context, type)->size || type->size > MAX_BYVAL_SIZE)
        unsupported(b->context, "a parameter that is empty or over %d bytes", MAX_BYVAL_SIZE);
    align = align > type->align ? align : type->align;
    align = align < MAX_PARAMETER_ALIGN ? align : MAX_PARAMETER_ALIGN;
    return declared_as(type, declare_bytes(b, SPACE_param, make_name(b, name), type->size, align),
                       align);
}

struct parameter new_parameter(struct builder *b, const char *name, struct ir_type *type,
                               bool of_kernel)
{
    require_addressable(b->context, type);
    if (!type->bits || type->bits > 64 || (type->real && type->bits == 16))
        return new_byte_parameter(b, name, type, 1);
    unsigned bits = 8 * (unsigned)type->size;
    enum type declared = type_of_class(CLASS_BITS, bits < 32 ? 32 : bits);
    if (of_kernel)
        declared = type->real ? type->real : type_of_class(CLASS_UNSIGNED, bits);
    return declared_as(type, declare_scalar(b, SPACE_param, declared, make_name(b, name)),
                       type_bits(declared) / 8);
}

struct scalar *read_parameter(struct builder *b, const struct parameter *parameter)
{
    const struct part *parts = parts_of(b->context, parameter->type);
    uint32_t count = (uint32_t)parameter->type->part_count;
    struct scalar *scalars = ARENA_ARRAY(&b->context->unit->arena, struct scalar, count);
    load_parts(b, parameter->place, parts, count, 0, EXTEND_ANY, scalars);
    return scalars;
}

void write_parameter(struct builder *b, const struct parameter *parameter,
                     const struct scalar *scalars, enum extension extension)
{
    struct ir_type *type = parameter->type;
    if (type->kind == IR_INTEGER && type->bits <= 64) {
        struct part whole = {.bits = type_bits(parameter->declaration->type)};
        struct scalar extended = resize(b, scalars[0], whole.bits, extension);
        store_parts(b, parameter->place, &whole, 1, &extended);
    } else {
        store_parts(b, parameter->place, parts_of(b->context, type), (uint32_t)type->part_count,
                    scalars);
    }
}
