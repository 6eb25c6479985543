/* What each special register holds. */
#include "isa/explain/parts.h"

#include "isa/special.h"

static const char *const summaries[SPECIAL_COUNT] = {
    [SPECIAL_tid] = "The thread's index in its block: CUDA's threadIdx.",
    [SPECIAL_ntid] = "The block's size in threads: CUDA's blockDim.",
    [SPECIAL_ctaid] = "The block's index in the grid: CUDA's blockIdx.",
    [SPECIAL_nctaid] = "The grid's size in blocks: CUDA's gridDim.",
    [SPECIAL_gridid] = "A number that tells this launch from the others of its context.",
    [SPECIAL_laneid] = "The thread's index in its warp, from 0 to 31.",
    [SPECIAL_warpid] = ("The warp's place on its multiprocessor. It can change while the kernel "
                        "runs, so compute a warp's index in its block from %tid."),
    [SPECIAL_nwarpid] = "A bound on %warpid.",
    [SPECIAL_smid] =
        "The multiprocessor that runs the thread. It can change while the kernel runs.",
    [SPECIAL_nsmid] = "A bound on %smid, which may be more than the number of multiprocessors.",
    [SPECIAL_is_explicit_cluster] = "Whether the launch or the kernel gave a cluster size.",
    [SPECIAL_clusterid] = "The cluster's index in the grid.",
    [SPECIAL_nclusterid] = "The grid's size in clusters.",
    [SPECIAL_cluster_ctaid] = "The block's index in its cluster.",
    [SPECIAL_cluster_nctaid] = "The cluster's size in blocks.",
    [SPECIAL_cluster_ctarank] = "The block's index in its cluster as one number, which mapa takes.",
    [SPECIAL_cluster_nctarank] = "The number of blocks in the cluster.",
    [SPECIAL_lanemask_eq] = "A mask with only this thread's lane.",
    [SPECIAL_lanemask_le] = "A mask of this thread's lane and those below it.",
    [SPECIAL_lanemask_lt] = "A mask of the lanes below this thread's.",
    [SPECIAL_lanemask_ge] = "A mask of this thread's lane and those above it.",
    [SPECIAL_lanemask_gt] = "A mask of the lanes above this thread's.",
    [SPECIAL_clock] = "The low half of the multiprocessor's cycle counter.",
    [SPECIAL_clock_hi] = "The high half of the multiprocessor's cycle counter.",
    [SPECIAL_clock64] = "The multiprocessor's cycle counter.",
    [SPECIAL_globaltimer] =
        "A timer of the whole GPU, in nanoseconds. How often it ticks depends on the GPU.",
    [SPECIAL_globaltimer_lo] = "The low half of %globaltimer.",
    [SPECIAL_globaltimer_hi] = "The high half of %globaltimer.",
    [SPECIAL_pm] = "A performance counter, whose meaning the profiler sets.",
    [SPECIAL_pm_64] = "A 64-bit performance counter, whose meaning the profiler sets.",
    [SPECIAL_envreg] = "One of 32 values that the driver sets before a launch.",
    [SPECIAL_reserved_smem_offset_begin] =
        "Where the shared memory that the system keeps for itself starts.",
    [SPECIAL_reserved_smem_offset_end] =
        "Where the shared memory that the system keeps for itself ends.",
    [SPECIAL_reserved_smem_offset_cap] =
        "The size of the shared memory that the system keeps for itself.",
    [SPECIAL_reserved_smem_offset_] =
        "An offset in the shared memory that the system keeps for itself.",
    [SPECIAL_total_smem_size] =
        ("The block's static and dynamic shared memory in bytes, rounded up "
         "to the unit of allocation."),
    [SPECIAL_aggr_smem_size] =
        "The block's shared memory in bytes, with the part that the system keeps for itself.",
    [SPECIAL_dynamic_smem_size] = "The bytes of dynamic shared memory that the launch asked for.",
    [SPECIAL_current_graph_exec] = "The handle of the device graph that launched the kernel, or 0.",
    [SPECIAL_perctamemoryoffset] = "Where the block's memory from .minperctamemory starts.",
    [SPECIAL_perctamemorysize] = "The size of the block's memory from .minperctamemory.",
};

bool explain_special_register(const char *name, struct buffer *out)
{
    struct names names;
    names_init(&names, out->job);
    struct arena *arena = &names.arena;
    name += *name == '%';
    const char *component = name + strcspn(name, ".");
    const char *whole = arena_printf(arena, "%%%.*s", (int)(component - name), name);
    const struct special_register *special =
        whole[1] ? special_register_find(&names, name_from_text(&names, whole, strlen(whole)))
                 : NULL;
    if (!special || (*component &&
                     (!special->vector || strlen(component) != 2 || !strchr("xyzw", component[1]))))
        return false;
    const char *type = type_name(special->type);
    put_text(out, 0, "%s: a special register of type %s%s", whole, type,
             special->vector ? " in each of .x, .y and .z" : "");
    buffer_putc(out, '\n');
    put_text(out, 0, "%s", summaries[special->special]);
    put_needs(arena, gate_from(special->version, special->sm), out);
    put_example(arena_printf(arena, ".reg %s %%value;\nmov%s %%value, %s%s;", type, type, whole,
                             *component        ? component
                             : special->vector ? ".x"
                                               : ""),
                out);
    return true;
}
