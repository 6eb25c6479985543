/* Linked modules: their variables, and their functions as routines. */
#ifndef PTXKIT_RUN_PROGRAM_PROGRAM_H
#define PTXKIT_RUN_PROGRAM_PROGRAM_H

#include "base/map.h"
#include "run/program/addresses.h"
#include "run/program/step.h"
#include "run/run.h"

/* A .global, .const or .shared variable. */
struct static_variable {
    const char *name;
    enum space space;
    enum linkage linkage;
    uint64_t size, align;
    uint32_t index, module;
    bool is_dynamic;        /* .extern .shared with no size */
    struct object *object;  /* null for .shared, and if it is only declared */
    struct object constant; /* the same bytes, at its address in .const */
    const struct declaration *declaration;
    const struct variable *variable;
    const char *unsupported; /* why a thread must not use it */
};

/* A .local or .param variable of a frame. */
struct local_variable {
    const char *name;
    enum space space;
    uint32_t address; /* from the frame's base */
    uint32_t offset;  /* in a lane's part of the frame's bytes */
    uint32_t size, align;
};

/* Where a parameter or a result is, in a caller or a callee. */
struct passed_value {
    uint32_t local; /* or NO_INDEX for registers */
    uint32_t slot;
    uint32_t size; /* in bytes; in registers, 4 for each word */
};

struct passed_values {
    const struct passed_value *items;
    uint32_t count;
};

/* The plan of a call. */
struct call_plan {
    const struct routine *callee; /* null if it is in a register */
    struct passed_values arguments, results;
};

/* The plan of a brx.idx. */
struct branch_table {
    uint32_t count;
    uint32_t targets[];
};

struct constant {
    uint32_t slot, value;
};

enum builtin { BUILTIN_NONE, BUILTIN_VPRINTF, BUILTIN_MALLOC, BUILTIN_FREE, BUILTIN_ASSERTFAIL };

struct routine {
    const char *name;
    struct unit *unit;
    const struct function *function; /* has no body if nothing defines it */
    uint32_t index, module;
    enum builtin builtin;
    bool has_address_taken;
    const struct kernel_parameter *kernel_parameters;
    struct kernel_layout *layout; /* of a kernel, once needed */

    /* The rest is there once it is lowered. */
    const struct step *steps;
    uint32_t step_count, site_count;
    /* The first slots are the registers that outlive a stretch of straight code. */
    uint32_t register_slots, slot_count;
    const struct constant *constants;
    uint32_t constant_count;
    const uint32_t *slot_bindings; /* of the registers; 0 for the carry flag */
    const uint32_t *deciding;      /* the registers that can decide where a thread goes */
    uint32_t deciding_count;
    const struct local_variable *locals; /* by address */
    uint32_t local_count, local_bytes, local_span;
    struct passed_values results, parameters;
};

/* What a kernel can reach. */
struct kernel_layout {
    VECTOR(struct routine *) routines;
    VECTOR(const struct static_variable *) shared;
    uint32_t *first_sites; /* for each routine of the program; NO_INDEX if it cannot be reached */
    const struct step **sites;
    uint32_t site_count;
    uint64_t shared_bytes;
    bool uses_heap, uses_reserved_shared, is_lowered;
};

struct program {
    struct job *job;
    struct arena arena, scratch;
    struct device *device;
    const struct linked_module *modules;
    uint32_t module_count;
    struct names names;   /* of what is visible across modules */
    struct map visible;   /* from such a name to an entity */
    struct map *scopes;   /* for each module, from a name to an entity */
    struct map in_bodies; /* from the declaration of a variable in a body to an entity */
    VECTOR(struct routine *) routines;
    VECTOR(struct static_variable *) variables;
    VECTOR(struct object *) constants; /* by address in .const */
    uint32_t next_constant;
    VECTOR(struct kernel) kernels;
    bool knows_taken_addresses;
    struct map reported;
};

/* What a name means in a module. Null if it is not of that kind. */
struct routine *routine_named(const struct program *program, uint32_t module, struct name name);
struct static_variable *variable_named(const struct program *program, uint32_t module,
                                       struct name name);
struct static_variable *variable_of(struct program *program, uint32_t module,
                                    const struct binding *binding);

static inline uint64_t round_up(uint64_t size, uint64_t align)
{
    return align ? (size + align - 1) / align * align : size;
}

static inline uint64_t routine_address(const struct routine *routine)
{
    return CODE_FIRST + (uint64_t)routine->index * CODE_STRIDE;
}

/* In its own space. Not for .shared. */
static inline uint64_t variable_address(const struct static_variable *variable)
{
    return variable->space == SPACE_const ? variable->constant.base : variable->object->base;
}

/* Kernel parameters lie this far apart beyond their sizes. */
enum { PARAMETER_GAP = 1024 };
static inline uint32_t parameter_address(const struct kernel_parameter *parameter, uint32_t index)
{
    return PARAM_FIRST + parameter->offset + index * PARAMETER_GAP;
}

/* With a first dimension that is left to the initializer. */
uint64_t declared_size(const struct declaration *declaration, const struct variable *variable);

/* Gives a defined .global or .const variable its memory; and then, once all have it, its value. */
void place_variable(struct program *program, struct static_variable *variable);
void initialize_variable(struct program *program, struct static_variable *variable);

struct kernel describe_kernel(struct program *program, struct routine *routine);

/* Finds what the kernel can reach, once. The second also lowers it. */
struct kernel_layout *layout_of(struct program *program, const struct kernel *kernel);
const struct kernel_layout *lowered_layout_of(struct program *program, const struct kernel *kernel);

#endif
