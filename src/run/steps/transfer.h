/* Between registers and memory. In between, data lies lane after lane, each as in memory. */
#ifndef PTXKIT_RUN_STEPS_TRANSFER_H
#define PTXKIT_RUN_STEPS_TRANSFER_H

#include "run/observe/observe.h"

enum { MAX_ACCESS_BYTES = 64 };

struct lane_data {
    _Alignas(64) uint8_t bytes[WARP_SIZE * MAX_ACCESS_BYTES];
};

/* `memory` is reach->bytes or reach->set. What the other lanes get means nothing. The data is in
 * `room`, or still in memory. */
const uint8_t *gather(const struct reach *reach, const uint8_t *memory, struct lane_data *room);
void scatter(const struct reach *reach, uint8_t *memory, const uint8_t *data);

/* The terms of an argument, which has `size` bytes in each lane; or which of their bits are set. */
const uint8_t *pack(const struct issue *issue, const struct argument *argument, uint32_t size,
                    struct lane_data *room);
const uint8_t *pack_set_bits(const struct issue *issue, const struct argument *argument,
                             uint32_t size, struct lane_data *room);

/* Writes them in the issue's lanes, extending narrow ones. `set` may be null. */
void unpack(const struct issue *issue, const struct argument *argument, uint32_t size,
            const uint8_t *data, const uint8_t *set, const struct reach *source);

/* Combines `size` bytes of elements into memory. */
static inline void combine_bytes(enum combiner combiner, enum type type, bool flush,
                                 uint8_t *memory, const uint8_t *values, size_t size)
{
    size_t width = type_bits(type) / 8;
    for (size_t at = 0; at < size; at += width) {
        uint64_t old = 0, value = 0;
        memcpy(&old, memory + at, width);
        memcpy(&value, values + at, width);
        old = combine(combiner, type, flush, old, value, 0);
        memcpy(memory + at, &old, width);
    }
}

/* Whether all the bits of the lanes' data are set. */
bool are_lanes_set(const uint8_t *set, uint32_t size, uint32_t lanes);

/* Bytes in which all bits are set, for any lanes and size. */
const uint8_t *all_set(void);

/* For the sanitizer: records which bits a store of the argument sets, and reports what must not
 * leave the kernel unset. */
void observe_stored_value(const struct issue *issue, const struct reach *reach,
                          const struct argument *value);

#endif
