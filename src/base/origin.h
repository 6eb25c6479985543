/* Where a piece of PTX came from: its function, and the source place that .loc gives it. The parser
 * records both, so they can be had for any offset for as long as the unit lasts. */
#ifndef PTXKIT_BASE_ORIGIN_H
#define PTXKIT_BASE_ORIGIN_H

#include "base/names.h"
#include "base/source.h"

struct unit;

struct source_place {
    const char *file;      /* null if the place is not known */
    uint32_t line, column; /* the column is 0 if the compiler gave none */
};

struct origin {
    const char *function; /* or null */
    struct source_place place;
    struct source_place inlined_at; /* the outermost call, if the code was inlined */
};

/* It fills caches in the unit, so only one thread may ask at a time. */
struct origin origin_at(struct unit *unit, uint32_t offset);

/* The numbers of a .loc. */
struct loc {
    uint32_t file, line, column;
};

/* Zero knows nothing. */
struct origins {
    VECTOR(struct origin_function) functions;
    VECTOR(struct origin_range) ranges;
    VECTOR(struct loc) callers; /* once resolved, the outermost ones */
    VECTOR(struct origin_file) files;
    bool is_resolved; /* the work that only a diagnostic needs is put off until one asks */
};

/* Each kind is recorded in the order of the text. `caller` may be null. */
void record_function(struct unit *unit, struct span span, struct name name);
void record_loc(struct unit *unit, uint32_t offset, struct loc loc, const struct loc *caller);
void record_file(struct unit *unit, uint32_t number, uint32_t quoted_path_atom);

void forget_origins(struct origins *origins);

#endif
