/* Kernels that run statements on a GPU, in the memory layout that sem has for them. */
#ifndef PTXKIT_TESTSUITE_SEM_KERNEL_H
#define PTXKIT_TESTSUITE_SEM_KERNEL_H

#include "testsuite/sem/forms.h"

/* Each kernel is called `batch` and runs as BATCH_WARPS blocks of one warp. Its one parameter
 * points to a struct warp_values for each statement and warp, in that order. */
enum { BATCH_WARPS = 32 };

void write_module_header(const struct platform *platform, struct buffer *text);
void write_batch(const struct statement_case *cases, uint32_t count, struct buffer *text);

/* Stores the first input, applies atom.OPERATION.TYPE with the second and for .cas the third, and
 * has what is then in memory as its output. */
void write_atomic(const char *operation, enum type type, struct buffer *text);

#endif
