/* What each value is known to point at, followed through moves, arithmetic, cvta and calls. */
#ifndef PTXKIT_LINT_HAZARD_POINTERS_H
#define PTXKIT_LINT_HAZARD_POINTERS_H

#include "lint/hazard/steps.h"

enum __attribute__((packed)) pointer_kind {
    POINTER_UNSEEN,    /* not worked out yet */
    POINTER_NUMBER,    /* an integer, or an address of which nothing is known */
    POINTER_PARAMETER, /* what the caller passed, which need not be an address */
    POINTER_ADDRESS,   /* into `space` */
    POINTER_FUNCTION,
};

/* The value is base + term + offset. */
struct pointer {
    int64_t offset;
    /* A linear hash of the part that is not constant, or 0. Equal parts have equal hashes. */
    uint64_t term;
    uint32_t base;   /* the binding of a variable, a function or a parameter; 0 if unknown */
    uint32_t origin; /* the step that gave it its space */
    uint16_t field;  /* where in the parameter it was */
    enum pointer_kind kind;
    enum space space;
    uint8_t zeros;         /* how many low bits of the term are known to be 0 */
    bool is_passed : 1;    /* the base is what the parameter holds, not the parameter */
    bool is_generic : 1;   /* rather than an address within its space */
    bool is_strided : 1;   /* the term is the thread's index times an odd multiple of 2^zeros */
    bool is_truncated : 1; /* it has been through 32 bits */
};

/* An operand that names memory. */
struct access_site {
    const struct step *step;
    const struct operand *operand;
    enum access access;
    enum space space; /* that the instruction names */
    uint32_t size;    /* in bytes; 0 if unknown */
    uint32_t align;
    struct pointer pointer;
};

struct pointers;

struct pointers *function_pointers(struct linter *linter);
struct pointer operand_pointer(const struct pointers *pointers, const struct step *step,
                               const struct operand *operand);
struct pointer value_pointer(const struct pointers *pointers, uint32_t value);

/* The steps that may use an address of which something is known. */
struct list pointer_steps(const struct pointers *pointers);

/* False unless that operand of the step is an address in a state space. */
bool find_access(const struct pointers *pointers, const struct step *step, uint32_t index,
                 struct access_site *site);

/* Keeps the space of what this function returns, for the calls that follow it. */
void remember_result(struct linter *linter);

static inline bool same_base(const struct pointer *a, const struct pointer *b)
{
    return a->base == b->base && a->field == b->field && a->is_passed == b->is_passed;
}

enum overlap { OVERLAP_NONE, OVERLAP_POSSIBLE, OVERLAP_LIKELY, OVERLAP_CERTAIN };

/* POSSIBLE is the same object. LIKELY is the same expression, whose value a loop may change. */
enum overlap sites_overlap(const struct access_site *a, const struct access_site *b);

#endif
