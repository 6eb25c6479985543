/* What ptxkit has to say about a file, as data. Renderers print it. */
#ifndef PTXKIT_BASE_DIAGNOSTIC_H
#define PTXKIT_BASE_DIAGNOSTIC_H

#include "base/ignore.h"
#include "base/rules.h"
#include "base/source.h"

struct unit;

struct note {
    struct span span;
    const char *message;
    struct note *next;
};

enum fix_certainty {
    FIX_GUESS,   /* offered in an editor */
    FIX_CERTAIN, /* the only reading there is: check --fix applies it */
};

struct fix {
    struct span span;
    const char *replacement; /* null where there is no fix */
    enum fix_certainty certainty;
};

struct diagnostic {
    enum rule rule;
    enum severity severity;
    struct span span;
    const char *message;
    const char *help; /* or null */
    struct note *notes;
    struct fix fix;
    uint32_t sequence;
    const char *fingerprint; /* null until something needs it */
};

struct diagnostics {
    const struct rule_settings *settings;
    struct ignores ignores;
    VECTOR(struct diagnostic *) shown;
    uint32_t errors, warnings; /* counting those past the cap */
    uint32_t rejections;       /* the errors that are not promoted warnings */
};

/* False if a report under this rule would change nothing, so the search for one can be skipped. */
bool rule_enabled(const struct unit *unit, enum rule rule);

/* Null if the rule is off or ignored, or the cap is reached. The functions below take that null and
 * do nothing; test it before costly work such as looking for a similar name. */
struct diagnostic *report(struct unit *unit, enum rule rule, struct span span, const char *format,
                          ...) PRINTF_LIKE(4, 5);
/* The same for a caller that has settled the severity, and whether a comment ignores it. */
struct diagnostic *report_as(struct unit *unit, enum rule rule, enum severity severity,
                             struct span span, const char *format, ...) PRINTF_LIKE(5, 6);
void add_note(struct unit *unit, struct diagnostic *diagnostic, struct span span,
              const char *format, ...) PRINTF_LIKE(4, 5);
void add_help(struct unit *unit, struct diagnostic *diagnostic, const char *format, ...)
    PRINTF_LIKE(3, 4);
void add_fix(struct unit *unit, struct diagnostic *diagnostic, struct span span,
             const char *replacement, enum fix_certainty certainty);

/* If the next error would be past the cap, counts it and gives true, so nobody need word it. */
bool count_hidden_error(struct unit *unit);

/* The most errors, and the most warnings, that are shown. */
uint32_t max_shown(const struct rule_settings *settings);

/* Puts the shown diagnostics in source order. */
void sort_diagnostics(struct unit *unit);

#endif
