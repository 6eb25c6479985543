/* Functions as names of the module: declarations, definitions and aliases. */
#include "base/text.h"
#include "check/module/module.h"
#include "check/names/names.h"

static const char *linkage_text(enum linkage linkage)
{
    static const char *const texts[] = {"without linkage", ".extern", ".visible", ".weak",
                                        ".common"};
    return texts[linkage];
}

static const struct attribute *last_attribute(const struct function *function)
{
    const struct attribute *attribute = function->attributes;
    while (attribute && attribute->next)
        attribute = attribute->next;
    return attribute;
}

static bool identifiers_differ(const struct function *function, const struct function *earlier)
{
    const struct attribute *one = last_attribute(function), *other = last_attribute(earlier);
    return one && other && one->kind == other->kind &&
           (one->uuid[0] != other->uuid[0] || one->uuid[1] != other->uuid[1]);
}

static void check_redeclaration(struct checker *checker, const struct function *function,
                                struct entry *old)
{
    struct unit *unit = checker->unit;
    const struct function *earlier = old->symbol.function;
    const char *name = spell(checker, function->name);
    struct span span = function->name_span;
    struct diagnostic *diagnostic = NULL;
    if (old->is_defined || (old->alias && function->has_body)) {
        diagnostic = report(unit, RULE_DUPLICATE_NAME, span, "'%s' is already defined", name);
        if (!function->has_body)
            add_help(unit, diagnostic, "a declaration can only come before the definition");
    } else if (function->is_kernel != earlier->is_kernel) {
        diagnostic = report(unit, RULE_CONFLICTING_DECLARATION, span, "'%s' was declared as %s",
                            name, describe_symbol(&old->symbol));
    } else if (function->linkage != LINKAGE_NONE ? function->linkage != old->linkage
                                                 : old->linkage == LINKAGE_EXTERN) {
        diagnostic = report(unit, RULE_LINKAGE, span, "'%s' is %s here, but was declared %s", name,
                            linkage_text(function->linkage), linkage_text(old->linkage));
        add_help(
            unit, diagnostic, "%s",
            old->linkage == LINKAGE_EXTERN
                ? ".extern is for functions of other modules; leave it out of a forward declaration"
                : "give the first declaration the linkage that the function is to have");
        if (function->linkage != LINKAGE_EXTERN)
            old->linkage = function->linkage;
    } else if (identifiers_differ(function, earlier)) {
        diagnostic = report(unit, RULE_CONFLICTING_DECLARATION, span,
                            "'%s' was declared with another .unified identifier", name);
    } else {
        check_same_prototype(checker, RULE_CONFLICTING_DECLARATION, function, earlier, span);
    }
    note_declaration(checker, diagnostic, &old->symbol);
}

static struct entry *declare_function(struct checker *checker, const struct function *function)
{
    struct entry *old = scope_find(&checker->scopes, function->name);
    if (old && old->symbol.kind == SYMBOL_FUNCTION) {
        check_redeclaration(checker, function, old);
        return old;
    }
    struct entry *entry = new_entry(checker, SYMBOL_FUNCTION, function->name, function->name_span);
    entry->symbol.function = function;
    entry->linkage = function->linkage;
    if (old)
        report_duplicate(checker, entry, old);
    else
        check_not_builtin(checker, &entry->symbol);
    add_entry(checker, entry);
    add_use_node(checker, entry);
    return entry;
}

/* A .callprototype and a kernel may do these things. */
static void check_named_parameters(struct checker *checker, const struct declaration *first)
{
    for (const struct declaration *parameter = first; parameter; parameter = parameter->next) {
        if (!parameter->variables->name.stem)
            report(checker->unit, RULE_BAD_PARAMETER, parameter->variables->span,
                   "a .func's parameter needs a name; '_' is for a .callprototype");
        else if (parameter->pointee)
            report(checker->unit, RULE_BAD_PARAMETER, parameter->pointee->span,
                   "only a kernel's parameter can have .ptr or .align after its type");
        else if (parameter->is_hidden)
            report(checker->unit, RULE_BAD_PARAMETER, parameter->span,
                   "only a kernel's parameter can be .hidden");
    }
}

static void check_header(struct checker *checker, const struct function *function)
{
    if (function->linkage == LINKAGE_WEAK)
        require(checker, 31, 0, function->name_span, ".weak");
    check_attributes(checker, function->attributes, SPACE_NONE);
    check_prototype(checker, &function->prototype, function->is_kernel);
    check_tuning(checker, &function->prototype, true);
    if (!function->is_kernel) {
        check_named_parameters(checker, function->prototype.results);
        check_named_parameters(checker, function->prototype.parameters);
    }
}

