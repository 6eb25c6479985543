#include "isa/compiler/tokens.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail(const struct token *token, const char *format, ...)
{
    fprintf(stderr, "%s:%u: error: at '%s': ", token->path, token->line, token->text);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

static const char *skip_word(const char *at, bool with_colons)
{
    for (;;) {
        bool is_ratio = with_colons && at[0] == ':' && isdigit((unsigned char)at[1]); /* .sp::2:4 */
        if (isalnum((unsigned char)*at) || *at == '_' || is_ratio)
            at++;
        else if (with_colons && at[0] == ':' && at[1] == ':')
            at += 2;
        else
            return at;
    }
}

static const char *scan_number(const char *at, struct token *token)
{
    char *end;
    token->number = strtoll(at, &end, 0);
    if (end[0] == '.' && isdigit((unsigned char)end[1])) {
        token->number = 10 * token->number + (end[1] - '0');
        end += 2;
    } else if (*end == 'a' || *end == 'f') {
        token->suffix = *end++;
    }
    return end;
}

static const char *scan_token(struct tokens *tokens, const char *at, struct token *token)
{
    const char *end = at + 1;
    token->kind = TOKEN_SYMBOL;
    if (*at == '"') {
        token->kind = TOKEN_STRING;
        end += strcspn(end, "\"\n");
        token->text = arena_string(&tokens->arena, at + 1, (size_t)(end - at - 1));
        if (*end != '"')
            fail(token, "the string does not end on its line");
        return end + 1;
    }
    if (isdigit((unsigned char)*at)) {
        token->kind = TOKEN_NUMBER;
        end = scan_number(at, token);
    } else if (isalpha((unsigned char)*at)) {
        token->kind = TOKEN_NAME;
        end = skip_word(at, false);
    } else if ((at[0] == '.' && at[1] == '.') || (strchr("!<>", at[0]) && at[1] == '=')) {
        end++;
    } else if (*at == '.') {
        token->kind = TOKEN_MODIFIER;
        end = skip_word(end, true);
    }
    token->text = arena_string(&tokens->arena, at, (size_t)(end - at));
    return end;
}

static void append_expanded(struct tokens *tokens, const struct token *token)
{
    struct job *job = tokens->arena.job;
    /* A role or an action may share its name with a definition. */
    const char *before = tokens->file.count ? tokens->file.items[tokens->file.count - 1].text : "";
    bool expands =
        token->kind == TOKEN_NAME && strcmp(before, "as") != 0 && strcmp(before, "does") != 0;
    for (uint32_t i = tokens->definitions.count; expands && i-- > 0;) {
        const struct definition *definition = &tokens->definitions.items[i];
        if (strcmp(definition->name, token->text) != 0)
            continue;
        for (uint32_t j = 0; j < definition->count; j++) {
            struct token *copy = VECTOR_PUSH(job, tokens->file);
            *copy = tokens->defined.items[definition->first + j];
            copy->glued = j ? copy->glued : token->glued;
        }
        return;
    }
    *VECTOR_PUSH(job, tokens->file) = *token;
}

/* If the tokens from `start` on are "define name = ...", moves them to the definitions. */
static void take_definition(struct tokens *tokens, uint32_t start)
{
    struct job *job = tokens->arena.job;
    tokens->next = start;
    if (start == tokens->file.count || !next_is(tokens, "define"))
        return;
    const struct token *words = peek(tokens);
    uint32_t count = tokens->file.count - start;
    if (count < 3 || words[1].kind != TOKEN_NAME || strcmp(words[2].text, "=") != 0)
        fail(words, "expected a new name and '='");
    *VECTOR_PUSH(job, tokens->definitions) =
        (struct definition){words[1].text, tokens->defined.count, count - 3};
    for (uint32_t i = 3; i < count; i++)
        *VECTOR_PUSH(job, tokens->defined) = words[i];
    tokens->file.count = start;
}

void tokens_load(struct tokens *tokens, const char *path)
{
    struct token place = {.text = "", .path = path};
    FILE *file = fopen(path, "r");
    if (!file)
        fail(&place, "%s", strerror(errno));
    tokens->file.count = 0;
    uint32_t statement = 0;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) >= 0) {
        place.line++;
        for (const char *at = line;;) {
            size_t spaces = strspn(at, " \t\r\n");
            at += spaces;
            if (!*at || *at == '#')
                break;
            struct token token = place;
            token.starts_line = at == line;
            token.glued = !spaces && !token.starts_line;
            at = scan_token(tokens, at, &token);
            if (token.starts_line) {
                take_definition(tokens, statement);
                statement = tokens->file.count;
            }
            append_expanded(tokens, &token);
        }
    }
    free(line);
    fclose(file);
    take_definition(tokens, statement);
    *VECTOR_PUSH(tokens->arena.job, tokens->file) = place;
    tokens->next = 0;
}

const struct token *peek(const struct tokens *tokens)
{
    return &tokens->file.items[tokens->next];
}

const struct token *take(struct tokens *tokens)
{
    const struct token *token = peek(tokens);
    tokens->next += token->kind != TOKEN_END;
    return token;
}

const struct token *take_kind(struct tokens *tokens, enum token_kind kind, const char *what)
{
    if (peek(tokens)->kind != kind)
        fail(peek(tokens), "expected %s", what);
    return take(tokens);
}

bool next_is(const struct tokens *tokens, const char *text)
{
    return peek(tokens)->kind != TOKEN_STRING && !strcmp(peek(tokens)->text, text);
}

bool accept(struct tokens *tokens, const char *text)
{
    return next_is(tokens, text) && take(tokens);
}

void expect(struct tokens *tokens, const char *text)
{
    if (!accept(tokens, text))
        fail(peek(tokens), "expected '%s'", text);
}
