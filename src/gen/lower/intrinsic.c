/* Calls of llvm.*. The call's own types select the overload. */
#include "gen/lower/intrinsic.h"

#include "base/text.h"
#include "gen/lower/lower.h"

enum { MAX_ARGUMENTS = 4 };

struct call {
    const struct intrinsic *intrinsic;
    const struct ir_instruction *ir;
    const struct ir_value *arguments;
    uint32_t count;             /* of the arguments that the shape names */
    struct ir_type *overloaded; /* the type of I, F or W */
};

static bool is_pair(const struct ir_type *type, const struct ir_type *first,
                    const struct ir_type *second)
{
    return type->kind == IR_STRUCT && type->count == 2 &&
           type->fields[0].type->name == first->name && type->fields[1].type->name == second->name;
}

static bool fits_letter(struct lowering *l, const struct call *call, char letter,
                        struct ir_type *type)
{
    static const unsigned widths[128] = {['b'] = 1, ['c'] = 8, ['w'] = 32, ['l'] = 64};
    struct ir_type *overloaded = call->overloaded;
    bool is_same = type->name == overloaded->name;
    switch (letter) {
    case 'v':
        return type->kind == IR_VOID;
    case 's':
    case 'd':
        return type->real == (letter == 's' ? TYPE_f32 : TYPE_f64);
    case 'p':
        return type->kind == IR_POINTER;
    case 'n':
        return type->kind == IR_INTEGER;
    case 'I':
    case 'F':
        return is_same && lane_type(type)->kind == (letter == 'I' ? IR_INTEGER : IR_REAL);
    case 'i':
        return lane_type(type)->kind == IR_INTEGER && type->count == overloaded->count;
    case 'W':
        return is_same && type->bits == 32;
    case 'e':
        return type->name == lane_type(overloaded)->name;
    case 'O':
    case 'X':
        return is_pair(
            type, overloaded,
            shaped_like(l->context, overloaded, integer_type(l->context, letter == 'O' ? 1 : 32)));
    case 'P':
        return is_pair(type, overloaded, overloaded);
    default:
        return type->kind == IR_INTEGER && type->bits == widths[(int)letter];
    }
}

static bool fits_shape(struct lowering *l, struct call *call)
{
    const char *shape = call->intrinsic->shape;
    uint32_t given = call->ir->operands.count - 1;
    call->count = (uint32_t)strcspn(shape + 1, "*");
    if (given < call->count || (given > call->count && !shape[1 + call->count]))
        return false;
    size_t first = strcspn(shape + 1, "IFW");
    call->overloaded = first < call->count ? call->arguments[first].type : call->ir->type;
    for (uint32_t i = 0; i < call->count; i++)
        if (!fits_letter(l, call, shape[1 + i], call->arguments[i].type))
            return false;
    return fits_letter(l, call, shape[0], call->ir->type);
}

static uint64_t immediate(struct lowering *l, struct scalar x)
{
    if (x.kind != SCALAR_CONSTANT)
        invalid(l->context, "this intrinsic needs a constant here");
    return x.constant;
}

static struct scalar operate(struct builder *b, enum operation operation, const struct scalar *x)
{
    if (operation >= DO_FADD)
        return real_operation(b, operation, x);
    return operation >= DO_ABS ? idiom(b, operation, x)
                               : integer_operation(b, operation, x[0], x[1]);
}

static struct scalar three_way(struct builder *b, unsigned signedness, const struct scalar *x,
                               unsigned bits)
{
    struct scalar is_less = compare_integers(b, signedness | IF_LESS, x[0], x[1]);
    struct scalar is_greater = compare_integers(b, signedness | IF_GREATER, x[0], x[1]);
    struct scalar otherwise = resize(b, is_greater, bits, EXTEND_ZERO);
    return choose_scalar(b, is_less, number_like(b, otherwise, -1), otherwise);
}

