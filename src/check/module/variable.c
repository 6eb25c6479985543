/* Variables as names: their sizes, their linkage, and declaring one again. */
#include "check/module/module.h"
#include "check/names/names.h"

uint64_t element_size(const struct declaration *declaration)
{
    uint64_t bytes = (type_bits(declaration->type) + 7) / 8;
    return declaration->vector ? bytes * declaration->vector : bytes;
}

uint64_t declared_alignment(const struct declaration *declaration)
{
    return declaration->has_align ? declaration->align : element_size(declaration);
}

/* `length` stands for the first dimension. A size too large to count is UINT64_MAX. */
uint64_t variable_size(const struct declaration *declaration, const struct variable *variable,
                       uint64_t length)
{
    uint64_t size = element_size(declaration);
    for (uint32_t i = 0; i < variable->dimension_count; i++)
        if (__builtin_mul_overflow(size, i ? variable->dimensions[i] : length, &size))
            size = UINT64_MAX;
    return size;
}

const char *describe_type(struct checker *checker, const struct declaration *declaration,
                          const struct variable *variable)
{
    struct buffer text = {.job = checker->unit->job};
    if (declaration->vector)
        buffer_printf(&text, ".v%u ", declaration->vector);
    buffer_puts(&text, type_name(declaration->type));
    for (uint32_t i = 0; i < variable->dimension_count; i++) {
        buffer_putc(&text, '[');
        if (variable->dimensions[i])
            buffer_decimal(&text, variable->dimensions[i]);
        buffer_putc(&text, ']');
    }
    const char *copy = arena_string(&checker->unit->arena, text.text, text.length);
    job_free(text.job, text.text);
    return copy;
}

struct entry *variable_entry(struct checker *checker, const struct declaration *declaration,
                             const struct variable *variable)
{
    enum symbol_kind kind = declaration->space == SPACE_reg ? SYMBOL_REGISTER : SYMBOL_VARIABLE;
    struct entry *entry = new_entry(checker, kind, variable->name, variable->span);
    entry->is_range = variable->is_range;
    entry->range = variable->range < NO_INDEX ? (uint32_t)variable->range : NO_INDEX;
    entry->is_defined = declaration->linkage != LINKAGE_EXTERN;
    entry->length = variable->dimension_count ? variable->dimensions[0] : 0;
    struct symbol *symbol = &entry->symbol;
    symbol->type = declaration->type;
    symbol->space = declaration->space;
    symbol->vector = declaration->vector;
    symbol->declaration = declaration;
    symbol->variable = variable;
    symbol->size = variable_size(declaration, variable, entry->length);
    symbol->align = declared_alignment(declaration);
    return entry;
}

static void check_linkage(struct checker *checker, const struct declaration *declaration)
{
    if (declaration->linkage == LINKAGE_WEAK)
        require(checker, 31, 0, declaration->span, ".weak");
    if (declaration->linkage != LINKAGE_COMMON)
        return;
    if (declaration->space == SPACE_global)
        require(checker, 50, 0, declaration->span, ".common");
    else
        report(checker->unit, RULE_LINKAGE, declaration->span,
               "a .common variable must be in .global");
}

static void check_size(struct checker *checker, struct entry *entry)
{
    const struct variable *variable = entry->symbol.variable;
    if (variable->initializer.size) {
        check_initializer(checker, entry);
        entry->symbol.size = variable_size(entry->symbol.declaration, variable, entry->length);
    } else if (is_unsized(variable) && entry->is_defined) {
        struct diagnostic *diagnostic =
            report(checker->unit, RULE_ARRAY_SIZE, variable->span,
                   "array '%s' needs a size of at least 1", spell(checker, variable->name));
        add_help(checker->unit, diagnostic, "%s",
                 entry->symbol.space == SPACE_shared
                     ? "dynamic shared memory is declared .extern .shared, at module scope"
                     : "only an .extern array, or one with an initializer, can leave it out");
    }
}

static bool same_type(const struct entry *a, const struct entry *b)
{
    const struct variable *one = a->symbol.variable, *other = b->symbol.variable;
    if (a->symbol.type != b->symbol.type || a->symbol.vector != b->symbol.vector ||
        one->dimension_count != other->dimension_count)
        return false;
    for (uint32_t i = 1; i < one->dimension_count; i++)
        if (one->dimensions[i] != other->dimensions[i])
            return false;
    return !a->length || !b->length || a->length == b->length;
}

/* True if the new declaration tells more than the old one, and takes its place. */
static bool check_redeclaration(struct checker *checker, struct entry *entry, struct entry *old)
{
    struct unit *unit = checker->unit;
    const struct symbol *symbol = &entry->symbol;
    struct diagnostic *diagnostic = NULL;
    if (!old->symbol.variable || (old->is_defined && entry->is_defined)) {
        report_duplicate(checker, entry, old);
    } else if (!same_type(entry, old)) {
        diagnostic = report(unit, RULE_CONFLICTING_DECLARATION, symbol->span,
                            "'%s' is %s here, but was declared %s", spell(checker, symbol->name),
                            describe_type(checker, symbol->declaration, symbol->variable),
                            describe_type(checker, old->symbol.declaration, old->symbol.variable));
    } else if (symbol->declaration->linkage == LINKAGE_NONE) {
        diagnostic = report(unit, RULE_LINKAGE, symbol->span,
                            "'%s' was declared .extern, so its definition cannot be private",
                            spell(checker, symbol->name));
        add_help(unit, diagnostic, "make the definition .visible");
    } else {
        /* ptxas keeps the first state space, and does not compare them. */
        entry->symbol.space = old->symbol.space;
        return entry->is_defined;
    }
    note_declaration(checker, diagnostic, &old->symbol);
    return true;
}

static void declare_in_module(struct checker *checker, struct entry *entry)
{
    struct entry *old = scope_conflict(&checker->scopes, entry);
    if (!entry->is_range)
        check_not_builtin(checker, &entry->symbol);
    if (!old || check_redeclaration(checker, entry, old))
        add_entry(checker, entry);
}

static void declare_variable(struct checker *checker, struct entry *entry)
{
    struct symbol *symbol = &entry->symbol;
    if (at_module_scope(checker))
        declare_in_module(checker, entry);
    else
        declare(checker, entry);
    if (symbol->kind != SYMBOL_VARIABLE || entry->is_range)
        return;
    if (symbol->space == SPACE_const && entry->is_defined)
        add_constant_data(checker, symbol);
    else if (symbol->space == SPACE_shared)
        add_use_node(checker, entry);
    else if (symbol->space == SPACE_param && version_before(checker, 14))
        symbol->origin = ORIGIN_PARAMETER;
}

void check_declaration(struct checker *checker, const struct declaration *declaration)
{
    enum site site = at_module_scope(checker) ? SITE_MODULE : SITE_BODY;
    bool is_sound = check_shape(checker, declaration) && check_storage(checker, declaration, site);
    if (is_sound)
        check_linkage(checker, declaration);
    for (const struct variable *variable = declaration->variables; variable;
         variable = variable->next) {
        struct entry *entry = variable_entry(checker, declaration, variable);
        if (is_sound)
            check_size(checker, entry);
        else
            entry->symbol.kind = SYMBOL_UNKNOWN;
        declare_variable(checker, entry);
    }
}
