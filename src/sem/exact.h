/* Float arithmetic in integers, with enough of the exact result for round_real to round it once,
 * in any mode and to any format. */
#ifndef PTXKIT_SEM_EXACT_H
#define PTXKIT_SEM_EXACT_H

#include "sem/formats.h"

/* a * b + c. The mode only gives the sign to a zero that comes from cancelling. */
struct real exact_fma(double a, double b, double c, enum rounding mode);
struct real exact_product(double a, double b);
struct real exact_quotient(double a, double b);
struct real exact_root(double a);

#endif
