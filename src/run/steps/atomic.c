/* atom and red. */
#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/machine/stripe.h"
#include "run/observe/order.h"
#include "run/observe/unset.h"
#include "run/steps/behaviours.h"
#include "run/steps/transfer.h"

struct update {
    const struct argument *result, *value, *expected; /* the first and last may be null */
    const uint8_t *values, *expectations;
};

/* Whether it wrote. */
static bool update_lane(const struct issue *issue, const struct update *update,
                        const struct reach *reach, unsigned lane, uint8_t *old)
{
    const struct form_options *options = &issue->step->decoded->options;
    uint8_t *memory = reach->bytes + reach->offsets.lane[lane];
    const uint8_t *value = update->values + lane * reach->size;
    memcpy(old, memory, reach->size);
    if (update->expected &&
        memcmp(old, update->expectations + lane * reach->size, reach->size) != 0)
        return false;
    if (update->expected || options->combiner == COMBINE_EXCH) {
        memcpy(memory, value, reach->size);
        return true;
    }
    enum type type = update->value->terms->type;
    bool flush = reach->object->space == SPACE_global && !options->noftz;
    combine_bytes(options->combiner, type, flush, memory, value, reach->size);
    return true;
}

/* What held no value holds none after an update, but for an exchange. */
static const uint8_t *observe_unset(const struct issue *issue, const struct update *update,
                                    const struct reach *reach, struct lane_data *room)
{
    const uint8_t *set = reach->set ? gather(reach, reach->set, room) : NULL;
    if (!set || are_lanes_set(set, reach->size, reach->lanes)) {
        struct unset_origin origin;
        if (unset_lanes(issue, update->value, &origin))
            observe_stored_value(issue, reach, update->value);
        return NULL;
    }
    set = memmove(room->bytes, set, WARP_SIZE * reach->size);
    if (issue->step->decoded->options.combiner == COMBINE_EXCH) {
        observe_stored_value(issue, reach, update->value);
    } else if (reach->object->space == SPACE_global || update->expected) {
        struct unset_origin origin = loaded_here(issue);
        origin.object = reach->object->name;
        report_unset(issue, reach->lanes, origin, "is updated atomically");
        scatter(reach, reach->set, all_set());
        return NULL;
    }
    return set;
}

static void check_space(const struct issue *issue, const struct reach *reach)
{
    struct finding *finding =
        reach->object->stride ? found(issue, RULE_SPACE_OPERATION, reach->lanes, NULL) : NULL;
    if (finding)
        say(finding, "%s gives %s the address of %s, but atomics work only on .global and .shared",
            lane_text(issue, first_lane(reach->lanes)), mnemonic_of(issue->step),
            reach->object->name);
}

/* A .cas that fails only reads. */
static void observe_update(const struct issue *issue, const struct reach *reach, uint32_t writers)
{
    struct reach part = *reach;
    part.lanes = writers;
    if (part.lanes)
        observe_lanes(issue, &part, ACCESS_UPDATE, NULL);
    part.lanes = reach->lanes & ~writers;
    if (part.lanes)
        observe_lanes(issue, &part, ACCESS_READ, NULL);
}

static void update_reach(const struct issue *issue, const struct update *update,
                         const struct reach *reach)
{
    struct worker *worker = issue->worker;
    struct lane_data old, set_room;
    const uint8_t *set = NULL;
    memset(old.bytes, 0, WARP_SIZE * reach->size);
    if (worker->sanitizes) {
        check_space(issue, reach);
        set = observe_unset(issue, update, reach, &set_room);
        begin_strong(issue, reach, true);
    }
    uint32_t writers = 0;
    struct stripe *held = NULL;
    EACH_LANE_OF (lane, reach->lanes) {
        held = hold_stripe(worker, held, reach->object, reach->start + reach->offsets.lane[lane]);
        writers |= update_lane(issue, update, reach, lane, old.bytes + lane * reach->size)
                       ? lane_bit(lane)
                       : 0;
    }
    release_stripe(held);
    if (worker->sanitizes) {
        /* Its acquire orders the update, and its release covers it. */
        if (update->result)
            collect_releases(issue, reach, reach->lanes);
        observe_update(issue, reach, writers);
        end_strong(issue, reach, writers,
                   update->result && writers & (writers - 1) ? reach->lanes : 0);
    }
    if (!update->result)
        return;
    unpack(issue, update->result, reach->size, old.bytes, set, reach);
    if (issue->step->is_poll)
        add_loaded_poll(issue, reach, update->result, true);
}

static void update_memory(struct issue *issue)
{
    struct addresses addresses = addresses_of(issue, role_at(issue, ROLE_address));
    struct update update = {role_at(issue, ROLE_result), role_at(issue, ROLE_value),
                            role_at(issue, ROLE_expected), NULL, NULL};
    struct lane_data values, expectations;
    update.values = pack(issue, update.value, addresses.size, &values);
    if (update.expected)
        update.expectations = pack(issue, update.expected, addresses.size, &expectations);
    if (update.result && update.result->count != update.value->count) /* one sink for a vector */
        update.result = NULL;
    for (struct reach reach; next_reach(issue, &addresses, &reach);) {
        struct issue part = *issue;
        part.lanes = reach.lanes;
        update_reach(&part, &update, &reach);
    }
}

struct behaviour atomic_behaviour(const struct decoded *decoded)
{
    bool is_mine = decoded->action == ACTION_atomic || decoded->action == ACTION_reduce ||
                   (decoded->action == ACTION_reduce_async && !argument_of(decoded, ROLE_mbarrier));
    return (struct behaviour){.perform = is_mine ? update_memory : NULL};
}
