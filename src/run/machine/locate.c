#include "run/machine/locate.h"

#include "run/machine/masks.h"
#include "run/machine/worker.h"

static bool is_nearer(uint64_t address, const struct object *below, const struct object *above)
{
    uint64_t offset = address - below->base;
    return offset < below->size || offset - below->size <= above->base - address;
}

/* They are sorted by address, and there is at least one. */
static struct object *nearest_of(struct object *objects, uint32_t count, uint64_t address)
{
    uint32_t low = 0, high = count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (objects[middle].base <= address)
            low = middle;
        else
            high = middle;
    }
    bool is_next = high < count && address >= objects[low].base &&
                   !is_nearer(address, &objects[low], &objects[high]);
    return &objects[low + is_next];
}

static struct location within(struct object *object, uint64_t address, enum space space)
{
    return (struct location){object, NULL, object ? address - object->base : 0, space};
}

static struct location locate_global(const struct launch *launch, uint64_t address)
{
    bool may_change = launch->layout->uses_heap && launch->worker_count > 1;
    if (may_change)
        pthread_rwlock_rdlock(&launch->device->lock);
    struct object *object = device_nearest(launch->device, address);
    if (may_change)
        pthread_rwlock_unlock(&launch->device->lock);
    return within(object, address, SPACE_global);
}

static struct location locate_shared(const struct issue *issue, uint32_t address, bool is_wide)
{
    const struct launch *launch = issue->worker->launch;
    struct block *own = issue->warp->block;
    uint32_t rank = address >> RANK_SHIFT;
    if (rank != own->rank && (!is_wide || rank >= launch->cluster_blocks))
        return within(NULL, 0, SPACE_shared);
    struct block *owner = &own->cluster->blocks[rank];
    address &= SHARED_OFFSET_MASK;
    uint32_t count = launch->shared_count - (launch->shared_count > 1 && !launch->has_dynamic);
    struct location location =
        within(nearest_of(owner->variables, count, address), address, SPACE_shared);
    location.owner = owner;
    return location;
}

static struct location locate_local(const struct issue *issue, uint32_t address, unsigned lane)
{
    const struct frame *frame = issue->frame;
    while (frame && address < frame->local_base)
        frame = frame->caller;
    if (!frame || address >= frame->local_end)
        return within(NULL, 0, SPACE_local);
    for (struct allocation *each = frame->allocations; each; each = each->older)
        if (address >= each->object.base - FRAME_ALIGN / 2 && each->lanes & lane_bit(lane) &&
            address < each->object.base + each->object.size + FRAME_ALIGN / 2)
            return within(&each->object, address, SPACE_local);
    address -= frame->local_base;
    if (address >= frame->routine->local_span)
        return within(NULL, 0, SPACE_local);
    return within(nearest_of(frame->locals, frame->routine->local_count, address), address,
                  SPACE_local);
}

static struct location locate_constant(const struct program *program, uint32_t address)
{
    uint32_t low = 0, high = program->constants.count;
    if (!high || address < CONST_FIRST - SHARED_SPAN || address >= LOCAL_FIRST)
        return within(NULL, 0, SPACE_const);
    struct object *const *objects = program->constants.items;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (objects[middle]->base <= address)
            low = middle;
        else
            high = middle;
    }
    bool is_next = high < program->constants.count && address >= objects[low]->base &&
                   !is_nearer(address, objects[low], objects[high]);
    return within(objects[low + is_next], address, SPACE_const);
}

/* The parameters of a function lie in its frame. */
static struct location locate_parameter(const struct issue *issue, uint32_t address, unsigned lane)
{
    const struct launch *launch = issue->worker->launch;
    uint32_t count = launch->request->kernel->parameter_count;
    if (address >= LOCAL_FIRST)
        return locate_local(issue, address, lane);
    if (!count || address < PARAM_FIRST - SHARED_SPAN || address >= CONST_FIRST)
        return within(NULL, 0, SPACE_param);
    return within(nearest_of(launch->parameters, count, address), address, SPACE_param);
}

/* The small spaces take 32 bits of an address, as on a GPU, unless it plainly is a buffer's. */
static bool is_foreign(uint64_t address, enum space space)
{
    return address >= WINDOWS_FIRST && (int64_t)address > 0 && space_of_generic(address) != space;
}

struct location locate(const struct issue *issue, const struct range_request *request)
{
    uint64_t address = request->address;
    enum space space = request->space ? request->space : space_of_generic(address);
    if (space == SPACE_global)
        return locate_global(issue->worker->launch, address);
    if (is_foreign(address, space))
        return within(NULL, 0, space);
    if (space == SPACE_shared)
        return locate_shared(issue, (uint32_t)address, request->is_cluster_wide || !request->space);
    if (space == SPACE_local)
        return locate_local(issue, (uint32_t)address, request->lane);
    if (space == SPACE_const)
        return locate_constant(issue->worker->launch->program, (uint32_t)address);
    return locate_parameter(issue, (uint32_t)address, request->lane);
}
