/* What a launch request means, and whether a GPU would take it. */
#include "run/machine/worker.h"

#include <stdio.h>

enum {
    MAX_BLOCK_DEPTH = 64,
    MAX_GRID_HEIGHT = 65535,
    MAX_SHARED_BYTES = 227 << 10, /* the most that any GPU gives a block */
    DYNAMIC_ALIGN = 1 << 10,
    WIDEST_GAP = 16 << 10,
    DEFAULT_DEPTH = 1 << 12,
};
#define DEFAULT_STEPS UINT64_C(10000000000)
#define DEFAULT_MEMORY (UINT64_C(8) << 30)

static uint64_t volume(struct extent extent)
{
    return (uint64_t)extent.x * extent.y * extent.z;
}

static bool is_same(struct extent a, struct extent b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static struct extent or_else(struct extent given, struct extent otherwise)
{
    return given.x ? given : otherwise;
}

static void choose_extents(struct launch *launch)
{
    static const struct extent one = {1, 1, 1};
    const struct launch_request *request = launch->request;
    const struct kernel *kernel = request->kernel;
    launch->block = or_else(request->block, kernel->required_block);
    launch->is_explicit_cluster = request->cluster.x || kernel->required_cluster.x;
    launch->cluster = or_else(request->cluster, or_else(kernel->required_cluster, one));
    launch->grid = or_else(request->grid, kernel->grid_counts_clusters ? one : launch->cluster);
}

static bool is_within(struct extent extent, uint32_t x, uint32_t y, uint32_t z)
{
    return extent.x - 1 < x && extent.y - 1 < y && extent.z - 1 < z;
}

static const char *because(char reason[REASON_SIZE], const char *format, ...) PRINTF_LIKE(2, 3);
static const char *because(char reason[REASON_SIZE], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, REASON_SIZE, format, arguments);
    va_end(arguments);
    return reason;
}

static const char *invalid_block(const struct kernel *kernel, struct extent block, char *reason)
{
    struct extent required = kernel->required_block;
    if (!block.x && !block.y)
        return because(reason, "the kernel has no .reqntid, so the launch must give a block size");
    if (!is_within(block, MAX_BLOCK_THREADS, MAX_BLOCK_THREADS, MAX_BLOCK_DEPTH) ||
        volume(block) > MAX_BLOCK_THREADS)
        return because(reason, "a block has 1 to %d threads, and at most %d in z",
                       MAX_BLOCK_THREADS, MAX_BLOCK_DEPTH);
    if (required.x && !is_same(block, required))
        return because(reason, "the kernel's .reqntid asks for a block of %u,%u,%u", required.x,
                       required.y, required.z);
    if (kernel->max_threads && volume(block) > kernel->max_threads)
        return because(reason, "the kernel's .maxntid allows at most %u threads in a block",
                       kernel->max_threads);
    return NULL;
}

static const char *invalid_cluster(const struct launch *launch, char *reason)
{
    const struct kernel *kernel = launch->request->kernel;
    struct extent cluster = launch->cluster, required = kernel->required_cluster;
    uint32_t most = kernel->max_cluster && kernel->max_cluster < MAX_CLUSTER_BLOCKS
                        ? kernel->max_cluster
                        : MAX_CLUSTER_BLOCKS;
    if (kernel->needs_cluster && !launch->is_explicit_cluster)
        return because(reason,
                       "the kernel has .explicitcluster, so the launch must give a cluster");
    if (!is_within(cluster, most, most, most) || volume(cluster) > most)
        return because(reason, "a cluster of this kernel has 1 to %u blocks", most);
    if (required.x && !is_same(cluster, required))
        return because(reason, "the kernel's .reqnctapercluster asks for a cluster of %u,%u,%u",
                       required.x, required.y, required.z);
    struct extent grid = launch->grid;
    if (!kernel->grid_counts_clusters &&
        (grid.x % cluster.x || grid.y % cluster.y || grid.z % cluster.z))
        return because(reason,
                       "the grid counts blocks, and must be a multiple of the cluster %u,%u,%u",
                       cluster.x, cluster.y, cluster.z);
    return NULL;
}

const char *invalid_launch(struct program *program, const struct launch_request *request,
                           char reason[REASON_SIZE])
{
    struct launch launch = {.request = request};
    choose_extents(&launch);
    if (invalid_block(request->kernel, launch.block, reason) || invalid_cluster(&launch, reason))
        return reason;
    if (!is_within(launch.grid, INT32_MAX, MAX_GRID_HEIGHT, MAX_GRID_HEIGHT))
        return because(reason, "a grid has 1 to %d blocks in x, and 1 to %d in y and z", INT32_MAX,
                       MAX_GRID_HEIGHT);
    if (volume(launch.grid) >
        UINT32_MAX / (request->kernel->grid_counts_clusters ? volume(launch.cluster) : 1))
        return because(reason, "a launch is limited to %u blocks", UINT32_MAX);
    uint64_t fixed = static_shared_bytes(program, request->kernel);
    if (fixed > MAX_SHARED_BYTES || request->dynamic_shared > MAX_SHARED_BYTES - fixed)
        return because(reason, "no GPU gives a block more than %d bytes of shared memory",
                       MAX_SHARED_BYTES);
    return NULL;
}

/* Variables lie as far apart as there is room for, each as well aligned as it would be if they
 * were packed, and no better. */
