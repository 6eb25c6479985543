/* Initializers and section contents, packed into bytes: they can hold millions of numbers. */
#ifndef PTXKIT_AST_DATA_H
#define PTXKIT_AST_DATA_H

#include "ast/operand.h"

enum datum_kind {
    DATUM_OPEN, /* { */
    DATUM_CLOSE,
    DATUM_INTEGER,    /* bits, is_unsigned; 0xff00(5) arrives with its mask */
    DATUM_F32,        /* bits */
    DATUM_F64,        /* bits */
    DATUM_NAME,       /* name + offset, perhaps in generic() or a mask; ".debug_str" is a name */
    DATUM_FIELD,      /* "name =" in an opaque initializer; its value follows */
    DATUM_LABEL,      /* "name:" in a section */
    DATUM_TYPE,       /* ".b8" in a section; its values follow */
    DATUM_DIFFERENCE, /* name - other, in a section */
};

struct datum {
    enum datum_kind kind;
    struct span span;
    enum type type;
    bool is_unsigned, is_generic, has_mask, has_offset;
    uint64_t bits, mask;
    int64_t offset;
    struct name name, other;
};

struct data {
    const uint8_t *bytes;
    size_t size; /* 0: none */
};

/* Start one as (struct data_writer){.bytes = {.job = job}}. */
struct data_writer {
    struct buffer bytes;
    uint32_t position;
};

/* Start one as (struct data_reader){.rest = data}. */
struct data_reader {
    struct data rest;
    uint32_t position;
};

void data_write(struct data_writer *writer, const struct datum *datum);

/* Copies what was written into the arena and empties the writer. */
struct data data_finish(struct data_writer *writer, struct arena *arena);

bool data_read(struct data_reader *reader, struct datum *datum);

#endif
