#include "api/check_unit.h"

#include "lint/lint.h"

struct asm_counts check_unit(struct unit *unit, const struct check_options *options,
                             struct item_listener *listener)
{
    lint_source(unit, options, listener);
    sort_diagnostics(unit);
    return (struct asm_counts){0};
}
