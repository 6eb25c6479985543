#include "run/tensor/wgmma_order.h"

#include "run/tensor/handlers.h"
#include "run/tensor/state.h"
#include "sem/matrix/product.h"

#include <string.h>

struct register_use {
    const struct step *wgmma; /* the last that had it */
    uint64_t group;           /* that operation's, from 1 */
    bool is_accumulator;
    const struct step *reader, *writer; /* the last other instructions */
    uint64_t read_after, written_after; /* so many fences */
};

/* Of the frame that had the last fence. Across calls ptxas runs each operation to its end. */
struct register_watch {
    const struct frame *frame;
    const struct routine *routine;
    struct register_use *uses; /* by binding */
    uint32_t capacity;
    uint64_t fences, ended_groups;
};

static struct register_watch *watch_of(const struct issue *issue)
{
    struct register_watch *watch = issue->warp->tensor->watch;
    return watch->frame == issue->frame && watch->routine == issue->step->routine ? watch : NULL;
}

static bool is_in_flight(const struct register_watch *watch, const struct register_use *use)
{
    return use->group > watch->ended_groups;
}

static void report_in_flight(const struct issue *issue, const struct register_use *use,
                             const char *verb)
{
    struct finding *finding = found(issue, RULE_WGMMA_IN_FLIGHT, issue->lanes, use->wgmma);
    if (!finding)
        return;
    uint64_t committed = issue->warp->tensor->wgmma.committed;
    say(finding, "%s %s %s of a wgmma.mma_async that is still in flight",
        lane_text(issue, first_lane(issue->lanes)), verb,
        use->is_accumulator ? "the accumulator" : "the A registers");
    note(finding, use->wgmma, "the operation starts here");
    if (use->group > committed)
        advise(finding, "put wgmma.commit_group and wgmma.wait_group 0 between them");
    else
        advise(finding, "put wgmma.wait_group %llu between them",
               (unsigned long long)(committed - use->group));
}

static void merge_use(struct register_use *merged, const struct register_use *use)
{
    if (use->group > merged->group) {
        merged->wgmma = use->wgmma;
        merged->group = use->group;
        merged->is_accumulator = use->is_accumulator;
    }
    if (use->written_after > merged->written_after) {
        merged->writer = use->writer;
        merged->written_after = use->written_after;
    }
}

/* Compilers copy, split, join and clear these registers wherever they like, and ptxas merges such a
 * move with its source. So a move passes the state on, unless it clears a register in flight. */
static bool follow_move(struct register_watch *watch, const struct decoded *decoded)
{
    if (decoded->action != ACTION_move)
        return false;
    struct register_use merged = {0};
    bool has_source = false;
    for (uint32_t i = 0; i < decoded->input_count; i++)
        if (decoded->inputs[i].kind == TERM_REGISTER) {
            merge_use(&merged, &watch->uses[decoded->inputs[i].binding]);
            has_source = true;
        }
    for (uint32_t i = 0; i < decoded->output_count; i++) {
        if (decoded->outputs[i].kind != TERM_REGISTER)
            continue;
        struct register_use *use = &watch->uses[decoded->outputs[i].binding];
        if (!has_source && is_in_flight(watch, use))
            return false;
        *use = merged;
    }
    return true;
}

static void watch_step(const struct issue *issue)
{
    const struct decoded *decoded = issue->step->decoded;
    struct register_watch *watch = watch_of(issue);
    if (!watch || !decoded || decoded->action == ACTION_wgmma || follow_move(watch, decoded))
        return;
    for (uint32_t i = 0; i < decoded->input_count; i++) {
        if (decoded->inputs[i].kind != TERM_REGISTER)
            continue;
        struct register_use *use = &watch->uses[decoded->inputs[i].binding];
        if (use->is_accumulator && is_in_flight(watch, use)) {
            report_in_flight(issue, use, "reads");
            watch->ended_groups = use->group;
        }
        use->reader = issue->step;
        use->read_after = watch->fences;
    }
    for (uint32_t i = 0; i < decoded->output_count; i++) {
        if (decoded->outputs[i].kind != TERM_REGISTER)
            continue;
        struct register_use *use = &watch->uses[decoded->outputs[i].binding];
        if (is_in_flight(watch, use)) {
            report_in_flight(issue, use, "overwrites");
            watch->ended_groups = use->group;
        }
        use->writer = issue->step;
        use->written_after = watch->fences;
    }
}

