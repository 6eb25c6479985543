/* What the files of this layer share. Nothing outside src/check includes it. */
#ifndef PTXKIT_CHECK_CHECKER_H
#define PTXKIT_CHECK_CHECKER_H

#include "check/check.h"
#include "check/instruction/instruction.h"
#include "check/scope.h"

enum header_stage { EXPECT_VERSION, EXPECT_TARGET, EXPECT_ADDRESS_SIZE, HEADER_DONE };

struct header {
    enum header_stage stage;
    bool is_damaged; /* a fault in it is reported, so what it lacks is no news */
    bool is_too_new, has_target, has_texture_mode, wants_debug;
    bool is_legacy; /* and reported as such */
    struct span version_span, debug_span;
};

/* A name that was not declared where it was used. A label may yet resolve it. */
struct forward_use {
    struct operand *operand;
    uint32_t statement;
    uint32_t earlier; /* the open use of the same name before this one, from 1 */
};

/* A statement with such a name, which is checked at the end of the body. */
struct deferred {
    struct statement *statement;
    const struct target *target;
};

/* The function being checked. */
struct body {
    struct function *function; /* null between functions */
    struct entry *entry;
    uint32_t serial;
    uint32_t statement;
    bool has_odd_address; /* the statement names more than registers and 64-bit pointers */
    struct arena scratch;
    size_t member_budget; /* how many more members of ranges may get a direct slot */
    VECTOR(struct binding) bindings;
    VECTOR(struct entry *) declared; /* also in scopes that have ended */
    VECTOR(uint32_t) scope_starts;
    VECTOR(struct forward_use) forward_uses;
    VECTOR(struct deferred) deferred;
    struct map open_uses; /* from a name to its latest forward use, from 1 */
    struct map sparse_members;
    struct map missing_members; /* from a stem to 1 + the highest undeclared member */
};

struct debug_info {
    bool has_sections, has_dwarf_lines;
    VECTOR(struct span) files;
    struct map file_places;            /* from a file's number to its place in `files`, from 1 */
    VECTOR(struct location) locations; /* those not yet in `location_set` */
    struct map location_lines, location_set;
    struct map labels; /* defined in sections, to 1 + where */
    VECTOR(struct word) function_names;
    struct map named_functions;
};

/* Which functions and shared variables each function uses. */
struct use_graph {
    VECTOR(struct use_node) nodes;
    VECTOR(uint32_t) edges;
};

struct checker {
    struct item_listener listener;
    struct item_listener *next_listener;
    struct unit *unit;
    struct check_options options;
    struct type_checker types; /* holds the platform */
    struct header header;
    struct scopes scopes;
    struct body body;

    struct debug_info debug;
    struct use_graph uses;
    uint64_t constant_bytes[64]; /* by the logarithm of their alignment */
    bool has_too_many_constants, has_skipped_items;
    bool lacks_abi; /* something in the module makes ptxas pass parameters its own way */
    VECTOR(struct narrow_parameter) narrow_parameters;
    VECTOR(struct entry *) new_variables; /* of the declaration at hand */
    VECTOR(uint64_t) element_counts;      /* for each open brace of an initializer */

    VECTOR(struct special_entry *) specials;
    struct map special_places; /* from a name to 2 + its index in `specials`, or to 1 for none */
    struct map excused;        /* names in skipped text, to the serial of their function */
};

static inline const char *spell(struct checker *checker, struct name name)
{
    return name_text(&checker->unit->names, name);
}

static inline bool at_module_scope(const struct checker *checker)
{
    return checker->scopes.depth == DEPTH_MODULE;
}

static inline bool version_before(const struct checker *checker, unsigned version)
{
    return checker->types.platform.version && checker->types.platform.version < version;
}

static inline bool is_llvm_2011(const struct checker *checker)
{
    return checker->options.dialect == DIALECT_LLVM_2011;
}

/* check.c */
bool require_before(struct checker *checker, unsigned version, struct span span,
                    const char *feature, const char *help);
void report_legacy(struct checker *checker, struct span span, const char *feature);
bool require(struct checker *checker, unsigned version, unsigned sm, struct span span,
             const char *feature);

/* header.c */
void check_header_order(struct checker *checker, const struct item *item);
void check_version(struct checker *checker, const struct directive *directive);
void check_target(struct checker *checker, const struct directive *directive);
void check_address_size(struct checker *checker, const struct directive *directive);

void finish_header(struct checker *checker);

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
uint32_t new_binding(struct checker *checker, const struct symbol *symbol, uint32_t member);
uint32_t bind_entry(struct checker *checker, struct entry *entry);
void bind_operands(struct checker *checker, struct operand *operands, uint32_t count);
void resolve_forward_uses(struct checker *checker, const struct entry *label);

/* undeclared.c */
void bind_undeclared(struct checker *checker);
void excuse_names(struct checker *checker, struct span skipped);
bool is_excused(struct checker *checker, struct name name);
struct diagnostic *report_undeclared(struct checker *checker, struct name name, struct span span);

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
const struct directive *find_directive(const struct prototype *prototype, enum directive_kind kind);

/* pragma.c */
void check_pragma(struct checker *checker, const struct directive *directive, bool in_header);

/* function.c */
void check_function(struct checker *checker, struct function *function);
void check_alias(struct checker *checker, const struct directive *directive);
void note_function_use(struct checker *checker, struct entry *function);
void finish_functions(struct checker *checker);

/* check.c: a directive that means the same inside a body and outside */
void check_plain_directive(struct checker *checker, const struct directive *directive);

/* body.c */
void check_body(struct checker *checker, struct function *function, struct entry *entry);

/* targets.c */
void check_target_list(struct checker *checker, const struct directive *directive);

/* addresses.c */
void check_addresses(struct checker *checker, const struct instruction *instruction);

/* call.c */
void check_call(struct checker *checker, struct instruction *instruction);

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
