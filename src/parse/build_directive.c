#include "base/text.h"
#include "parse/build.h"

#include <strings.h>

void push_number(struct parser *p, uint64_t number)
{
    *VECTOR_PUSH(p->unit->job, p->numbers) = number;
}

void push_name(struct parser *p, struct lexeme name)
{
    struct word word = {name_of(p, name.span), name.span};
    *VECTOR_PUSH(p->unit->job, p->words) = word;
}

void push_text(struct parser *p, struct span span)
{
    uint32_t atom = intern(&p->unit->names, p->text + span.begin, span.end - span.begin);
    *VECTOR_PUSH(p->unit->job, p->words) = (struct word){{atom, NO_INDEX}, span};
}

void push_string(struct parser *p, struct lexeme string)
{
    for (uint32_t at = string.span.begin; at < string.span.end && !p->faulty; at++)
        if (p->text[at] & 0x80)
            fault(p, RULE_BAD_CHARACTER, (struct span){at, at + 1},
                  "a string must be ASCII; other text is allowed only in comments");
    push_text(p, string.span);
}

void push_language(struct parser *p, struct lexeme string)
{
    const char *text = p->text + string.span.begin + 1;
    size_t length = string.span.end - string.span.begin - 2;
    for (uint64_t code = 0; code < LANGUAGE_COUNT; code++) {
        const char *name = language_name(code);
        if (name && strlen(name) == length && !strncasecmp(name, text, length)) {
            push_number(p, code);
            return;
        }
    }
    push_number(p, 0);
    add_help(p->unit,
             fault(p, RULE_SYNTAX, string.span, "unknown language %s", quoted(p, string.span)),
             "write one such as \"ptx\", \"nvvm\" or \"cuda c++\", or \"unknown\" for any other");
}

void push_target_range(struct parser *p, struct lexeme name, struct lexeme count)
{
    uint32_t members = small_integer(p, count);
    if (p->faulty)
        return;
    p->expanded_bytes += members * (uint64_t)(name.span.end - name.span.begin + sizeof "999999");
    if (p->expanded_bytes > MAX_EXPANDED_BYTES)
        unit_refuse(p->unit, name.span.begin, "the length of the targets that NAME<N> stands for",
                    MAX_EXPANDED_BYTES);
    struct operand member = name_operand(p, name);
    if (member.name.index == NO_INDEX && p->text[name.span.end - 1] > '9') {
        for (member.name.index = 0; member.name.index < members; member.name.index++)
            push_operand(p, member);
        return;
    }
    for (uint32_t i = 0; i < members; i++) {
        p->spelling.length = 0;
        buffer_append(&p->spelling, p->text + name.span.begin, name.span.end - name.span.begin);
        buffer_decimal(&p->spelling, i);
        member.name = name_from_text(&p->unit->names, p->spelling.text, p->spelling.length);
        push_operand(p, member);
    }
}

struct directive *make_directive(struct parser *p, int kind, struct span span)
{
    struct directive *directive = arena_alloc(p->arena, sizeof *directive);
    *directive = (struct directive){.kind = (enum directive_kind)kind,
                                    .span = span,
                                    .number_count = p->numbers.count,
                                    .word_count = p->words.count};
    directive->numbers =
        arena_copy(p->arena, p->numbers.items, p->numbers.count * sizeof *p->numbers.items);
    directive->words =
        arena_copy(p->arena, p->words.items, p->words.count * sizeof *p->words.items);
    p->numbers.count = p->words.count = 0;
    return directive;
}

/* Pushes a run of digits, held at a size that no version has, and says whether there was one. */
static bool push_digits(struct parser *p, const char **at)
{
    enum { HUGE_PART = 1000000 };
    const char *start = *at;
    uint64_t value = 0;
    for (; is_digit(**at); ++*at)
        value = value < HUGE_PART ? 10 * value + (uint64_t)(**at - '0') : value;
    push_number(p, value);
    return *at > start;
}

struct directive *version_directive(struct parser *p, struct lexeme keyword, struct lexeme number)
{
    const char *at = p->text + number.span.begin;
    bool is_sound = push_digits(p, &at) && *at == '.';
    at++;
    is_sound = push_digits(p, &at) && is_sound && at == p->text + number.span.end;
    if (!is_sound)
        fault(p, RULE_SYNTAX, number.span, "expected a version such as 8.0, found %s",
              quoted(p, number.span));
    if (keyword.span.end + strspn(p->text + keyword.span.end, " \t") != number.span.begin &&
        !p->saw_wide_space)
        fault(p, RULE_SYNTAX, number.span,
              "only spaces may come between .version and its number, on one line");
    return make_directive(p, DIRECTIVE_VERSION, span_of(keyword, number));
}

struct directive *location_directive(struct parser *p, int kind, struct span span)
{
    if (kind == DIRECTIVE_LOC_INTERMEDIATE && p->words.count)
        fault(p, RULE_SYNTAX, span, ".loc_intermediate takes only a file, a line and a column");
    return make_directive(p, kind, span);
}

struct directive *section_directive(struct parser *p, struct span span, struct lexeme name)
{
    struct directive *directive = make_directive(p, DIRECTIVE_SECTION, span);
    directive->label = (struct word){name_of(p, name.span), name.span};
    directive->data = data_finish(&p->data, p->arena);
    return directive;
}

struct directive *dwarf_directive(struct parser *p, struct lexeme line)
{
    uint32_t rest = line.span.begin + (uint32_t)strlen("@@DWARF");
    rest += (uint32_t)strspn(p->text + rest, " \t");
    push_text(p, (struct span){rest, line.span.end});
    return make_directive(p, DIRECTIVE_DWARF, line.span);
}

/* The label was read as a statement of its own, so that labels need no look-ahead. */
static void take_label(struct parser *p, struct directive *directive)
{
    const struct statement *last =
        p->statements.count ? &p->statements.items[p->statements.count - 1] : NULL;
    if (!last || last->kind != STATEMENT_LABEL) {
        const char *name = directive_name(directive->kind);
        add_help(p->unit, fault(p, RULE_SYNTAX, directive->span, "%s needs a label", name),
                 "instructions refer to it by that label: write 'NAME: %s ...'", name);
        return;
    }
    uint32_t begin = last->span.begin, end = begin + 1;
    while (!strchr(" \t\r\n\f:/#", p->text[end]))
        end++;
    directive->label = (struct word){last->label.name, {begin, end}};
    directive->span.begin = begin;
    p->statements.count--;
}

struct directive *targets_directive(struct parser *p, int kind, struct span span)
{
    struct directive *directive = make_directive(p, kind, span);
    struct operand all = group_operand(p, OPERAND_LIST, 0, span);
    directive->operands = all.items;
    directive->operand_count = all.count;
    take_label(p, directive);
    return directive;
}

void begin_callprototype(struct parser *p, struct lexeme keyword)
{
    p->callprototype = make_directive(p, DIRECTIVE_CALLPROTOTYPE, keyword.span);
    p->callprototype->prototype = ARENA_NEW(p->arena, struct prototype);
    p->header = NULL;
    begin_prototype(p, p->callprototype->prototype);
}

struct directive *end_callprototype(struct parser *p, struct lexeme semicolon)
{
    p->callprototype->span.end = semicolon.span.end;
    take_label(p, p->callprototype);
    return p->callprototype;
}