static void report_unfenced(const struct issue *issue, const struct step *access)
{
    struct finding *finding = found(issue, RULE_WGMMA_FENCE, issue->lanes, NULL);
    if (!finding)
        return;
    say(finding, "%s starts wgmma.mma_async with no wgmma.fence %s",
        lane_text(issue, first_lane(issue->lanes)),
        access ? "since its registers were last used" : "before it");
    if (access)
        note(finding, access, "this comes after the last fence");
    advise(finding, "put wgmma.fence.sync.aligned just before it");
}

static bool has_same_shape(const struct step *one, const struct step *other)
{
    if (one->decoded->signature == other->decoded->signature)
        return true;
    struct shape a = shape_of(one->decoded->signature), b = shape_of(other->decoded->signature);
    return a.n == b.n && a.k == b.k;
}

static void take_registers(const struct issue *issue, struct register_watch *watch, enum role role)
{
    const struct argument *argument = role_at(issue, role);
    bool is_accumulator = role == ROLE_accumulator;
    for (uint32_t i = 0; argument && i < argument->count; i++) {
        if (argument->terms[i].kind != TERM_REGISTER)
            continue;
        struct register_use *use = &watch->uses[argument->terms[i].binding];
        if (use->written_after == watch->fences)
            report_unfenced(issue, use->writer);
        else if (is_accumulator && use->read_after == watch->fences)
            report_unfenced(issue, use->reader);
        else if (is_in_flight(watch, use) &&
                 (use->is_accumulator != is_accumulator ||
                  (is_accumulator && !has_same_shape(use->wgmma, issue->step))))
            report_in_flight(issue, use, is_accumulator ? "overwrites" : "reads");
        *use = (struct register_use){.wgmma = issue->step,
                                     .group = issue->warp->tensor->wgmma.committed + 1,
                                     .is_accumulator = is_accumulator};
    }
}

static void fence(const struct issue *issue)
{
    struct tensor_warp *state = state_of_warp(issue);
    if (!state->watch)
        state->watch = cluster_alloc(issue, sizeof *state->watch);
    struct register_watch *watch = state->watch;
    if (!watch_of(issue)) {
        uint32_t count = issue->step->routine->function->binding_count;
        if (count > watch->capacity) {
            watch->uses = cluster_alloc(issue, count * sizeof *watch->uses);
            watch->capacity = count;
        }
        memset(watch->uses, 0, count * sizeof *watch->uses);
        watch->frame = issue->frame;
        watch->routine = issue->step->routine;
    }
    watch->fences++;
    issue->warp->watch = watch_step;
}

void start_wgmma(const struct issue *issue, struct moment moment)
{
    struct tensor_warp *state = state_of_warp(issue);
    state->wgmma.last = moment;
    if (!state->watch) {
        report_unfenced(issue, NULL);
        fence(issue);
    }
    struct register_watch *watch = watch_of(issue);
    if (watch) {
        take_registers(issue, watch, ROLE_a);
        take_registers(issue, watch, ROLE_accumulator);
    }
}

void perform_wgmma_fence(struct issue *issue)
{
    if (issue->worker->sanitizes)
        fence(issue);
}

void perform_wgmma_commit(struct issue *issue)
{
    if (issue->worker->sanitizes)
        commit_group(&state_of_warp(issue)->wgmma);
}

/* One warp's wait covers what the whole warpgroup reads: pipelines release a stage on that. */
void perform_wgmma_wait(struct issue *issue)
{
    if (!issue->worker->sanitizes)
        return;
    struct tensor_warp *state = state_of_warp(issue);
    uint64_t ended = ended_groups(&state->wgmma, role_at(issue, ROLE_groups)->terms->bits);
    struct moment end = end_of_groups(&state->wgmma, ended);
    if (end.time)
        learn(issue->warp, issue->lanes, end);
    if (state->watch && ended > state->watch->ended_groups)
        state->watch->ended_groups = ended;
}
