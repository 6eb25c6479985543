#include "sem/matrix/tmem_layout.h"

#include "sem/matrix/core.h"

struct tmem_access tmem_access_of(const struct signature *signature, unsigned registers,
                                  uint32_t half_offset)
{
    struct tmem_access access = {
        .shape = has_modifier(signature, MOD_32x32b)    ? SHAPE_32x32
                 : has_modifier(signature, MOD_16x64b)  ? SHAPE_16x64
                 : has_modifier(signature, MOD_16x128b) ? SHAPE_16x128
                 : has_modifier(signature, MOD_16x256b) ? SHAPE_16x256
                                                        : SHAPE_16x32_TWICE,
        .is_packed =
            has_modifier(signature, MOD_pack_16b) || has_modifier(signature, MOD_unpack_16b),
        .half_offset = half_offset,
    };
    bool is_one_per_thread = access.shape == SHAPE_32x32 || access.shape == SHAPE_16x32_TWICE;
    access.lanes = access.shape == SHAPE_32x32 ? 32 : 16;
    access.columns = registers * (is_one_per_thread ? 1 : 2) * (access.is_packed ? 2 : 1);
    return access;
}

static struct tmem_place unpacked_place(enum tmem_shape shape, unsigned thread, unsigned reg)
{
    unsigned quad = thread / 4, member = thread % 4;
    switch (shape) {
    case SHAPE_16x64:
        return (struct tmem_place){quad + member % 2 * 8, 2 * reg + member / 2};
    case SHAPE_16x128:
        return (struct tmem_place){quad + reg % 2 * 8, reg / 2 * 4 + member};
    case SHAPE_16x256:
        return (struct tmem_place){quad + reg / 2 % 2 * 8, reg / 4 * 8 + 2 * member + reg % 2};
    case SHAPE_16x32_TWICE:
        return (struct tmem_place){thread % 16, reg};
    default:
        return (struct tmem_place){thread, reg};
    }
}

struct tmem_place place_of_register(const struct tmem_access *access, unsigned thread, unsigned reg)
{
    struct tmem_place place = unpacked_place(access->shape, thread, reg);
    place.column *= access->is_packed ? 2 : 1;
    if (access->shape == SHAPE_16x32_TWICE && thread >= 16)
        place.column += access->half_offset;
    return place;
}

struct tmem_copy_shape tmem_copy_shape_of(const struct signature *signature)
{
    struct tmem_copy_shape shape = {.rows = 128, .chunks = 1, .first_row = {0, 32, 64, 96}};
    if (has_modifier(signature, MOD_128x256b))
        shape.chunks = 2;
    else if (has_modifier(signature, MOD_warpx4))
        shape = (struct tmem_copy_shape){.rows = 32, .chunks = 1};
    else if (has_modifier(signature, MOD_warpx2_02_13))
        shape = (struct tmem_copy_shape){.rows = 64, .chunks = 1, .first_row = {0, 32, 0, 32}};
    else if (has_modifier(signature, MOD_warpx2_01_23))
        shape = (struct tmem_copy_shape){.rows = 64, .chunks = 1, .first_row = {0, 0, 32, 32}};
    shape.packed_bits = packed_bits_of(signature);
    return shape;
}
