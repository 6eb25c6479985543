/* Opcodes and modifiers by name and by number. */
#include "isa/signature.h"
#include "isa/table.h"

#include <string.h>

const char *opcode_name(enum opcode opcode)
{
    return table_text + table_opcodes[opcode].text;
}

const char *modifier_name(enum modifier modifier)
{
    return table_text + table_modifiers[modifier].text;
}

static const char *opcode_at(unsigned index)
{
    return opcode_name((enum opcode)index);
}

static const char *modifier_at(unsigned index)
{
    return modifier_name((enum modifier)index);
}

static unsigned search(const char *name_at(unsigned), unsigned low, unsigned high, const char *text,
                       size_t length)
{
    while (low < high) {
        unsigned middle = (low + high) / 2;
        const char *name = name_at(middle);
        int order = strncmp(name, text, length);
        if (!order && strlen(name) == length)
            return middle;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

enum opcode opcode_find(const char *text, size_t length)
{
    return (enum opcode)search(opcode_at, 1, OP_COUNT, text, length);
}

enum modifier modifier_find(const char *text, size_t length)
{
    unsigned found = search(modifier_at, TYPE_COUNT, MOD_COUNT, text, length);
    return (enum modifier)(found ? found : type_find(text, length));
}
