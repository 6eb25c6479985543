/* The buffers of a launch: into the device, and out to files. */
#include "cli/replace.h"
#include "cli/run/argument.h"
#include "sem/floats.h"
#include "sem/formats.h"

#include <errno.h>

static uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static uint64_t bits_of(enum type type, double value)
{
    return type == TYPE_f32 ? float_bits((float)value) : real_bits(type, value);
}

/* A random float is from -1 to 1, and a random integer has any bits. */
static void fill_by_rule(const struct launch_argument *argument, uint32_t index)
{
    struct packing packing = packing_of(argument->type);
    bool is_float = is_real(packing.element);
    uint32_t size = element_bytes(argument);
    uint64_t state = (uint64_t)index << 32, counted = 0;
    uint64_t part_mask = packing.count > 1 ? (UINT64_C(1) << packing.stride) - 1 : UINT64_MAX;
    for (uint64_t i = 0; i < argument->count; i++) {
        uint64_t bits[2] = {0};
        for (unsigned part = 0; part < packing.count; part++) {
            uint64_t whole = argument->fill == FILL_IOTA ? counted++ : next_random(&state);
            double value =
                argument->fill == FILL_IOTA ? (double)whole : (double)(int64_t)whole * 0x1p-63;
            bits[0] |= ((is_float ? bits_of(packing.element, value) : whole) & part_mask)
                       << part * packing.stride;
        }
        memcpy(argument->buffer->bytes + i * size, bits, size);
    }
}

static void fill_with_number(const struct launch_argument *argument)
{
    enum { STAYS_IN_CACHE = 1 << 14 };
    struct object *buffer = argument->buffer;
    uint64_t done = element_bytes(argument);
    memcpy(buffer->bytes, argument->number, done);
    while (done < buffer->size) {
        uint64_t part = done < STAYS_IN_CACHE ? done : STAYS_IN_CACHE;
        part = part < buffer->size - done ? part : buffer->size - done;
        memcpy(buffer->bytes + done, buffer->bytes, part);
        done += part;
    }
}

static bool is_npy(const char *path)
{
    const char *suffix = strrchr(path, '.');
    return suffix && !strcmp(suffix, ".npy");
}

static void fill_from_file(struct task *task, const struct launch_argument *argument)
{
    task->path = argument->path;
    FILE *file = fopen(argument->path, "rbe");
    if (!file)
        task_fail(task, NULL);
    const char *complaint =
        is_npy(argument->path) ? read_npy_header(task->job, file, argument) : NULL;
    size_t size = argument->buffer->size,
           count = complaint ? 0 : fread(argument->buffer->bytes, 1, size, file);
    bool has_more = count == size && getc(file) != EOF;
    int error = ferror(file) ? errno : 0;
    fclose(file);
    if (error)
        job_abort(task->job, JOB_LIMIT, "%s", strerror(error));
    if (complaint)
        job_abort(task->job, JOB_LIMIT, "%s", complaint);
    if (count != size || has_more)
        job_abort(task->job, JOB_LIMIT, "it holds %s%zu bytes of data, and its buffer has %zu",
                  has_more ? "more than " : "", count, size);
    task->path = NULL;
}

static void make_map(struct task *task, const struct launch_argument *argument)
{
    struct tensor_map map = {.element = tensor_element_of(argument->type),
                             .rank = argument->rank,
                             .address = argument->buffer->base,
                             .swizzle = argument->swizzle};
    uint64_t stride = element_bytes(argument);
    for (uint32_t i = 0; i < map.rank; i++) {
        uint64_t box = argument->box[map.rank - 1 - i];
        if (i)
            map.stride[i - 1] = stride;
        map.size[i] = argument->shape[map.rank - 1 - i];
        map.box[i] = box < UINT32_MAX ? (uint32_t)box : UINT32_MAX;
        map.step[i] = 1;
        stride *= map.size[i];
    }
    const char *why = element_bytes(argument) > sizeof(uint64_t)
                          ? "its elements are too wide"
                          : encode_tensor_map(&map, argument->bytes);
    if (why)
        job_abort(task->job, JOB_LIMIT, "--arg %.60s: that is no valid tensor map: %s",
                  argument->text, why);
}

void realize_argument(struct task *task, struct device *device, struct launch_argument *argument,
                      uint32_t index, bool tracks_unset)
{
    if (!argument->rank)
        return;
    char name[32];
    snprintf(name, sizeof name, "argument %u", index);
    argument->buffer =
        device_allocate(device, argument->count * element_bytes(argument),
                        !argument->fill && tracks_unset ? CONTENTS_UNSET : CONTENTS_SET, name);
    if (!argument->buffer)
        job_abort(task->job, JOB_OUT_OF_MEMORY, "--arg %.60s: out of memory", argument->text);
    if (argument->fill == FILL_FILE)
        fill_from_file(task, argument);
    else if (argument->fill == FILL_NUMBER && argument->count)
        fill_with_number(argument);
    else if (argument->fill)
        fill_by_rule(argument, index);
    if (argument->is_map)
        make_map(task, argument);
    else
        memcpy(argument->bytes, &argument->buffer->base, argument->size);
}

void save_argument(struct task *task, const struct launch_argument *argument, const char *path)
{
    const char *bytes = (const char *)argument->buffer->bytes;
    task->path = path;
    if (!is_npy(path)) {
        write_file(task, bytes, argument->buffer->size);
        return;
    }
    struct buffer whole = {.job = task->job};
    append_npy_header(&whole, argument);
    buffer_append(&whole, bytes, argument->buffer->size);
    write_file(task, whole.text, whole.length);
    job_free(task->job, whole.text);
}
