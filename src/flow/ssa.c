/* Finds the value of each read that has no write before it in its block.
 *
 * Compiler output is nearly in single assignment form already, so most such reads have one
 * definition, which dominates them. For each other register, phis may stand in the iterated
 * dominance frontier of its definitions, and are made only where a read needs one. */
#include "flow/build.h"

#include <stdlib.h>

/* A block that defines the register at hand, or may have a phi for it. */
struct site {
    uint32_t reg;        /* the rest is stale if this is another */
    uint32_t definition; /* the block's last, or 0 */
    uint32_t phi;        /* 0 until it is needed */
    bool may_have_phi;
};

/* From this number in the dominator tree's preorder, `block` is the nearest site above. */
struct reign {
    uint32_t from, block;
};

struct resolver {
    struct flow *flow;
    const struct dominators *tree;
    struct lists frontiers;
    size_t work, budget;
    uint32_t reg;
    struct site *sites; /* by block */
    uint64_t *found;    /* the sites: the preorder number above, the block below */
    uint32_t found_count;
    struct reign *reigns;
    uint32_t reign_count;
    uint32_t *stack;
};

static void settle(struct flow *flow, const struct exposed_read *read, uint32_t value)
{
    if (read->is_input)
        flow->inputs.items[read->slot] = value;
    else
        flow->uses.items[read->slot].value = value;
    flow->reads_unset |= value == UNSET;
}

static struct site *add_site(struct resolver *resolver, uint32_t block)
{
    struct site *site = &resolver->sites[block];
    if (site->reg != resolver->reg) {
        *site = (struct site){.reg = resolver->reg};
        resolver->found[resolver->found_count++] =
            (uint64_t)resolver->tree->enter[block] << 32 | block;
    }
    return site;
}

static void find_sites(struct resolver *resolver)
{
    const struct flow *flow = resolver->flow;
    resolver->found_count = 0;
    for (uint32_t at = flow->tracks.items[resolver->reg].last; at;) {
        const struct value *value = &flow->values.items[at];
        if (block_is_reachable(flow, value->block)) {
            struct site *site = add_site(resolver, value->block);
            site->definition = site->definition ? site->definition : at;
        }
        at = value->earlier;
    }
    for (uint32_t i = 0; i < resolver->found_count; i++) {
        struct list frontier = list_at(resolver->frontiers, (uint32_t)resolver->found[i]);
        for (uint32_t j = 0; j < frontier.count; j++)
            add_site(resolver, frontier.items[j])->may_have_phi = true;
        resolver->work += frontier.count;
    }
}

