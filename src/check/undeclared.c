/* Says why a name is unknown, and what was probably meant. */
#include "base/suggest.h"
#include "check/checker.h"
#include "check/special_registers.h"

enum { MAX_CANDIDATES = 4000 };
#define EVERYWHERE UINT32_MAX

static bool is_name_byte(char byte)
{
    char lower = (char)(byte | ' ');
    return (lower >= 'a' && lower <= 'z') || (byte >= '0' && byte <= '9') || byte == '_' ||
           byte == '$';
}

/* Text skipped after a syntax error may have declared any name in it. */
void excuse_names(struct checker *checker, struct span skipped)
{
    const char *text = checker->unit->source.text;
    for (uint32_t at = skipped.begin; at < skipped.end;) {
        uint32_t begin = at++;
        if (!is_name_byte(text[begin]) && text[begin] != '%')
            continue;
        while (at < skipped.end && is_name_byte(text[at]))
            at++;
        if (text[begin] >= '0' && text[begin] <= '9')
            continue;
        struct name name = name_from_text(&checker->unit->names, text + begin, at - begin);
        uint32_t where = at_module_scope(checker) ? EVERYWHERE : checker->body.serial;
        uint32_t *slot = map_slot(&checker->excused, name_key(name));
        *slot = *slot > where ? *slot : where;
    }
}

static bool was_skipped(const struct checker *checker, struct name name)
{
    uint32_t where = map_get(&checker->excused, name_key(name));
    return where == EVERYWHERE || (where && where == checker->body.serial);
}

bool is_excused(struct checker *checker, struct name name)
{
    return was_skipped(checker, name) || was_skipped(checker, (struct name){name.stem, NO_INDEX});
}

static bool has_stem(const struct entry *entry, uint32_t stem)
{
    return entry->is_range && name_equal(entry->symbol.name, (struct name){stem, NO_INDEX});
}

/* The function declares it, but not where it is used. */
static bool explain_out_of_scope(struct checker *checker, struct diagnostic *diagnostic,
                                 struct name name)
{
    for (uint32_t i = 0; i < checker->body.declared.count; i++) {
        const struct entry *entry = checker->body.declared.items[i];
        if (entry->is_range ? !has_stem(entry, name.stem) || name.index >= entry->range
                            : !name_equal(entry->symbol.name, name))
            continue;
        note_declaration(checker, diagnostic, &entry->symbol);
        bool is_later = entry->symbol.span.begin > diagnostic->span.begin;
        add_help(checker->unit, diagnostic,
                 is_later && entry->symbol.kind != SYMBOL_LABEL
                     ? "move the declaration up: only a label can be used before it is declared"
                     : "a name is visible only inside the { } that declare it");
        return true;
    }
    return false;
}

static bool explain_range(struct checker *checker, struct diagnostic *diagnostic, struct name name,
                          const struct entry *range)
{
    if (!has_stem(range, name.stem) || (name.index != NO_INDEX && name.index < range->range))
        return false;
    const char *stem = spell(checker, range->symbol.name);
    note_declaration(checker, diagnostic, &range->symbol);
    if (name.index == NO_INDEX)
        add_help(checker->unit, diagnostic, "the members of a range have a number, as in %s0",
                 stem);
    else if (range->range)
        add_help(checker->unit, diagnostic, "%s<%u> ends at %s%u; declare %s<%u>", stem,
                 range->range, stem, range->range - 1, stem, name.index + 1);
    else
        add_help(checker->unit, diagnostic, "%s<0> is empty; declare %s<%u>", stem, stem,
                 name.index + 1);
    return true;
}

struct search {
    struct checker *checker;
    struct name wanted;
    struct suggestion suggestion;
    struct buffer candidate, best;
};

static void offer(struct search *search, const char *stem, uint32_t index)
{
    search->candidate.length = 0;
    buffer_puts(&search->candidate, stem);
    if (index != NO_INDEX)
        buffer_decimal(&search->candidate, index);
    if (suggestion_offer(&search->suggestion, buffer_string(&search->candidate))) {
        struct buffer spare = search->best;
        search->best = search->candidate;
        search->candidate = spare;
    }
}

static void offer_entries(struct search *search, struct entry *const *entries, uint32_t count)
{
    for (uint32_t i = count; i > 0 && count - i < MAX_CANDIDATES; i--) {
        const struct entry *entry = entries[i - 1];
        const struct atom *stem = atom_at(&search->checker->unit->names, entry->symbol.name.stem);
        if (stem->length > search->suggestion.typed_length + 3)
            continue;
        if (!entry->is_range)
            offer(search, stem->text, entry->symbol.name.index);
        else if (search->wanted.index < entry->range)
            offer(search, stem->text, search->wanted.index);
    }
}

static void suggest_name(struct checker *checker, struct diagnostic *diagnostic, struct name name)
{
    struct unit *unit = checker->unit;
    const char *typed = spell(checker, name);
    struct search search = {checker,
                            name,
                            suggestion_for(typed, strlen(typed)),
                            {.job = unit->job},
                            {.job = unit->job}};
    offer_entries(&search, checker->body.declared.items, checker->body.declared.count);
    offer_entries(&search, checker->scopes.visible.items, checker->scopes.visible.count);
    for (size_t i = 0; i < special_register_count; i++) {
        const struct special_register *special = &special_registers[i];
        if (!special->count)
            offer(&search, special->name, NO_INDEX);
        else if (name.index - special->first < special->count)
            offer(&search, special->name, name.index);
    }
    if (search.suggestion.best) {
        add_help(unit, diagnostic, "did you mean '%s'?", search.suggestion.best);
        if (diagnostic->span.end - diagnostic->span.begin == strlen(typed))
            add_fix(unit, diagnostic, diagnostic->span, search.suggestion.best, FIX_GUESS);
    } else {
        add_help(unit, diagnostic, "%s",
                 typed[0] == '%' ? "declare it with .reg before its first use"
                                 : "only a label can be used before it is declared");
    }
    job_free(unit->job, search.candidate.text);
    job_free(unit->job, search.best.text);
}

static void explain(struct checker *checker, struct diagnostic *diagnostic, struct name name)
{
    if (explain_out_of_scope(checker, diagnostic, name))
        return;
    for (uint32_t i = checker->scopes.visible.count; i > 0; i--)
        if (explain_range(checker, diagnostic, name, checker->scopes.visible.items[i - 1]))
            return;
    suggest_name(checker, diagnostic, name);
}

struct diagnostic *report_undeclared(struct checker *checker, struct name name, struct span span)
{
    if (is_excused(checker, name))
        return NULL;
    struct diagnostic *diagnostic = report(checker->unit, RULE_UNDECLARED_NAME, span,
                                           "'%s' is not declared", spell(checker, name));
    if (diagnostic)
        explain(checker, diagnostic, name);
    return diagnostic;
}
