/* The table's rows written out again, in a notation close to the ISA manual's. */
#ifndef PTXKIT_ISA_NOTATION_H
#define PTXKIT_ISA_NOTATION_H

#include "base/buffer.h"
#include "isa/evaluate.h"

/* ".a, .b or .c" */
void write_alternatives(const uint16_t *modifiers, size_t count, struct buffer *out);

/* In words where it can be: ".acquire or .release and not .weak". */
void write_expression(uint16_t expression, struct buffer *out);

void write_pattern(const struct form *form, struct buffer *out);

#endif
