#include "emit/format/printer.h"

#include "base/text.h"

/* Deeper nesting is not indented further, which keeps the output linear in the input. */
enum { DEEPEST_LEVEL = 12 };

void printer_open(struct printer *printer, struct unit *unit, struct buffer *out)
{
    *printer =
        (struct printer){.unit = unit,
                         .text = unit->source.text,
                         .out = out,
                         .position = text_start(&unit->source),
                         .has_ignores = has_line_ignores(&unit->diagnostics.ignores, &unit->source),
                         .line_start = out->length};
    token_stream_open(&printer->stream, &unit->source);
}

void start_line(struct printer *printer, unsigned level, enum blank blank)
{
    printer->wants_line = true;
    printer->blank = blank;
    printer->level = printer->comment_level = level;
    printer->wrap_level = level + 1;
    printer->closes = false;
    printer->brackets = 0;
}

void start_closing_line(struct printer *printer, unsigned level)
{
    start_line(printer, level, BLANK_AS_WRITTEN);
    printer->comment_level = level + 1;
    printer->closes = true;
}

static size_t indent_of(unsigned level)
{
    return (size_t)INDENT_WIDTH * (level < DEEPEST_LEVEL ? level : DEEPEST_LEVEL);
}

static void new_line(struct printer *printer, unsigned level, bool after_blank)
{
    struct buffer *out = printer->out;
    char *at = buffer_reserve(out, 2 + INDENT_WIDTH * DEEPEST_LEVEL);
    if (out->length > printer->line_start) {
        at[0] = at[1] = '\n';
        out->length += 1u + after_blank;
    }
    printer->line_start = out->length;
    memset(out->text + out->length, ' ', INDENT_WIDTH * DEEPEST_LEVEL);
    out->length += indent_of(level);
    printer->last_comma = printer->last_outer_comma = 0;
    printer->must_end = false;
}

static bool takes_blank(const struct printer *printer, unsigned newlines)
{
    return printer->blank == BLANK_ALWAYS || (printer->blank == BLANK_AS_WRITTEN && newlines > 1);
}

static unsigned newlines_before(const struct printer *printer, uint32_t offset)
{
    unsigned count = 0;
    for (uint32_t at = printer->position; at < offset; at++)
        count += printer->text[at] == '\n';
    return count;
}

/* Copies a comment with no space at the ends of its lines, and so with no CR. */
static void copy_trimmed(struct buffer *out, const char *text, const char *end)
{
    while (text < end) {
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        const char *stop = newline ? newline : end;
        while (stop > text && (stop[-1] == ' ' || stop[-1] == '\t' || stop[-1] == '\r'))
            stop--;
        buffer_append(out, text, (size_t)(stop - text));
        if (newline)
            buffer_putc(out, '\n');
        text = newline ? newline + 1 : end;
    }
}

/* GCC's linker and offload tools look for their comments at the start of a line. */
static bool keeps_first_column(const char *text)
{
    return *text == '#' || !strncmp(text, "//:", 3) || !strncmp(text, "// BEGIN ", 9) ||
           !strncmp(text, "// END ", 7);
}

static void print_comment(struct printer *printer, struct token comment)
{
    const char *text = printer->text + comment.span.begin;
    unsigned newlines = newlines_before(printer, comment.span.begin);
    if (newlines || *text == '#' || printer->out->length == printer->line_start) {
        unsigned level = printer->wants_line ? printer->comment_level : printer->wrap_level;
        new_line(printer, keeps_first_column(text) ? 0 : level,
                 printer->wants_line && takes_blank(printer, newlines));
        printer->blank = BLANK_AS_WRITTEN;
        printer->after_own_comment = true;
    } else {
        buffer_putc(printer->out, ' ');
    }
    copy_trimmed(printer->out, text, printer->text + comment.span.end);
    printer->last_comma = printer->last_outer_comma = 0;
    printer->must_end = strncmp(text, "/*", 2) != 0;
    printer->after_comment = true;
    printer->position = comment.span.end;
}

static bool is_comment(const struct printer *printer, struct token token)
{
    return token.kind == TOKEN_COMMENT || printer->text[token.span.begin] == '#';
}

/* The token after the comments, which it prints. */
static struct token print_comments(struct printer *printer)
{
    token_stream_seek(&printer->stream, printer->position);
    struct token token = token_stream_next(&printer->stream);
    for (; is_comment(printer, token); token = token_stream_next(&printer->stream))
        print_comment(printer, token);
    return token;
}

void printer_close(struct printer *printer)
{
    print_comments(printer);
    new_line(printer, 0, false);
    token_stream_close(&printer->stream);
}

