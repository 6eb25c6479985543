/* Makes the statements of one PTX function from operations on scalars. */
#ifndef PTXKIT_GEN_BUILD_BUILDER_H
#define PTXKIT_GEN_BUILD_BUILDER_H

#include "ast/ast.h"
#include "gen/context.h"

enum __attribute__((packed)) scalar_kind { SCALAR_REGISTER, SCALAR_CONSTANT, SCALAR_HALVES };

/* What fills a register above a narrower integer. A bit set: zeros can also be copies of a sign. */
enum __attribute__((packed)) extension { EXTEND_ANY, EXTEND_ZERO, EXTEND_SIGN, EXTEND_BOTH };

/* An integer of 1 to 128 bits, or a float. One bit lives in a predicate, up to 64 in the smallest
 * of .b16, .b32 and .b64 that holds them, and more in two .b64 halves. */
struct scalar {
    enum scalar_kind kind;
    enum extension extension;
    enum type real; /* TYPE_NONE for an integer */
    uint8_t bits;
    union {
        uint32_t number;
        uint64_t constant;           /* zero above `bits` */
        const struct scalar *halves; /* low, high */
    };
};

/* A register or a label. They get their names once it is known which are used. */
struct temporary {
    unsigned family;
    uint32_t reads, index;
};

struct step {
    struct statement statement;
    bool is_pure; /* it only writes its first operand */
};

struct builder {
    struct context *context;
    const struct target *target;
    struct module module;
    VECTOR(struct temporary) temporaries;
    VECTOR(struct step) steps;
    VECTOR(struct declaration *) variables;
    uint32_t placeholder; /* the stem of a temporary's name until the function is finished */
};

/* Starts the module with its header. */
struct builder *new_builder(struct context *context, const struct target *target);
void append_item(struct builder *b, struct item item);
void start_function(struct builder *b);

/* Drops what nothing reads, declares the registers and adds the function to the module. */
void finish_function(struct builder *b, struct function *function);

/* Checks the module. Null if it or the input had errors. */
const struct module *finish_module(struct builder *b);

struct name make_name(struct builder *b, const char *text);
struct declaration *declare_scalar(struct builder *b, enum space space, enum type type,
                                   struct name name);
struct declaration *declare_bytes(struct builder *b, enum space space, struct name name,
                                  uint64_t size, uint64_t align);
struct directive *new_directive(struct builder *b, enum directive_kind kind,
                                const uint64_t *numbers, uint32_t count);

static inline unsigned register_bits(unsigned bits)
{
    return bits <= 16 ? 16 : bits <= 32 ? 32 : bits <= 64 ? 64 : 128;
}

static inline uint64_t low_mask(unsigned bits)
{
    return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
}

static inline bool is_constant(struct scalar scalar, uint64_t value)
{
    return scalar.kind == SCALAR_CONSTANT && scalar.constant == (value & low_mask(scalar.bits));
}

/* The same bits, as a float of that type or, for TYPE_NONE, as an integer. */
static inline struct scalar as_real(struct scalar scalar, enum type real)
{
    scalar.real = real;
    return scalar;
}

struct scalar constant(unsigned bits, uint64_t value); /* of at most 64 bits */
struct scalar join_halves(struct builder *b, unsigned bits, struct scalar low, struct scalar high);
struct scalar new_register(struct builder *b, unsigned bits);
void move(struct builder *b, struct scalar to, struct scalar from);
struct scalar copy(struct builder *b, struct scalar scalar); /* into a new register */

struct operand operand_of(struct builder *b, struct scalar scalar);
struct operand named_operand(struct builder *b, struct name name);
struct operand list_operand(struct builder *b, enum operand_kind kind, const struct operand *items,
                            uint32_t count);

enum purity { IMPURE, PURE };

void append_statement(struct builder *b, struct statement statement);
void emit(struct builder *b, enum purity purity, const char *mnemonic,
          const struct operand *operands, uint32_t count);

/* A pure instruction whose first operand is a new register of `bits`. */
struct scalar compute(struct builder *b, unsigned bits, const char *mnemonic,
                      const struct scalar *inputs, uint32_t count);

#define ARRAY_OF(type, ...)                                                                        \
    (const type[]){__VA_ARGS__}, (uint32_t)(sizeof((const type[]){__VA_ARGS__}) / sizeof(type))
#define EMIT(b, purity, mnemonic, ...)                                                             \
    emit(b, purity, mnemonic, ARRAY_OF(struct operand, __VA_ARGS__))
#define COMPUTE(b, bits, mnemonic, ...)                                                            \
    compute(b, bits, mnemonic, ARRAY_OF(struct scalar, __VA_ARGS__))
#define MNEMONIC(b, ...) SPELL((b)->context, __VA_ARGS__)

uint32_t new_label(struct builder *b);
void place_label(struct builder *b, uint32_t label);
void jump(struct builder *b, uint32_t label);
void jump_if(struct builder *b, struct scalar predicate, bool wanted, uint32_t label);

#endif
