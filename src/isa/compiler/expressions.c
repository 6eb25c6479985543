#include "isa/compiler/compiler.h"

#include <ctype.h>

struct spelling {
    const char *text;
    enum expression_kind operation;
    unsigned rank; /* an operator's precedence, or a function's number of arguments */
};

enum { COMPARISON = 3 };

static const struct spelling operators[] = {
    {"|", EXPR_OR, 1},
    {"&", EXPR_AND, 2},
    {"=", EXPR_EQUAL, COMPARISON},
    {"!=", EXPR_UNEQUAL, COMPARISON},
    {"<", EXPR_LESS, COMPARISON},
    {"<=", EXPR_AT_MOST, COMPARISON},
    {">", EXPR_GREATER, COMPARISON},
    {">=", EXPR_AT_LEAST, COMPARISON},
    {"+", EXPR_ADD, 4},
    {"-", EXPR_SUBTRACT, 4},
    {"*", EXPR_MULTIPLY, 5},
    {"/", EXPR_DIVIDE, 5},
    {"%", EXPR_REMAINDER, 5},
};

static const struct spelling functions[] = {
    {"bits", EXPR_BITS, 1}, {"wide", EXPR_WIDE, 1}, {"untyped", EXPR_UNTYPED, 1},
    {"m", EXPR_M, 1},       {"n", EXPR_N, 1},       {"k", EXPR_K, 1},
    {"min", EXPR_MIN, 2},   {"max", EXPR_MAX, 2},
};

static const struct spelling *next_spelling(const struct compiler *compiler,
                                            const struct spelling *spellings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (next_is(&compiler->tokens, spellings[i].text))
            return &spellings[i];
    return NULL;
}

/* Equal expressions share a row. */
static uint16_t add_expression(struct compiler *compiler, struct expression new)
{
    const struct expression *all = compiler->expressions.items;
    for (uint32_t i = 1; i < compiler->expressions.count; i++)
        if (all[i].operation == new.operation && all[i].value == new.value &&
            !memcmp(all[i].operands, new.operands, sizeof new.operands))
            return (uint16_t)i;
    new.uses_platform = new.operation >= EXPR_PTX &&new.operation <= EXPR_ON;
    for (size_t i = 0; new.operation >= EXPR_CHOICE &&i < COUNT_OF(new.operands); i++)
        new.uses_platform |= all[new.operands[i]].uses_platform;
    *VECTOR_PUSH(compiler->job, compiler->expressions) = new;
    return row_index(compiler, compiler->expressions.count - 1);
}

static uint16_t leaf(struct compiler *compiler, enum expression_kind operation, int64_t value)
{
    return add_expression(compiler, (struct expression){.operation = operation, .value = value});
}

static uint16_t node(struct compiler *compiler, enum expression_kind operation, uint16_t a,
                     uint16_t b, uint16_t c)
{
    return add_expression(compiler,
                          (struct expression){.operation = operation, .operands = {a, b, c}});
}

uint64_t read_targets(struct compiler *compiler)
{
    uint64_t set = 0;
    do {
        const struct token *token = take_kind(&compiler->tokens, TOKEN_NUMBER, "a target");
        uint64_t named = targets_from((unsigned)token->number, token->suffix);
        if (!named)
            fail(token, "there is no such target");
        set |= named;
    } while (peek(&compiler->tokens)->kind == TOKEN_NUMBER);
    return set;
}

/* At a parenthesis: whether only modifiers and sets stand between it and its partner. */
static bool at_list(struct compiler *compiler)
{
    struct tokens *tokens = &compiler->tokens;
    uint32_t start = tokens->next;
    int depth = 0;
    do {
        depth += next_is(tokens, "(") - next_is(tokens, ")");
    } while (depth && (at_words(compiler) || next_is(tokens, ")")) && take(tokens));
    tokens->next = start;
    return !depth;
}

static uint16_t read_list(struct compiler *compiler)
{
    struct word_list list = {0};
    read_word_item(compiler, &list);
    if (list.words.count == 1)
        return leaf(compiler, EXPR_WORD, list.words.items[0]);
    struct rows rows = add_list(compiler, &list);
    return node(compiler, EXPR_LIST, rows.first, rows.count, 0);
}

static uint16_t read_call(struct compiler *compiler, const struct spelling *function)
{
    struct tokens *tokens = &compiler->tokens;
    take(tokens);
    expect(tokens, "(");
    uint16_t first = read_expression(compiler), second = 0;
    if (function->rank == 2) {
        expect(tokens, ",");
        second = read_expression(compiler);
    }
    expect(tokens, ")");
    return node(compiler, function->operation, first, second, 0);
}

static uint16_t read_name(struct compiler *compiler)
{
    const struct token *token = take_kind(&compiler->tokens, TOKEN_NAME, "an expression");
    bool is_slot = isupper((unsigned char)token->text[0]);
    uint16_t number =
        word_number(is_slot ? &compiler->slot_names : &compiler->opcodes, token->text);
    if (!number && compiler->is_second_pass)
        fail(token, "no slot, set, definition or opcode has this name");
    return leaf(compiler, is_slot ? EXPR_SLOT : EXPR_OPCODE, number);
}

uint16_t read_primary(struct compiler *compiler)
{
    struct tokens *tokens = &compiler->tokens;
    const struct spelling *function = next_spelling(compiler, functions, COUNT_OF(functions));
    if (function && !strcmp(peek(tokens)[1].text, "("))
        return read_call(compiler, function);
    if (at_words(compiler) && at_list(compiler))
        return read_list(compiler);
    if (peek(tokens)->kind == TOKEN_NUMBER)
        return leaf(compiler, EXPR_NUMBER, take(tokens)->number);
    if (accept(tokens, "-"))
        return leaf(compiler, EXPR_NUMBER, -take_kind(tokens, TOKEN_NUMBER, "a number")->number);
    if (accept(tokens, "ptx"))
        return leaf(compiler, EXPR_PTX, 0);
    if (accept(tokens, "cuda"))
        return leaf(compiler, EXPR_CUDA, 0);
    if (accept(tokens, "sm"))
        return leaf(compiler, EXPR_SM, 0);
    bool is_target_test = accept(tokens, "on");
    if (!accept(tokens, "("))
        return read_name(compiler);
    uint16_t inner = is_target_test ? leaf(compiler, EXPR_ON, (int64_t)read_targets(compiler))
                                    : read_expression(compiler);
    expect(tokens, ")");
    return inner;
}

static uint16_t read_binary(struct compiler *compiler, unsigned weakest)
{
    uint16_t left = accept(&compiler->tokens, "!")
                        ? node(compiler, EXPR_NOT, read_binary(compiler, COMPARISON), 0, 0)
                        : read_primary(compiler);
    for (;;) {
        const struct spelling *found = next_spelling(compiler, operators, COUNT_OF(operators));
        if (!found || found->rank < weakest)
            return left;
        take(&compiler->tokens);
        left = node(compiler, found->operation, left, read_binary(compiler, found->rank + 1), 0);
    }
}

uint16_t read_expression(struct compiler *compiler)
{
    uint16_t condition = read_binary(compiler, 1);
    if (!accept(&compiler->tokens, "?"))
        return condition;
    uint16_t chosen = read_expression(compiler);
    expect(&compiler->tokens, ":");
    return node(compiler, EXPR_CHOICE, condition, chosen, read_expression(compiler));
}
