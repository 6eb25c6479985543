/* Says why a name is unknown, and what was probably meant. */
#include "base/limits.h"
#include "base/suggest.h"
#include "base/text.h"
#include "check/names/names.h"

enum { MAX_CANDIDATES = 4000, FEW_NAMES = 64 };
#define EVERYWHERE UINT32_MAX

static bool is_name_byte(char byte)
{
    char lower = (char)(byte | ' ');
    return (lower >= 'a' && lower <= 'z') || is_digit(byte) || byte == '_' || byte == '$';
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
        if (is_digit(text[begin]))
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
    uint32_t needed = map_get(&checker->body.missing_members, name.stem);
    needed = needed > name.index ? needed : name.index + 1;
    note_declaration(checker, diagnostic, &range->symbol);
    if (name.index == NO_INDEX)
        add_help(checker->unit, diagnostic, "the members of a range have a number, as in %s0",
                 stem);
    else if (range->range)
        add_help(checker->unit, diagnostic, "%s<%u> ends at %s%u; declare %s<%u>", stem,
                 range->range, stem, range->range - 1, stem, needed);
    else
        add_help(checker->unit, diagnostic, "%s<0> is empty; declare %s<%u>", stem, stem, needed);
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
    bool looks_ordinary = atom_at(&unit->names, name.stem)->length <= strlen("%p"); /* not %pm */
    for (size_t i = 0; i < special_register_count; i++) {
        const struct special_register *special = &special_registers[i];
        if (!special->count)
            offer(&search, special->name, NO_INDEX);
        else if (name.index - special->first < special->count && !looks_ordinary)
            offer(&search, special->name, name.index);
    }
    if (search.suggestion.best) {
        add_help(unit, diagnostic, "did you mean '%s'?", search.suggestion.best);
        if (diagnostic->span.end - diagnostic->span.begin == strlen(typed) &&
            !search.suggestion.is_tied)
            add_fix(unit, diagnostic, diagnostic->span, search.suggestion.best, FIX_GUESS);
    } else {
        add_help(unit, diagnostic, "%s",
                 typed[0] == '%' ? "declare it with .reg before its first use"
                                 : "only a label can be used before it is declared");
    }
    job_free(unit->job, search.candidate.text);
    job_free(unit->job, search.best.text);
}

/* The special register that a CUDA programmer means, with its component if the name ends in one. */
static const char *ptx_name_for(struct unit *unit, const char *typed)
{
    static const char *const names[][2] = {
        {"threadIdx", "%tid"},
        {"blockIdx", "%ctaid"},
        {"blockDim", "%ntid"},
        {"gridDim", "%nctaid"},
        {"threadid", "%tid"},
        {"blockid", "%ctaid"},
        {"bid", "%ctaid"},
        {"tid", "%tid"},
        {"ntid", "%ntid"},
        {"ctaid", "%ctaid"},
        {"nctaid", "%nctaid"},
        {"clusterIdx", "%clusterid"},
        {"clusterDim", "%cluster_nctaid"},
    };
    typed += *typed == '%';
    if (!strcmp(typed, "warpSize") || !strcmp(typed, "warpsize") || !strcmp(typed, "WARP_SZ"))
        return "WARP_SZ";
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        size_t length = strlen(names[i][0]);
        if (strncmp(typed, names[i][0], length) != 0)
            continue;
        const char *rest = typed + length + (typed[length] == '_');
        if (!typed[length])
            return names[i][1];
        if (*rest >= 'x' && *rest <= 'z' && !rest[1])
            return arena_printf(&unit->arena, "%s.%c", names[i][1], *rest);
    }
    return NULL;
}

/* "%tid" or "bid" alone may as well be a register of the author's own, so only a name with a
 * component counts. */
