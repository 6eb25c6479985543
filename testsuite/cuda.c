#include "testsuite/cuda.h"

#include <dlfcn.h>
#include <stdio.h>

enum { COMPUTE_CAPABILITY_MAJOR = 75, COMPUTE_CAPABILITY_MINOR = 76 };

static bool find_functions(struct cuda *cuda)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    bool is_complete = library;
#define X(name, ...) is_complete = is_complete && (*(void **)&cuda->name = dlsym(library, #name));
    CUDA_FUNCTIONS(X)
#undef X
    return is_complete;
}

bool cuda_open(struct cuda *cuda)
{
    int version, device, major, minor;
    void *context;
    if (!find_functions(cuda) || cuda->cuInit(0) || cuda->cuDriverGetVersion(&version) ||
        cuda->cuDeviceGet(&device, 0) ||
        cuda->cuDeviceGetAttribute(&major, COMPUTE_CAPABILITY_MAJOR, device) ||
        cuda->cuDeviceGetAttribute(&minor, COMPUTE_CAPABILITY_MINOR, device) ||
        cuda->cuDevicePrimaryCtxRetain(&context, device) || cuda->cuCtxSetCurrent(context)) {
        puts("SKIP: there is no CUDA driver with a usable GPU");
        return false;
    }
    cuda->sm = (unsigned)(10 * major + minor);
    cuda->release = (unsigned)(version / 1000 * 10 + version % 1000 / 10);
    return true;
}

void cuda_require(struct job *job, int status, const char *name)
{
    if (status)
        job_abort(job, JOB_LIMIT, "%s failed with CUDA error %d", name, status);
}
