/* Where each space lies. No two overlap, so that an address says which space it was made for. */
#ifndef PTXKIT_RUN_PROGRAM_ADDRESSES_H
#define PTXKIT_RUN_PROGRAM_ADDRESSES_H

#include "isa/types.h"

#include <stdint.h>

/* As on a GPU, a shared address has its block's rank above an offset. Matrix descriptors hold 18
 * bits of the offset. */
enum {
    RESERVED_FIRST = 1 << 8, /* the system's part, up to SHARED_FIRST */
    RESERVED_STRIDE = 1 << 8,
    SHARED_FIRST = 1 << 10,
    SHARED_SPAN = 1 << 18,
    RANK_SHIFT = 24,
    SHARED_OFFSET_MASK = (1 << RANK_SHIFT) - 1,
    PARAM_FIRST = 0x20000000,
    CONST_FIRST = 0x30000000,
    LOCAL_FIRST = 0x40000000,
    LOCAL_END = 0x7fff0000,
    FRAME_ALIGN = 1 << 12,
};

/* Generic addresses. The windows and the buffers lie where no host puts memory, since a kernel may
 * see some of the host's at its own address. */
#define WINDOWS_FIRST UINT64_C(0x10000000000)
#define CODE_FIRST UINT64_C(0x18000000000)
#define BUFFERS_FIRST UINT64_C(0x20000000000)
enum { WINDOW_SHIFT = 36, CODE_STRIDE = 16 };

/* What cvta adds. */
static inline uint64_t window_of(enum space space)
{
    if (space == SPACE_global || space == SPACE_NONE)
        return 0;
    return WINDOWS_FIRST + ((uint64_t)space << WINDOW_SHIFT);
}

static inline enum space space_of_generic(uint64_t address)
{
    uint64_t space = (address - WINDOWS_FIRST) >> WINDOW_SHIFT;
    bool is_window = space == SPACE_const || space == SPACE_local || space == SPACE_param ||
                     space == SPACE_shared;
    return is_window && address - window_of((enum space)space) <= UINT32_MAX ? (enum space)space
                                                                             : SPACE_global;
}

#endif
