/* Text that knows where in the user's file each of its bytes came from. */
#ifndef PTXKIT_INLINE_MAPPED_TEXT_H
#define PTXKIT_INLINE_MAPPED_TEXT_H

#include "base/text.h"
#include "base/unit.h"

enum __attribute__((packed)) place_kind {
    PLACE_WRITTEN,  /* in a string of the statement itself, where a fix can change it */
    PLACE_PASTED,   /* by a macro or an operand */
    PLACE_ARGUMENT, /* by an argument of the macro that holds the statement */
    PLACE_GUESSED,  /* stands in for a constant operand whose value is unknown */
    PLACE_UNTYPED,  /* names an operand of which nothing is known */
    PLACE_FRAME,    /* added to make a function of the statement */
    PLACE_BINDING,  /* added to declare, fill or use up an operand */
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

/* Stands for a piece of a text that is not known, such as a field of an f-string. */
#define GAP "\x1A"

void mapped_append(struct mapped_text *text, const char *bytes, size_t length, struct place place);
void mapped_puts(struct mapped_text *text, const char *bytes, struct place place);
void mapped_join(struct mapped_text *text, const struct mapped_text *more);
void mapped_free(struct mapped_text *text);

static inline bool has_gap(const struct mapped_text *text)
{
    return text->bytes.length && memchr(text->bytes.text, *GAP, text->bytes.length);
}

/* The place of a byte, or of the last for an offset past it. The text must not be empty. */
const struct place *place_at(const struct mapped_text *text, uint32_t offset);
struct span original_span(const struct mapped_text *text, struct span span);

/* Whether the bytes stand in one string, as they were written, so that a fix can replace them. */
bool is_editable(const struct mapped_text *text, struct span span);

static inline bool is_letter(char byte)
{
    return (byte | ' ') >= 'a' && (byte | ' ') <= 'z';
}

#endif
