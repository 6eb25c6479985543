#include "lint/driver.h"

#include "lint/linter.h"

struct fact {
    fact_maker *make;
    void *value;
};

enum lint_time { AFTER_FUNCTION, AFTER_DECLARATION, AFTER_MODULE };

struct lint {
    void (*run)(struct linter *linter);
    enum lint_time time;
    const enum rule *rules; /* up to RULE_COUNT */
};

static const struct lint lints[] = {
#define RULES(...) ((const enum rule[]){__VA_ARGS__, RULE_COUNT})
#define LINT(name, ...) {lint_##name, AFTER_FUNCTION, RULES(__VA_ARGS__)},
#define DECLARATION_LINT(name, ...) {lint_##name, AFTER_DECLARATION, RULES(__VA_ARGS__)},
#define MODULE_LINT(name, ...) {lint_##name, AFTER_MODULE, RULES(__VA_ARGS__)},
#include "lint/lints.def"
};

struct lint_driver {
    struct linter linter;
    bool is_enabled[COUNT_OF(lints)];
};

static void *find_fact(struct linter *linter, struct facts *facts, fact_maker *make)
{
    for (uint32_t i = 0; i < facts->made.count; i++)
        if (facts->made.items[i].make == make)
            return facts->made.items[i].value;
    void *value = make(linter);
    *VECTOR_PUSH(linter->unit->job, facts->made) = (struct fact){make, value};
    return value;
}

void *function_fact(struct linter *linter, fact_maker *make)
{
    return find_fact(linter, &linter->function_facts, make);
}

void *module_fact(struct linter *linter, fact_maker *make)
{
    return find_fact(linter, &linter->module_facts, make);
}

const char *reg_text(const struct linter *linter, uint32_t reg)
{
    return binding_text(&linter->unit->names, &linter->flow->function->bindings[reg]);
}

static void run_lints(struct lint_driver *driver, enum lint_time time)
{
    for (size_t i = 0; i < COUNT_OF(lints); i++)
        if (driver->is_enabled[i] && lints[i].time == time)
            lints[i].run(&driver->linter);
}

static void note_target(struct linter *linter, const struct directive *directive)
{
    for (uint32_t i = 0; i < directive->word_count; i++) {
        const char *word = name_text(&linter->unit->names, directive->words[i].name);
        const struct target *target = target_find(word, strlen(word));
        linter->target = target ? target : linter->target;
    }
}

void lint_item(struct lint_driver *driver, const struct item *item, bool is_rejected)
{
    struct linter *linter = &driver->linter;
    if (item->kind == ITEM_DIRECTIVE && item->directive->kind == DIRECTIVE_TARGET)
        note_target(linter, item->directive);
    if (item->kind == ITEM_FUNCTION && item->function->has_body && !item->function->has_errors &&
        flow_build(linter->flow, item->function)) {
        linter->function_facts.made.count = 0;
        run_lints(driver, AFTER_FUNCTION);
    }
    if (item->kind == ITEM_DECLARATION && !is_rejected) {
        linter->declaration = item->declaration;
        run_lints(driver, AFTER_DECLARATION);
    }
}

static bool is_enabled(const struct unit *unit, const struct lint *lint)
{
    for (const enum rule *rule = lint->rules; *rule != RULE_COUNT; rule++)
        if (rule_enabled(unit, *rule))
            return true;
    return false;
}

bool any_lint_enabled(const struct unit *unit)
{
    for (size_t i = 0; i < COUNT_OF(lints); i++)
        if (is_enabled(unit, &lints[i]))
            return true;
    return false;
}

struct lint_driver *lint_start(struct unit *unit, const struct check_options *options)
{
    struct lint_driver *driver = ARENA_NEW(&unit->arena, struct lint_driver);
    driver->linter = (struct linter){
        .unit = unit, .options = options, .flow = flow_new(unit->job), .target = options->arch};
    for (size_t i = 0; i < COUNT_OF(lints); i++)
        driver->is_enabled[i] = is_enabled(unit, &lints[i]);
    return driver;
}

void lint_finish(struct lint_driver *driver)
{
    run_lints(driver, AFTER_MODULE);
}
