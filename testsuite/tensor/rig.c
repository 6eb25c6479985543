#include "testsuite/tensor/rig.h"

#include "api/render.h"
#include "check/check.h"
#include "run/run.h"

#include <stdio.h>

struct rig new_rig(const char *target, unsigned threads, unsigned registers, unsigned shared_bytes)
{
    static struct rig_memory memory;
    memset(&memory, 0, sizeof memory);
    return (struct rig){target, threads, 1, registers, shared_bytes, {.job = test_job()}, &memory};
}

void emit_vector(struct rig *rig, const char *prefix, unsigned first, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        EMIT(rig, "%s%s%u", i ? ", " : "{", prefix, first + i);
    EMIT(rig, "}");
}

void emit_descriptor(struct rig *rig, unsigned n, uint64_t bits)
{
    EMIT(rig, "add.u64 %%d%u, %%origin, 0x%llx;\n", n, (unsigned long long)bits);
}

void emit_map(struct rig *rig, const struct tensor_map *map)
{
    const char *why = encode_tensor_map(map, rig->memory->map);
    ASSERT_TEXT(why ? why : "", "");
    EMIT(rig,
         "add.u64 %%d0, %%global, %u;\nsetp.eq.and.u32 %%p, %%rank, 0, %%leader;\n"
         "@%%p tensormap.replace.tile.global_address.b1024.b64 [%%map], %%d0;\n"
         "@%%p fence.proxy.tensormap::generic.release.gpu;\n%s"
         "fence.proxy.tensormap::generic.acquire.gpu [%%map], 128;\n",
         (unsigned)map->address, RIG_CLUSTER_SYNC);
}

static void append_shared_copy(struct buffer *text, const struct rig *rig, bool is_in)
{
    const char *shared = "shared.v4.b32", *global = "global.v4.b32", *data = "{%t4, %t5, %t6, %t7}";
    buffer_printf(
        text,
        "{\nmul.lo.u32 %%t0, %%thread, 16;\nNEXT: setp.ge.u32 %%p, %%t0, %u;\n"
        "@%%p bra DONE;\nadd.u32 %%t1, %%shared, %%t0;\nmad.wide.u32 %%d0, %%t0, 1, %%image;\n"
        "ld.%s %s, [%s];\nst.%s [%s], %s;\nadd.u32 %%t0, %%t0, %u;\nbra NEXT;\nDONE:\n}\n",
        rig->shared_bytes, is_in ? global : shared, data, is_in ? "%d0" : "%t1",
        is_in ? shared : global, is_in ? "%t1" : "%d0", data, 16 * rig->threads);
}

static const char *text_of(struct rig *rig)
{
    struct buffer text = {.job = test_job()};
    bool is_hopper = strcmp(rig->target, "sm_75") != 0 && strcmp(rig->target, "sm_80") != 0;
    const char *sync = is_hopper ? RIG_CLUSTER_SYNC : "bar.sync 0;\n";
    buffer_printf(
        &text,
        ".version 9.2\n.target %s\n.address_size 64\n.extern .shared .align 1024 .b8 tile[];\n"
        ".entry k(.param .u64 memory) .maxnreg 168\n{\n.shared .align 8 .b64 mbarrier;\n"
        ".reg .b32 %%r<%u>, %%t<8>, %%thread, %%rank, %%shared, %%mbarrier;\n"
        ".reg .b64 %%d<32>, %%map, %%global, %%image, %%registers, %%origin;\n"
        ".reg .pred %%p, %%leader;\nld.param.u64 %%map, [memory];\nmov.u32 %%thread, %%tid.x;\n"
        "mov.u32 %%rank, %%ctaid.x;\nsetp.eq.u32 %%leader, %%thread, 0;\nmov.u32 %%shared, tile;\n"
        "mov.u32 %%mbarrier, mbarrier;\nbfe.u32 %%t0, %%shared, 4, 14;\ncvt.u64.u32 %%origin, "
        "%%t0;\n"
        "add.u64 %%global, %%map, %zu;\nmad.lo.u32 %%t0, %%rank, %u, %zu;\n"
        "mad.wide.u32 %%image, %%t0, 1, %%map;\nmad.lo.u32 %%t0, %%rank, %zu, %zu;\n"
        "mad.lo.u32 %%t0, %%thread, 4, %%t0;\nmad.wide.u32 %%registers, %%t0, 1, %%map;\n",
        rig->target, RIG_REGISTERS, offsetof(struct rig_memory, global), RIG_SHARED,
        offsetof(struct rig_memory, shared), sizeof rig->memory->reg[0],
        offsetof(struct rig_memory, reg));
    for (unsigned i = 0; i < rig->registers; i++)
        buffer_printf(&text, "ld.global.b32 %%r%u, [%%registers+%u];\n", i, i * RIG_THREADS * 4);
    append_shared_copy(&text, rig, true);
    if (is_hopper)
        buffer_puts(&text,
                    "@%leader mbarrier.init.shared.b64 [%mbarrier], 1;\nfence.proxy.async;\n");
    buffer_printf(&text, "%s%s%s", sync, buffer_string(&rig->body), sync);
    for (unsigned i = 0; i < rig->registers; i++)
        buffer_printf(&text, "st.global.b32 [%%registers+%u], %%r%u;\n", i * RIG_THREADS * 4, i);
    append_shared_copy(&text, rig, false);
    buffer_puts(&text, "}\n");
    return buffer_string(&text);
}

