#include "gen/lower/lower.h"

enum growth { NARROWS = -1, EITHER, WIDENS };

static const struct {
    enum ir_type_kind from, to;
    enum growth growth;
    enum extension extension;
} casts[DO_ADDRSPACECAST + 1] = {
    [DO_TRUNC] = {IR_INTEGER, IR_INTEGER, NARROWS, EXTEND_ANY},
    [DO_ZEXT] = {IR_INTEGER, IR_INTEGER, WIDENS, EXTEND_ZERO},
    [DO_SEXT] = {IR_INTEGER, IR_INTEGER, WIDENS, EXTEND_SIGN},
    [DO_FPTRUNC] = {IR_REAL, IR_REAL, NARROWS, EXTEND_ANY},
    [DO_FPEXT] = {IR_REAL, IR_REAL, WIDENS, EXTEND_ANY},
    [DO_FPTOUI] = {IR_REAL, IR_INTEGER, EITHER, EXTEND_ZERO},
    [DO_FPTOSI] = {IR_REAL, IR_INTEGER, EITHER, EXTEND_SIGN},
    [DO_UITOFP] = {IR_INTEGER, IR_REAL, EITHER, EXTEND_ZERO},
    [DO_SITOFP] = {IR_INTEGER, IR_REAL, EITHER, EXTEND_SIGN},
    [DO_PTRTOINT] = {IR_POINTER, IR_INTEGER, EITHER, EXTEND_ZERO},
    [DO_INTTOPTR] = {IR_INTEGER, IR_POINTER, EITHER, EXTEND_ZERO},
    [DO_ADDRSPACECAST] = {IR_POINTER, IR_POINTER, EITHER, EXTEND_ANY},
};

static bool is_valid(enum operation operation, struct ir_type *from, struct ir_type *to)
{
    const struct ir_type *source = lane_type(from), *result = lane_type(to);
    if (operation == DO_BITCAST && (source->kind == IR_POINTER || result->kind == IR_POINTER))
        return from->name == to->name;
    if (operation == DO_BITCAST)
        return source->bits && lane_count(from) * source->bits == lane_count(to) * result->bits;
    int growth = (result->bits > source->bits) - (result->bits < source->bits);
    return source->kind == casts[operation].from && result->kind == casts[operation].to &&
           from->count == to->count &&
           (casts[operation].growth == EITHER || casts[operation].growth == growth);
}

/* The lane of `bits` that starts `start` bits into a row of lanes. */
static struct scalar gather(struct builder *b, const struct scalar *lanes, unsigned start,
                            unsigned bits)
{
    unsigned width = lanes->bits;
    struct scalar result = resize(b, constant(64, 0), bits, EXTEND_ZERO);
    for (unsigned at = start; at < start + bits; at += width - at % width) {
        struct scalar piece = with_number(b, DO_LSHR, lanes[at / width], at % width);
        piece = with_number(b, DO_SHL, resize(b, piece, bits, EXTEND_ZERO), at - start);
        result = integer_operation(b, DO_OR, result, piece);
    }
    return result;
}

static struct value change_space(struct lowering *l, const struct ir_instruction *cast)
{
    const struct ir_value *source = cast->operands.items;
    enum space to = cast->type->space;
    if (cast->type->kind == IR_VECTOR)
        unsupported(l->context, "addrspacecast of a vector");
    struct address address = address_of(l, source);
    if (to && address.space != to) {
        struct scalar generic = address_value(l->b, address, SPACE_NONE);
        const char *mnemonic = MNEMONIC(l->b, "cvta.to%s.u64", space_name(to));
        address = (struct address){.base = COMPUTE(l->b, 64, mnemonic, generic), .space = to};
    }
    return pointer_value(l, cast->type, address);
}

static struct scalar cast_lane(struct builder *b, enum operation operation, struct scalar x,
                               const struct ir_type *to)
{
    enum extension extension = casts[operation].extension;
    if (x.real && to->real)
        return real_to_real(b, x, to->real, ROUND_UNSTATED, false);
    if (x.real)
        return real_to_integer(b, x, to->bits, extension, ROUND_UNSTATED, false);
    if (to->real)
        return integer_to_real(b, x, extension, to->real, ROUND_UNSTATED, false);
    return resize(b, x, to->bits, extension);
}

struct value lower_cast(struct lowering *l, const struct ir_instruction *cast)
{
    const struct ir_value *source = cast->operands.items;
    struct ir_type *lane = lane_type(cast->type);
    if (!is_valid(cast->operation, source->type, cast->type))
        invalid(l->context, "%s cannot go from %s to %s", cast->spelling,
                atom_text(l->context, source->type->name), atom_text(l->context, cast->type->name));
    if (cast->operation == DO_ADDRSPACECAST)
        return change_space(l, cast);
    if (source->type->name == cast->type->name)
        return value_of(l, source);

    const struct scalar *lanes = scalars_of(l, source);
    struct scalar *parts = new_parts(l, cast->type);
    for (uint32_t i = 0; i < lane_count(cast->type); i++)
        parts[i] = cast->operation == DO_BITCAST
                       ? as_real(gather(l->b, lanes, i * lane->bits, lane->bits), lane->real)
                       : cast_lane(l->b, cast->operation, lanes[i], lane);
    return (struct value){cast->type, parts, NULL};
}
