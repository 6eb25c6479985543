/* A function's two sides: its parameters and result, and calls of it. The names that gen makes up
 * begin with '$', which no name from the IR does. */
#include "gen/lower/lower.h"

struct interface {
    struct parameter result, *parameters;
    struct prototype prototype;
};

/* From this a driver learns that it must, say, allocate the shared memory that is pointed to. */
static void describe_pointee(struct lowering *l, const struct ir_value *parameter,
                             struct declaration *declaration)
{
    uint64_t align = parameter->attributes->align;
    declaration->pointee = ARENA_NEW(&l->context->unit->arena, struct pointee);
    *declaration->pointee = (struct pointee){.has_ptr = true,
                                             .space = parameter->type->space,
                                             .has_align = true,
                                             .align = align ? align : 1};
}

static struct interface interface_of(struct lowering *l, const struct global *function,
                                     const char *parameter_stem, const char *result_name)
{
    const struct ir_global *ir = function->ir;
    struct span span = l->context->span;
    struct interface interface = {
        .parameters = ARENA_ARRAY(&l->context->unit->arena, struct parameter, ir->parameters.count),
        .prototype.parameter_count = ir->parameters.count};
    struct declaration **last = &interface.prototype.parameters;
    for (uint32_t i = 0; i < ir->parameters.count; i++) {
        const struct ir_value *parameter = &ir->parameters.items[i];
        const struct ir_attributes *attributes = parameter->attributes;
        const char *name = SPELL(l->context, "%s%u", parameter_stem, i);
        l->context->span = parameter->span;
        interface.parameters[i] =
            attributes->byval ? new_byte_parameter(l->b, name, attributes->byval, attributes->align)
                              : new_parameter(l->b, name, parameter->type, function->is_kernel);
        *last = interface.parameters[i].declaration;
        if (function->is_kernel && parameter->type->space && !attributes->byval)
            describe_pointee(l, parameter, *last);
        last = &(*last)->next;
    }
    l->context->span = span;
    if (ir->type->kind != IR_VOID) {
        if (function->is_kernel)
            invalid(l->context, "a kernel must return void");
        interface.result = new_parameter(l->b, result_name, ir->type, false);
        interface.prototype.results = interface.result.declaration;
        interface.prototype.result_count = 1;
    }
    return interface;
}

static struct function *new_function(struct lowering *l, struct global *global,
                                     struct prototype prototype)
{
    struct function *function = ARENA_NEW(&l->context->unit->arena, struct function);
    global->is_declared = true;
    *function = (struct function){.name = global->name,
                                  .span = global->ir->span,
                                  .name_span = global->ir->span,
                                  .linkage = linkage_of(l, global),
                                  .is_kernel = global->is_kernel,
                                  .prototype = prototype};
    return function;
}

static enum extension extension_for(unsigned flags)
{
    return flags & IR_SIGNEXT ? EXTEND_SIGN : EXTEND_ZERO;
}

static struct global *callee_of(struct lowering *l, const struct ir_instruction *call)
{
    const struct ir_list *operands = &call->operands;
    struct global *callee = global_of(l, operands->items);
    const struct ir_global *ir = callee->ir;
    const char *name = atom_text(l->context, ir->name);
    if (!ir->is_function || callee->is_kernel)
        invalid(l->context, "'@%s' is not a device function, so it cannot be called", name);
    if (operands->count - 1 != ir->parameters.count)
        invalid(l->context, "'@%s' takes %u arguments, not %u", name, ir->parameters.count,
                operands->count - 1);
    require_type(l->context, ir->type, call->type);
    for (uint32_t i = 0; i < ir->parameters.count; i++)
        require_operand(l, &operands->items[i + 1], ir->parameters.items[i].type);
    if (!callee->is_declared) {
        struct prototype prototype = interface_of(l, callee, "$param", "$result").prototype;
        append_item(l->b, (struct item){.kind = ITEM_FUNCTION,
                                        .function = new_function(l, callee, prototype)});
    }
    return callee;
}

static struct operand declare_in_scope(struct builder *b, const struct parameter *parameter)
{
    parameter->declaration->next = NULL;
    append_statement(b, (struct statement){.kind = STATEMENT_DECLARATION,
                                           .declaration = parameter->declaration});
    return named_operand(b, parameter->declaration->variables->name);
}

