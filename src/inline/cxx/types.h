/* The C++ types that can be known from their spelling alone. */
#ifndef PTXKIT_INLINE_CXX_TYPES_H
#define PTXKIT_INLINE_CXX_TYPES_H

#include "inline/lexeme.h"

enum cxx_class { CXX_UNKNOWN, CXX_INTEGER, CXX_FLOATING, CXX_POINTER, CXX_STRUCT };

/* One of CUDA's, such as float4 and __half2. */
struct cuda_struct;

struct cxx_type {
    enum cxx_class class;
    unsigned bits;
    const struct cuda_struct *layout; /* for CXX_STRUCT */
    unsigned count;                   /* of its members x, y, z and w */
};

/* Whether the file gives one of CUDA's type names a meaning of its own, as host code does to half.
 */
struct own_types {
    bool has_any;
};

void note_own_type(struct own_types *own, const struct lexeme *word);

/* A type as it is written before a name or in a cast. */
struct spelt_type {
    const struct lexeme *first;
    struct cxx_type base; /* unknown for a name that is not built in */
    unsigned stars;
    bool is_plain; /* it has a built-in word, so it is a type and not an expression */
    bool is_constant, is_reference;
};

/* Reads backwards from `last`. */
struct spelt_type type_ending_at(const struct own_types *own, const struct lexeme *last);

struct cxx_type type_behind(struct spelt_type type, unsigned dereferences);
struct cxx_type type_of_member(struct cxx_type whole, const struct lexeme *member);
struct cxx_type type_of_number(const struct lexeme *number);

const char *describe_cxx_type(struct arena *arena, struct cxx_type type);

#endif
