/* Functions that compute a whole warp at once, for the forms that compilers emit. */
#ifndef PTXKIT_SEM_VECTOR_CHOOSE_H
#define PTXKIT_SEM_VECTOR_CHOOSE_H

#include "sem/compute.h"

/* Each gives null if it has none for operation->decoded, and may set the constants. */
compute_function *choose_move(struct operation *operation);
compute_function *choose_integer(struct operation *operation);
compute_function *choose_logic(struct operation *operation);
compute_function *choose_compare(struct operation *operation);
compute_function *choose_real(struct operation *operation);
compute_function *choose_convert(struct operation *operation);

/* The parts of choose_real, for forms whose operands have one type and that round to the nearest.
 */
compute_function *choose_f64(enum action action);
compute_function *choose_half(struct operation *operation);

/* The parts of choose_convert. */
compute_function *choose_whole(struct operation *operation);
compute_function *choose_fp8(const struct decoded *decoded);

#endif
