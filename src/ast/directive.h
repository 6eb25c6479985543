/* Directives other than declarations and functions. */
#ifndef PTXKIT_AST_DIRECTIVE_H
#define PTXKIT_AST_DIRECTIVE_H

#include "ast/declaration.h"

enum directive_kind {
    DIRECTIVE_VERSION,      /* numbers: major, minor */
    DIRECTIVE_TARGET,       /* words */
    DIRECTIVE_ADDRESS_SIZE, /* numbers */
    DIRECTIVE_FILE,         /* numbers: index [, timestamp [, size]]; words: the path */
    DIRECTIVE_LOC, /* numbers: file, line, column [, offset, file, line, column]; with the last
                      four, words: the function_name label */
    DIRECTIVE_LOC_INTERMEDIATE, /* numbers: file, line, column */
    DIRECTIVE_PRAGMA,           /* words */
    DIRECTIVE_SECTION,          /* label: its name; data */
    DIRECTIVE_DWARF,            /* words: the rest of an @@DWARF line */
    DIRECTIVE_SOURCE_SECTION,   /* members */
    DIRECTIVE_CODE_BLOCK, /* numbers: file; words: the IR's name, .source_begin to .source_end */
    DIRECTIVE_METADATA_SECTION, /* members */
    DIRECTIVE_METADATA,      /* numbers: its index, those it refers to; words: each value, whole */
    DIRECTIVE_ALIAS,         /* words: alias, aliasee */
    DIRECTIVE_BRANCHTARGETS, /* label; operands */
    DIRECTIVE_CALLTARGETS,   /* label; operands */
    DIRECTIVE_CALLPROTOTYPE, /* label; prototype */
    /* These follow a function's parameters, and have numbers. So may a .pragma. */
    DIRECTIVE_MAXNREG,
    DIRECTIVE_MAXNTID,
    DIRECTIVE_REQNTID,
    DIRECTIVE_MINNCTAPERSM,
    DIRECTIVE_MAXNCTAPERSM,
    DIRECTIVE_NORETURN,
    DIRECTIVE_ABI_PRESERVE,
    DIRECTIVE_ABI_PRESERVE_CONTROL,
    DIRECTIVE_REQNCTAPERCLUSTER,
    DIRECTIVE_EXPLICITCLUSTER,
    DIRECTIVE_MAXCLUSTERRANK,
    DIRECTIVE_MINPERCTAMEMORY,
    DIRECTIVE_BLOCKSARECLUSTERS,
    /* These come last, and only before a body. */
    DIRECTIVE_LOCAL_MAXNREG,
    DIRECTIVE_LANGUAGE, /* numbers: the codes, also of languages given by name */
};

/* An identifier, or a string with its quotes (whole in the stem, with no index). */
struct word {
    struct name name;
    struct span span;
};

/* What a function takes and gives, and the directives after its parameters. */
struct prototype {
    struct declaration *results, *parameters;
    uint32_t result_count, parameter_count;
    struct directive *directives;
};

struct directive {
    enum directive_kind kind;
    struct span span;
    struct word label;
    uint32_t number_count, word_count, operand_count;
    const uint64_t *numbers;
    const struct word *words;
    struct operand *operands; /* names, which check binds; "L<3>" arrives as L0, L1, L2 */
    union {
        struct data data;
        struct prototype *prototype;
        struct directive *members;
    };
    struct directive *next; /* within a prototype, or among members */
};

const char *directive_name(enum directive_kind kind); /* ".maxntid" */

static inline bool has_members(const struct directive *directive)
{
    return directive->kind == DIRECTIVE_SOURCE_SECTION ||
           directive->kind == DIRECTIVE_METADATA_SECTION;
}

enum { LANGUAGE_COUNT = 11 };

/* In lower case; null for a code that is reserved. */
const char *language_name(uint64_t code);

#endif