static bool explain_foreign_name(struct checker *checker, struct diagnostic *diagnostic,
                                 struct name name)
{
    struct unit *unit = checker->unit;
    const char *typed = spell(checker, name), *meant = ptx_name_for(unit, typed);
    if (!meant)
        return false;
    bool is_written = diagnostic->span.end - diagnostic->span.begin == strlen(typed);
    bool is_whole = *meant != '%' || strchr(meant, '.');
    bool has_component = is_written && unit->source.text[diagnostic->span.end] == '.';
    if (!is_whole && !has_component && !strpbrk(typed, "ID"))
        return false;
    add_help(unit, diagnostic, "in PTX that is %s%s", meant,
             *meant == '%' ? ", which mov reads into a register" : "");
    if (is_written && is_whole != has_component)
        add_fix(unit, diagnostic, diagnostic->span, meant, FIX_GUESS);
    return true;
}

static void explain(struct checker *checker, struct diagnostic *diagnostic, struct name name)
{
    /* Each search looks at every name, so many errors among many names go without. */
    if (checker->unit->diagnostics.errors > DEFAULT_MAX_SHOWN &&
        checker->body.declared.count + checker->scopes.visible.count > FEW_NAMES)
        return;
    if (explain_out_of_scope(checker, diagnostic, name))
        return;
    for (uint32_t i = checker->scopes.visible.count; i > 0; i--)
        if (explain_range(checker, diagnostic, name, checker->scopes.visible.items[i - 1]))
            return;
    if (!explain_foreign_name(checker, diagnostic, name))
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

/* The name alone, without the brackets, sign or selector of its operand. */
static struct span name_span(struct checker *checker, const struct operand *operand)
{
    const struct atom *stem = atom_at(&checker->unit->names, operand->name.stem);
    struct span span = operand->span;
    if (span.end == span.begin)
        return span;
    const char *text = checker->unit->source.text;
    const char *found = memmem(text + span.begin, span.end - span.begin, stem->text, stem->length);
    if (!found)
        return span;
    struct span name = {(uint32_t)(found - text), (uint32_t)(found - text) + stem->length};
    while (name.end < span.end && is_name_byte(text[name.end]))
        name.end++;
    return name;
}

static bool looks_like_member(const struct checker *checker, struct name name)
{
    return name.index != NO_INDEX && atom_at(&checker->unit->names, name.stem)->text[0] == '%';
}

static void find_missing_members(struct checker *checker)
{
    struct body *body = &checker->body;
    for (uint32_t i = 0; i < body->forward_uses.count; i++) {
        const struct operand *operand = body->forward_uses.items[i].operand;
        if (operand->binding || !looks_like_member(checker, operand->name))
            continue;
        uint32_t *end = map_slot(&body->missing_members, operand->name.stem);
        *end = *end > operand->name.index ? *end : operand->name.index + 1;
    }
}

/* A range that is missing or too short is one mistake, however many members it leaves out. */
static void report_first_use(struct checker *checker, const struct operand *operand)
{
    struct name name = operand->name;
    struct map *missing = &checker->body.missing_members;
    bool is_member = looks_like_member(checker, name);
    uint32_t end = is_member ? map_get(missing, name.stem) : 0;
    if (is_member && (!end || is_excused(checker, name)))
        return;
    struct span span = name_span(checker, operand);
    struct diagnostic *diagnostic = report_undeclared(checker, name, span);
    if (diagnostic && is_member && end - 1 > name.index)
        add_note(checker->unit, diagnostic, span, "the function uses undeclared names up to '%s'",
                 spell(checker, (struct name){name.stem, end - 1}));
    if (is_member)
        *map_slot(missing, name.stem) = 0;
}

void bind_undeclared(struct checker *checker)
{
    struct body *body = &checker->body;
    find_missing_members(checker);
    for (uint32_t i = 0; i < body->forward_uses.count; i++) {
        const struct forward_use *use = &body->forward_uses.items[i];
        struct operand *operand = use->operand;
        if (operand->binding)
            continue;
        if (use->earlier) {
            operand->binding = body->forward_uses.items[use->earlier - 1].operand->binding;
        } else {
            operand->binding = new_binding(checker, NULL, NO_INDEX);
            body->function->has_errors = true;
            report_first_use(checker, operand);
        }
    }
}
