#include "lint/lint.h"

#include "lint/driver.h"
#include "lint/relay.h"

enum { WORTH_A_THREAD = 1 << 20 }; /* bytes of text */

struct lint_listener {
    struct item_listener listener;
    struct item_listener *next;
    struct unit *unit;
    struct lint_driver *driver;
    uint32_t rejections; /* before the item at hand */
};

static void lint_at_once(struct item_listener *listener, struct item *item)
{
    struct lint_listener *lints = (struct lint_listener *)listener;
    lint_item(lints->driver, item, lints->unit->diagnostics.rejections != lints->rejections);
    lints->rejections = lints->unit->diagnostics.rejections;
    if (lints->next)
        lints->next->item(lints->next, item);
}

void lint_source(struct unit *unit, const struct check_options *options,
                 struct item_listener *listener)
{
    if (!any_lint_enabled(unit)) {
        check_source(unit, options, listener);
        return;
    }
    if (options->has_spare_core && unit->source.length >= WORTH_A_THREAD && !listener &&
        lint_by_relay(unit, options))
        return;
    struct lint_listener lints = {{lint_at_once}, listener, unit, lint_start(unit, options), 0};
    check_source(unit, options, &lints.listener);
    lint_finish(lints.driver);
}
