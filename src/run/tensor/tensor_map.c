#include "run/tensor/tensor_map.h"

#include <string.h>

/* The fields hold the numbers of tensormap.replace. */
struct stored_map {
    uint64_t address;
    uint64_t unused; /* CUTLASS and Triton clear a bit here, to get round a fault of the driver */
    uint64_t size[MAX_RANK], stride[MAX_RANK];
    uint16_t box[MAX_RANK];
    uint8_t step[MAX_RANK];
    uint8_t last_dimension, element, interleave, swizzle, atomicity, fill;
    uint8_t padding[11];
};
_Static_assert(sizeof(struct stored_map) == TENSOR_MAP_BYTES, "a tensor map has 128 bytes");

enum { STORED_SWIZZLE_96 = 4, MAX_STEP = 8 };

static const struct {
    uint8_t number; /* in PTX */
    enum type type;
} elements[TENSOR_ELEMENT_COUNT] = {
    [TENSOR_U8] = {0, TYPE_u8},           [TENSOR_U16] = {1, TYPE_u16},
    [TENSOR_U32] = {2, TYPE_u32},         [TENSOR_S32] = {3, TYPE_s32},
    [TENSOR_U64] = {4, TYPE_u64},         [TENSOR_S64] = {5, TYPE_s64},
    [TENSOR_F16] = {6, TYPE_f16},         [TENSOR_F32] = {7, TYPE_f32},
    [TENSOR_F64] = {9, TYPE_f64},         [TENSOR_BF16] = {10, TYPE_bf16},
    [TENSOR_F32_FTZ] = {8, TYPE_f32},     [TENSOR_TF32] = {11, TYPE_f32},
    [TENSOR_TF32_FTZ] = {12, TYPE_f32},   [TENSOR_B4] = {13, TYPE_NONE},
    [TENSOR_B4_PADDED] = {14, TYPE_NONE}, [TENSOR_B6_PADDED] = {15, TYPE_NONE},
};

enum tensor_element tensor_element_of(enum type type)
{
    for (enum tensor_element element = TENSOR_U8; element < TENSOR_B4; element++)
        if (elements[element].type == type)
            return element;
    unsigned bits = type_bits(type);
    return bits == 64 ? TENSOR_U64 : bits == 32 ? TENSOR_U32 : bits == 16 ? TENSOR_U16 : TENSOR_U8;
}

enum type tensor_element_type(enum tensor_element element)
{
    return elements[element].type;
}

unsigned tensor_global_bits(enum tensor_element element)
{
    if (element >= TENSOR_B4)
        return element == TENSOR_B6_PADDED ? 6 : 4;
    return type_bits(elements[element].type);
}

unsigned tensor_shared_bits(enum tensor_element element)
{
    return element >= TENSOR_B4_PADDED ? 8 : tensor_global_bits(element);
}

static const char *fault_in_choices(const struct tensor_map *map)
{
    if ((unsigned)map->element >= TENSOR_ELEMENT_COUNT)
        return "the element type is unknown";
    if ((unsigned)map->interleave > INTERLEAVE_32)
        return "the interleave is unknown";
    if ((unsigned)map->swizzle > SWIZZLE_96)
        return "the swizzle is unknown";
    if ((unsigned)map->fill > FILL_NAN)
        return "the fill is unknown";
    if (map->rank < 1 || map->rank > MAX_RANK)
        return "a tensor has 1 to 5 dimensions";
    if (map->interleave && map->rank < 3)
        return "an interleaved tensor has 3 to 5 dimensions";
    if (map->interleave == INTERLEAVE_32 && map->swizzle != SWIZZLE_32)
        return "an interleave of 32 bytes needs a swizzle of 32";
    if (map->fill == FILL_NAN && (map->element < TENSOR_F16 || map->element >= TENSOR_B4))
        return "only a tensor of floats can be filled with NaN";
    return NULL;
}

static const char *fault_in_dimensions(const struct tensor_map *map)
{
    bool is_wide = map->interleave == INTERLEAVE_32 || map->element >= TENSOR_B4_PADDED;
    unsigned align = is_wide ? 32 : 16;
    if (map->address % align)
        return is_wide ? "the tensor's address must be a multiple of 32"
                       : "the tensor's address must be a multiple of 16";
    for (unsigned i = 0; i < map->rank; i++) {
        if (!map->size[i] || map->size[i] > UINT64_C(1) << 32)
            return "each dimension of the tensor must have 1 to 2^32 elements";
        if (!map->box[i] || map->box[i] > MAX_BOX)
            return "each dimension of the box must have 1 to 256 elements";
        if (!map->step[i] || map->step[i] > MAX_STEP)
            return "each element stride must be 1 to 8";
        if (i && map->stride[i - 1] % align)
            return is_wide ? "the tensor's rows must lie a multiple of 32 bytes apart"
                           : "the tensor's rows must lie a multiple of 16 bytes apart";
        if (i && map->stride[i - 1] >> 40)
            return "each stride must be less than 2^40 bytes";
    }
    return NULL;
}