bool is_system_call(const char *name)
{
    static const char *const names[] = {"vprintf", "vfprintf",     "malloc",
                                        "free",    "__assertfail", "__profile"};
    static const char *const prefixes[] = {"cnp", "cudaGraph", "__cuda_syscall"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strcmp(name, names[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(name, prefixes[i]))
            return true;
    return false;
}

void note_function_use(struct checker *checker, struct entry *function)
{
    if (!function->is_used && !function->symbol.function->is_kernel)
        note_narrow_parameters(checker, &function->symbol.function->prototype);
    if (!function->is_used && function->linkage == LINKAGE_EXTERN)
        checker->needs_linker |= !is_system_call(spell(checker, function->symbol.name));
    function->is_used = true;
}

static void define_function(struct checker *checker, struct function *function, struct entry *entry)
{
    if (function->linkage == LINKAGE_EXTERN && entry->linkage == LINKAGE_EXTERN) {
        struct diagnostic *diagnostic =
            report(checker->unit, RULE_LINKAGE, function->name_span,
                   "'%s' is .extern, so it cannot have a body", spell(checker, function->name));
        add_help(checker->unit, diagnostic, "write .visible to let other modules call it");
    }
    entry->is_defined = true;
    entry->symbol.function = function;
    entry->symbol.span = function->name_span;
    /* From ISA 3.1 on, another module may call it. */
    if (!version_before(checker, 31))
        note_function_use(checker, entry);
    check_body(checker, function, entry);
}

void check_function(struct checker *checker, struct function *function)
{
    uint32_t rejections = checker->unit->diagnostics.rejections;
    check_header(checker, function);
    struct entry *entry = declare_function(checker, function);
    if (function->has_body)
        define_function(checker, function, entry);
    function->has_errors |= checker->unit->diagnostics.rejections != rejections;
}

static struct entry *alias_operand(struct checker *checker, const struct word *word)
{
    struct entry *entry = scope_find(&checker->scopes, word->name);
    if (!entry) {
        report_undeclared(checker, word->name, word->span);
        return NULL;
    }
    if (entry->symbol.kind == SYMBOL_FUNCTION && !entry->symbol.function->is_kernel)
        return entry;
    struct diagnostic *diagnostic = report(
        checker->unit, RULE_BAD_ALIAS, word->span, "'%s' is %s, but .alias is only for a .func",
        spell(checker, word->name), describe_symbol(&entry->symbol));
    note_declaration(checker, diagnostic, &entry->symbol);
    return NULL;
}

static void reject_alias(struct checker *checker, const struct word *word,
                         const struct entry *entry, const char *problem)
{
    struct diagnostic *diagnostic = report(checker->unit, RULE_BAD_ALIAS, word->span, "'%s' %s",
                                           spell(checker, word->name), problem);
    note_declaration(checker, diagnostic, &entry->symbol);
}

static void check_alias_pair(struct checker *checker, const struct word words[2],
                             const struct entry *alias, const struct entry *aliasee)
{
    if (alias->is_defined)
        reject_alias(checker, &words[0], alias, "has a body, so it cannot be an alias");
    else if (alias->alias)
        reject_alias(checker, &words[0], alias, "is already an alias");
    else if (alias == aliasee)
        reject_alias(checker, &words[1], alias, "cannot be an alias of itself");
    else if (aliasee->linkage == LINKAGE_EXTERN)
        reject_alias(checker, &words[1], aliasee,
                     "is .extern, but an alias needs a function of this module");
    else if (aliasee->linkage == LINKAGE_WEAK)
        reject_alias(checker, &words[1], aliasee, "is .weak, so it cannot have an alias");
    else
        check_same_prototype(checker, RULE_BAD_ALIAS, alias->symbol.function,
                             aliasee->symbol.function, words[0].span);
}

void check_alias(struct checker *checker, const struct directive *directive)
{
    const struct word *words = directive->words;
    require(checker, 63, 30, directive->span, ".alias");
    struct entry *alias = alias_operand(checker, &words[0]);
    const struct entry *aliasee = alias ? alias_operand(checker, &words[1]) : NULL;
    if (aliasee)
        check_alias_pair(checker, words, alias, aliasee);
    /* Even a faulty alias answers for the missing body. */
    struct entry *named = scope_find(&checker->scopes, words[0].name);
    if (named && !named->alias)
        named->alias = arena_copy(&checker->unit->arena, &words[1], sizeof words[1]);
}

static void check_has_definition(struct checker *checker, const struct entry *entry)
{
    struct unit *unit = checker->unit;
    const struct symbol *symbol = &entry->symbol;
    if (entry->alias) {
        const struct entry *aliasee = scope_find(&checker->scopes, entry->alias->name);
        if (aliasee && aliasee != entry && aliasee->alias && !aliasee->is_defined)
            reject_alias(checker, entry->alias, aliasee,
                         "is itself an alias; name the function that has the body");
    } else if (entry->linkage != LINKAGE_EXTERN && !is_excused(checker, symbol->name)) {
        struct diagnostic *diagnostic =
            report(unit, RULE_UNDEFINED_FUNCTION, symbol->span,
                   "'%s' is declared but never defined", spell(checker, symbol->name));
        add_help(unit, diagnostic,
                 "give it a body, or declare it .extern if another module has one");
    }
}

void finish_functions(struct checker *checker)
{
    for (uint32_t i = 0; !checker->options.is_fragment && i < checker->scopes.visible.count; i++) {
        const struct entry *entry = checker->scopes.visible.items[i];
        if (entry->symbol.kind == SYMBOL_FUNCTION && !entry->is_defined)
            check_has_definition(checker, entry);
    }
}
