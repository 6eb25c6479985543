/* An mbarrier's state lies beside the 8 bytes that stand for it in shared memory. */
#ifndef PTXKIT_RUN_STEPS_MBARRIER_STATE_H
#define PTXKIT_RUN_STEPS_MBARRIER_STATE_H

#include "run/steps/mbarrier.h"

enum { MAX_MBARRIER_COUNT = (1 << 20) - 1, NOTED_STEPS = 4 };

/* What has happened in the phase at hand, for the report of a hang. */
struct phase_record {
    uint64_t expected_bytes, come_bytes;
    uint32_t count;
    struct phase_event {
        const struct step *step;
        uint64_t expected_bytes, come_bytes, arrivals;
    } events[NOTED_STEPS];
};

struct mbarrier {
    struct block *owner;
    const struct object *object;
    uint64_t offset;
    uint32_t number; /* in its block */
    bool is_valid;
    const struct step *set_up; /* its init, or the inval after that */
    struct moment set_up_at;
    uint32_t phase, expected, pending, queued;
    uint32_t asked; /* the warps whose wait has failed in this phase */
    bool is_last_phase_seen;
    const struct clock *arriving, *passed;
    struct phase_record record;
};

/* A completion that is still to come. */
struct signal {
    struct mbarrier *mbarrier;
    const struct step *step;
    struct completion completion;
    uint32_t lanes; /* of the moment's warp */
    struct signal *next;
};

/* phase.c */
void expect_bytes(const struct issue *issue, struct mbarrier *mbarrier, uint64_t bytes);
void change_phase(struct issue *issue, struct mbarrier *mbarrier, const struct step *cause,
                  uint64_t come_bytes, uint64_t arrivals, unsigned lane);
void queue_signal(const struct issue *issue, struct mbarrier *mbarrier,
                  const struct completion *completion, uint32_t lanes);

/* Lets the oldest completion on the mbarrier happen. There must be one. */
void deliver_signal(struct issue *issue, struct mbarrier *mbarrier, unsigned lane);

/* Reports and drops those on an mbarrier that is going away. */
void drop_signals(const struct issue *issue, struct mbarrier *mbarrier, bool is_exit);

const char *mbarrier_text(struct worker *worker, const struct mbarrier *mbarrier);

#endif