static void lay_out_shared(struct launch *launch, struct arena *arena)
{
    const struct kernel_layout *layout = launch->layout;
    uint32_t count = layout->shared.count, dynamic = launch->request->dynamic_shared;
    uint64_t spare = SHARED_SPAN - SHARED_FIRST - DYNAMIC_ALIGN - layout->shared_bytes - dynamic;
    uint64_t gap = spare / (count + 2) < WIDEST_GAP ? spare / (count + 2) : WIDEST_GAP;
    launch->shared = ARENA_ARRAY(arena, struct object, count + 2);
    launch->shared_addresses = ARENA_ARRAY(arena, uint32_t, launch->program->variables.count);
    uint64_t end = SHARED_FIRST, widest = 16;
    for (uint32_t i = 0; i < count; i++)
        if (!layout->shared.items[i]->is_dynamic && layout->shared.items[i]->align > widest)
            widest = layout->shared.items[i]->align;
    gap -= gap % (gap >= DYNAMIC_ALIGN && widest < DYNAMIC_ALIGN ? DYNAMIC_ALIGN : widest);

    if (layout->uses_reserved_shared)
        launch->shared[launch->shared_count++] =
            (struct object){.base = RESERVED_FIRST,
                            .size = SHARED_FIRST - RESERVED_FIRST,
                            .space = SPACE_shared,
                            .name = "the system's shared memory"};
    const char *dynamic_name = "dynamic shared memory";
    for (uint32_t i = 0; i < count; i++) {
        const struct static_variable *variable = layout->shared.items[i];
        if (variable->is_dynamic) {
            dynamic_name = arena_printf(arena, "the dynamic '%s'", variable->name);
            launch->has_dynamic = true;
            continue;
        }
        end = round_up(end, variable->align);
        launch->shared_addresses[variable->index] = (uint32_t)end;
        launch->shared[launch->shared_count++] =
            (struct object){.base = end,
                            .size = variable->size,
                            .align = (uint32_t)variable->align,
                            .space = SPACE_shared,
                            .name = arena_printf(arena, "'%s'", variable->name)};
        end += variable->size + gap;
    }
    end = round_up(end, DYNAMIC_ALIGN);
    if (end + dynamic > SHARED_SPAN)
        job_abort(arena->job, JOB_LIMIT, "the shared variables are aligned too far apart");
    for (uint32_t i = 0; i < count; i++)
        if (layout->shared.items[i]->is_dynamic)
            launch->shared_addresses[layout->shared.items[i]->index] = (uint32_t)end;
    launch->shared[launch->shared_count++] =
        (struct object){.base = end, .size = dynamic, .space = SPACE_shared, .name = dynamic_name};
}

static void lay_out_parameters(struct launch *launch, struct arena *arena)
{
    const struct kernel *kernel = launch->request->kernel;
    launch->parameter_bytes = arena_zalloc(
        arena, kernel->parameter_bytes + sizeof(uint64_t)); /* to read 64 bits anywhere */
    if (kernel->parameter_bytes)
        memcpy(launch->parameter_bytes, launch->request->parameters, kernel->parameter_bytes);
    launch->parameters = ARENA_ARRAY(arena, struct object, kernel->parameter_count);
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        const struct kernel_parameter *parameter = &kernel->parameters[i];
        launch->parameters[i] =
            (struct object){.base = parameter_address(parameter, i),
                            .size = parameter->size,
                            .bytes = launch->parameter_bytes + parameter->offset,
                            .space = SPACE_param,
                            .is_read_only = true,
                            .name = arena_printf(arena, "the parameter '%s'", parameter->name)};
    }
}

static void number_threads(struct launch *launch, struct arena *arena)
{
    launch->thread_ids = arena_alloc(arena, launch->warps * sizeof *launch->thread_ids);
    for (uint32_t thread = 0; thread < launch->warps * WARP_SIZE; thread++) {
        struct extent position = position_in(launch->block, thread);
        struct lanes *ids = launch->thread_ids[thread / WARP_SIZE];
        ids[0].lane[thread % WARP_SIZE] = position.x;
        ids[1].lane[thread % WARP_SIZE] = position.y;
        ids[2].lane[thread % WARP_SIZE] = position.z;
    }
}

void shape_launch(struct launch *launch, struct arena *arena)
{
    const struct run_limits *limits = &launch->request->limits;
    choose_extents(launch);
    if (launch->request->kernel->grid_counts_clusters)
        launch->grid =
            (struct extent){launch->grid.x * launch->cluster.x, launch->grid.y * launch->cluster.y,
                            launch->grid.z * launch->cluster.z};
    launch->threads = (uint32_t)volume(launch->block);
    launch->warps = (launch->threads + WARP_SIZE - 1) / WARP_SIZE;
    launch->cluster_blocks = (uint32_t)volume(launch->cluster);
    launch->blocks = volume(launch->grid);
    launch->clusters = launch->blocks / launch->cluster_blocks;
    launch->limits = (struct run_limits){limits->steps ? limits->steps : DEFAULT_STEPS,
                                         limits->memory ? limits->memory : DEFAULT_MEMORY,
                                         limits->depth ? limits->depth : DEFAULT_DEPTH};
    lay_out_shared(launch, arena);
    lay_out_parameters(launch, arena);
    number_threads(launch, arena);
}
