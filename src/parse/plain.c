/* Each reader gives the end of what it has read, or null if the statement is not plain after all.
 */
#include "parse/plain.h"

#include "parse/plain_words.h"

enum { PLAIN_SLOTS = 12 }; /* an instruction with more operands is not plain */

static inline bool is_space(char character)
{
    const uint64_t spaces = UINT64_C(1) << ' ' | 1 << '\t' | 1 << '\r' | 1 << '\n' | 1 << '\f';
    return (unsigned char)character <= ' ' && spaces >> character & 1;
}

static inline const char *skip_space(const char *at)
{
    if (*at == ' ' && at[1] > ' ')
        return at + 1;
    while (is_space(*at))
        at++;
    return at;
}

static inline bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static inline const char *read_natural(const char *at, uint64_t *value)
{
    enum { HALF = CHUNK / 2, HALF_SCALE = 100000000 };
    unsigned count = run_length(test_bits(digits_in(chunk_at(at))));
    if (!count || count == CHUNK || (*at == '0' && count > 1))
        return NULL;
    if (count <= HALF)
        *value = digits_value(at, count);
    else
        *value = (uint64_t)digits_value(at, count - HALF) * HALF_SCALE +
                 digits_value(at + count - HALF, HALF);
    return at + count;
}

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
    const char *end = read_name(p, at, &operand->name);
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
    const char *at = read_name(p, skip_space(open + 1), &address->name);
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
    /* After anything else, as in "ld.const[2]", its last token might go on. */
    const char *end = end_of_run(at, mnemonic_bytes_in);
    if (*at < 'a' || *at > 'z' || end[-1] == ':' || !(is_space(*end) || *end == ';'))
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
    const char *colon = read_name(p, begin, &name);
    if (!colon || *colon != ':')
        return NULL;
    add_label(p, name, span_between(p, begin, colon + 1));
    return colon + 1;
}

/* Not plain if a comma may follow, with the rest of an inlined location. */
static const char *read_loc(struct parser *p, const char *begin)
{
    if (strncmp(begin, ".loc", strlen(".loc")) != 0)
        return NULL;
    const char *at = begin + strlen(".loc");
    while (p->numbers.count < 3) {
        uint64_t number;
        if (!is_space(*at) || !(at = read_natural(skip_space(at), &number)) || number > UINT32_MAX)
            return NULL;
        push_number(p, number);
    }
    char next = *skip_space(at);
    if (!is_space(*at) || next == ',' || next == '/' || next == '#' || next & 0x80)
        return NULL;
    add_directive(p, make_directive(p, DIRECTIVE_LOC, span_between(p, begin, at)));
    return at;
}

static const char *read_other_statement(struct parser *p, const char *at)
{
    p->operands.count = 0;
    if (*at == '/')
        return at[1] == '/' ? at + strcspn(at, "\n") : NULL;
    return *at == '.' ? read_loc(p, at) : read_label(p, at);
}

void read_plain_statements(struct parser *p)
{
    const char *at = skip_space(p->text + p->statement_begin);
    for (const char *end; (end = read_instruction(p, at)) || (end = read_other_statement(p, at));)
        at = skip_space(end);
    p->numbers.count = 0;
    p->statement_begin = (uint32_t)(at - p->text);
    scanner_seek(&p->scanner, p->statement_begin);
}
