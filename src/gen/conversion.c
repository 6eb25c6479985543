/* gen --convert: one function that converts as C does. */
#include "gen/build/parameter.h"

const enum type convertible_types[CONVERTIBLE_TYPE_COUNT] = {
    TYPE_pred, TYPE_u8,  TYPE_s8,  TYPE_u16,  TYPE_s16, TYPE_u32, TYPE_s32,
    TYPE_u64,  TYPE_s64, TYPE_f16, TYPE_bf16, TYPE_f32, TYPE_f64};

static bool is_real(enum type type)
{
    return type != TYPE_pred && !type_is_integer(type);
}

static enum extension extension_of(enum type type)
{
    return type_class(type) == CLASS_SIGNED ? EXTEND_SIGN : EXTEND_ZERO;
}

/* How many significant bits a value can have. */
static unsigned digits_of(enum type type)
{
    static const unsigned digits[TYPE_COUNT] = {
        [TYPE_f16] = 11, [TYPE_bf16] = 8, [TYPE_f32] = 24, [TYPE_f64] = 53};
    return is_real(type) ? digits[type] : type_bits(type) - (type_class(type) == CLASS_SIGNED);
}

static bool holds_every_value(enum type to, enum type from)
{
    if (from == TYPE_bf16 && to == TYPE_f16)
        return false; /* enough digits, but too small a range */
    if (!is_real(to) && (is_real(from) || extension_of(from) > extension_of(to)))
        return false;
    return digits_of(to) >= digits_of(from);
}

const char *conversion_fault(struct unit *unit, const struct conversion *conversion)
{
    enum type from = conversion->from, to = conversion->to;
    const char *source = type_name(from) + 1, *result = type_name(to) + 1;
    const char *option = conversion->rounding ? "--round" : "--saturate";
    struct arena *arena = &unit->arena;
    if (!conversion->rounding && !conversion->saturate)
        return NULL;
    if (from == TYPE_pred)
        return arena_printf(arena, "%s makes no sense from pred: 0 and 1 fit every type", option);
    if (to == TYPE_pred)
        return arena_printf(arena, "%s makes no sense for pred, which only tests for zero", option);
    if (conversion->rounding && !is_real(from) && !is_real(to))
        return arena_printf(arena, "--round makes no sense from %s to %s: neither has a fraction",
                            source, result);
    if (holds_every_value(to, from) && (conversion->rounding || !is_real(to)))
        return arena_printf(arena, "%s makes no sense here: %s holds every %s exactly", option,
                            result, source);
    return NULL;
}

static struct scalar convert(struct builder *b, const struct conversion *conversion,
                             struct scalar x)
{
    enum type from = conversion->from, to = conversion->to;
    unsigned bits = type_bits(to);
    if (to == TYPE_pred && is_real(from))
        return compare_reals(b, IF_UNEQUAL | IF_UNORDERED, x, as_real(constant(x.bits, 0), from));
    if (to == TYPE_pred && from != TYPE_pred)
        return compare_integers(b, IF_UNEQUAL, x, constant(x.bits, 0));
    if (is_real(from) && is_real(to))
        return real_to_real(b, x, to, conversion->rounding, conversion->saturate);
    if (is_real(from))
        return real_to_integer(b, x, bits, extension_of(to), conversion->rounding,
                               conversion->saturate);
    if (is_real(to))
        return integer_to_real(b, x, extension_of(from), to, conversion->rounding,
                               conversion->saturate);
    if (!conversion->saturate)
        return resize(b, x, bits, extension_of(from));
    x = COMPUTE(b, bits, MNEMONIC(b, "cvt.sat%s%s", type_name(to), type_name(from)), x);
    x.extension = extension_of(to);
    return x;
}

static struct parameter parameter_for(struct builder *b, const char *name, enum type type)
{
    struct context *context = b->context;
    return new_parameter(
        b, name, is_real(type) ? real_type(context, type) : integer_type(context, type_bits(type)),
        false);
}

const struct module *gen_conversion(struct unit *unit, const struct conversion *conversion,
                                    const struct target *arch)
{
    struct context context = {.unit = unit};
    if (setjmp(context.escape))
        return NULL;
    struct builder *b = new_builder(&context, arch);
    struct parameter source = parameter_for(b, "source", conversion->from);
    struct parameter result = parameter_for(b, "result", conversion->to);

    start_function(b);
    struct scalar converted = convert(b, conversion, *read_parameter(b, &source));
    write_parameter(b, &result, &converted, extension_of(conversion->to));
    emit(b, IMPURE, "ret", NULL, 0);

    const char *name = SPELL(&context, "%s_to_%s%s%s%s", type_name(conversion->from) + 1,
                             type_name(conversion->to) + 1, conversion->rounding ? "_" : "",
                             conversion->rounding ? rounding_name(conversion->rounding) : "",
                             conversion->saturate ? "_sat" : "");
    struct function *function = ARENA_NEW(&unit->arena, struct function);
    *function = (struct function){.name = make_name(b, name),
                                  .linkage = LINKAGE_VISIBLE,
                                  .prototype = {.results = result.declaration,
                                                .parameters = source.declaration,
                                                .result_count = 1,
                                                .parameter_count = 1}};
    finish_function(b, function);
    return finish_module(b);
}
