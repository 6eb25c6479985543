/* A clock is a tree over channel, block, warp and lane. A node's bound holds for all below it. */
#include "run/observe/clock.h"

#include "sem/lanes.h"

#include <string.h>

enum { DIGIT_BITS = 3, FAN_OUT = 1 << DIGIT_BITS, WARP_LEVELS = 2, MAX_LEVELS = 16 };

struct clock {
    uint32_t bound; /* events before this time are known */
    uint8_t width;  /* of `below`; or WARP_SIZE, for a leaf with a bound for each lane */
    bool is_lasting;
    const struct clock *moved_to;
    const struct clock *below[];
};

struct lasting_join {
    const struct clock *a, *b, *joined;
};

/* Room for the largest node. */
union draft {
    struct clock node;
    char bytes[sizeof(struct clock) + WARP_SIZE * sizeof(uint32_t)];
};

static bool is_leaf(const struct clock *node)
{
    return node->width == WARP_SIZE;
}

static size_t payload_size(const struct clock *node)
{
    return node->width * (is_leaf(node) ? sizeof(uint32_t) : sizeof(struct clock *));
}

static void get_bounds(const struct clock *leaf, uint32_t bounds[WARP_SIZE])
{
    if (leaf && is_leaf(leaf))
        memcpy(bounds, leaf->below, WARP_SIZE * sizeof *bounds);
    else
        memset(bounds, 0, WARP_SIZE * sizeof *bounds);
}

static const struct clock *child(const struct clock *node, unsigned digit)
{
    return node && node->width ? node->below[digit] : NULL;
}

void clocks_init(struct clocks *clocks, struct job *job, struct lasting_clocks *lasting,
                 uint64_t blocks)
{
    *clocks = (struct clocks){.young.job = job, .older.job = job, .lasting = lasting};
    lasting->arena.job = lasting->join_index.job = job;
    while ((blocks - 1) >> clocks->block_levels * DIGIT_BITS)
        clocks->block_levels++;
}

static unsigned find_path(const struct clocks *clocks, struct moment moment, uint8_t *digits)
{
    uint64_t key = (uint64_t)moment.block << WARP_LEVELS * DIGIT_BITS | moment.thread / WARP_SIZE;
    unsigned count = 0;
    digits[count++] = moment.channel;
    for (unsigned level = clocks->block_levels + WARP_LEVELS; level--;)
        digits[count++] = key >> level * DIGIT_BITS & (FAN_OUT - 1);
    return count;
}

/* The node of the moment's warp, and the highest bound above it or on it. */
static const struct clock *descend(const struct clocks *clocks, const struct clock *node,
                                   struct moment moment, uint32_t *bound)
{
    uint64_t key = (uint64_t)moment.block << WARP_LEVELS * DIGIT_BITS | moment.thread / WARP_SIZE;
    unsigned level = clocks->block_levels + WARP_LEVELS;
    *bound = 0;
    for (node = child(node, moment.channel); node;
         node = child(node, key >> --level * DIGIT_BITS & (FAN_OUT - 1))) {
        *bound = node->bound > *bound ? node->bound : *bound;
        if (!level)
            break;
    }
    return node;
}

void clock_raise_bounds(const struct clocks *clocks, const struct clock *clock,
                        struct moment moment, uint32_t *bounds)
{
    uint32_t bound, own[WARP_SIZE];
    get_bounds(descend(clocks, clock, moment, &bound), own);
    EACH_LANE (i) {
        uint32_t highest = own[i] > bound ? own[i] : bound;
        bounds[i] = highest > bounds[i] ? highest : bounds[i];
    }
}

bool clock_knows(const struct clocks *clocks, const struct clock *clock, struct moment moment)
{
    uint32_t bound, own = 0;
    const struct clock *leaf = descend(clocks, clock, moment, &bound);
    if (leaf && is_leaf(leaf))
        memcpy(&own, (const char *)leaf->below + moment.thread % WARP_SIZE * sizeof own,
               sizeof own);
    return moment.time < bound || moment.time < own;
}

static struct clock *copy_to(struct arena *arena, const struct clock *node)
{
    return arena_copy(arena, node, sizeof *node + payload_size(node));
}

static bool is_equal(const struct clock *a, const struct clock *b)
{
    return b && a->bound == b->bound && a->width == b->width &&
           !memcmp(a->below, b->below, payload_size(a));
}

/* Sharing is what keeps joins short, so an equal node is used again. */
static const struct clock *settle(struct clocks *clocks, const struct clock *draft,
                                  const struct clock *a, const struct clock *b)
{
    if (is_equal(draft, b) && (b->is_lasting || !is_equal(draft, a)))
        return b;
    if (is_equal(draft, a))
        return a;
    clocks->made++;
    return copy_to(&clocks->young, draft);
}

static const struct clock *join(struct clocks *clocks, const struct clock *a,
                                const struct clock *b);

static const struct clock *join_nodes(struct clocks *clocks, const struct clock *a,
                                      const struct clock *b)
{
    union draft draft;
    draft.node = (struct clock){a->bound > b->bound ? a->bound : b->bound,
                                a->width > b->width ? a->width : b->width, false, NULL};
    if (is_leaf(&draft.node)) {
        uint32_t mine[WARP_SIZE], theirs[WARP_SIZE];
        get_bounds(a, mine);
        get_bounds(b, theirs);
        EACH_LANE (i)
            mine[i] = theirs[i] > mine[i] ? theirs[i] : mine[i];
        memcpy(draft.node.below, mine, sizeof mine);
    } else {
        for (unsigned i = 0; i < draft.node.width; i++) {
            const struct clock *mine = child(a, i), *theirs = child(b, i);
            draft.node.below[i] = mine == theirs ? mine : join(clocks, mine, theirs);
        }
    }
    return settle(clocks, &draft.node, a, b);
}

