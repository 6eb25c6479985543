/* Values that nothing has set. They may be copied and computed on; an error comes where one decides
 * something or leaves the kernel. observe.h has the part that any handler needs. */
#ifndef PTXKIT_RUN_OBSERVE_UNSET_H
#define PTXKIT_RUN_OBSERVE_UNSET_H

#include "run/observe/observe.h"

#define USE_ADDRESS "decides an address"
#define USE_OPERAND "decides what the instruction does"
#define USE_STORED "is stored to global memory"

/* Reports the lanes in which any of `bits` is unset in any of the words, and then takes them for
 * set, so that one fault is one finding. */
void require_set(const struct issue *issue, uint32_t slot, uint32_t words, uint32_t lanes,
                 uint32_t bits, const char *use);

struct unset_origin origin_of(const struct frame *frame, uint32_t slot);

/* The unset bits of a word in all lanes. */
void get_unset_bits(const struct frame *frame, uint32_t slot, struct lanes *bits);

/* Before a lane action that has an unset input. */
void propagate_unset(const struct issue *issue);

/* Before a step whose guard is unset in some of `lanes`. Gives those that are to run it. */
uint32_t observe_unset_guard(struct issue *issue, uint32_t lanes, uint32_t active);

#endif
