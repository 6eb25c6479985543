#include "cli/run/argument.h"

#include "base/text.h"
#include "sem/formats.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

static _Noreturn void reject(struct task *task, const struct launch_argument *argument,
                             const char *why)
{
    job_abort(task->job, JOB_LIMIT, "--arg %.60s: %s", argument->text, why);
}

uint32_t parse_numbers(const char **text, char separator, uint64_t *numbers, uint32_t most)
{
    uint32_t count = 0;
    for (const char *at = *text; count < most && isdigit((unsigned char)*at); at++) {
        char *end;
        numbers[count++] = strtoull(at, &end, 10);
        at = *text = end;
        if (*at != separator)
            break;
    }
    return count;
}

static bool parse_integer(const char *text, enum type type, uint8_t *bytes)
{
    unsigned width = type_bits(type) < 64 ? type_bits(type) : 64;
    bool is_negative = *text == '-';
    const char *digits = text + is_negative;
    bool is_hex = digits[0] == '0' && tolower((unsigned char)digits[1]) == 'x';
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, is_hex ? 16 : 10), top = UINT64_C(1) << (width - 1);
    uint64_t most = is_negative                                   ? top
                    : type_class(type) == CLASS_SIGNED && !is_hex ? top - 1
                                                                  : top - 1 + top;
    if (errno || *end || !isdigit((unsigned char)*digits) || magnitude > most)
        return false;
    uint64_t bits[2] = {is_negative ? -magnitude : magnitude,
                        is_negative && magnitude ? UINT64_MAX : 0};
    memcpy(bytes, bits, sizeof bits);
    return true;
}

/* A packed type gets the number in each part. PTX's 0f and 0d give the bits. */
static bool parse_real(const char *text, enum type type, uint8_t *bytes)
{
    struct packing packing = packing_of(type);
    size_t length = strlen(text);
    char *end, letter = (char)(text[0] == '0' ? tolower((unsigned char)text[1]) : 0);
    double value;
    if ((letter == 'f' && length == 10) || (letter == 'd' && length == 18))
        value = real_value(letter == 'f' ? TYPE_f32 : TYPE_f64, strtoull(text + 2, &end, 16));
    else
        value = packing.element == TYPE_f32 ? strtof(text, &end) : strtod(text, &end);
    uint64_t bits = 0;
    for (unsigned i = 0; i < packing.count; i++)
        bits |= real_bits(packing.element, value) << i * packing.stride;
    memcpy(bytes, &bits, sizeof bits);
    return *text && !*end;
}

static void parse_number(struct task *task, struct launch_argument *argument, const char *text)
{
    bool is_float = is_real(packing_of(argument->type).element);
    if (!(is_float ? parse_real : parse_integer)(text, argument->type, argument->number))
        reject(task, argument,
               argument->rank ? "the fill must be a number of that type, iota, random or @PATH"
                              : "that is not a number of that type");
}

static void parse_bytes(struct task *task, struct launch_argument *argument, const char *digits)
{
    size_t length = strlen(digits);
    if (length % 2 || strspn(digits, "0123456789abcdefABCDEF") != length)
        reject(task, argument, "give two hexadecimal digits for each byte");
    argument->size = (uint32_t)(length / 2);
    argument->bytes = job_alloc(task->job, length / 2);
    for (size_t i = 0; i < length / 2; i++)
        argument->bytes[i] =
            (uint8_t)strtoul((char[]){digits[2 * i], digits[2 * i + 1], 0}, NULL, 16);
}

static void parse_shape(struct task *task, struct launch_argument *argument, const char **text)
{
    ++*text;
    argument->rank = parse_numbers(text, ',', argument->shape, MAX_DIMENSIONS);
    if (!argument->rank || *(*text)++ != ']')
        reject(task, argument, "a shape is up to 8 numbers, as in f32[128,64]");
    uint64_t bytes = element_bytes(argument);
    for (uint32_t i = 0; i < argument->rank; i++)
        if (__builtin_mul_overflow(bytes, argument->shape[i], &bytes) || bytes >> 44)
            reject(task, argument, "the buffer is too large");
    argument->count = bytes / element_bytes(argument);
}