/* `second` is for the methods that give a pair. */
static struct scalar lower_lane(struct lowering *l, const struct call *call, struct scalar *x,
                                struct scalar *second)
{
    struct builder *b = l->b;
    enum operation operation = call->intrinsic->operation;
    unsigned bits = lane_type(call->ir->type)->bits;
    switch (call->intrinsic->method) {
    case BY_PASSING:
        return x[0];
    case BY_OVERFLOW:
        return with_overflow(b, operation, x[0], x[1], second);
    case BY_ORDERING:
        return three_way(b, operation == DO_SMIN ? AS_SIGNED : 0, x, bits);
    case BY_SATURATING:
        return real_to_integer(b, x[0], bits, operation == DO_FPTOSI ? EXTEND_SIGN : EXTEND_ZERO,
                               ROUND_ZERO, true);
    case BY_ROUNDING:
        return real_to_integer(b, operation == DO_RINT ? x[0] : operate(b, operation, x), bits,
                               EXTEND_SIGN, ROUND_NEAREST, false);
    case BY_CLASSIFYING:
        return resize(b, is_in_class(b, x[0], (unsigned)immediate(l, x[1])), bits, EXTEND_ZERO);
    case BY_SPLITTING:
        return (operation ? split_fraction : split_exponent)(b, x[0], second);
    default:
        if (operation == DO_LDEXP && x[1].bits != 32)
            unsupported(l->context, "llvm.ldexp with an exponent other than i32");
        return operate(b, operation, x);
    }
}

static void lower_lanes(struct lowering *l, const struct call *call, struct scalar *parts)
{
    const struct scalar *arguments[MAX_ARGUMENTS];
    for (uint32_t i = 0; i < call->count; i++)
        arguments[i] = scalars_of(l, &call->arguments[i]);
    uint32_t lanes = lane_count(call->overloaded);
    for (uint32_t lane = 0; lane < lanes; lane++) {
        struct scalar x[MAX_ARGUMENTS] = {0}, second = {0};
        for (uint32_t i = 0; i < call->count; i++)
            x[i] = arguments[i][call->arguments[i].type->kind == IR_VECTOR ? lane : 0];
        parts[lane] = lower_lane(l, call, x, &second);
        if (second.bits)
            parts[lanes + lane] = second;
    }
}

/* In order, which is what a sum of floats needs. */
static struct scalar reduce(struct lowering *l, const struct call *call)
{
    const struct scalar *lanes = scalars_of(l, &call->arguments[call->count - 1]);
    bool has_start = call->count == 2;
    struct scalar x[2] = {has_start ? *scalars_of(l, call->arguments) : lanes[0]};
    for (uint32_t lane = !has_start; lane < lane_count(call->overloaded); lane++) {
        x[1] = lanes[lane];
        x[0] = operate(l->b, call->intrinsic->operation, x);
    }
    return x[0];
}

/* After the size come, in old IR, the alignment, and then whether it is volatile. */
static struct place transfer_side(struct lowering *l, const struct call *call, uint32_t side)
{
    const struct ir_value *pointer = &call->arguments[side];
    struct place place = {address_of(l, pointer), pointer->attributes->align, NULL};
    for (uint32_t i = call->count; i + 1 < call->ir->operands.count; i++) {
        uint64_t number = immediate(l, integer_of(l, &call->arguments[i]));
        if (call->arguments[i].type->bits > 1)
            place.align = number & -number;
        else if (number)
            place.semantics = ".volatile";
    }
    place.align += !place.align;
    return place;
}

static void lower_transfer(struct lowering *l, const struct call *call)
{
    struct place to = transfer_side(l, call, 0);
    struct scalar size = resize(l->b, integer_of(l, &call->arguments[2]), 64, EXTEND_ZERO);
    if (call->intrinsic->method == BY_FILLING)
        fill_memory(l->b, to, integer_of(l, &call->arguments[1]), size);
    else
        copy_memory(l->b, to, transfer_side(l, call, 1), size,
                    call->intrinsic->operation == DO_EXCHANGE);
}

