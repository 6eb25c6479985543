#include "isa/evaluate.h"

#include "base/text.h"
#include "isa/release.h"

#include <stdlib.h>

static bool is_present(const struct match *match, enum modifier word)
{
    for (unsigned i = 0; word && i < match->form->slots.count; i++)
        if (match->filled[i] == word)
            return true;
    return false;
}

static struct rows list_of(const struct expression *list)
{
    return (struct rows){list->operands[0], list->operands[1]};
}

static enum modifier present_member(const struct match *match, struct rows list)
{
    for (unsigned i = 0; i < match->form->slots.count; i++)
        if (match->filled[i] && list_has(list, match->filled[i]))
            return match->filled[i];
    return MOD_NONE;
}

static enum type as_type(enum modifier word)
{
    return (unsigned)word < TYPE_COUNT ? (enum type)word : TYPE_NONE;
}

static uint16_t chosen(const struct setting *setting, const struct expression *choice)
{
    return choice->operands[evaluate_condition(setting, choice->operands[0]) ? 1 : 2];
}

enum modifier evaluate_modifier(const struct setting *setting, uint16_t expression)
{
    const struct expression *node = &table_expressions[expression];
    const struct match *match = setting->match;
    switch (node->operation) {
    case EXPR_WORD:
        return (enum modifier)node->value;
    case EXPR_LIST:
        return present_member(match, list_of(node));
    case EXPR_SLOT:
        for (unsigned i = 0; i < match->form->slots.count; i++)
            if (form_slot(match->form, i)->name == node->value)
                return match->filled[i];
        return MOD_NONE;
    case EXPR_CHOICE:
        return evaluate_modifier(setting, chosen(setting, node));
    case EXPR_WIDE: {
        enum type type = as_type(evaluate_modifier(setting, node->operands[0]));
        return (enum modifier)type_of_class(type_class(type), 2 * type_bits(type));
    }
    case EXPR_UNTYPED:
        return (enum modifier)type_of_class(CLASS_BITS,
                                            (unsigned)evaluate_number(setting, node->operands[0]));
    default:
        return MOD_NONE;
    }
}

static bool names_modifier(const struct setting *setting, uint16_t expression)
{
    const struct expression *node = &table_expressions[expression];
    if (node->operation == EXPR_CHOICE)
        return names_modifier(setting, chosen(setting, node));
    return (node->operation >= EXPR_WORD && node->operation <= EXPR_SLOT) ||
           node->operation == EXPR_WIDE || node->operation == EXPR_UNTYPED;
}

static bool are_equal(const struct setting *setting, uint16_t left, uint16_t right)
{
    const struct expression *node = &table_expressions[right];
    if (node->operation == EXPR_CHOICE)
        return are_equal(setting, left, chosen(setting, node));
    if (node->operation == EXPR_LIST)
        return list_has(list_of(node), evaluate_modifier(setting, left));
    if (names_modifier(setting, left) && names_modifier(setting, right))
        return evaluate_modifier(setting, left) == evaluate_modifier(setting, right);
    return evaluate_number(setting, left) == evaluate_number(setting, right);
}

bool evaluate_condition(const struct setting *setting, uint16_t expression)
{
    const struct expression *node = &table_expressions[expression];
    const uint16_t *operands = node->operands;
    switch (node->operation) {
    case EXPR_WORD:
    case EXPR_LIST:
    case EXPR_SLOT:
        return is_present(setting->match, evaluate_modifier(setting, expression));
    case EXPR_OPCODE:
        return setting->match->form->opcode == node->value;
    case EXPR_ON:
        return setting->platform->target &&
               target_bit(setting->platform->target) & (uint64_t)node->value;
    case EXPR_CHOICE:
        return evaluate_condition(setting, chosen(setting, node));
    case EXPR_OR:
        return evaluate_condition(setting, operands[0]) || evaluate_condition(setting, operands[1]);
    case EXPR_AND:
        return evaluate_condition(setting, operands[0]) && evaluate_condition(setting, operands[1]);
    case EXPR_NOT:
        return !evaluate_condition(setting, operands[0]);
    case EXPR_EQUAL:
    case EXPR_UNEQUAL:
        return are_equal(setting, operands[0], operands[1]) == (node->operation == EXPR_EQUAL);
    default:
        return evaluate_number(setting, expression) != 0;
    }
}

/* The first number in a modifier's name; with a letter, the number right after that letter. */
static int64_t number_in(enum modifier word, char letter)
{
    for (const char *at = modifier_name(word); *at; at++)
        if (is_digit(at[1]) && (!letter || *at == letter))
            return strtol(at + 1, NULL, 10);
    return 0;
}

static int64_t calculate(enum expression_kind operation, int64_t a, int64_t b)
{
    switch (operation) {
    case EXPR_LESS:
        return a < b;
    case EXPR_AT_MOST:
        return a <= b;
    case EXPR_GREATER:
        return a > b;
    case EXPR_AT_LEAST:
        return a >= b;
    case EXPR_ADD:
        return a + b;
    case EXPR_SUBTRACT:
        return a - b;
    case EXPR_MULTIPLY:
        return a * b;
    case EXPR_DIVIDE:
        return b ? a / b : 0;
    case EXPR_REMAINDER:
        return b ? a % b : 0;
    case EXPR_MIN:
        return a < b ? a : b;
    default:
        return a > b ? a : b;
    }
}

