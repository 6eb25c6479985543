/* Runs a module's printed text on a real GPU. */
#include "testsuite/cuda.h"
#include "testsuite/gen/machine.h"

static struct {
    struct cuda cuda;
    uint64_t in, out;
    void *module;
    struct job *job;
} driver;

#define DRIVE(name, ...) CUDA_CALL(driver.job, driver.cuda, name, __VA_ARGS__)

bool machine_start(void)
{
    if (!cuda_open(&driver.cuda))
        return false;
    if (!machine_runs(target_named(GEN_DEFAULT_ARCH)))
        puts("SKIP: the GPU is older than " GEN_DEFAULT_ARCH);
    return machine_runs(target_named(GEN_DEFAULT_ARCH));
}

bool machine_runs(const struct target *target)
{
    return target->number <= driver.cuda.sm;
}

void machine_load(struct unit *unit, const struct module *module)
{
    struct buffer text = module_text(unit, module);
    driver.job = unit->job;
    if (!driver.in) {
        DRIVE(cuMemAlloc_v2, &driver.in, MAX_INPUTS * sizeof(uint64_t));
        DRIVE(cuMemAlloc_v2, &driver.out, MAX_INPUTS * sizeof(uint64_t));
    }
    if (driver.module)
        DRIVE(cuModuleUnload, driver.module);
    driver.module = NULL;
    DRIVE(cuModuleLoadData, &driver.module, buffer_string(&text));
}

static void run(const char *kernel, unsigned blocks, unsigned threads, int32_t n)
{
    void *function, *arguments[] = {&driver.in, &driver.out, &n};
    DRIVE(cuModuleGetFunction, &function, driver.module, kernel);
    DRIVE(cuLaunchKernel, function, blocks, 1, 1, threads, 1, 1, 0, NULL, arguments, NULL);
}

void machine_map(const uint64_t *inputs, uint64_t *results, size_t count)
{
    DRIVE(cuMemcpyHtoD_v2, driver.in, inputs, count * sizeof *inputs);
    run("map", (unsigned)(count + BLOCK_SIZE - 1) / BLOCK_SIZE, BLOCK_SIZE, (int32_t)count);
    DRIVE(cuMemcpyDtoH_v2, results, driver.out, count * sizeof *results);
}

void machine_launch(const char *kernel, struct launch *launch)
{
    DRIVE(cuMemcpyHtoD_v2, driver.in, launch->in, BUFFER_SIZE);
    DRIVE(cuMemcpyHtoD_v2, driver.out, launch->out, BUFFER_SIZE);
    run(kernel, 1, launch->threads, launch->n);
    DRIVE(cuMemcpyDtoH_v2, launch->out, driver.out, BUFFER_SIZE);
}

void machine_launch_batch(const char *kernel, struct launch launches[BATCH_SIZE])
{
    DRIVE(cuMemcpyHtoD_v2, driver.out, launches, BATCH_SIZE * sizeof *launches);
    run(kernel, 1, BATCH_SIZE, 0);
    DRIVE(cuMemcpyDtoH_v2, launches, driver.out, BATCH_SIZE * sizeof *launches);
}
