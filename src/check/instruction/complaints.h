/* Saying what is wrong with an instruction. None of this runs on correct code. */
#ifndef PTXKIT_CHECK_INSTRUCTION_COMPLAINTS_H
#define PTXKIT_CHECK_INSTRUCTION_COMPLAINTS_H

#include "check/instruction/operands.h"

/* The whole mnemonic's span if the modifier is not in it. */
struct span modifier_span(struct unit *unit, const struct instruction *instruction,
                          enum modifier word);

/* No form takes these modifiers. */
void complain_about_mnemonic(struct type_checker *checker, const struct instruction *instruction);

/* No available signature takes these operands. */
void complain_about_operands(struct type_checker *checker, struct instruction *instruction,
                             const struct signature *signatures) __attribute__((nonnull));

/* Warns that ptxas takes the instruction only because it checks too little. */
void complain_about_leniency(struct type_checker *checker, const struct instruction *instruction);

struct diagnostic *complain_about_misfit(struct type_checker *checker,
                                         const struct instruction *instruction,
                                         const struct signature *signature,
                                         const struct misfit *misfit);

/* The help and the fix for a literal of the wrong type. */
void advise_on_literal(const struct type_checker *checker, struct diagnostic *diagnostic,
                       const struct instruction *instruction, const struct misfit *misfit);

/* The same for an integer where an .f32 or an .f64 is needed. */
void advise_float(struct unit *unit, struct diagnostic *diagnostic, const struct operand *literal,
                  enum type type, bool is_type_sure);

/* The signature of the ISA proper under which the mnemonic takes these operands here, or null. */
struct mnemonic;
const struct signature *signature_taking(struct type_checker *checker,
                                         const struct mnemonic *mnemonic,
                                         const struct instruction *instruction);

/* Replaces the diagnostic's advice if one of the usual slips explains why the operands do not fit.
 * `misses` counts those that miss the nearest signature, and is 0 if their number is wrong. */
void advise_on_operand_slip(struct type_checker *checker, struct diagnostic *diagnostic,
                            const struct instruction *instruction, const struct signature *nearest,
                            unsigned misses);

/* The same as a warning, for a misfit that ptxas overlooks. */
void complain_about_overlooked(struct type_checker *checker, const struct signature *signature,
                               const struct misfit *misfit);

void complain_about_guard(struct type_checker *checker, const struct operand *guard);

#define LENIENCY_HELP "ptxas takes this, but the ISA gives it no meaning"

/* How to write with 16-bit registers what was written with 8-bit ones. */
#define B8_ADVICE                                                                                  \
    "keep bytes in .b16 registers: ld.u8 and cvt.u16.u8 widen one (.s8 and .s16 if it is "         \
    "signed), st.u8 stores it"

#endif