int64_t evaluate_number(const struct setting *setting, uint16_t expression)
{
    const struct expression *node = &table_expressions[expression];
    const struct platform *platform = setting->platform;
    switch (node->operation) {
    case EXPR_NONE:
    case EXPR_NUMBER:
        return node->value;
    case EXPR_WORD:
    case EXPR_LIST:
    case EXPR_SLOT:
    case EXPR_WIDE:
    case EXPR_UNTYPED:
        return number_in(evaluate_modifier(setting, expression), 0);
    case EXPR_CUDA:
        return platform->release ? platform->release->number : OLDER_REFERENCE;
    case EXPR_PTX:
        return platform->version ? platform->version : NEWEST_VERSION;
    case EXPR_SM:
        return (platform->target ? platform->target : &targets[TARGET_COUNT - 1])->number;
    case EXPR_CHOICE:
        return evaluate_number(setting, chosen(setting, node));
    case EXPR_BITS:
        return type_bits(as_type(evaluate_modifier(setting, node->operands[0])));
    case EXPR_M:
    case EXPR_N:
    case EXPR_K:
        return number_in(evaluate_modifier(setting, node->operands[0]),
                         "mnk"[node->operation - EXPR_M]);
    default:
        if (node->operation <= EXPR_UNEQUAL)
            return evaluate_condition(setting, expression);
        return calculate(node->operation, evaluate_number(setting, node->operands[0]),
                         evaluate_number(setting, node->operands[1]));
    }
}

enum modifier mentioned_modifier(const struct setting *setting, uint16_t expression)
{
    const struct expression *node = &table_expressions[expression];
    if (node->operation < EXPR_CHOICE) {
        enum modifier word = evaluate_modifier(setting, expression);
        return is_present(setting->match, word) ? word : MOD_NONE;
    }
    enum modifier word = MOD_NONE;
    for (unsigned i = 0; i < 3 && !word; i++)
        if (node->operation != EXPR_OR || evaluate_condition(setting, node->operands[i]))
            word = mentioned_modifier(setting, node->operands[i]);
    return word;
}

const struct clause *next_clause(const struct form *form, struct clause_cursor *cursor)
{
    for (; cursor->scope < SCOPE_COUNT; cursor->scope++, cursor->index = 0) {
        struct rows rows = form->clauses[cursor->scope];
        if (cursor->index < rows.count)
            return &table_clauses[rows.first + cursor->index++];
    }
    return NULL;
}

static bool is_decidable(const struct setting *setting, uint16_t expression)
{
    const struct expression *node = &table_expressions[expression];
    if (!node->uses_platform)
        return true;
    if (node->operation == EXPR_PTX)
        return setting->platform->version;
    if (node->operation < EXPR_CHOICE)
        return setting->platform->target;
    return is_decidable(setting, node->operands[0]) && is_decidable(setting, node->operands[1]) &&
           is_decidable(setting, node->operands[2]);
}

static bool is_constraint(const struct clause *clause)
{
    return clause->kind == CLAUSE_REQUIRE || clause->kind == CLAUSE_FORBID;
}

/* Where the platform is unknown, what restricts is skipped and what permits is taken. */
static bool applies(const struct setting *setting, const struct clause *clause)
{
    if (!is_decidable(setting, clause->condition))
        return clause->kind == CLAUSE_OPERANDS;
    if (is_constraint(clause) && !is_decidable(setting, clause->value))
        return false;
    return !clause->condition || evaluate_condition(setting, clause->condition);
}

const struct clause *next_applying_clause(const struct setting *setting,
                                          struct clause_cursor *cursor)
{
    const struct clause *clause;
    while ((clause = next_clause(setting->match->form, cursor)) && !applies(setting, clause))
        continue;
    return clause;
}

const struct clause *broken_clause(const struct setting *setting)
{
    struct clause_cursor cursor = {0};
    for (const struct clause *clause; (clause = next_clause(setting->match->form, &cursor));)
        if (is_constraint(clause) && applies(setting, clause) &&
            evaluate_condition(setting, clause->value) == (clause->kind == CLAUSE_FORBID))
            return clause;
    return NULL;
}

const char *dialect_hint(const struct setting *setting)
{
    struct clause_cursor cursor = {0};
    for (const struct clause *clause; (clause = next_clause(setting->match->form, &cursor));)
        if (clause->kind == CLAUSE_DIALECT && applies(setting, clause))
            return table_text + clause->text;
    return NULL;
}

bool mnemonic_is_legal(const struct mnemonic *mnemonic, const struct platform *platform)
{
    struct match match;
    struct setting setting = {&match, platform};
    for (const struct form *form = forms_begin(mnemonic->opcode);
         form < forms_end(mnemonic->opcode); form++)
        if (match_form(form, mnemonic, &match) && !broken_clause(&setting) &&
            (platform->dialect == DIALECT_LLVM_2011 || !dialect_hint(&setting)))
            return true;
    return false;
}
