/* Writes a random kernel, and runs it. It has the registers %r0 to %r7, %p0 to %p3, %t (the
 * thread's number), %n (a parameter), %out (a global buffer), and %a, %i0 to %i2 and %q to spare.
 */
#ifndef PTXKIT_TESTSUITE_RANDOM_KERNEL_H
#define PTXKIT_TESTSUITE_RANDOM_KERNEL_H

#include "base/buffer.h"
#include "testsuite/unit/harness.h"

enum { OUT_WORDS = 1 << 14 };

struct kernel_writer {
    struct buffer text;
    uint64_t random;
    uint32_t row, threads;
    uint32_t labels, depth;
};

#define PUT(writer, ...) buffer_printf(&(writer)->text, __VA_ARGS__)
#define ONE_OF(writer, choices) (choices)[pick(writer, COUNT_OF(choices))]

static inline uint32_t pick(struct kernel_writer *writer, size_t count)
{
    return (uint32_t)(test_random(&writer->random) >> 8) % (uint32_t)count;
}

struct kernel_writer begin_kernel(struct job *job, uint64_t seed);

/* Gives the kernel as a unit with the default rules. */
struct unit *end_kernel(struct kernel_writer *writer);

struct outcome {
    const struct unit *unit; /* with the findings */
    bool was_stopped;
};

/* Runs `blocks` blocks, which all write `out`. */
struct outcome run_kernel(struct kernel_writer *writer, uint32_t blocks, uint32_t n, bool sanitizes,
                          uint32_t out[OUT_WORDS]);

#endif
