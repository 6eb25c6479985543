/* The memory and the initial value of a module's variables. */
#include "check/module/module.h"
#include "run/program/program.h"
#include "sem/floats.h"

enum { CONSTANT_GAP = 1 << 12, CONSTANT_ALIGN = 256 };

uint64_t declared_size(const struct declaration *declaration, const struct variable *variable)
{
    uint64_t length = variable->dimension_count ? variable->dimensions[0] : 1;
    if (length)
        return variable_size(declaration, variable, length);
    struct data_reader reader = {.rest = variable->initializer};
    struct datum datum;
    for (uint32_t depth = 0; data_read(&reader, &datum);) {
        length += depth == 1 && datum.kind != DATUM_CLOSE;
        depth += datum.kind == DATUM_OPEN;
        depth -= datum.kind == DATUM_CLOSE;
    }
    return variable_size(declaration, variable, length);
}

static void place_constant(struct program *program, struct static_variable *variable)
{
    uint64_t align = variable->align > CONSTANT_ALIGN ? variable->align : CONSTANT_ALIGN;
    uint64_t base = round_up(program->next_constant, align);
    if (base + variable->size + CONSTANT_GAP > LOCAL_FIRST) {
        variable->unsupported = "there is no room for it in .const";
        return;
    }
    variable->constant = (struct object){.base = base,
                                         .size = variable->size,
                                         .bytes = variable->object->bytes,
                                         .space = SPACE_const,
                                         .is_read_only = true,
                                         .name = variable->object->name};
    program->next_constant = (uint32_t)(base + variable->size + CONSTANT_GAP);
    *VECTOR_PUSH(program->job, program->constants) = &variable->constant;
}

void place_variable(struct program *program, struct static_variable *variable)
{
    if (variable->space == SPACE_shared)
        return;
    if (type_class(variable->declaration->type) == CLASS_OPAQUE)
        variable->unsupported = "textures, samplers and surfaces are not modelled";
    else if (variable->space != SPACE_global && variable->space != SPACE_const)
        variable->unsupported = "only .global, .const and .shared variables may outlive a call";
    else if (variable->linkage == LINKAGE_EXTERN)
        variable->unsupported = "no file defines it";
    if (variable->unsupported)
        return;
    variable->object = device_allocate(program->device, variable->size, CONTENTS_SET,
                                       arena_printf(&program->arena, "'%s'", variable->name));
    if (!variable->object)
        job_abort(program->job, JOB_OUT_OF_MEMORY, "out of memory for '%s'", variable->name);
    if (variable->space == SPACE_const)
        place_constant(program, variable);
}

static uint64_t address_value(struct program *program, struct static_variable *holder,
                              const struct datum *datum)
{
    struct routine *routine = routine_named(program, holder->module, datum->name);
    if (routine) {
        routine->has_address_taken = true;
        return routine_address(routine);
    }
    const struct static_variable *named = variable_named(program, holder->module, datum->name);
    if (!named || !named->object) {
        holder->unsupported = "it starts with the address of something that no file defines";
        return 0;
    }
    return variable_address(named) + (uint64_t)datum->offset +
           (datum->is_generic ? window_of(named->space) : 0);
}

static uint64_t datum_value(struct program *program, struct static_variable *variable,
                            const struct datum *datum)
{
    enum type type = variable->declaration->type;
    if (datum->kind == DATUM_F64 && type_bits(type) < 64)
        return float_bits((float)double_of(datum->bits));
    if (datum->kind == DATUM_F32 && type == TYPE_f64)
        return double_bits(float_of((uint32_t)datum->bits));
    uint64_t bits =
        datum->kind == DATUM_NAME ? address_value(program, variable, datum) : datum->bits;
    return datum->has_mask ? (bits & datum->mask) >> __builtin_ctzll(datum->mask) : bits;
}

/* What a list at this depth of braces covers, from 1. */
static uint64_t list_size(const struct static_variable *variable, uint32_t depth)
{
    if (depth == 1)
        return variable->size;
    uint64_t size = element_size(variable->declaration);
    for (uint32_t i = depth - 1; i < variable->variable->dimension_count; i++)
        size *= variable->variable->dimensions[i];
    return size;
}

void initialize_variable(struct program *program, struct static_variable *variable)
{
    if (!variable->object)
        return;
    struct data_reader reader = {.rest = variable->variable->initializer};
    struct datum datum;
    uint64_t size = type_bits(variable->declaration->type) / 8, at = 0;
    VECTOR(uint64_t) ends = {0};
    while (data_read(&reader, &datum)) {
        if (datum.kind == DATUM_OPEN) {
            uint64_t end = at + list_size(variable, ends.count + 1);
            *VECTOR_PUSH(program->job, ends) = end;
        } else if (datum.kind == DATUM_CLOSE && ends.count) {
            at = ends.items[--ends.count];
        } else if (at + size <= variable->size) {
            uint64_t bits = datum_value(program, variable, &datum);
            memcpy(variable->object->bytes + at, &bits, size < sizeof bits ? size : sizeof bits);
            at += size;
        }
    }
    job_free(program->job, ends.items);
}
