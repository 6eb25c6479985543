#include "gen/gen.h"
#include "cli/commands.h"
#include "cli/task.h"

enum { KEY_CONVERT = FIRST_LONG_KEY, KEY_ROUND, KEY_SATURATE };

struct gen_options {
    struct options common;
    struct conversion conversion; /* without types unless --convert is given */
};

static enum type convertible_type(const char *name)
{
    const char *names[CONVERTIBLE_TYPE_COUNT + 1] = {0};
    for (size_t i = 0; i < CONVERTIBLE_TYPE_COUNT; i++)
        names[i] = type_name(convertible_types[i]) + 1;
    return convertible_types[choose("--convert", name, names)];
}

static void parse_pair(char *pair, struct conversion *conversion)
{
    char *colon = strchr(pair, ':');
    if (!colon)
        usage_error("--convert takes two types, as in f32:s8");
    *colon = 0;
    conversion->from = convertible_type(pair);
    conversion->to = convertible_type(colon + 1);
}

static enum rounding parse_rounding(const char *name)
{
    const char *names[ROUND_UP + 1] = {0};
    for (enum rounding rounding = ROUND_NEAREST; rounding <= ROUND_UP; rounding++)
        names[rounding - ROUND_NEAREST] = rounding_name(rounding);
    return ROUND_NEAREST + choose("--round", name, names);
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    struct gen_options *options = state->input;
    if (key == KEY_CONVERT)
        parse_pair(value, &options->conversion);
    else if (key == KEY_ROUND)
        options->conversion.rounding = parse_rounding(value);
    else if (key == KEY_SATURATE)
        options->conversion.saturate = true;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static void generate(struct task *task)
{
    const struct gen_options *options = (const struct gen_options *)task->options;
    const struct settings *settings = &options->common.settings;
    struct unit *unit;
    const struct module *module;
    if (task->path) {
        unit = task_read(task, task->path);
        module = gen_from_llvm(unit, settings->checking.arch);
    } else {
        unit = unit_new(task->job, "--convert", &settings->rules);
        const char *fault = conversion_fault(unit, &options->conversion);
        if (fault)
            job_abort(task->job, JOB_LIMIT, "%s", fault);
        module = gen_conversion(unit, &options->conversion, settings->checking.arch);
    }
    task_report(task, unit);
    if (module)
        normalize_module(unit, module, &settings->normalizing, &task->out);
}

int gen_command(int argc, char **argv)
{
    static const struct argp_option own_options[] = {
        {"convert", KEY_CONVERT, "FROM:TO", 0,
         "Write a function that converts between two of pred, u8, s8, u16, s16, u32, s32, u64, "
         "s64, f16, bf16, f32 and f64",
         0},
        {"round", KEY_ROUND, "MODE", 0, "rn (to nearest), rz (toward zero), rm (down) or rp (up)",
         0},
        {"saturate", KEY_SATURATE, NULL, 0,
         "Clamp to an integer's range, or a float to [0, 1], and take NaN to 0", 0},
        {0},
    };
    static const struct argp own = {
        .options = own_options,
        .parser = parse_option,
        .args_doc = "FILE.ll\n--convert=FROM:TO",
        .doc = "Compile a subset of LLVM IR to PTX, or write one typed conversion.\v"
               "The default --arch is " GEN_DEFAULT_ARCH ".\n"
               "Example: ptxkit gen --convert=f32:s8 --round=rn --saturate",
    };
    struct gen_options options = {.common.settings.rules.no_warnings = true};
    settings_set_arch(&options.common.settings, GEN_DEFAULT_ARCH);
    parse_options(argc, argv, &own, OPTIONS_ARCH, &options.common);

    const struct conversion *conversion = &options.conversion;
    if (options.common.operand_count != !conversion->from)
        usage_error("gen takes either one file of LLVM IR or --convert");
    if (!conversion->from && (conversion->rounding || conversion->saturate))
        usage_error("--round and --saturate go with --convert");
    if (options.common.settings.checking.arch->number < GEN_OLDEST_ARCH)
        usage_error("gen writes code for sm_%d and newer", GEN_OLDEST_ARCH);
    return (int)run_task(&options.common, conversion->from ? NULL : options.common.operands[0],
                         generate);
}
