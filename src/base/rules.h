/* Every rule that a diagnostic can name. The entries are in base/rules/, one file a layer:
 *
 *     RULE(ID, "name", level, "summary", "why it matters", "bad example", "good example")
 *
 * An example is a whole module if it holds ".version", CUDA C++ if it holds "asm", LLVM IR if it
 * holds "define ", and otherwise the body of a kernel for sm_90a. The tests run them all. */
#ifndef PTXKIT_BASE_RULES_H
#define PTXKIT_BASE_RULES_H

#include <stdbool.h>
#include <stddef.h>

enum rule_level {
    LEVEL_ERROR,          /* ptxas rejects it */
    LEVEL_OPTIONAL_ERROR, /* the reference ptxas rejects it, another may not: -Wno-NAME works */
    LEVEL_WARNING,        /* on by default */
    LEVEL_WALL,           /* on with -Wall */
    LEVEL_OPT_IN,         /* on only by name */
};

enum rule {
#define RULE(id, ...) RULE_##id,
#include "base/rules/all.def"
#undef RULE
    RULE_COUNT
};

struct rule_info {
    const char *name;
    enum rule_level level;
    const char *summary, *explanation, *bad_example, *good_example;
};

const struct rule_info *rule_info(enum rule rule);

/* RULE_COUNT if there is no such rule. */
enum rule rule_find(const char *name, size_t length);

enum rule_switch { SWITCH_DEFAULT, SWITCH_ON, SWITCH_OFF };

/* The -W flags. Zero is the default. */
struct rule_settings {
    enum rule_switch switches[RULE_COUNT];
    enum rule_switch as_error[RULE_COUNT]; /* -Werror=RULE, which outranks as_errors */
    bool all, as_errors, no_warnings;
    unsigned max_shown; /* 0: DEFAULT_MAX_SHOWN */
};

enum severity { SEVERITY_OFF, SEVERITY_WARNING, SEVERITY_ERROR };

enum severity rule_severity(const struct rule_settings *settings, enum rule rule);

#endif
