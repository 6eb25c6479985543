#include "testsuite/sem/forms.h"

#include "check/check.h"
#include "isa/resolve.h"
#include "testsuite/unit/harness.h"

struct lister {
    const struct case_request *request;
    struct arena scratch;
    struct buffer text;
    uint64_t seed;
    const struct signature *signature;
    unsigned next_output, next_input;
};

static unsigned pick(struct lister *lister, unsigned count)
{
    return lister->request->is_plain ? 0 : (unsigned)(test_random(&lister->seed) % count);
}

bool has_check(const struct signature *signature, enum named_check check)
{
    for (unsigned i = 0; i < signature->check_count; i++)
        if (signature->checks[i] == check)
            return true;
    return false;
}

static void write_parts(struct lister *lister, bool is_mask, unsigned parts)
{
    buffer_puts(&lister->text, parts == 2 ? ".h" : ".b");
    unsigned mask = 1 + pick(lister, (1U << parts) - 1);
    for (unsigned i = parts; i--;)
        if (!is_mask || mask >> i & 1)
            buffer_decimal(&lister->text, is_mask ? i : pick(lister, 2 * parts));
}

static void write_selector(struct lister *lister, bool is_result)
{
    static const char *const one_part[] = {".b0", ".b1", ".b2", ".b3", ".h0", ".h1"};
    bool is_scalar = has_check(lister->signature, CHECK_scalar_video);
    if (!(is_scalar && is_result) && !pick(lister, 3))
        return;
    if (is_scalar)
        buffer_puts(&lister->text, one_part[pick(lister, COUNT_OF(one_part))]);
    else
        write_parts(lister, is_result, has_check(lister->signature, CHECK_two_lane_video) ? 2 : 4);
}

static void write_register(struct lister *lister, const struct operand_spec *spec)
{
    bool is_result = spec->access == ACCESS_WRITE;
    unsigned number = is_result ? lister->next_output++ : lister->next_input++;
    /* vmad may negate its product or its addend, but not both. */
    bool may_negate =
        has_trait(spec, TRAIT_negatable) &&
        (spec->role != ROLE_c || !strchr(strrchr(buffer_string(&lister->text), '\n'), '-'));
    if (!is_result && (may_negate || spec->type == TYPE_pred) && pick(lister, 2))
        buffer_putc(&lister->text, may_negate ? '-' : '!');
    buffer_printf(&lister->text, "%%b%u_%u", type_bits(spec->type), number);
    if (has_trait(spec, TRAIT_selector))
        write_selector(lister, is_result);
}

static void write_operands(struct lister *lister, const struct operand_spec *specs, unsigned count,
                           const char *separator)
{
    for (const struct operand_spec *spec = specs; spec < specs + count; spec++) {
        buffer_puts(&lister->text, spec > specs ? separator : " ");
        if (spec->kind == SPEC_PAIR) {
            write_operands(lister, spec->items, spec->count, "|");
        } else if (spec->kind == SPEC_IMMEDIATE || spec->role == ROLE_mask) {
            buffer_decimal(&lister->text,
                           spec->role == ROLE_mask ? UINT32_MAX : 255 - pick(lister, 256));
            lister->next_input++;
        } else if (spec->role == ROLE_selector && pick(lister, 2)) {
            buffer_decimal(&lister->text, pick(lister, UINT32_MAX));
        } else if (spec->count) {
            for (unsigned i = 0; i < spec->count; i++) {
                buffer_puts(&lister->text, i ? ", " : "{");
                write_register(lister, spec);
            }
            buffer_putc(&lister->text, '}');
        } else {
            write_register(lister, spec);
        }
    }
}

