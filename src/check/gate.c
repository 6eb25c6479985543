#include "check/gate.h"

bool check_gate(struct unit *unit, const struct platform *platform, struct gate gate,
                struct span span, const char *feature)
{
    bool has_version = gate_allows_version(gate, platform);
    bool has_target = gate_allows_target(gate, platform);
    if (has_version && has_target)
        return true;

    struct buffer text = {.job = unit->job};
    gate_describe(gate, &text);
    buffer_puts(&text, "; this file has ");
    if (!has_target)
        buffer_printf(&text, "%s%s", platform->target->name, has_version ? "" : " and ");
    if (!has_version)
        buffer_printf(&text, ".version %u.%u", platform->version / 10, platform->version % 10);
    struct diagnostic *diagnostic =
        report(unit, has_target ? RULE_NEEDS_VERSION : RULE_NEEDS_TARGET, span, "'%s' needs %s",
               feature, buffer_string(&text));
    job_free(unit->job, text.text);

    if (has_target)
        add_help(unit, diagnostic, "raise .version to %u.%u", gate.version / 10, gate.version % 10);
    else
        add_help(unit, diagnostic, "change .target%s, or use this only in code for such a GPU",
                 has_version ? "" : " and .version");
    return false;
}
