#include "run/program/program.h"

static void refuse_narrow_addresses(struct unit *unit, const struct module *module)
{
    for (uint32_t i = 0; i < module->items.count; i++) {
        const struct item *item = &module->items.items[i];
        if (item->kind == ITEM_DIRECTIVE && item->directive->kind == DIRECTIVE_ADDRESS_SIZE &&
            item->directive->numbers[0] != 64)
            job_abort(unit->job, JOB_LIMIT, "only .address_size 64 can be run");
    }
}

bool check_to_run(struct unit *unit, const struct check_options *options,
                  struct linked_module *linked)
{
    const struct rule_settings *asked = unit->diagnostics.settings;
    struct rule_settings *quiet = arena_copy(&unit->arena, asked, sizeof *asked);
    quiet->no_warnings = true;
    unit->diagnostics.settings = quiet;
    *linked = (struct linked_module){unit, check_source_whole(unit, options)};
    unit->diagnostics.settings = asked;
    if (unit->diagnostics.errors)
        return false;
    refuse_narrow_addresses(unit, &linked->module);
    return true;
}
