/* NumPy's .npy: a magic string, a version, a length, and a Python dict that describes the data. */
#include "base/arena.h"
#include "cli/run/argument.h"

enum { MAGIC_BYTES = 6, HEADER_ALIGN = 64, LONGEST_HEADER = 1 << 12 };
static const char magic[] = "\x93NUMPY";

/* The formats that NumPy lacks are stored as their bits. */
static char kind_of(enum type type)
{
    if (type_bits(type) > 64)
        return 'V';
    if (type == TYPE_f16 || type == TYPE_f32 || type == TYPE_tf32 || type == TYPE_f64)
        return 'f';
    return type_class(type) == CLASS_SIGNED ? 'i' : 'u';
}

void append_npy_header(struct buffer *out, const struct launch_argument *argument)
{
    uint32_t size = element_bytes(argument);
    buffer_append(out, magic, MAGIC_BYTES);
    buffer_append(out, "\1\0\0\0", 4);
    size_t start = out->length;
    buffer_printf(out, "{'descr': '%c%c%u', 'fortran_order': False, 'shape': (",
                  size == 1 || size > 8 ? '|' : '<', kind_of(argument->type), size);
    for (uint32_t i = 0; i < argument->rank; i++)
        buffer_printf(out, "%llu,", (unsigned long long)argument->shape[i]);
    buffer_puts(out, "), }");
    while ((out->length + 1) % HEADER_ALIGN)
        buffer_putc(out, ' ');
    buffer_putc(out, '\n');
    uint16_t length = (uint16_t)(out->length - start);
    memcpy(out->text + start - sizeof length, &length, sizeof length);
}

/* What follows 'key': in the dict, or an empty string. */
static const char *value_of(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool is_compatible(const char *descr, enum type type)
{
    char wanted = kind_of(type);
    if (!descr[0] || descr[0] == '>' || !descr[1])
        return false;
    const char *digits = descr + 2;
    uint64_t size;
    if (!parse_numbers(&digits, 0, &size, 1) || size != type_bits(type) / 8)
        return false;
    if (wanted == 'f' || type_is_integer(type))
        return wanted == 'f' ? descr[1] == 'f' : strchr("iub", descr[1]) != NULL;
    return type_class(type) == CLASS_BITS || descr[1] != 'f';
}

const char *read_npy_header(struct job *job, FILE *file, const struct launch_argument *argument)
{
    char start[MAGIC_BYTES + 2], header[LONGEST_HEADER];
    uint32_t length = 0;
    if (!fread(start, sizeof start, 1, file) || memcmp(start, magic, MAGIC_BYTES) != 0 ||
        !fread(&length, start[MAGIC_BYTES] == 1 ? 2 : 4, 1, file) || length >= sizeof header ||
        !fread(header, length, 1, file))
        return "it is not a .npy file";
    header[length] = 0;
    if (*value_of(header, "fortran_order") != 'F')
        return "the array is in Fortran's order; save numpy.ascontiguousarray of it";
    const char *descr = value_of(header, "descr");
    if (is_compatible(descr, argument->type))
        return NULL;
    struct arena arena = {.job = job};
    return arena_printf(&arena, "its elements are '%.*s', which is not %s",
                        (int)strcspn(descr, "'\""), descr, type_name(argument->type) + 1);
}