struct token peek_token(struct printer *printer)
{
    token_stream_seek(&printer->stream, printer->position);
    struct token token = token_stream_next(&printer->stream);
    while (is_comment(printer, token))
        token = token_stream_next(&printer->stream);
    return token;
}

static char punctuation_of(const struct printer *printer, struct token token)
{
    if (token.kind != TOKEN_PUNCTUATION)
        return '\0';
    return printer->text[token.span.begin];
}

static bool is_one_of(char punctuation, const char *set)
{
    return punctuation && strchr(set, punctuation);
}

/* Operators between constants get spaces. One after a name does not: table+4, %p|%q, %r<8>. */
static bool is_spaced_operator(const struct printer *printer, struct token token)
{
    char mark = punctuation_of(printer, token);
    if (!is_one_of(mark, "+-*/%&|^<>=!?:") || printer->in_range)
        return false;
    return mark == '=' || printer->previous.kind == TOKEN_NUMBER ||
           punctuation_of(printer, printer->previous) == ')';
}

static bool needs_space(const struct printer *printer, struct token token)
{
    struct token previous = printer->previous;
    char before = punctuation_of(printer, previous), mark = punctuation_of(printer, token);
    struct span mnemonic = printer->mnemonic;
    if (is_one_of(mark, ",;)]}"))
        return false;
    if (token.span.begin > mnemonic.begin && token.span.begin < mnemonic.end)
        return token.span.begin > previous.span.end; /* "mul .lo" is not "mul.lo" */
    if (previous.span.end == mnemonic.end || printer->after_spaced_operator ||
        is_spaced_operator(printer, token) || before == ',' || before == ':')
        return true;
    if (is_one_of(before, "([{@!~+-|<"))
        return false;
    if (token.kind == TOKEN_DOTTED)
        return mnemonic.begin == mnemonic.end;
    if (mark == '(') {
        const char *word = printer->text + previous.span.begin;
        return before || !strncmp(word, ".func", 5) || !strncmp(word, ".callprototype", 14);
    }
    if (previous.kind == TOKEN_DOTTED && mnemonic.begin == mnemonic.end && mark == '-')
        return true;
    return !mark || is_one_of(mark, "{_");
}

/* Turns a space after a comma into a line end, outside brackets if it can. */
static void wrap(struct printer *printer)
{
    struct buffer *out = printer->out;
    while (out->length - printer->line_start > LINE_WIDTH && printer->last_comma) {
        size_t space = printer->last_outer_comma ? printer->last_outer_comma : printer->last_comma;
        size_t indent = indent_of(printer->wrap_level);
        buffer_reserve(out, indent);
        memmove(out->text + space + 1 + indent, out->text + space + 1, out->length - space - 1);
        out->text[space] = '\n';
        memset(out->text + space + 1, ' ', indent);
        out->length += indent;
        printer->line_start = space + 1;
        printer->last_comma = printer->last_comma > space ? printer->last_comma + indent : 0;
        printer->last_outer_comma = 0;
    }
}

static void print_space_after_comma(struct printer *printer)
{
    printer->last_comma = printer->out->length;
    if (!printer->brackets)
        printer->last_outer_comma = printer->last_comma;
    buffer_putc(printer->out, ' ');
}

static bool is_ignoring(const struct printer *printer, uint32_t offset)
{
    return is_line_ignoring(&printer->unit->diagnostics.ignores, &printer->unit->source, offset);
}

/* An ignore comment is about a line, so that line must keep just the tokens that it has. True if
 * the token continues such a line. */
static bool keep_ignoring_line(struct printer *printer, struct token token)
{
    uint32_t gap = printer->previous.span.end;
    if (!gap || !(is_ignoring(printer, gap - 1) || is_ignoring(printer, token.span.begin)))
        return false;
    if (memchr(printer->text + gap, '\n', token.span.begin - gap)) {
        printer->must_end |= !printer->after_own_comment;
        return false;
    }
    if (!is_one_of(punctuation_of(printer, token), ",;)]") &&
        (printer->wants_line || printer->after_comment || needs_space(printer, token)))
        buffer_putc(printer->out, ' ');
    return true;
}

static void separate(struct printer *printer, struct token token)
{
    if (printer->has_ignores && keep_ignoring_line(printer, token))
        return;
    bool may_break = printer->wants_line || printer->after_comment;
    unsigned newlines = may_break ? newlines_before(printer, token.span.begin) : 0;
    bool shares_comment_line = printer->after_own_comment && !newlines && !printer->closes;
    if (printer->wants_line && !shares_comment_line) {
        new_line(printer, printer->level, !printer->closes && takes_blank(printer, newlines));
    } else if (printer->must_end || (printer->after_own_comment && newlines)) {
        new_line(printer, printer->wrap_level, false);
    } else if (printer->after_comment ? !is_one_of(punctuation_of(printer, token), ",;)]}")
                                      : needs_space(printer, token)) {
        if (punctuation_of(printer, printer->previous) == ',' && !printer->after_comment)
            print_space_after_comma(printer);
        else
            buffer_putc(printer->out, ' ');
    }
}

