/* Nearly every operand is a member of the innermost range of its stem, so that is bound in line. */
#ifndef PTXKIT_CHECK_NAMES_MEMBERS_H
#define PTXKIT_CHECK_NAMES_MEMBERS_H

#include "check/checker.h"

static inline uint32_t new_binding(struct checker *checker, const struct symbol *symbol,
                                   uint32_t member)
{
    struct binding *binding = VECTOR_PUSH(checker->unit->job, checker->body.bindings);
    *binding = symbol && symbol->kind != SYMBOL_UNKNOWN
                   ? (struct binding){symbol,       member,        symbol->kind,
                                      symbol->type, symbol->space, symbol->vector}
                   : (struct binding){.member = NO_INDEX};
    checker->types.bindings = checker->body.bindings.items;
    return checker->body.bindings.count - 1;
}

/* Gives the range, or null if the name is anything else and is still to be bound. */
static inline const struct symbol *bind_plain_member(struct checker *checker,
                                                     struct operand *operand)
{
    const struct stem *stem = &checker->scopes.stems.items[operand->name.stem];
    const struct entry *range = stem->range;
    uint32_t member = operand->name.index;
    if (!range || !range->members || member >= range->range || stem->numbered)
        return NULL;
    if (!range->members[member])
        range->members[member] = new_binding(checker, &range->symbol, member);
    operand->binding = range->members[member];
    return &range->symbol;
}

#endif
