/* Runs a module's printed text on a real GPU. */
#include "emit/normalize.h"
#include "testsuite/cuda.h"
#include "testsuite/gen/machine.h"

enum { MAX_INPUTS = 1 << 16, BLOCK_SIZE = 256 };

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

/* Declares a parameter like the given one, and gives the type that moves it whole. */
static const char *declare_like(const struct declaration *parameter, const char *name,
                                struct buffer *text)
{
    if (parameter->type == TYPE_b8) {
        buffer_printf(text, ".param .align 2 .b8 %s[2];\n", name);
        return ".u16";
    }
    buffer_printf(text, ".param %s %s;\n", type_name(parameter->type), name);
    return parameter->type == TYPE_b64 ? ".u64" : ".u32";
}

/* A kernel in which each thread calls the function on one input. */
static void append_mapper(struct unit *unit, const struct function *function, struct buffer *text)
{
    buffer_puts(text, ".visible .entry map(.param .u64 in, .param .u64 out, .param .u32 n) {\n"
                      ".reg .pred %past; .reg .u32 %i, %block, %size; .reg .u64 %at, %value;\n"
                      "mov.u32 %i, %tid.x; mov.u32 %block, %ctaid.x; mov.u32 %size, %ntid.x;\n"
                      "mad.lo.u32 %i, %block, %size, %i;\n"
                      "ld.param.u32 %size, [n]; setp.ge.u32 %past, %i, %size; @%past ret;\n"
                      "ld.param.u64 %at, [in]; mad.wide.u32 %at, %i, 8, %at;\n"
                      "ld.u64 %value, [%at];\n{\n");
    const char *source = declare_like(function->prototype.parameters, "x", text);
    const char *result = declare_like(function->prototype.results, "y", text);
    buffer_printf(text, "st.param%s [x], %%value; call (y), %s, (x); ld.param%s %%value, [y];\n}\n",
                  source, name_text(&unit->names, function->name), result);
    buffer_puts(text, "ld.param.u64 %at, [out]; mad.wide.u32 %at, %i, 8, %at;\n"
                      "st.u64 [%at], %value; ret;\n}\n");
}

void machine_load(struct unit *unit, const struct module *module)
{
    struct buffer text = {.job = driver.job = unit->job};
    normalize_module(unit, module, &(struct normalize_options){0}, &text);
    if (!unit->source.length) /* a conversion, which has no IR */
        append_mapper(unit, module->items.items[module->items.count - 1].function, &text);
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
