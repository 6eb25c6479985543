#include "base/ignore.h"

#include "base/text.h"

#include <string.h>

static const char marker[] = "ptxkit:";

struct reader {
    struct ignores *ignores;
    const char *at, *end;
    uint32_t line;
    uint32_t code_line;        /* the latest that had code on it, or 0 */
    VECTOR(enum rule) waiting; /* for the next line of code */
};

static uint64_t key_of(uint32_t line, enum rule rule)
{
    return (uint64_t)line << 32 | rule;
}

static void add_rule(struct ignores *ignores, uint32_t line, enum rule rule)
{
    *map_slot(&ignores->rules, key_of(line, rule)) = 1;
    *map_slot(&ignores->rules, key_of(line, RULE_COUNT)) = 1; /* stands for any rule */
    ignores->names_lines |= line > 0;
}

static bool skip_word(const char **text, const char *word)
{
    const char *at = *text + strspn(*text, " \t");
    if (!starts_with(at, word))
        return false;
    *text = at + strlen(word);
    return true;
}

/* `text` follows what opens a comment. */
static void read_directive(struct reader *reader, const char *text)
{
    if (!skip_word(&text, marker) || !skip_word(&text, "ignore") || !strspn(text, " \t"))
        return;
    do {
        text += strspn(text, " \t");
        size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-");
        enum rule rule = rule_find(text, length);
        text += length;
        if (rule == RULE_COUNT)
            continue;
        if (!reader->code_line || reader->code_line == reader->line)
            add_rule(reader->ignores, reader->code_line, rule);
        else
            *VECTOR_PUSH(reader->ignores->rules.job, reader->waiting) = rule;
    } while (skip_word(&text, ","));
}

static void see_code(struct reader *reader)
{
    reader->code_line = reader->line;
    for (; reader->waiting.count; reader->waiting.count--) {
        enum rule rule = reader->waiting.items[reader->waiting.count - 1];
        add_rule(reader->ignores, reader->line, rule);
    }
}

static void read_comment(struct reader *reader)
{
    bool is_block = reader->at[1] == '*';
    const char *at = reader->at + 2;
    read_directive(reader, at);
    for (; at < reader->end && (is_block ? at[0] != '*' || at[1] != '/' : *at != '\n'); at++)
        reader->line += *at == '\n';
    reader->at = is_block ? at + 2 : at;
}

/* Python and LLVM IR. Such a comment may also hold other tools' directives, each with its '#'. */
static void read_line_comment(struct reader *reader, char opener)
{
    for (; reader->at < reader->end && *reader->at != '\n'; reader->at++)
        if (*reader->at == opener)
            read_directive(reader, reader->at + 1);
}

/* In Python, "//" is a comment only in a string of PTX that spans lines. */
static bool starts_comment(const char *at, char opener)
{
    const char *rest = at + 2;
    return at[0] == '/' &&
           (opener ? at[1] == '/' && skip_word(&rest, marker) : at[1] == '/' || at[1] == '*');
}

/* A string hides the start of a comment, but may itself be inline PTX that holds a directive. It
 * ends with its line at the latest, so PTX and C++ need not agree about quotes and backslashes. */
static void read_string(struct reader *reader, char opener)
{
    const char *at = reader->at + 1;
    for (; at < reader->end && *at != '\n' && *at != '"'; at++) {
        if (at[0] == '/' && (at[1] == '/' || at[1] == '*'))
            read_directive(reader, at + 2);
        else if (opener && *at == opener)
            read_directive(reader, at + 1);
        at += at[0] == '\\' && at[1] != '\n';
    }
    reader->at = at + (*at == '"');
}

static void read_source(struct ignores *ignores, const struct source *source)
{
    struct reader reader = {ignores, source->text, source->text + source->length, 1, 0, {0}};
    const char *openers = ignores->language == LANGUAGE_PYTHON ? "#"
                          : ignores->language == LANGUAGE_LLVM ? ";"
                                                               : "";
    char opener = *openers;
    skip_word(&reader.at, "\xEF\xBB\xBF");
    while (reader.at < reader.end) {
        char byte = *reader.at;
        if (starts_comment(reader.at, opener)) {
            read_comment(&reader);
            continue;
        }
        if (opener && byte == opener) {
            read_line_comment(&reader, opener);
            continue;
        }
        reader.line += byte == '\n';
        if ((unsigned char)byte > ' ')
            see_code(&reader);
        if (byte == '"')
            read_string(&reader, opener);
        else
            reader.at += strncmp(reader.at, "'\"'", 3) == 0 ? 3 : 1;
    }
    job_free(source->job, reader.waiting.items);
}

static void read_once(struct ignores *ignores, const struct source *source)
{
    if (!ignores->rules.job) {
        ignores->rules.job = source->job;
        if (source->length && memmem(source->text, source->length, marker, strlen(marker)))
            read_source(ignores, source);
    }
}

bool has_line_ignores(struct ignores *ignores, const struct source *source)
{
    read_once(ignores, source);
    return ignores->names_lines;
}

bool is_line_ignoring(const struct ignores *ignores, struct source *source, uint32_t offset)
{
    return map_get(&ignores->rules, key_of(source_position(source, offset).line, RULE_COUNT));
}

bool is_ignored(struct ignores *ignores, struct source *source, enum rule rule, uint32_t offset)
{
    read_once(ignores, source);
    return ignores->rules.count &&
           (map_get(&ignores->rules, key_of(0, rule)) ||
            map_get(&ignores->rules, key_of(source_position(source, offset).line, rule)));
}
