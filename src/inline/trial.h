/* One run of the checker over one reading of a statement. Nothing is said to the user until a trial
 * has been chosen, so its findings go to a draft. */
#ifndef PTXKIT_INLINE_TRIAL_H
#define PTXKIT_INLINE_TRIAL_H

#include "check/check.h"
#include "inline/shared_names.h"

/* What the other statements of the file mean for this one. */
struct neighbours {
    struct host_file *file;
    struct shared_names shared;
    uint32_t open_braces;       /* left by the statements before this one */
    bool any_opens, any_closes; /* some statement leaves a brace to another */
    struct span carry_setter;   /* the latest instruction that sets the flag, or empty */
    bool has_several_archs;
};

/* A guard, or an operand that has no parts. */
struct leaf {
    const struct operand *operand;
    const struct instruction *instruction;
};

struct trial {
    struct neighbours *neighbours;
    const struct asm_statement *statement;
    struct unit *draft; /* has no text: its spans are in the host file */
    struct unit *ptx;
    struct expansion expansion;
    struct mapped_text fragment;
    const struct function *function; /* or null */
    VECTOR(struct leaf) leaves;      /* the template's that have a name */
    struct span carry_setter;
    uint32_t doubtful_errors; /* that a guessed value caused; they are not in the draft */
    uint32_t blamed;          /* the guessed operand that the first error lies in, from 1 */
};

/* Fills in the rest, given the first two fields. All its memory comes from `job`. */
void run_trial(struct trial *trial, struct job *job, const struct check_options *options,
               const unsigned *guesses);

/* translate.c: which lints hold for this fragment, and what the checker said, in the host's terms.
 */
void choose_lints(const struct trial *trial, const struct rule_settings *user,
                  struct rule_settings *chosen);
void translate_findings(struct trial *trial);

/* declarations.c, effects.c and addresses.c: the rules that only an asm statement has. */
void check_declarations(struct trial *trial);
void check_effects(struct trial *trial);
void check_generic_addresses(struct trial *trial);

/* Where the C++ nearby uses memory that the instruction's addresses point to, or empty. */
struct span find_cxx_access(const struct trial *trial, const struct instruction *instruction);

/* Whether the compiler names its own registers like this: %r12, %rd3, %p1. */
bool is_compilers_register(struct unit *ptx, struct name name);

static inline struct span trial_span(const struct trial *trial, struct span span)
{
    return original_span(&trial->fragment, span);
}

/* The template's instruction at an index of the statements; null for a wrong one, and all else. */
static inline const struct instruction *instruction_at(const struct trial *trial, uint32_t index)
{
    const struct statement *statement = &trial->function->statements[index];
    return statement->kind == STATEMENT_INSTRUCTION && statement->instruction.signature &&
                   is_in_template(&trial->fragment, statement->span)
               ? &statement->instruction
               : NULL;
}

/* The number of the asm operand that a PTX operand names, or NO_INDEX. */
static inline uint32_t operand_number(const struct trial *trial, const struct operand *operand)
{
    const struct symbol *symbol =
        operand_has_name(operand) ? trial->function->bindings[operand->binding].symbol : NULL;
    const struct place *place = symbol ? place_at(&trial->fragment, symbol->span.begin) : NULL;
    return place && place->kind == PLACE_BINDING ? place->operand : NO_INDEX;
}

#endif
