/* The tokens of a table file, with its definitions expanded. */
#ifndef PTXKIT_ISA_COMPILER_TOKENS_H
#define PTXKIT_ISA_COMPILER_TOKENS_H

#include "base/arena.h"
#include "base/vector.h"

#include <stdbool.h>

enum token_kind { TOKEN_END, TOKEN_NAME, TOKEN_MODIFIER, TOKEN_NUMBER, TOKEN_STRING, TOKEN_SYMBOL };

struct token {
    enum token_kind kind;
    const char *text;
    const char *path;
    unsigned line;
    bool glued, starts_line;
    int64_t number; /* 7.8 is 78 */
    char suffix;    /* of 90a */
};

struct definition {
    const char *name;
    uint32_t first, count;
};

struct tokens {
    struct arena arena;
    VECTOR(struct token) file, defined;
    VECTOR(struct definition) definitions;
    uint32_t next;
};

void tokens_load(struct tokens *tokens, const char *path);

const struct token *peek(const struct tokens *tokens);
const struct token *take(struct tokens *tokens);
const struct token *take_kind(struct tokens *tokens, enum token_kind kind, const char *what);
bool next_is(const struct tokens *tokens, const char *text);
bool accept(struct tokens *tokens, const char *text);
void expect(struct tokens *tokens, const char *text);

_Noreturn void fail(const struct token *token, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
