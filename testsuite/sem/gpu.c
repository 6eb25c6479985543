/* Compares sem with a real GPU, on every form that the GPU and its driver have.
 *
 * `gpu TARGET RELEASE`, as in `gpu sm_90a 13.2`, needs none: it prints the modules for ptxas, with
 * a form feed after each. */
#include "isa/release.h"
#include "testsuite/cuda.h"
#include "testsuite/sem/kernel.h"
#include "testsuite/sem/reference.h"
#include "testsuite/sem/samples.h"
#include "testsuite/unit/harness.h"

#include <math.h>
#include <stdio.h>

enum { BATCH_SIZE = 64, SKIPPED = 77 };

static struct cuda cuda;
static struct platform platform;
static bool only_prints;
static struct warp_values measured[BATCH_SIZE][BATCH_WARPS];

#define DRIVE(name, ...) CUDA_CALL(test_job(), cuda, name, __VA_ARGS__)

static void launch(struct buffer *text, uint32_t count)
{
    static uint64_t memory;
    void *module, *function, *arguments[] = {&memory};
    if (!memory)
        DRIVE(cuMemAlloc_v2, &memory, sizeof measured);
    DRIVE(cuModuleLoadData, &module, buffer_string(text));
    DRIVE(cuModuleGetFunction, &function, module, "batch");
    DRIVE(cuMemcpyHtoD_v2, memory, measured, count * sizeof *measured);
    DRIVE(cuLaunchKernel, function, BATCH_WARPS, 1, 1, WARP_SIZE, 1, 1, 0, NULL, arguments, NULL);
    DRIVE(cuMemcpyDtoH_v2, measured, memory, count * sizeof *measured);
    DRIVE(cuModuleUnload, module);
}

/* The manual's bounds, rounded up, and sem's own error. Negative for an exact instruction. */
static double allowed_error(const struct decoded *decoded, double input, double result)
{
    const struct reference_format *format = reference_type(decoded->outputs->type)->format;
    if (!decoded->options.approx && !has_modifier(decoded->signature, MOD_full))
        return -1;
    double last_place = ldexp(1, -(int)format->fraction_bits);
    /* With .ftz, either side may just have been flushed. */
    double least =
        code_magnitude(format, decoded->options.ftz ? UINT64_C(1) << format->fraction_bits : 1);
    switch (decoded->action) {
    case ACTION_sin:
    case ACTION_cos:
        return fabs(input) <= 2 * M_PI ? 0x1p-20 : fabs(input) <= 100 * M_PI ? 0x1p-14 : 2;
    case ACTION_lg2:
        return 0x1p-21 * fmax(1, fabs(result));
    case ACTION_tanh:
        return fmax(0x1p-10, 4 * last_place) * fmax(fabs(result), last_place > 0x1p-23);
    default:
        if (format->fraction_bits == 52 && decoded->options.ftz)
            last_place = 0x1p-20;
        return 4 * fmax(last_place * fabs(result), least);
    }
}

/* NaNs that differ only in their payload pass, but are counted: the manual promises few of them. */
static unsigned long other_nans;

static bool is_close(const struct decoded *decoded, uint64_t input, uint64_t a, uint64_t b)
{
    const struct reference_type *type = reference_type(decoded->outputs->type);
    if (!type->format || decoded->action == ACTION_move)
        return false;
    unsigned padding = decoded->outputs->type == TYPE_tf32 ? 13 : 0;
    for (unsigned shift = 0; shift < type->count * type->stride; shift += type->stride) {
        if (!low_bits((a ^ b) >> shift, type->stride))
            continue;
        double x = code_value(type->format, a >> shift >> padding),
               y = code_value(type->format, b >> shift >> padding);
        if (isnan(x) && isnan(y))
            other_nans++;
        else if (!(fabs(x - y) <=
                   allowed_error(decoded, code_value(type->format, input >> shift), x)))
            return false;
    }
    return true;
}

static bool warp_agrees(const char *text, const struct decoded *decoded,
                        const struct warp_values *computed, const struct warp_values *seen)
{
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        for (unsigned i = 0; i < decoded->output_count; i++) {
            uint128 a = value_in_lane(computed->out[i], decoded->outputs[i].type, lane);
            uint128 b = value_in_lane(seen->out[i], decoded->outputs[i].type, lane);
            if (a == b ||
                (!i && is_close(decoded, lane64(seen->in[0], lane), (uint64_t)a, (uint64_t)b)))
                continue;
            printf("\n%s\n  sem:", text);
            show_lane(decoded, computed, lane);
            printf("\n  GPU:");
            show_lane(decoded, seen, lane);
            return false;
        }
    }
    return true;
}

static void compute(const struct decoded *decoded, struct warp_values *values)
{
    if (decoded->action != ACTION_atomic) {
        run_case(decoded, values, false);
        return;
    }
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        set_lane64(values->out[0], lane,
                   combine(decoded->options.combiner, decoded->outputs->type, true,
                           lane64(values->in[0], lane), lane64(values->in[1], lane),
                           lane64(values->in[2], lane)));
}

/* ptxas's code for these departs from the manual, which sem follows. A difference is only shown. */
static bool is_known_to_differ(const struct decoded *decoded)
{
    const struct signature *signature = decoded->signature;
    return has_check(signature, CHECK_scalar_video) &&
           (decoded->outputs->selector_count || decoded->options.sat ||
            has_modifier(signature, MOD_min) || has_modifier(signature, MOD_max) ||
            has_modifier(signature, MOD_shr7) || has_modifier(signature, MOD_shr15));
}

