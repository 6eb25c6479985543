/* What the grammar's actions call. */
#ifndef PTXKIT_PARSE_BUILD_H
#define PTXKIT_PARSE_BUILD_H

#include "base/limits.h"
#include "parse/parser.h"

/* build_constant.c */
struct operand integer_literal(struct parser *p, struct lexeme literal);
struct operand float_literal(struct parser *p, struct lexeme literal);
uint32_t small_integer(struct parser *p, struct lexeme literal);
struct operand integral(struct parser *p, struct operand value);
struct operand parenthesized(struct parser *p, struct lexeme open, struct operand value,
                             struct lexeme close);
struct operand fold_cast(struct parser *p, struct lexeme open, struct lexeme type,
                         struct operand value);
struct operand fold_unary(struct parser *p, struct lexeme sign, struct operand value);
struct operand fold_binary(struct parser *p, struct operand left, int token, struct operand right);
struct operand fold_choice(struct parser *p, struct operand condition, struct operand yes,
                           struct operand no);

/* build_instruction.c */
struct name name_of(struct parser *p, struct span span);
struct operand name_operand(struct parser *p, struct lexeme name);
struct operand with_selector(struct parser *p, struct operand name, struct lexeme selector);
struct operand with_prefix(struct lexeme prefix, struct operand operand, uint8_t flags);
struct operand with_suffix(struct operand operand, struct lexeme suffix, uint8_t flags);
struct operand offset_operand(struct parser *p, struct operand name, struct operand offset);
struct operand address_operand(struct lexeme open, struct operand place, struct lexeme close);
struct operand pair_operand(struct parser *p, enum operand_kind kind, struct operand first,
                            struct operand second);
/* These two take the operands pushed since there were `mark`. */
struct operand group_operand(struct parser *p, enum operand_kind kind, uint32_t mark,
                             struct span span);
struct operand tuple_operand(struct parser *p, struct operand first, uint32_t mark,
                             struct span span);
void push_operand(struct parser *p, struct operand operand);
void set_guard(struct parser *p, struct operand guard);
void begin_mnemonic(struct parser *p, struct lexeme opcode);
void add_modifier(struct parser *p, struct lexeme modifier);
void end_mnemonic(struct parser *p);
void add_instruction(struct parser *p, uint32_t end);

/* build_data.c. A datum is the parser's own, and lasts until the next one. */
struct datum *constant_datum(struct parser *p, struct operand value);
struct datum *name_datum(struct parser *p, struct lexeme name);
struct datum *generic_datum(struct parser *p, struct lexeme function, struct lexeme name,
                            struct lexeme close);
struct datum *difference_datum(struct parser *p, struct lexeme left, struct lexeme right);
struct datum *with_offset(struct parser *p, struct datum *datum, struct operand offset);
struct datum *with_mask(struct parser *p, struct datum *datum, struct lexeme mask,
                        struct lexeme close);
struct operand section_integer(struct parser *p, struct lexeme literal);
void write_datum(struct parser *p, const struct datum *datum);
void write_constant(struct parser *p, struct operand value);
void write_plain_numbers(struct parser *p);
void write_name(struct parser *p, enum datum_kind kind, struct lexeme name);
void write_type(struct parser *p, struct lexeme type);
void open_list(struct parser *p, struct lexeme brace);
void close_list(struct parser *p, struct lexeme brace);

/* build_declaration.c */
void begin_declaration(struct parser *p);
void set_linkage(struct parser *p, struct lexeme linkage);
void set_space(struct parser *p, struct lexeme space);
void set_bank(struct parser *p, struct lexeme bank);
void set_align(struct parser *p, struct lexeme align);
void set_type(struct parser *p, struct lexeme vector_or_type, struct lexeme type);
void set_pointee(struct parser *p, struct lexeme first, struct lexeme last, int space, int opaque);
void set_pointee_align(struct parser *p, struct lexeme keyword, struct lexeme align);
void set_hidden(struct parser *p, struct lexeme keyword);
struct attribute *plain_attribute(struct parser *p, enum attribute_kind kind,
                                  struct lexeme keyword);
struct attribute *unified_attribute(struct parser *p, struct lexeme keyword, struct lexeme high,
                                    struct lexeme low, struct lexeme close);
struct attribute *in_source_order(struct attribute *reversed);
void add_attributes(struct parser *p, struct attribute *attributes);
void add_variable(struct parser *p, struct lexeme name);
void set_range(struct parser *p, struct lexeme count);
void set_dimensions(struct parser *p);
void set_initializer(struct parser *p);

/* build_directive.c. A directive takes the numbers and words pushed since the last one. */
void push_number(struct parser *p, uint64_t number);
void push_name(struct parser *p, struct lexeme name);
void push_text(struct parser *p, struct span span);
void push_string(struct parser *p, struct lexeme string);
void push_language(struct parser *p, struct lexeme string);
void push_target_range(struct parser *p, struct lexeme name, struct lexeme count);
struct directive *make_directive(struct parser *p, int kind, struct span span);
struct directive *version_directive(struct parser *p, struct lexeme keyword, struct lexeme number);
struct directive *location_directive(struct parser *p, int kind, struct span span);
struct directive *section_directive(struct parser *p, struct span span, struct lexeme name);
struct directive *dwarf_directive(struct parser *p, struct lexeme line);
struct directive *targets_directive(struct parser *p, int kind, struct span span);
void begin_callprototype(struct parser *p, struct lexeme keyword);
struct directive *end_callprototype(struct parser *p, struct lexeme semicolon);

/* build_members.c */
struct directive *with_members(struct parser *p, int kind, struct span span,
                               struct directive *reversed);
void push_raw_text(struct parser *p, struct lexeme raw);
void push_metadata_number(struct parser *p, struct lexeme type, struct lexeme number);
void push_metadata_index(struct parser *p, struct lexeme keyword, struct lexeme index);
void push_metadata_label(struct parser *p, struct lexeme keyword, struct lexeme string);

/* build_function.c */
void begin_prototype(struct parser *p, struct prototype *prototype);
void begin_function(struct parser *p, struct lexeme first, bool is_kernel);
void begin_skipped_function(struct parser *p);
void name_function(struct parser *p, struct lexeme name);
void add_parameter(struct parser *p, uint32_t end);
void end_results(struct parser *p);
void add_tuning(struct parser *p, struct directive *directive);
void end_prototype(struct parser *p, uint32_t end);
void begin_body(struct parser *p, struct lexeme brace);
void end_body(struct parser *p, struct lexeme brace);
void open_scope(struct parser *p, struct lexeme brace);
void close_scope(struct parser *p, struct lexeme brace);
void add_label(struct parser *p, struct name name, struct span span);
/* These add a statement inside a body, and an item outside. */
void add_declaration(struct parser *p, uint32_t end);
void add_directive(struct parser *p, struct directive *directive);
void add_broken(struct parser *p, struct span span);
/* Forgets the nodes under way. */
void abandon_statement(struct parser *p);

static inline struct statement *add_statement(struct parser *p, enum statement_kind kind,
                                              struct span span)
{
    struct statement *statement = VECTOR_PUSH(p->unit->job, p->statements);
    statement->kind = kind;
    statement->span = span;
    return statement;
}

static inline void limit_name(struct parser *p, struct span span)
{
    if (span.end - span.begin > MAX_NAME_LENGTH)
        unit_refuse(p->unit, span.begin, "the length of a name", MAX_NAME_LENGTH);
}

#endif
