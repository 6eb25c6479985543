/* ld and st, and what fills or drops a range of memory. */
#include "run/machine/hint.h"
#include "run/machine/registers.h"
#include "run/machine/stripe.h"
#include "run/observe/order.h"
#include "run/steps/behaviours.h"
#include "run/steps/transfer.h"

struct access_plan {
    const struct argument *address, *value;
    bool is_strong;
    uint32_t slot; /* of the value's first term */
    uint32_t parameter_offset;
};

/* One lane at a time under a lock, so that no other host thread sees half of a value. */
static void move_strongly(struct worker *worker, const struct reach *reach, uint8_t *loaded,
                          const uint8_t *stored)
{
    struct stripe *held = NULL;
    EACH_LANE_OF (lane, reach->lanes) {
        uint32_t offset = reach->offsets.lane[lane];
        held = hold_stripe(worker, held, reach->object, reach->start + offset);
        if (loaded)
            memcpy(loaded + lane * reach->size, reach->bytes + offset, reach->size);
        else
            memcpy(reach->bytes + offset, stored + lane * reach->size, reach->size);
    }
    release_stripe(held);
}

static void load_reach(const struct issue *issue, const struct access_plan *plan,
                       const struct reach *reach)
{
    struct lane_data room, set_room;
    const uint8_t *data = room.bytes, *set = NULL;
    if (plan->is_strong) {
        memset(room.bytes, 0, WARP_SIZE * reach->size);
        move_strongly(issue->worker, reach, room.bytes, NULL);
    } else {
        data = gather(reach, reach->bytes, &room);
    }
    if (issue->worker->sanitizes) {
        if (plan->is_strong)
            end_strong(issue, reach, 0, reach->lanes);
        observe_lanes(issue, reach, ACCESS_READ, NULL);
        set = reach->set ? gather(reach, reach->set, &set_room) : NULL;
        if (set && are_lanes_set(set, reach->size, reach->lanes))
            set = NULL;
    }
    unpack(issue, plan->value, reach->size, data, set, reach);
}

static void load(struct issue *issue)
{
    const struct access_plan *plan = issue->step->plan;
    struct addresses addresses = addresses_of(issue, plan->address);
    struct reach reach;
    while (next_reach(issue, &addresses, &reach)) {
        struct issue part = *issue;
        part.lanes = reach.lanes;
        load_reach(&part, plan, &reach);
        if (issue->step->is_poll)
            add_loaded_poll(&part, &reach, plan->value, plan->is_strong);
    }
}

static ALWAYS_INLINE void gather_words(const struct reach *reach, const uint8_t *memory,
                                       struct lanes *words)
{
    if (reach->is_dense && reach->lanes == ALL_LANES)
        memcpy(words, memory + reach->offsets.lane[0], sizeof *words);
    else
        EACH_LANE (i)
            memcpy(&words->lane[i], memory + reach->offsets.lane[i], sizeof(uint32_t));
}

/* The commonest load of all: one weak word. */
VECTORIZED(load_word, (struct issue * issue), (issue))
{
    const struct access_plan *plan = issue->step->plan;
    struct addresses addresses = addresses_of(issue, plan->address);
    struct reach reach;
    _Alignas(64) struct lanes words;
    bool is_plain = follow_hint(issue, &addresses, &reach);
    if (is_plain && reach.set) {
        gather_words(&reach, reach.set, &words);
        is_plain = !(lanes_other_than(&words, UINT32_MAX) & reach.lanes);
    }
    if (!is_plain) {
        load(issue);
        return;
    }
    gather_words(&reach, reach.bytes, &words);
    blend_lanes(slot_at(issue, plan->slot), &words, reach.lanes);
    if (issue->step->is_poll)
        add_loaded_poll(issue, &reach, plan->value, false);
    if (!issue->worker->sanitizes)
        return;
    issue->frame->unset[plan->slot] &= ~reach.lanes;
    observe_lanes(issue, &reach, ACCESS_READ, NULL);
}

/* A kernel's parameter at a fixed offset is the same in every thread. */
VECTORIZED(load_parameter, (struct issue * issue), (issue))
{
    const struct access_plan *plan = issue->step->plan;
    const uint8_t *bytes = issue->worker->launch->parameter_bytes + plan->parameter_offset;
    enum type type = plan->value->terms->type;
    uint32_t size = type_bits(type) / 8;
    uint64_t sign = type_class(type) == CLASS_SIGNED ? UINT64_C(1) << (type_bits(type) - 1) : 0;
    uint64_t mask = UINT64_MAX >> (64 - type_bits(type));
    for (uint32_t i = 0; i < plan->value->count; i++) {
        uint64_t bits;
        memcpy(&bits, bytes + i * size, sizeof bits);
        fill_words(issue, slots_of(issue->step, plan->value)->terms[i], words_of(type),
                   ((bits & mask) ^ sign) - sign);
    }
}

static void store_reach(const struct issue *issue, const struct access_plan *plan,
                        const struct reach *reach, const uint8_t *data)
{
    bool sanitizes = issue->worker->sanitizes;
    if (sanitizes) {
        observe_lanes(issue, reach, ACCESS_WRITE, plan->is_strong ? NULL : data);
        observe_stored_value(issue, reach, plan->value);
    }
    if (!plan->is_strong) {
        scatter(reach, reach->bytes, data);
        return;
    }
    if (sanitizes)
        begin_strong(issue, reach, true);
    move_strongly(issue->worker, reach, NULL, data);
    if (sanitizes)
        end_strong(issue, reach, reach->lanes, 0);
}

static void store(struct issue *issue)
{
    const struct access_plan *plan = issue->step->plan;
    struct addresses addresses = addresses_of(issue, plan->address);
    struct lane_data room;
    const uint8_t *data = pack(issue, plan->value, addresses.size, &room);
    struct reach reach;
    while (next_reach(issue, &addresses, &reach))
        store_reach(issue, plan, &reach, data);
}

