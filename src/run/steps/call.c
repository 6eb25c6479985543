#include "run/steps/call.h"

#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/machine/registers.h"
#include "run/machine/worker.h"
#include "run/observe/unset.h"
#include "run/steps/behaviours.h"
#include "run/steps/values.h"

static uint32_t size_of(const struct passed_value *value)
{
    return value->size ? value->size : 4 * MAX_WORDS;
}

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

uint64_t read_passed(const struct issue *issue, const struct passed_value *value, unsigned lane)
{
    uint64_t bits = 0;
    if (value->local == NO_INDEX)
        return size_of(value) > 4 ? lane64(slot_at(issue, value->slot), lane)
                                  : slot_at(issue, value->slot)->lane[lane];
    const struct object *local = &issue->frame->locals[value->local];
    memcpy(&bits, local->bytes + lane * local->stride, least(value->size, sizeof bits));
    return bits;
}

void write_passed(const struct issue *issue, const struct passed_value *value, unsigned lane,
                  uint64_t bits)
{
    struct issue one = *issue;
    one.lanes = lane_bit(lane);
    if (value->local == NO_INDEX) {
        fill_slots(&one, value->slot, size_of(value) / 4, bits);
        return;
    }
    const struct object *local = &issue->frame->locals[value->local];
    memcpy(local->bytes + lane * local->stride, &bits, least(value->size, sizeof bits));
    if (local->set)
        memset(local->set + lane * local->stride, 0xff, least(value->size, sizeof bits));
}

/* One word on its way between frames. */
struct word_in_transit {
    struct lanes value, unset;
    struct unset_origin origin;
};

static void take_word(const struct issue *from, const struct passed_value *value, uint32_t at,
                      uint32_t bytes, struct word_in_transit *word)
{
    if (value->local == NO_INDEX) {
        word->value = *slot_at(from, value->slot + at / 4);
        if (from->frame->unset) {
            get_unset_bits(from->frame, value->slot + at / 4, &word->unset);
            word->origin = origin_of(from->frame, value->slot + at / 4);
        }
        return;
    }
    const struct object *local = &from->frame->locals[value->local];
    *word = (struct word_in_transit){.origin = {.step = from->step, .object = local->name}};
    EACH_LANE_OF (lane, from->lanes) {
        uint32_t set = UINT32_MAX;
        memcpy(&word->value.lane[lane], local->bytes + lane * local->stride + at, bytes);
        if (local->set)
            memcpy(&set, local->set + lane * local->stride + at, bytes);
        word->unset.lane[lane] = ~set;
    }
}

static void put_word(const struct issue *to, const struct passed_value *value, uint32_t at,
                     uint32_t bytes, const struct word_in_transit *word)
{
    if (value->local == NO_INDEX) {
        write_slot(to, value->slot + at / 4, &word->value);
        if (to->frame->unset)
            mark_unset_bits(to, value->slot + at / 4, &word->unset, word->origin);
        return;
    }
    const struct object *local = &to->frame->locals[value->local];
    EACH_LANE_OF (lane, to->lanes) {
        memcpy(local->bytes + lane * local->stride + at, &word->value.lane[lane], bytes);
        if (local->set)
            memcpy(local->set + lane * local->stride + at, &(uint32_t){~word->unset.lane[lane]},
                   bytes);
    }
}

static void pass_value(const struct issue *from, const struct passed_value *source,
                       const struct issue *to, const struct passed_value *target)
{
    uint32_t size = least(size_of(source), size_of(target));
    if (source->local != NO_INDEX && target->local != NO_INDEX) {
        const struct object *a = &from->frame->locals[source->local],
                            *b = &to->frame->locals[target->local];
        EACH_LANE_OF (lane, from->lanes) {
            memcpy(b->bytes + lane * b->stride, a->bytes + lane * a->stride, size);
            if (a->set)
                memcpy(b->set + lane * b->stride, a->set + lane * a->stride, size);
        }
        return;
    }
    for (uint32_t at = 0; at < size; at += 4) {
        struct word_in_transit word;
        take_word(from, source, at, least(size - at, 4), &word);
        put_word(to, target, at, least(size - at, 4), &word);
    }
}

static void pass(const struct issue *from, struct passed_values sources, struct frame *frame,
                 struct passed_values places)
{
    struct issue to = *from;
    to.frame = frame;
    for (uint32_t i = 0; i < sources.count && i < places.count; i++)
        pass_value(from, &sources.items[i], &to, &places.items[i]);
}

