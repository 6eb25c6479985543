/* As much of C++'s tokens as it takes to find asm statements and read them. */
#ifndef PTXKIT_INLINE_CXX_TOKEN_H
#define PTXKIT_INLINE_CXX_TOKEN_H

#include "base/unit.h"

enum __attribute__((packed)) cxx_kind {
    CXX_EDGE, /* before the first token, after the last, and at the end of a directive */
    CXX_DIRECTIVE,
    CXX_WORD,
    CXX_NUMBER,
    CXX_STRING,
    CXX_RAW_STRING,
    CXX_MARK,  /* one byte of punctuation, so "::" is two */
    CXX_OTHER, /* a character, or a string that is not closed */
};

struct cxx_token {
    struct span span;
    enum cxx_kind kind;
    char mark; /* 0 for the other kinds */
};

struct cxx_file {
    struct unit *unit;
    VECTOR(struct cxx_token) tokens; /* without comments */
};

/* From begin up to, but not including, end. */
struct cxx_range {
    const struct cxx_token *begin, *end;
};

/* In grammar/asm_scanner.l. It reads up to the first NUL. */
struct cxx_file cxx_scan(struct unit *unit);

static inline const char *cxx_text(const struct cxx_file *file, const struct cxx_token *token)
{
    return file->unit->source.text + token->span.begin;
}

static inline uint32_t cxx_length(const struct cxx_token *token)
{
    return token->span.end - token->span.begin;
}

static inline uint32_t cxx_atom(const struct cxx_file *file, const struct cxx_token *token)
{
    return intern(&file->unit->names, cxx_text(file, token), cxx_length(token));
}

static inline bool cxx_is_string(const struct cxx_token *token)
{
    return token->kind == CXX_STRING || token->kind == CXX_RAW_STRING;
}

/* Whether the text is one of the words of a list such as "if for while". */
bool is_listed(const char *text, size_t length, const char *list);
bool cxx_is(const struct cxx_file *file, const struct cxx_token *token, const char *list);

bool cxx_is_mark(const struct cxx_token *token, const char *marks);

/* The token that closes a ( or a [, or null if none does before `end`. */
const struct cxx_token *cxx_closer(const struct cxx_token *opener, const struct cxx_token *end);

#endif
