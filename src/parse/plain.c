/* Each reader gives the end of what it has read, or null if the statement is not plain after all.
 */
#include "parse/plain.h"

#include "parse/plain_directives.h"
#include "parse/plain_words.h"

enum { PLAIN_SLOTS = 12 }; /* an instruction with more operands is not plain */

inline const char *read_decimal(const char *at, uint64_t *value)
{
    bool is_negative = *at == '-';
    const char *end = read_natural(at + is_negative, value);
    if (end && is_negative)
        *value = -*value;
    return end;
}

static inline chunk_test hex_digits_in(chunk bytes)
{
    return digits_in(bytes) | within(bytes | ' ', 'a', 'f');
}

/* 0x7f, 0f3F800000 or 0d3FF0000000000000 */
static const char *read_hexadecimal(struct parser *p, const char *at, struct operand *operand)
{
    const char *end = end_of_run(at + 2, hex_digits_in);
    struct lexeme literal = {.span = span_between(p, at, end)};
    ptrdiff_t count = end - (at + 2);
    if (at[1] == 'x' && count >= 1 && count <= 16)
        *operand = integer_literal(p, literal);
    else if (count == (at[1] == 'f' ? 8 : 16))
        *operand = float_literal(p, literal);
    else
        return NULL;
    return end;
}

static inline const char *read_literal(struct parser *p, const char *at, struct operand *operand)
{
    if (*at == '0' && (at[1] == 'f' || at[1] == 'd' || at[1] == 'x'))
        return read_hexadecimal(p, at, operand);
    *operand = (struct operand){.kind = OPERAND_INTEGER};
    const char *end = read_decimal(at, &operand->bits);
    if (end)
        operand->span = span_between(p, at, end);
    return end;
}

static ALWAYS_INLINE const char *read_symbol(struct parser *p, const char *at,
                                             struct operand *operand)
{
    *operand = (struct operand){.kind = OPERAND_NAME};
    const char *end = read_register(p, at, &operand->name);
    if (end)
        operand->span = span_between(p, at, end);
    return end;
}

/* "%p" or "!%p" */
static const char *read_condition(struct parser *p, const char *at, struct operand *operand)
{
    bool is_not = *at == '!';
    const char *end = read_symbol(p, at + is_not, operand);
    operand->flags = is_not ? OPERAND_NOT : 0;
    operand->span.begin -= is_not;
    return end;
}

static const char *read_address(struct parser *p, const char *open, struct operand *address)
{
    *address = (struct operand){.kind = OPERAND_ADDRESS};
    const char *at = read_register(p, skip_space(open + 1), &address->name);
    if (at && *(at = skip_space(at)) == '+') {
        address->flags = OPERAND_SUM;
        at = read_decimal(skip_space(at + 1), &address->bits);
    }
    if (!at || *(at = skip_space(at)) != ']')
        return NULL;
    address->span = span_between(p, open, at + 1);
    return at + 1;
}

/* The items of vectors and pairs wait on the operand stack until the instruction ends. */
static const char *read_vector(struct parser *p, const char *open, struct operand *vector)
{
    *vector = (struct operand){.kind = OPERAND_VECTOR};
    const char *at = open;
    do {
        struct operand *item = VECTOR_PUSH(p->unit->job, p->operands);
        at = skip_space(at + 1);
        at = is_digit(*at) ? read_literal(p, at, item) : read_symbol(p, at, item);
        vector->count++;
    } while (at && *(at = skip_space(at)) == ',');
    if (!at || *at != '}')
        return NULL;
    vector->span = span_between(p, open, at + 1);
    return at + 1;
}

/* From the '|' after a first operand. */
static const char *read_pair(struct parser *p, const char *bar, struct operand *operand)
{
    push_operand(p, *operand);
    struct operand *second = VECTOR_PUSH(p->unit->job, p->operands);
    const char *end = read_symbol(p, bar + 1, second);
    *operand = (struct operand){
        .kind = OPERAND_PAIR, .span = {operand->span.begin, second->span.end}, .count = 2};
    return end;
}

/* From the dot of "%tid.x". Should the selector go on, no ',' or ';' will be found after it. */
static const char *read_component(struct parser *p, const char *dot, struct operand *operand)
{
    if (dot[1] < 'x' || dot[1] > 'z')
        return NULL;
    operand->selector = intern(&p->unit->names, dot, 2);
    operand->span.end += 2;
    return dot + 2;
}

static ALWAYS_INLINE const char *read_operand(struct parser *p, const char *at,
                                              struct operand *operand, bool is_first)
{
    if (*at != '%') {
        if (is_digit(*at) || *at == '-')
            return read_literal(p, at, operand);
        if (*at == '[')
            return read_address(p, at, operand);
        if (*at == '{')
            return read_vector(p, at, operand);
        if (*at == '!')
            return read_condition(p, at, operand);
    }
    at = read_symbol(p, at, operand);
    if (at && *at == '.')
        return read_component(p, at, operand);
    return at && *at == '|' && is_first ? read_pair(p, at, operand) : at;
}

