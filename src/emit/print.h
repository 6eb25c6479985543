/* Prints checked AST nodes in their one spelling, each without indentation or line end. */
#ifndef PTXKIT_EMIT_PRINT_H
#define PTXKIT_EMIT_PRINT_H

#include "ast/ast.h"
#include "base/map.h"
#include "base/unit.h"

enum { VALUES_PER_LINE = 16 }; /* of an initializer or a section */

/* What is printed for a binding: a stem and perhaps a number, or with no stem its own name. */
struct alias {
    const char *stem;
    uint32_t length;
    uint32_t number; /* or NO_INDEX */
};

struct ast_printer {
    struct unit *unit;
    struct buffer *out;
    const struct binding *bindings;
    VECTOR(struct alias) aliases; /* by binding; one beyond the count keeps its name */
    struct map declared;          /* from the address of a variable or directive to its binding */
    struct map debug_labels;      /* from a name to 1 + its number after debug_stem */
    const char *debug_stem;
    bool drops_debug_target;
    bool keeps_zero_offsets; /* without optimization, adding 0 is an instruction */

    /* For comparing: print one of the types that mean the same, and note each alias printed. */
    bool is_abstract;
    VECTOR(uint32_t) mentions;
};

struct ast_printer ast_printer_new(struct unit *unit, struct buffer *out);

static inline uint64_t address_key(const void *node)
{
    return (uint64_t)(uintptr_t)node;
}

/* print_instruction.c */
void print_binding(struct ast_printer *printer, uint32_t binding, struct name own);
void print_signed(struct buffer *out, int64_t value);
void print_literal(struct ast_printer *printer, enum operand_kind kind, uint64_t bits,
                   enum type type);
void print_checked_instruction(struct ast_printer *printer, const struct instruction *instruction);

/* print_declaration.c; none prints a semicolon */
void print_variable(struct ast_printer *printer, const struct declaration *declaration,
                    const struct variable *variable);
void print_parameters(struct ast_printer *printer, const struct declaration *first,
                      bool one_to_a_line);
void print_function_name(struct ast_printer *printer, const struct function *function);

/* print_directive.c */
void print_directive(struct ast_printer *printer, const struct directive *directive);
bool is_debug_directive(const struct directive *directive);

/* same_meaning.c: the mnemonic with one choice among the spellings that mean the same */
void print_abstract_mnemonic(struct ast_printer *printer, const struct instruction *instruction);

#endif
