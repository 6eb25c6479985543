/* Copies. Each is made a three-dimensional one. */
#include "driver/memory.h"
#include "driver/work.h"
#include "run/program/addresses.h"

/* Where one side of a copy starts, and how its rows follow. */
struct place {
    struct object *object; /* null for the host's ordinary memory */
    uint8_t *bytes;
    uint64_t pitch, slice;
};

/* The host has nothing here, so an access must not be tried. */
static bool is_device_address(uint64_t address)
{
    return address >= WINDOWS_FIRST && address < 2 * driver.device->next_address;
}

/* False on overflow. */
static bool offset_of(const struct place *place, uint64_t x, uint64_t y, uint64_t z,
                      uint64_t *offset)
{
    uint64_t rows, slices;
    return !__builtin_mul_overflow(y, place->pitch, &rows) &&
           !__builtin_mul_overflow(z, place->slice, &slices) &&
           !__builtin_add_overflow(rows, slices, offset) &&
           !__builtin_add_overflow(*offset, x, offset);
}

static CUresult locate(const struct copy_3d *copy, const struct copy_side *side,
                       struct place *place)
{
    REQUIRE(side->type != MEMORY_ARRAY, NOT_SUPPORTED);
    REQUIRE(side->type >= MEMORY_HOST && side->type <= MEMORY_UNIFIED, INVALID_VALUE);
    *place = (struct place){.pitch = side->pitch};
    bool has_rows = copy->height > 1 || copy->depth > 1;
    REQUIRE(!has_rows || side->pitch >= side->x + copy->width, INVALID_VALUE);
    REQUIRE(copy->depth == 1 || side->height >= side->y + copy->height, INVALID_VALUE);
    uint64_t address = side->type == MEMORY_HOST ? (uintptr_t)side->host : side->device, start,
             size;
    REQUIRE(address && !__builtin_mul_overflow(side->pitch, side->height, &place->slice) &&
                offset_of(place, side->x, side->y, side->z, &start) &&
                offset_of(place, copy->width, copy->height - 1, copy->depth - 1, &size),
            INVALID_VALUE);
    address += start;
    place->object = object_holding(address, size);
    REQUIRE(place->object || (side->type != MEMORY_DEVICE && !is_device_address(address)),
            INVALID_VALUE);
    place->bytes = place->object ? place->object->bytes + (address - place->object->base)
                                 : host_pointer(address);
    return CUDA_SUCCESS;
}

static bool is_empty(const struct copy_3d *copy)
{
    return !copy->width || !copy->height || !copy->depth;
}

CUresult check_copy(const struct copy_3d *copy)
{
    struct place place;
    if (is_empty(copy))
        return CUDA_SUCCESS;
    TRY(locate(copy, &copy->from, &place));
    return locate(copy, &copy->to, &place);
}

static CUresult copy_row(const struct place *to, const struct place *from, size_t y, size_t z,
                         size_t size)
{
    uint8_t *target = to->bytes + y * to->pitch + z * to->slice;
    const uint8_t *source = from->bytes + y * from->pitch + z * from->slice;
    memmove(target, source, size);
    if (to->object && from->object)
        REQUIRE(object_copy_set(to->object, (uint64_t)(target - to->object->bytes), from->object,
                                (uint64_t)(source - from->object->bytes), size),
                OUT_OF_MEMORY);
    else if (to->object)
        object_mark_set(to->object, (uint64_t)(target - to->object->bytes), size);
    return CUDA_SUCCESS;
}

CUresult do_copy(const struct copy_3d *copy)
{
    struct place from, to;
    if (is_empty(copy))
        return CUDA_SUCCESS;
    TRY(locate(copy, &copy->from, &from));
    TRY(locate(copy, &copy->to, &to));
    for (size_t z = 0; z < copy->depth; z++)
        for (size_t y = 0; y < copy->height; y++)
            TRY(copy_row(&to, &from, y, z, copy->width));
    return CUDA_SUCCESS;
}

API(cuMemcpy3DAsync_v2, const struct copy_3d *copy, handle stream)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(copy, INVALID_VALUE);
    return submit_work(stream, &(struct work){WORK_COPY, .copy = *copy});
}

API(cuMemcpy3D_v2, const struct copy_3d *copy)
{
    return cuMemcpy3DAsync_v2(copy, 0);
}

static struct copy_side side_in_3d(const struct copy_side_2d *side)
{
    return (struct copy_side){.x = side->x,
                              .y = side->y,
                              .type = side->type,
                              .host = side->host,
                              .device = side->device,
                              .pitch = side->pitch};
}

