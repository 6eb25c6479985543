/* The table compiler runs during the build and turns grammar/isa into C arrays.
 * docs/instruction-table.md describes its language. */
#ifndef PTXKIT_ISA_COMPILER_COMPILER_H
#define PTXKIT_ISA_COMPILER_COMPILER_H

#include "base/buffer.h"
#include "isa/compiler/tokens.h"
#include "isa/table.h"

#include <stdio.h>

/* Names in order; the number of the first is 1. */
struct vocabulary {
    VECTOR(const char *) words;
};

struct word_list {
    VECTOR(uint16_t) words;
};

struct set {
    const char *name;
    struct word_list list;
};

/* The files are read twice: once to learn the vocabularies, and again with those sorted. */
struct compiler {
    struct job *job;
    struct tokens tokens;
    bool is_second_pass;
    struct vocabulary opcodes, modifiers, slot_names, checks;

    VECTOR(struct set) sets;
    struct buffer text;
    VECTOR(uint16_t) lists;
    VECTOR(struct expression) expressions;
    VECTOR(struct slot) slots;
    VECTOR(struct operand_rule) operands;
    VECTOR(struct clause) clauses, table_clauses;
    VECTOR(struct form) forms;
    struct modifier_info *modifier_info;
    uint8_t order_classes;
};

/* words.c */
uint16_t word_number(const struct vocabulary *vocabulary, const char *word); /* 0 if absent */
uint16_t word_add(struct compiler *compiler, struct vocabulary *vocabulary, const char *word);
const struct set *next_set(const struct compiler *compiler);
bool at_words(const struct compiler *compiler);
void read_word_item(struct compiler *compiler, struct word_list *list);
struct word_list read_words(struct compiler *compiler);
struct rows add_list(struct compiler *compiler, const struct word_list *list);
uint32_t add_text(struct compiler *compiler, const char *text);
uint16_t row_index(const struct compiler *compiler, uint32_t index);

/* expressions.c */
uint16_t read_expression(struct compiler *compiler);
uint16_t read_primary(struct compiler *compiler);
uint64_t read_targets(struct compiler *compiler);

/* operands.c */
struct rows read_operands(struct compiler *compiler);

/* statements.c */
void read_statements(struct compiler *compiler);

/* output.c */
void write_header(const struct compiler *compiler, FILE *out);
void write_tables(struct compiler *compiler, FILE *out);

#endif