static void pass(struct lowering *l, const struct ir_value *argument,
                 const struct ir_attributes *declared, const struct parameter *parameter)
{
    if (declared->byval) {
        uint64_t align = argument->attributes->align;
        struct place from = {.address = address_of(l, argument), .align = align ? align : 1};
        copy_memory(l->b, parameter->place, from, constant(64, parameter->type->size), false);
    } else {
        write_parameter(l->b, parameter, scalars_of(l, argument),
                        extension_for(declared->flags | argument->attributes->flags));
    }
}

struct value lower_call(struct lowering *l, const struct ir_instruction *call)
{
    struct builder *b = l->b;
    const struct ir_value *operands = call->operands.items;
    if (operands->kind != IR_GLOBAL)
        unsupported(l->context, "an indirect call");
    check_call_settings(l, call);
    if (is_reflection(l, operands))
        return lower_reflection(l, call);
    if (!strncmp(atom_text(l->context, operands->name), "llvm.", 5))
        return lower_intrinsic(l, call);
    if (call->attributes.flags & IR_BUNDLES)
        unsupported(l->context, "an operand bundle");
    const struct global *callee = callee_of(l, call);
    struct interface interface = interface_of(l, callee, "$argument", "$returned");
    uint32_t count = interface.prototype.parameter_count, used = 0;
    struct operand *names = ARENA_ARRAY(&l->context->unit->arena, struct operand, count), all[3];

    append_statement(b, (struct statement){.kind = STATEMENT_OPEN});
    for (uint32_t i = 0; i < count; i++)
        names[i] = declare_in_scope(b, &interface.parameters[i]);
    if (interface.result.type) {
        struct operand result = declare_in_scope(b, &interface.result);
        all[used++] = list_operand(b, OPERAND_LIST, &result, 1);
    }
    for (uint32_t i = 0; i < count; i++)
        pass(l, &operands[i + 1], callee->ir->parameters.items[i].attributes,
             &interface.parameters[i]);
    all[used++] = named_operand(b, callee->name);
    if (count)
        all[used++] = list_operand(b, OPERAND_LIST, names, count);
    emit(b, IMPURE, "call", all, used);
    struct value value = {.type = call->type};
    if (interface.result.type)
        value.parts = read_parameter(b, &interface.result);
    append_statement(b, (struct statement){.kind = STATEMENT_CLOSE});
    return value;
}

void lower_return(struct lowering *l, const struct ir_instruction *ret)
{
    const struct ir_global *ir = l->function->ir;
    if (ret->operands.count) {
        require_operand(l, ret->operands.items, ir->type);
        write_parameter(l->b, &l->result, scalars_of(l, ret->operands.items),
                        extension_for(ir->result_attributes.flags));
    } else if (ir->type->kind != IR_VOID) {
        invalid(l->context, "the function must return %s", atom_text(l->context, ir->type->name));
    }
    emit(l->b, IMPURE, "ret", NULL, 0);
}

/* All threads see one address, which a tensor map needs: it cannot be used from a local copy. */
static struct value receive_in_place(struct lowering *l, const struct ir_value *ir,
                                     const struct parameter *parameter)
{
    if (ir->attributes->align > parameter->place.align)
        unsupported(l->context, "a grid constant with this alignment");
    struct address own = address_of_variable(l->b, parameter->place.address.parameter, SPACE_param);
    return pointer_value(l, ir->type,
                         (struct address){.base = address_value(l->b, own, SPACE_NONE)});
}

static struct value receive(struct lowering *l, const struct ir_value *ir,
                            const struct parameter *parameter)
{
    struct builder *b = l->b;
    unsigned flags = ir->attributes->flags;
    if (ir->attributes->byval && ir->type->space)
        unsupported(l->context, "byval in an address space");
    if (is_grid_constant(l, ir))
        return receive_in_place(l, ir, parameter);
    if (ir->attributes->byval) {
        uint64_t size = parameter->type->size, align = parameter->place.align;
        align = ir->attributes->align > align ? ir->attributes->align : align;
        struct place own = {.address = new_local(l, size, align), .align = align};
        copy_memory(b, own, parameter->place, constant(64, size), false);
        return pointer_value(l, ir->type, own.address);
    }
    const struct scalar *parts = read_parameter(b, parameter);
    bool may_be_global = !ir->type->space || ir->type->space == SPACE_global;
    if (!l->function->is_kernel || ir->type->kind != IR_POINTER || !may_be_global)
        return (struct value){ir->type, parts, NULL};

    /* The host can hand a kernel only global memory. */
    struct address address = {
        .base = ir->type->space ? parts[0] : COMPUTE(b, 64, "cvta.to.global.u64", parts[0]),
        .space = SPACE_global,
        .is_read_only = flags & IR_NOALIAS && flags & IR_READONLY};
    struct value value = pointer_value(l, ir->type, address);
    value.parts = parts;
    return value;
}

