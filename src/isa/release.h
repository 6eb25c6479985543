/* The CUDA releases: what each one's ptxas and driver take. docs/releases.md gives the sources. */
#ifndef PTXKIT_ISA_RELEASE_H
#define PTXKIT_ISA_RELEASE_H

#include "isa/target.h"

struct release {
    char name[6];       /* "12.4" */
    uint8_t number;     /* 124 */
    uint8_t version;    /* its newest ISA */
    uint8_t oldest_gpu; /* the number of the oldest that it makes code for */
    uint16_t driver;    /* the branch that came with it, and the first to load that ISA */
};

enum { RELEASE_COUNT = 23 };
extern const struct release releases[RELEASE_COUNT];

/* Without a chosen release, what this one or the newest takes is valid. */
enum { OLDER_REFERENCE = 132 };

/* Null if unknown. */
const struct release *release_find(const char *name);

/* A set of releases has one bit for each entry of `releases`. */
static inline uint32_t release_bit(const struct release *release)
{
    return UINT32_C(1) << (release - releases);
}

uint32_t releases_between(unsigned first, unsigned last);

/* The first that takes the ISA version, or null. */
const struct release *first_release_with(unsigned version);

/* Whether its ptxas takes the GPU as -arch. It takes more names as a .target. */
bool release_has_gpu(const struct release *release, const struct target *gpu);
uint32_t releases_with_gpu(const struct target *gpu);

/* "CUDA 12.8, or 13.1 or newer" */
void describe_releases(uint32_t set, struct buffer *out);

#endif