static const char *fault_in_packing(const struct tensor_map *map)
{
    if (map->element == TENSOR_B4 && map->size[0] % 2)
        return "a row of 4-bit elements must be whole bytes";
    if (map->element < TENSOR_B4_PADDED)
        return NULL;
    bool is_six = map->element == TENSOR_B6_PADDED;
    if (map->size[0] % 128 || map->box[0] != 128)
        return "with padded elements, a row of the box has 128 and one of the tensor a multiple";
    if (is_six && map->interleave)
        return "6-bit elements cannot be interleaved";
    if (map->swizzle == SWIZZLE_NONE || map->swizzle == SWIZZLE_128 ||
        map->swizzle == SWIZZLE_128_ATOM_32 || (is_six && map->swizzle == SWIZZLE_128_ATOM_64))
        return NULL;
    return "padded elements do not take this swizzle";
}

static const char *fault_in_row(const struct tensor_map *map)
{
    uint32_t bits = map->box[0] * tensor_shared_bits(map->element);
    if (map->interleave)
        return NULL;
    if (bits % (8 * CHUNK_BYTES))
        return "a row of the box must be a multiple of 16 bytes";
    if (map->swizzle && bits / 8 > swizzle_span(map->swizzle))
        return "a row of the box must have no more bytes than the swizzle";
    return NULL;
}

static const char *fault_in_map(const struct tensor_map *map)
{
    const char *why = fault_in_choices(map);
    why = why ? why : fault_in_dimensions(map);
    why = why ? why : fault_in_packing(map);
    return why ? why : fault_in_row(map);
}

const char *encode_tensor_map(const struct tensor_map *map, uint8_t bytes[TENSOR_MAP_BYTES])
{
    const char *why = map->swizzle == SWIZZLE_96 ? "the swizzle is unknown" : fault_in_map(map);
    if (why)
        return why;
    bool has_atom = map->swizzle > SWIZZLE_128;
    struct stored_map stored = {
        .address = map->address,
        .last_dimension = (uint8_t)(map->rank - 1),
        .element = elements[map->element].number,
        .interleave = (uint8_t)map->interleave,
        .swizzle = (uint8_t)(has_atom ? SWIZZLE_128 : map->swizzle),
        .atomicity = (uint8_t)(has_atom ? map->swizzle - SWIZZLE_128 : 0),
        .fill = (uint8_t)map->fill,
    };
    for (unsigned i = 0; i < MAX_RANK; i++) {
        bool is_used = i < map->rank;
        stored.size[i] = is_used ? map->size[i] : 1;
        stored.stride[i] = i + 1 < map->rank ? map->stride[i] : 0;
        stored.box[i] = (uint16_t)(is_used ? map->box[i] : 1);
        stored.step[i] = (uint8_t)(is_used ? map->step[i] : 1);
    }
    memcpy(bytes, &stored, sizeof stored);
    return NULL;
}

const char *decode_tensor_map(const uint8_t bytes[TENSOR_MAP_BYTES], struct tensor_map *map)
{
    struct stored_map stored;
    memcpy(&stored, bytes, sizeof stored);
    if (stored.swizzle > STORED_SWIZZLE_96 || stored.atomicity > 3)
        return "the swizzle is unknown";
    *map = (struct tensor_map){
        .rank = stored.last_dimension + 1u,
        .address = stored.address,
        .interleave = (enum interleave)stored.interleave,
        .swizzle = stored.swizzle == STORED_SWIZZLE_96 ? SWIZZLE_96 : (enum swizzle)stored.swizzle,
        .fill = (enum tensor_fill)stored.fill,
    };
    if (map->swizzle == SWIZZLE_128)
        map->swizzle += stored.atomicity;
    else if (map->swizzle && stored.atomicity)
        return "only the swizzle of 128 bytes has atoms of more than 16";
    while (map->element < TENSOR_ELEMENT_COUNT && elements[map->element].number != stored.element)
        map->element++;
    memcpy(map->size, stored.size, sizeof map->size);
    memcpy(map->stride, stored.stride, sizeof map->stride);
    for (unsigned i = 0; i < MAX_RANK; i++) {
        map->box[i] = stored.box[i];
        map->step[i] = stored.step[i];
    }
    return fault_in_map(map);
}

void replace_tensor_field(uint8_t bytes[TENSOR_MAP_BYTES], enum tensor_field field,
                          unsigned dimension, uint64_t value)
{
    struct stored_map stored;
    memcpy(&stored, bytes, sizeof stored);
    /* What is too large for its field stays too large for a valid map. */
    uint8_t byte = value > UINT8_MAX ? UINT8_MAX : (uint8_t)value;
    uint8_t *const byte_fields[] = {
        [FIELD_RANK] = &stored.last_dimension, [FIELD_STEP] = &stored.step[dimension],
        [FIELD_ELEMENT] = &stored.element,     [FIELD_INTERLEAVE] = &stored.interleave,
        [FIELD_SWIZZLE] = &stored.swizzle,     [FIELD_ATOMICITY] = &stored.atomicity,
        [FIELD_FILL] = &stored.fill,
    };
    if (field == FIELD_ADDRESS)
        stored.address = value;
    else if (field == FIELD_SIZE)
        stored.size[dimension] = value;
    else if (field == FIELD_STRIDE)
        stored.stride[dimension] = value;
    else if (field == FIELD_BOX)
        stored.box[dimension] = value > UINT16_MAX ? UINT16_MAX : (uint16_t)value;
    else
        *byte_fields[field] = byte;
    memcpy(bytes, &stored, sizeof stored);
}