static void settle_items(struct parser *p, struct operand *operands, uint32_t count)
{
    struct operand *items =
        arena_copy(p->arena, p->operands.items, p->operands.count * sizeof *items);
    for (uint32_t i = 0; i < count; i++) {
        if (operand_has_items(&operands[i])) {
            operands[i].items = items;
            items += operands[i].count;
        }
    }
    p->operands.count = 0;
}

/* Through the ';'. The operands are built where they will stay, and allocated once they are all
 * known. */
static ALWAYS_INLINE const char *read_operands(struct parser *p, const char *at,
                                               struct instruction *instruction)
{
    struct operand *operands = arena_peek(p->arena, PLAIN_SLOTS * sizeof *operands);
    uint32_t count = 0;
    for (bool is_last = *at == ';'; !is_last; count++) {
        at = count < PLAIN_SLOTS ? read_operand(p, at, &operands[count], !count) : NULL;
        if (!at)
            return NULL;
        if (*at != ',' && *at != ';')
            at = skip_space(at);
        if (*at == ',')
            at = skip_space(at + 1);
        else if (*at == ';')
            is_last = true;
        else
            return NULL;
    }
    instruction->operands = arena_alloc(p->arena, count * sizeof *operands);
    instruction->operand_count = count;
    if (p->operands.count)
        settle_items(p, operands, count);
    return at + 1;
}

static ALWAYS_INLINE const char *read_instruction(struct parser *p, const char *begin)
{
    struct instruction instruction = {0};
    const char *at = begin;
    if (*at == '@') {
        instruction.guard = arena_alloc(p->arena, sizeof *instruction.guard);
        if (!(at = read_condition(p, at + 1, instruction.guard)))
            return NULL;
        at = skip_space(at);
    }
    if (*at < 'a' || *at > 'z')
        return NULL;
    /* After anything else, as in "ld.const[2]", its last token might go on. */
    const char *end = end_of_run(at, mnemonic_bytes_in);
    if (end[-1] == ':' || !(is_space(*end) || *end == ';'))
        return NULL;
    instruction.mnemonic = mnemonic_atom(p, at, (size_t)(end - at));
    instruction.mnemonic_span = span_between(p, at, end);
    if (!instruction.mnemonic || !(end = read_operands(p, skip_space(end), &instruction)))
        return NULL;
    add_statement(p, STATEMENT_INSTRUCTION, span_between(p, begin, end))->instruction = instruction;
    return end;
}

static const char *read_label(struct parser *p, const char *begin)
{
    struct name name;
    const char *colon = read_plain_name(p, begin, &name);
    if (!colon || *colon != ':')
        return NULL;
    add_label(p, name, span_between(p, begin, colon + 1));
    return colon + 1;
}

/* The scope of an asm statement is plain if all in it is, with no further scope. Otherwise it is
 * taken back, as the grammar must see both its braces. */
struct inner_scope {
    const char *brace; /* null while none is open */
    uint32_t statements_before;
};

static const char *read_brace(struct parser *p, const char *brace, struct inner_scope *scope)
{
    bool opens = *brace == '{';
    if (opens ? scope->brace || p->scopes >= MAX_NESTING : !scope->brace)
        return NULL;
    *scope = (struct inner_scope){opens ? brace : NULL, p->statements.count};
    add_statement(p, opens ? STATEMENT_OPEN : STATEMENT_CLOSE, span_between(p, brace, brace + 1));
    return brace + 1;
}

static const char *read_other_statement(struct parser *p, const char *at, struct inner_scope *scope)
{
    p->operands.count = 0;
    switch (*at) {
    case '/':
        return at[1] == '/' ? at + strcspn(at, "\n") : NULL;
    case '.':
        /* A .loc is recorded elsewhere too, so it could not be taken back. */
        return at[1] == 'l' && !scope->brace ? read_plain_loc(p, at) : read_plain_registers(p, at);
    case '{':
    case '}':
        return read_brace(p, at, scope);
    default:
        return read_label(p, at);
    }
}

void read_plain_statements(struct parser *p)
{
    struct inner_scope scope = {0};
    const char *at = skip_space(p->text + p->statement_begin), *end;
    while ((end = read_instruction(p, at)) || (end = read_other_statement(p, at, &scope)))
        at = skip_space(end);
    if (scope.brace) {
        at = scope.brace;
        p->statements.count = scope.statements_before;
    }
    p->numbers.count = 0;
    p->statement_begin = (uint32_t)(at - p->text);
    scanner_seek(&p->scanner, p->statement_begin);
}
