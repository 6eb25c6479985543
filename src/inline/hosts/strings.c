/* Finds the string literals that hold a whole module, and in Python those that hold CUDA C++. */
#include "inline/hosts/hosts.h"
#include "inline/literal.h"
#include "inline/recognize.h"

enum { MAX_DECLARATOR = 12 };

struct search {
    struct host_file *file;
    const struct lexemes *lexemes;
    struct map edited_names; /* filled when the first text is found */
};

/* Whether the program goes on to change the text that stands between these two. */
static bool is_edited(const struct lexeme *before, const struct lexeme *after)
{
    static const char editors[] = "format format_map replace replacen substitute render append";
    if (before->mark == '(' && after->mark == ')' && after[1].mark == '.')
        after++;
    return before->mark == '+' || is_mark(after, "+%") ||
           (before->mark == '<' && before[-1].mark == '<') ||
           (after->mark == '.' && is_word(after + 1, editors)) ||
           (before->mark == '(' &&
            is_word(before - 1 - (before[-1].mark == '!'), "Template format regex_replace"));
}

static bool is_named_and_edited(struct search *search, const struct lexeme *first)
{
    struct unit *unit = search->file->unit;
    struct lexeme_range all = all_lexemes(search->lexemes);
    if (!search->edited_names.job) {
        search->edited_names.job = unit->job;
        for (const struct lexeme *at = all.begin; at < all.end; at++)
            if (at->kind == LEXEME_WORD && is_edited(at - 1, at + 1))
                *map_slot(&search->edited_names, lexeme_atom(unit, at)) = 1;
    }
    for (const struct lexeme *at = first - 1;
         first - at < MAX_DECLARATOR && at->kind != LEXEME_EDGE && !is_mark(at, ";{}"); at--)
        if (at->kind == LEXEME_WORD && is_mark(at + 1, "=:[") &&
            map_get(&search->edited_names, lexeme_atom(unit, at)))
            return true;
    return false;
}

static bool is_module(const char *text)
{
    return starts_with_version(text) && strstr(text, ".target") &&
           (strstr(text, ".entry") || strstr(text, ".func"));
}

static bool is_cuda(const char *text)
{
    return strstr(text, "asm") && (strstr(text, "__device__") || strstr(text, "__global__"));
}

/* In C++ a macro or a directive beside a literal may add to it. */
static bool may_go_on(const struct lexeme *before, const struct lexeme *after)
{
    return (before->kind == LEXEME_WORD && !is_word(before, "return")) ||
           before->kind == LEXEME_EDGE || after->kind == LEXEME_DIRECTIVE ||
           (after->kind == LEXEME_WORD && after->follows_space);
}

static void visit_run(struct search *search, struct lexeme_range run)
{
    struct host_file *file = search->file;
    const struct lexeme *before = run.begin - 1;
    bool is_python = file->language == LANGUAGE_PYTHON;
    if (is_python && before->kind == LEXEME_EDGE) /* a docstring */
        return;
    struct embedded_file found = {.text.bytes.job = file->unit->job, .span = range_span(run)};
    for (const struct lexeme *at = run.begin; at < run.end; at++)
        if (is_string(at))
            append_host_literal(&found.text, &file->unit->source, file->language, at);
    const char *text = buffer_string(&found.text.bytes);
    found.language = is_module(text)              ? LANGUAGE_PTX
                     : is_python && is_cuda(text) ? LANGUAGE_CUDA
                                                  : LANGUAGE_UNKNOWN;
    if (!found.language) {
        mapped_free(&found.text);
        return;
    }
    found.is_edited = is_edited(before, run.end) || is_named_and_edited(search, run.begin) ||
                      (file->language == LANGUAGE_CUDA && may_go_on(before, run.end));
    *VECTOR_PUSH(file->unit->job, file->files) = found;
}

void find_embedded_files(struct host_file *file, const struct lexemes *lexemes)
{
    struct search search = {.file = file, .lexemes = lexemes};
    struct lexeme_range all = all_lexemes(lexemes);
    for (const struct lexeme *at = all.begin; at < all.end; at++) {
        struct lexeme_range run = {at, at};
        bool is_concat = at[-2].mark == '!' && is_word(at - 3, "concat"), is_wanted = false;
        for (; is_string(run.end) || (is_concat && run.end->mark == ','); run.end++)
            is_wanted |= lexeme_holds(run.end, ".version") ||
                         (file->language == LANGUAGE_PYTHON && lexeme_holds(run.end, "asm"));
        if (is_wanted)
            visit_run(&search, run);
        at = run.end;
    }
}
