#include "sem/matrix/product.h"

#include <stdlib.h>

static unsigned read_dimension(const char **text, char letter)
{
    if (**text != letter)
        return 0;
    char *end;
    unsigned long size = strtoul(*text + 1, &end, 10);
    *text = end;
    return (unsigned)size;
}

struct shape shape_of(const struct signature *signature)
{
    struct shape shape = {0};
    for (unsigned i = 0; i < signature->modifier_count && !shape.m; i++) {
        const char *text = modifier_name(signature->modifiers[i]) + 1;
        shape.m = read_dimension(&text, 'm');
        shape.n = read_dimension(&text, 'n');
        shape.k = read_dimension(&text, 'k');
    }
    return shape;
}

unsigned scale_count_of(const struct signature *signature)
{
    if (!has_modifier(signature, MOD_block_scale))
        return 0;
    if (has_modifier(signature, MOD_kind_mxf8f6f4))
        return 1;
    return has_modifier(signature, MOD_scale_vec_4X) || has_modifier(signature, MOD_block16) ? 4
                                                                                             : 2;
}

static void set_types(struct product *product, const struct decoded *decoded)
{
    const enum type *types = decoded->signature->types;
    bool has_implied_f16 =
        decoded->action == ACTION_wmma_mma && decoded->signature->type_count == 2;
    product->d = types[0];
    product->a = has_implied_f16 ? TYPE_f16 : types[1];
    product->b = has_implied_f16 ? TYPE_f16 : types[2];
    product->c = decoded->action == ACTION_wgmma ? types[0] : types[has_implied_f16 ? 1 : 3];
    if (product->scale_count)
        product->scale_type = types[4];
}

struct product product_of(const struct decoded *decoded)
{
    const struct signature *signature = decoded->signature;
    struct shape shape = shape_of(signature);
    struct product product = {
        .m = shape.m,
        .n = shape.n,
        .k = shape.k,
        .sparsity = has_modifier(signature, MOD_sp_ordered_metadata) ? SPARSE_ORDERED
                    : has_modifier(signature, MOD_sp)                ? SPARSE
                                                                     : DENSE,
        .scale_count = scale_count_of(signature),
        .saturates = has_modifier(signature, MOD_satfinite),
        .rounding = decoded->options.rounding,
    };
    set_types(&product, decoded);
    product.is_xor = product.a == TYPE_b1 && has_modifier(signature, MOD_xor);
    bool is_padded = product.a == TYPE_e2m3 || product.a == TYPE_e3m2 ||
                     (product.a == TYPE_e2m1 && product.scale_count <= 1);
    product.bits = is_padded ? 8 : type_bits(product.a);
    return product;
}
