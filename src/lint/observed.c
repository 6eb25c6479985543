#include "lint/observed.h"

#include "flow/solve.h"

bool writes_memory(const struct signature *signature)
{
    for (uint32_t i = 0; i < signature->operand_count; i++)
        if (signature->operands[i].kind == SPEC_ADDRESS &&
            signature->operands[i].access & ACCESS_WRITE)
            return true;
    return false;
}

/* A struct with no members is one undefined byte, which unoptimized code stores on the stack. */
static bool may_store_empty_struct(const struct flow *flow, const struct step *store)
{
    if (type_bits(store->signature->types[0]) != 8)
        return false;
    const struct value *base =
        &flow->values.items[value_read(flow, store, store->instruction->operands)];
    const struct signature *source =
        base->kind == VALUE_WRITE ? flow->steps.items[base->step].signature : NULL;
    return source && source->action == ACTION_to_generic && source->spaces[0] == SPACE_local;
}

/* A guard, an address, a store or a return. Compilers pass undefined arguments on purpose. */
static bool is_observed(const struct flow *flow, const struct step *step, const struct use *use)
{
    if (!use->operand)
        return step->signature->action == ACTION_return;
    if (use->operand == step->instruction->guard || use->operand->kind == OPERAND_ADDRESS)
        return true;
    if (step->signature->action == ACTION_store)
        return !step->write_count && !may_store_empty_struct(flow, step);
    if (step->signature->action == ACTION_call)
        return use->operand == callee_operand(step->instruction);
    return !step->write_count || writes_memory(step->signature);
}

bool is_filler(const struct step *step, const struct use *use)
{
    const struct operand *operands = step->instruction->operands;
    switch (step->signature->action) {
    case ACTION_select:
    case ACTION_select_by_sign:
        return use->operand != &operands[3] && use->reg == operands[0].binding;
    case ACTION_permute:
    case ACTION_shf:
        return use->operand == &operands[1] || use->operand == &operands[2];
    case ACTION_bfi:
        return use->operand == &operands[2];
    case ACTION_shuffle:
        return use->operand == &operands[1];
    case ACTION_call:
        return use->operand != callee_operand(step->instruction);
    default:
        return false;
    }
}

static bool is_among(const struct operand *operand, const struct operand *vector)
{
    return operand_has_items(vector) && operand >= vector->items &&
           operand < vector->items + vector->count;
}

/* False where an instruction may well drop the operand: a filler, a part that is packed with
 * others, a choice that is not taken, rows of a matrix, the byte of an empty struct. */
static bool shapes_result(const struct step *step, const struct use *use)
{
    const struct operand *operands = step->instruction->operands;
    switch (step->signature->action) {
    case ACTION_move:
        return operands[1].kind != OPERAND_VECTOR;
    case ACTION_select:
    case ACTION_select_by_sign:
        return use->operand != &operands[1] && use->operand != &operands[2];
    case ACTION_mma:
    case ACTION_wmma_mma:
        return !is_among(use->operand, &operands[1]) && !is_among(use->operand, &operands[2]);
    case ACTION_store:
        return type_bits(step->signature->types[0]) != 8;
    default:
        return !is_filler(step, use);
    }
}

static void *find_observed_values(struct linter *linter)
{
    struct flow *flow = linter->flow;
    bool *marks = ARENA_ARRAY(&flow->arena, bool, flow->values.count);
    for (const struct step *step = flow->steps.items; step < flow->steps.items + flow->steps.count;
         step++) {
        const struct use *uses = step_uses(flow, step);
        for (uint32_t i = 0; i < step_use_count(step); i++)
            marks[uses[i].value] |= is_observed(flow, step, &uses[i]);
    }
    mark_sources(flow, marks, shapes_result);
    return marks;
}

bool use_matters(struct linter *linter, const struct step *step, const struct use *use)
{
    if (is_observed(linter->flow, step, use))
        return true;
    if (!shapes_result(step, use))
        return false;
    const bool *observed = function_fact(linter, find_observed_values);
    return memchr(observed + step->first_write, true, step->write_count);
}

enum { MAX_DEPTH = 32, MAX_VISITS = 256, MAX_QUESTIONS = 16 };

/* Follows what is computed from one suspect use, collecting the guards on the way. */
struct pursuit {
    struct linter *linter;
    struct flow *flow;
    struct unset_search *search;
    const struct step *step;
    const struct use *use;
    struct unset_path *path;
    const struct step *observer;
    unsigned depth, visits_left, questions_left;
};

