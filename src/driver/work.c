#include "driver/work.h"

#include <stdlib.h>

CUresult check_work(const struct work *work)
{
    switch (work->kind) {
    case WORK_KERNEL:
        return check_kernel_work(&work->kernel);
    case WORK_COPY:
        return check_copy(&work->copy);
    case WORK_FILL:
        return check_fill(&work->fill);
    case WORK_HOST:
        return work->host.function ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
    case WORK_NONE:
        break;
    }
    return CUDA_SUCCESS;
}

CUresult do_work(const struct work *work)
{
    TRY(check_work(work));
    switch (work->kind) {
    case WORK_KERNEL:
        return do_kernel_work(&work->kernel);
    case WORK_COPY:
        return do_copy(&work->copy);
    case WORK_FILL:
        return do_fill(&work->fill);
    case WORK_HOST:
        call_host(work->host);
        break;
    case WORK_NONE:
        break;
    }
    return CUDA_SUCCESS;
}

CUresult duplicate_work(struct work *to, const struct work *from)
{
    struct work copy = *from;
    if (from->kind == WORK_KERNEL) {
        TRY(make_kernel_work(&copy, &from->kernel.call));
        copy.kernel.cluster = from->kernel.cluster;
        copy.kernel.is_cooperative = from->kernel.is_cooperative;
    }
    release_work(to);
    *to = copy;
    return CUDA_SUCCESS;
}

void release_work(struct work *work)
{
    if (work->kind == WORK_KERNEL)
        free(work->kernel.call.parameters);
    *work = (struct work){.kind = WORK_NONE};
}
