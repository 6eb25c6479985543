/* Text that knows where in the C++ file each of its bytes came from. */
#ifndef PTXKIT_INLINE_MAPPED_TEXT_H
#define PTXKIT_INLINE_MAPPED_TEXT_H

#include "inline/cxx_token.h"

enum __attribute__((packed)) place_kind {
    PLACE_WRITTEN, /* in a string of the statement itself, where a fix can change it */
    PLACE_PASTED,  /* by a macro or an operand */
    PLACE_GUESSED, /* stands in for an "n" operand whose value is unknown */
    PLACE_FRAME,   /* added to make a function of the statement */
    PLACE_BINDING, /* added to declare, fill or use up an operand */
};

struct place {
    struct span span;
    enum place_kind kind;
    uint32_t operand; /* for PLACE_GUESSED and PLACE_BINDING */
};

/* Start one as (struct mapped_text){.bytes.job = job}. */
struct mapped_text {
    struct buffer bytes;
    VECTOR(struct place) places;
};

void mapped_append(struct mapped_text *text, const char *bytes, size_t length, struct place place);
void mapped_puts(struct mapped_text *text, const char *bytes, struct place place);

/* Appends what a string literal stands for. False if it has an escape that gives no ASCII byte. */
bool mapped_append_literal(struct mapped_text *text, const struct cxx_file *file,
                           const struct cxx_token *literal);

/* The place of a byte, or of the last for an offset past it. The text must not be empty. */
const struct place *place_at(const struct mapped_text *text, uint32_t offset);
struct span original_span(const struct mapped_text *text, struct span span);

#endif
