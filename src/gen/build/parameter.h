/* How values pass through .param, in the ABI that LLVM and nvcc share. */
#ifndef PTXKIT_GEN_BUILD_PARAMETER_H
#define PTXKIT_GEN_BUILD_PARAMETER_H

#include "gen/build/access.h"

struct parameter {
    struct ir_type *type;
    struct declaration *declaration;
    struct place place;
};

/* A device function's integers take at least 32 bits, and a kernel's their own size. */
struct parameter new_parameter(struct builder *b, const char *name, struct ir_type *type,
                               bool of_kernel);

/* For memory that is passed by value. */
struct parameter new_byte_parameter(struct builder *b, const char *name, struct ir_type *type,
                                    uint64_t align);

struct scalar *read_parameter(struct builder *b, const struct parameter *parameter);
void write_parameter(struct builder *b, const struct parameter *parameter,
                     const struct scalar *scalars, enum extension extension);

#endif
