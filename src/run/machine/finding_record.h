/* What a finding holds until the launch ends. */
#ifndef PTXKIT_RUN_MACHINE_FINDING_RECORD_H
#define PTXKIT_RUN_MACHINE_FINDING_RECORD_H

#include "run/machine/finding.h"

struct remark {
    struct unit *unit;
    struct span span;
    const char *text;
    struct remark *next;
};

struct finding {
    struct worker *worker;
    enum rule rule;
    bool is_fatal;
    unsigned rank;
    const struct step *step, *other;
    uint64_t key, times;
    uint32_t block; /* the one that it is worded for */
    const char *message, *help;
    struct remark *notes, **last_note, *calls;
};

#endif
