/* What explain prints fits a terminal, and its examples pass check with just what it says they
 * need. */
#include "isa/explain/explain.h"
#include "ast/directive.h"
#include "check/check.h"
#include "isa/evaluate.h"
#include "isa/resolve.h"
#include "isa/special.h"
#include "testsuite/unit/harness.h"

#include <stdio.h>

enum { SEEDS = 10 };

static const char *explained(bool explain(const char *, struct buffer *), const char *name)
{
    struct buffer out = {.job = test_job()};
    if (!explain(name, &out))
        return NULL;
    for (const char *line = buffer_string(&out); *line; line = strchr(line, '\n') + 1)
        if (strcspn(line, "\n") > EXPLAIN_WIDTH)
            ASSERT_TEXT(line, "a shorter line");
    return out.text;
}

static const char *example_in(const char *text)
{
    const char *heading = text ? strstr(text, "\nExample:\n") : NULL;
    CU_ASSERT_PTR_NOT_NULL_FATAL(heading);
    return heading + strlen("\nExample:\n");
}

/* The first error in a module of these items, or null. */
static const char *error_in(const char *items, unsigned version, const struct target *target)
{
    static const struct rule_settings old_code = {.switches[RULE_LEGACY_PTX] = SWITCH_OFF};
    struct unit *unit = unit_new(test_job(), "example.ptx", &old_code);
    bool is_narrow = strstr(items, "cvta") && strstr(items, ".u32");
    const char *text =
        strstr(items, ".version")
            ? items
            : arena_printf(&unit->arena, ".version %u.%u\n.target %s\n%s%s", version / 10,
                           version % 10, target->name,
                           version >= 23 && !is_narrow ? ".address_size 64\n" : "", items);
    source_copy(&unit->source, text, strlen(text));
    check_source(unit, &(struct check_options){0}, NULL);
    for (uint32_t i = 0; i < unit->diagnostics.shown.count; i++)
        if (unit->diagnostics.shown.items[i]->severity == SEVERITY_ERROR)
            return unit->diagnostics.shown.items[i]->message;
    return NULL;
}

static unsigned oldest_version(struct gate gate, const struct target *target)
{
    return gate.version > target->version ? gate.version : target->version;
}

/* On some target that the gate allows, with the oldest version that goes with it. */
static void assert_passes(const char *items, struct gate gate)
{
    const char *error = "no target has it";
    for (const struct target *target = targets; error && target < targets + TARGET_COUNT; target++)
        if (!(gate.excluded & target_bit(target)))
            error = error_in(items, oldest_version(gate, target), target);
    if (error)
        printf("\n%s%s\n", items, error);
    CU_ASSERT_PTR_NULL(error);
}

static const char *in_kernel(const char *directive, const char *body)
{
    return arena_printf(&test_unit("")->arena, "%s k %s {\n%s}\n",
                        strstr(body, ".param::func") ? ".func" : ".entry", directive, body);
}

static bool is_outside_the_isa(const struct form *form)
{
    struct clause_cursor cursor = {0};
    for (const struct clause *clause; (clause = next_clause(form, &cursor));)
        if ((clause->kind == CLAUSE_ACCIDENT || clause->kind == CLAUSE_DIALECT) &&
            !clause->condition)
            return true;
    return false;
}

static void check_instance(const struct form *form, uint32_t seed)
{
    struct match match = {.form = form};
    bool is_found = find_witness(&match, seed);
    if (!is_found && !seed)
        printf("\nno instance of form %d of %s\n", (int)(form - forms_begin(form->opcode)),
               opcode_name(form->opcode));
    CU_ASSERT(is_found || seed);
    struct mnemonic mnemonic = match_mnemonic(&match);
    const struct signature *signature =
        first_documented(resolve_mnemonic(&test_unit("")->arena, &mnemonic, &(struct platform){0}));
    if (is_found && signature)
        assert_passes(
            in_kernel("", example_in(explained(explain_instruction, signature->mnemonic))),
            signature->gate);
    job_release(test_job());
}

static void every_form_has_examples_that_pass(void)
{
    for (enum opcode opcode = 1; opcode < OP_COUNT; opcode++) {
        CU_ASSERT_PTR_NOT_NULL(explained(explain_instruction, opcode_name(opcode)));
        for (const struct form *form = forms_begin(opcode); form < forms_end(opcode); form++)
            for (uint32_t seed = 0; seed < SEEDS && !is_outside_the_isa(form); seed++)
                check_instance(form, seed * 7919);
    }
}

static void only_the_isa_is_listed(void)
{
    CU_ASSERT_PTR_NULL(explained(explain_instruction, "add.global"));
    CU_ASSERT_PTR_NULL(strstr(explained(explain_instruction, "bar"), ".any"));
    CU_ASSERT_PTR_NULL(strstr(explained(explain_instruction, "wgmma.fence"), "wgmma.mma_async."));
    CU_ASSERT_PTR_NOT_NULL(strstr(explained(explain_instruction, "bar.sync.any"), "ptxas takes"));
}

static void every_special_register_is_explained(void)
{
    for (const struct special_register *row = special_registers;
         row < special_registers + special_register_count; row++) {
        const char *name = row->count
                               ? arena_printf(&test_unit("")->arena, "%s%u", row->name, row->first)
                               : row->name;
        const char *text = explained(explain_special_register, name);
        const char *directive = strstr(name, "percta") ? ".minperctamemory 64" : "";
        assert_passes(in_kernel(directive, example_in(text)), gate_from(row->version, row->sm));
        CU_ASSERT_PTR_NULL(strstr(text, "(null)"));
    }
    CU_ASSERT_PTR_NOT_NULL(explained(explain_special_register, "tid.y"));
    CU_ASSERT_PTR_NULL(explained(explain_special_register, "%laneid.y"));
    CU_ASSERT_PTR_NULL(explained(explain_special_register, "%"));
}

static void directives_need_just_what_is_said(void)
{
    for (const struct directive_entry *entry = directive_entries;
         entry < directive_entries + directive_entry_count; entry++) {
        const char *example = example_in(explained(explain_directive, entry->name));
        struct gate gate = gate_from(entry->version, entry->sm);
        assert_passes(example, gate);
        const struct target *oldest = nearest_target(gate, targets);
        unsigned older = entry->version ? entry->version - 1U : 0;
        while (older && (!version_exists(older) || older == 51))
            older--;
        if (older && !strstr(example, ".version") && !error_in(example, older, oldest))
            ASSERT_TEXT(entry->name, "refused by the version before");
        if (entry->sm && !error_in(example, NEWEST_VERSION, oldest - 1))
            ASSERT_TEXT(entry->name, "refused by the target before");
    }
    for (enum directive_kind kind = DIRECTIVE_ALIAS; kind <= DIRECTIVE_LANGUAGE; kind++)
        CU_ASSERT_PTR_NOT_NULL(explained(explain_directive, directive_name(kind)));
}

int main(void)
{
    static const struct test tests[] = {
        TEST(every_form_has_examples_that_pass),
        TEST(only_the_isa_is_listed),
        TEST(every_special_register_is_explained),
        TEST(directives_need_just_what_is_said),
    };
    return RUN_TESTS("explain", tests);
}
