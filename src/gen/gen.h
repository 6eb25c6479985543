/* gen: the mini codegen. It builds a module and checks it, ready for normalize_module. */
#ifndef PTXKIT_GEN_GEN_H
#define PTXKIT_GEN_GEN_H

#include "ast/ast.h"
#include "base/unit.h"

#define GEN_DEFAULT_ARCH "sm_75"

enum { GEN_OLDEST_ARCH = 32 }; /* the first with shf and ld.global.nc */

struct conversion {
    enum type from, to;
    enum rounding rounding;
    bool saturate;
};

enum { CONVERTIBLE_TYPE_COUNT = 13 };
extern const enum type convertible_types[CONVERTIBLE_TYPE_COUNT];

const char *rounding_name(enum rounding rounding); /* "rn" */

/* Why the conversion makes no sense, or null if it does. */
const char *conversion_fault(struct unit *unit, const struct conversion *conversion);

/* These give null after reporting errors in the unit. The IR is the unit's source. */
const struct module *gen_conversion(struct unit *unit, const struct conversion *conversion,
                                    const struct target *arch);
const struct module *gen_from_llvm(struct unit *unit, const struct target *arch);

#endif
