#include "cli/batch.h"

#include "cli/progress.h"

#include "cli/formats/format.h"

#include <pthread.h>
#include <stdlib.h>

struct pool {
    struct batch *batch;
    struct inputs inputs;
    bool has_spare_cores;
    pthread_mutex_t lock;  /* over the rest, and over printing */
    struct task **waiting; /* for each input, its task once done and until printed */
    size_t started, finished, printed;
    json_t *records;
    enum status status;
    struct progress progress;
};

static void add_tally(struct tally *total, const struct tally *part)
{
    total->files += part->files;
    total->errors += part->errors;
    total->warnings += part->warnings;
    total->baselined += part->baselined;
    total->changed += part->changed;
    total->asm_checked += part->asm_checked;
    total->asm_skipped += part->asm_skipped;
}

static void print_ready_tasks(struct pool *pool)
{
    for (; pool->printed < pool->inputs.count && pool->waiting[pool->printed]; pool->printed++) {
        struct task *task = pool->waiting[pool->printed];
        if (task->out.length || task->err.length || task->status)
            erase_progress(&pool->progress);
        json_array_extend(pool->records, task->records);
        json_decref(task->records);
        task_print(task);
        pool->status = worse(pool->status, task->status);
        add_tally(&pool->batch->total, &task->tally);
        free(task);
    }
}

static void *work_on_pool(void *argument)
{
    struct pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (pool->started < pool->inputs.count) {
        size_t index = pool->started++;
        pthread_mutex_unlock(&pool->lock);

        struct task *task = must_have(malloc(sizeof *task));
        *task = (struct task){.options = pool->batch->options,
                              .path = pool->inputs.paths[index],
                              .has_spare_core = pool->has_spare_cores};
        task_perform(task, pool->batch->work);

        pthread_mutex_lock(&pool->lock);
        pool->waiting[index] = task;
        print_ready_tasks(pool);
        draw_progress(&pool->progress, ++pool->finished, pool->inputs.count, "files");
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* This thread works too, so the run goes on even if no other can be started. */
static void run_pool(struct pool *pool)
{
    size_t jobs = job_count(pool->batch->options), count = 0;
    size_t wanted = jobs < pool->inputs.count ? jobs : pool->inputs.count;
    pool->has_spare_cores = jobs >= 2 * wanted;
    pthread_t *others = must_have(calloc(pool->inputs.count, sizeof *others));
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 8 << 20); /* musl's 128 KiB is short of MAX_NESTING */
    while (count + 1 < wanted &&
           pthread_create(&others[count], &attributes, work_on_pool, pool) == 0)
        count++;
    pthread_attr_destroy(&attributes);
    work_on_pool(pool);
    while (count)
        pthread_join(others[--count], NULL);
    free(others);
}

enum status run_batch(struct batch *batch)
{
    struct pool pool = {.batch = batch,
                        .inputs = find_inputs(batch->options, batch->kind),
                        .lock = PTHREAD_MUTEX_INITIALIZER};
    pool.status = pool.inputs.status;
    pool.records = batch->records ? json_incref(batch->records) : json_array();
    pool.progress = new_progress(pool.inputs.count > 1);
    if (pool.inputs.count) {
        pool.waiting = must_have(calloc(pool.inputs.count, sizeof(struct task *)));
        run_pool(&pool);
        free(pool.waiting);
    }
    erase_progress(&pool.progress);
    fflush(stderr);
    print_document(batch->options->format, pool.records, &batch->total, pool.status);
    free_inputs(&pool.inputs);
    free(batch->options->exclusions);
    return pool.status;
}
