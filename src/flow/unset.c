#include "flow/unset.h"

enum { MAX_DEPTH = 48, MAX_TRIALS = 128, TRIAL_COST = 16 };

/* The search for one use. It goes back through the merges, collecting what each way implies. */
struct walk {
    struct unset_search *search;
    const struct flow *flow;
    const struct names *names;
    const struct clue *at_use;
    struct unset_path *path;
    unsigned trials_left;
};

struct place {
    uint32_t value;
    unsigned lanes; /* the parts of a vector or a .param variable that are still wanted */
    unsigned depth;
    bool has_looped, is_partial;
};

static const bool *find_maybe_unset(struct flow *flow)
{
    struct arena *arena = &flow->arena;
    struct edge *edges = arena_alloc(arena, flow->inputs.count * sizeof *edges);
    uint32_t edge_count = 0;
    for (uint32_t i = 0; i < flow->values.count; i++) {
        struct list inputs = value_inputs(flow, &flow->values.items[i]);
        for (uint32_t j = 0; j < inputs.count; j++)
            edges[edge_count++] = (struct edge){inputs.items[j], i};
    }
    struct lists merges = lists_from_edges(arena, flow->values.count, edges, edge_count);

    bool *marks = ARENA_ARRAY(arena, bool, flow->values.count);
    uint32_t *stack = arena_alloc(arena, flow->values.count * sizeof *stack), depth = 0;
    marks[stack[depth++] = UNSET] = true;
    while (depth) {
        struct list next = list_at(merges, stack[--depth]);
        for (uint32_t i = 0; i < next.count; i++)
            if (!marks[next.items[i]])
                marks[stack[depth++] = next.items[i]] = true;
    }
    return marks;
}

struct unset_search unset_search_for(struct flow *flow, const struct names *names)
{
    return (struct unset_search){flow, names, find_maybe_unset(flow), find_guarded_blocks(flow),
                                 flow_budget(flow)};
}

static unsigned element_lanes(const struct walk *walk, unsigned vector,
                              const struct operand *operand)
{
    static const char letters[] = "xyzwrgba";
    const char *letter = operand && operand->kind == OPERAND_NAME && operand->selector
                             ? strchr(letters, atom_at(walk->names, operand->selector)->text[1])
                             : NULL;
    return letter ? 1U << (letter - letters) % 4 : (1U << vector) - 1;
}

/* A .param variable is followed in units of its alignment, since padding is smaller than that. */
static unsigned unit_lanes(const struct symbol *symbol, const struct step *step,
                           const struct operand *operand)
{
    enum { MAX_UNITS = 16 };
    uint64_t unit = symbol->align ? symbol->align : 1;
    uint64_t count = (symbol->size + unit - 1) / unit;
    if (count < 2 || count > MAX_UNITS)
        return 1;
    const struct signature *signature = step->signature;
    if (!operand || operand->kind != OPERAND_ADDRESS || (uint64_t)operand->offset >= symbol->size)
        return (1U << count) - 1;
    uint64_t size =
        type_bits(signature->types[0]) / 8 * (signature->vector ? signature->vector : 1);
    uint64_t first = (uint64_t)operand->offset / unit,
             end = ((uint64_t)operand->offset + size + unit - 1) / unit;
    return (1U << (end < count ? end : count)) - (1U << first);
}

static unsigned lanes_of(const struct walk *walk, uint32_t reg, const struct step *step,
                         const struct operand *operand)
{
    if (reg == walk->flow->carry)
        return 1;
    const struct binding *binding = &walk->flow->function->bindings[reg];
    if (binding->kind == SYMBOL_VARIABLE)
        return unit_lanes(binding->symbol, step, operand);
    return binding->vector ? element_lanes(walk, binding->vector, operand) : 1;
}

static bool spend(struct walk *walk, size_t work)
{
    bool affordable = walk->trials_left && walk->search->work_left >= work;
    walk->search->work_left -= affordable ? work : 0;
    return affordable;
}

