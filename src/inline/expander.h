/* What the readers of each template syntax share. */
#ifndef PTXKIT_INLINE_EXPANDER_H
#define PTXKIT_INLINE_EXPANDER_H

#include "inline/fragment.h"

struct expander {
    struct unit *draft;
    const struct asm_statement *statement;
    const char *text; /* of the template, in which all spans here lie */
    const unsigned *guesses;
    struct expansion expansion;
    struct map labels;
    uint32_t trivia_end;
    uint32_t next_operand; /* for Rust's {} */
    bool has_warned;
};

/* Each takes what starts at an offset, and gives the offset after it. */
uint32_t expand_cxx(struct expander *expander, uint32_t at);
uint32_t expand_llvm(struct expander *expander, uint32_t at);
uint32_t expand_nvvm(struct expander *expander, uint32_t at);
uint32_t expand_rust(struct expander *expander, uint32_t at);

/* These put something in place of a span, and give its end. */
uint32_t expand_to_text(struct expander *expander, const char *text, struct span span);
uint32_t expand_to_operand(struct expander *expander, uint64_t number, struct span span);
uint32_t expand_to_untyped(struct expander *expander, struct span span);
uint32_t copy_byte(struct expander *expander, uint32_t at);

/* Moves `*at` past the digits. A number too large for any operand stays too large. */
uint64_t read_operand_number(const struct expander *expander, uint32_t *at);

/* NO_INDEX if no operand has that name. */
uint32_t find_operand_label(struct expander *expander, struct span name);

static inline struct span user_span(const struct expander *expander, struct span span)
{
    return original_span(&expander->statement->template, span);
}

/* Null after the first error, since one habit usually causes them all. */
struct diagnostic *report_first(struct expander *expander, enum rule rule, struct span span,
                                const char *problem);

void offer_template_fix(struct expander *expander, struct diagnostic *diagnostic, struct span span,
                        const char *replacement, enum fix_certainty certainty);

#endif
