/* Runs a few instructions under the sanitizer, between a start that loads registers and shared
 * memory from the host and an end that hands them back. They may use:
 *
 *     %r0...     the registers          %thread, %rank  %tid.x and the block's number
 *     %shared    its address            %leader         true in thread 0 of each block
 *     %global    its address            %map            the address of the tensor map
 *     %mbarrier  one that expects one arrival           %t<8>, %d<32>, %p: scratch */
#ifndef PTXKIT_TESTSUITE_TENSOR_RIG_H
#define PTXKIT_TESTSUITE_TENSOR_RIG_H

#include "base/buffer.h"
#include "run/tensor/tensor_map.h"
#include "testsuite/unit/harness.h"

enum {
    RIG_BLOCKS = 2,
    RIG_THREADS = 128,
    RIG_REGISTERS = 136,
    RIG_SHARED = 32768,
    RIG_UNSET_SHARED = 1024, /* more bytes, after those that are loaded */
    RIG_GLOBAL = 16384,
};

struct rig_memory {
    _Alignas(TENSOR_MAP_ALIGN) uint8_t map[TENSOR_MAP_BYTES];
    uint8_t global[RIG_GLOBAL];
    uint8_t shared[RIG_BLOCKS][RIG_SHARED];
    uint32_t reg[RIG_BLOCKS][RIG_REGISTERS][RIG_THREADS];
};

struct rig {
    const char *target;
    unsigned threads, blocks;         /* the blocks are one cluster */
    unsigned registers, shared_bytes; /* that are loaded and handed back */
    struct buffer body;
    struct rig_memory *memory;
};

/* One block, with all of its memory zero. It lasts until the next call. */
struct rig new_rig(const char *target, unsigned threads, unsigned registers, unsigned shared_bytes);

#define EMIT(rig, ...) buffer_printf(&(rig)->body, __VA_ARGS__)

/* {%r4, %r5}, with another prefix for other registers. */
void emit_vector(struct rig *rig, const char *prefix, unsigned first, unsigned count);

/* Sets %dN to the descriptor, with the address of shared memory added to its start. */
void emit_descriptor(struct rig *rig, unsigned n, uint64_t bits);

/* For the first phase of the block's mbarrier. */
#define RIG_WAIT                                                                                   \
    "{\nWAIT: mbarrier.try_wait.parity.shared.b64 %p, [%mbarrier], 0;\n@!%p bra WAIT;\n}\n"
#define RIG_CLUSTER_SYNC "barrier.cluster.arrive;\nbarrier.cluster.wait;\n"

/* Points the map at `global`, plus the address that it has. */
void emit_map(struct rig *rig, const struct tensor_map *map);

/* The diagnostics as text, and so "" if there are none. */
const char *run_rig(struct rig *rig);

/* Fails the test if the run has a finding, or another result without the sanitizer. */
void run_clean(struct rig *rig);

/* Fails it, and shows the instructions, if the memories differ. */
void assert_same(struct rig *rig, const void *actual, const void *expected, size_t size);

/* Bit strings, with the lowest bit first. */
void put_bits(void *bytes, size_t position, unsigned width, uint64_t value);
uint64_t get_bits(const void *bytes, size_t position, unsigned width);

void fill_random(void *bytes, size_t size, uint64_t seed);

#endif
