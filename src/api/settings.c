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

/* -Werror=RULE also switches the rule on, as in GCC. */
static bool set_rule_as_error(struct settings *settings, const char *name, bool is_error)
{
    enum rule rule = rule_find(name, strlen(name));
    if (!strcmp(name, "all") || !strcmp(name, "error"))
        return refuse(settings, "-Werror= takes one rule; -Werror alone is for all of them");
    if (rule == RULE_COUNT)
        return refuse_rule(settings, name);
    if (!is_error && rule_info(rule)->level == LEVEL_ERROR)
        return refuse(settings, "'%s' cannot be a warning: ptxas rejects such code", name);
    settings->rules.as_error[rule] = is_error ? SWITCH_ON : SWITCH_OFF;
    if (is_error)
        settings->rules.switches[rule] = SWITCH_ON;
    return true;
}

bool settings_set_warning(struct settings *settings, const char *name)
{
    const char *negated = after(name, "no-");
    if (rule_find(name, strlen(name)) != RULE_COUNT)
        negated = NULL;
    if (negated)
        name = negated;
    const char *promoted = after(name, "error=");
    if (promoted)
        return set_rule_as_error(settings, promoted, !negated);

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

bool settings_set_arch(struct settings *settings, const char *names)
{
    const struct target *oldest = NULL;
    uint64_t all = 0;
    const char *name = names;
    do {
        size_t length = strcspn(name, ",");
        const struct target *arch = target_find(name, length);
        if (!arch)
            return refuse(settings,
                          "no GPU is named '%.*s'; write it like sm_80 or sm_90a, up to %s",
                          length < 60 ? (int)length : 60, name, targets[TARGET_COUNT - 1].name);
        all |= target_bit(arch);
        oldest = oldest && oldest < arch ? oldest : arch;
        name += length;
    } while (*name++);
    settings->checking.arch = oldest;
    settings->checking.other_archs = all & ~target_bit(oldest);
    return true;
}

bool settings_set_cuda(struct settings *settings, const char *name)
{
    const struct release *release = release_find(name);
    if (!release) {
        char known[RELEASE_COUNT * sizeof " 12.4"], *end = known;
        for (size_t i = 0; i < RELEASE_COUNT; i++)
            end = stpcpy(stpcpy(end, " "), releases[i].name);
        return refuse(settings, "'%.20s' is none of these CUDA toolkits:%s", name, known);
    }
    settings->checking.release = release;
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

bool settings_set_language(struct settings *settings, const char *name)
{
    enum language language = language_named(name);
    if (!language)
        return refuse(settings, "no language is named '%.60s'; use ptx, cuda, python, rust or llvm",
                      name);
    settings->checking.language = language;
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
        {"-W", settings_set_warning},           {"--arch=", settings_set_arch},
        {"--cuda=", settings_set_cuda},         {"--dialect=", settings_set_dialect},
        {"--language=", settings_set_language}, {"--max-shown=", settings_set_max_shown},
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
