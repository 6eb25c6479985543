#include "api/check_unit.h"

#include "api/doubt.h"
#include "lint/lint.h"

struct asm_counts check_unit(struct unit *unit, const struct check_options *options,
                             struct item_listener *listener)
{
    struct asm_counts counts = {0};
    if (is_cxx_path(unit->source.path))
        counts = check_inline_asm(unit, options);
    else
        lint_source(unit, options, listener);
    sort_diagnostics(unit);
    doubt_fixes(unit, counts.checked);
    return counts;
}