static void launch(struct rig *rig, struct linked_module *module, const struct rule_settings *rules)
{
    struct device *device = device_new();
    struct object *memory = device_adopt(device, rig->memory, sizeof *rig->memory, false, "memory");
    struct program *program = link_program(test_job(), device, module, 1);
    struct launch_request request = {
        .kernel = kernel_at(program, 0),
        .grid = {rig->blocks, 1, 1},
        .block = {rig->threads, 1, 1},
        .cluster = {rig->blocks > 1 ? rig->blocks : 0, 1, 1},
        .dynamic_shared = rig->shared_bytes + RIG_UNSET_SHARED,
        .parameters = (const uint8_t *)&memory->base,
        .rules = rules,
    };
    struct launch_result result = launch_kernel(program, &request);
    ASSERT_TEXT(result.reason, "");
    unload_program(program);
    device_destroy(device);
}

static const char *run_with(struct rig *rig, const struct rule_settings *rules)
{
    struct unit *unit = test_unit(text_of(rig));
    struct linked_module module;
    if (check_to_run(unit, &(struct check_options){0}, &module))
        launch(rig, &module, rules);
    struct buffer text = {.job = test_job()};
    render_diagnostics(unit, false, &text);
    return buffer_string(&text);
}

const char *run_rig(struct rig *rig)
{
    return run_with(rig, &(struct rule_settings){0});
}

void run_clean(struct rig *rig)
{
    static struct rig_memory unwatched;
    struct rig copy = *rig;
    unwatched = *rig->memory;
    copy.memory = &unwatched;
    const char *findings = run_rig(rig);
    ASSERT_TEXT(findings, "");
    if (*findings)
        return;
    ASSERT_TEXT(run_with(&copy, &(struct rule_settings){.no_warnings = true}), "");
    assert_same(&copy, &unwatched, rig->memory, sizeof unwatched);
}

void assert_same(struct rig *rig, const void *actual, const void *expected, size_t size)
{
    bool is_same = !memcmp(actual, expected, size);
    CU_ASSERT(is_same);
    if (is_same)
        return;
    const uint8_t *got = actual, *wanted = expected;
    size_t at = 0;
    while (got[at] == wanted[at])
        at++;
    printf("\nbyte %zu is 0x%02x, not 0x%02x, after\n%s", at, got[at], wanted[at],
           buffer_string(&rig->body));
}

void put_bits(void *bytes, size_t position, unsigned width, uint64_t value)
{
    for (unsigned i = 0; i < width; i++, position++) {
        uint8_t *byte = (uint8_t *)bytes + position / 8;
        *byte = (uint8_t)((*byte & ~(1u << position % 8)) | (value >> i & 1) << position % 8);
    }
}

uint64_t get_bits(const void *bytes, size_t position, unsigned width)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < width; i++, position++)
        value |= (uint64_t)(((const uint8_t *)bytes)[position / 8] >> position % 8 & 1) << i;
    return value;
}

void fill_random(void *bytes, size_t size, uint64_t seed)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)test_random(&seed);
}
