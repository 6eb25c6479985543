/* The canonical names of registers and labels. */
#ifndef PTXKIT_EMIT_NAMING_H
#define PTXKIT_EMIT_NAMING_H

#include "emit/print.h"

/* A stem for each register type as a scalar, .v2, .v4 and .v8, and then these. */
enum {
    REGISTER_STEMS = 4 * (TYPE_f64 + 1),
    STEM_ARGUMENT = REGISTER_STEMS,
    STEM_RESULT,
    STEM_LABEL,
    STEM_DEBUG_LABEL,
    STEM_COUNT
};

struct naming {
    struct ast_printer *printer;
    struct map pinned; /* labels that keep their names */
    /* Stems end in as many underscores as it takes to differ from every name that stays. */
    struct map taken_paddings;
    uint32_t padding;
    struct alias stems[STEM_COUNT]; /* `number` counts the names given in this function */
};

void naming_init(struct naming *naming, struct ast_printer *printer);

/* Call it for each item before naming anything in it. */
void reserve_names(struct naming *naming, const struct item *item);

/* For a module with debug sections, in place of reserve_names. */
void name_debug_labels(struct naming *naming, const struct module *module);

/* Fills the printer's aliases. A label gets none if `kept_labels` is given and false for it. */
void assign_names(struct naming *naming, const struct function *function, const bool *kept_labels);

/* One indented line for each class of register that assign_names met. */
void print_register_declarations(const struct naming *naming);

#endif
