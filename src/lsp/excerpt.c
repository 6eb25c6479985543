#include "lsp/excerpt.h"

#include "inline/inline.h"
#include "parse/tokens.h"

#include <stdlib.h>

/* The longest statements, those of wgmma, take about 2 KiB. */
enum { BYTES_BEFORE = 4096, BYTES_AFTER = 256, HEADER_BYTES = 1 << 16 };

static void cut_part(const struct buffer *text, uint32_t offset, struct excerpt *excerpt)
{
    uint32_t begin = offset > BYTES_BEFORE ? offset - BYTES_BEFORE : 0;
    const char *line_end = begin ? memchr(text->text + begin, '\n', offset - begin) : NULL;
    if (line_end)
        begin = (uint32_t)(line_end + 1 - text->text);
    size_t end = text->length - offset > BYTES_AFTER ? offset + BYTES_AFTER : text->length;
    source_copy(&excerpt->source, text->text + begin, end - begin);
    excerpt->start = begin;
    excerpt->offset = offset - begin;
}

static bool find_string(const struct buffer *text, uint32_t offset, enum language language,
                        struct excerpt *excerpt)
{
    static const struct rule_settings quiet = {.no_warnings = true};
    struct unit *host = unit_new(excerpt->source.job, "document", &quiet);
    source_copy(&host->source, text->text, text->length);
    struct embedded_ptx found;
    if (!find_embedded_ptx(host, language, offset, &found))
        return false;
    source_copy(&excerpt->source, found.text->bytes.text, found.text->bytes.length);
    excerpt->string = found.text;
    excerpt->offset = found.offset;
    return true;
}

bool find_excerpt(struct job *job, const struct buffer *text, uint32_t offset,
                  enum language language, struct excerpt *excerpt)
{
    *excerpt = (struct excerpt){.source = {.job = job}};
    if (language != LANGUAGE_PTX)
        return find_string(text, offset, language, excerpt);
    cut_part(text, offset, excerpt);
    return true;
}

struct span document_span(const struct excerpt *excerpt, struct span span)
{
    if (excerpt->string)
        return original_span(excerpt->string, span);
    return (struct span){excerpt->start + span.begin, excerpt->start + span.end};
}

static bool spells(const char *text, struct token token, const char *word)
{
    return token.span.end - token.span.begin == strlen(word) &&
           !memcmp(text + token.span.begin, word, strlen(word));
}

static struct token next_code(struct token_stream *stream)
{
    struct token token = token_stream_next(stream);
    while (token.kind == TOKEN_COMMENT || token.kind == TOKEN_LINE || token.kind == TOKEN_INVALID)
        token = token_stream_next(stream);
    return token;
}

static void read_header(struct token_stream *stream, const char *text, struct platform *platform)
{
    struct token token = next_code(stream);
    if (spells(text, token, ".version")) {
        const char *number = text + next_code(stream).span.begin;
        if (number[0] >= '1' && number[0] <= '9' && number[1] == '.')
            platform->version =
                10 * (unsigned)(number[0] - '0') + (unsigned)strtoul(number + 2, NULL, 10);
        token = next_code(stream);
    }
    if (spells(text, token, ".target")) {
        struct span name = next_code(stream).span;
        platform->target = target_find(text + name.begin, name.end - name.begin);
    }
}

struct audience find_audience(struct job *job, const char *text, size_t length,
                              const struct check_options *options)
{
    struct audience audience = {.platform = {.dialect = options->dialect}};
    struct source start = {.job = job};
    source_copy(&start, text, length < HEADER_BYTES ? length : HEADER_BYTES);
    struct token_stream stream;
    token_stream_open(&stream, &start);
    read_header(&stream, start.text, &audience.platform);
    token_stream_close(&stream);
    if (audience.platform.target)
        audience.targets = target_bit(audience.platform.target);
    else if (options->arch)
        audience.targets = target_bit(options->arch) | options->other_archs;
    return audience;
}
