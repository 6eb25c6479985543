/* What runs generated code in the value tests: executor.c, or gpu.c for a real GPU. */
#ifndef PTXKIT_TESTSUITE_MACHINE_H
#define PTXKIT_TESTSUITE_MACHINE_H

#include "gen/gen.h"
#include "testsuite/unit/harness.h"

enum { BUFFER_SIZE = 1024, MAX_INPUTS = 1 << 16, BLOCK_SIZE = 256, EXIT_SKIP = 77 };

/* The arguments of a kernel (const void *in, void *out, int n), and the size of its one block. */
struct launch {
    _Alignas(128) uint8_t in[BUFFER_SIZE];
    uint8_t out[BUFFER_SIZE];
    int32_t n;
    unsigned threads;
};

/* What gen prints. A conversion gets a kernel, "map", that calls it on each of n inputs. */
struct buffer module_text(struct unit *unit, const struct module *module);

/* False, after saying why, if there is no such machine here. */
bool machine_start(void);
bool machine_runs(const struct target *target);

/* The module is the one that the next calls run. A fault in it aborts the unit's job. */
void machine_load(struct unit *unit, const struct module *module);

/* Calls the module's only function on each input. A narrow parameter takes the low bytes, and a
 * narrow result is filled with zeros. */
void machine_map(const uint64_t *inputs, uint64_t *results, size_t count);
void machine_launch(const char *kernel, struct launch *launch);

/* One warp, with a thread for each launch. The kernel finds them all at its second argument. */
enum { BATCH_SIZE = 32 };
void machine_launch_batch(const char *kernel, struct launch launches[BATCH_SIZE]);

static inline const struct target *target_named(const char *name)
{
    return target_find(name, strlen(name));
}

#endif
