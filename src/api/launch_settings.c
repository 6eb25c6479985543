#include "api/launch_settings.h"

#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>

enum number { THREADS, SCHEDULE, MAX_STEPS, MAX_MEMORY, MAX_DEPTH, NUMBER_COUNT };
enum { MIB_SHIFT = 20 };

static const struct {
    const char *prefix;
    unsigned long long least, most;
} numbers[NUMBER_COUNT] = {
    [THREADS] = {"-j", 1, 1024},
    [SCHEDULE] = {"--schedule=", 0, UINT32_MAX},
    [MAX_STEPS] = {"--max-steps=", 1, INT64_MAX},
    [MAX_MEMORY] = {"--max-memory=", 1, UINT32_MAX},
    [MAX_DEPTH] = {"--max-depth=", 1, INT32_MAX},
};

static bool set_number(struct launch_settings *settings, enum number number, const char *digits)
{
    unsigned long long value = strtoull(digits, NULL, 10);
    if (!*digits || digits[strspn(digits, "0123456789")] || value < numbers[number].least ||
        value > numbers[number].most) {
        snprintf(settings->common.complaint, sizeof settings->common.complaint,
                 "%s takes a number from %llu to %llu", numbers[number].prefix,
                 numbers[number].least, numbers[number].most);
        return false;
    }
    if (number == THREADS)
        settings->threads = (unsigned)value;
    else if (number == SCHEDULE)
        settings->schedule = value;
    else if (number == MAX_STEPS)
        settings->limits.steps = value;
    else if (number == MAX_MEMORY)
        settings->limits.memory = value << MIB_SHIFT;
    else
        settings->limits.depth = (uint32_t)value;
    return true;
}

bool launch_settings_apply(struct launch_settings *settings, const char *option)
{
    for (enum number number = THREADS; number < NUMBER_COUNT; number++) {
        size_t length = strlen(numbers[number].prefix);
        if (!strncmp(option, numbers[number].prefix, length))
            return set_number(settings, number, option + length);
    }
    return settings_apply(&settings->common, option);
}

static void spell_rules(const struct rule_settings *rules, struct buffer *out)
{
    buffer_printf(out, "%s%s%s", rules->no_warnings ? "-w " : "", rules->all ? "-Wall " : "",
                  rules->as_errors ? "-Werror " : "");
    if (rules->max_shown)
        buffer_printf(out, "--max-shown=%u ", rules->max_shown);
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        const char *name = rule_info(rule)->name;
        if (rules->as_error[rule])
            buffer_printf(out, "-W%serror=%s ", rules->as_error[rule] == SWITCH_OFF ? "no-" : "",
                          name);
        if (rules->switches[rule])
            buffer_printf(out, "-W%s%s ", rules->switches[rule] == SWITCH_OFF ? "no-" : "", name);
    }
}

void spell_launch_settings(const struct launch_settings *settings, struct buffer *out)
{
    const unsigned long long values[NUMBER_COUNT] = {
        settings->threads, settings->schedule, settings->limits.steps,
        settings->limits.memory >> MIB_SHIFT, settings->limits.depth};
    for (enum number number = THREADS; number < NUMBER_COUNT; number++)
        if (values[number])
            buffer_printf(out, "%s%llu ", numbers[number].prefix, values[number]);
    if (settings->common.checking.arch)
        buffer_printf(out, "--arch=%s ", settings->common.checking.arch->name);
    spell_rules(&settings->common.rules, out);
}
