#include "isa/compiler/compiler.h"

struct usage {
    const char *name;
    enum spec_kind kind;
    enum access access;
};

static const struct usage usages[] = {
    {"w", SPEC_REGISTER, ACCESS_WRITE},    {"rw", SPEC_REGISTER, ACCESS_UPDATE},
    {"r", SPEC_VALUE, ACCESS_READ},        {"reg", SPEC_REGISTER, ACCESS_READ},
    {"imm", SPEC_IMMEDIATE, ACCESS_READ},  {"load", SPEC_ADDRESS, ACCESS_READ},
    {"store", SPEC_ADDRESS, ACCESS_WRITE}, {"update", SPEC_ADDRESS, ACCESS_UPDATE},
    {"addr", SPEC_ADDRESS, ACCESS_NONE},   {"handle", SPEC_HANDLE, ACCESS_READ},
    {"label", SPEC_LABEL, ACCESS_NONE},    {"any", SPEC_ANY, ACCESS_READ},
};

static const char *const trait_names[] = {
#define X(name) #name,
    TRAIT_LIST(X)
#undef X
};

static const struct usage *next_usage(const struct tokens *tokens)
{
    for (size_t i = 0; i < COUNT_OF(usages); i++)
        if (next_is(tokens, usages[i].name))
            return &usages[i];
    return NULL;
}

static struct rows add_operands(struct compiler *compiler, const struct operand_rule *rules,
                                uint16_t count)
{
    uint16_t first = row_index(compiler, compiler->operands.count);
    for (uint16_t i = 0; i < count; i++)
        *VECTOR_PUSH(compiler->job, compiler->operands) = rules[i];
    return (struct rows){first, count};
}

static struct rows read_ranges(struct compiler *compiler)
{
    struct tokens *tokens = &compiler->tokens;
    struct word_list bounds = {0};
    expect(tokens, "(");
    do {
        uint16_t low = read_expression(compiler);
        uint16_t high = accept(tokens, "..") ? read_expression(compiler) : low;
        *VECTOR_PUSH(compiler->job, bounds.words) = low;
        *VECTOR_PUSH(compiler->job, bounds.words) = high;
    } while (accept(tokens, ","));
    expect(tokens, ")");
    return add_list(compiler, &bounds);
}

static enum role read_role(struct tokens *tokens)
{
    for (enum role role = ROLE_NONE + 1; role < ROLE_COUNT; role++)
        if (accept(tokens, role_name(role)))
            return role;
    fail(peek(tokens), "expected one of the roles in src/isa/meaning.h");
}

static bool read_trait(struct compiler *compiler, struct operand_rule *rule)
{
    struct tokens *tokens = &compiler->tokens;
    for (unsigned i = 0; i < COUNT_OF(trait_names); i++) {
        if (accept(tokens, trait_names[i])) {
            rule->traits |= 1U << i;
            return true;
        }
    }
    if (accept(tokens, "in"))
        rule->ranges = read_ranges(compiler);
    else if (accept(tokens, "step"))
        rule->step = read_primary(compiler);
    else if (accept(tokens, "as"))
        rule->role = read_role(tokens);
    else if (accept(tokens, "bytes"))
        rule->size = read_primary(compiler);
    else if (accept(tokens, "align"))
        rule->align = read_primary(compiler);
    else if (accept(tokens, "base"))
        rule->base_bits = read_primary(compiler);
    else
        return false;
    return true;
}

static struct rows read_operand_list(struct compiler *compiler);

static struct operand_rule read_single(struct compiler *compiler)
{
    struct tokens *tokens = &compiler->tokens;
    if (accept(tokens, "[")) {
        struct operand_rule tuple = {.kind = SPEC_TUPLE, .items = read_operand_list(compiler)};
        expect(tokens, "]");
        return tuple;
    }
    const struct usage *usage = next_usage(tokens);
    if (!usage)
        fail(peek(tokens), "expected an operand");
    take(tokens);
    struct operand_rule rule = {.kind = usage->kind, .access = usage->access};
    if (accept(tokens, ":")) {
        if (accept(tokens, "any"))
            rule.traits |= 1U << TRAIT_any_space;
        else
            rule.type = read_primary(compiler);
    } else if (usage->kind <= SPEC_IMMEDIATE || usage->kind == SPEC_HANDLE) {
        fail(peek(tokens), "expected ':' and a type");
    }
    if (accept(tokens, "[")) {
        rule.count = read_expression(compiler);
        expect(tokens, "]");
    }
    while (read_trait(compiler, &rule))
        continue;
    return rule;
}

static struct operand_rule read_operand(struct compiler *compiler)
{
    struct tokens *tokens = &compiler->tokens;
    struct operand_rule rule;
    if (accept(tokens, "{")) {
        rule = read_operand(compiler);
        rule.optional = true;
        expect(tokens, "}");
    } else {
        rule = read_single(compiler);
    }
    if (accept(tokens, "|")) {
        bool optional = accept(tokens, "?");
        struct operand_rule halves[] = {rule, read_single(compiler)};
        halves[1].optional = optional;
        halves[1].role = halves[1].role ? halves[1].role : ROLE_predicate;
        rule = (struct operand_rule){.kind = SPEC_PAIR, .items = add_operands(compiler, halves, 2)};
    }
    if (accept(tokens, "if"))
        rule.condition = read_expression(compiler);
    return rule;
}

static struct rows read_operand_list(struct compiler *compiler)
{
    struct tokens *tokens = &compiler->tokens;
    struct operand_rule rules[MAX_OPERANDS];
    uint16_t count = 0;
    bool more = next_usage(tokens) || next_is(tokens, "{") || next_is(tokens, "[");
    for (; more; more = accept(tokens, ",")) {
        if (count == MAX_OPERANDS)
            fail(peek(tokens), "too many operands");
        rules[count++] = read_operand(compiler);
    }
    return add_operands(compiler, rules, count);
}

static enum role usual_role(const struct compiler *compiler, const struct operand_rule *rule,
                            enum role *next_source)
{
    if (rule->kind == SPEC_TUPLE || rule->kind == SPEC_PAIR)
        return compiler->operands.items[rule->items.first].role;
    if (rule->kind == SPEC_ADDRESS || rule->kind == SPEC_LABEL)
        return rule->kind == SPEC_LABEL ? ROLE_label : ROLE_address;
    if (rule->access == ACCESS_WRITE)
        return ROLE_result;
    if (rule->kind > SPEC_IMMEDIATE || rule->access != ACCESS_READ || *next_source > ROLE_d)
        fail(peek(&compiler->tokens), "an operand before this needs 'as' and a role");
    return (*next_source)++;
}

static void give_roles(struct compiler *compiler, struct rows rules, enum role *next_source)
{
    for (unsigned i = 0; i < rules.count; i++) {
        struct operand_rule *rule = &compiler->operands.items[rules.first + i];
        give_roles(compiler, rule->items, next_source);
        if (!rule->role)
            rule->role = usual_role(compiler, rule, next_source);
    }
}

struct rows read_operands(struct compiler *compiler)
{
    struct rows rules = read_operand_list(compiler);
    enum role next_source = ROLE_a;
    give_roles(compiler, rules, &next_source);
    return rules;
}
