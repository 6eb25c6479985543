#include "api/doubt.h"

#include "parse/tokens.h"

static bool is_certain(const struct diagnostic *diagnostic)
{
    return diagnostic->fix.replacement && diagnostic->fix.certainty == FIX_CERTAIN;
}

static bool is_rejection(const struct diagnostic *diagnostic)
{
    return rule_info(diagnostic->rule)->level <= LEVEL_OPTIONAL_ERROR;
}

static struct token next_word(struct token_stream *stream)
{
    struct token token;
    do
        token = token_stream_next(stream);
    while (token.kind == TOKEN_COMMENT || token.kind == TOKEN_LINE ||
           (token.kind == TOKEN_PUNCTUATION && stream->scanner.text[token.span.begin] == ';'));
    return token;
}

static bool takes_word(struct token_stream *stream, const char *word)
{
    struct span span = next_word(stream).span;
    return span.end - span.begin == strlen(word) &&
           !memcmp(stream->scanner.text + span.begin, word, strlen(word));
}

/* Other assemblers have a .version too, but none follows it with a number and .target. */
static bool starts_as_module(const struct source *source)
{
    struct token_stream stream;
    token_stream_open(&stream, source);
    bool does = takes_word(&stream, ".version") && next_word(&stream).kind == TOKEN_NUMBER &&
                takes_word(&stream, ".target");
    token_stream_close(&stream);
    return does;
}

struct evidence {
    struct map wrong_lines;   /* with an error that has no certain fix */
    struct map missing_names; /* by atom */
    bool lacks_brace;         /* so that it is unclear where a function ends */
};

static uint32_t atom_of(struct unit *unit, struct span span)
{
    return intern(&unit->names, unit->source.text + span.begin, span.end - span.begin);
}

static struct evidence gather_evidence(struct unit *unit)
{
    struct evidence evidence = {.wrong_lines.job = unit->job, .missing_names.job = unit->job};
    for (uint32_t i = 0; i < unit->diagnostics.shown.count; i++) {
        const struct diagnostic *diagnostic = unit->diagnostics.shown.items[i];
        uint32_t line = source_position(&unit->source, diagnostic->span.begin).line;
        if (is_rejection(diagnostic) && !is_certain(diagnostic))
            *map_slot(&evidence.wrong_lines, line) = 1;
        evidence.lacks_brace |= diagnostic->rule == RULE_TRUNCATED ||
                                (diagnostic->rule == RULE_SYNTAX && diagnostic->fix.replacement &&
                                 strpbrk(diagnostic->fix.replacement, "{}"));
        if (diagnostic->rule == RULE_UNDECLARED_NAME)
            *map_slot(&evidence.missing_names, atom_of(unit, diagnostic->span)) = 1;
    }
    return evidence;
}

/* "exit" is an instruction that lacks its ';', unless a branch looks for the label "exit:". */
static bool follows_missing_name(struct unit *unit, const struct evidence *evidence, uint32_t end)
{
    const char *text = unit->source.text;
    uint32_t begin = end;
    while (begin && text[begin - 1] >= 'a' && text[begin - 1] <= 'z')
        begin--;
    return begin < end &&
           map_get(&evidence->missing_names, atom_of(unit, (struct span){begin, end}));
}

static bool is_doubtful(struct unit *unit, const struct evidence *evidence,
                        const struct diagnostic *diagnostic)
{
    const struct fix *fix = &diagnostic->fix;
    uint32_t line = source_position(&unit->source, fix->span.begin).line;
    return !is_rejection(diagnostic) || evidence->lacks_brace ||
           map_get(&evidence->wrong_lines, line) || strchr(fix->replacement, '\n') ||
           source_position(&unit->source, fix->span.end).line != line ||
           follows_missing_name(unit, evidence, fix->span.begin);
}

void doubt_fixes(struct unit *unit, bool has_asm)
{
    if (!unit->diagnostics.shown.count)
        return;
    bool is_recognized = has_asm || starts_as_module(&unit->source);
    struct evidence evidence = gather_evidence(unit);
    for (uint32_t i = 0; i < unit->diagnostics.shown.count; i++) {
        struct diagnostic *diagnostic = unit->diagnostics.shown.items[i];
        if (is_certain(diagnostic) && (!is_recognized || is_doubtful(unit, &evidence, diagnostic)))
            diagnostic->fix.certainty = FIX_GUESS;
    }
}
