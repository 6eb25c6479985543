/* What the user hears of the trials, and of what could not be tried. */
#include "inline/driver.h"

static const char *const reasons[] = {
    [SKIP_COMPUTED] = "its text is computed",
    [SKIP_MACRO] = "it holds a macro that this file does not settle",
    [SKIP_PARAMETER] = "it holds a parameter of a macro that this file does not use",
    [SKIP_SYNTAX] = "it cannot be parsed",
    [SKIP_TOO_MANY] = "it expands to too much, or in too many ways",
    [SKIP_MODULE_LEVEL] = "it adds to the module, outside any function",
    [SKIP_OPERAND] = "an operand pastes text that is not known",
    [SKIP_TEMPLATE] = "the string is a template or a piece of a longer text",
};

/* What became of the statement whose keyword is at an offset, as a bit set. */
enum fate { CHECKED = 1, CHECKED_AS_WRITTEN = 2, EXPANDED = 4 };

static bool is_silenced(struct unit *unit, enum rule rule, uint32_t offset)
{
    return is_ignored(&unit->diagnostics.ignores, &unit->source, rule, offset);
}

struct diagnostic *publish_draft(struct driver *driver, const struct diagnostic *draft,
                                 struct span whole, struct span macro_use)
{
    struct unit *unit = driver->unit;
    enum rule rule = draft->rule;
    if (!rule_enabled(unit, rule) || is_silenced(unit, rule, draft->span.begin) ||
        is_silenced(unit, rule, whole.begin) || is_silenced(unit, rule, whole.end) ||
        (macro_use.end && is_silenced(unit, rule, macro_use.begin)))
        return NULL;
    uint32_t message = intern(&unit->names, draft->message, strlen(draft->message));
    if ((*map_slot(&driver->published, (uint64_t)draft->span.begin << 32 | message))++)
        return NULL;
    struct diagnostic *diagnostic = report(unit, rule, draft->span, "%s", draft->message);
    for (const struct note *note = draft->notes; note; note = note->next)
        add_note(unit, diagnostic, note->span, "%s", note->message);
    if (macro_use.end)
        add_note(unit, diagnostic,
                 draft->span.begin < macro_use.begin ? macro_use
                                                     : (struct span){whole.begin, whole.begin + 3},
                 draft->span.begin < macro_use.begin ? "in this use of the macro"
                                                     : "the macro puts it in this statement");
    if (draft->help)
        add_help(unit, diagnostic, "%s", draft->help);
    if (draft->fix.replacement)
        add_fix(unit, diagnostic, draft->fix.span, draft->fix.replacement, draft->fix.certainty);
    return diagnostic;
}

void count_checked(struct driver *driver, const struct asm_statement *statement)
{
    uint32_t *fate = map_slot(&driver->fates, statement->keyword.begin);
    driver->counts.checked += !(*fate & CHECKED);
    *fate |= CHECKED | (statement->macro_use.end ? EXPANDED : CHECKED_AS_WRITTEN);
}

void count_skipped(struct driver *driver, struct skip skip)
{
    *VECTOR_PUSH(driver->unit->job, driver->file->skips) = skip;
}

/* A statement in a macro needs to be checked either where it stands or where it is used. It
 * counts once, however many uses there are. */
void report_skips(struct driver *driver)
{
    const struct skip *skips = driver->file->skips.items;
    uint32_t count = driver->file->skips.count;
    struct map counted = {.job = driver->unit->job};
    for (uint32_t i = 0; i < count; i++)
        if (skips[i].macro_use.end)
            *map_slot(&driver->fates, skips[i].keyword.begin) |= EXPANDED;
    for (uint32_t i = 0; i < count; i++) {
        struct skip skip = skips[i];
        uint32_t fate = map_get(&driver->fates, skip.keyword.begin);
        if (fate & (skip.macro_use.end ? CHECKED_AS_WRITTEN : EXPANDED) ||
            (*map_slot(&counted, skip.keyword.begin))++)
            continue;
        driver->counts.skipped++;
        report(driver->unit, RULE_ASM_SKIPPED, skip.macro_use.end ? skip.macro_use : skip.keyword,
               "this PTX is not checked: %s", reasons[skip.reason]);
    }
}