/* Chains through different locations share no node, so block after block would join them whole. */
static const struct clock *join(struct clocks *clocks, const struct clock *a, const struct clock *b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    if (!a->is_lasting || !b->is_lasting || is_leaf(a) || is_leaf(b))
        return join_nodes(clocks, a, b);
    uint64_t key = (uintptr_t)a * UINT64_C(0x9e3779b97f4a7c15) ^ (uintptr_t)b;
    struct lasting_clocks *lasting = clocks->lasting;
    uint32_t index = map_get(&lasting->join_index, key);
    if (index && lasting->joins.items[index - 1].a == a && lasting->joins.items[index - 1].b == b)
        return lasting->joins.items[index - 1].joined;
    const struct clock *joined = clock_lasting(clocks, join_nodes(clocks, a, b));
    *VECTOR_PUSH(lasting->arena.job, lasting->joins) = (struct lasting_join){a, b, joined};
    *map_slot(&lasting->join_index, key) = lasting->joins.count;
    lasting->new_bytes += 2 * sizeof(struct lasting_join);
    return joined;
}

const struct clock *clock_join(struct clocks *clocks, const struct clock *a, const struct clock *b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    if (a != clocks->joined[0] || b != clocks->joined[1]) {
        clocks->joined[2] = join(clocks, a, b);
        clocks->joined[0] = a;
        clocks->joined[1] = b;
    }
    return clocks->joined[2];
}

/* The clock with `added` joined in at the end of a path. */
static const struct clock *graft(struct clocks *clocks, const struct clock *node,
                                 const uint8_t *digits, unsigned count, unsigned width,
                                 const struct clock *added)
{
    if (!count)
        return join(clocks, node, added);
    const struct clock *old = child(node, *digits);
    const struct clock *new = graft(clocks, old, digits + 1, count - 1, FAN_OUT, added);
    if (new == old)
        return node;
    union draft draft;
    draft.node = (struct clock){node ? node->bound : 0, (uint8_t)width, false, NULL};
    for (unsigned i = 0; i < width; i++)
        draft.node.below[i] = i == *digits ? new : child(node, i);
    return settle(clocks, &draft.node, NULL, NULL);
}

const struct clock *clock_with_lanes(struct clocks *clocks, const struct clock *clock,
                                     struct moment last, uint32_t lanes)
{
    union draft draft;
    draft.node = (struct clock){.bound = last.time + 1};
    if (lanes != ALL_LANES) {
        uint32_t bounds[WARP_SIZE];
        for (unsigned i = 0; i < WARP_SIZE; i++)
            bounds[i] = lanes >> i & 1 ? last.time + 1 : 0;
        draft.node = (struct clock){.width = WARP_SIZE};
        memcpy(draft.node.below, bounds, sizeof bounds);
    }
    uint8_t digits[MAX_LEVELS];
    return graft(clocks, clock, digits, find_path(clocks, last, digits), CHANNEL_COUNT,
                 settle(clocks, &draft.node, NULL, NULL));
}

const struct clock *clock_with_block(struct clocks *clocks, const struct clock *clock,
                                     struct moment last)
{
    uint8_t digits[MAX_LEVELS];
    return graft(clocks, clock, digits, find_path(clocks, last, digits) - WARP_LEVELS,
                 CHANNEL_COUNT,
                 settle(clocks, &(struct clock){.bound = last.time + 1}, NULL, NULL));
}

const struct clock *clock_fenced(struct clocks *clocks, const struct clock *clock)
{
    static const uint8_t fenced = CHANNEL_FENCED;
    return graft(clocks, NULL, &fenced, 1, CHANNEL_COUNT, child(clock, CHANNEL_THREAD));
}

const struct clock *clock_lasting(struct clocks *clocks, const struct clock *clock)
{
    if (!clock || clock->is_lasting)
        return clock;
    if (clock->moved_to)
        return clock->moved_to;
    struct clock *copy = copy_to(&clocks->lasting->arena, clock);
    clocks->lasting->new_bytes += sizeof *copy + payload_size(copy);
    copy->is_lasting = true;
    for (unsigned i = 0; !is_leaf(copy) && i < copy->width; i++)
        copy->below[i] = clock_lasting(clocks, copy->below[i]);
    return ((struct clock *)clock)->moved_to = copy;
}

void clocks_begin_collection(struct clocks *clocks)
{
    struct arena full = clocks->young;
    clocks->young = clocks->older;
    clocks->older = full;
    clocks->made = 0;
    memset(clocks->joined, 0, sizeof clocks->joined);
}

void clock_keep(struct clocks *clocks, const struct clock **clock)
{
    struct clock *old = (struct clock *)*clock;
    if (!old || old->is_lasting)
        return;
    if (!old->moved_to) {
        struct clock *copy = copy_to(&clocks->young, old);
        clocks->made++;
        for (unsigned i = 0; !is_leaf(copy) && i < copy->width; i++)
            clock_keep(clocks, &copy->below[i]);
        old->moved_to = copy;
    }
    *clock = old->moved_to;
}

void clocks_end_collection(struct clocks *clocks)
{
    arena_reset(&clocks->older);
}
