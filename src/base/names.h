/* Text interned per file, so that threads share nothing. */
#ifndef PTXKIT_BASE_NAMES_H
#define PTXKIT_BASE_NAMES_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/vector.h"

#include <stdbool.h>

/* An atom numbers one distinct text, densely from 1. Atom 0 is "no text". */
struct atom {
    const char *text; /* ends with a NUL */
    uint32_t length;
    uint32_t hash;
};

struct names {
    struct arena arena;
    VECTOR(struct atom) atoms;
    uint32_t *buckets;
    uint32_t bucket_count;
};

#define NO_INDEX UINT32_MAX

/* An identifier, split so that %r1 to %r99999 share one atom. The spelling is the stem and then
 * the index in decimal: leading zeros stay in the stem, as do digits too many for an index. */
struct name {
    uint32_t stem; /* an atom; 0 where there is no name */
    uint32_t index;
};

void names_init(struct names *names, struct job *job);
uint32_t intern(struct names *names, const char *text, size_t length);
struct name name_from_text(struct names *names, const char *text, size_t length);

static inline const struct atom *atom_at(const struct names *names, uint32_t atom)
{
    return &names->atoms.items[atom];
}

static inline uint64_t name_key(struct name name)
{
    return (uint64_t)name.stem << 32 | name.index;
}

static inline bool name_equal(struct name a, struct name b)
{
    return a.stem == b.stem && a.index == b.index;
}

void name_append(const struct names *names, struct name name, struct buffer *out);

/* The spelling, for messages: it takes memory until the job ends. */
const char *name_text(struct names *names, struct name name);

#endif
