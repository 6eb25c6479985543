#include "base/job.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct job_block {
    alignas(max_align_t) struct job_block *previous;
    struct job_block *next;
};

static _Noreturn void out_of_memory(struct job *job)
{
    job_abort(job, JOB_OUT_OF_MEMORY, "out of memory");
}

static size_t with_header(struct job *job, size_t size)
{
    if (size > SIZE_MAX / 2)
        out_of_memory(job);
    return size + sizeof(struct job_block);
}

static void *adopt(struct job *job, struct job_block *block)
{
    if (!block)
        out_of_memory(job);
    *block = (struct job_block){.next = job->blocks};
    if (job->blocks)
        job->blocks->previous = block;
    job->blocks = block;
    return block + 1;
}

static struct job_block *disown(struct job *job, void *memory)
{
    struct job_block *block = (struct job_block *)memory - 1;
    if (block->previous)
        block->previous->next = block->next;
    else
        job->blocks = block->next;
    if (block->next)
        block->next->previous = block->previous;
    return block;
}

void *job_alloc(struct job *job, size_t size)
{
    return adopt(job, malloc(with_header(job, size)));
}

void *job_zalloc(struct job *job, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        out_of_memory(job);
    return adopt(job, calloc(1, with_header(job, total)));
}

void *job_resize(struct job *job, void *memory, size_t size)
{
    if (!memory)
        return job_alloc(job, size);
    size_t total = with_header(job, size);
    struct job_block *old = disown(job, memory);
    struct job_block *moved = realloc(old, total);
    if (!moved)
        adopt(job, old);
    return adopt(job, moved);
}

void job_free(struct job *job, void *memory)
{
    if (memory)
        free(disown(job, memory));
}

void job_release(struct job *job)
{
    while (job->blocks) {
        struct job_block *block = job->blocks;
        job->blocks = block->next;
        free(block);
    }
}

void job_abort(struct job *job, enum job_failure failure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(job->reason, sizeof job->reason, format, arguments);
    va_end(arguments);
    job->failure = failure;
    longjmp(job->escape, 1);
}
