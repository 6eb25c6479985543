/* The memory that the visits of a trace touch. */
#ifndef PTXKIT_LINT_HAZARD_SITES_H
#define PTXKIT_LINT_HAZARD_SITES_H

#include "lint/hazard/hazard.h"

/* Who makes an access, which says what ends it. */
enum __attribute__((packed)) agent {
    AGENT_THREAD,
    AGENT_COPY,     /* cp.async: its group is awaited */
    AGENT_BULK_OUT, /* a bulk copy out of shared memory: likewise */
    AGENT_WGMMA,    /* likewise */
    AGENT_BULK_IN,  /* its mbarrier is awaited */
    AGENT_TCGEN05,  /* the mbarrier of a later commit is awaited */
    AGENT_OTHER,    /* it is an mbarrier, a tensor map or a hint */
    AGENT_COUNT,
};

/* An operand that names memory. */
struct site {
    const struct visit *visit;
    const struct quantity *address;
    const struct threads *threads; /* whose address counts */
    const struct symbol *variable; /* that the address is in, or null */
    struct span span;
    enum space named_space; /* by the instruction */
    enum space space;       /* that, or else the address's */
    enum access access;
    enum agent agent;
    enum role role;
    bool is_cluster_wide;   /* the instruction names .shared::cluster */
    bool is_descriptor;     /* the address is that of a matrix, from its descriptor */
    bool is_strong;         /* atomic, volatile or with a scope */
    bool is_from_arguments; /* it is in a called function, at a place that the call decides */
    uint32_t size;          /* in bytes; 0 if unknown */
    uint32_t least;         /* that it touches, for sure */
    uint32_t align;
};

/* In the order of their visits. */
struct sites {
    const struct site *items;
    uint32_t count;
    bool has_shared_write, has_noncoherent_load;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): this declares `site` */
#define EACH_SITE(site, sites)                                                                     \
    for (const struct site *site = (sites)->items, *site##_end = site + (sites)->count;            \
         site < site##_end; site++)
/* NOLINTEND(bugprone-macro-parentheses) */

const struct sites *function_sites(struct linter *linter);

/* For going through visits and sites together: the site at `*next`, if it is this visit's. */
static inline const struct site *next_site(const struct sites *sites, const struct visit *visit,
                                           uint32_t *next)
{
    return *next < sites->count && sites->items[*next].visit == visit ? &sites->items[(*next)++]
                                                                      : NULL;
}

/* In the shared memory of the thread's own block. */
static inline bool site_is_shared(const struct site *site)
{
    return site->space == SPACE_shared && !site->address->is_remote && site->agent != AGENT_OTHER;
}

/* Whether the distance between two addresses is known for any two threads. */
static inline bool are_comparable(const struct quantity *a, const struct quantity *b)
{
    return same_base(a, b) && a->term == b->term && !a->variance && !b->variance;
}

enum { MOST_ALIKE = 3 }; /* warnings of one default rule, for one variable in one function */

enum pairing { ANY_THREADS, OTHER_THREAD, OTHER_WARP };

/* Two threads that touch the byte at `offset` from the base, apart from any term. */
struct overlap {
    uint32_t first, second;
    int64_t offset;
};

/* A quick test for comparable addresses: their ranges do not meet, they are different fields of
 * the same records, or each thread keeps to a stretch of its own. */
static inline bool are_plainly_apart(const struct site *a, const struct site *b,
                                     enum pairing pairing)
{
    const struct table *first = a->address->known.table, *second = b->address->known.table;
    int64_t distance =
        (int64_t)((uint64_t)b->address->known.offset - (uint64_t)a->address->known.offset);
    if (distance >= (int64_t)a->least + (first ? first->high : 0) - (second ? second->low : 0) ||
        distance <= (int64_t)(first ? first->low : 0) - (second ? second->high : 0) - b->least)
        return true;
    unsigned zeros = fewer(first ? first->zeros : ALL_BITS, second ? second->zeros : ALL_BITS);
    uint64_t stride = UINT64_C(1) << fewer(zeros, 32);
    uint64_t rest = (uint64_t)distance & (stride - 1);
    if (rest >= a->least && rest + b->least <= stride)
        return true;
    return pairing && first && first == second && distance + b->least <= first->gap &&
           a->least - distance <= first->gap;
}

bool find_overlap(struct pool *pool, const struct site *first, const struct site *second,
                  enum pairing pairing, struct overlap *overlap);

/* The same among the threads that a launch is sure to have, as far as the code tells. */
bool find_sure_overlap(struct linter *linter, const struct site *first, const struct site *second,
                       enum pairing pairing, struct overlap *overlap);

/* Whether the reader makes the same store itself, as all do with a value that they share. */
bool reads_own_copy(const struct site *store, const struct site *load, uint32_t reader);

/* Which threads are unordered, if two places have the same epoch. */
enum pairing unordered_threads(const struct linter *linter, const struct presence *first,
                               const struct presence *second);

/* Unrolled code makes one mistake again and again. This is true for the first `most` findings of a
 * rule on the site's variable in this function, not counting those that a comment silences. */
bool is_among_first(struct linter *linter, const struct site *site, enum rule rule, uint32_t most);

/* "offset 16 of 'tile'" */
const char *site_place_text(struct linter *linter, const struct site *site, int64_t offset);

#endif
