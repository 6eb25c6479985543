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
    bool is_too_new, has_target, has_address_size, has_texture_mode, maps_f64, wants_debug;
    struct span version_span, target_span, debug_span;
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
    uint32_t serial;
    uint32_t statement;
    struct arena scratch;
    size_t member_budget; /* how many more members of ranges may get a direct slot */
    VECTOR(struct binding) bindings;
    VECTOR(struct entry *) declared; /* also in scopes that have ended */
    VECTOR(uint32_t) scope_starts;
    VECTOR(struct forward_use) forward_uses;
    VECTOR(struct deferred) deferred;
    struct map open_uses; /* from a name to its latest forward use, from 1 */
    struct map sparse_members;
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

/* check.c */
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
void note_declaration(struct checker *checker, struct diagnostic *diagnostic,
                      const struct symbol *symbol);
const char *describe_symbol(const struct symbol *symbol);

/* bind.c */
uint32_t new_binding(struct checker *checker, const struct symbol *symbol, uint32_t member);
uint32_t bind_entry(struct checker *checker, struct entry *entry);
void bind_operands(struct checker *checker, struct operand *operands, uint32_t count);
void resolve_forward_uses(struct checker *checker, const struct entry *label);
void bind_undeclared(struct checker *checker);

/* undeclared.c */
void excuse_names(struct checker *checker, struct span skipped);
bool is_excused(struct checker *checker, struct name name);
void report_undeclared(struct checker *checker, struct name name, struct span span);

/* variable.c */
void check_declaration(struct checker *checker, const struct declaration *declaration);
struct entry *variable_entry(struct checker *checker, const struct declaration *declaration,
                             const struct variable *variable);

/* function.c */
void check_function(struct checker *checker, struct function *function);

/* body.c */
void check_body(struct checker *checker, struct function *function);

/* call.c */
void check_call(struct checker *checker, struct instruction *call);

#endif
