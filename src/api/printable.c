#include "api/printable.h"

#include <stdio.h>

struct code_range {
    uint32_t first, last;
};

/* C1 controls, odd spaces, and the marks that reorder or break a line. */
static const struct code_range hidden[] = {
    {0x80, 0xA0},     {0xAD, 0xAD},     {0x61C, 0x61C},   {0x2000, 0x200F},   {0x2028, 0x202F},
    {0x205F, 0x206F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF}, {0xE0000, 0xE007F},
};

/* The large East Asian blocks and emoji. wcwidth knows more, but asks the locale. */
static const struct code_range wide[] = {
    {0x2E80, 0xA4CF}, {0xAC00, 0xD7A3},   {0xF900, 0xFAFF},
    {0xFF01, 0xFF60}, {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD},
};

static bool in_ranges(uint32_t code, const struct code_range *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (code >= ranges[i].first && code <= ranges[i].last)
            return true;
    return false;
}

/* The size of the character that starts with a byte above 127, or 0 if it is malformed. */
static unsigned decode(const char *text, size_t length, uint32_t *code)
{
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    unsigned char lead = (unsigned char)text[0];
    unsigned size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || size > length)
        return 0;
    *code = lead & (0x7FU >> size);
    for (unsigned i = 1; i < size; i++) {
        if (!is_continuation_byte(text[i]))
            return 0;
        *code = *code << 6 | (text[i] & 0x3F);
    }
    bool is_surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code >= smallest[size] && *code <= 0x10FFFF && !is_surrogate ? size : 0;
}

struct glyph glyph_at(const char *text, size_t length)
{
    uint32_t code = (unsigned char)text[0];
    unsigned size = code < 0x80 ? 1 : decode(text, length, &code);
    struct glyph glyph = {.size = size ? size : 1, .is_valid = size > 0};
    if (!size || code < ' ' || code == 0x7F) {
        glyph.columns =
            (unsigned)snprintf(glyph.text, sizeof glyph.text, "\\x%02X", (unsigned char)text[0]);
    } else if (size > 1 && in_ranges(code, hidden, COUNT_OF(hidden))) {
        glyph.columns = (unsigned)snprintf(glyph.text, sizeof glyph.text, "<U+%04X>", code);
    } else {
        memcpy(glyph.text, text, size);
        glyph.columns = size > 1 && in_ranges(code, wide, COUNT_OF(wide)) ? 2 : 1;
    }
    return glyph;
}

void append_printable(struct buffer *out, const char *text, size_t length)
{
    for (size_t at = 0; at < length;) {
        struct glyph glyph = glyph_at(text + at, length - at);
        buffer_puts(out, glyph.text);
        at += glyph.size;
    }
}

void append_valid_utf8(struct buffer *out, const char *text, size_t length)
{
    for (size_t at = 0; at < length;) {
        struct glyph glyph = glyph_at(text + at, length - at);
        if (glyph.is_valid)
            buffer_append(out, text + at, glyph.size);
        else
            buffer_puts(out, glyph.text);
        at += glyph.size;
    }
}
