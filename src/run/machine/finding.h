/* What a launch finds. One fault in many threads is one finding, with a count. */
#ifndef PTXKIT_RUN_MACHINE_FINDING_H
#define PTXKIT_RUN_MACHINE_FINDING_H

#include "run/machine/machine.h"

struct finding;

/* Counts `lanes` more threads under the rule, the issue's step and `other`, which may be null.
 * Gives the finding if it is new and is to be worded, and otherwise null, which the functions
 * below take and ignore. It is an error, unless the rule is one of -Wall's. Null with -w. */
struct finding *found(const struct issue *issue, enum rule rule, uint32_t lanes,
                      const struct step *other);

/* The same for one thread; but a finding is worded again for a case of a higher rank. */
struct finding *found_ranked(const struct issue *issue, enum rule rule, const struct step *other,
                             unsigned rank);

/* The same for a fault that no thread survives, with -w too. The lanes leave the issue and end,
 * and the launch ends as `end`. The handler should return. */
struct finding *fault_lanes(struct issue *issue, enum rule rule, uint32_t lanes,
                            enum launch_end end);

/* The same for threads that stand still, and stay. */
struct finding *hang(const struct issue *issue, enum rule rule);

void say(struct finding *finding, const char *format, ...) PRINTF_LIKE(2, 3);
void note(struct finding *finding, const struct step *where, const char *format, ...)
    PRINTF_LIKE(3, 4);
void note_at(struct finding *finding, struct unit *unit, struct span span, const char *format, ...)
    PRINTF_LIKE(4, 5);
void advise(struct finding *finding, const char *format, ...) PRINTF_LIKE(2, 3);

/* Stops the launch at something that is not modelled: "MNEMONIC is not supported: WHY". */
_Noreturn void refuse(const struct issue *issue, const char *why);

/* Whether to look for what the rule reports. */
bool is_looked_for(const struct worker *worker, enum rule rule);

/* For messages; the text lasts as long as the launch. "thread 5 of block (1,2,0)", "block 3", and
 * "threads 0-15, 32" for a mask of lanes from each warp. */
const char *thread_text(struct worker *worker, uint32_t block, uint32_t thread);
const char *lane_text(const struct issue *issue, unsigned lane);
const char *block_text(struct worker *worker, uint32_t block);
const char *threads_text(struct worker *worker, const uint32_t *masks, uint32_t warps);
const char *lanes_text(struct worker *worker, const struct warp *warp, uint32_t lanes);

static inline const char *mnemonic_of(const struct step *step)
{
    return step->decoded->signature->mnemonic;
}

/* Turns all the workers' findings into diagnostics. Gives the number of errors. */
uint32_t report_findings(struct launch *launch);

#endif
