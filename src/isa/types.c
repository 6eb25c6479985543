#include "isa/types.h"

#include <string.h>

const struct type_info type_table[TYPE_COUNT] = {{"", CLASS_NONE, 0},
#define X(name, class, bits) {"." #name, CLASS_##class, bits},
                                                 TYPE_LIST(X)
#undef X
};

enum type type_find(const char *name, size_t length)
{
    if (length >= sizeof type_table->name)
        return TYPE_NONE;
    for (enum type type = TYPE_pred; type < TYPE_COUNT; type++)
        if (!type_name(type)[length] && !memcmp(type_name(type), name, length))
            return type;
    return TYPE_NONE;
}

enum type type_of_class(enum type_class class, unsigned bits)
{
    for (enum type type = TYPE_pred; type < TYPE_COUNT; type++)
        if (type_class(type) == class && type_bits(type) == bits && type != TYPE_f16x2)
            return type;
    return TYPE_NONE;
}

bool type_takes_register(enum type wanted, enum type declared, bool wider)
{
    if (wanted == declared)
        return true;
    unsigned needed = type_bits(wanted), held = type_bits(declared);
    if (held < needed || (held > needed && !wider) || type_class(declared) == CLASS_OPAQUE)
        return false;
    switch (type_class(wanted)) {
    case CLASS_BITS:
        return true;
    case CLASS_UNSIGNED:
    case CLASS_SIGNED:
        /* ptxas treats an .f16x2 register as plain bits here. */
        return type_class(declared) != CLASS_FLOAT || declared == TYPE_f16x2;
    case CLASS_FLOAT:
        return type_class(declared) == CLASS_BITS;
    case CLASS_PACKED:
        return type_class(declared) == CLASS_BITS ||
               (declared == TYPE_f16x2 && wanted >= TYPE_u16x2 && wanted <= TYPE_s8x4);
    default:
        return false;
    }
}

const char *space_name(enum space space)
{
    static const char names[SPACE_COUNT][8] = {"generic",
#define X(name) "." #name,
                                               SPACE_LIST(X)
#undef X
    };
    return names[space];
}
