/* Running a kernel on the CPU. docs/run.md says what is modelled. */
#ifndef PTXKIT_RUN_RUN_H
#define PTXKIT_RUN_RUN_H

#include "check/check.h"
#include "run/device.h"

struct linked_module {
    struct unit *unit;
    struct module module;
};

/* Checks the unit's source, with none of check's warnings. False if it has errors. */
bool check_to_run(struct unit *unit, const struct check_options *options,
                  struct linked_module *linked);

struct program;
struct routine;

/* Joins modules, and gives their variables memory on the device. The program lives in the job, as
 * the units must. Null after reporting, in the units, a name that is defined twice. */
struct program *link_program(struct job *job, struct device *device,
                             const struct linked_module *modules, uint32_t count);

/* Frees the program's variables. */
void unload_program(struct program *program);

/* A .global or .const variable, or null. The host reaches it at its base. */
struct object *find_variable(const struct program *program, const char *name);

/* What %nsmid gives. */
enum { MULTIPROCESSORS = 4 };

struct extent {
    uint32_t x, y, z;
};

struct kernel_parameter {
    const char *name;
    struct span span; /* of its declaration */
    enum type type;
    uint32_t offset, size;
};

struct kernel {
    const char *name;
    struct unit *unit;
    struct span span;
    const struct kernel_parameter *parameters;
    uint32_t parameter_count, parameter_bytes;
    struct extent required_block, required_cluster; /* all 0 if it has none */
    uint32_t max_threads, max_cluster;              /* 0 if it has none */
    bool needs_cluster, grid_counts_clusters;
    struct routine *routine;
};

/* In the order of their definitions; null past the last. */
const struct kernel *kernel_at(const struct program *program, uint32_t index);

/* The .shared variables of the kernel and all that it can call. May abort the program's job. */
uint64_t static_shared_bytes(struct program *program, const struct kernel *kernel);

/* Zero is the default of each. */
struct run_limits {
    uint64_t steps;  /* instructions, counted once for a warp */
    uint64_t memory; /* bytes of registers, stacks and sanitizer state; and of malloc's heap */
    uint32_t depth;  /* of calls */
};

/* Put it first in a struct that holds your state. Each may be null, and is called from any of the
 * launch's threads, one at a time. */
struct launch_listener {
    void (*print)(struct launch_listener *listener, const char *text, size_t length);
    void (*progress)(struct launch_listener *listener, uint64_t blocks_done, uint64_t blocks);
};

struct launch_request {
    const struct kernel *kernel;
    struct extent grid, block, cluster; /* the grid counts blocks; a zero x takes the default */
    uint32_t dynamic_shared;
    const uint8_t *parameters;         /* kernel->parameter_bytes of them */
    const struct rule_settings *rules; /* no_warnings turns the sanitizer off */
    bool is_cooperative;               /* every block may wait for every other */
    bool repeats_findings;             /* report those of earlier launches again */
    unsigned threads;                  /* of the host; 0 is 1 */
    uint64_t schedule;                 /* other than 0, a seed that shuffles the warps */
    struct run_limits limits;
    struct launch_listener *listener; /* or null */
};

/* Null, or why no GPU would start this launch. The text is in `reason`. May abort the program's
 * job. */
enum { REASON_SIZE = 200 };
const char *invalid_launch(struct program *program, const struct launch_request *request,
                           char reason[REASON_SIZE]);

enum launch_end {
    LAUNCH_FINISHED, /* perhaps with findings */
    LAUNCH_STRAY_ACCESS,
    LAUNCH_MISALIGNED,
    LAUNCH_ILLEGAL, /* an instruction that cannot be carried out as it was reached */
    LAUNCH_TRAPPED,
    LAUNCH_ASSERTION,
    LAUNCH_HUNG,
    LAUNCH_REFUSED, /* it is invalid, passed a limit or reached something unsupported */
};

struct launch_result {
    enum launch_end end;
    uint32_t errors;          /* found in this launch, reported before or not; a refusal is none */
    char reason[REASON_SIZE]; /* why it was refused, unless a diagnostic says */
};

/* Findings become diagnostics of the program's units, once each in the program's life. May abort
 * the program's job before the kernel starts and after it has ended. */
struct launch_result launch_kernel(struct program *program, const struct launch_request *request);

#endif
