/* Asynchronous operations in flight, as facts for solve_forward().
 *
 * Operations are sorted into a few streams, each with a byte. Bit n of it says that on some path
 * an operation is unfinished and n commits have followed it. One that grows older than the byte
 * can say is forgotten. The top byte, and the top bit of the others, are left to the user. */
#ifndef PTXKIT_LINT_HAZARD_GROUPS_H
#define PTXKIT_LINT_HAZARD_GROUPS_H

#include <stdint.h>

enum { MAX_STREAMS = 7, MAX_AGE = 6 };

#define UNCOMMITTED UINT64_C(0x01010101010101)
#define IN_FLIGHT (UNCOMMITTED * 0x7f)
#define USER_FACT(n) (UINT64_C(1) << (8 * MAX_STREAMS + (n)))

static inline uint64_t stream_facts(uint32_t stream)
{
    return UINT64_C(0x7f) << 8 * stream;
}

/* `streams` holds the stream_facts() of those that are affected. */
static inline uint64_t after_commit(uint64_t facts, uint64_t streams)
{
    return (facts & ~streams) | ((facts & streams) << 1 & streams);
}

static inline uint64_t after_wait(uint64_t facts, uint64_t streams, uint64_t groups_left)
{
    uint64_t kept = groups_left < MAX_AGE ? (UINT64_C(2) << groups_left) - 1 : 0x7f;
    return facts & (~streams | kept * UNCOMMITTED);
}

#endif
