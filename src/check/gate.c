#include "check/gate.h"

#include "isa/release.h"

static void report_release(struct unit *unit, const struct platform *platform, struct gate gate,
                           struct span span, const char *feature)
{
    struct buffer text = {.job = unit->job};
    const struct release *first = first_release_with(platform->version);
    describe_releases(releases_between(first->number, UINT8_MAX) & ~gate.refusing, &text);
    report(unit, RULE_NEEDS_CUDA, span, "'%s' needs %s; CUDA %s rejects it", feature,
           buffer_string(&text), platform->release->name);
    job_free(unit->job, text.text);
}

/* A higher .version is no remedy where the chosen release lacks it. */
static void describe_upgrade(const struct platform *platform, unsigned version, struct buffer *out)
{
    if (platform->release && platform->release->version < version)
        buffer_printf(out, ", which takes CUDA %s", first_release_with(version)->name);
}

static void report_version(struct unit *unit, const struct platform *platform, struct gate gate,
                           struct span span, const char *feature)
{
    struct buffer text = {.job = unit->job};
    describe_upgrade(platform, gate.version, &text);
    struct diagnostic *diagnostic = report(
        unit, RULE_NEEDS_VERSION, span, "'%s' needs .version %u.%u; this file has .version %u.%u",
        feature, gate.version / 10, gate.version % 10, platform->version / 10,
        platform->version % 10);
    add_help(unit, diagnostic, "raise .version to %u.%u%s", gate.version / 10, gate.version % 10,
             buffer_string(&text));
    job_free(unit->job, text.text);
}

/* The message names one target, and a version that has both it and the feature. */
static void report_target(struct unit *unit, const struct platform *platform, struct gate gate,
                          struct span span, const char *feature)
{
    const struct target *target = nearest_target(gate, platform->target);
    if (!target) {
        report(unit, RULE_NEEDS_TARGET, span, "no target has '%s'", feature);
        return;
    }
    uint64_t implied = targets_from(target->number, target->suffix);
    bool is_open = !target->suffix && !(implied & gate.excluded);
    unsigned version = gate.version > target->version ? gate.version : target->version;
    bool has_version = gate_allows_version((struct gate){.version = version}, platform);

    struct buffer text = {.job = unit->job};
    buffer_printf(&text, "%s%s and .version %u.%u; this file has %s", target->name,
                  is_open ? " or newer" : "", version / 10, version % 10, platform->target->name);
    if (!has_version)
        buffer_printf(&text, " and .version %u.%u", platform->version / 10, platform->version % 10);
    struct diagnostic *diagnostic =
        report(unit, RULE_NEEDS_TARGET, span, "'%s' needs %s", feature, buffer_string(&text));

    text.length = 0;
    buffer_printf(&text, "change .target to %s", target->name);
    if (!has_version)
        buffer_printf(&text, " and .version to %u.%u", version / 10, version % 10);
    describe_upgrade(platform, version, &text);
    buffer_puts(&text, ", or use this only in code for ");
    gate_describe((struct gate){.excluded = gate.excluded}, &text);
    add_help(unit, diagnostic, "%s", buffer_string(&text));
    job_free(unit->job, text.text);
}

bool check_gate(struct unit *unit, const struct platform *platform, struct gate gate,
                struct span span, const char *feature)
{
    if (gate_allows(gate, platform))
        return true;
    if (!gate_allows_target(gate, platform))
        report_target(unit, platform, gate, span, feature);
    else if (!gate_allows_version(gate, platform))
        report_version(unit, platform, gate, span, feature);
    else
        report_release(unit, platform, gate, span, feature);
    return false;
}
