/* From a checked function to its steps. */
#ifndef PTXKIT_RUN_PROGRAM_LOWER_H
#define PTXKIT_RUN_PROGRAM_LOWER_H

#include "flow/graph.h"
#include "run/program/program.h"

void lower_routine(struct program *program, struct routine *routine);

/* The rest is for the files that do it. */

struct lowered_instruction {
    struct decoded *decoded;
    struct span span;
    struct behaviour behaviour;
    bool is_control; /* lanes can be left standing before it and after it */
    bool is_in_loop, is_poll;
};

struct basic_block {
    uint32_t first, end; /* instructions */
    uint32_t first_step;
};

struct lowered_register {
    uint32_t slot;       /* a temporary's only while it is live */
    uint32_t last_use;   /* in the stretch at hand */
    uint32_t written_in; /* the last stretch, from 1, in which all lanes have written it */
    bool is_kept, is_deciding;
};

struct borrowed_slot {
    uint32_t slot, words;
};

struct lowering {
    struct program *program;
    struct routine *routine;
    const struct function *function;
    struct arena scratch;

    struct lowered_instruction *instructions;
    uint32_t instruction_count;
    struct basic_block *blocks; /* the last is empty, and stands for the end of the body */
    uint32_t block_count;
    uint32_t *block_of_statement; /* for labels */
    struct list order;            /* the blocks that can be reached, as they are to be laid out */

    /* For each binding. Entry 0 is the carry flag. */
    struct lowered_register *registers;
    uint32_t *local_of; /* or NO_INDEX */

    uint32_t stretch, slot_count;
    VECTOR(uint32_t) free_slots[MAX_WORDS + 1]; /* by their width */
    VECTOR(struct constant) constants;
    struct map constant_slots[2]; /* of one word, and of more */
    VECTOR(struct step) steps;
    VECTOR(struct borrowed_slot) borrowed; /* by the step at hand */
};

static inline bool is_register_term(const struct term *term)
{
    return term->kind == TERM_REGISTER || term->kind == TERM_CARRY;
}

static inline bool ends_block(const struct decoded *decoded)
{
    return has_effect(decoded->signature, EFFECT_branch) ||
           has_effect(decoded->signature, EFFECT_stop);
}

/* Whether some lane can reach the instruction that is written after it. */
static inline bool goes_on(const struct decoded *decoded)
{
    return decoded->guard || !ends_block(decoded);
}

/* As an argument or a result of a call. */
static inline bool is_passed_in_memory(const struct lowering *lowering, const struct term *term)
{
    return term->kind == TERM_SYMBOL && lowering->local_of[term->binding] != NO_INDEX &&
           lowering->function->bindings[term->binding].space == SPACE_param;
}

/* order.c: fills in the blocks, their order and is_in_loop. */
void lay_out_blocks(struct lowering *lowering);
uint32_t block_of_label(const struct lowering *lowering, uint32_t binding);
const struct directive *branch_targets(const struct lowering *lowering,
                                       const struct decoded *decoded);

/* slots.c */
void assign_kept_slots(struct lowering *lowering);
void begin_stretch(struct lowering *lowering, uint32_t first, uint32_t block_end);
uint32_t register_slot(struct lowering *lowering, const struct term *term);
uint32_t register_words(const struct lowering *lowering, uint32_t binding);
uint32_t constant_slot(struct lowering *lowering, uint64_t bits, uint32_t words);
uint32_t scratch_slot(struct lowering *lowering, uint32_t words, bool outlives_stretch);
void release_slots(struct lowering *lowering, uint32_t instruction);

/* deciding.c: fills in is_deciding and is_poll. */
void find_deciding(struct lowering *lowering);

/* locals.c */
void lay_out_locals(struct lowering *lowering);
void describe_prototype(struct lowering *lowering);
struct passed_values passed_values_of(struct lowering *lowering, const struct argument *argument,
                                      const struct slots *slots);

/* terms.c: gives every term of the step its slots, after any steps that must fill them first.
 * Null, or why it cannot. */
const char *lower_terms(struct lowering *lowering, const struct lowered_instruction *instruction,
                        struct step *step);

/* Adds the steps that extend the step's results to their registers. */
void widen_results(struct lowering *lowering, const struct step *step);

#endif
