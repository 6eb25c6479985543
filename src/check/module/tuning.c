/* The directives between a function's parameters and its body. */
#include "check/module/module.h"

struct tuning {
    uint8_t version, sm;
    bool is_positive, is_single;
    uint8_t most; /* 0: no limit */
};

static const struct tuning tunings[] = {
    [DIRECTIVE_MAXNREG] = {13, 0, .is_positive = true},
    [DIRECTIVE_MAXNTID] = {13, 0, .is_positive = true},
    [DIRECTIVE_REQNTID] = {21, 0, .is_positive = true},
    [DIRECTIVE_MINNCTAPERSM] = {20, 0, .is_positive = true},
    [DIRECTIVE_MAXNCTAPERSM] = {13, 0, .is_positive = true},
    [DIRECTIVE_NORETURN] = {64, 30, .is_single = true},
    [DIRECTIVE_ABI_PRESERVE] = {90, 80, .is_single = true, .most = 255},
    [DIRECTIVE_ABI_PRESERVE_CONTROL] = {90, 80, .is_single = true, .most = 11},
    [DIRECTIVE_REQNCTAPERCLUSTER] = {.version = 78, .sm = 90},
    [DIRECTIVE_EXPLICITCLUSTER] = {.version = 78, .sm = 90},
    [DIRECTIVE_MAXCLUSTERRANK] = {.version = 78, .sm = 90},
    [DIRECTIVE_MINPERCTAMEMORY] = {.version = 94, .sm = 80},
    [DIRECTIVE_BLOCKSARECLUSTERS] = {.version = 90, .sm = 90},
    [DIRECTIVE_LOCAL_MAXNREG] = {88, 0, .is_positive = true},
    [DIRECTIVE_LANGUAGE] = {92, 0, .most = LANGUAGE_COUNT - 1},
};

/* In a function, as against a .callprototype, the return address must still fit above them. */
enum { MOST_PRESERVED_BY_FUNCTION = 237 };

const struct directive *find_directive(const struct prototype *prototype, enum directive_kind kind)
{
    const struct directive *directive = prototype->directives;
    while (directive && directive->kind != kind)
        directive = directive->next;
    return directive;
}

static void check_numbers(struct checker *checker, const struct directive *directive,
                          bool is_function)
{
    const struct tuning *tuning = &tunings[directive->kind];
    const char *name = directive_name(directive->kind);
    unsigned most = is_function && directive->kind == DIRECTIVE_ABI_PRESERVE
                        ? MOST_PRESERVED_BY_FUNCTION
                        : tuning->most;
    for (uint32_t i = 0; i < directive->number_count; i++) {
        if (tuning->is_positive && !directive->numbers[i]) {
            report(checker->unit, RULE_FUNCTION_DIRECTIVE, directive->span,
                   "%s needs numbers of at least 1", name);
            return;
        }
        if (most && directive->numbers[i] > most)
            report(checker->unit, RULE_FUNCTION_DIRECTIVE, directive->span, "%s is at most %u",
                   name, most);
    }
}

static void check_directive(struct checker *checker, const struct directive *directive,
                            bool is_function)
{
    const struct tuning *tuning = &tunings[directive->kind];
    const char *name = directive_name(directive->kind);
    if (directive->kind == DIRECTIVE_MAXNCTAPERSM &&
        !require_before(checker, 21, directive->span, name, "it is now called .minnctapersm"))
        return;
    if (require(checker, tuning->version, tuning->sm, directive->span, name))
        check_numbers(checker, directive, is_function);
}

static void check_exclusive(struct checker *checker, const struct directive *one,
                            const struct directive *other)
{
    if (!one || !other)
        return;
    const struct directive *first = one->span.begin < other->span.begin ? one : other;
    const struct directive *second = first == one ? other : one;
    struct diagnostic *diagnostic = report(
        checker->unit, RULE_FUNCTION_DIRECTIVE, second->span, "%s cannot be combined with %s",
        directive_name(second->kind), directive_name(first->kind));
    add_note(checker->unit, diagnostic, first->span, "%s is here", directive_name(first->kind));
    add_help(checker->unit, diagnostic, "keep %s, which already fixes the size",
             directive_name(one->kind));
}

static void check_combination(struct checker *checker, const struct directive *const seen[],
                              const struct prototype *prototype)
{
    const struct directive *cluster = seen[DIRECTIVE_REQNCTAPERCLUSTER];
    check_exclusive(checker, seen[DIRECTIVE_REQNTID], seen[DIRECTIVE_MAXNTID]);
    check_exclusive(checker, cluster, seen[DIRECTIVE_MAXCLUSTERRANK]);
    if (seen[DIRECTIVE_BLOCKSARECLUSTERS] &&
        !(seen[DIRECTIVE_REQNTID] && cluster && cluster->numbers[0]))
        report(checker->unit, RULE_FUNCTION_DIRECTIVE, seen[DIRECTIVE_BLOCKSARECLUSTERS]->span,
               ".blocksareclusters needs sizes from both .reqntid and .reqnctapercluster");
    if (seen[DIRECTIVE_NORETURN] && prototype->result_count)
        report(checker->unit, RULE_FUNCTION_DIRECTIVE, seen[DIRECTIVE_NORETURN]->span,
               "a function with a result cannot be .noreturn");
}

void check_tuning(struct checker *checker, const struct prototype *prototype, bool is_function)
{
    const struct directive *seen[COUNT_OF(tunings)] = {0};
    for (const struct directive *directive = prototype->directives; directive;
         directive = directive->next) {
        if (directive->kind == DIRECTIVE_PRAGMA) {
            check_pragma(checker, directive, true);
            continue;
        }
        if (seen[directive->kind] && tunings[directive->kind].is_single)
            report(checker->unit, RULE_FUNCTION_DIRECTIVE, directive->span, "%s is given twice",
                   directive_name(directive->kind));
        else
            check_directive(checker, directive, is_function);
        seen[directive->kind] = directive;
    }
    check_combination(checker, seen, prototype);
}

void check_per_cta_memory(struct checker *checker, struct span span)
{
    const struct function *function = checker->body.function;
    if (!function->is_kernel || checker->options.is_fragment)
        return;
    uint64_t bytes = 0;
    for (const struct directive *at = function->prototype.directives; at; at = at->next)
        if (at->kind == DIRECTIVE_MINPERCTAMEMORY)
            bytes = at->numbers[0];
    if (!bytes)
        add_help(checker->unit,
                 report(checker->unit, RULE_FUNCTION_DIRECTIVE, span,
                        "'%s' asks for no per-CTA memory", spell(checker, function->name)),
                 "put .minperctamemory and a number of bytes, at least 1, before its body");
}
