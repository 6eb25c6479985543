#include "sem/matrix/tmem_product.h"

struct tmem_form tmem_form_of(const struct signature *signature)
{
    static const enum modifier kinds[] = {
        [KIND_F16] = MOD_kind_f16,           [KIND_TF32] = MOD_kind_tf32,
        [KIND_F8F6F4] = MOD_kind_f8f6f4,     [KIND_I8] = MOD_kind_i8,
        [KIND_MXF8F6F4] = MOD_kind_mxf8f6f4, [KIND_MXF4] = MOD_kind_mxf4,
    };
    struct tmem_form form = {
        .blocks = has_modifier(signature, MOD_cta_group_2) ? 2 : 1,
        .is_sparse = has_modifier(signature, MOD_sp),
        .is_weight_stationary = has_modifier(signature, MOD_ws),
        .scale_count = scale_count_of(signature),
    };
    while (form.kind < KIND_NVF4 && !has_modifier(signature, kinds[form.kind]))
        form.kind++;
    return form;
}

static unsigned field(uint32_t bits, unsigned position, unsigned length)
{
    return bits >> position & ((1u << length) - 1);
}

/* The types that each kind numbers. */
static const struct {
    unsigned bits;
    enum type inputs[8], outputs[4];
} kind_types[] = {
    [KIND_F16] = {16, {TYPE_f16, TYPE_bf16}, {TYPE_f16, TYPE_f32}},
    [KIND_TF32] = {32, {[2] = TYPE_tf32}, {[1] = TYPE_f32}},
    [KIND_F8F6F4] = {8,
                     {TYPE_e4m3, TYPE_e5m2, [3] = TYPE_e2m3, TYPE_e3m2, TYPE_e2m1},
                     {TYPE_f16, TYPE_f32}},
    [KIND_I8] = {8, {TYPE_u8, TYPE_s8}, {[2] = TYPE_s32}},
    [KIND_MXF8F6F4] = {.bits = 8, {TYPE_e4m3, TYPE_e5m2, [3] = TYPE_e2m3, TYPE_e3m2, TYPE_e2m1}},
    [KIND_MXF4] = {.bits = 4, {[1] = TYPE_e2m1}},
    [KIND_NVF4] = {.bits = 4, {[1] = TYPE_e2m1}},
};

static const char *decode_types(const struct tmem_form *form, uint32_t bits,
                                struct product *product)
{
    product->bits = kind_types[form->kind].bits;
    product->a = kind_types[form->kind].inputs[field(bits, 7, 3)];
    product->b = kind_types[form->kind].inputs[field(bits, 10, 3)];
    product->d = form->scale_count ? TYPE_f32 : kind_types[form->kind].outputs[field(bits, 4, 2)];
    product->c = product->d;
    if (!product->a || !product->b)
        return "bits 7 to 12 name a type of A or B that this kind lacks";
    if (!product->d)
        return "bits 4 and 5 name a type of D that this kind lacks";
    if (product->d == TYPE_f16 && (product->a == TYPE_bf16 || product->b == TYPE_bf16))
        return "a product of .bf16 needs a D of .f32";
    if (form->kind == KIND_I8 && field(bits, 13, 2))
        return "integers cannot be negated";
    product->is_negated = field(bits, 13, 1) != field(bits, 14, 1);
    product->saturates = form->kind == KIND_I8 && field(bits, 3, 1);
    return NULL;
}

static const char *decode_scales(const struct tmem_form *form, uint32_t bits,
                                 struct tmem_product *decoded)
{
    decoded->product.scale_count = form->scale_count;
    decoded->product.scale_type = field(bits, 23, 1) ? TYPE_ue8m0 : TYPE_ue4m3;
    decoded->a_scale_byte = field(bits, 29, 2);
    decoded->b_scale_byte = field(bits, 4, 2);
    decoded->is_k96 = decoded->product.bits == 4 && field(bits, 31, 1);
    if (decoded->product.scale_type == TYPE_ue4m3 && form->scale_count != 4)
        return "bit 23 asks for .ue4m3 scale factors, which come only four to a row";
    if (decoded->product.bits == 4 && (decoded->a_is_transposed || decoded->b_is_transposed))
        return "this kind cannot transpose";
    if (!decoded->is_k96 && (decoded->a_scale_byte | decoded->b_scale_byte) % form->scale_count)
        return "the byte that it names does not start a group of scale factors";
    return NULL;
}

static const char *fault_in_shape(const struct tmem_form *form, const struct product *product)
{
    unsigned m = product->m, n = product->n;
    if (form->is_weight_stationary) {
        if (m != 32 && m != 64 && m != 128)
            return "M must be 32, 64 or 128";
        if (n != 64 && n != 128 && (n != 256 || form->is_sparse))
            return "N must be 64 or 128, or 256 if A is dense";
        return NULL;
    }
    bool takes_half = !form->scale_count || (form->blocks == 2 && !form->is_sparse);
    if (m != 128 * form->blocks && !(takes_half && m == 64 * form->blocks))
        return takes_half ? "M must be 64 or 128 for each block" : "M must be 128 for each block";
    if (!n || n > 256)
        return "N must be 8 to 256";
    unsigned step =
        form->blocks * (form->kind == KIND_I8 && (form->blocks == 2 || n > 32) ? 16 : 8);
    if (n % step)
        return step == 16 ? "N must be a multiple of 16" : "N must be a multiple of 32";
    return NULL;
}

const char *decode_tmem_product(const struct tmem_form *form, uint32_t bits,
                                struct tmem_product *decoded)
{
    *decoded = (struct tmem_product){
        .product = {.m = field(bits, 24, 5) << 4,
                    .n = field(bits, 17, 6) << 3,
                    .sparsity = form->is_sparse ? SPARSE : DENSE},
        .a_is_transposed = field(bits, 15, 1),
        .b_is_transposed = field(bits, 16, 1),
        .sparsity_selector = field(bits, 0, 2),
    };
    struct product *product = &decoded->product;
    if (field(bits, 2, 1) != form->is_sparse)
        return "bit 2 must be set if and only if the instruction has .sp";
    const char *why = decode_types(form, bits, product);
    product->k = (form->is_sparse ? 512 : 256) / product->bits;
    if (!why && form->scale_count)
        why = decode_scales(form, bits, decoded);
    return why ? why : fault_in_shape(form, product);
}

/* Fewer than 128 rows either use half the lanes of each quarter, or share out the columns. */
struct quarter quarter_of(const struct tmem_form *form, const struct product *product,
                          unsigned number)
{
    unsigned m = product->m / form->blocks;
    bool shares_columns = form->is_weight_stationary || (form->blocks == 2 && !form->is_sparse);
    unsigned down = shares_columns ? m / 32 : 4;
    unsigned rows = m / down, columns = product->n * down / 4;
    return (struct quarter){number % down * rows, rows, number / down * columns, columns};
}

/* Each part of the columns has its own start in a pattern of runs of zeros and of elements. */
bool is_zero_column(uint64_t descriptor, const struct product *product, unsigned column)
{
    unsigned width = product->n * product->m / 128, part = column / width;
    unsigned zeros = (descriptor >> 40 & 255) + 1, kept = (descriptor >> 48 & 255) + 1;
    unsigned at = (column % width + (uint8_t)(descriptor >> 8 * part)) % (zeros + kept);
    bool starts_with_zeros = descriptor >> (32 + part) & 1;
    return descriptor >> 39 & 1 && (starts_with_zeros ? at < zeros : at >= kept);
}
