/* The rules outside instructions: the header, declarations, functions and directives. */
#ifndef PTXKIT_CHECK_MODULE_MODULE_H
#define PTXKIT_CHECK_MODULE_MODULE_H

#include "check/checker.h"

/* header.c */
void check_header_order(struct checker *checker, const struct item *item);
void check_version(struct checker *checker, const struct directive *directive);
void check_target(struct checker *checker, const struct directive *directive);
void check_address_size(struct checker *checker, const struct directive *directive);

void finish_header(struct checker *checker);

/* declaration.c */
enum site { SITE_MODULE, SITE_BODY, SITE_KERNEL_PARAMETER, SITE_FUNCTION_PARAMETER };
bool check_alignment(struct checker *checker, uint64_t align, struct span span);
bool check_bank_number(struct checker *checker, struct span span, uint64_t bank);
bool check_shape(struct checker *checker, const struct declaration *declaration);
bool check_storage(struct checker *checker, const struct declaration *declaration, enum site site);
void check_attributes(struct checker *checker, const struct attribute *first, enum space space);

/* variable.c */
void check_declaration(struct checker *checker, const struct declaration *declaration);
struct entry *variable_entry(struct checker *checker, const struct declaration *declaration,
                             const struct variable *variable);
uint64_t element_size(const struct declaration *declaration);
uint64_t declared_alignment(const struct declaration *declaration);
uint64_t variable_size(const struct declaration *declaration, const struct variable *variable,
                       uint64_t length);
const char *describe_type(struct checker *checker, const struct declaration *declaration,
                          const struct variable *variable);

/* initializer.c */
void check_initializer(struct checker *checker, struct entry *entry);

/* opaque.c */
bool check_opaque_field(struct checker *checker, enum type type, const struct datum *field,
                        const struct datum *value, uint64_t count);

/* prototype.c */
void check_prototype(struct checker *checker, const struct prototype *prototype, bool is_kernel);
bool check_same_prototype(struct checker *checker, enum rule rule, const struct function *function,
                          const struct function *other, struct span span);
bool parameters_alike(const struct prototype *one, const struct prototype *other);
void note_narrow_parameters(struct checker *checker, const struct prototype *prototype);
void report_narrow_parameters(struct checker *checker);

static inline bool is_unsized(const struct variable *variable)
{
    return variable->dimension_count && !variable->dimensions[0];
}

/* tuning.c */
void check_tuning(struct checker *checker, const struct prototype *prototype, bool is_function);
void check_per_cta_memory(struct checker *checker, struct span span); /* which is read there */
const struct directive *find_directive(const struct prototype *prototype, enum directive_kind kind);

/* pragma.c */
void check_pragma(struct checker *checker, const struct directive *directive, bool in_header);

/* function.c */
void check_function(struct checker *checker, struct function *function);
void check_alias(struct checker *checker, const struct directive *directive);
void note_function_use(struct checker *checker, struct entry *function);
void finish_functions(struct checker *checker);

/* body.c */
void check_body(struct checker *checker, struct function *function, struct entry *entry);

/* targets.c */
void check_target_list(struct checker *checker, const struct directive *directive);

/* debug.c */
void check_debug_directive(struct checker *checker, const struct directive *directive);
void finish_debug(struct checker *checker);

/* resources.c */
void check_parameter_size(struct checker *checker, const struct function *kernel);
void add_constant_data(struct checker *checker, const struct symbol *variable);
void add_use_node(struct checker *checker, struct entry *entry);
void add_use(struct checker *checker, const struct entry *used);
void check_shared_memory(struct checker *checker);

#endif