static bool may_visit(struct pursuit *pursuit)
{
    if (!pursuit->visits_left || !pursuit->questions_left || !pursuit->search->work_left)
        return false;
    pursuit->visits_left--;
    pursuit->search->work_left--;
    return true;
}

static bool is_unset_given(struct pursuit *pursuit, const struct clue *clues)
{
    if (!pursuit->questions_left)
        return false;
    pursuit->questions_left--;
    return find_unset_path(pursuit->search, pursuit->step, pursuit->use, clues, pursuit->path);
}

/* Stops following a value, and takes it that no later guard keeps it from where it goes. */
static bool conclude(struct pursuit *pursuit, uint32_t value, const struct clue *clues)
{
    const bool *observed = function_fact(pursuit->linter, find_observed_values);
    if (!observed[value] || !is_unset_given(pursuit, clues))
        return false;
    pursuit->observer = pursuit->step;
    return true;
}

static bool pursue_value(struct pursuit *pursuit, uint32_t value, const struct clue *clues);

static bool pursue_use(struct pursuit *pursuit, const struct step *step, const struct use *use,
                       const struct clue *clues)
{
    struct clue room[MAX_CLUES];
    if (step->signature->action != ACTION_call && is_filler(step, use))
        return false;
    if (use != pursuit->use)
        clues = use_clues(pursuit->flow, pursuit->search->guarded_blocks, step, use,
                          pursuit->flow->values.items[use->value].block, room, clues);
    if (is_observed(pursuit->flow, step, use) || step->signature->action == ACTION_call) {
        if (!is_unset_given(pursuit, clues))
            return false;
        pursuit->observer = step;
        return true;
    }
    for (uint32_t i = 0; i < step->write_count && may_visit(pursuit); i++)
        if (pursue_value(pursuit, step->first_write + i, clues))
            return true;
    return false;
}

/* What is known of this trip round a loop says nothing of the next, so a back edge ends it. */
static bool pursue_input(struct pursuit *pursuit, uint32_t number, uint32_t input,
                         const struct clue *clues)
{
    const struct flow *flow = pursuit->flow;
    const struct value *merge = &flow->values.items[number];
    struct clue room[MAX_CLUES];
    if (merge->kind == VALUE_PHI) {
        uint32_t from = list_at(flow->graph.predecessors, merge->block).items[input];
        if (edge_goes_back(flow, from, merge->block))
            return conclude(pursuit, number, clues);
        clues = edge_clues(flow, pursuit->search->guarded_blocks, merge->block, input, room, clues);
    } else if (merge->kind == VALUE_GUARDED && input == 1) {
        room[0] = guard_clue(flow, &flow->steps.items[merge->step], false, clues);
        clues = room;
    }
    return pursue_value(pursuit, number, clues);
}

static bool pursue_user(struct pursuit *pursuit, uint32_t value, uint32_t user,
                        const struct clue *clues)
{
    const struct flow *flow = pursuit->flow;
    if (user < flow->steps.count) {
        const struct step *step = &flow->steps.items[user];
        const struct use *uses = step_uses(flow, step);
        for (uint32_t i = 0; i < step_use_count(step) && may_visit(pursuit); i++)
            if (uses[i].value == value && pursue_use(pursuit, step, &uses[i], clues))
                return true;
        return false;
    }
    uint32_t merge = user - flow->steps.count;
    struct list inputs = value_inputs(flow, &flow->values.items[merge]);
    for (uint32_t i = 0; i < inputs.count && may_visit(pursuit); i++)
        if (inputs.items[i] == value && pursue_input(pursuit, merge, i, clues))
            return true;
    return false;
}

static bool pursue_value(struct pursuit *pursuit, uint32_t value, const struct clue *clues)
{
    if (pursuit->depth == MAX_DEPTH)
        return conclude(pursuit, value, clues);
    struct list users = value_users(pursuit->flow, value);
    bool found = false;
    pursuit->depth++;
    for (uint32_t i = 0; !found && i < users.count && may_visit(pursuit); i++)
        found = pursue_user(pursuit, value, users.items[i], clues);
    pursuit->depth--;
    return found;
}

const struct step *find_harmful_path(struct linter *linter, const struct step *step,
                                     const struct use *use, struct unset_path *path)
{
    struct pursuit pursuit = {.linter = linter,
                              .flow = linter->flow,
                              .search = shared_unset_search(linter),
                              .step = step,
                              .use = use,
                              .path = path,
                              .visits_left = MAX_VISITS,
                              .questions_left = MAX_QUESTIONS};
    if (is_observed(linter->flow, step, use) || is_unset_given(&pursuit, NULL))
        pursue_use(&pursuit, step, use, NULL);
    return pursuit.observer;
}