static void compare_batch(const struct statement_case *cases, uint32_t count, struct buffer *text)
{
    static uint64_t seed = 1;
    if (only_prints) {
        printf("%s\f", buffer_string(text));
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        for (unsigned warp = 0; warp < BATCH_WARPS; warp++)
            fill_inputs(&cases[i].decoded, test_random(&seed), &measured[i][warp]);
    launch(text, count);
    for (uint32_t i = 0; i < count; i++) {
        bool agrees = true;
        for (unsigned warp = 0; warp < BATCH_WARPS && agrees; warp++) {
            struct warp_values computed = measured[i][warp];
            compute(&cases[i].decoded, &computed);
            agrees = warp_agrees(cases[i].text, &cases[i].decoded, &computed, &measured[i][warp]);
        }
        CU_ASSERT(agrees || is_known_to_differ(&cases[i].decoded));
    }
}

static void every_form_agrees_with_the_gpu(void)
{
    struct case_list list = list_cases(&(struct case_request){platform, .wants = is_computed});
    struct buffer text = {.job = test_job()};
    for (uint32_t first = 0; first < list.cases.count; first += BATCH_SIZE) {
        uint32_t count =
            list.cases.count - first < BATCH_SIZE ? list.cases.count - first : BATCH_SIZE;
        text.length = 0;
        write_module_header(&platform, &text);
        write_batch(list.cases.items + first, count, &text);
        compare_batch(list.cases.items + first, count, &text);
    }
    if (!only_prints)
        printf("\n%u statements; %lu NaNs had another payload ", list.cases.count, other_nans);
}

static void compare_atomic(const char *operation, enum combiner combiner, enum type type)
{
    const struct term term = {.kind = TERM_REGISTER, .type = type}, inputs[] = {term, term, term};
    const struct statement_case atomic = {operation,
                                          {.signature = &(struct signature){0},
                                           .action = ACTION_atomic,
                                           .options.combiner = combiner,
                                           .output_count = 1,
                                           .input_count = COUNT_OF(inputs),
                                           .outputs = &term,
                                           .inputs = inputs}};
    struct buffer text = {.job = test_job()};
    write_module_header(&platform, &text);
    write_atomic(operation, type, &text);
    compare_batch(&atomic, 1, &text);
}

static void atomics_agree_with_the_gpu(void)
{
    static const struct {
        const char *name;
        enum combiner combiner;
        unsigned sm;
        enum type types[5];
    } operations[] = {
        {".and", COMBINE_AND, 0, {TYPE_b32, TYPE_b64}},
        {".or", COMBINE_OR, 0, {TYPE_b32, TYPE_b64}},
        {".xor", COMBINE_XOR, 0, {TYPE_b32, TYPE_b64}},
        {".exch", COMBINE_EXCH, 0, {TYPE_b32, TYPE_b64}},
        {".cas", COMBINE_CAS, 0, {TYPE_b16, TYPE_b32, TYPE_b64}},
        {".inc", COMBINE_INC, 0, {TYPE_u32}},
        {".dec", COMBINE_DEC, 0, {TYPE_u32}},
        {".min", COMBINE_MIN, 0, {TYPE_u32, TYPE_s32, TYPE_u64, TYPE_s64}},
        {".max", COMBINE_MAX, 0, {TYPE_u32, TYPE_s32, TYPE_u64, TYPE_s64}},
        {".add", COMBINE_ADD, 0, {TYPE_u32, TYPE_s32, TYPE_u64, TYPE_f32, TYPE_f64}},
        {".add.noftz", COMBINE_ADD, 0, {TYPE_f16, TYPE_f16x2}},
        {".add.noftz", COMBINE_ADD, 90, {TYPE_bf16, TYPE_bf16x2}},
    };
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        for (size_t j = 0; j < COUNT_OF(operations[i].types); j++)
            if (operations[i].types[j] && platform.target->number >= operations[i].sm)
                compare_atomic(operations[i].name, operations[i].combiner, operations[i].types[j]);
}

static void set_platform(const struct target *target, const struct release *release)
{
    platform = (struct platform){.version = release ? release->version : 0,
                                 .target = target,
                                 .release = release,
                                 .releases = release ? release_bit(release) : 0};
}

/* The target with the most instructions, and the newest release that the driver is as new as. */
static void take_platform_from_driver(void)
{
    const struct release *release = NULL;
    for (size_t i = 0; i < RELEASE_COUNT && releases[i].number <= cuda.release; i++)
        release = &releases[i];
    const struct target *best = NULL;
    for (const struct target *target = targets; target < targets + TARGET_COUNT; target++)
        if (target->number == cuda.sm && (!best || target->suffix == 'a'))
            best = target;
    set_platform(best, release);
}

int main(int argc, char **argv)
{
    static const struct test tests[] = {TEST(every_form_agrees_with_the_gpu),
                                        TEST(atomics_agree_with_the_gpu)};
    only_prints = argc == 3;
    if (only_prints)
        set_platform(target_find(argv[1], strlen(argv[1])), release_find(argv[2]));
    else if (cuda_open(&cuda))
        take_platform_from_driver();
    else
        return SKIPPED;
    if (!platform.target || !gate_allows(gate_from(83, 70), &platform) || !platform.version) {
        puts("SKIP: this needs a known GPU from sm_70 on, and CUDA 12.3 or newer");
        return SKIPPED;
    }
    if (!only_prints)
        return RUN_TESTS("sem on a GPU", tests);
    if (setjmp(test_job()->escape) != 0)
        return puts(test_job()->reason), 1;
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        tests[i].run();
    job_release(test_job());
    return 0;
}