API(cuMemcpy2DAsync_v2, const struct copy_2d *copy, handle stream)
{
    REQUIRE(copy, INVALID_VALUE);
    struct copy_3d whole = {side_in_3d(&copy->from), side_in_3d(&copy->to), copy->width,
                            copy->height, 1};
    return cuMemcpy3DAsync_v2(&whole, stream);
}

API(cuMemcpy2D_v2, const struct copy_2d *copy)
{
    return cuMemcpy2DAsync_v2(copy, 0);
}

static struct copy_side on_host(const void *pointer)
{
    return (struct copy_side){.type = MEMORY_HOST, .host = pointer};
}

static struct copy_side on_device(uint64_t address)
{
    return (struct copy_side){.type = MEMORY_DEVICE, .device = address};
}

static struct copy_side anywhere(uint64_t address)
{
    return (struct copy_side){.type = MEMORY_UNIFIED, .device = address};
}

static CUresult copy_bytes(struct copy_side to, struct copy_side from, size_t size, handle stream)
{
    return cuMemcpy3DAsync_v2(&(struct copy_3d){from, to, size, 1, 1}, stream);
}

API(cuMemcpyAsync, uint64_t to, uint64_t from, size_t size, handle stream)
{
    return copy_bytes(anywhere(to), anywhere(from), size, stream);
}

API(cuMemcpy, uint64_t to, uint64_t from, size_t size)
{
    return cuMemcpyAsync(to, from, size, 0);
}

API(cuMemcpyHtoDAsync_v2, uint64_t to, const void *from, size_t size, handle stream)
{
    return copy_bytes(on_device(to), on_host(from), size, stream);
}

API(cuMemcpyHtoD_v2, uint64_t to, const void *from, size_t size)
{
    return cuMemcpyHtoDAsync_v2(to, from, size, 0);
}

API(cuMemcpyDtoHAsync_v2, void *to, uint64_t from, size_t size, handle stream)
{
    return copy_bytes(on_host(to), on_device(from), size, stream);
}

API(cuMemcpyDtoH_v2, void *to, uint64_t from, size_t size)
{
    return cuMemcpyDtoHAsync_v2(to, from, size, 0);
}

API(cuMemcpyDtoDAsync_v2, uint64_t to, uint64_t from, size_t size, handle stream)
{
    return copy_bytes(on_device(to), on_device(from), size, stream);
}

API(cuMemcpyDtoD_v2, uint64_t to, uint64_t from, size_t size)
{
    return cuMemcpyDtoDAsync_v2(to, from, size, 0);
}

API(cuMemcpyPeerAsync, uint64_t to, handle to_context, uint64_t from, handle from_context,
    size_t size, handle stream)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(find_resource(to_context, RESOURCE_CONTEXT) &&
                find_resource(from_context, RESOURCE_CONTEXT),
            INVALID_CONTEXT);
    return cuMemcpyDtoDAsync_v2(to, from, size, stream);
}

API(cuMemcpyPeer, uint64_t to, handle to_context, uint64_t from, handle from_context, size_t size)
{
    return cuMemcpyPeerAsync(to, to_context, from, from_context, size, 0);
}

ALIAS(cuMemcpy2DUnaligned_v2, cuMemcpy2D_v2);
ALIAS(cuMemcpy2DUnaligned_v2_ptds, cuMemcpy2D_v2);
ALIAS(cuMemcpy3DPeer, cuMemcpy3D_v2);
ALIAS(cuMemcpy3DPeer_ptds, cuMemcpy3D_v2);
ALIAS(cuMemcpy3DPeerAsync, cuMemcpy3DAsync_v2);
ALIAS(cuMemcpy3DPeerAsync_ptsz, cuMemcpy3DAsync_v2);
ALIAS_PTDS(cuMemcpy);
ALIAS_PTSZ(cuMemcpyAsync);
ALIAS_PTDS(cuMemcpyHtoD_v2);
ALIAS_PTSZ(cuMemcpyHtoDAsync_v2);
ALIAS_PTDS(cuMemcpyDtoH_v2);
ALIAS_PTSZ(cuMemcpyDtoHAsync_v2);
ALIAS_PTDS(cuMemcpyDtoD_v2);
ALIAS_PTSZ(cuMemcpyDtoDAsync_v2);
ALIAS_PTDS(cuMemcpyPeer);
ALIAS_PTSZ(cuMemcpyPeerAsync);
ALIAS_PTDS(cuMemcpy2D_v2);
ALIAS_PTSZ(cuMemcpy2DAsync_v2);
ALIAS_PTDS(cuMemcpy3D_v2);
ALIAS_PTSZ(cuMemcpy3DAsync_v2);
