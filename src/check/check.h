/* ptxas's verdict: names, types, module rules and gates. It also annotates the AST. */
#ifndef PTXKIT_CHECK_CHECK_H
#define PTXKIT_CHECK_CHECK_H

#include "ast/ast.h"
#include "base/language.h"
#include "base/unit.h"
#include "isa/release.h"

/* Zero is the default. */
struct check_options {
    const struct target *arch;     /* the GPU that it will be assembled for, or null */
    uint64_t other_archs;          /* the newer ones of --arch A,B, as a set of targets */
    const struct release *release; /* --cuda, or null */
    enum dialect dialect;
    enum language language;          /* for check_unit; if it is unknown, the path decides */
    bool keep_bodies, keep_headless; /* as in parse_options */
    struct arena *body_arena;        /* likewise */
    bool has_spare_core;             /* a large file may be given a second thread */
    bool is_relocatable; /* as with ptxas -c, which leaves the limit on shared memory to nvlink */
    /* The text stands inside a module that we cannot see, as inline asm does: it needs no header,
     * the version is the newest of `release` or unknown, and the target is `arch`. */
    bool is_fragment;
    /* To find what a module needs. The first two, if set, stand in for those that it states. */
    unsigned assumed_version;
    const struct target *assumed_target;
    uint32_t other_releases; /* whose gates the forms must pass too */
};

/* The GPUs of --arch, oldest first: the one after `previous`, which starts as null. */
static inline const struct target *next_arch(const struct check_options *options,
                                             const struct target *previous)
{
    for (const struct target *gpu = previous ? previous + 1 : targets; gpu < targets + TARGET_COUNT;
         gpu++)
        if (gpu == options->arch || options->other_archs & target_bit(gpu))
            return gpu;
    return NULL;
}

/* Whether the driver supplies this .extern function, so that it takes no linker. */
bool is_system_call(const char *name);

/* Parses and checks the unit's source. The listener, if any, gets each item once it is checked. */
void check_source(struct unit *unit, const struct check_options *options,
                  struct item_listener *listener);

/* The same, keeping everything. */
struct module check_source_whole(struct unit *unit, const struct check_options *options);

/* Checks a module that was built without text. Its spans may all be zero. */
void check_module(struct unit *unit, const struct check_options *options, struct module *module);

#endif
