/* The report of `ptxkit requires`, as text and as JSON. */
#ifndef PTXKIT_CLI_REQUIREMENTS_H
#define PTXKIT_CLI_REQUIREMENTS_H

#include "check/needs.h"
#include "cli/formats/format.h"

struct requirements {
    struct stated stated;
    struct version_need version;
    struct target_need target;
    struct release_need cuda, lowered_cuda;
};

/* False, after a report, if the module has errors. */
bool find_requirements(struct unit *unit, struct requirements *found);

void print_requirements(struct unit *unit, const struct requirements *found, struct buffer *out);

/* One record for the task. */
void add_requirements(struct task *task, struct unit *unit, const struct requirements *found);

#endif
