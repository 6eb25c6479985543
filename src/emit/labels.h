/* Which labels matter, and to whom. */
#ifndef PTXKIT_EMIT_LABELS_H
#define PTXKIT_EMIT_LABELS_H

#include "emit/print.h"

/* Debug sections name labels from outside their functions, so those get numbers that hold for the
 * whole module, in printer->debug_labels. `pinned` gets the names in sections that must stay. */
void number_debug_labels(struct ast_printer *printer, const struct module *module,
                         struct map *pinned);

/* By binding: whether an instruction or a target list names it, or it is the label that starts a
 * pragma's block. The caller frees the array. */
bool *find_needed_bindings(struct unit *unit, const struct function *function);

/* Initializers name things without bindings, so in such a function nothing can be renamed. */
bool has_names_in_initializers(const struct function *function);

#endif
