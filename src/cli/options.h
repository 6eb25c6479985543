/* The options that several commands share. */
#ifndef PTXKIT_CLI_OPTIONS_H
#define PTXKIT_CLI_OPTIONS_H

#include "api/settings.h"
#include "cli/console.h"

#include <argp.h>

/* Every command has --color, --help and --version, and chooses among these. */
enum option_group {
    OPTIONS_WARNINGS = 1 << 0, /* -w, -W, --max-shown */
    OPTIONS_ARCH = 1 << 1,
    OPTIONS_DIALECT = 1 << 2,
    OPTIONS_JOBS = 1 << 3,
    OPTIONS_RULES = 1 << 4, /* -W alone, for commands whose -w writes */
    OPTIONS_ARCHS = 1 << 5, /* --arch with a list */
    OPTIONS_LANGUAGE = 1 << 12,
    OPTIONS_FORMAT = 1 << 6,
    OPTIONS_EXCLUDE = 1 << 7,
};

/* Where the keys of a command's own options without a letter start. */
enum { FIRST_LONG_KEY = 256 };

/* Put it first in a struct that holds the command's own options. Zero is the default. */
struct options {
    struct settings settings;
    enum color_choice color;
    unsigned jobs;                      /* 0: one for each core */
    const struct output_format *format; /* null for text */
    const char **exclusions;            /* freed by run_batch */
    size_t exclusion_count;
    char **operands;
    size_t operand_count;
};

/* `own` has the command's options and help text, and its parser, if any, finds `options` in
 * state->input. Exits after --help and on a wrong option. */
void parse_options(int argc, char **argv, const struct argp *own, unsigned groups,
                   struct options *options);

/* What -j asks for. */
unsigned job_count(const struct options *options);

/* Says what is wrong with the command line and where help is, and exits. */
_Noreturn void usage_error(const char *format, ...) PRINTF_LIKE(1, 2);

/* The index of `word` among the values of an option, which end with a null; or a usage error. */
unsigned choose(const char *option, const char *word, const char *const *values);

#endif
