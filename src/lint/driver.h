/* Runs the enabled analyses on one checked item after another. */
#ifndef PTXKIT_LINT_DRIVER_H
#define PTXKIT_LINT_DRIVER_H

#include "check/check.h"

struct lint_driver;

bool any_lint_enabled(const struct unit *unit);

struct lint_driver *lint_start(struct unit *unit, const struct check_options *options);
void lint_item(struct lint_driver *driver, const struct item *item, bool is_rejected);
void lint_finish(struct lint_driver *driver);

#endif
