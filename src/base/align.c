/* Myers's O(ND) algorithm in its linear-space form: search from both ends for a point on a
 * shortest path, and split the problem there. */
#include "base/align.h"

#include "base/map.h"

#include <stdbool.h>
#include <string.h>

/* A search gives up after this many edits each way, and splits where it got furthest. */
enum { WORK_BUDGET = 1 << 27, LEAST_DEPTH = 128, GREATEST_DEPTH = 4096, UNREACHED = -1 };

/* A sequence without the items that the other one lacks, which can never match. */
struct side {
    uint32_t *items, *origins;
    ptrdiff_t count;
    bool *is_matched; /* by index in the whole sequence */
};

struct point {
    ptrdiff_t x, y; /* in the old side and the new */
};

struct box {
    struct point begin, end;
};

/* A search from one corner of a box. On diagonal k = x - y it has got to x = reach[k]. */
struct search {
    const uint32_t *old, *new; /* the items at that corner */
    ptrdiff_t step;            /* 1 or -1 */
    ptrdiff_t width, height;
    ptrdiff_t *reach;
    struct point furthest;
};

struct aligner {
    struct side old, new;
    ptrdiff_t depth;
    ptrdiff_t *forward, *backward; /* the middles of two arrays of diagonals */
};

static struct side shared_items(struct job *job, struct sequence own, struct sequence other)
{
    struct map present = {.job = job};
    for (uint32_t i = 0; i < other.count; i++)
        *map_slot(&present, other.items[i]) = 1;
    struct side side = {.items = job_zalloc(job, own.count, sizeof *side.items),
                        .origins = job_zalloc(job, own.count, sizeof *side.origins),
                        .is_matched = job_zalloc(job, own.count, sizeof *side.is_matched)};
    for (uint32_t i = 0; i < own.count; i++) {
        if (map_get(&present, own.items[i])) {
            side.items[side.count] = own.items[i];
            side.origins[side.count++] = i;
        }
    }
    job_free(job, present.entries);
    return side;
}

static void free_side(struct job *job, const struct side *side)
{
    job_free(job, side->items);
    job_free(job, side->origins);
    job_free(job, side->is_matched);
}

/* Makes the search's `depth`th edit onto diagonal k, and follows the matches after it. */
static ptrdiff_t advance(struct search *search, ptrdiff_t depth, ptrdiff_t k)
{
    ptrdiff_t x = depth ? UNREACHED : 0;
    ptrdiff_t left = k > -depth ? search->reach[k - 1] : UNREACHED;
    ptrdiff_t above = k < depth ? search->reach[k + 1] : UNREACHED;
    if (left != UNREACHED && left < search->width)
        x = left + 1;
    if (above > x && above - k <= search->height)
        x = above;
    if (x != UNREACHED) {
        while (x < search->width && x - k < search->height &&
               search->old[x * search->step] == search->new[(x - k) * search->step])
            x++;
        if (2 * x - k > search->furthest.x + search->furthest.y)
            search->furthest = (struct point){x, x - k};
    }
    return search->reach[k] = x;
}

/* Deepens one search. True, with the point in its own terms, once it meets the other. */
static bool deepen(struct search *search, ptrdiff_t depth, const struct search *other,
                   ptrdiff_t other_depth, struct point *meeting)
{
    for (ptrdiff_t k = -depth; k <= depth; k += 2) {
        ptrdiff_t x = advance(search, depth, k);
        ptrdiff_t mirrored = search->width - search->height - k;
        if (x != UNREACHED && mirrored >= -other_depth && mirrored <= other_depth &&
            (mirrored + other_depth) % 2 == 0 && x + other->reach[mirrored] >= search->width) {
            *meeting = (struct point){x, x - k};
            return true;
        }
    }
    return false;
}