void print_token(struct printer *printer)
{
    struct token token = print_comments(printer);
    separate(printer, token);
    const char *text = printer->text + token.span.begin;
    if (token.kind == TOKEN_LINE)
        copy_trimmed(printer->out, text, printer->text + token.span.end);
    else
        buffer_append(printer->out, text, token.span.end - token.span.begin);
    wrap(printer);

    char mark = punctuation_of(printer, token);
    printer->brackets += is_one_of(mark, "([{");
    printer->brackets -= is_one_of(mark, ")]}") && printer->brackets;
    printer->after_spaced_operator = !printer->wants_line && is_spaced_operator(printer, token);
    if (mark)
        printer->in_range = mark == '<' && printer->previous.kind == TOKEN_NAME;
    printer->wants_line = printer->closes = false;
    printer->after_comment = printer->after_own_comment = false;
    printer->previous = token;
    printer->position = token.span.end;
}

void print_numbers(struct printer *printer)
{
    if (punctuation_of(printer, printer->previous) != ',' || printer->has_ignores)
        return;
    struct buffer *out = printer->out;
    for (struct span number; number_before_comma(printer->text, printer->position, &number);) {
        print_space_after_comma(printer);
        buffer_append(out, printer->text + number.begin, number.end - number.begin);
        wrap(printer);
        buffer_putc(out, ',');
        wrap(printer);
        printer->position = number.end + 1;
        printer->previous.span = (struct span){number.end, number.end + 1};
    }
}

void print_through(struct printer *printer, uint32_t end)
{
    while (printer->position < end)
        print_token(printer);
}

/* Copies text with a space after each comma and no other. Null at anything for which
 * print_token() would do more than that. It may write twice the text's length. */
static char *squeeze(char *out, const char *text, const char *end)
{
    bool after_number = false, in_word = false;
    for (; text < end; text++) {
        char byte = *text;
        if ((byte >= 'a' && byte <= 'z') || is_digit(byte) || (byte >= 'A' && byte <= 'Z') ||
            byte == '_' || byte == '$' || byte == '.' || (byte == '%' && !after_number)) {
            if (!in_word)
                after_number = (byte >= '.' && byte <= '9') || byte == 'W';
            in_word = true;
            *out++ = byte;
            continue;
        }
        in_word = false;
        if (byte == ',') {
            *out++ = ',';
            *out++ = ' ';
            after_number = false;
        } else if (byte > ' ') {
            if (!strchr(after_number ? "]};" : "[]{};+-|!@", byte))
                return NULL;
            *out++ = byte;
        }
    }
    return out;
}

/* Most instructions have no comment or expression and fit their line, and need no tokens. */
static bool print_plain(struct printer *printer, const struct statement *statement)
{
    const struct instruction *instruction = &statement->instruction;
    const struct atom *mnemonic = atom_at(&printer->unit->names, instruction->mnemonic);
    struct span span = statement->span, middle = instruction->mnemonic_span;
    const char *text = printer->text;
    if (span.end - span.begin > 2 * LINE_WIDTH || mnemonic->length != middle.end - middle.begin)
        return false;
    unsigned newlines = 0;
    for (uint32_t at = printer->position; at < span.begin; at++) {
        if (text[at] > ' ')
            return false;
        newlines += text[at] == '\n';
    }

    char line[4 * LINE_WIDTH + 2], *end = squeeze(line, text + span.begin, text + middle.begin);
    if (!end)
        return false;
    if (instruction->guard)
        *end++ = ' ';
    end = (char *)memcpy(end, mnemonic->text, mnemonic->length) + mnemonic->length;
    if (instruction->operand_count)
        *end++ = ' ';
    end = squeeze(end, text + middle.end, text + span.end);
    if (!end || indent_of(printer->level) + (size_t)(end - line) > LINE_WIDTH)
        return false;

    new_line(printer, printer->level, takes_blank(printer, newlines));
    buffer_append(printer->out, line, (size_t)(end - line));
    printer->previous = (struct token){TOKEN_PUNCTUATION, {span.end - 1, span.end}};
    printer->position = span.end;
    return true;
}

void print_instruction(struct printer *printer, const struct statement *statement)
{
    if (!printer->has_ignores && print_plain(printer, statement))
        return;
    printer->mnemonic = statement->instruction.mnemonic_span;
    print_through(printer, statement->span.end);
    printer->mnemonic = (struct span){0, 0};
}
