/* The sections whose members are directives: embedded sources and metadata. */
#include "parse/build.h"

struct directive *with_members(struct parser *p, int kind, struct span span,
                               struct directive *reversed)
{
    struct directive *section = make_directive(p, kind, span);
    section->members = NULL;
    while (reversed) {
        struct directive *next = reversed->next;
        reversed->next = section->members;
        section->members = reversed;
        reversed = next;
    }
    return section;
}

/* ptxas looks for other bytes before it knows of raw text, skipping what looks like a comment. */
static void check_ascii(struct parser *p, struct span span)
{
    const char *end = p->text + span.end;
    for (const char *at = p->text + span.begin; at && at < end; at = at ? at + 1 : NULL) {
        if (*at & 0x80) {
            uint32_t offset = (uint32_t)(at - p->text);
            fault(p, RULE_BAD_CHARACTER, (struct span){offset, offset + 1},
                  "an embedded source must be ASCII; other text is allowed only in comments");
            return;
        }
        if (at[0] == '/' && at[1] == '/')
            at = strchr(at, '\n');
        else if (at[0] == '/' && at[1] == '*' &&
                 (at = memmem(at + 2, (size_t)(end - at - 2), "*/", 2)))
            at++;
    }
}

void push_raw_text(struct parser *p, struct lexeme raw)
{
    struct span keyword = {raw.span.begin, raw.span.begin + (uint32_t)strlen(".source_begin")};
    char next = p->text[keyword.end + strspn(p->text + keyword.end, " \t")];
    bool is_closed = raw.code;
    if (next == '\r')
        add_help(p->unit,
                 fault(p, RULE_SYNTAX, keyword, "ptxas takes no CR at the end of this line"),
                 "save the file with LF line ends");
    else if (next != '\n')
        fault(p, RULE_SYNTAX, keyword, "nothing may follow .source_begin on its line");
    else if (!is_closed)
        add_help(p->unit, fault(p, RULE_TRUNCATED, keyword, "this text has no .source_end"),
                 "that word needs a line of its own, after at least one line of text");
    else
        check_ascii(p, raw.span);
    push_text(p, raw.span);
}

/* A value becomes one word, in the spelling that normalize prints. */
static void push_value(struct parser *p, struct span span, const char *text)
{
    struct name name = {intern(&p->unit->names, text, strlen(text)), NO_INDEX};
    *VECTOR_PUSH(p->unit->job, p->words) = (struct word){name, span};
}

void push_metadata_number(struct parser *p, struct lexeme type, struct lexeme number)
{
    push_value(
        p, span_of(type, number),
        arena_printf(p->arena, "%s %u", type_name((enum type)type.code), small_integer(p, number)));
}

void push_metadata_index(struct parser *p, struct lexeme keyword, struct lexeme index)
{
    uint32_t value = small_integer(p, index);
    push_number(p, value);
    push_value(p, span_of(keyword, index), arena_printf(p->arena, ".metadata_index %u", value));
}

void push_metadata_label(struct parser *p, struct lexeme keyword, struct lexeme string)
{
    push_string(p, string);
    const char *label = name_text(&p->unit->names, p->words.items[--p->words.count].name);
    push_value(p, span_of(keyword, string), arena_printf(p->arena, ".metadata_label %s", label));
}
