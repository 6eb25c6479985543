/* A second statement of what each instruction gives, which shares no code with src/sem. It goes by
 * the opcode and the modifiers as written, takes integers a bit at a time or through GMP, and has
 * MPFR for floats. */
#ifndef PTXKIT_TESTSUITE_SEM_ORACLE_H
#define PTXKIT_TESTSUITE_SEM_ORACLE_H

#include "testsuite/sem/reference.h"
#include "testsuite/sem/samples.h"

/* One lane of one instruction. */
struct trial {
    const struct decoded *decoded;
    enum opcode opcode;
    uint128 in[MAX_INPUTS]; /* with !p applied */
    uint128 out[MAX_OUTPUTS];
    unsigned tolerance; /* for an approximation, in last places of the result */
};

void expect_integer(struct trial *trial);
void expect_video(struct trial *trial);
void expect_comparison(struct trial *trial);
void expect_real(struct trial *trial);
void expect_conversion(struct trial *trial);

static inline bool says(const struct trial *trial, enum modifier modifier)
{
    return has_modifier(trial->decoded->signature, modifier);
}

/* The Nth type in the mnemonic. */
static inline const struct reference_type *written_type(const struct trial *trial, unsigned index)
{
    return reference_type(trial->decoded->signature->types[index]);
}

static inline int128 power_of_two(unsigned exponent)
{
    return (int128)1 << exponent;
}

/* The Nth group of so many bits, as a number. */
static inline int128 part(uint128 value, unsigned index, unsigned bits, bool is_signed)
{
    int128 number = (int128)((value >> index * bits) % (uint128)power_of_two(bits));
    return is_signed && number >= power_of_two(bits - 1) ? number - power_of_two(bits) : number;
}

static inline uint128 placed(int128 number, unsigned index, unsigned bits)
{
    return (uint128)part((uint128)number, 0, bits, false) << index * bits;
}

static inline int128 clamped(int128 number, unsigned bits, bool is_signed)
{
    int128 low = is_signed ? -power_of_two(bits - 1) : 0, high = low + power_of_two(bits) - 1;
    return number < low ? low : number > high ? high : number;
}

/* `order` is negative, zero or positive. */
bool comparison_holds(const struct trial *trial, int order, bool is_unordered);

#endif
