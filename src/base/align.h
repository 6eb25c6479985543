/* Sequence alignment, for diffs: which stretches of one sequence became which of another. */
#ifndef PTXKIT_BASE_ALIGN_H
#define PTXKIT_BASE_ALIGN_H

#include "base/vector.h"

/* Items match when they are equal, so intern anything larger first. */
struct sequence {
    const uint32_t *items;
    uint32_t count;
};

/* The old items from old_begin up to old_end give way to the new ones. One side may be empty. */
struct edit {
    uint32_t old_begin, old_end;
    uint32_t new_begin, new_end;
};

/* In order, with at least one matching item between two edits. */
struct alignment {
    VECTOR(struct edit) edits;
};

/* Time and space are linear. For that, the edits are the fewest possible only while they number
 * less than some hundreds in a huge sequence or some thousands in a small one; they are always
 * correct. The caller may job_free edits.items. */
struct alignment align_sequences(struct job *job, struct sequence old, struct sequence new);

/* The end of the run of edits from `first` on that share a hunk with `context` items around. */
uint32_t hunk_end(const struct alignment *alignment, uint32_t first, uint32_t context);

#endif
