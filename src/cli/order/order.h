/* GCC emits a module in no particular order, but PTX declares each name before its use. */
#ifndef PTXKIT_CLI_ORDER_ORDER_H
#define PTXKIT_CLI_ORDER_ORDER_H

#include "base/unit.h"

/* Text at `offset` in the ordered module came from `origin` in the source. */
struct move {
    uint32_t offset, origin;
};

struct ordered_module {
    struct buffer text;
    VECTOR(struct move) moves; /* by offset */
};

/* The header and declarations, then variables after those that their initializers name, then
 * bodies. Reports a cycle among the variables. */
struct ordered_module order_module(struct unit *unit);

/* Gives `unit` the diagnostics that a unit of the ordered text drew, at their places in `unit`. */
void adopt_diagnostics(struct unit *unit, const struct ordered_module *module,
                       const struct unit *checked);

#endif
