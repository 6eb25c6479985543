/* What the library's functions give back. */
#ifndef PTXKIT_API_RESULT_H
#define PTXKIT_API_RESULT_H

#pragma GCC visibility push(default)
#include "api/ptxkit.h"
#pragma GCC visibility pop

#include "base/buffer.h"
#include "base/unit.h"

/* It holds copies, so that the memory of the work is free as soon as the call returns. If its job
 * is aborted, the reason is its log. */
struct ptxkit_result {
    struct job job;
    struct arena arena;
    ptxkit_status status;
    struct buffer log, output;
    bool has_output;
    ptxkit_diagnostic *diagnostics;
    size_t diagnostic_count;
};

/* One that has failed until it is told otherwise. Null when memory runs out. */
ptxkit_result *new_result(void);

/* Copies the unit's diagnostics, and renders them into the log. */
void export_findings(ptxkit_result *result, struct unit *unit);

#endif