static int by_number(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Nearly every register has a handful of sites, where qsort's calls would be most of the cost. */
static void sort_sites(uint64_t *sites, uint32_t count)
{
    if (count > 32) {
        qsort(sites, count, sizeof *sites, by_number);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        uint64_t site = sites[i];
        uint32_t at = i;
        for (; at && sites[at - 1] > site; at--)
            sites[at] = sites[at - 1];
        sites[at] = site;
    }
}

static void find_reigns(struct resolver *resolver)
{
    const struct dominators *tree = resolver->tree;
    struct reign *reign = resolver->reigns;
    uint32_t *stack = resolver->stack, depth = 0;
    sort_sites(resolver->found, resolver->found_count);
    *reign++ = (struct reign){0, NO_INDEX};
    for (uint32_t i = 0; i <= resolver->found_count; i++) {
        bool is_end = i == resolver->found_count;
        uint32_t block = is_end ? NO_INDEX : (uint32_t)resolver->found[i];
        while (depth && (is_end || !dominates(tree, stack[depth - 1], block))) {
            uint32_t left = stack[--depth];
            *reign++ = (struct reign){tree->enter[left] + tree->size[left],
                                      depth ? stack[depth - 1] : NO_INDEX};
        }
        if (!is_end) {
            *reign++ = (struct reign){tree->enter[block], block};
            stack[depth++] = block;
        }
    }
    resolver->reign_count = (uint32_t)(reign - resolver->reigns);
}

/* Its inputs are filled in afterwards. */
static uint32_t phi_at(struct resolver *resolver, uint32_t block)
{
    struct flow *flow = resolver->flow;
    struct site *site = &resolver->sites[block];
    if (!site->phi) {
        site->phi = flow->values.count;
        *VECTOR_PUSH(flow->job, flow->values) = (struct value){
            .kind = VALUE_PHI, .reg = resolver->reg, .block = block, .step = NO_INDEX};
    }
    return site->phi;
}

static uint32_t value_on_leaving(struct resolver *resolver, uint32_t block)
{
    if (resolver->sites[block].reg != resolver->reg) {
        const struct reign *reign = resolver->reigns;
        uint32_t number = resolver->tree->enter[block];
        for (uint32_t count = resolver->reign_count; count > 1; count -= count / 2)
            reign += reign[count / 2].from <= number ? count / 2 : 0;
        block = reign->block;
        if (block == NO_INDEX)
            return UNSET;
    }
    uint32_t definition = resolver->sites[block].definition;
    return definition ? definition : phi_at(resolver, block);
}

static uint32_t value_on_entering(struct resolver *resolver, uint32_t block)
{
    const struct site *site = &resolver->sites[block];
    if (site->reg == resolver->reg && site->may_have_phi)
        return phi_at(resolver, block);
    return value_on_leaving(resolver, resolver->tree->parent[block]);
}

static void fill_phi(struct resolver *resolver, uint32_t phi)
{
    struct flow *flow = resolver->flow;
    struct list from = list_at(flow->graph.predecessors, flow->values.items[phi].block);
    flow->values.items[phi].first_input = flow->inputs.count;
    for (uint32_t i = 0; i < from.count; i++) {
        uint32_t input = block_is_reachable(flow, from.items[i])
                             ? value_on_leaving(resolver, from.items[i])
                             : phi;
        *VECTOR_PUSH(flow->job, flow->inputs) = input;
        flow->reads_unset |= input == UNSET;
    }
    resolver->work += from.count + sizeof(struct value) / sizeof(uint32_t);
}

static void resolve_register(struct resolver *resolver, uint32_t reg)
{
    struct flow *flow = resolver->flow;
    bool affordable = resolver->work < resolver->budget;
    uint32_t phi = flow->values.count;
    resolver->reg = reg;
    if (affordable) {
        find_sites(resolver);
        find_reigns(resolver);
    }
    for (uint32_t at = flow->tracks.items[reg].exposed; at; at = flow->exposed.items[at - 1].next) {
        const struct exposed_read *read = &flow->exposed.items[at - 1];
        settle(flow, read, affordable ? value_on_entering(resolver, read->block) : UNKNOWN);
    }
    for (; phi < flow->values.count; phi++)
        fill_phi(resolver, phi);
}

static void resolve_registers(struct flow *flow, struct list registers)
{
    struct arena *arena = &flow->arena;
    size_t blocks = flow->blocks.count;
    struct resolver resolver = {
        .flow = flow,
        .tree = &flow->dominators,
        .budget = flow_budget(flow),
        .sites = ARENA_ARRAY(arena, struct site, blocks),
        .found = arena_alloc(arena, blocks * sizeof(uint64_t)),
        .reigns = arena_alloc(arena, (2 * blocks + 1) * sizeof(struct reign)),
        .stack = arena_alloc(arena, blocks * sizeof(uint32_t)),
    };
    if (!find_frontiers(arena, &flow->graph, resolver.tree, resolver.budget, &resolver.frontiers))
        resolver.budget = 0;
    for (uint32_t i = 0; i < registers.count; i++)
        resolve_register(&resolver, registers.items[i]);
}

void resolve_exposed_reads(struct flow *flow)
{
    uint32_t *left = arena_alloc(&flow->arena, flow->tracks.count * sizeof *left), left_count = 0;
    flow->first_phi = flow->values.count;
    for (uint32_t i = 0; i < flow->exposed.count; i++) {
        struct exposed_read *read = &flow->exposed.items[i];
        struct track *track = &flow->tracks.items[read->reg];
        const struct value *last = &flow->values.items[track->last];
        if (!block_is_reachable(flow, read->block)) {
            settle(flow, read, UNKNOWN);
        } else if (!last->earlier && last->block != read->block &&
                   dominates(&flow->dominators, last->block, read->block)) {
            settle(flow, read, track->last); /* UNSET, too, stands in the entry block */
        } else {
            if (!track->exposed)
                left[left_count++] = read->reg;
            read->next = track->exposed;
            track->exposed = i + 1;
        }
    }
    if (left_count)
        resolve_registers(flow, (struct list){left, left_count});
}