/* A form whose constant says what it does is written several times. */
static void write_mnemonic(struct lister *lister, const struct match *match)
{
    struct mnemonic mnemonic = match_mnemonic(match);
    arena_reset(&lister->scratch);
    for (const struct signature *signature =
             resolve_mnemonic(&lister->scratch, &mnemonic, &lister->request->platform);
         signature; signature = signature->next) {
        if (signature->form != match->form || !signature->available || signature->accident ||
            signature->tolerated || !lister->request->wants(signature->action))
            continue;
        bool is_varied = !lister->request->is_plain &&
                         (signature->action == ACTION_lop3 || signature->action == ACTION_permute);
        for (unsigned i = 0; i < (is_varied ? 32 : 1); i++) {
            lister->signature = signature;
            lister->next_output = 0;
            lister->next_input = FIRST_INPUT_REGISTER;
            buffer_puts(&lister->text, signature->mnemonic);
            write_operands(lister, signature->operands, signature->operand_count, ", ");
            buffer_puts(&lister->text, ";\n");
        }
    }
}

static void fill_slots(struct lister *lister, struct match *match, unsigned index)
{
    if (index == match->form->slots.count) {
        write_mnemonic(lister, match);
        return;
    }
    const struct slot *slot = form_slot(match->form, index);
    for (unsigned i = 0; i < slot->words.count + (unsigned)slot->optional; i++) {
        match->filled[index] =
            i < slot->words.count ? table_lists[slot->words.first + i] : MOD_NONE;
        fill_slots(lister, match, index + 1);
    }
}

static bool may_be_wanted(const struct lister *lister, const struct form *form)
{
    for (enum clause_scope scope = SCOPE_FORM; scope < SCOPE_COUNT; scope++) {
        for (unsigned i = 0; i < form->clauses[scope].count; i++) {
            const struct clause *clause = &table_clauses[form->clauses[scope].first + i];
            for (unsigned j = 0; clause->kind == CLAUSE_DOES && j < clause->operands.count; j++)
                if (lister->request->wants(table_lists[clause->operands.first + j]))
                    return true;
        }
    }
    return false;
}

void declare_case_registers(struct buffer *text)
{
    buffer_printf(text, ".reg .pred %%b1_<%d>;\n", REGISTER_COUNT);
    for (unsigned bits = 8; bits <= 128; bits *= 2)
        buffer_printf(text, ".reg .b%u %%b%u_<%d>;\n", bits, bits, REGISTER_COUNT);
}

static const char *first_error(const struct unit *unit)
{
    for (uint32_t i = 0; i < unit->diagnostics.shown.count; i++)
        if (unit->diagnostics.shown.items[i]->severity == SEVERITY_ERROR)
            return unit->diagnostics.shown.items[i]->message;
    return "too much";
}

static const struct function *checked_function(struct unit *unit, const struct platform *platform)
{
    struct check_options options = {.arch = platform->target,
                                    .dialect = platform->dialect,
                                    .release = platform->release,
                                    .is_fragment = true};
    struct module module = check_source_whole(unit, &options);
    if (unit->diagnostics.errors)
        job_abort(test_job(), JOB_LIMIT, "the checker says: %s", first_error(unit));
    return module.items.items[module.items.count - 1].function;
}

struct case_list list_cases(const struct case_request *request)
{
    struct lister lister = {request, {.job = test_job()}, {.job = test_job()}, .seed = 1};
    buffer_puts(&lister.text, ".func all()\n{\n");
    declare_case_registers(&lister.text);
    for (const struct form *form = table_forms; form < forms_end(OP_COUNT - 1); form++)
        if (may_be_wanted(&lister, form))
            fill_slots(&lister, &(struct match){.form = form}, 0);
    buffer_puts(&lister.text, "}\n");

    struct unit *unit = test_unit(buffer_string(&lister.text));
    const struct function *function = checked_function(unit, &request->platform);
    struct case_list list = {0};
    struct arena *arena = &unit->arena;
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct statement *statement = &function->statements[i];
        if (statement->kind != STATEMENT_INSTRUCTION)
            continue;
        const char *start = lister.text.text + statement->span.begin;
        struct statement_case next = {.text = arena_string(arena, start, strcspn(start, "\n"))};

        decode(arena, &unit->names, function, &statement->instruction, &next.decoded);
        *VECTOR_PUSH(test_job(), list.cases) = next;
    }
    return list;
}
