#include "base/rules.h"

#include <string.h>

static const struct rule_info rules[RULE_COUNT] = {
#define RULE(id, ...) {__VA_ARGS__},
#include "base/rules/all.def"
#undef RULE
};

const struct rule_info *rule_info(enum rule rule)
{
    return &rules[rule];
}

enum rule rule_find(const char *name, size_t length)
{
    enum rule rule = 0;
    while (rule < RULE_COUNT &&
           (strlen(rules[rule].name) != length || memcmp(rules[rule].name, name, length) != 0))
        rule++;
    return rule;
}

enum severity rule_severity(const struct rule_settings *settings, enum rule rule)
{
    enum rule_level level = rules[rule].level;
    enum rule_switch choice = settings->switches[rule];
    if (level == LEVEL_ERROR)
        return SEVERITY_ERROR;
    if (choice == SWITCH_OFF)
        return SEVERITY_OFF;
    enum rule_switch as_error = settings->as_error[rule];
    if (level == LEVEL_OPTIONAL_ERROR && as_error != SWITCH_OFF)
        return SEVERITY_ERROR;
    bool on =
        choice == SWITCH_ON || level <= LEVEL_WARNING || (level == LEVEL_WALL && settings->all);
    if (!on || settings->no_warnings)
        return SEVERITY_OFF;
    bool is_error = as_error == SWITCH_DEFAULT ? settings->as_errors : as_error == SWITCH_ON;
    return is_error ? SEVERITY_ERROR : SEVERITY_WARNING;
}
