/* The proof that formatting lost nothing, made before a file is overwritten. */
#include "emit/format/format.h"
#include "parse/tokens.h"

/* The length of the space that ends a line here, or 0. */
static size_t trailing_space(const char *at, const char *end)
{
    size_t length = 0;
    while (at + length < end && (at[length] == ' ' || at[length] == '\t' || at[length] == '\r'))
        length++;
    return at + length == end || at[length] == '\n' ? length : 0;
}

/* Whether two comments differ at most in the space at the ends of their lines. */
static bool same_comment(const char *a, const char *a_end, const char *b, const char *b_end)
{
    for (;; a++, b++) {
        if (a == a_end || b == b_end || *a != *b) {
            a += trailing_space(a, a_end);
            b += trailing_space(b, b_end);
            if (a == a_end || b == b_end)
                return a == a_end && b == b_end;
            if (*a != *b)
                return false;
        }
    }
}

static bool same_token(const char *a_text, struct token a, const char *b_text, struct token b)
{
    uint32_t length = a.span.end - a.span.begin;
    if (a.kind != b.kind)
        return false;
    if (a.kind == TOKEN_COMMENT || a.kind == TOKEN_LINE)
        return same_comment(a_text + a.span.begin, a_text + a.span.end, b_text + b.span.begin,
                            b_text + b.span.end);
    return length == b.span.end - b.span.begin &&
           !memcmp(a_text + a.span.begin, b_text + b.span.begin, length);
}

bool same_tokens(struct unit *unit, const char *text, size_t length)
{
    struct source other = {.job = unit->job};
    source_copy(&other, text, length);
    struct token_stream before, after;
    token_stream_open(&before, &unit->source);
    token_stream_open(&after, &other);
    struct token token;
    bool same;
    do {
        token = token_stream_next(&before);
        same = same_token(unit->source.text, token, other.text, token_stream_next(&after));
    } while (same && token.kind != TOKEN_END);
    token_stream_close(&before);
    token_stream_close(&after);
    job_free(unit->job, other.text);
    return same;
}
