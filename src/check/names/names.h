/* Declaring names, and finding what each use of one means. */
#ifndef PTXKIT_CHECK_NAMES_NAMES_H
#define PTXKIT_CHECK_NAMES_NAMES_H

#include "check/names/members.h"

/* symbols.c */
struct entry *new_entry(struct checker *checker, enum symbol_kind kind, struct name name,
                        struct span span);
void add_entry(struct checker *checker, struct entry *entry);
void declare(struct checker *checker, struct entry *entry);
void report_duplicate(struct checker *checker, const struct entry *entry, const struct entry *old);
bool check_not_builtin(struct checker *checker, const struct symbol *symbol);
void note_declaration(struct checker *checker, struct diagnostic *diagnostic,
                      const struct symbol *symbol);
const char *describe_symbol(const struct symbol *symbol);

/* bind.c */
uint32_t bind_entry(struct checker *checker, struct entry *entry);
void bind_operands(struct checker *checker, struct operand *operands, uint32_t count);
void resolve_forward_uses(struct checker *checker, const struct entry *label);

/* undeclared.c */
void bind_undeclared(struct checker *checker);
void excuse_names(struct checker *checker, struct span skipped);
bool is_excused(struct checker *checker, struct name name);
struct diagnostic *report_undeclared(struct checker *checker, struct name name, struct span span);

#endif
