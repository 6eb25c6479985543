#include "cli/run/argument.h"
#include "sem/formats.h"

enum { SHOWN_ELEMENTS = 8 };

static void append_element(struct buffer *out, enum type type, const uint8_t *bytes)
{
    unsigned width = type_bits(type) < 64 ? type_bits(type) : 64;
    uint64_t bits = 0, sign = UINT64_C(1) << (width - 1);
    memcpy(&bits, bytes, width / 8);
    if (is_real(type))
        buffer_printf(out, " %.*g", width == 64 ? 15 : 7, real_value(type, bits));
    else if (type_class(type) == CLASS_SIGNED)
        buffer_printf(out, " %lld", (long long)((bits ^ sign) - sign));
    else
        buffer_printf(out, type_is_integer(type) ? " %llu" : " %#llx", (unsigned long long)bits);
}

void append_preview(struct buffer *out, const struct launch_argument *argument, uint32_t index)
{
    buffer_printf(out, "argument %u, %.*s:", index, (int)strcspn(argument->text, "]") + 1,
                  argument->text);
    for (uint64_t i = 0; i < argument->count && i < SHOWN_ELEMENTS; i++)
        append_element(out, argument->type, argument->buffer->bytes + i * element_bytes(argument));
    buffer_puts(out, argument->count > SHOWN_ELEMENTS ? " ...\n" : "\n");
}
