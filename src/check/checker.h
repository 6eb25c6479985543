/* The state that this layer's folders share. Nothing outside src/check includes it. */
#ifndef PTXKIT_CHECK_CHECKER_H
#define PTXKIT_CHECK_CHECKER_H

#include "check/check.h"
#include "check/instruction/instruction.h"
#include "check/names/scope.h"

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
    bool has_sections, has_dwarf_lines, has_metadata;
    VECTOR(struct span) files;
    struct map file_places;            /* from a file's number to its place in `files`, from 1 */
    VECTOR(struct location) locations; /* those not yet in `location_set` */
    struct map location_lines, location_set;
    struct map labels; /* defined in sections, to 1 + where */
    VECTOR(struct word) function_names;
    struct map named_functions;
    struct map metadata; /* the indexes so far */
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
    bool needs_linker; /* it uses a function of another module */
    bool lacks_abi;    /* something in the module makes ptxas pass parameters its own way */
    VECTOR(struct narrow_parameter) narrow_parameters;
    VECTOR(uint64_t) element_counts; /* for each open brace of an initializer */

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

/* Whether an older release than this gives the verdict. 13.2 does up to its ISA, 9.2. */
static inline bool release_before(const struct checker *checker, unsigned number)
{
    const struct release *release = checker->options.release;
    return release ? release->number < number
                   : OLDER_REFERENCE < number && version_before(checker, 93);
}

static inline bool is_llvm_2011(const struct checker *checker)
{
    return checker->options.dialect == DIALECT_LLVM_2011;
}

bool require_before(struct checker *checker, unsigned version, struct span span,
                    const char *feature, const char *help);
void require_release(struct checker *checker, unsigned first, struct span span,
                     const char *feature);
void report_legacy(struct checker *checker, struct span span, const char *feature);
bool require(struct checker *checker, unsigned version, unsigned sm, struct span span,
             const char *feature);

/* A directive that means the same inside a body and outside */
void check_plain_directive(struct checker *checker, const struct directive *directive);

#endif
