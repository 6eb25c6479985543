/* Variables, registers and parameters. */
#ifndef PTXKIT_AST_DECLARATION_H
#define PTXKIT_AST_DECLARATION_H

#include "ast/data.h"

enum __attribute__((packed)) linkage {
    LINKAGE_NONE,
    LINKAGE_EXTERN,
    LINKAGE_VISIBLE,
    LINKAGE_WEAK,
    LINKAGE_COMMON,
};

enum attribute_kind { ATTRIBUTE_MANAGED, ATTRIBUTE_UNIFIED, ATTRIBUTE_STUB };

struct attribute {
    enum attribute_kind kind;
    struct span span;
    uint64_t uuid[2];
    struct attribute *next;
};

/* ".ptr .global .align 16" after the type of a kernel parameter */
struct pointee {
    struct span span;
    bool has_ptr; /* ".align 16" may stand alone */
    enum space space;
    enum type opaque; /* ".ptr .texref" */
    bool has_align;
    uint64_t align;
};

/* One declared name: "%r<8>", "table[4][] = {...}". */
struct variable {
    struct name name; /* the stem is 0 for "_" */
    struct span span; /* of the name */
    bool is_range;
    uint64_t range;
    uint32_t dimension_count;
    const uint64_t *dimensions; /* 0 where the size is left out */
    struct data initializer;
    struct variable *next;
};

struct declaration {
    struct span span, type_span;
    enum linkage linkage;
    enum space space;
    enum type type;
    uint8_t vector; /* 0 for a scalar */
    bool has_align, has_bank;
    bool is_hidden; /* ".hidden" before a parameter */
    uint64_t align;
    uint64_t bank; /* .const[2] */
    struct attribute *attributes;
    struct pointee *pointee;
    struct variable *variables; /* exactly one for a parameter */
    struct declaration *next;   /* the next parameter */
};

#endif
