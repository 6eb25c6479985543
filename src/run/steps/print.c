/* vprintf's formats. Each argument lies at the next multiple of its size, and long has 64 bits. */
#include "base/text.h"
#include "run/machine/reach.h"
#include "run/steps/call.h"
#include "sem/floats.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDEST_FIELD = 1 << 12 };

struct printer {
    struct issue *issue;
    unsigned lane;
    uint64_t next;
    uint32_t count;
    struct buffer *text;
};

static bool read_bytes(struct issue *issue, unsigned lane, uint64_t address, void *bytes,
                       size_t size)
{
    struct range_request request = {
        .address = address, .size = size, .access = ACCESS_READ, .lane = lane};
    struct range range;
    return reach_range(issue, &request, &range) && memcpy(bytes, range.bytes, size);
}

static bool read_characters(struct issue *issue, unsigned lane, uint64_t address, size_t most,
                            struct buffer *text)
{
    for (char byte; most--; buffer_putc(text, byte)) {
        if (!read_bytes(issue, lane, address++, &byte, 1))
            return false;
        if (!byte)
            break;
    }
    return true;
}

bool read_string(struct issue *issue, unsigned lane, uint64_t address, struct buffer *text)
{
    return read_characters(issue, lane, address, SIZE_MAX, text);
}

static bool next_argument(struct printer *printer, size_t size, uint64_t *bits)
{
    *bits = 0;
    printer->next = round_up(printer->next, size) + size;
    printer->count++;
    return read_bytes(printer->issue, printer->lane, printer->next - size, bits, size);
}

static bool read_number(struct printer *printer, const char **format, int *number)
{
    uint64_t bits;
    char *end;
    long value = 0;
    if (**format == '*') {
        ++*format;
        if (!next_argument(printer, 4, &bits))
            return false;
        value = (int32_t)bits;
    } else if (is_digit(**format)) {
        value = strtol(*format, &end, 10);
        *format = end;
    }
    *number = (int)(value > WIDEST_FIELD    ? WIDEST_FIELD
                    : value < -WIDEST_FIELD ? -WIDEST_FIELD
                                            : value);
    return true;
}

struct conversion {
    char flags[8];
    int width, precision;
    size_t size;
    char letter;
};

static bool print_string(struct printer *printer, const struct conversion *conversion,
                         uint64_t address)
{
    struct buffer string = {.job = printer->text->job};
    bool is_read =
        !address ||
        read_characters(printer->issue, printer->lane, address,
                        conversion->precision < 0 ? SIZE_MAX : (size_t)conversion->precision,
                        &string);
    int width = strchr(conversion->flags, '-') ? -abs(conversion->width) : conversion->width;
    buffer_printf(printer->text, "%*s", width, address ? buffer_string(&string) : "(null)");
    job_free(string.job, string.text);
    return is_read;
}

static bool print_conversion(struct printer *printer, const struct conversion *conversion)
{
    char letter = conversion->letter, format[sizeof conversion->flags + 8] = "%";
    bool is_real = strchr("aAeEfFgG", letter), is_pointer = letter == 's' || letter == 'p';
    uint64_t bits;
    if (!next_argument(printer, is_real || is_pointer || conversion->size == 8 ? 8 : 4, &bits))
        return false;
    if (letter == 's')
        return print_string(printer, conversion, bits);
    if (letter == 'c') {
        buffer_printf(printer->text, strchr(conversion->flags, '-') ? "%-*c" : "%*c",
                      conversion->width, (char)bits);
        return true;
    }
    snprintf(format, sizeof format, "%%%s%s*.*%s%c", conversion->flags, is_pointer ? "#" : "",
             is_real ? "" : "ll", is_pointer ? 'x' : letter);
    unsigned unused = is_pointer ? 0 : 64 - 8 * (unsigned)conversion->size;
    if (is_real)
        buffer_printf(printer->text, format, conversion->width, conversion->precision,
                      double_of(bits));
    else if (letter == 'd' || letter == 'i')
        buffer_printf(printer->text, format, conversion->width, conversion->precision,
                      (long long)(bits << unused) >> unused);
    else
        buffer_printf(printer->text, format, conversion->width, conversion->precision,
                      (unsigned long long)(bits << unused >> unused));
    return true;
}

/* `format` is just after the %, and is moved past the conversion. */
static bool parse_conversion(struct printer *printer, const char **format,
                             struct conversion *conversion)
{
    *conversion = (struct conversion){.precision = -1, .size = 4};
    for (size_t count = 0; **format && strchr("-+ #0", **format); ++*format)
        if (!strchr(conversion->flags, **format))
            conversion->flags[count++] = **format;
    if (!read_number(printer, format, &conversion->width))
        return false;
    if (**format == '.' && (++*format, !read_number(printer, format, &conversion->precision)))
        return false;
    for (; **format && strchr("hlzjtL", **format); ++*format)
        conversion->size = **format != 'h' ? 8 : conversion->size == 2 ? 1 : 2;
    conversion->letter = **format;
    *format += **format != 0;
    return true;
}

bool format_text(struct issue *issue, unsigned lane, const char *format, uint64_t arguments,
                 struct buffer *text, uint32_t *count)
{
    struct printer printer = {issue, lane, arguments, 0, text};
    while (*format) {
        const char *start = format++;
        struct conversion conversion = {0};
        if (*start == '%' && !parse_conversion(&printer, &format, &conversion))
            return false;
        if (*start != '%')
            buffer_putc(text, *start);
        else if (conversion.letter == '%')
            buffer_putc(text, '%');
        else if (!conversion.letter || !strchr("diouxXcspaAeEfFgG", conversion.letter))
            buffer_append(text, start, (size_t)(format - start));
        else if (!print_conversion(&printer, &conversion))
            return false;
    }
    *count = printer.count;
    return true;
}
