/* What the IR can ask of scalars, whether by an instruction or by an intrinsic. */
#ifndef PTXKIT_GEN_OPERATION_H
#define PTXKIT_GEN_OPERATION_H

/* clang-format off */
enum operation {
    DO_NOTHING,
    /* integer.c */
    DO_ADD, DO_SUB, DO_MUL, DO_AND, DO_OR, DO_XOR, DO_SHL, DO_LSHR, DO_ASHR,
    DO_UDIV, DO_UREM, DO_SDIV, DO_SREM, DO_UMIN, DO_UMAX, DO_SMIN, DO_SMAX,
    /* idiom.c */
    DO_ABS, DO_FSHL, DO_FSHR, DO_CTPOP, DO_CTLZ, DO_CTTZ, DO_BSWAP, DO_BITREVERSE,
    DO_UADD, DO_USUB, DO_UMUL, DO_SADD, DO_SSUB, DO_SMUL, /* saturating, or with a flag */
    /* real.c */
    DO_FADD, DO_FSUB, DO_FMUL, DO_FDIV, DO_FREM, DO_FMA, DO_FMULADD, DO_SQRT,
    DO_FNEG, DO_FABS, DO_COPYSIGN, DO_MINNUM, DO_MAXNUM, DO_MINIMUM, DO_MAXIMUM,
    DO_FLOOR, DO_CEIL, DO_FTRUNC, DO_RINT, DO_ROUND, DO_LDEXP, DO_POWI,
    DO_POW, DO_EXP, DO_EXP2, DO_EXP10, DO_LOG, DO_LOG2, DO_LOG10, DO_SIN, DO_COS, /* approximate */
    /* cast.c */
    DO_TRUNC, DO_ZEXT, DO_SEXT, DO_FPTRUNC, DO_FPEXT, DO_FPTOUI, DO_FPTOSI, DO_UITOFP, DO_SITOFP,
    DO_PTRTOINT, DO_INTTOPTR, DO_BITCAST, DO_ADDRSPACECAST,
    /* only in atomicrmw */
    DO_EXCHANGE, DO_NAND, DO_INCREMENT, DO_DECREMENT,
};
/* clang-format on */

/* A comparison is the set of outcomes that make it true. */
enum comparison {
    IF_LESS = 1,
    IF_EQUAL = 2,
    IF_GREATER = 4,
    IF_UNORDERED = 8,
    IF_UNEQUAL = IF_LESS | IF_GREATER,
    IF_ORDERED = IF_UNEQUAL | IF_EQUAL,
    AS_SIGNED = 16,
    /* Which instructions have this predicate. */
    IN_ICMP = 32,
    IN_FCMP = 64,
};

#endif
