#include "run/observe/unset.h"

#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/machine/worker.h"

uint32_t unset_bits_of(const struct frame *frame, uint32_t slot, unsigned lane)
{
    if (!(frame->unset[slot] & lane_bit(lane)))
        return 0;
    return frame->partly_unset[slot] & lane_bit(lane) ? frame->unset_bits[slot].lane[lane]
                                                      : UINT32_MAX;
}

void get_unset_bits(const struct frame *frame, uint32_t slot, struct lanes *bits)
{
    uint32_t unset = frame->unset[slot];
    EACH_LANE (i)
        bits->lane[i] = spread_bit(unset, i);
    EACH_LANE_OF (lane, unset & frame->partly_unset[slot])
        bits->lane[lane] = frame->unset_bits[slot].lane[lane];
}

struct unset_origin origin_of(const struct frame *frame, uint32_t slot)
{
    struct unset_origin origin = frame->origins[slot];
    if (!origin.step && !origin.routine)
        origin = (struct unset_origin){.routine = frame->routine, .slot = slot};
    return origin;
}

uint32_t unset_lanes(const struct issue *issue, const struct argument *argument,
                     struct unset_origin *origin)
{
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < argument->count; i++) {
        uint32_t first = slots_of(issue->step, argument)->terms[i];
        for (uint32_t slot = first; slot < first + words_of(argument->terms[i].type); slot++) {
            if (!lanes && issue->frame->unset[slot] & issue->lanes)
                *origin = origin_of(issue->frame, slot);
            lanes |= issue->frame->unset[slot] & issue->lanes;
        }
    }
    return lanes;
}

void mark_unset(const struct issue *issue, uint32_t slot, uint32_t lanes,
                struct unset_origin origin)
{
    struct frame *frame = issue->frame;
    if (!lanes)
        return;
    frame->unset[slot] |= lanes;
    frame->partly_unset[slot] &= ~lanes;
    frame->origins[slot] = origin;
}

void mark_unset_bits(const struct issue *issue, uint32_t slot, const struct lanes *bits,
                     struct unset_origin origin)
{
    struct frame *frame = issue->frame;
    uint32_t lanes = lanes_other_than(bits, 0) & issue->lanes;
    uint32_t partly = lanes & lanes_other_than(bits, UINT32_MAX);
    frame->unset[slot] &= ~issue->lanes;
    mark_unset(issue, slot, lanes, origin);
    if (!partly)
        return;
    if (!frame->unset_bits)
        frame->unset_bits = worker_alloc(issue->worker, frame->routine->slot_count * sizeof *bits);
    frame->partly_unset[slot] |= partly;
    blend_lanes(&frame->unset_bits[slot], bits, partly);
}

static void report_register(const struct issue *issue, uint32_t lanes, struct unset_origin origin,
                            const char *use)
{
    const struct routine *routine = origin.routine;
    uint32_t index =
        origin.slot < routine->register_slots ? routine->slot_bindings[origin.slot] : 0;
    const struct binding *binding = &routine->function->bindings[index];
    struct finding *finding = found(issue,
                                    !index                       ? RULE_UNDEFINED_CARRY
                                    : binding->type == TYPE_pred ? RULE_UNDEFINED_PREDICATE
                                                                 : RULE_UNDEFINED_REGISTER,
                                    lanes, NULL);
    if (!finding)
        return;
    struct arena *arena = &issue->worker->arena;
    const char *name = "the carry flag";
    if (index) {
        struct name own = binding->symbol->name;
        struct buffer text = {.job = &issue->worker->job};
        name_append(&routine->unit->names, own, &text);
        if (binding->member != NO_INDEX)
            buffer_decimal(&text, binding->member);
        name = arena_printf(arena, "'%s'", buffer_string(&text));
    }
    say(finding, "in %s, a value that comes from %s, which nothing had set, %s",
        lane_text(issue, first_lane(lanes)), name, use);
    if (index)
        note_at(finding, routine->unit, binding->symbol->span, "%s is declared here, in '%s'", name,
                routine->name);
    advise(finding, "give %s a value on every path that this thread can take", name);
}

void report_unset(const struct issue *issue, uint32_t lanes, struct unset_origin origin,
                  const char *use)
{
    if (!origin.step) {
        if (origin.routine)
            report_register(issue, lanes, origin, use);
        return;
    }
    bool is_shuffled = origin.step->decoded->action == ACTION_shuffle;
    struct finding *finding =
        found(issue, is_shuffled ? RULE_MEMBER_MASK : RULE_UNSET_MEMORY, lanes, origin.step);
    if (!finding)
        return;
    const char *source =
        is_shuffled ? "a lane that took no part in a shuffle"
        : origin.object
            ? arena_printf(&issue->worker->arena, "%s, where nothing had been set", origin.object)
            : "memory where nothing had been set";
    say(finding, "in %s, a value from %s%s %s", lane_text(issue, first_lane(lanes)), source,
        is_shuffled ? "" : ",", use);
    if (origin.step != issue->step)
        note(finding, origin.step, "it was read here");
    if (origin.step == issue->step || !is_shuffled)
        advise(finding, "write that memory first, or keep the thread from reading it");
}

void require_set(const struct issue *issue, uint32_t slot, uint32_t words, uint32_t lanes,
                 uint32_t bits, const char *use)
{
    struct frame *frame = issue->frame;
    uint32_t reported = 0;
    for (uint32_t end = slot + words; slot < end; slot++) {
        uint32_t unset = 0;
        EACH_LANE_OF (lane, frame->unset[slot] & lanes)
            unset |= unset_bits_of(frame, slot, lane) & bits ? lane_bit(lane) : 0;
        if (unset & ~reported)
            report_unset(issue, unset & ~reported, origin_of(frame, slot), use);
        reported |= unset;
        frame->unset[slot] &= ~unset;
    }
}

void report_unset_address(const struct issue *issue, const struct slots *slots)
{
    require_set(issue, slots->terms[0], slots->is_narrow ? 1 : 2, issue->lanes, UINT32_MAX,
                USE_ADDRESS);
}

uint32_t observe_unset_guard(struct issue *issue, uint32_t lanes, uint32_t active)
{
    const struct step *step = issue->step;
    if (step->kind > STEP_COMPUTE_TEMP) {
        if (!step->is_value)
            require_set(issue, step->guard, 1, lanes, 1,
                        step->kind == STEP_BRANCH ? "decides a branch" : "decides a guard");
        return active;
    }
    uint32_t unset = issue->frame->unset[step->guard] & lanes;
    struct unset_origin origin = origin_of(issue->frame, step->guard);
    origin.is_computed = true;
    for (unsigned i = 0; i < step->output_count; i++)
        for (unsigned word = 0; word < step->out_words[i]; word++)
            mark_unset(issue, step->out[i] + word, unset, origin);
    return active & ~unset;
}