static void define(struct lowering *l, uint32_t name, struct span span, struct slot slot)
{
    l->context->span = span;
    if (map_get(&l->slot_index, name))
        invalid(l->context, "'%%%s' is defined twice", atom_text(l->context, name));
    *VECTOR_PUSH(l->context->unit->job, l->slots) = slot;
    *map_slot(&l->slot_index, name) = l->slots.count;
}

static void define_locals(struct lowering *l, const struct parameter *parameters)
{
    const struct ir_global *ir = l->function->ir;
    for (uint32_t i = 0; i < ir->parameters.count; i++) {
        const struct ir_value *parameter = &ir->parameters.items[i];
        l->context->span = parameter->span;
        define(l, parameter->name, parameter->span,
               (struct slot){.value = receive(l, parameter, &parameters[i])});
    }
    for (uint32_t block = 0; block < ir->block_count; block++) {
        const struct ir_block *own = &ir->blocks[block];
        define(l, own->name, own->span, (struct slot){.is_label = true, .block = block});
        for (uint32_t i = own->first; i < own->first + own->count; i++)
            if (ir->instructions[i].result)
                define(l, ir->instructions[i].result, ir->instructions[i].span,
                       (struct slot){.block = block, .definition = &ir->instructions[i]});
    }
}

/* PTX cannot initialize .shared, so a kernel that needs zeros there begins by storing them. */
static bool zero_if_needed(struct lowering *l, const struct ir_value *operand)
{
    struct global *variable = global_of(l, operand);
    if (!needs_zeroing(variable) || variable->zeroed_by == l->function)
        return false;
    l->context->span = operand->span;
    if (!l->function->is_kernel) {
        l->context->help =
            "initialize it with undef, as __attribute__((loader_uninitialized)) does";
        unsupported(l->context, "a device function's use of zero-initialized shared memory");
    }
    variable->zeroed_by = l->function;
    zero_shared(l->b, address_of_variable(l->b, variable->name, SPACE_shared),
                lay_out(l->context, variable->ir->type)->size, alignment_of(l, variable));
    return true;
}

/* Counts the uses of locals, and gives whether it zeroed a variable. */
static bool survey(struct lowering *l, const struct ir_instruction *user,
                   const struct ir_list *operands)
{
    bool zeroed = false;
    for (uint32_t i = 0; i < operands->count; i++) {
        const struct ir_value *operand = &operands->items[i];
        if (operand->kind == IR_LOCAL) {
            struct slot *slot = slot_of(l, operand);
            slot->uses++;
            slot->user = user;
        } else if (operand->kind == IR_GLOBAL && operand->type) {
            zeroed |= zero_if_needed(l, operand);
        } else if (operand->kind == IR_EXPRESSION) {
            zeroed |= survey(l, operand->expression, &operand->expression->operands);
        } else if (operand->kind == IR_AGGREGATE || operand->kind == IR_SPLAT) {
            zeroed |= survey(l, user, &operand->list);
        }
    }
    return zeroed;
}

void lower_function(struct lowering *l, struct global *function)
{
    const struct ir_global *ir = function->ir;
    l->function = function;
    l->block = l->slots.count = 0;
    map_clear(&l->slot_index);
    start_function(l->b);
    read_settings(l, function);

    /* A function is declared from its own first line on, so it can call itself. */
    l->context->span = ir->span;
    struct interface interface = interface_of(l, function, "$param", "$result");
    interface.prototype.directives = launch_directives(l, function);
    struct function *built = new_function(l, function, interface.prototype);
    l->result = interface.result;

    define_locals(l, interface.parameters);
    bool zeroed = false;
    for (uint32_t i = 0; i < ir->instruction_count; i++)
        zeroed |= survey(l, &ir->instructions[i], &ir->instructions[i].operands);
    if (zeroed)
        EMIT(l->b, IMPURE, "bar.sync", operand_of(l->b, constant(32, 0)));
    order_blocks(l);
    lower_blocks(l);
    finish_function(l->b, built);
}