VECTORIZED(store_word, (struct issue * issue), (issue))
{
    const struct access_plan *plan = issue->step->plan;
    struct addresses addresses = addresses_of(issue, plan->address);
    const struct lanes *words = slot_at(issue, plan->slot);
    struct reach reach;
    if (!follow_hint(issue, &addresses, &reach))
        store(issue);
    else if (issue->worker->sanitizes || !reach.is_dense || reach.lanes != ALL_LANES)
        store_reach(issue, plan, &reach, (const uint8_t *)words);
    else
        memcpy(reach.bytes + reach.offsets.lane[0], words, sizeof *words);
}

/* A 256-bit store leaves the elements that are sinks alone. */
static void store_with_gaps(struct issue *issue)
{
    const struct access_plan *whole = issue->step->plan;
    uint32_t size = whole->address->size / whole->value->count;
    struct lane_data room;
    for (uint32_t i = 0; i < whole->value->count && issue->lanes; i++) {
        if (whole->value->terms[i].kind == TERM_SINK)
            continue;
        const struct lanes *element = term_at(issue, whole->value, i);
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            for (uint32_t word = 0; word < size / 4; word++)
                memcpy(room.bytes + lane * size + 4 * word, &element[word].lane[lane], 4);
        const uint8_t *data = room.bytes;
        struct addresses addresses = addresses_of(issue, whole->address);
        addresses.offset += i * size;
        addresses.size = size;
        addresses.align = i ? size : addresses.align;
        for (struct reach reach; next_reach(issue, &addresses, &reach);) {
            if (issue->worker->sanitizes)
                observe_lanes(issue, &reach, ACCESS_WRITE, data);
            if (issue->worker->sanitizes && reach.set)
                scatter(&reach, reach.set, all_set());
            scatter(&reach, reach.bytes, data);
        }
    }
}

static bool plan_parameter(const struct step *step, struct access_plan *plan)
{
    const struct routine *routine = step->routine;
    const struct term *base = plan->address->terms;
    if (!routine->kernel_parameters || plan->address->space != SPACE_param ||
        plan->address->count > 1 || base->kind != TERM_SYMBOL ||
        type_bits(plan->value->terms->type) > 64 ||
        routine->function->bindings[base->binding].symbol->origin != ORIGIN_PARAMETER)
        return false;
    const struct kernel_parameter *parameter = &routine->kernel_parameters[base->binding - 1];
    plan->parameter_offset = parameter->offset + (uint32_t)base->offset;
    return base->offset >= 0 && base->offset <= (int64_t)parameter->size - plan->address->size &&
           plan->parameter_offset % plan->address->size == 0;
}

static const char *prepare_access(struct arena *arena, struct step *step)
{
    const struct decoded *decoded = step->decoded;
    bool is_load = decoded->action == ACTION_load;
    struct access_plan *plan = ARENA_NEW(arena, struct access_plan);
    plan->address = argument_of(decoded, ROLE_address);
    plan->value = argument_of(decoded, is_load ? ROLE_result : ROLE_value);
    plan->is_strong = decoded->options.order != ORDER_WEAK;
    step->plan = plan;
    step->is_noncoherent = has_modifier(decoded->signature, MOD_nc);
    if (!plan->address->size || plan->address->size > MAX_ACCESS_BYTES ||
        plan->address->size != plan->value->count * type_bits(plan->value->terms->type) / 8)
        return "its operand does not have the size of its type";
    plan->slot = slots_of(step, plan->value)->terms[0];
    if (plan->value->count == 1 && plan->address->size == 4 && !plan->is_strong)
        step->perform = is_load ? BEST(load_word) : BEST(store_word);
    if (is_load && plan_parameter(step, plan))
        step->perform = BEST(load_parameter);
    for (uint32_t i = 0; !is_load && i < plan->value->count; i++)
        if (plan->value->terms[i].kind == TERM_SINK)
            step->perform = store_with_gaps;
    return NULL;
}

/* st.bulk writes zeros, and discard leaves nothing. */
static void clear_range(struct issue *issue)
{
    const struct argument *address = role_at(issue, ROLE_address);
    bool is_discard = issue->step->decoded->action == ACTION_discard;
    EACH_LANE_OF (lane, issue->lanes) {
        struct range_request request = {
            .address = address_in(issue, address, lane),
            .size = steering_value(issue, role_at(issue, ROLE_size), 0, lane),
            .space = address->space,
            .access = ACCESS_WRITE,
            .align = address->align,
            .lane = lane};
        struct range range;
        if (!reach_range(issue, &request, &range))
            continue;
        struct reach reach = {range.object, range.owner,    range.bytes,          range.set,
                              range.start,  lane_bit(lane), (uint32_t)range.size, true,
                              {{0}}};
        if (issue->worker->sanitizes)
            observe_lanes(issue, &reach, ACCESS_WRITE, NULL);
        if (!is_discard)
            memset(range.bytes, 0, range.size);
        if (range.set)
            memset(range.set, is_discard ? 0 : 0xff, range.size);
    }
}

struct behaviour access_behaviour(const struct decoded *decoded)
{
    enum action action = decoded->action;
    if (action == ACTION_load)
        return (struct behaviour){load, .prepare = prepare_access};
    if (action == ACTION_store ||
        (action == ACTION_store_async && !argument_of(decoded, ROLE_mbarrier)))
        return (struct behaviour){store, .prepare = prepare_access};
    return (struct behaviour){action == ACTION_store_bulk || action == ACTION_discard ? clear_range
                                                                                      : NULL,
                              .prepare = NULL};
}
