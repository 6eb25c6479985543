/* Top-level statements, patterns and clauses. */
#include "isa/compiler/compiler.h"
#include "isa/release.h"

#include <ctype.h>

static const char *const effect_names[] = {
#define X(name) #name,
    EFFECT_LIST(X)
#undef X
};

static unsigned read_release(struct tokens *tokens)
{
    const struct token *release = take_kind(tokens, TOKEN_NUMBER, "a CUDA release");
    if (!release_find(release->text))
        fail(release, "there is no such release");
    return (unsigned)release->number;
}

static uint32_t read_releases(struct tokens *tokens)
{
    uint32_t set = 0;
    do {
        unsigned first = read_release(tokens);
        set |= releases_between(first, accept(tokens, "..") ? read_release(tokens) : UINT8_MAX);
    } while (peek(tokens)->kind == TOKEN_NUMBER);
    return set;
}

static struct gate read_gate(struct compiler *compiler)
{
    struct tokens *tokens = &compiler->tokens;
    struct gate gate = {0};
    do {
        if (accept(tokens, "ptx")) {
            const struct token *version = take_kind(tokens, TOKEN_NUMBER, "a version");
            gate.version = (unsigned)version->number;
            if (!version_exists(gate.version))
                fail(version, "there is no such version");
        } else if (accept(tokens, "cuda")) {
            gate.refusing = releases_between(0, UINT8_MAX) & ~read_releases(tokens);
        } else {
            expect(tokens, "sm");
            gate.excluded = targets_from(0, 0) & ~read_targets(compiler);
        }
    } while (accept(tokens, ","));
    return gate;
}

static uint16_t read_effects(struct tokens *tokens)
{
    uint16_t effects = 0, before;
    do {
        before = effects;
        for (unsigned i = 0; i < COUNT_OF(effect_names); i++)
            if (accept(tokens, effect_names[i]))
                effects |= (uint16_t)(1U << i);
    } while (effects != before);
    if (!effects)
        fail(peek(tokens), "expected an effect");
    return effects;
}

/* Adjacent strings join. */
static uint32_t read_text(struct compiler *compiler)
{
    struct tokens *tokens = &compiler->tokens;
    const char *text = take_kind(tokens, TOKEN_STRING, "a string")->text;
    while (peek(tokens)->kind == TOKEN_STRING)
        text = arena_printf(&tokens->arena, "%s%s", text, take(tokens)->text);
    return add_text(compiler, text);
}

static uint16_t read_action(struct tokens *tokens)
{
    for (enum action action = ACTION_unsupported + 1; action < ACTION_COUNT; action++)
        if (accept(tokens, action_name(action)))
            return action;
    fail(peek(tokens), "expected one of the actions in src/isa/meaning.h");
}

static void read_does(struct compiler *compiler, struct clause *clause)
{
    struct tokens *tokens = &compiler->tokens;
    struct word_list actions = {0};
    if (accept(tokens, "unsupported")) {
        *VECTOR_PUSH(compiler->job, actions.words) = ACTION_unsupported;
        clause->text = read_text(compiler);
    } else {
        bool several = accept(tokens, "(");
        do {
            uint16_t action = read_action(tokens);
            *VECTOR_PUSH(compiler->job, actions.words) = action;
        } while (several && !accept(tokens, ")"));
    }
    clause->kind = CLAUSE_DOES;
    clause->operands = add_list(compiler, &actions);
}

static bool read_clause(struct compiler *compiler, struct clause *clause)
{
    struct tokens *tokens = &compiler->tokens;
    *clause = (struct clause){0};
    if (accept(tokens, "when")) {
        clause->condition = read_expression(compiler);
        expect(tokens, ":");
    }
    if (accept(tokens, "operands")) {
        clause->kind = CLAUSE_OPERANDS;
        clause->operands = read_operands(compiler);
        if (accept(tokens, "with"))
            clause->gate = read_gate(compiler);
        if (accept(tokens, "tolerated"))
            clause->text = read_text(compiler);
    } else if (accept(tokens, "does")) {
        read_does(compiler, clause);
    } else if (accept(tokens, "accident")) {
        clause->kind = CLAUSE_ACCIDENT;
        clause->text = read_text(compiler);
    } else if (accept(tokens, "ignores")) {
        clause->kind = CLAUSE_IGNORES;
        struct word_list words = read_words(compiler);
        clause->operands = add_list(compiler, &words);
    } else if (accept(tokens, "needs")) {
        clause->kind = CLAUSE_NEEDS;
        clause->gate = read_gate(compiler);
    } else if (next_is(tokens, "require") || next_is(tokens, "forbid")) {
        clause->kind = next_is(tokens, "require") ? CLAUSE_REQUIRE : CLAUSE_FORBID;
        take(tokens);
        clause->value = read_expression(compiler);
        if (peek(tokens)->kind == TOKEN_STRING)
            clause->text = read_text(compiler);
    } else if (accept(tokens, "effects")) {
        clause->kind = CLAUSE_EFFECTS;
        clause->value = read_effects(tokens);
    } else if (accept(tokens, "check")) {
        clause->kind = CLAUSE_CHECK;
        const char *name = take_kind(tokens, TOKEN_NAME, "the name of a check")->text;
        clause->value = word_add(compiler, &compiler->checks, name);
    } else if (accept(tokens, "dialect")) {
        clause->kind = CLAUSE_DIALECT;
        clause->text = read_text(compiler);
    } else if (clause->condition) {
        fail(peek(tokens), "expected a clause");
    } else {
        return false;
    }
    return true;
}

