/* Loads and stores of whole values, at any alignment. */
#ifndef PTXKIT_GEN_BUILD_ACCESS_H
#define PTXKIT_GEN_BUILD_ACCESS_H

#include "gen/build/arithmetic.h"
#include "gen/llvm/ir_type.h"

/* A pointer in the form that is best for an access: in the narrowest space known, and with its
 * constant part kept apart. */
struct address {
    struct name parameter; /* in .param this stands for the base */
    struct scalar base;
    uint64_t offset;
    enum space space;
    bool is_read_only; /* nothing writes it while the kernel runs */
};

struct place {
    struct address address;
    uint64_t align;
    const char *semantics; /* ".volatile", ".acquire.gpu", or null */
};

struct address address_of_variable(struct builder *b, struct name name, enum space space);

/* As one number in `space`, which is the address's own or else generic. */
struct scalar address_value(struct builder *b, struct address address, enum space space);
struct operand memory_operand(struct builder *b, struct address address);
const char *space_suffix(enum space space);

/* Unless `extension` is EXTEND_ANY, the parts arrive extended to `bits`. */
void load_parts(struct builder *b, struct place place, const struct part *parts, uint32_t count,
                unsigned bits, enum extension extension, struct scalar *loaded);
void store_parts(struct builder *b, struct place place, const struct part *parts, uint32_t count,
                 const struct scalar *stored);

/* The size has 64 bits. */
void copy_memory(struct builder *b, struct place to, struct place from, struct scalar size,
                 bool may_overlap);
void fill_memory(struct builder *b, struct place to, struct scalar byte, struct scalar size);

/* The threads of a block zero a .shared variable between them. They have yet to wait. */
void zero_shared(struct builder *b, struct address address, uint64_t size, uint64_t align);

struct scalar read_special(struct builder *b, const char *name, const char *selector,
                           unsigned bits);

#endif