static void lower_directly(struct lowering *l, const struct call *call, struct scalar *result)
{
    struct builder *b = l->b;
    const struct intrinsic *intrinsic = call->intrinsic;
    struct operand operands[1 + MAX_ARGUMENTS];
    uint32_t used = 0, first = intrinsic->method == BY_WARP_FUNCTION;
    if (result) {
        *result = as_real(new_register(b, call->ir->type->bits), call->ir->type->real);
        operands[used++] = operand_of(b, *result);
    }
    for (uint32_t i = 0; i < call->count; i++)
        operands[used++] =
            operand_of(b, *scalars_of(l, &call->arguments[(first + i) % call->count]));
    if (!used && !strcmp(intrinsic->mnemonic, "bar.sync"))
        operands[used++] = operand_of(b, constant(32, 0));
    emit(b, IMPURE, intrinsic->mnemonic, operands, used);
}

static const char *after(const char *text, const char *prefix)
{
    return starts_with(text, prefix) ? text + strlen(prefix) : NULL;
}

/* "tid.x". In 2011 these had 16 bits, so any integer will do for the result. */
static bool read_register(struct lowering *l, const char *name, unsigned bits,
                          struct scalar *result)
{
    static const char *const vectors = " tid ntid ctaid nctaid ";
    static const char *const words = " laneid warpid nwarpid smid nsmid clock lanemask_eq "
                                     "lanemask_le lanemask_lt lanemask_ge lanemask_gt ";
    static const char *const doubles = " gridid clock64 globaltimer ";
    struct context *context = l->context;
    if (after(name, "lanemask."))
        name = SPELL(context, "lanemask_%s", after(name, "lanemask."));
    int length = (int)strcspn(name, ". ");
    const char *stem = SPELL(context, " %.*s ", length, name), *axis = name + length;
    bool is_axis = strlen(axis) == 2 && *axis == '.' && strchr("xyzw", axis[1]);
    if (!strcmp(name, "warpsize"))
        *result = constant(32, 32);
    else if (is_axis ? strstr(vectors, stem) != NULL
                     : !*axis && (strstr(words, stem) || strstr(doubles, stem)))
        *result = read_special(l->b, SPELL(context, "%%%.*s", length, name), axis,
                               strstr(doubles, stem) ? 64 : 32);
    else
        return false;
    *result = resize(l->b, *result, bits, EXTEND_ZERO);
    return true;
}

static void require_permission(struct lowering *l, const struct call *call, const char *name)
{
    enum operation operation = call->intrinsic->operation;
    if (operation < DO_POW || operation > DO_COS || l->function->allows_approximation ||
        call->ir->attributes.flags & IR_APPROXIMATE)
        return;
    l->context->help = "PTX can only approximate it: add the flag afn, as -ffast-math does";
    unsupported(l->context, "%s without fast-math", name);
}

struct value lower_intrinsic(struct lowering *l, const struct ir_instruction *ir)
{
    const char *name = atom_text(l->context, ir->operands.items->name);
    const char *special = after(name, "llvm.nvvm.read.ptx.sreg.");
    special = special ? special : after(name, "llvm.ptx.read.");
    struct scalar *parts = ir->type->kind == IR_VOID ? NULL : new_parts(l, ir->type);
    if (special && parts && ir->type->kind == IR_INTEGER && ir->operands.count == 1 &&
        read_register(l, special, ir->type->bits, parts))
        return (struct value){ir->type, parts, NULL};

    struct call call = {.intrinsic = find_intrinsic(name + strlen("llvm.")),
                        .ir = ir,
                        .arguments = ir->operands.items + 1};
    if (!call.intrinsic)
        unsupported(l->context, "the intrinsic %s", name);
    if (!fits_shape(l, &call))
        unsupported(l->context, "%s with these types", name);
    enum lowering_method method = call.intrinsic->method;
    if (ir->attributes.flags & IR_BUNDLES && method != BY_IGNORING)
        unsupported(l->context, "an operand bundle");
    require_permission(l, &call, name);

    if (method >= BY_INSTRUCTION)
        lower_directly(l, &call, parts);
    else if (method >= BY_COPYING)
        lower_transfer(l, &call);
    else if (parts && method == BY_REDUCTION)
        *parts = reduce(l, &call);
    else if (parts)
        lower_lanes(l, &call, parts);
    return (struct value){ir->type, parts, NULL};
}
