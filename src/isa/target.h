/* ISA versions, targets, and what a feature needs of them. */
#ifndef PTXKIT_ISA_TARGET_H
#define PTXKIT_ISA_TARGET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A version is ten times its major number plus its minor one. */
enum { NEWEST_VERSION = 94 };

bool version_exists(unsigned version);

struct target {
    char name[8];    /* "sm_90a" */
    uint8_t number;  /* 90 */
    char suffix;     /* 'a', 'f' or 0 */
    uint8_t version; /* the oldest that names it */
};

enum { TARGET_COUNT = 48 };
extern const struct target targets[TARGET_COUNT];

/* Takes sm_NN and compute_NN. Null if unknown. */
const struct target *target_find(const char *name, size_t length);

/* Whether PTX for `target` can be assembled for the GPU `arch`. */
bool target_runs_on(const struct target *target, const struct target *arch);

/* A set of targets has one bit for each entry of `targets`. */
static inline uint64_t target_bit(const struct target *target)
{
    return UINT64_C(1) << (target - targets);
}

/* The targets that have a feature of sm_NUMBER (it and all newer ones), of sm_NUMBERa (it alone)
 * or of sm_NUMBERf (the 'f' and 'a' targets from there on in its family). */
uint64_t targets_from(unsigned number, char suffix);

/* What a feature needs. Zero needs nothing. */
struct gate {
    unsigned version;
    uint64_t excluded; /* the targets without it */
    uint32_t refusing; /* the CUDA releases that reject it whatever the version and target */
};

/* A gate from numbers in the manual: gate_from(78, 90) is ISA 7.8 and sm_90 or newer. */
struct gate gate_from(unsigned version, unsigned sm);

enum dialect { DIALECT_PTX, DIALECT_LLVM_2011 };

/* What code is checked against. A version of 0 or a null target is unknown, and passes gates. */
struct platform {
    unsigned version;
    const struct target *target;
    enum dialect dialect;
    const struct release *release; /* or null, for what either reference takes */
    uint32_t releases;             /* those that must all take a form: usually just that one */
};

static inline bool gate_allows_version(struct gate gate, const struct platform *platform)
{
    /* ptxas gives 5.1, which was never released, the features of 6.0. */
    return !platform->version || (platform->version == 51 ? 60 : platform->version) >= gate.version;
}

static inline bool gate_allows_target(struct gate gate, const struct platform *platform)
{
    return !platform->target || !(gate.excluded & target_bit(platform->target));
}

static inline bool gate_allows(struct gate gate, const struct platform *platform)
{
    return gate_allows_version(gate, platform) && gate_allows_target(gate, platform) &&
           !(gate.refusing & platform->releases);
}

/* The target with the feature that is the smallest step from `own`, or null if none has it. */
const struct target *nearest_target(struct gate gate, const struct target *own);

struct buffer;

/* "sm_90 or newer and .version 7.8" */
void gate_describe(struct gate gate, struct buffer *out);

#endif
