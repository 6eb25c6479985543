/* One piece of work and all the memory it owns. Running out of memory or passing a limit jumps
 * back to whoever started the job, so no other code checks an allocation or frees on failure:
 *
 *     if (setjmp(job->escape) == 0)
 *         work(job);
 *     job_release(job);
 */
#ifndef PTXKIT_BASE_JOB_H
#define PTXKIT_BASE_JOB_H

#include <setjmp.h>
#include <stddef.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum job_failure { JOB_OK, JOB_OUT_OF_MEMORY, JOB_LIMIT };

/* Zero is a fresh job. */
struct job {
    jmp_buf escape;
    struct job_block *blocks;
    enum job_failure failure;
    char reason[200];
};

void *job_alloc(struct job *job, size_t size) __attribute__((returns_nonnull));
void *job_zalloc(struct job *job, size_t count, size_t size) __attribute__((returns_nonnull));
void *job_resize(struct job *job, void *memory, size_t size) __attribute__((returns_nonnull));
void job_free(struct job *job, void *memory);
void job_release(struct job *job);

_Noreturn void job_abort(struct job *job, enum job_failure failure, const char *format, ...)
    PRINTF_LIKE(3, 4);

#endif