static bool is_possible(struct walk *walk, const struct clue *clues)
{
    if (!spend(walk, TRIAL_COST))
        return false;
    walk->trials_left--;
    return clues_can_hold(walk->flow, clues) == POSSIBLE;
}

static void record_path(const struct walk *walk, const struct clue *clues, struct place place)
{
    struct unset_path *path = walk->path;
    *path = (struct unset_path){.is_partial = place.is_partial};
    for (; clues != walk->at_use; clues = clues->later) {
        if (clues->kind != CLUE_PREDICATE)
            continue;
        if (path->turn_count == MAX_TURNS)
            memmove(path->turns, path->turns + 1, --path->turn_count * sizeof *path->turns);
        path->turns[path->turn_count++] = (struct turn){clues->step, clues->runs};
    }
}

static bool reaches_unset(struct walk *walk, struct place place, const struct clue *clues);

/* A path goes round a loop at most once, which is enough to leave it with its counter unknown. */
static bool reaches_unset_by_edge(struct walk *walk, struct place place, uint32_t block,
                                  uint32_t input, const struct clue *clues)
{
    const struct flow *flow = walk->flow;
    uint32_t from = list_at(flow->graph.predecessors, block).items[input];
    if (edge_goes_back(flow, from, block)) {
        if (place.has_looped)
            return false;
        place.has_looped = true;
    }
    struct clue room[MAX_CLUES];
    clues = edge_clues(flow, walk->search->guarded_blocks, block, input, room, clues);
    return is_possible(walk, clues) && reaches_unset(walk, place, clues);
}

static bool reaches_unset_by_phi(struct walk *walk, struct place place, const struct value *phi,
                                 const struct clue *clues)
{
    struct list inputs = value_inputs(walk->flow, phi);
    struct list from = list_at(walk->flow->graph.predecessors, phi->block);
    for (uint32_t i = 0; i < inputs.count && spend(walk, 1); i++) {
        place.value = inputs.items[i];
        if (walk->search->may_be_unset[place.value] &&
            block_is_reachable(walk->flow, from.items[i]) &&
            reaches_unset_by_edge(walk, place, phi->block, i, clues))
            return true;
    }
    return false;
}

static bool reaches_unset(struct walk *walk, struct place place, const struct clue *clues)
{
    if (place.value == UNSET) {
        record_path(walk, clues, place);
        return true;
    }
    if (!walk->search->may_be_unset[place.value] || ++place.depth > MAX_DEPTH)
        return false;
    const struct flow *flow = walk->flow;
    const struct value *value = &flow->values.items[place.value];
    if (value->kind == VALUE_PHI)
        return reaches_unset_by_phi(walk, place, value, clues);

    place.value = value_inputs(flow, value).items[1];
    if (value->kind == VALUE_PARTIAL) {
        unsigned written = place.lanes & lanes_of(walk, value->reg, &flow->steps.items[value->step],
                                                  value->operand);
        place.lanes &= ~written;
        place.is_partial |= written != 0;
        return place.lanes && reaches_unset(walk, place, clues);
    }
    struct clue skipped = guard_clue(flow, &flow->steps.items[value->step], false, clues);
    return is_possible(walk, &skipped) && reaches_unset(walk, place, &skipped);
}

bool find_unset_path(struct unset_search *search, const struct step *step, const struct use *use,
                     const struct clue *afterwards, struct unset_path *path)
{
    const struct flow *flow = search->flow;
    if (!search->may_be_unset[use->value])
        return false;
    struct clue room[MAX_CLUES];
    const struct clue *clues =
        use_clues(flow, search->guarded_blocks, step, use, ENTRY_BLOCK, room, afterwards);
    struct walk walk = {search, flow, search->names, clues, path, MAX_TRIALS};
    return reaches_unset(
        &walk,
        (struct place){.value = use->value, .lanes = lanes_of(&walk, use->reg, step, use->operand)},
        clues);
}
