/* The 128 bytes that describe a tiled tensor. Their layout is opaque to programs, and ours. */
#ifndef PTXKIT_RUN_TENSOR_TENSOR_MAP_H
#define PTXKIT_RUN_TENSOR_TENSOR_MAP_H

#include "isa/types.h"
#include "sem/matrix/swizzle.h"

enum { TENSOR_MAP_BYTES = 128, TENSOR_MAP_ALIGN = 64, MAX_RANK = 5, MAX_BOX = 256 };

/* In the order of the driver's CUtensorMapDataType. */
enum tensor_element {
    TENSOR_U8,
    TENSOR_U16,
    TENSOR_U32,
    TENSOR_S32,
    TENSOR_U64,
    TENSOR_S64,
    TENSOR_F16,
    TENSOR_F32,
    TENSOR_F64,
    TENSOR_BF16,
    TENSOR_F32_FTZ,
    TENSOR_TF32,
    TENSOR_TF32_FTZ,
    TENSOR_B4,        /* packed in both memories */
    TENSOR_B4_PADDED, /* in shared memory, 16 elements take 16 bytes */
    TENSOR_B6_PADDED,
    TENSOR_ELEMENT_COUNT
};

enum interleave { INTERLEAVE_NONE, INTERLEAVE_16, INTERLEAVE_32 };
enum tensor_fill { FILL_ZERO, FILL_NAN };

/* The parameters of cuTensorMapEncodeTiled. Each enum has the driver's numbers, and may hold any.
 * Dimension 0 is the innermost. */
struct tensor_map {
    enum tensor_element element;
    uint32_t rank;
    uint64_t address;
    uint64_t size[MAX_RANK];       /* in elements */
    uint64_t stride[MAX_RANK - 1]; /* in bytes, of dimensions 1 and up */
    uint32_t box[MAX_RANK];
    uint32_t step[MAX_RANK]; /* the driver's elementStrides: 1 takes every element */
    enum interleave interleave;
    enum swizzle swizzle;
    enum tensor_fill fill;
};

/* These give null, or why the map is invalid. */
const char *encode_tensor_map(const struct tensor_map *map, uint8_t bytes[TENSOR_MAP_BYTES]);
const char *decode_tensor_map(const uint8_t bytes[TENSOR_MAP_BYTES], struct tensor_map *map);

/* The element that stands for a buffer's type, which has 8, 16, 32 or 64 bits. */
enum tensor_element tensor_element_of(enum type type);

/* The type in which a reduction combines elements. TYPE_NONE for those narrower than a byte. */
enum type tensor_element_type(enum tensor_element element);

/* What an element takes in global memory, and in shared memory. */
unsigned tensor_global_bits(enum tensor_element element);
unsigned tensor_shared_bits(enum tensor_element element);

enum tensor_field {
    FIELD_ADDRESS,
    FIELD_RANK,
    FIELD_BOX,
    FIELD_SIZE,
    FIELD_STRIDE,
    FIELD_STEP,
    FIELD_ELEMENT,
    FIELD_INTERLEAVE,
    FIELD_SWIZZLE,
    FIELD_ATOMICITY,
    FIELD_FILL,
};

/* As tensormap.replace does, with its numbers. It checks nothing, since a kernel may start from
 * zeros. The dimension is below MAX_RANK. */
void replace_tensor_field(uint8_t bytes[TENSOR_MAP_BYTES], enum tensor_field field,
                          unsigned dimension, uint64_t value);

#endif
