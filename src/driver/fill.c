/* The memsets. Each is made a two-dimensional one. */
#include "driver/memory.h"
#include "driver/work.h"

static struct object *filled_object(const struct fill_2d *fill)
{
    uint64_t row, size;
    if (__builtin_mul_overflow(fill->width, fill->element_size, &row) ||
        (fill->height > 1 && fill->pitch < row) ||
        __builtin_mul_overflow(fill->height - 1, fill->pitch, &size) ||
        __builtin_add_overflow(size, row, &size))
        return NULL;
    return object_holding(fill->address, size);
}

CUresult check_fill(const struct fill_2d *fill)
{
    unsigned size = fill->element_size;
    REQUIRE(size == 1 || size == 2 || size == 4, INVALID_VALUE);
    if (!fill->width || !fill->height)
        return CUDA_SUCCESS;
    REQUIRE(fill->address % size == 0 && (fill->height == 1 || fill->pitch % size == 0),
            INVALID_VALUE);
    return filled_object(fill) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static void fill_row(uint8_t *row, size_t size, const struct fill_2d *fill)
{
    memcpy(row, &fill->value, fill->element_size);
    for (size_t done = fill->element_size; done < size; done *= 2)
        memcpy(row + done, row, done < size - done ? done : size - done);
}

CUresult do_fill(const struct fill_2d *fill)
{
    struct object *object = filled_object(fill);
    size_t size = fill->width * fill->element_size;
    for (size_t y = 0; size && y < fill->height; y++) {
        uint64_t offset = fill->address - object->base + y * fill->pitch;
        fill_row(object->bytes + offset, size, fill);
        object_mark_set(object, offset, size);
    }
    return CUDA_SUCCESS;
}

static CUresult submit_fill(struct fill_2d fill, handle stream)
{
    ENTER(NEEDS_CONTEXT);
    return submit_work(stream, &(struct work){WORK_FILL, .fill = fill});
}

#define MEMSETS(bits)                                                                              \
    API(cuMemsetD2D##bits##Async, uint64_t address, size_t pitch, uint##bits##_t value,            \
        size_t width, size_t height, handle stream)                                                \
    {                                                                                              \
        return submit_fill((struct fill_2d){address, pitch, value, sizeof value, width, height},   \
                           stream);                                                                \
    }                                                                                              \
    API(cuMemsetD2D##bits##_v2, uint64_t address, size_t pitch, uint##bits##_t value,              \
        size_t width, size_t height)                                                               \
    {                                                                                              \
        return cuMemsetD2D##bits##Async(address, pitch, value, width, height, 0);                  \
    }                                                                                              \
    API(cuMemsetD##bits##Async, uint64_t address, uint##bits##_t value, size_t count,              \
        handle stream)                                                                             \
    {                                                                                              \
        return cuMemsetD2D##bits##Async(address, 0, value, count, 1, stream);                      \
    }                                                                                              \
    API(cuMemsetD##bits##_v2, uint64_t address, uint##bits##_t value, size_t count)                \
    {                                                                                              \
        return cuMemsetD##bits##Async(address, value, count, 0);                                   \
    }                                                                                              \
    ALIAS_PTSZ(cuMemsetD2D##bits##Async);                                                          \
    ALIAS_PTDS(cuMemsetD2D##bits##_v2);                                                            \
    ALIAS_PTSZ(cuMemsetD##bits##Async);                                                            \
    ALIAS_PTDS(cuMemsetD##bits##_v2)

MEMSETS(8);
MEMSETS(16);
MEMSETS(32);
