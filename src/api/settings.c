#include "api/settings.h"

#include "base/suggest.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

PRINTF_LIKE(2, 3) static bool refuse(struct settings *settings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(settings->complaint, sizeof settings->complaint, format, arguments);
    va_end(arguments);
    return false;
}

/* The rest of `text`, or null if it starts otherwise. */
static const char *after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static bool refuse_rule(struct settings *settings, const char *name)
{
    struct suggestion nearest = suggestion_for(name, strlen(name));
    suggestion_offer(&nearest, "all");
    suggestion_offer(&nearest, "error");
    for (enum rule rule = 0; rule < RULE_COUNT; rule++)
        suggestion_offer(&nearest, rule_info(rule)->name);
    if (nearest.best)
        return refuse(settings, "no rule is named '%.60s'; did you mean '%s'?", name, nearest.best);
    return refuse(settings, "no rule is named '%.60s'; 'ptxkit explain' lists them", name);
}

bool settings_set_warning(struct settings *settings, const char *name)
{
    const char *negated = after(name, "no-");
    if (rule_find(name, strlen(name)) != RULE_COUNT)
        negated = NULL;
    if (negated)
        name = negated;

    enum rule rule = rule_find(name, strlen(name));
    if (!strcmp(name, "all"))
        settings->rules.all = !negated;
    else if (!strcmp(name, "error"))
        settings->rules.as_errors = !negated;
    else if (rule == RULE_COUNT)
        return refuse_rule(settings, name);
    else if (negated && rule_info(rule)->level == LEVEL_ERROR)
        return refuse(settings, "'%s' cannot be switched off: ptxas rejects such code", name);
    else
        settings->rules.switches[rule] = negated ? SWITCH_OFF : SWITCH_ON;
    return true;
}

bool settings_set_arch(struct settings *settings, const char *name)
{
    const struct target *arch = target_find(name, strlen(name));
    if (!arch)
        return refuse(settings, "no GPU is named '%.60s'; write it like sm_80 or sm_90a, up to %s",
                      name, targets[TARGET_COUNT - 1].name);
    settings->checking.arch = arch;
    return true;
}

bool settings_set_dialect(struct settings *settings, const char *name)
{
    if (!strcmp(name, "ptx"))
        settings->checking.dialect = DIALECT_PTX;
    else if (!strcmp(name, "llvm-2011"))
        settings->checking.dialect = DIALECT_LLVM_2011;
    else
        return refuse(settings, "no dialect is named '%.60s'; use ptx or llvm-2011", name);
    return true;
}

bool settings_set_max_shown(struct settings *settings, const char *count)
{
    if (!*count || count[strspn(count, "0123456789")])
        return refuse(settings, "--max-shown needs a number, or 0 for all, not '%.60s'", count);
    unsigned long value = strtoul(count, NULL, 10);
    settings->rules.max_shown = value && value < UINT_MAX ? (unsigned)value : UINT_MAX;
    return true;
}

bool settings_apply(struct settings *settings, const char *option)
{
    static const struct {
        const char *prefix;
        bool (*set)(struct settings *, const char *);
    } valued[] = {
        {"-W", settings_set_warning},
        {"--arch=", settings_set_arch},
        {"--dialect=", settings_set_dialect},
        {"--max-shown=", settings_set_max_shown},
    };
    for (size_t i = 0; i < COUNT_OF(valued); i++) {
        const char *value = after(option, valued[i].prefix);
        if (value)
            return valued[i].set(settings, value);
    }

    if (!strcmp(option, "-w"))
        settings->rules.no_warnings = true;
    else if (!strcmp(option, "--keep-names"))
        settings->normalizing.keep_names = true;
    else if (!strcmp(option, "--keep-comments"))
        settings->normalizing.keep_comments = true;
    else if (!strcmp(option, "--strip-debug"))
        settings->normalizing.strip_debug = true;
    else
        return refuse(settings, "unknown option '%.60s'", option);
    return true;
}
