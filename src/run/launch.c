#include "base/float_environment.h"
#include "run/machine/finding.h"
#include "run/machine/stripe.h"
#include "run/machine/worker.h"
#include "run/observe/history.h"
#include "run/observe/order.h"
#include "run/pages.h"

#include <stdio.h>

enum { GRID_WORKSPACE_BYTES = 64, WORKER_STACK = 1 << 20 };

static void *work_until_stopped(void *argument)
{
    struct worker *worker = argument;
    struct launch *launch = worker->launch;
    if (setjmp(worker->job.escape) == 0)
        work(worker);
    if (!worker->holds_lock)
        pthread_mutex_lock(&launch->lock);
    if (worker->job.failure && !launch->is_stopping && launch->end == LAUNCH_FINISHED)
        snprintf(launch->reason, sizeof launch->reason, "%s", worker->job.reason);
    if (worker->job.failure) {
        end_launch(launch, LAUNCH_REFUSED);
        launch->is_stopping = true;
    }
    pthread_mutex_unlock(&launch->lock);
    worker->quiet_rounds = WORKER_DONE;
    return NULL;
}

static void make_workers(struct launch *launch, struct arena *arena)
{
    const struct launch_request *request = launch->request;
    unsigned wanted = request->threads ? request->threads : 1;
    launch->worker_count = wanted < launch->clusters ? wanted : (unsigned)launch->clusters;
    launch->workers = ARENA_ARRAY(arena, struct worker, launch->worker_count);
    for (unsigned i = 0; i < launch->worker_count; i++) {
        struct worker *worker = &launch->workers[i];
        worker->launch = launch;
        worker->arena.job = worker->finding_index.job = &worker->job;
        worker->sanitizes = !request->rules->no_warnings;
        worker->random = request->schedule;
        worker->time = launch->device->time;
        worker->next_local = worker->highest_local = LOCAL_FIRST;
    }
    if (launch->worker_count > 1)
        launch->stripes = ARENA_ARRAY(arena, struct stripe, STRIPES);
}

/* This thread works too, so the launch goes on even if no other can be started. */
static void run_workers(struct launch *launch)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK);
    fenv_t host = float_environment_enter();
    unsigned started = 1;
    while (started < launch->worker_count &&
           pthread_create(&launch->workers[started].thread, &attributes, work_until_stopped,
                          &launch->workers[started]) == 0)
        started++;
    for (unsigned i = started; i < launch->worker_count; i++)
        launch->workers[i].quiet_rounds = WORKER_DONE;
    work_until_stopped(launch->workers);
    while (--started)
        pthread_join(launch->workers[started].thread, NULL);
    float_environment_leave(&host);
    pthread_attr_destroy(&attributes);
}

static void clean_up(struct launch *launch)
{
    struct device *device = launch->device;
    for (unsigned i = 0; i < launch->worker_count; i++) {
        const struct worker *worker = &launch->workers[i];
        for (uint32_t j = 0; j < worker->watched_objects.count; j++)
            worker->watched_objects.items[j]->history = NULL;
    }
    for (unsigned i = 0; i < launch->worker_count; i++) {
        struct worker *worker = &launch->workers[i];
        for (uint32_t j = 0; j < worker->freed_objects.count; j++)
            device_free(device, worker->freed_objects.items[j]);
        if (worker->time + worker->steps > device->time)
            device->time = worker->time + worker->steps;
        for (uint32_t j = 0; j < worker->slabs.count; j++)
            release_bytes(worker->slabs.items[j], SLAB_BYTES);
        job_release(&worker->job);
    }
    if (launch->grid_workspace)
        device_free(device, launch->grid_workspace);
    pthread_mutex_destroy(&launch->lock);
}

static void set_up(struct launch *launch, struct arena *arena)
{
    shape_launch(launch, arena);
    if (!launch->request->rules->no_warnings) {
        choose_stamp_format(launch, arena->job);
        launch->releases = new_release_table(arena);
    }
    make_workers(launch, arena);
    /* Cooperative groups keep the grid's barrier in memory that %envreg1 and 2 point to. */
    launch->grid_workspace =
        device_allocate(launch->device, GRID_WORKSPACE_BYTES, CONTENTS_SET, "the grid's barrier");
    if (!launch->grid_workspace)
        job_abort(arena->job, JOB_OUT_OF_MEMORY, "out of memory");
    launch->device->launches++;
}

/* Reporting allocates in the program's job, and the workers' memory must not be lost if it fails.
 */
static uint32_t report_and_clean_up(struct launch *launch)
{
    struct job *job = launch->program->job;
    jmp_buf outer;
    memcpy(outer, job->escape, sizeof outer);
    if (setjmp(job->escape) != 0) {
        clean_up(launch);
        memcpy(job->escape, outer, sizeof outer);
        longjmp(job->escape, 1);
    }
    uint32_t errors = report_findings(launch);
    memcpy(job->escape, outer, sizeof outer);
    clean_up(launch);
    return errors;
}

struct launch_result launch_kernel(struct program *program, const struct launch_request *request)
{
    struct launch_result result = {.end = LAUNCH_REFUSED};
    if (invalid_launch(program, request, result.reason))
        return result;
    struct launch launch = {.program = program,
                            .device = program->device,
                            .request = request,
                            .layout = lowered_layout_of(program, request->kernel),
                            .lock = PTHREAD_MUTEX_INITIALIZER};
    if (request->repeats_findings)
        map_clear(&program->reported);
    program->scratch.job = program->job;
    arena_reset(&program->scratch);
    set_up(&launch, &program->scratch);
    run_workers(&launch);
    result.errors = report_and_clean_up(&launch);
    result.end = launch.end;
    memcpy(result.reason, launch.reason, sizeof result.reason);
    return result;
}
