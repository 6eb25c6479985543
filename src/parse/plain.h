/* The scanner's actions for plain statements. They build what the grammar would, and nearly all of
 * a real file goes through them, so they are inline.
 *
 * Each gets text that its rule has matched: space, then the thing itself, then any ',' or ';'.
 * False means that the statement is not plain after all. Until plain_end(), `statement_begin` is
 * where to read it again from. */
#ifndef PTXKIT_PARSE_PLAIN_H
#define PTXKIT_PARSE_PLAIN_H

#include "parse/build.h"

#include <endian.h>

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

enum { PLAIN_SLOTS = 12 }; /* an instruction with more operands is not plain */

static inline const char *skip_space(const char *at)
{
    while (*at <= ' ')
        at++;
    return at;
}

static inline struct span span_between(const struct parser *p, const char *begin, const char *end)
{
    return (struct span){(uint32_t)(begin - p->text), (uint32_t)(end - p->text)};
}

/* The first byte is the lowest. The source's padding makes this safe up to its end. */
static inline uint64_t word_at(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

static bool is_reserved(const char *text, size_t length)
{
    static const char reserved[][16] = {"WARP_SZ", "function_name", "inlined_at"};
    for (size_t i = 0; i < COUNT_OF(reserved) && length < sizeof *reserved; i++)
        if (!reserved[i][length] && !memcmp(reserved[i], text, length))
            return true;
    return false;
}

/* To the grammar ".reg" is a keyword and ".5" a number, so each new mnemonic is read once as its
 * tokens. In "x.1e-5" the last token even depends on what follows. */
static bool has_only_modifiers(struct parser *p, const char *text, size_t length)
{
    const char *last = memrchr(text, '.', length);
    if (last[1] <= '9' && (text[length - 1] | ' ') == 'e')
        return false;
    struct span span = span_between(p, text, text + length);
    struct scanner scanner;
    scanner_open(&scanner, &p->unit->source);
    scanner_seek(&scanner, span.begin);
    bool fits = scanner_next(&scanner) == T_NAME;
    while (fits && scanner.last.span.end < span.end) {
        int token = scanner_next(&scanner);
        fits = token == T_DOTTED || token == T_TYPE || token == T_SPACE || token == T_VECTOR ||
               token == T_LINKAGE || token == T_ALIAS || token == T_UNIFIED;
    }
    scanner_close(&scanner);
    return fits;
}

/* 0 for text that the grammar reads otherwise, or that is over the limit on names. */
static __attribute__((noinline)) uint32_t uncached_atom(struct parser *p, const char *text,
                                                        size_t length)
{
    if (length >= MAX_NAME_LENGTH / 2 || is_reserved(text, length))
        return 0;
    uint32_t atom = intern(&p->unit->names, text, length);
    if (!memchr(text + 1, '.', length - 1) || map_get(&p->plain_mnemonics, atom))
        return atom;
    if (!has_only_modifiers(p, text, length))
        return 0;
    *map_slot(&p->plain_mnemonics, atom) = 1;
    return atom;
}

static ALWAYS_INLINE uint32_t plain_atom(struct parser *p, const char *text, size_t length)
{
    if (length > 16)
        return uncached_atom(p, text, length);
    uint64_t mask = ~UINT64_C(0) >> (-length % 8 * 8);
    uint64_t low = word_at(text) & (length > 8 ? ~UINT64_C(0) : mask);
    uint64_t high = word_at(text + 8) & (length > 8 ? mask : 0);
    uint64_t hash = (low + 31 * high) * UINT64_C(0x9E3779B97F4A7C15);
    struct cached_atom *cached = &p->atom_cache[hash >> (64 - ATOM_CACHE_BITS)];
    if (cached->words[0] != low || cached->words[1] != high)
        *cached = (struct cached_atom){{low, high}, uncached_atom(p, text, length)};
    return cached->atom;
}

/* The value of eight digits, given as bytes from 0 to 9. */
static inline uint32_t eight_digits(uint64_t digits)
{
    digits = (digits * 10 + (digits >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
    digits = (digits * 100 + (digits >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
    return (uint32_t)(digits * 10000 + (digits >> 32));
}

/* name_from_text() without its loops, whose ends a processor cannot predict. A body starts at
 * least eight bytes into the file. The stem is 0 if the name is not plain. */
static ALWAYS_INLINE struct name plain_split(struct parser *p, const char *begin, const char *end)
{
    uint64_t tail = word_at(end - 8) ^ EACH_BYTE('0');
    uint64_t others = (((tail & EACH_BYTE(0x7f)) + EACH_BYTE(0x76)) | tail) & EACH_BYTE(0x80);
    size_t length = (size_t)(end - begin);
    size_t digits = others ? (size_t)__builtin_clzll(others) / 8 : 8;
    if (!digits)
        return (struct name){plain_atom(p, begin, length), NO_INDEX};
    const char *stem_end = end - digits;
    if (digits == 8 || (*stem_end == '0' && digits > 1) || length > 16)
        return length < MAX_NAME_LENGTH ? name_of(p, span_between(p, begin, end))
                                        : (struct name){0};
    return (struct name){plain_atom(p, begin, length - digits),
                         eight_digits(tail & ~UINT64_C(0) << (64 - 8 * digits))};
}

/* False if it has too many digits to be sure of its type. */
static inline bool plain_number(const char *at, const char *end, uint64_t *value)
{
    enum { SAFE_LENGTH = 18 };
    if (end - at > SAFE_LENGTH)
        return false;
    bool is_negative = *at == '-';
    uint64_t magnitude = 0;
    for (at += is_negative; at < end; at++)
        magnitude = 10 * magnitude + (uint64_t)(*at - '0');
    *value = is_negative ? -magnitude : magnitude;
    return true;
}

/* Operands are built where they will stay. Past the last slot they overwrite it, harmlessly. */
static inline struct operand *plain_operand(struct parser *p, enum operand_kind kind,
                                            const char *begin, const char *end)
{
    uint32_t index = p->instruction.operand_count++;
    struct operand *operand =
        &p->instruction.operands[index < PLAIN_SLOTS ? index : PLAIN_SLOTS - 1];
    *operand = (struct operand){.kind = kind, .span = span_between(p, begin, end)};
    return operand;
}

/* The names in vectors and pairs wait on the operand stack until the instruction ends. */
static inline bool plain_item(struct parser *p, const char *begin, const char *end)
{
    struct operand *item = VECTOR_PUSH(p->unit->job, p->operands);
    *item = (struct operand){.kind = OPERAND_NAME, .span = span_between(p, begin, end)};
    item->name = plain_split(p, begin, end);
    return item->name.stem;
}

static inline void plain_settle_items(struct parser *p)
{
    struct operand *items =
        arena_copy(p->arena, p->operands.items, p->operands.count * sizeof *items);
    for (uint32_t i = 0; i < p->instruction.operand_count; i++) {
        struct operand *operand = &p->instruction.operands[i];
        if (operand_has_items(operand)) {
            operand->items = items;
            items += operand->count;
        }
    }
    p->operands.count = 0;
}

static inline void plain_skip(struct parser *p, const char *end)
{
    p->statement_begin = (uint32_t)(end - p->text);
}

static inline uint32_t plain_abandon(struct parser *p)
{
    p->operands.count = p->numbers.count = 0;
    p->instruction.guard = NULL;
    return p->statement_begin;
}

static inline bool plain_label(struct parser *p, const char *begin, const char *end)
{
    begin = skip_space(begin);
    struct name name = plain_split(p, begin, end - 1);
    if (!name.stem)
        return false;
    add_label(p, name, span_between(p, begin, end));
    plain_skip(p, end);
    return true;
}

static inline bool plain_guard(struct parser *p, const char *begin, const char *end)
{
    begin = skip_space(begin);
    plain_skip(p, begin);
    bool is_not = begin[1] == '!';
    struct operand *guard = arena_alloc(p->arena, sizeof *guard);
    *guard = (struct operand){.kind = OPERAND_NAME,
                              .flags = is_not ? OPERAND_NOT : 0,
                              .span = span_between(p, begin + 1, end),
                              .name = plain_split(p, begin + 1 + is_not, end)};
    p->instruction.guard = guard;
    return guard->name.stem;
}

static inline bool plain_mnemonic(struct parser *p, const char *begin, const char *end)
{
    begin = skip_space(begin);
    if (!p->instruction.guard)
        plain_skip(p, begin);
    p->instruction.mnemonic_span = span_between(p, begin, end);
    p->instruction.mnemonic = plain_atom(p, begin, (size_t)(end - begin));
    /* plain_end() allocates them */
    p->instruction.operands = arena_peek(p->arena, PLAIN_SLOTS * sizeof(struct operand));
    p->instruction.operand_count = 0;
    return p->instruction.mnemonic;
}

static inline bool plain_no_operands(struct parser *p, const char *begin, const char *end)
{
    (void)begin, (void)end;
    return !p->instruction.operand_count;
}

static ALWAYS_INLINE bool plain_name(struct parser *p, const char *begin, const char *end)
{
    begin = skip_space(begin);
    struct name name = plain_split(p, begin, end - 1);
    plain_operand(p, OPERAND_NAME, begin, end - 1)->name = name;
    return name.stem;
}

static inline bool plain_decimal(struct parser *p, const char *begin, const char *end)
{
    begin = skip_space(begin);
    return plain_number(begin, end - 1, &plain_operand(p, OPERAND_INTEGER, begin, end - 1)->bits);
}

static inline bool plain_hex_float(struct parser *p, const char *begin, const char *end)
{
    struct span span = span_between(p, skip_space(begin), end - 1);
    *plain_operand(p, OPERAND_F32, begin, end) = float_literal(p, (struct lexeme){.span = span});
    return true;
}

static inline bool plain_address(struct parser *p, const char *begin, const char *end)
{
    begin = skip_space(begin);
    const char *close = end - 2, *plus = memchr(begin, '+', (size_t)(close - begin));
    struct operand *address = plain_operand(p, OPERAND_ADDRESS, begin, close + 1);
    address->flags = plus ? OPERAND_SUM : 0;
    address->name = plain_split(p, begin + 1, plus ? plus : close);
    return address->name.stem && (!plus || plain_number(plus + 1, close, &address->bits));
}

static inline bool plain_component(struct parser *p, const char *begin, const char *end)
{
    begin = skip_space(begin);
    struct operand *operand = plain_operand(p, OPERAND_NAME, begin, end - 1);
    operand->name = plain_split(p, begin, end - 3);
    operand->selector = plain_atom(p, end - 3, 2);
    return operand->name.stem;
}

static inline bool plain_pair(struct parser *p, const char *begin, const char *end)
{
    begin = skip_space(begin);
    const char *bar = memchr(begin, '|', (size_t)(end - begin));
    plain_operand(p, OPERAND_PAIR, begin, end - 1)->count = 2;
    return p->instruction.operand_count == 1 && plain_item(p, begin, bar) &&
           plain_item(p, bar + 1, end - 1);
}

static inline bool plain_open_vector(struct parser *p, const char *begin, const char *end)
{
    (void)begin;
    p->vector_begin = end - 1;
    p->vector_mark = p->operands.count;
    return true;
}

static inline bool plain_element(struct parser *p, const char *begin, const char *end)
{
    return plain_item(p, skip_space(begin), end - 1);
}

static inline bool plain_close_vector(struct parser *p, const char *begin, const char *end)
{
    if (!plain_element(p, begin, end - 1))
        return false;
    struct operand *vector = plain_operand(p, OPERAND_VECTOR, p->vector_begin, end - 1);
    vector->count = p->operands.count - p->vector_mark;
    return true;
}

static inline bool plain_end(struct parser *p, const char *end)
{
    const struct instruction *built = &p->instruction;
    if (built->operand_count > PLAIN_SLOTS)
        return false;
    arena_alloc(p->arena, built->operand_count * sizeof(struct operand));
    if (p->operands.count)
        plain_settle_items(p);
    struct span span = {p->statement_begin, (uint32_t)(end - p->text)};
    add_statement(p, STATEMENT_INSTRUCTION, span)->instruction = *built;
    p->instruction.guard = NULL;
    plain_skip(p, end);
    return true;
}

/* Not plain if a comma may follow, with the rest of an inlined location. */
static inline bool plain_loc(struct parser *p, const char *begin, const char *end)
{
    begin = skip_space(begin);
    char next = end[strspn(end, " \t\r\n\f")];
    if (next == ',' || next == '/' || next == '#' || next & 0x80)
        return false;
    for (const char *at = begin + strlen(".loc"); at < end - 1;) {
        const char *digits = skip_space(at);
        for (at = digits; *at > ' ';)
            at++;
        uint64_t number;
        if (!plain_number(digits, at, &number) || number > UINT32_MAX)
            return false;
        push_number(p, number);
    }
    add_directive(p, make_directive(p, DIRECTIVE_LOC, span_between(p, begin, end - 1)));
    plain_skip(p, end);
    return true;
}

#endif
