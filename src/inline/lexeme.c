#include "inline/lexeme.h"

#include <stdlib.h>

void add_lexeme(struct lexemes *lexemes, enum lexeme_kind kind, struct span span)
{
    const char *text = lexemes->unit->source.text + span.begin;
    uint32_t count = lexemes->all.count;
    bool follows_space = count && lexemes->all.items[count - 1].span.end != span.begin;
    *VECTOR_PUSH(lexemes->unit->job, lexemes->all) =
        (struct lexeme){.text = text,
                        .length = span.end - span.begin,
                        .span = span,
                        .kind = kind,
                        .mark = (char)(kind == LEXEME_MARK ? *text : 0),
                        .follows_space = follows_space};
}

void add_margin(struct lexemes *lexemes, uint32_t offset)
{
    for (int i = 0; i < LEXEME_MARGIN; i++)
        add_lexeme(lexemes, LEXEME_EDGE, (struct span){offset, offset});
}

static bool is_word_byte(char byte)
{
    return is_letter(byte) || is_digit(byte) || byte == '_' || byte & 0x80;
}

uint32_t add_plain_lexeme(struct lexemes *lexemes, uint32_t at)
{
    const char *text = lexemes->unit->source.text;
    uint32_t end = at + 1;
    enum lexeme_kind kind = is_digit(text[at])       ? LEXEME_NUMBER
                            : is_word_byte(text[at]) ? LEXEME_WORD
                                                     : LEXEME_MARK;
    while (kind != LEXEME_MARK && is_word_byte(text[end]))
        end++;
    add_lexeme(lexemes, kind, (struct span){at, end});
    return end;
}

bool is_listed(const char *text, size_t length, const char *list)
{
    while (*list) {
        const char *end = list + strcspn(list, " ");
        if ((size_t)(end - list) == length && !memcmp(list, text, length))
            return true;
        list = *end ? end + 1 : end;
    }
    return false;
}

bool is_word(const struct lexeme *lexeme, const char *list)
{
    return lexeme->kind == LEXEME_WORD && is_listed(lexeme->text, lexeme->length, list);
}

bool is_mark(const struct lexeme *lexeme, const char *marks)
{
    return lexeme->mark && strchr(marks, lexeme->mark);
}

const struct lexeme *find_closer(const struct lexeme *opener, const struct lexeme *end)
{
    uint32_t depth = 0;
    for (const struct lexeme *lexeme = opener; lexeme < end; lexeme++) {
        depth += is_mark(lexeme, "([");
        if (is_mark(lexeme, ")]") && !--depth)
            return lexeme;
    }
    return NULL;
}

/* A closer that fits neither of the two latest openers is a stray one. */
void pair_brackets(struct lexemes *lexemes)
{
    static const char openers[] = "([{", closers[] = ")]}";
    struct job *job = lexemes->unit->job;
    const struct lexeme *all = lexemes->all.items;
    VECTOR(uint32_t) open = {0};
    lexemes->closers = job_zalloc(job, lexemes->all.count, sizeof *lexemes->closers);
    for (uint32_t i = 0; i < lexemes->all.count; i++) {
        if (is_mark(&all[i], openers))
            *VECTOR_PUSH(job, open) = i;
        for (uint32_t back = 1; is_mark(&all[i], closers) && back <= 2 && back <= open.count;
             back++) {
            uint32_t opener = open.items[open.count - back];
            if (all[opener].mark == openers[strchr(closers, all[i].mark) - closers]) {
                lexemes->closers[opener] = i;
                open.count -= back;
                break;
            }
        }
    }
    job_free(job, open.items);
}

const struct lexeme *closer_of(const struct lexemes *lexemes, const struct lexeme *opener)
{
    uint32_t closer = lexemes->closers[opener - lexemes->all.items];
    return closer ? &lexemes->all.items[closer] : NULL;
}

const struct lexeme *step_over(const struct lexemes *lexemes, const struct lexeme *lexeme)
{
    const struct lexeme *closer = closer_of(lexemes, lexeme);
    return (closer ? closer : lexeme) + 1;
}

struct lexeme_range take_item(const struct lexemes *lexemes, struct lexeme_range *list)
{
    struct lexeme_range item = {list->begin, list->begin};
    while (item.end < list->end && item.end->mark != ',')
        item.end = step_over(lexemes, item.end);
    list->begin = item.end < list->end ? item.end + 1 : list->end;
    return item;
}

/* nvcc prints the bits of an unsigned value as signed, so one with its top bit set is left out. */
const char *decimal_of_literal(struct unit *unit, const struct lexeme *number)
{
    enum { MAX_DIGITS = 18 };
    if (!number || number->kind != LEXEME_NUMBER || number->length > MAX_DIGITS)
        return NULL;
    char *end;
    unsigned long long value = strtoull(number->text, &end, 0);
    if (end + strspn(end, "uUlL") != number->text + number->length || value > INT32_MAX)
        return NULL;
    return arena_printf(&unit->arena, "%llu", value);
}
