/* The stages of flow_build(), in order. */
#ifndef PTXKIT_FLOW_BUILD_H
#define PTXKIT_FLOW_BUILD_H

#include "flow/flow.h"

/* Makes steps, blocks, uses and values, and settles each read that follows a write in its block. */
void scan_body(struct flow *flow);

/* Makes the graph and its dominators. */
bool connect_blocks(struct flow *flow);

/* Settles the other reads, adding the phis that they need. */
void resolve_exposed_reads(struct flow *flow);

bool step_ends_block(const struct flow *flow, const struct step *step);

#endif
