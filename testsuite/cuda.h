/* The CUDA driver, for the tests that need a GPU. It is found when a test runs, so building needs
 * no toolkit. */
#ifndef PTXKIT_TESTSUITE_CUDA_H
#define PTXKIT_TESTSUITE_CUDA_H

#include "base/job.h"

#include <stdbool.h>
#include <stdint.h>

/* NVIDIA's handles are opaque pointers, and its device addresses 64-bit numbers. */
#define CUDA_FUNCTIONS(X)                                                                          \
    X(cuInit, unsigned)                                                                            \
    X(cuDriverGetVersion, int *)                                                                   \
    X(cuDeviceGet, int *, int)                                                                     \
    X(cuDeviceGetAttribute, int *, int, int)                                                       \
    X(cuDevicePrimaryCtxRetain, void **, int)                                                      \
    X(cuCtxSetCurrent, void *)                                                                     \
    X(cuModuleLoadData, void **, const void *)                                                     \
    X(cuModuleUnload, void *)                                                                      \
    X(cuModuleGetFunction, void **, void *, const char *)                                          \
    X(cuMemAlloc_v2, uint64_t *, size_t)                                                           \
    X(cuMemcpyHtoD_v2, uint64_t, const void *, size_t)                                             \
    X(cuMemcpyDtoH_v2, void *, uint64_t, size_t)                                                   \
    X(cuLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,          \
      unsigned, void *, void **, void **)

struct cuda {
#define X(name, ...) int (*name)(__VA_ARGS__); /* NOLINT(bugprone-macro-parentheses) */
    CUDA_FUNCTIONS(X)
#undef X
    unsigned sm;      /* of the first GPU: 90 */
    unsigned release; /* of the driver: 124 for CUDA 12.4 */
};

/* Makes the first GPU current. False, after saying so, if there is none. */
bool cuda_open(struct cuda *cuda);

/* A failure aborts the job. */
#define CUDA_CALL(job, cuda, name, ...) cuda_require(job, (cuda).name(__VA_ARGS__), #name)
void cuda_require(struct job *job, int status, const char *name);

#endif
