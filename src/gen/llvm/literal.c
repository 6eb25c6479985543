/* The names and numbers of LLVM IR. */
#include "gen/llvm/reader.h"

#include <stdlib.h>

static int hex_digit(char digit)
{
    static const char digits[] = "0123456789abcdef0123456789ABCDEF";
    const char *found = digit ? strchr(digits, digit) : NULL;
    return found ? (int)(found - digits) % 16 : -1;
}

uint32_t read_name(struct reader *reader, const char *text, size_t length)
{
    struct unit *unit = reader->context->unit;
    if (*text != '"')
        return intern(&unit->names, text, length);
    char *bytes = arena_alloc(&unit->arena, length);
    size_t count = 0;
    for (const char *at = text + 1; *at != '"'; at++) {
        if (*at == '\\' && hex_digit(at[1]) >= 0 && hex_digit(at[2]) >= 0) {
            bytes[count++] = (char)(hex_digit(at[1]) * 16 + hex_digit(at[2]));
            at += 2;
        } else {
            bytes[count++] = *at;
            at += at[0] == '\\' && at[1] == '\\';
        }
    }
    return intern(&unit->names, bytes, count);
}

/* As in LLVM, a number too large for its type wraps. */
struct ir_value read_integer(const char *text)
{
    bool is_negative = *text == '-';
    uint64_t low = 0, high = 0;
    for (text += is_negative; *text; text++) {
        uint64_t bottom = (low & UINT32_MAX) * 10 + (uint64_t)(*text - '0');
        uint64_t top = (low >> 32) * 10 + (bottom >> 32);
        low = top << 32 | (bottom & UINT32_MAX);
        high = high * 10 + (top >> 32);
    }
    if (is_negative) {
        high = ~high + !low;
        low = -low;
    }
    return (struct ir_value){.kind = IR_NUMBER, .bits = {low, high}};
}

uint64_t read_count(struct reader *reader, struct ir_value number)
{
    if (number.bits[1])
        invalid(reader->context, "this number is negative or too large");
    return number.bits[0];
}

uint64_t read_alignment(struct reader *reader, uint64_t number)
{
    if (!number || number & (number - 1) || number > UINT32_MAX)
        invalid(reader->context, "an alignment must be a power of two below 2^32");
    return number;
}

/* Without its point, "1.5e3" as "15e2", strtod reads a number alike in every locale. */
struct ir_value read_decimal_float(struct reader *reader, const char *text)
{
    size_t whole = strcspn(text, "."), fraction = strcspn(text + whole + 1, "eE");
    const char *rest = text + whole + 1 + fraction;
    long long exponent = *rest ? strtoll(rest + 1, NULL, 10) : 0;
    if (exponent > INT32_MIN)
        exponent -= (long long)fraction;
    double number = strtod(arena_printf(&reader->context->unit->arena, "%.*s%.*se%lld", (int)whole,
                                        text, (int)fraction, text + whole + 1, exponent),
                           NULL);
    struct ir_value value = {.kind = IR_FLOAT, .bits = {0, TYPE_f64}};
    memcpy(value.bits, &number, sizeof number);
    return value;
}

struct ir_value read_hex_float(struct reader *reader, const char *digits, enum type format)
{
    if (strlen(digits) > type_bits(format) / 4)
        invalid(reader->context, "this constant has more than %u bits", type_bits(format));
    return (struct ir_value){.kind = IR_FLOAT, .bits = {strtoull(digits, NULL, 16), format}};
}

/* False if the double has no equal in the narrower format. */
static bool narrow_double(uint64_t bits, enum type format, uint64_t *narrowed)
{
    int width = (int)type_bits(format);
    int precision = format == TYPE_f32 ? 23 : format == TYPE_f16 ? 10 : 7;
    int top = (1 << (width - 1 - precision)) - 1;
    int exponent = (int)(bits >> 52 & 0x7ff), dropped = 52 - precision;
    uint64_t fraction = bits & ((UINT64_C(1) << 52) - 1);
    *narrowed = bits >> 63 << (width - 1);
    if (!exponent)
        return !fraction;
    if (exponent == 0x7ff)
        exponent = top;
    else if ((exponent += top / 2 - 1023) >= top)
        return false;
    if (exponent <= 0) {
        fraction |= UINT64_C(1) << 52;
        dropped += 1 - exponent;
        exponent = 0;
    }
    if (dropped > 52)
        return false;
    *narrowed |= (uint64_t)exponent << precision | fraction >> dropped;
    return fraction >> dropped << dropped == fraction;
}

uint64_t ir_float_bits(struct context *context, const struct ir_value *value)
{
    enum type wanted = value->type->real;
    uint64_t bits = value->bits[0];
    if (value->bits[1] == wanted ||
        (wanted && value->bits[1] == TYPE_f64 && narrow_double(bits, wanted, &bits)))
        return bits;
    context->span = value->span;
    invalid(context, "the type %s cannot hold this constant exactly",
            atom_text(context, value->type->name));
}
