/* A function as the executor holds it: a flat array of steps on numbered slots. */
#ifndef PTXKIT_RUN_PROGRAM_STEP_H
#define PTXKIT_RUN_PROGRAM_STEP_H

#include "base/unit.h"
#include "sem/compute.h"

struct issue;
struct step;
struct routine;

/* Carries out a step for the lanes of an issue. */
typedef void handler(struct issue *issue);

/* Who must have come before a step is carried out. */
enum __attribute__((packed)) meeting {
    MEET_NOBODY,
    MEET_CONVERGED, /* shfl and vote without .sync: the lanes that can still come */
    MEET_MASK,      /* the lanes of its member mask, at any instruction of the same kind */
    MEET_WARP,      /* .aligned: all lanes, here. The handler gets them at once */
    MEET_WARPGROUP, /* the same of four warps. The handler runs once, with issue->group */
};

enum __attribute__((packed)) step_kind {
    STEP_COMPUTE,      /* a lane action */
    STEP_COMPUTE_TEMP, /* one whose results no other lane needs kept */
    STEP_PLAIN,        /* a handler, after which the lanes go on */
    STEP_BRANCH,
    STEP_CONTROL, /* a meeting, or a handler that says itself where the lanes go on */
};

/* How an action is carried out. */
struct behaviour {
    handler *perform;
    enum meeting meeting;
    bool may_wait;    /* the handler can call retry_later */
    bool moves_lanes; /* the handler parks or ends the lanes itself */
    /* If set, it is called once, and gives null or why this form is not supported. It may leave
     * what it works out in step->plan, and choose another step->perform. */
    const char *(*prepare)(struct arena *arena, struct step *step);
};

/* The slots of one argument's terms. A slot is one word; a term has words_of(type) in a row. Every
 * term has them: a literal's hold its value, and a sink's are scratch. An address has one term of
 * two words, to which `offset` is still to be added. */
struct slots {
    const uint32_t *terms;
    int64_t offset;
    bool is_narrow; /* the address has one word only */
};

#define NO_SLOT UINT32_MAX
enum { MAX_WORDS = 4 };

struct step {
    enum step_kind kind;
    enum meeting meeting;
    bool is_guard_inverted;
    bool moves_lanes;
    bool is_value; /* one of steps/values.h, which has no arguments */
    bool is_noncoherent;
    bool is_poll;   /* what it reads from memory can decide a branch */
    uint32_t guard; /* a slot, or NO_SLOT */
    uint8_t input_count, output_count, in_words[MAX_INPUTS], out_words[MAX_OUTPUTS];
    struct operation operation;
    uint32_t out[MAX_OUTPUTS], in[MAX_INPUTS]; /* of a lane or warp action, as in struct ports */
    uint32_t target;                           /* of a branch */
    uint32_t site;                             /* counts its routine's steps other than those */
    handler *perform;
    const struct decoded *decoded;
    const struct slots *arguments; /* as in decoded->arguments */
    const void *plan;              /* the handler's own */
    const struct routine *routine;
    struct span span;
};

static inline const struct slots *slots_of(const struct step *step, const struct argument *argument)
{
    return &step->arguments[argument - step->decoded->arguments];
}

#endif
