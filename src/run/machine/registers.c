#include "run/machine/registers.h"

#include "run/machine/masks.h"
#include "run/observe/unset.h"

uint32_t true_lanes(const struct lanes *predicate)
{
    return lanes_other_than(predicate, 0);
}

uint32_t lanes_where(const struct issue *issue, const struct argument *argument)
{
    if (issue->worker->sanitizes)
        require_set(issue, slots_of(issue->step, argument)->terms[0], 1, issue->lanes, 1,
                    USE_OPERAND);
    uint32_t holds = true_lanes(term_at(issue, argument, 0));
    return argument->terms->is_inverted ? ~holds : holds;
}

uint64_t steering_value(const struct issue *issue, const struct argument *argument, uint32_t term,
                        unsigned lane)
{
    unsigned bits = type_bits(argument->terms[term].type);
    uint32_t slot = slots_of(issue->step, argument)->terms[term];
    uint32_t mask = bits < 32 ? (UINT32_C(1) << bits) - 1 : UINT32_MAX;
    if (issue->worker->sanitizes)
        require_set(issue, slot, bits > 32 ? 2 : 1, lane_bit(lane), mask, USE_OPERAND);
    if (bits > 32)
        return lane64(slot_at(issue, slot), lane);
    return (slot_at(issue, slot)->lane[lane] & mask) ^ argument->terms[term].is_inverted;
}

uint64_t address_in(const struct issue *issue, const struct argument *argument, unsigned lane)
{
    const struct slots *slots = slots_of(issue->step, argument);
    const struct lanes *base = slot_at(issue, slots->terms[0]);
    if (issue->worker->sanitizes)
        require_set(issue, slots->terms[0], slots->is_narrow ? 1 : 2, lane_bit(lane), UINT32_MAX,
                    USE_ADDRESS);
    if (slots->is_narrow)
        return (uint32_t)(base->lane[lane] + (uint32_t)slots->offset);
    return lane64(base, lane) + (uint64_t)slots->offset;
}

VECTORIZED(blend_into, (struct lanes * into, const struct lanes *from, uint32_t mask),
           (into, from, mask))
{
    if (mask == ALL_LANES)
        *into = *from;
    else
        blend_lanes(into, from, mask);
}

void write_slot(const struct issue *issue, uint32_t slot, const struct lanes *value)
{
    BEST(blend_into)(slot_at(issue, slot), value, issue->lanes);
    if (issue->frame->unset)
        issue->frame->unset[slot] &= ~issue->lanes;
}

void write_in_lane(const struct issue *issue, const struct argument *argument, uint32_t term,
                   unsigned lane, uint64_t bits)
{
    uint32_t slot = slots_of(issue->step, argument)->terms[term];
    for (uint32_t word = 0; word < words_of(argument->terms[term].type) && word < 2; word++) {
        slot_at(issue, slot + word)->lane[lane] = (uint32_t)(bits >> 32 * word);
        if (issue->frame->unset)
            issue->frame->unset[slot + word] &= ~lane_bit(lane);
    }
}

VECTORIZED(fill_into, (const struct issue *issue, uint32_t slot, uint32_t words, uint64_t bits),
           (issue, slot, words, bits))
{
    fill_words(issue, slot, words, bits);
}

void fill_slots(const struct issue *issue, uint32_t slot, uint32_t words, uint64_t bits)
{
    BEST(fill_into)(issue, slot, words, bits);
}

void write_uniform(const struct issue *issue, const struct argument *argument, uint32_t term,
                   uint64_t bits)
{
    fill_slots(issue, slots_of(issue->step, argument)->terms[term],
               words_of(argument->terms[term].type), bits);
}
