/* One asm statement as a PTX function, which the ordinary checker and lints can take:
 *
 *     .func f(.reg .b64 memory) {
 *         the registers that it shares with other statements
 *         .reg .b32 %0;  .reg .b32 %1;  ld.volatile.b32 %1, [memory];
 *         { the template }
 *         st.volatile.b32 [memory], %0;
 *     }
 *
 * "%0" and "$0" are legal names in PTX, so messages about an operand need no rewording. */
#ifndef PTXKIT_INLINE_FRAGMENT_H
#define PTXKIT_INLINE_FRAGMENT_H

#include "ast/ast.h"
#include "inline/statement.h"

/* The template as the compiler would emit it. */
struct expansion {
    struct mapped_text text;
    bool *is_named;  /* by operand */
    bool is_unknown; /* an operand pastes text that we cannot see */
    bool has_untyped, has_guess, has_glued_guess, has_constant;
    /* Braces that it leaves to other statements, and the first of each kind. */
    uint32_t unopened, unclosed;
    struct span first_unopened, first_unclosed;
};

/* Reports wrong escapes to `draft`, whose job gives the memory. `guesses` has, by operand, the
 * value for an "n" whose own is unknown; it may be null. */
struct expansion expand_template(struct unit *draft, const struct asm_statement *statement,
                                 const unsigned *guesses);

struct shared_names;

/* Also makes it the source of `ptx`. `shared` and `arch` may be null. */
struct mapped_text build_fragment(struct unit *ptx, const struct asm_statement *statement,
                                  const struct expansion *expansion, struct shared_names *shared,
                                  const struct target *arch);

static inline bool is_in_template(const struct mapped_text *fragment, struct span span)
{
    return place_at(fragment, span.begin)->kind < PLACE_FRAME;
}

/* Keeps the fragment's function. Start one as (struct function_catcher){.listener =
 * {catch_function}}.
 */
struct function_catcher {
    struct item_listener listener;
    const struct function *function; /* null if the parser made nothing of it */
};

void catch_function(struct item_listener *listener, struct item *item);

#endif
