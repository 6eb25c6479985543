/* Making symbols, and speaking of them. */
#include "check/names/names.h"

struct entry *new_entry(struct checker *checker, enum symbol_kind kind, struct name name,
                        struct span span)
{
    bool is_global = at_module_scope(checker);
    struct arena *arena = is_global                      ? &checker->unit->arena
                          : checker->options.keep_bodies ? checker->options.body_arena
                                                         : &checker->body.scratch;
    struct entry *entry = ARENA_NEW(arena, struct entry);
    entry->symbol.kind = kind;
    entry->symbol.origin = is_global ? ORIGIN_MODULE : ORIGIN_BODY;
    entry->symbol.name = name;
    entry->symbol.span = span;
    return entry;
}

const char *describe_symbol(const struct symbol *symbol)
{
    static const char *const by_kind[] = {
        [SYMBOL_UNKNOWN] = "declared",
        [SYMBOL_REGISTER] = "a register",
        [SYMBOL_SPECIAL] = "a special register",
        [SYMBOL_FUNCTION] = "a function",
        [SYMBOL_LABEL] = "a label",
        [SYMBOL_BRANCH_TARGETS] = "a .branchtargets list",
        [SYMBOL_CALL_TARGETS] = "a .calltargets list",
        [SYMBOL_PROTOTYPE] = "a .callprototype",
    };
    static const char *const by_space[SPACE_COUNT] = {
        [SPACE_const] = "a .const variable",   [SPACE_global] = "a .global variable",
        [SPACE_local] = "a .local variable",   [SPACE_param] = "a .param variable",
        [SPACE_shared] = "a .shared variable", [SPACE_tex] = "a .tex variable",
    };
    if (symbol->kind == SYMBOL_VARIABLE)
        return by_space[symbol->space] ? by_space[symbol->space] : "a variable";
    if (symbol->kind == SYMBOL_FUNCTION && symbol->function->is_kernel)
        return "a kernel";
    return by_kind[symbol->kind];
}

static const char *spell_declared(struct checker *checker, const struct entry *entry)
{
    const char *name = spell(checker, entry->symbol.name);
    return entry->is_range ? arena_printf(&checker->unit->arena, "%s<%u>", name, entry->range)
                           : name;
}

void note_declaration(struct checker *checker, struct diagnostic *diagnostic,
                      const struct symbol *symbol)
{
    if (diagnostic && symbol->origin != ORIGIN_BUILTIN)
        add_note(checker->unit, diagnostic, symbol->span, "'%s' is declared here",
                 spell_declared(checker, entry_of(symbol)));
}

void report_duplicate(struct checker *checker, const struct entry *entry, const struct entry *old)
{
    struct unit *unit = checker->unit;
    bool overlaps = entry->is_range && !old->is_range;
    struct diagnostic *diagnostic =
        report(unit, RULE_DUPLICATE_NAME, entry->symbol.span, "'%s' is already %s in this scope",
               overlaps ? spell(checker, old->symbol.name) : spell_declared(checker, entry),
               describe_symbol(&old->symbol));
    note_declaration(checker, diagnostic, &old->symbol);
    if (diagnostic && entry->is_range != old->is_range) {
        const struct entry *range = overlaps ? entry : old;
        const char *stem = spell(checker, range->symbol.name);
        add_help(unit, diagnostic, "%s<%u> declares %s0 to %s%u", stem, range->range, stem, stem,
                 range->range - 1);
    } else if (!at_module_scope(checker)) {
        add_help(unit, diagnostic,
                 "rename one, or give each its own { } scope, as inline asm "
                 "that may be repeated must");
    }
}

bool check_not_builtin(struct checker *checker, const struct symbol *symbol)
{
    const struct special_register *row = special_register_find(&checker->unit->names, symbol->name);
    /* To ptxas 13.2 the names that came after it are free. */
    if (!row || (row->version >= 93 && release_before(checker, 134)))
        return true;
    report(checker->unit, RULE_DUPLICATE_NAME, symbol->span, "'%s' is already a special register",
           spell(checker, symbol->name));
    return false;
}

void add_entry(struct checker *checker, struct entry *entry)
{
    scope_add(&checker->scopes, entry);
    if (!at_module_scope(checker))
        *VECTOR_PUSH(checker->unit->job, checker->body.declared) = entry;
}

/* A duplicate is added too: the code after it was most likely written for it. */
void declare(struct checker *checker, struct entry *entry)
{
    const struct entry *old = scope_conflict(&checker->scopes, entry);
    if (old)
        report_duplicate(checker, entry, old);
    add_entry(checker, entry);
}
