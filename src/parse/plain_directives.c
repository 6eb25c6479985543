#include "parse/plain_directives.h"

#include "base/text.h"
#include "parse/plain_words.h"

/* Not plain if a comma may follow, with the rest of an inlined location. */
const char *read_plain_loc(struct parser *p, const char *begin)
{
    if (!starts_with(begin, ".loc"))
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

static const char *read_variable(struct parser *p, const char *begin)
{
    struct name name;
    const char *at = read_plain_name(p, begin, &name);
    if (!at)
        return NULL;
    add_variable(p, (struct lexeme){.span = span_between(p, begin, at)});
    if (*at != '<')
        return at;
    uint64_t count;
    const char *close = read_natural(at + 1, &count);
    if (!close || *close != '>' || count > UINT32_MAX)
        return NULL;
    set_range(p, (struct lexeme){.span = span_between(p, at + 1, close)});
    return close + 1;
}

const char *read_plain_registers(struct parser *p, const char *begin)
{
    if (!starts_with(begin, ".reg"))
        return NULL;
    const char *dot = skip_space(begin + strlen(".reg"));
    if (*dot != '.')
        return NULL;
    const char *at = end_of_run(dot + 1, followers_in);
    struct lexeme type = {.span = span_between(p, dot, at)};
    if (!is_space(*at) || classify_dotted(dot, at, &type.code) != T_TYPE)
        return NULL;
    begin_declaration(p);
    p->declaration->span = span_between(p, begin, at);
    p->declaration->space = SPACE_reg;
    set_type(p, type, type);
    do
        at = read_variable(p, skip_space(at + 1));
    while (at && *at == ',');
    if (!at || *at != ';')
        return NULL;
    add_declaration(p, (uint32_t)(at + 1 - p->text));
    return at + 1;
}
