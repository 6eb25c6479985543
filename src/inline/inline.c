#include "inline/inline.h"

#include "inline/trial.h"
#include "parse/input.h"
#include "parse/parse.h"

#include <strings.h>

/* For an "n" operand whose value is unknown: every instruction takes one of these. */
static const unsigned plausible_values[] = {1, 16, 32, 0, 2, 4, 8, 64, 128, 256};

enum { MAX_TRIALS = 2 * COUNT_OF(plausible_values) };

struct driver {
    struct unit *unit;
    const struct check_options *options;
    struct asm_file file;
    struct neighbours neighbours;
    struct asm_counts counts;
    struct job scratch; /* the trial at hand */
    struct trial trial;
    const struct asm_statement *statement;
};

/* strcasecmp asks the locale, and in Turkish "I" is not the capital of "i". */
static bool is_in_either_case(const char *text, const char *lower)
{
    for (; *lower; text++, lower++)
        if (*text != *lower && (*lower == '.' || *text != *lower - 'a' + 'A'))
            return false;
    return !*text;
}

bool is_cxx_path(const char *path)
{
    static const char *const suffixes[] = {".cu",  ".cuh", ".h",   ".hh",  ".hpp",
                                           ".hxx", ".cc",  ".cpp", ".cxx", ".inl"};
    const char *suffix = strrchr(path, '.');
    for (size_t i = 0; suffix && i < COUNT_OF(suffixes); i++)
        if (is_in_either_case(suffix, suffixes[i]))
            return true;
    return false;
}

/* Learns what the statement leaves to others, since an earlier one may depend on that too. */
static void survey(struct driver *driver)
{
    static const struct rule_settings quiet = {.no_warnings = true};
    const struct asm_statement *statement = driver->statement;
    struct unit *ptx = unit_new(&driver->scratch, driver->unit->source.path, &quiet);
    struct expansion expansion = expand_template(ptx, statement, NULL);
    driver->neighbours.any_opens |= expansion.unclosed > 0;
    driver->neighbours.any_closes |= expansion.unopened > 0;
    struct mapped_text fragment = build_fragment(ptx, statement, &expansion, NULL, NULL);
    struct function_catcher catcher = {.listener = {catch_function}};
    parse_module(ptx, &(struct parse_options){.keep_bodies = true}, &catcher.listener);
    if (catcher.function)
        collect_shared_names(&driver->neighbours.shared, ptx, &fragment, catcher.function);
    job_release(&driver->scratch);
}

/* Gives the number of errors. */
static uint32_t try(struct driver *driver, const struct asm_statement *reading,
                    const uint8_t *choices)
{
    job_release(&driver->scratch);
    unsigned *guesses = job_zalloc(&driver->scratch, reading->operand_count, sizeof *guesses);
    for (uint32_t i = 0; i < reading->operand_count; i++)
        guesses[i] = plausible_values[choices[i] % COUNT_OF(plausible_values)];
    driver->trial = (struct trial){.neighbours = &driver->neighbours, .statement = reading};
    run_trial(&driver->trial, &driver->scratch, driver->options, guesses);
    return driver->trial.draft->diagnostics.errors + driver->trial.doubtful_errors;
}

/* Looks for values of the unknown "n" operands that make the reading correct, and leaves the trial
 * with the fewest errors. True if that has none. */
static bool settle(struct driver *driver, const struct asm_statement *reading)
{
    uint32_t count = reading->operand_count;
    uint8_t *choices = ARENA_ARRAY(&driver->unit->arena, uint8_t, count);
    uint8_t *best = ARENA_ARRAY(&driver->unit->arena, uint8_t, count);
    uint32_t fewest = try(driver, reading, choices);
    if (!fewest || !driver->trial.expansion.has_guess)
        return !fewest;
    for (unsigned round = 1; round < MAX_TRIALS; round++) {
        for (uint32_t i = 0; i < count; i++)
            if (!driver->trial.blamed || driver->trial.blamed == i + 1)
                choices[i]++;
        uint32_t errors = try(driver, reading, choices);
        if (!errors)
            return true;
        if (errors < fewest) {
            fewest = errors;
            memcpy(best, choices, count);
        }
    }
    try(driver, reading, best);
    return false;
}

/* A comment on the statement's first or last line covers all of it. */
static bool is_ignored_for(struct unit *unit, const struct asm_statement *statement, enum rule rule)
{
    struct ignores *ignores = &unit->diagnostics.ignores;
    return rule_info(rule)->level != LEVEL_ERROR &&
           (is_ignored(ignores, &unit->source, rule, statement->keyword.begin) ||
            is_ignored(ignores, &unit->source, rule, statement->closer.begin));
}