static bool fit(struct passed_values given, struct passed_values taken)
{
    for (uint32_t i = 0; i < given.count && i < taken.count; i++)
        if (given.items[i].size && (given.items[i].size + 3) / 4 != (taken.items[i].size + 3) / 4)
            return false;
    return given.count == taken.count;
}

static void check_prototype(const struct issue *issue, const struct routine *callee)
{
    const struct call_plan *plan = issue->step->plan;
    if (fit(plan->arguments, callee->parameters) &&
        (!plan->results.count || fit(plan->results, callee->results)))
        return;
    struct finding *finding = found(issue, RULE_PROTOTYPE_MISMATCH, issue->lanes, NULL);
    if (finding)
        say(finding, "%s calls '%s', whose parameters or results are not those of this call",
            lane_text(issue, first_lane(issue->lanes)), callee->name);
    note_at(finding, callee->unit, callee->function->name_span, "it is defined here");
}

static void enter(struct issue *issue, const struct routine *callee)
{
    struct worker *worker = issue->worker;
    const struct call_plan *plan = issue->step->plan;
    if (callee->builtin) {
        call_builtin(issue, callee);
        if (issue->lanes)
            park(issue->warp, issue->frame, issue->step + 1, issue->lanes, STRAND_READY);
        return;
    }
    if (!callee->function->has_body || callee->function->is_kernel)
        refuse(issue,
               arena_printf(&worker->arena, "no file defines the function '%s'", callee->name));
    for (uint32_t i = 0; i < callee->parameters.count; i++)
        if (!callee->parameters.items[i].size)
            refuse(issue, "the function has a parameter without a size");
    if (issue->frame->depth >= worker->launch->limits.depth)
        job_abort(&worker->job, JOB_LIMIT,
                  "calls of '%.80s' are nested more than %u deep; --max-depth raises the limit",
                  callee->name, issue->frame->depth);
    if (worker->sanitizes &&
        (!plan->callee || plan->callee->module != issue->step->routine->module))
        check_prototype(issue, callee);
    struct frame *frame = new_frame(worker, callee, issue->frame, issue->lanes);
    frame->call = issue->step;
    pass(issue, plan->arguments, frame, callee->parameters);
    park(issue->warp, frame, callee->steps, issue->lanes, STRAND_READY);
}

static const struct routine *routine_at(const struct launch *launch, uint64_t address)
{
    uint64_t index = (address - CODE_FIRST) / CODE_STRIDE;
    if (address % CODE_STRIDE || index >= launch->program->routines.count ||
        launch->layout->first_sites[index] == NO_INDEX)
        return NULL;
    return launch->program->routines.items[index];
}

static void call(struct issue *issue)
{
    const struct call_plan *plan = issue->step->plan;
    if (plan->callee) {
        enter(issue, plan->callee);
        return;
    }
    const struct argument *pointer = role_at(issue, ROLE_callee);
    const struct lanes *words = term_at(issue, pointer, 0);
    for (uint32_t rest = issue->lanes; rest;) {
        unsigned lane = first_lane(rest);
        uint64_t address = steering_value(issue, pointer, 0, lane);
        struct issue part = *issue;
        part.faulted = 0;
        part.lanes = rest & ~lanes_other_than(words, words->lane[lane]);
        if (words_of(pointer->terms->type) > 1)
            part.lanes &= ~lanes_other_than(words + 1, words[1].lane[lane]);
        rest &= ~part.lanes;
        const struct routine *callee = routine_at(issue->worker->launch, address);
        struct finding *finding =
            callee ? NULL : fault_lanes(&part, RULE_BAD_JUMP, part.lanes, LAUNCH_ILLEGAL);
        if (finding)
            say(finding, "%s calls the address 0x%llx, where there is no function",
                lane_text(issue, lane), (unsigned long long)address);
        if (callee)
            enter(&part, callee);
        issue->faulted |= part.faulted;
    }
}

void return_from_call(struct issue *issue)
{
    struct frame *frame = issue->frame;
    if (!frame->caller) {
        end_lanes(issue);
        return;
    }
    const struct call_plan *plan = frame->call->plan;
    struct issue returning = *issue;
    returning.step = frame->call;
    pass(&returning, frame->routine->results, frame->caller, plan->results);
    park(issue->warp, frame->caller, frame->call + 1, issue->lanes, STRAND_READY);
    leave_frame(issue->worker, frame, issue->lanes);
}

struct behaviour call_behaviour(const struct decoded *decoded)
{
    if (decoded->action != ACTION_call && decoded->action != ACTION_return)
        return (struct behaviour){0};
    return (struct behaviour){decoded->action == ACTION_call ? call : return_from_call,
                              .moves_lanes = true};
}
