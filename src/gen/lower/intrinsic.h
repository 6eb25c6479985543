/* The intrinsics that gen knows. */
#ifndef PTXKIT_GEN_LOWER_INTRINSIC_H
#define PTXKIT_GEN_LOWER_INTRINSIC_H

#include "gen/operation.h"

enum lowering_method {
    BY_IGNORING,
    BY_PASSING,       /* gives its first argument */
    BY_OPERATION,     /* on each lane */
    BY_OVERFLOW,      /* the operation, and whether it overflowed */
    BY_REDUCTION,     /* the operation across the lanes */
    BY_ORDERING,      /* -1, 0 or 1; DO_SMIN for signed operands */
    BY_SATURATING,    /* the cast, clamped */
    BY_ROUNDING,      /* the operation, and then to an integer */
    BY_CLASSIFYING,   /* llvm.is.fpclass */
    BY_SPLITTING,     /* llvm.frexp, or with DO_FTRUNC llvm.modf */
    BY_COPYING,       /* DO_EXCHANGE where the two sides may overlap */
    BY_FILLING,       /* llvm.memset */
    BY_INSTRUCTION,   /* the mnemonic, with the result and the arguments as its operands */
    BY_WARP_FUNCTION, /* the same, but the first argument, a mask, goes last */
};

/* The shape has a letter for the result and then one for each argument:
 *
 *     v  void      b  i1       c  i8       w  i32      l  i64     s  float    d  double
 *     p  a pointer             n  any scalar integer              *  whatever follows
 *     I  integer lanes, and F  floating-point lanes, of one type wherever the letter stands
 *     i  as many integer lanes as I or F has, of any width
 *     W  i32 or float, one type          e  the element of I or F
 *     O  the pair of I and its i1s       X  the pair of F and its i32s
 *     P  a pair of F */
struct intrinsic {
    const char *name; /* between "llvm." and the types at the end */
    const char *shape;
    enum lowering_method method;
    enum operation operation;
    const char *mnemonic;
};

/* Null if it is unknown. */
const struct intrinsic *find_intrinsic(const char *name);

#endif
