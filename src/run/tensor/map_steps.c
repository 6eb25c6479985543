#include "run/tensor/map_steps.h"

#include "run/tensor/handlers.h"
#include "run/tensor/state.h"

#include <string.h>

static struct changed_map **link_to(const struct issue *issue, const uint8_t *bytes)
{
    struct changed_map **link = &state_of_block(issue, issue->warp->block)->changed_maps;
    while (*link && (*link)->bytes != bytes)
        link = &(*link)->next;
    return link;
}

static void note_change(const struct issue *issue, const struct range *map, bool is_released)
{
    if (map->owner)
        return;
    struct changed_map **link = link_to(issue, map->bytes);
    if (!*link)
        *link = cluster_alloc(issue, sizeof **link);
    **link = (struct changed_map){map->bytes, issue->step, is_released, (*link)->next};
}

static void check_fenced(const struct issue *issue, unsigned lane, const struct range *map)
{
    const struct changed_map *changed = *link_to(issue, map->bytes);
    struct finding *finding =
        changed ? found(issue, RULE_TENSOR_MAP, 1u << lane, changed->step) : NULL;
    if (!finding)
        return;
    say(finding, "%s uses the tensor map at %s, whose last change no fence has passed on",
        lane_text(issue, lane), place_text(issue->worker, map->object, map->start));
    note(finding, changed->step, "it is changed here");
    advise(finding, "put %sfence.proxy.tensormap::generic.acquire between them",
           changed->is_released ? "" : "fence.proxy.tensormap::generic.release and then ");
}

static bool reach_generic_map(struct issue *issue, unsigned lane, struct range *range)
{
    struct range_request request = {.address = role_address(issue, ROLE_tensor_map, lane),
                                    .size = TENSOR_MAP_BYTES,
                                    .access = ACCESS_READ,
                                    .align = TENSOR_MAP_ALIGN,
                                    .lane = lane};
    return reach_range(issue, &request, range);
}

bool read_tensor_map(struct issue *issue, unsigned lane, struct tensor_map *map)
{
    struct range range;
    if (!reach_generic_map(issue, lane, &range))
        return false;
    enum space space = range.object->space;
    const char *why = space == SPACE_shared || space == SPACE_local
                          ? "it must be in global or constant memory, or be a kernel's parameter"
                          : decode_tensor_map(range.bytes, map);
    if (issue->worker->sanitizes && space == SPACE_global) {
        observe_in_lane(issue, lane, &range, ACCESS_READ);
        check_fenced(issue, lane, &range);
    }
    if (why)
        say(illegal(issue, RULE_TENSOR_MAP, 1u << lane),
            "%s uses %s, which is no valid tensor map: %s", lane_text(issue, lane),
            place_text(issue->worker, range.object, range.start), why);
    return !why;
}

static enum tensor_field field_of(const struct issue *issue)
{
    static const enum modifier names[] = {
        [FIELD_ADDRESS] = MOD_global_address,
        [FIELD_RANK] = MOD_rank,
        [FIELD_BOX] = MOD_box_dim,
        [FIELD_SIZE] = MOD_global_dim,
        [FIELD_STRIDE] = MOD_global_stride,
        [FIELD_STEP] = MOD_element_stride,
        [FIELD_ELEMENT] = MOD_elemtype,
        [FIELD_INTERLEAVE] = MOD_interleave_layout,
        [FIELD_SWIZZLE] = MOD_swizzle_mode,
        [FIELD_ATOMICITY] = MOD_swizzle_atomicity,
    };
    enum tensor_field field = FIELD_ADDRESS;
    while (field < FIELD_FILL && !step_has(issue, names[field]))
        field++;
    return field;
}

void perform_map_replace(struct issue *issue)
{
    EACH_LANE_OF (lane, issue->lanes) {
        struct range map;
        if (!reach_role(issue, ROLE_tensor_map, lane, TENSOR_MAP_BYTES, TENSOR_MAP_ALIGN, &map))
            continue;
        if (issue->worker->sanitizes) {
            observe_in_lane(issue, lane, &map, ACCESS_WRITE);
            note_change(issue, &map, false);
        }
        replace_tensor_field(map.bytes, field_of(issue),
                             (unsigned)role_value(issue, ROLE_dimension, lane, 0),
                             role_value(issue, ROLE_value, lane, 0));
    }
}

/* A map that is built field by field need not start from zeros, so its bits all count as set. */
void perform_map_publish(struct issue *issue)
{
    unsigned lane = first_lane(issue->lanes);
    struct range to, from;
    if (!reach_role(issue, ROLE_source, lane, TENSOR_MAP_BYTES, TENSOR_MAP_ALIGN, &from) ||
        !reach_role(issue, ROLE_destination, lane, TENSOR_MAP_BYTES, TENSOR_MAP_ALIGN, &to))
        return;
    if (issue->worker->sanitizes) {
        observe_together(issue, &from, ACCESS_READ);
        observe_together(issue, &to, ACCESS_WRITE);
        note_change(issue, &to, true);
    }
    memcpy(to.bytes, from.bytes, TENSOR_MAP_BYTES);
    if (to.set)
        memset(to.set, 0xff, TENSOR_MAP_BYTES);
}

void perform_map_fence(struct issue *issue)
{
    if (!issue->worker->sanitizes)
        return;
    if (!role_at(issue, ROLE_tensor_map)) {
        struct changed_map *changed = state_of_block(issue, issue->warp->block)->changed_maps;
        for (; changed; changed = changed->next)
            changed->is_released = true;
        return;
    }
    EACH_LANE_OF (lane, issue->lanes) {
        struct range map;
        struct changed_map **link =
            reach_generic_map(issue, lane, &map) ? link_to(issue, map.bytes) : NULL;
        if (link && *link && (*link)->is_released)
            *link = (*link)->next;
    }
}
