/* "Did you mean": the nearest of the spellings offered. */
#ifndef PTXKIT_BASE_SUGGEST_H
#define PTXKIT_BASE_SUGGEST_H

#include <stdbool.h>
#include <stddef.h>

struct suggestion {
    const char *typed;
    size_t typed_length;
    const char *best; /* null until an offer comes near enough */
    unsigned cost;
    bool is_tied; /* another offer came as near as the best */
};

struct suggestion suggestion_for(const char *typed, size_t length);

/* True if the candidate is the best so far; the suggestion then points to it. */
bool suggestion_offer(struct suggestion *suggestion, const char *candidate);

#endif
