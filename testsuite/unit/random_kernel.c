#include "testsuite/unit/random_kernel.h"

#include "run/run.h"

#include <string.h>

struct kernel_writer begin_kernel(struct job *job, uint64_t seed)
{
    static const uint32_t shapes[][2] = {{32, 1}, {64, 1}, {96, 1}, {128, 1}, {16, 4}, {32, 2}};
    struct kernel_writer writer = {{.job = job}, .random = seed * 0x9e3779b97f4a7c15U + 1};
    const uint32_t *shape = ONE_OF(&writer, shapes);
    writer.row = shape[0];
    writer.threads = shape[0] * shape[1];
    PUT(&writer,
        ".version 8.0\n.target sm_90\n.address_size 64\n"
        ".entry k(.param .u64 out, .param .u32 n) .reqntid %u, %u\n{\n"
        ".reg .b32 %%r<8>, %%i<3>, %%t, %%n, %%a;\n.reg .pred %%p<4>, %%q;\n"
        ".reg .b64 %%out, %%to;\n"
        "ld.param.u64 %%out, [out];\ncvta.to.global.u64 %%out, %%out;\nld.param.u32 %%n, [n];\n"
        "mov.u32 %%t, %%tid.x;\nmov.u32 %%a, %%tid.y;\nmad.lo.u32 %%t, %%a, %u, %%t;\n",
        shape[0], shape[1], shape[0]);
    return writer;
}

static struct unit *unit_of(struct kernel_writer *writer, const struct rule_settings *rules)
{
    struct unit *unit = unit_new(writer->text.job, "random.ptx", rules);
    const char *text = buffer_string(&writer->text);
    source_copy(&unit->source, text, strlen(text));
    return unit;
}

struct unit *end_kernel(struct kernel_writer *writer)
{
    static const struct rule_settings defaults;
    PUT(writer, "ret;\n}\n");
    return unit_of(writer, &defaults);
}

struct outcome run_kernel(struct kernel_writer *writer, uint32_t blocks, uint32_t n, bool sanitizes,
                          uint32_t out[OUT_WORDS])
{
    static const struct rule_settings all, none = {.no_warnings = true};
    struct unit *unit = unit_of(writer, &all);
    struct linked_module module;
    struct device *device = device_new();
    CU_ASSERT_FATAL(device && check_to_run(unit, &(struct check_options){0}, &module));
    struct program *program = link_program(unit->job, device, &module, 1);
    const struct object *buffer = device_adopt(device, out, OUT_WORDS * sizeof *out, false, "out");
    CU_ASSERT_FATAL(program && buffer);
    uint8_t parameters[12];
    memcpy(parameters, &buffer->base, 8);
    memcpy(parameters + 8, &n, 4);
    struct launch_result result = launch_kernel(
        program,
        &(struct launch_request){kernel_at(program, 0), .grid = {blocks, 1, 1},
                                 .parameters = parameters, .rules = sanitizes ? &all : &none});
    CU_ASSERT(result.end != LAUNCH_REFUSED && (sanitizes || result.end == LAUNCH_FINISHED));
    unload_program(program);
    device_destroy(device);
    return (struct outcome){unit, result.end != LAUNCH_FINISHED};
}
