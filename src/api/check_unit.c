#include "api/check_unit.h"

#include "api/doubt.h"
#include "inline/recognize.h"
#include "lint/lint.h"

struct asm_counts check_unit(struct unit *unit, const struct check_options *options,
                             struct item_listener *listener)
{
    struct asm_counts counts = {0};
    enum language language = language_for(options->language, unit->source.path);
    if (language != LANGUAGE_PTX && (options->language || !starts_with_version(unit->source.text)))
        counts = check_embedded(unit, language, options);
    else
        lint_source(unit, options, listener);
    sort_diagnostics(unit);
    doubt_fixes(unit, counts.checked);
    return counts;
}
