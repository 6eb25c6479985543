#include "isa/special.h"

#include <string.h>

#define ROW(text, id, kind, width, shared_by, isa, target, ...)                                    \
    {                                                                                              \
        .name = "%" text, .special = SPECIAL_##id, .type = TYPE_##kind, .vector = (width),         \
        .spread = SPREAD_##shared_by, .version = (isa), .sm = (target), __VA_ARGS__                \
    }
#define SCALAR(name, type, spread, version, sm)                                                    \
    ROW(#name, name, type, 0, spread, version, sm, .count = 0)
#define XYZ(name, spread, version, sm) ROW(#name, name, u32, 4, spread, version, sm, .count = 0)
#define WIDENED(name, type, vector, spread)                                                        \
    ROW(#name, name, type, vector, spread, 0, 0, .reads_narrow = true)
#define FAMILY(name, from, to, type, spread, version, sm)                                          \
    ROW(#name, name, type, 0, spread, version, sm, .first = (from), .count = (to) - (from) + 1)
#define WIDE_COUNTER(n) ROW("pm" #n "_64", pm_64, u64, 0, WARP, 40, 50, .first = (n))

const struct special_register special_registers[] = {
    WIDENED(tid, u32, 4, THREAD),
    WIDENED(ntid, u32, 4, BLOCK),
    WIDENED(ctaid, u32, 4, BLOCK),
    WIDENED(nctaid, u32, 4, BLOCK),
    WIDENED(gridid, u64, 0, BLOCK),
    SCALAR(laneid, u32, THREAD, 13, 0),
    SCALAR(warpid, u32, WARP, 13, 0),
    SCALAR(nwarpid, u32, BLOCK, 20, 20),
    SCALAR(smid, u32, BLOCK, 13, 0),
    SCALAR(nsmid, u32, BLOCK, 20, 20),

    SCALAR(is_explicit_cluster, pred, BLOCK, 78, 90),
    XYZ(clusterid, BLOCK, 78, 90),
    XYZ(nclusterid, BLOCK, 78, 90),
    XYZ(cluster_ctaid, BLOCK, 78, 90),
    XYZ(cluster_nctaid, BLOCK, 78, 90),
    SCALAR(cluster_ctarank, u32, BLOCK, 78, 90),
    SCALAR(cluster_nctarank, u32, BLOCK, 78, 90),

    SCALAR(lanemask_eq, u32, THREAD, 20, 20),
    SCALAR(lanemask_le, u32, THREAD, 20, 20),
    SCALAR(lanemask_lt, u32, THREAD, 20, 20),
    SCALAR(lanemask_ge, u32, THREAD, 20, 20),
    SCALAR(lanemask_gt, u32, THREAD, 20, 20),

    SCALAR(clock, u32, WARP, 0, 0),
    SCALAR(clock_hi, u32, WARP, 50, 20),
    SCALAR(clock64, u64, WARP, 20, 20),
    SCALAR(globaltimer, u64, WARP, 31, 30),
    SCALAR(globaltimer_lo, u32, WARP, 31, 30),
    SCALAR(globaltimer_hi, u32, WARP, 31, 30),
    FAMILY(pm, 0, 3, u32, WARP, 13, 0),
    FAMILY(pm, 4, 7, u32, WARP, 30, 20),
    WIDE_COUNTER(0),
    WIDE_COUNTER(1),
    WIDE_COUNTER(2),
    WIDE_COUNTER(3),
    WIDE_COUNTER(4),
    WIDE_COUNTER(5),
    WIDE_COUNTER(6),
    WIDE_COUNTER(7),

    FAMILY(envreg, 0, 31, b32, BLOCK, 0, 0),
    SCALAR(reserved_smem_offset_begin, b32, BLOCK, 76, 80),
    SCALAR(reserved_smem_offset_end, b32, BLOCK, 76, 80),
    SCALAR(reserved_smem_offset_cap, b32, BLOCK, 76, 80),
    FAMILY(reserved_smem_offset_, 0, 1, b32, BLOCK, 76, 80),
    SCALAR(total_smem_size, u32, BLOCK, 41, 20),
    SCALAR(aggr_smem_size, u32, BLOCK, 81, 90),
    SCALAR(dynamic_smem_size, u32, BLOCK, 41, 20),
    SCALAR(current_graph_exec, u64, BLOCK, 80, 50),
    SCALAR(perctamemoryoffset, u64, BLOCK, 94, 80),
    SCALAR(perctamemorysize, u32, BLOCK, 94, 80),
};

const size_t special_register_count = COUNT_OF(special_registers);

static bool spells(const char *digits, uint32_t index)
{
    uint32_t value = *digits ? 0 : NO_INDEX;
    for (; *digits; digits++) {
        if (*digits < '0' || *digits > '9')
            return false;
        value = 10 * value + (uint32_t)(*digits - '0');
    }
    return value == index;
}

const struct special_register *special_register_find(const struct names *names, struct name name)
{
    const struct atom *stem = atom_at(names, name.stem);
    for (size_t i = 0; stem->text[0] == '%' && i < special_register_count; i++) {
        const struct special_register *known = &special_registers[i];
        if (strncmp(known->name, stem->text, stem->length) != 0)
            continue;
        const char *rest = known->name + stem->length;
        if (known->count ? !*rest && name.index - known->first < known->count
                         : spells(rest, name.index))
            return known;
    }
    return NULL;
}

uint32_t special_register_member(const struct special_register *row, struct name name)
{
    if (row->special == SPECIAL_pm_64)
        return row->first;
    return row->count ? name.index : NO_INDEX;
}
