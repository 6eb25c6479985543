#include "api/check_unit.h"
#include "api/result.h"
#include "api/settings.h"
#include "base/float_environment.h"
#include "config.h"
#include "emit/format/format.h"

enum service { CHECK, FORMAT, NORMALIZE };

struct call {
    enum service action;
    const char *name, *text;
    size_t length;
    const char *const *options;
    struct settings settings;
    struct job job;
};

static void perform(struct call *call, ptxkit_result *result)
{
    struct settings *settings = &call->settings;
    settings->rules.no_warnings = call->action != CHECK;
    for (const char *const *option = call->options; option && *option; option++)
        if (!settings_apply(settings, *option))
            job_abort(&call->job, JOB_LIMIT, "%s", settings->complaint);
    if (!call->text && call->length)
        job_abort(&call->job, JOB_LIMIT, "the text is null, but its length is not 0");

    struct unit *unit = unit_new(&call->job, call->name ? call->name : "<input>", &settings->rules);
    source_copy(&unit->source, call->text, call->length);
    if (call->action == CHECK)
        check_unit(unit, &settings->checking, NULL);
    else if (call->action == FORMAT)
        format_source(unit, &result->output);
    else
        normalize_source(unit, &settings->checking, &settings->normalizing, &result->output);
    if (call->action != CHECK)
        buffer_string(&result->output);
    export_findings(result, unit);
    result->status = unit->diagnostics.errors ? PTXKIT_ERRORS : PTXKIT_OK;
    result->has_output = call->action != CHECK && result->status == PTXKIT_OK;
}

static void attempt(struct call *call, ptxkit_result *result)
{
    if (setjmp(result->job.escape) != 0)
        return;
    if (setjmp(call->job.escape) == 0)
        perform(call, result);
    else
        job_abort(&result->job, call->job.failure, "%s", call->job.reason);
}

static ptxkit_result *run(enum service action, const char *name, const char *text, size_t length,
                          const char *const *options)
{
    ptxkit_result *result = new_result();
    if (!result)
        return NULL;
    struct call call = {
        .action = action, .name = name, .text = text, .length = length, .options = options};
    fenv_t host = float_environment_enter();
    attempt(&call, result);
    float_environment_leave(&host);
    job_release(&call.job);
    return result;
}

const char *ptxkit_version(void)
{
    return PACKAGE_VERSION;
}

ptxkit_result *ptxkit_check(const char *name, const char *text, size_t length,
                            const char *const *options)
{
    return run(CHECK, name, text, length, options);
}

ptxkit_result *ptxkit_format(const char *name, const char *text, size_t length,
                             const char *const *options)
{
    return run(FORMAT, name, text, length, options);
}

ptxkit_result *ptxkit_normalize(const char *name, const char *text, size_t length,
                                const char *const *options)
{
    return run(NORMALIZE, name, text, length, options);
}
