/* What the scanner and the parser of LLVM IR call. Operands wait on a stack until the construct
 * that holds them takes them off. */
#ifndef PTXKIT_GEN_LLVM_READER_H
#define PTXKIT_GEN_LLVM_READER_H

#include "gen/llvm/ir.h"

struct keyword {
    const char *text;
    int token;
    unsigned value;
};

struct reader {
    struct context *context;
    struct ir_module *module;
    uint32_t offset;      /* where the scanner is */
    unsigned parentheses; /* open in text that the scanner skips */
    bool has_2011_triple;
    struct map keywords, type_index;
    VECTOR(struct ir_type *) types; /* named and integer types */
    VECTOR(struct ir_value) stack;

    VECTOR(struct ir_instruction) instructions; /* of the function being read */
    VECTOR(struct ir_block) blocks;
    bool in_block;
    uint64_t next_number; /* for a value or a block without a name */
};

/* grammar/llvm_scanner.l */
void scan_and_parse_llvm(struct reader *reader);

/* keywords.c. An unknown word is an error. */
void load_keywords(struct reader *reader);
const struct keyword *read_keyword(struct reader *reader, const char *text, size_t length);

/* literal.c */
uint32_t read_name(struct reader *reader, const char *text, size_t length); /* perhaps quoted */
struct ir_value read_integer(const char *text);
struct ir_value read_decimal_float(struct reader *reader, const char *text);
struct ir_value read_hex_float(struct reader *reader, const char *digits, enum type format);
uint64_t read_count(struct reader *reader, struct ir_value number);
uint64_t read_alignment(struct reader *reader, uint64_t number);

/* reader.c */
enum space read_space(struct reader *reader, uint64_t number);
struct ir_type *read_integer_type(struct reader *reader, const char *text);
struct ir_type *named_type(struct reader *reader, uint32_t name);
struct ir_type *take_struct(struct reader *reader, uint32_t count, bool is_packed);
struct ir_type *take_function_type(struct reader *reader, struct ir_type *result, uint32_t count);
void ir_push(struct reader *reader, struct ir_value value, struct ir_type *type, struct span span);
void ir_attach(struct reader *reader, struct ir_attributes attributes); /* to the newest operand */
struct ir_list ir_take(struct reader *reader, uint32_t count);
struct ir_attributes with_setting(struct reader *reader, struct ir_attributes attributes,
                                  uint32_t key, uint32_t value, struct span span);
struct ir_instruction take_instruction(struct reader *reader, const struct keyword *word,
                                       enum ir_opcode opcode, uint32_t count, struct ir_type *type);
struct ir_value as_expression(struct reader *reader, struct ir_instruction instruction);
struct ir_type *pointee_of(struct reader *reader, uint32_t back); /* of an operand on the stack */

void ir_add_label(struct reader *reader, uint32_t name, struct span span);
void ir_add_instruction(struct reader *reader, uint32_t result, struct ir_instruction instruction,
                        struct span span);
void ir_begin_body(struct reader *reader, struct ir_global *function);
void ir_end_body(struct reader *reader, struct ir_global *function);
void ir_add_global(struct reader *reader, struct ir_global global);
void ir_add_type(struct reader *reader, uint32_t name, const struct ir_type *type);
void ir_add_group(struct reader *reader, uint32_t name, struct ir_attributes attributes);
void ir_add_node(struct reader *reader, uint32_t name, struct ir_value node);
void check_triple(struct reader *reader, uint32_t triple);
void check_layout(struct reader *reader, uint32_t layout);

#endif
