/* The predefined, read-only registers. */
#ifndef PTXKIT_ISA_SPECIAL_H
#define PTXKIT_ISA_SPECIAL_H

#include "base/names.h"
#include "isa/types.h"

/* pm, pm_64 (%pm0_64), envreg and reserved_smem_offset_ are numbered families. */
/* clang-format off */
#define SPECIAL_LIST(X) \
    X(tid) X(ntid) X(ctaid) X(nctaid) X(gridid) X(laneid) X(warpid) X(nwarpid) X(smid) X(nsmid) \
    X(is_explicit_cluster) X(clusterid) X(nclusterid) X(cluster_ctaid) X(cluster_nctaid) \
    X(cluster_ctarank) X(cluster_nctarank) \
    X(lanemask_eq) X(lanemask_le) X(lanemask_lt) X(lanemask_ge) X(lanemask_gt) \
    X(clock) X(clock_hi) X(clock64) X(globaltimer) X(globaltimer_lo) X(globaltimer_hi) \
    X(pm) X(pm_64) X(envreg) \
    X(reserved_smem_offset_begin) X(reserved_smem_offset_end) X(reserved_smem_offset_cap) \
    X(reserved_smem_offset_) X(total_smem_size) X(aggr_smem_size) X(dynamic_smem_size) \
    X(current_graph_exec) X(perctamemoryoffset) X(perctamemorysize)

enum __attribute__((packed)) special {
    SPECIAL_NONE,
#define X(name) SPECIAL_##name,
    SPECIAL_LIST(X)
#undef X
    SPECIAL_COUNT
};
/* clang-format on */

/* How widely the value of a special register is shared. */
enum __attribute__((packed)) spread { SPREAD_THREAD, SPREAD_WARP, SPREAD_BLOCK };

struct special_register {
    const char *name;
    enum special special;
    enum type type;
    uint8_t vector;
    enum spread spread;
    uint8_t version, sm;
    bool reads_narrow;
    uint8_t first, count; /* names that end in a number, such as %pm4 to %pm7; else count is 0 */
};

extern const struct special_register special_registers[];
extern const size_t special_register_count;

/* Null if there is none of that name. */
const struct special_register *special_register_find(const struct names *names, struct name name);

/* Which of its family the name is, or NO_INDEX. */
uint32_t special_register_member(const struct special_register *row, struct name name);

#endif
