/* How handlers read and write registers. */
#ifndef PTXKIT_RUN_MACHINE_REGISTERS_H
#define PTXKIT_RUN_MACHINE_REGISTERS_H

#include "run/machine/machine.h"
#include "run/machine/masks.h"

/* The lanes in which a predicate holds. */
uint32_t true_lanes(const struct lanes *predicate);

/* The same for an argument, with its !p applied. */
uint32_t lanes_where(const struct issue *issue, const struct argument *argument);

/* A term in one lane, zero-extended from its type. It steers the instruction, as a size, a mask or
 * a descriptor does, so the sanitizer reports it if it is unset. */
uint64_t steering_value(const struct issue *issue, const struct argument *argument, uint32_t term,
                        unsigned lane);

/* An address argument in one lane, with its offset; reported likewise. */
uint64_t address_in(const struct issue *issue, const struct argument *argument, unsigned lane);

/* Writes one word in the issue's lanes, where it is then set. */
void write_slot(const struct issue *issue, uint32_t slot, const struct lanes *value);

/* The same for several words, with one value in all the lanes. */
void fill_slots(const struct issue *issue, uint32_t slot, uint32_t words, uint64_t bits);

/* The same, for a caller that is itself vectorized. */
static ALWAYS_INLINE void fill_words(const struct issue *issue, uint32_t slot, uint32_t words,
                                     uint64_t bits)
{
    struct frame *frame = issue->frame;
    uint32_t lanes = issue->lanes;
    for (uint32_t end = slot + words; slot < end; slot++, bits >>= 32) {
        struct lanes *into = &frame->slots[slot];
        if (lanes == frame->lanes)
            fill_lanes(into, (uint32_t)bits);
        else
            EACH_LANE (i)
                into->lane[i] ^= (into->lane[i] ^ (uint32_t)bits) & spread_bit(lanes, i);
        if (frame->unset)
            frame->unset[slot] &= ~lanes;
    }
}

/* Writes a term of up to 64 bits, in one lane or with the same value in all the issue's. */
void write_in_lane(const struct issue *issue, const struct argument *argument, uint32_t term,
                   unsigned lane, uint64_t bits);
void write_uniform(const struct issue *issue, const struct argument *argument, uint32_t term,
                   uint64_t bits);

#endif
