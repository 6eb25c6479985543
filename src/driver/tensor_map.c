/* Tiled tensor maps. */
#include "run/tensor/tensor_map.h"

#include "driver/gpu.h"

enum { LAST_PROMOTION = 3 };

static CUresult encode(const struct tensor_map *map, uint8_t *bytes)
{
    const char *reason = (uintptr_t)bytes % TENSOR_MAP_ALIGN ? "it must be aligned to 64 bytes"
                                                             : encode_tensor_map(map, bytes);
    return reason ? explain_failure(CUDA_ERROR_INVALID_VALUE, "a tensor map is invalid: %s", reason)
                  : CUDA_SUCCESS;
}

API(cuTensorMapEncodeTiled, uint8_t *bytes, enum tensor_element element, uint32_t rank,
    void *address, const uint64_t *sizes, const uint64_t *strides, const uint32_t *box,
    const uint32_t *steps, enum interleave interleave, enum swizzle swizzle, unsigned promotion,
    enum tensor_fill fill)
{
    ENTER(NEEDS_ANY_CONTEXT);
    REQUIRE(has_clusters(), NOT_SUPPORTED);
    REQUIRE(bytes && sizes && (strides || rank == 1) && box && steps &&
                promotion <= LAST_PROMOTION && swizzle != SWIZZLE_96,
            INVALID_VALUE);
    struct tensor_map map = {.element = element,
                             .rank = rank,
                             .address = (uintptr_t)address,
                             .interleave = interleave,
                             .swizzle = swizzle,
                             .fill = fill};
    for (uint32_t i = 0; i < rank && rank <= MAX_RANK; i++) {
        map.size[i] = sizes[i];
        map.box[i] = box[i];
        map.step[i] = steps[i];
        if (i)
            map.stride[i - 1] = strides[i - 1];
    }
    return encode(&map, bytes);
}

API(cuTensorMapReplaceAddress, uint8_t *bytes, void *address)
{
    ENTER(NEEDS_ANY_CONTEXT);
    struct tensor_map map;
    REQUIRE(bytes && !decode_tensor_map(bytes, &map), INVALID_VALUE);
    map.address = (uintptr_t)address;
    return encode(&map, bytes);
}
