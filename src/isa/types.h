/* Data types and state spaces. */
#ifndef PTXKIT_ISA_TYPES_H
#define PTXKIT_ISA_TYPES_H

#include <stdbool.h>
#include <stddef.h>

enum type_class {
    CLASS_NONE,
    CLASS_PREDICATE,
    CLASS_BITS,
    CLASS_UNSIGNED,
    CLASS_SIGNED,
    CLASS_FLOAT,
    CLASS_PACKED, /* a format that only instructions name; it lives in a .bN register */
    CLASS_OPAQUE,
};

/* clang-format off */
#define TYPE_LIST(X) \
    X(pred, PREDICATE, 1) \
    X(b8, BITS, 8) X(b16, BITS, 16) X(b32, BITS, 32) X(b64, BITS, 64) X(b128, BITS, 128) \
    X(u8, UNSIGNED, 8) X(u16, UNSIGNED, 16) X(u32, UNSIGNED, 32) X(u64, UNSIGNED, 64) \
    X(s8, SIGNED, 8) X(s16, SIGNED, 16) X(s32, SIGNED, 32) X(s64, SIGNED, 64) \
    X(f16, FLOAT, 16) X(f16x2, FLOAT, 32) X(f32, FLOAT, 32) X(f64, FLOAT, 64) \
    X(texref, OPAQUE, 64) X(samplerref, OPAQUE, 64) X(surfref, OPAQUE, 64) \
    X(bf16, PACKED, 16) X(bf16x2, PACKED, 32) X(tf32, PACKED, 32) X(f32x2, PACKED, 64) \
    X(u16x2, PACKED, 32) X(s16x2, PACKED, 32) X(u8x4, PACKED, 32) X(s8x4, PACKED, 32) \
    X(b1, PACKED, 1) X(u2, PACKED, 2) X(s2, PACKED, 2) X(u4, PACKED, 4) X(s4, PACKED, 4) \
    X(e4m3, PACKED, 8) X(e4m3x2, PACKED, 16) X(e4m3x4, PACKED, 32) \
    X(e5m2, PACKED, 8) X(e5m2x2, PACKED, 16) X(e5m2x4, PACKED, 32) \
    X(e2m3, PACKED, 6) X(e2m3x2, PACKED, 16) X(e2m3x4, PACKED, 32) \
    X(e3m2, PACKED, 6) X(e3m2x2, PACKED, 16) X(e3m2x4, PACKED, 32) \
    X(e2m1, PACKED, 4) X(e2m1x2, PACKED, 8) X(e2m1x4, PACKED, 16) \
    X(ue8m0, PACKED, 8) X(ue8m0x2, PACKED, 16) X(ue4m3, PACKED, 8) X(s2f6x2, PACKED, 16) \
    X(ue8m0x4, PACKED, 32) X(ue5m3, PACKED, 8) X(ue5m3x2, PACKED, 16) X(e2m1p4x4, PACKED, 32) \
    X(b2, PACKED, 2) X(b4, PACKED, 4) X(b256, PACKED, 256) X(b1024, PACKED, 1024)

#define SPACE_LIST(X) X(reg) X(sreg) X(const) X(global) X(local) X(param) X(shared) X(tex)
/* clang-format on */

/* A type has the same number as its modifier: TYPE_u32 is MOD_u32. */
enum __attribute__((packed)) type {
    TYPE_NONE,
#define X(name, class, bits) TYPE_##name,
    TYPE_LIST(X)
#undef X
        TYPE_COUNT
};

/* SPACE_NONE is generic addressing in an instruction. */
enum __attribute__((packed)) space {
    SPACE_NONE,
#define X(name) SPACE_##name,
    SPACE_LIST(X)
#undef X
        SPACE_COUNT
};

struct type_info {
    char name[12]; /* with its dot */
    enum type_class class;
    unsigned bits;
};

extern const struct type_info type_table[TYPE_COUNT];

static inline const char *type_name(enum type type)
{
    return type_table[type].name;
}

static inline enum type_class type_class(enum type type)
{
    return type_table[type].class;
}

static inline unsigned type_bits(enum type type)
{
    return type_table[type].bits;
}

static inline bool type_is_integer(enum type type)
{
    return type_class(type) == CLASS_UNSIGNED || type_class(type) == CLASS_SIGNED;
}

/* An integer, or bits that can hold one. */
static inline bool type_is_integral(enum type type)
{
    return type_is_integer(type) || type_class(type) == CLASS_BITS;
}

/* These give TYPE_NONE if there is no such type. The name has its dot. */
enum type type_find(const char *name, size_t length);
enum type type_of_class(enum type_class class, unsigned bits);

/* Whether an instruction of type `wanted` takes a register declared as `declared`. `wider` is the
 * leave that ld, st and cvt have to use a larger register. */
bool type_takes_register(enum type wanted, enum type declared, bool wider);

const char *space_name(enum space space); /* ".global", or "generic" */

#endif