static void publish(struct unit *unit, const struct trial *trial)
{
    const struct diagnostics *all = &trial->draft->diagnostics;
    for (uint32_t i = 0; i < all->shown.count; i++) {
        const struct diagnostic *draft = all->shown.items[i];
        if (is_ignored_for(unit, trial->statement, draft->rule))
            continue;
        struct diagnostic *diagnostic =
            report(unit, draft->rule, draft->span, "%s", draft->message);
        for (const struct note *note = draft->notes; note; note = note->next)
            add_note(unit, diagnostic, note->span, "%s", note->message);
        if (draft->help)
            add_help(unit, diagnostic, "%s", draft->help);
        if (draft->fix.replacement)
            add_fix(unit, diagnostic, draft->fix.span, draft->fix.replacement,
                    draft->fix.certainty);
    }
}

/* A statement is wrong only if each of its readings is. */
static void check_statement(struct driver *driver)
{
    const struct asm_statement *first = driver->statement;
    bool is_right = settle(driver, first);
    for (const struct asm_statement *other = first->alternative; other && !is_right;
         other = other->alternative)
        is_right = settle(driver, other);
    if (!is_right && first->alternative)
        settle(driver, first);

    const struct trial *trial = &driver->trial;
    const struct expansion *expansion = &trial->expansion;
    bool is_unknown =
        is_right ? expansion->is_unknown : expansion->has_glued_guess && trial->ptx != NULL;
    if (is_unknown) {
        driver->counts.skipped++;
    } else {
        driver->counts.checked++;
        publish(driver->unit, trial);
    }
    struct neighbours *neighbours = &driver->neighbours;
    uint32_t open = neighbours->open_braces;
    neighbours->open_braces = open > expansion->unopened ? open - expansion->unopened : 0;
    neighbours->open_braces += neighbours->any_closes ? expansion->unclosed : 0;
    if (trial->carry_setter.end)
        neighbours->carry_setter = trial->carry_setter;
    job_release(&driver->scratch);
}

static void check_statements(struct driver *driver)
{
    struct shared_names *shared = &driver->neighbours.shared;
    uint32_t count = driver->file.statements.count;
    for (shared->statement = 0; shared->statement < count; shared->statement++) {
        driver->statement = driver->file.statements.items[shared->statement];
        survey(driver);
    }
    for (uint32_t i = 0; i < count; i++) {
        driver->statement = driver->file.statements.items[i];
        move_to_statement(shared, i);
        check_statement(driver);
    }
}

/* Either job can be aborted while the scratch one holds memory, so both escapes lead through here.
 */
static void check_with_scratch(struct driver *driver)
{
    struct job *job = driver->unit->job;
    jmp_buf caller;
    memcpy(caller, job->escape, sizeof caller);
    if (setjmp(job->escape) != 0) {
        job_release(&driver->scratch);
        memcpy(job->escape, caller, sizeof caller);
        longjmp(job->escape, 1);
    }
    if (setjmp(driver->scratch.escape) != 0) {
        if (driver->scratch.failure == JOB_OUT_OF_MEMORY)
            job_abort(job, JOB_OUT_OF_MEMORY, "%s", driver->scratch.reason);
        /* The line that a limit names is the fragment's. */
        const char *reason = driver->scratch.reason, *colon = strstr(reason, ": ");
        job_abort(job, driver->scratch.failure, "line %u: %s",
                  source_position(&driver->unit->source, driver->statement->keyword.begin).line,
                  colon ? colon + 2 : reason);
    }
    check_statements(driver);
    memcpy(job->escape, caller, sizeof caller);
}

struct asm_counts check_inline_asm(struct unit *unit, const struct check_options *options)
{
    const struct source *source = &unit->source;
    if ((memchr(source->text, '\0', source->length) && !input_is_text(unit)) ||
        !strstr(source->text, "asm"))
        return (struct asm_counts){0};
    struct driver *driver = ARENA_NEW(&unit->arena, struct driver);
    driver->unit = unit;
    driver->options = options;
    driver->file = (struct asm_file){.cxx = cxx_scan(unit), .outside_names.job = unit->job};
    driver->neighbours = (struct neighbours){.file = &driver->file,
                                             .shared = {.unit = unit, .nearest.job = unit->job}};
    find_statements(&driver->file);
    driver->counts.skipped = driver->file.skipped;
    check_with_scratch(driver);
    return driver->counts;
}
