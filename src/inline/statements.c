/* Searches, for each asm statement, for a reading in which it is right. */
#include "inline/driver.h"
#include "parse/parse.h"

/* For an "n" operand whose value is unknown: every instruction takes one of these. */
static const unsigned plausible_values[] = {1, 16, 32, 0, 2, 4, 8, 64, 128, 256};

enum { MAX_TRIALS = 2 * COUNT_OF(plausible_values) };

/* All that a trial depends on. */
struct attempt {
    const struct asm_statement *reading;
    const struct target *arch;
    uint8_t *choices; /* by operand, among the plausible values */
};

/* Learns what the statement leaves to others, since an earlier one may depend on that too. */
static void survey(struct driver *driver, const struct asm_statement *statement)
{
    static const struct rule_settings quiet = {.no_warnings = true};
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
static uint32_t try(struct driver *driver, struct attempt attempt)
{
    uint32_t count = attempt.reading->operand_count;
    job_release(&driver->scratch);
    unsigned *guesses = job_zalloc(&driver->scratch, count, sizeof *guesses);
    for (uint32_t i = 0; i < count; i++)
        guesses[i] = plausible_values[attempt.choices[i] % COUNT_OF(plausible_values)];
    struct check_options options = *driver->options;
    options.arch = attempt.arch;
    driver->trial = (struct trial){.neighbours = &driver->neighbours, .statement = attempt.reading};
    run_trial(&driver->trial, &driver->scratch, &options, guesses);
    return driver->trial.draft->diagnostics.errors + driver->trial.doubtful_errors;
}

struct best {
    struct attempt attempt;
    uint32_t errors;
    bool is_at_hand; /* the latest trial is its own */
};

static void consider(struct driver *driver, struct attempt attempt, struct best *best)
{
    uint32_t errors = try(driver, attempt);
    best->is_at_hand = !best->attempt.reading || errors < best->errors;
    if (!best->is_at_hand)
        return;
    attempt.choices =
        arena_copy(&driver->unit->arena, attempt.choices, attempt.reading->operand_count + 1);
    *best = (struct best){attempt, errors, true};
}

/* Looks for values of the unknown "n" operands that make the reading correct. */
static void settle(struct driver *driver, struct attempt attempt, struct best *best)
{
    uint32_t count = attempt.reading->operand_count;
    attempt.choices = ARENA_ARRAY(&driver->unit->arena, uint8_t, count + 1);
    consider(driver, attempt, best);
    for (unsigned round = 1;
         round < MAX_TRIALS && best->errors && driver->trial.expansion.has_guess; round++) {
        for (uint32_t i = 0; i < count; i++)
            if (!driver->trial.blamed || driver->trial.blamed == i + 1)
                attempt.choices[i]++;
        consider(driver, attempt, best);
    }
}

/* A statement is wrong only if each of its readings is, for each GPU. Leaves the trial with the
 * fewest errors, and gives true if that has none. */
static bool find_best(struct driver *driver, const struct asm_statement *statement)
{
    struct best best = {.errors = UINT32_MAX, .is_at_hand = true};
    struct attempt attempt = {.arch = next_arch(driver->options, NULL)};
    do {
        for (attempt.reading = statement; attempt.reading && best.errors;
             attempt.reading = attempt.reading->alternative)
            settle(driver, attempt, &best);
    } while (best.errors && attempt.arch &&
             (attempt.arch = next_arch(driver->options, attempt.arch)));
    if (!best.is_at_hand)
        try(driver, best.attempt);
    return !best.errors;
}

static void publish_trial(struct driver *driver, const struct trial *trial)
{
    const struct asm_statement *statement = trial->statement;
    const struct diagnostics *all = &trial->draft->diagnostics;
    for (uint32_t i = 0; i < all->shown.count; i++) {
        struct diagnostic draft = *all->shown.items[i];
        if (statement->shares_text)
            draft.fix = (struct fix){0};
        if (trial->expansion.has_guess)
            draft.fix.certainty = FIX_GUESS;
        publish_draft(driver, &draft,
                      (struct span){statement->keyword.begin, statement->closer.begin},
                      statement->macro_use);
    }
}

static void check_statement(struct driver *driver, const struct asm_statement *statement)
{
    bool is_right = find_best(driver, statement);
    const struct trial *trial = &driver->trial;
    const struct expansion *expansion = &trial->expansion;
    bool is_unknown =
        is_right ? expansion->is_unknown : expansion->has_glued_guess && trial->ptx != NULL;
    if (is_unknown)
        count_skipped(driver,
                      (struct skip){statement->keyword, statement->macro_use, SKIP_OPERAND});
    else
        count_checked(driver, statement);
    if (is_right || !is_unknown)
        publish_trial(driver, trial);
    struct neighbours *neighbours = &driver->neighbours;
    uint32_t open = neighbours->open_braces;
    neighbours->open_braces = open > expansion->unopened ? open - expansion->unopened : 0;
    neighbours->open_braces += neighbours->any_closes ? expansion->unclosed : 0;
    if (trial->carry_setter.end)
        neighbours->carry_setter = trial->carry_setter;
    job_release(&driver->scratch);
}

void check_asm_statements(struct driver *driver)
{
    struct shared_names *shared = &driver->neighbours.shared;
    struct asm_statement **statements = driver->file->statements.items;
    uint32_t count = driver->file->statements.count;
    for (shared->statement = 0; shared->statement < count; shared->statement++) {
        driver->offset = statements[shared->statement]->keyword.begin;
        survey(driver, statements[shared->statement]);
    }
    for (uint32_t i = 0; i < count; i++) {
        driver->offset = statements[i]->keyword.begin;
        move_to_statement(shared, i);
        check_statement(driver, statements[i]);
    }
}
