/* mbarriers, and the asynchronous operations that end on one. */
#ifndef PTXKIT_RUN_STEPS_MBARRIER_H
#define PTXKIT_RUN_STEPS_MBARRIER_H

#include "run/observe/observe.h"

struct mbarrier;

/* The one at an address in .shared::cluster, or at a generic one for SPACE_NONE, where a shared
 * offset serves tcgen05.commit too. Null if the lane faulted. */
struct mbarrier *mbarrier_at(struct issue *issue, uint64_t address, enum space space,
                             unsigned lane);

/* begin_async for a copy that will end on this mbarrier. */
struct async begin_copy_to(const struct issue *issue, struct mbarrier *mbarrier, unsigned lane);

/* What an operation does to an mbarrier when it ends, which is when a wait needs it to. */
struct completion {
    uint32_t bytes, arrivals;
    /* What a wait then learns. With -w only the channel and the thread matter: in one line of
     * CHANNEL_TCGEN or CHANNEL_COPY, completions come in order. */
    struct moment moment;
    const struct clock *knows; /* and this, or null */
};

void complete_later(const struct issue *issue, struct mbarrier *mbarrier, unsigned lane,
                    const struct completion *completion);

/* For the report of a hang: what the mbarrier waits for, with notes on who has touched it. */
struct finding;
const char *mbarrier_wait_text(struct worker *worker, const struct mbarrier *mbarrier);
enum rule mbarrier_hang_rule(const struct mbarrier *mbarrier);
void note_mbarrier_history(struct finding *finding, struct worker *worker,
                           const struct mbarrier *mbarrier);

void keep_mbarrier_clocks(struct cluster *cluster);

/* Reports copies that may still be on their way to a block that is ending. */
void check_signals_at_exit(const struct issue *issue);

#endif
