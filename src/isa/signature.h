/* What one mnemonic means: a form of the instruction table with every choice made. */
#ifndef PTXKIT_ISA_SIGNATURE_H
#define PTXKIT_ISA_SIGNATURE_H

#include "isa/operand_spec.h"
#include "isa/target.h"
#include "isa/words.h" /* generated: OP_ld, MOD_global, MOD_L2_cache_hint, MOD_shared_cta */

enum { MAX_MODIFIERS = 24, MAX_TYPES = 6 };

/* What a gate refuses. */
enum obstacle { OBSTACLE_NONE, OBSTACLE_MNEMONIC, OBSTACLE_OPERANDS };

struct signature {
    enum opcode opcode;
    uint16_t effects;
    uint16_t check_count;
    uint32_t operand_count;
    const struct operand_spec *operands;
    const struct signature *next; /* another way to give operands to the same mnemonic */
    bool available;               /* on the platform that it was resolved for */
    bool has_bank;                /* it is written .const[bank] */
    enum modifier ignored;        /* the first modifier that is written and has no effect */
    const char *tolerated;        /* what is wrong with operands that only ptxas takes */
    const char *accident;         /* why a form that ptxas takes is no part of the ISA */
    bool has_base_rules;          /* an address asks more of its register than most do */
    unsigned bank;
    const enum named_check *checks;

    enum action action;
    struct form_options options;
    const char *unsupported; /* why, for ACTION_unsupported */

    uint8_t modifier_count, type_count;
    uint8_t vector;                         /* 4 for .v4, otherwise 0 */
    enum space spaces[2];                   /* as written: the destination comes first */
    enum type types[MAX_TYPES];             /* as written */
    enum modifier modifiers[MAX_MODIFIERS]; /* in the table's order */

    const char *name;     /* "mul.lo" */
    const char *mnemonic; /* the canonical spelling, "mul.lo.u32" */
    struct gate gate;
    enum obstacle obstacle;
    enum modifier gated_modifier; /* the one to point at, if there is one */
    const char *modern_hint;      /* set where a form of the 2011 dialect is not available */
    const struct form *form;
};

static inline bool has_effect(const struct signature *signature, enum effect effect)
{
    return signature->effects >> effect & 1;
}

static inline bool has_modifier(const struct signature *signature, enum modifier modifier)
{
    for (unsigned i = 0; i < signature->modifier_count; i++)
        if (signature->modifiers[i] == modifier)
            return true;
    return false;
}

/* The first operand with the role, not looking inside pairs and tuples, or operand_count. */
static inline uint32_t operand_with_role(const struct signature *signature, enum role role)
{
    uint32_t i = 0;
    while (i < signature->operand_count && signature->operands[i].role != role)
        i++;
    return i;
}

const char *opcode_name(enum opcode opcode);
const char *modifier_name(enum modifier modifier); /* with its dot */

/* These give OP_NONE and MOD_NONE for an unknown word. A modifier has its dot. */
enum opcode opcode_find(const char *text, size_t length);
enum modifier modifier_find(const char *text, size_t length);

#endif