/* Takes ",NAME=VALUE" off the end of the text, since a path before it may hold commas. */
static const char *take_setting(char *text, const char *name)
{
    char *comma = strrchr(text, ',');
    if (!comma || !starts_with(comma + 1, name))
        return NULL;
    *comma = 0;
    return comma + 1 + strlen(name);
}

static void parse_map(struct task *task, struct launch_argument *argument, char *text)
{
    static const char *const widths[] = {
        [SWIZZLE_NONE] = "0", [SWIZZLE_32] = "32", [SWIZZLE_64] = "64", [SWIZZLE_128] = "128"};
    const char *swizzle = take_setting(text, "swizzle="), *box = take_setting(text, "box=");
    if (!swizzle)
        swizzle = take_setting(text, "swizzle=");
    argument->is_map = box || swizzle;
    if (!argument->is_map)
        return;
    if (!box || parse_numbers(&box, 'x', argument->box, MAX_RANK) != argument->rank || *box)
        reject(task, argument,
               "a tensor map has up to 5 dimensions, and a box= with a size for each, as in "
               "box=128x64");
    while (swizzle && strcmp(swizzle, widths[argument->swizzle]) != 0)
        if (++argument->swizzle == COUNT_OF(widths))
            reject(task, argument, "the swizzle is 0, 32, 64 or 128");
}

static void parse_fill(struct task *task, struct launch_argument *argument, const char *text)
{
    if (*text != '=') {
        if (*text)
            reject(task, argument, "expected '=' after the shape");
        return;
    }
    text++;
    argument->fill = *text == '@'              ? FILL_FILE
                     : !strcmp(text, "iota")   ? FILL_IOTA
                     : !strcmp(text, "random") ? FILL_RANDOM
                                               : FILL_NUMBER;
    if (argument->fill == FILL_FILE)
        argument->path = text + 1;
    if (argument->fill == FILL_NUMBER)
        parse_number(task, argument, text);
}

static enum type parse_type(struct task *task, const struct launch_argument *argument,
                            size_t length)
{
    char name[sizeof type_table->name];
    snprintf(name, sizeof name, ".%.*s", (int)length, argument->text + (*argument->text == '.'));
    name[length < sizeof name - 1 ? length + (*argument->text != '.') : 0] = 0;
    enum type type = type_find(name, strlen(name));
    if (!type || type_bits(type) % 8 || type_bits(type) > 128 || type_class(type) == CLASS_OPAQUE)
        reject(task, argument,
               "expected a type of whole bytes, as in u32=7 or f32[256]=iota, or bytes=HEX");
    return type;
}

void parse_argument(struct task *task, const char *text, struct launch_argument *argument)
{
    *argument = (struct launch_argument){.text = text};
    if (starts_with(text, "bytes=")) {
        parse_bytes(task, argument, text + strlen("bytes="));
        return;
    }
    size_t length = strcspn(text, "=[");
    argument->type = parse_type(task, argument, length);
    text += length;
    if (*text == '[') {
        parse_shape(task, argument, &text);
        /* A path in it may be named after the task's job is gone. */
        char *rest = memcpy(job_alloc(&task->output, strlen(text) + 1), text, strlen(text) + 1);
        parse_map(task, argument, rest);
        parse_fill(task, argument, rest);
        argument->size = argument->is_map ? TENSOR_MAP_BYTES : sizeof(uint64_t);
        argument->bytes = job_alloc(task->job, argument->size);
        return;
    }
    if (!*text)
        reject(task, argument, "a scalar needs a value, as in u32=7");
    parse_number(task, argument, text + 1);
    argument->size = element_bytes(argument);
    argument->bytes = argument->number;
}
