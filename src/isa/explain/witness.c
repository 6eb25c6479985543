/* A legal mnemonic of a form, found by changing one slot at a time while that breaks fewer rules.
 */
#include "isa/evaluate.h"
#include "isa/explain/parts.h"

enum { MAX_STARTS = 16 };

unsigned count_faults(const struct match *match)
{
    struct setting setting = {match, &(struct platform){.version = NEWEST_VERSION}};
    struct clause_cursor cursor = {0};
    unsigned faults = 0;
    uint64_t allowed = targets_from(0, 0);
    for (const struct clause *clause; (clause = next_applying_clause(&setting, &cursor));) {
        if (clause->kind == CLAUSE_REQUIRE || clause->kind == CLAUSE_FORBID)
            faults +=
                evaluate_condition(&setting, clause->value) == (clause->kind == CLAUSE_FORBID);
        else if (clause->kind == CLAUSE_NEEDS)
            allowed &= ~clause->gate.excluded;
        else
            faults += clause->kind == CLAUSE_ACCIDENT || clause->kind == CLAUSE_DIALECT;
    }
    if (faults || !allowed)
        return faults + !allowed;
    struct platform newest = {
        .version = NEWEST_VERSION,
        .target = nearest_target((struct gate){.excluded = ~allowed}, &targets[TARGET_COUNT - 1])};
    return broken_clause(&(struct setting){match, &newest}) != NULL;
}

/* The choice after a slot's last word is to leave it empty. */
static unsigned choice_count(const struct slot *slot)
{
    return slot->words.count + (unsigned)slot->optional;
}

static enum modifier choice_at(const struct slot *slot, unsigned index)
{
    return index < slot->words.count ? table_lists[slot->words.first + index] : MOD_NONE;
}

static enum modifier plainest_choice(const struct form *form, const struct slot *slot)
{
    static const enum modifier usual[] = {MOD_f32, MOD_s32, MOD_u32, MOD_b32};
    if (form->opcode == OP_cvta && list_has(slot->words, MOD_u64))
        return MOD_u64;
    for (size_t i = 0; !slot->optional && i < COUNT_OF(usual); i++)
        if (list_has(slot->words, usual[i]))
            return usual[i];
    return slot->optional ? MOD_NONE : choice_at(slot, 0);
}

static bool descend(struct match *match, uint32_t fixed)
{
    unsigned faults = count_faults(match);
    for (unsigned before = faults + 1; faults && faults < before;) {
        before = faults;
        for (unsigned i = match->form->slots.count; faults && i-- > 0;) {
            const struct slot *slot = form_slot(match->form, i);
            for (unsigned j = 0; !(fixed >> i & 1) && j < choice_count(slot); j++) {
                struct match trial = *match;
                trial.filled[i] = choice_at(slot, j);
                unsigned count = count_faults(&trial);
                if (count < faults) {
                    faults = count;
                    *match = trial;
                }
            }
        }
    }
    return !faults;
}

static void drop_needless_words(struct match *match, uint32_t fixed)
{
    for (unsigned i = 0; i < match->form->slots.count; i++) {
        struct match trial = *match;
        trial.filled[i] = MOD_NONE;
        if (!(fixed >> i & 1) && form_slot(match->form, i)->optional && !count_faults(&trial))
            *match = trial;
    }
}

/* `fixed` has a bit for each slot that must stay as it is. */
static bool search(struct match *match, uint32_t fixed, uint32_t seed)
{
    const struct match given = *match;
    uint32_t state = seed;
    for (unsigned start = 0; start < MAX_STARTS; start++) {
        for (unsigned i = 0; i < match->form->slots.count; i++) {
            const struct slot *slot = form_slot(match->form, i);
            state = state * 1664525 + 1013904223;
            bool is_plain = (!start && !seed) || (slot->optional && state >> 31);
            if (!(fixed >> i & 1))
                match->filled[i] = is_plain ? plainest_choice(match->form, slot)
                                            : choice_at(slot, (state >> 12) % slot->words.count);
        }
        if (!descend(match, fixed))
            continue;
        if (!seed)
            drop_needless_words(match, fixed);
        return true;
    }
    *match = given;
    return false;
}

static uint32_t filled_slots(const struct match *match)
{
    uint32_t filled = 0;
    for (unsigned i = 0; i < match->form->slots.count; i++)
        filled |= (uint32_t)(match->filled[i] != MOD_NONE) << i;
    return filled;
}

bool find_witness(struct match *match, uint32_t seed)
{
    /* Where ptxas lets these two be left out, today's code still has them. */
    struct match usual = *match;
    for (unsigned i = 0; !seed && i < match->form->slots.count; i++) {
        enum modifier first = choice_at(form_slot(match->form, i), 0);
        if (!usual.filled[i] &&
            (first == MOD_sync || (first == MOD_aligned && match->form->opcode != OP_barrier)))
            usual.filled[i] = first;
    }
    if (!search(&usual, filled_slots(&usual), seed))
        return search(match, filled_slots(match), seed);
    *match = usual;
    return true;
}

bool slot_can_hold(const struct match *given, unsigned index, enum modifier word)
{
    struct match trial = *given;
    trial.filled[index] = word;
    return search(&trial, filled_slots(given) | UINT32_C(1) << index, 0);
}