static struct point split_point(const struct aligner *aligner, struct box box)
{
    const uint32_t *old = aligner->old.items, *new = aligner->new.items;
    ptrdiff_t width = box.end.x - box.begin.x, height = box.end.y - box.begin.y;
    struct search forward = {
        old + box.begin.x, new + box.begin.y, 1, width, height, aligner->forward, {0, 0}};
    struct search backward = {
        old + box.end.x - 1, new + box.end.y - 1, -1, width, height, aligner->backward, {0, 0}};
    struct point at;
    for (ptrdiff_t depth = 0; depth <= aligner->depth; depth++) {
        if (deepen(&forward, depth, &backward, depth - 1, &at))
            return (struct point){box.begin.x + at.x, box.begin.y + at.y};
        if (deepen(&backward, depth, &forward, depth, &at))
            return (struct point){box.end.x - at.x, box.end.y - at.y};
    }
    /* Taking the longer way keeps the time linear: no long match is walked twice for nothing. */
    struct point ahead = forward.furthest, behind = backward.furthest;
    if (ahead.x + ahead.y >= behind.x + behind.y)
        return (struct point){box.begin.x + ahead.x, box.begin.y + ahead.y};
    return (struct point){box.end.x - behind.x, box.end.y - behind.y};
}

static bool try_match(const struct aligner *aligner, ptrdiff_t x, ptrdiff_t y)
{
    if (aligner->old.items[x] != aligner->new.items[y])
        return false;
    aligner->old.is_matched[aligner->old.origins[x]] = true;
    aligner->new.is_matched[aligner->new.origins[y]] = true;
    return true;
}

static bool is_flat(struct box box)
{
    return box.begin.x == box.end.x || box.begin.y == box.end.y;
}

static void match_all(struct job *job, const struct aligner *aligner)
{
    VECTOR(struct box) pending = {0};
    *VECTOR_PUSH(job, pending) = (struct box){{0, 0}, {aligner->old.count, aligner->new.count}};
    while (pending.count) {
        struct box box = pending.items[--pending.count];
        while (!is_flat(box) && try_match(aligner, box.begin.x, box.begin.y))
            box.begin = (struct point){box.begin.x + 1, box.begin.y + 1};
        while (!is_flat(box) && try_match(aligner, box.end.x - 1, box.end.y - 1))
            box.end = (struct point){box.end.x - 1, box.end.y - 1};
        if (is_flat(box))
            continue;
        struct point middle = split_point(aligner, box);
        *VECTOR_PUSH(job, pending) = (struct box){middle, box.end};
        *VECTOR_PUSH(job, pending) = (struct box){box.begin, middle};
    }
    job_free(job, pending.items);
}

static struct alignment collect_edits(struct job *job, const struct aligner *aligner,
                                      uint32_t old_count, uint32_t new_count)
{
    struct alignment alignment = {0};
    for (uint32_t x = 0, y = 0; x <= old_count; x++, y++) {
        struct edit edit = {.old_begin = x, .new_begin = y};
        while (x < old_count && !aligner->old.is_matched[x])
            x++;
        while (y < new_count && !aligner->new.is_matched[y])
            y++;
        edit.old_end = x;
        edit.new_end = y;
        if (x > edit.old_begin || y > edit.new_begin)
            *VECTOR_PUSH(job, alignment.edits) = edit;
    }
    return alignment;
}

static ptrdiff_t search_depth(ptrdiff_t items)
{
    ptrdiff_t depth = WORK_BUDGET / (items + 1);
    if (depth < LEAST_DEPTH)
        return LEAST_DEPTH;
    if (depth > GREATEST_DEPTH)
        depth = GREATEST_DEPTH;
    return depth < items ? depth : items;
}

struct alignment align_sequences(struct job *job, struct sequence old, struct sequence new)
{
    struct aligner aligner = {.old = shared_items(job, old, new),
                              .new = shared_items(job, new, old)};
    aligner.depth = search_depth(aligner.old.count + aligner.new.count);
    ptrdiff_t diagonals = 2 * aligner.depth + 1;
    ptrdiff_t *reaches = job_zalloc(job, 2 * (size_t)diagonals, sizeof *reaches);
    aligner.forward = reaches + aligner.depth;
    aligner.backward = aligner.forward + diagonals;

    match_all(job, &aligner);
    struct alignment alignment = collect_edits(job, &aligner, old.count, new.count);
    job_free(job, reaches);
    free_side(job, &aligner.old);
    free_side(job, &aligner.new);
    return alignment;
}

uint32_t hunk_end(const struct alignment *alignment, uint32_t first, uint32_t context)
{
    const struct edit *edits = alignment->edits.items;
    uint32_t end = first + 1;
    while (end < alignment->edits.count &&
           edits[end].old_begin - edits[end - 1].old_end <= 2 * (uint64_t)context)
        end++;
    return end;
}