static struct rows read_clauses(struct compiler *compiler)
{
    struct rows rows = {row_index(compiler, compiler->clauses.count), 0};
    for (struct clause clause; read_clause(compiler, &clause); rows.count++)
        *VECTOR_PUSH(compiler->job, compiler->clauses) = clause;
    return rows;
}

static bool at_slot_name(const struct tokens *tokens)
{
    return peek(tokens)->kind == TOKEN_NAME && isupper((unsigned char)peek(tokens)->text[0]);
}

static void read_slot_name(struct compiler *compiler, struct slot *slot)
{
    struct tokens *tokens = &compiler->tokens;
    if (!at_slot_name(tokens))
        return;
    uint16_t name = word_add(compiler, &compiler->slot_names, take(tokens)->text);
    if (name > UINT8_MAX)
        fail(peek(tokens), "too many different slot names");
    slot->name = (uint8_t)name;
    expect(tokens, ":");
}

static struct slot read_slot(struct compiler *compiler, bool after_glued)
{
    struct tokens *tokens = &compiler->tokens;
    struct slot slot = {.glued = after_glued && peek(tokens)->glued};
    struct word_list list = {0};
    read_slot_name(compiler, &slot);
    slot.optional = accept(tokens, "{");
    if (slot.optional) {
        read_slot_name(compiler, &slot);
        list = read_words(compiler);
        expect(tokens, "}");
    } else {
        read_word_item(compiler, &list);
    }
    slot.words = add_list(compiler, &list);
    return slot;
}

static void require_action(const struct compiler *compiler, const struct token *start,
                           const struct form *form, uint32_t opcode_count)
{
    for (enum clause_scope scope = SCOPE_FORM; scope <= SCOPE_GROUP; scope++) {
        for (unsigned i = 0; i < form->clauses[scope].count; i++) {
            const struct clause *clause = &compiler->clauses.items[form->clauses[scope].first + i];
            if (clause->kind != CLAUSE_DOES)
                continue;
            if (clause->operands.count != 1 && clause->operands.count != opcode_count)
                fail(start, "'does' needs one action, or one for each opcode");
            if (!clause->condition)
                return;
        }
    }
    fail(start, "the form needs 'does ACTION' or 'does unsupported \"why\"', with no condition");
}

static void read_form(struct compiler *compiler, struct form form)
{
    struct tokens *tokens = &compiler->tokens;
    const struct token *start = peek(tokens);
    struct word_list opcodes = {0};
    bool several = accept(tokens, "(");
    do {
        const char *name = take_kind(tokens, TOKEN_NAME, "an opcode")->text;
        *VECTOR_PUSH(compiler->job, opcodes.words) = word_add(compiler, &compiler->opcodes, name);
    } while (several && !accept(tokens, ")"));

    form.slots.first = row_index(compiler, compiler->slots.count);
    for (bool glued = true; at_words(compiler) || at_slot_name(tokens) || next_is(tokens, "{");) {
        if (++form.slots.count > MAX_SLOTS)
            fail(peek(tokens), "too many slots");
        struct slot slot = read_slot(compiler, glued);
        *VECTOR_PUSH(compiler->job, compiler->slots) = slot;
        glued = slot.glued;
    }
    form.clauses[SCOPE_FORM] = read_clauses(compiler);
    require_action(compiler, start, &form, opcodes.words.count);
    for (uint32_t i = 0; i < opcodes.words.count; i++) {
        form.opcode = opcodes.words.items[i];
        form.position = (uint8_t)i;
        *VECTOR_PUSH(compiler->job, compiler->forms) = form;
    }
}

static void read_ordered(struct compiler *compiler)
{
    const struct token *start = peek(&compiler->tokens);
    struct word_list list = read_words(compiler);
    if (!compiler->is_second_pass)
        return;
    /* A modifier has one class, so a list that shares one with an earlier list extends it. */
    uint8_t class = 0;
    for (uint32_t i = 0; i < list.words.count && !class; i++)
        class = compiler->modifier_info[list.words.items[i]].order_class;
    if (!class)
        class = ++compiler->order_classes;
    if (class >= MAX_ORDER_CLASSES)
        fail(start, "too many ordered lists");
    for (uint32_t i = 0; i < list.words.count; i++)
        compiler->modifier_info[list.words.items[i]].order_class = class;
}

static void read_repeatable(struct compiler *compiler)
{
    struct word_list list = read_words(compiler);
    for (uint32_t i = 0; compiler->is_second_pass && i < list.words.count; i++)
        compiler->modifier_info[list.words.items[i]].repeatable = true;
}

void read_statements(struct compiler *compiler)
{
    struct tokens *tokens = &compiler->tokens;
    struct form group = {0};
    struct clause clause;
    while (peek(tokens)->kind != TOKEN_END) {
        if (accept(tokens, "set")) {
            struct set set = {.name = take_kind(tokens, TOKEN_NAME, "a name")->text};
            expect(tokens, "=");
            set.list = read_words(compiler);
            *VECTOR_PUSH(compiler->job, compiler->sets) = set;
        } else if (accept(tokens, "ordered")) {
            read_ordered(compiler);
        } else if (accept(tokens, "repeatable")) {
            read_repeatable(compiler);
        } else if (accept(tokens, "always") && read_clause(compiler, &clause)) {
            *VECTOR_PUSH(compiler->job, compiler->table_clauses) = clause;
        } else if (accept(tokens, "instruction")) {
            group.summary = read_text(compiler);
            group.clauses[SCOPE_GROUP] = read_clauses(compiler);
        } else if (group.summary && accept(tokens, "form")) {
            read_form(compiler, group);
        } else {
            fail(peek(tokens), "expected a statement, a clause, a trait or a known set");
        }
    }
}
