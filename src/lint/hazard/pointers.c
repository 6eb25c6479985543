#include "lint/hazard/pointers.h"

#include "base/map.h"

enum { ALL_BITS = 64, SMALL_KERNEL = 200 /* steps */ };

struct pointers {
    struct propagation propagation;
    struct linter *linter;
    struct pointer *facts;
    const struct map *results;
    bool *is_followed; /* after the quick search: the values that have a fact */
    struct list steps; /* see pointer_steps() */
};

/* From a function's name to twice the space of its result, plus one if that is generic. */
static void *new_results(struct linter *linter)
{
    struct map *results = ARENA_NEW(&linter->unit->arena, struct map);
    results->job = linter->unit->job;
    return results;
}

static uint64_t term_of(uint64_t value)
{
    uint64_t hash = (value + 1) * 0x9e3779b97f4a7c15U;
    return (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9U | 1;
}

static struct pointer opaque(uint64_t value)
{
    return (struct pointer){.kind = POINTER_NUMBER, .term = term_of(value)};
}

static struct pointer number(uint64_t bits)
{
    return (struct pointer){.kind = POINTER_NUMBER, .offset = (int64_t)bits, .zeros = ALL_BITS};
}

static bool is_constant(const struct pointer *pointer)
{
    return pointer->kind == POINTER_NUMBER && !pointer->term;
}

static uint8_t low_zeros(uint64_t bits)
{
    return bits ? (uint8_t)__builtin_ctzll(bits) : ALL_BITS;
}

static uint8_t fewer(unsigned a, unsigned b)
{
    return (uint8_t)(a < b ? a : b);
}

struct pointer value_pointer(const struct pointers *pointers, uint32_t value)
{
    bool has_fact =
        pointers->is_followed ? pointers->is_followed[value] : pointers->facts[value].kind;
    return has_fact ? pointers->facts[value] : opaque(value);
}

static struct pointer named_pointer(const struct pointers *pointers, const struct step *step,
                                    const struct operand *operand)
{
    const struct flow *flow = pointers->propagation.flow;
    const struct binding *binding = operand_binding(flow, operand);
    if (binding->kind == SYMBOL_REGISTER && !binding->vector)
        return value_pointer(pointers, value_read(flow, step, operand));
    if (binding->kind == SYMBOL_VARIABLE || binding->kind == SYMBOL_FUNCTION) {
        struct pointer address = number(0);
        address.kind = binding->kind == SYMBOL_VARIABLE ? POINTER_ADDRESS : POINTER_FUNCTION;
        address.space = binding->space;
        address.base = operand->binding;
        address.origin = (uint32_t)(step - flow->steps.items);
        return address;
    }
    struct pointer other = opaque((uint64_t)operand->span.begin << 32);
    enum thread_index index = thread_index_of(pointers->linter, operand);
    other.is_strided = index == INDEX_X || index == INDEX_LANE;
    return other;
}

struct pointer operand_pointer(const struct pointers *pointers, const struct step *step,
                               const struct operand *operand)
{
    if (operand->kind == OPERAND_INTEGER)
        return number(operand->bits);
    if (operand->kind > OPERAND_ADDRESS)
        return opaque((uint64_t)operand->span.begin << 32);
    struct pointer pointer = operand->binding ? named_pointer(pointers, step, operand) : number(0);
    if (operand->kind != OPERAND_NAME)
        pointer.offset = (int64_t)((uint64_t)pointer.offset + (uint64_t)operand->offset);
    return pointer;
}

/* A parameter in arithmetic is just a number. */
static struct pointer as_number(struct pointer pointer)
{
    if (pointer.kind == POINTER_NUMBER)
        return pointer;
    struct pointer plain = opaque((uint64_t)pointer.origin << 32 | pointer.field);
    plain.term += pointer.term;
    plain.offset = pointer.offset;
    return plain;
}

static struct pointer sum(struct pointer a, struct pointer b)
{
    struct pointer total = a.kind >= b.kind ? a : b, other = a.kind >= b.kind ? b : a;
    /* Of two addresses, or a parameter and a value that is no scaled index, either may be the base.
     */
    if (other.kind == total.kind || (total.kind == POINTER_PARAMETER && !other.zeros))
        total = as_number(total);
    other = as_number(other);
    total.is_strided = total.term ? total.is_strided && !other.term : other.is_strided;
    total.offset = (int64_t)((uint64_t)total.offset + (uint64_t)other.offset);
    total.term += other.term;
    total.zeros = fewer(total.zeros, other.zeros);
    return total;
}

static struct pointer scaled(struct pointer pointer, uint64_t factor)
{
    pointer = as_number(pointer);
    pointer.offset = (int64_t)((uint64_t)pointer.offset * factor);
    pointer.term *= factor;
    pointer.zeros = fewer(pointer.zeros + low_zeros(factor), ALL_BITS);
    return pointer;
}

static struct pointer product(struct pointer a, struct pointer b, uint32_t value)
{
    if (is_constant(&b))
        return scaled(a, (uint64_t)b.offset);
    return is_constant(&a) ? scaled(b, (uint64_t)a.offset) : opaque(value);
}

/* What two values have in common. `value` names the part that differs. */
static struct pointer either(struct pointer a, const struct pointer *b, uint32_t value)
{
    if (a.kind != b->kind || a.space != b->space || a.is_generic != b->is_generic)
        return opaque(value);
    if (!same_base(&a, b)) {
        if (a.kind != POINTER_ADDRESS)
            return opaque(value);
        a.base = a.field = a.zeros = 0;
        a.is_passed = false;
    }
    if (a.term != b->term || a.offset != b->offset || !a.zeros) {
        a.zeros = fewer(fewer(a.zeros, b->zeros), low_zeros((uint64_t)(a.offset ^ b->offset)));
        a.term = term_of(value);
        a.is_strided = false;
    }
    a.is_truncated &= b->is_truncated;
    return a;
}

static struct pointer passed(const struct flow *flow, uint32_t binding, int64_t field,
                             uint32_t step)
{
    const struct pointee *pointee = flow->function->bindings[binding].symbol->declaration->pointee;
    struct pointer pointer = number(0);
    pointer.space = pointee ? pointee->space : SPACE_NONE;
    pointer.kind = pointer.space ? POINTER_ADDRESS : POINTER_PARAMETER;
    pointer.base = binding;
    pointer.field = (uint16_t)field;
    pointer.origin = step;
    pointer.is_passed = true;
    return pointer;
}

static struct pointer loaded(const struct pointers *pointers, const struct step *step,
                             uint32_t value)
{
    const struct flow *flow = pointers->propagation.flow;
    const struct operand *address = step_operand(step, 1);
    if (step->signature->spaces[0] != SPACE_param || address->kind != OPERAND_ADDRESS ||
        !operand_names(flow, address, SYMBOL_VARIABLE))
        return opaque(value);
    if (operand_binding(flow, address)->symbol->origin == ORIGIN_PARAMETER)
        return type_bits(step->signature->types[0]) == 64 || !flow->function->is_kernel
                   ? passed(flow, address->binding, address->offset, flow->values.items[value].step)
                   : opaque(value);
    struct pointer result = value_pointer(pointers, value_read(flow, step, address));
    return result.kind == POINTER_ADDRESS && !address->offset ? result : opaque(value);
}

static struct pointer in_space(struct pointer pointer, enum space space, bool is_generic,
                               uint32_t step)
{
    pointer.kind = POINTER_ADDRESS;
    pointer.space = space;
    pointer.is_generic = is_generic;
    pointer.origin = step;
    return pointer;
}

static struct pointer converted(const struct flow *flow, struct pointer from, uint32_t value)
{
    const struct step *step = value_step(flow, value);
    enum space space = step->signature->spaces[0];
    bool to_generic = !has_modifier(step->signature, MOD_to);
    /* A wrong conversion is reported where it stands, and not again at each use. */
    if (from.kind == POINTER_ADDRESS && (from.space != space || from.is_generic == to_generic))
        return opaque(value);
    if (from.kind == POINTER_FUNCTION || (is_constant(&from) && space == SPACE_global))
        return from;
    return in_space(from, space, to_generic, flow->values.items[value].step);
}

static struct pointer returned(const struct pointers *pointers, const struct step *step,
                               uint32_t value)
{
    const struct flow *flow = pointers->propagation.flow;
    const struct symbol *callee = step_callee(flow, step);
    uint32_t result = callee ? map_get(pointers->results, name_key(callee->name)) : 0;
    return result ? in_space(opaque(value), (enum space)(result / 2), result % 2,
                             flow->values.items[value].step)
                  : opaque(value);
}

static struct pointer resized(struct pointer pointer, const struct signature *signature,
                              uint32_t value)
{
    if (type_bits(signature->types[0]) < 32 || type_bits(signature->types[1]) < 32 ||
        has_modifier(signature, MOD_sat))
        return opaque(value);
    pointer.is_truncated |= type_bits(signature->types[0]) < type_bits(signature->types[1]);
    if (signature->types[1] == TYPE_u32 && pointer.offset < 0 && is_constant(&pointer))
        pointer.offset = (uint32_t)pointer.offset;
    return pointer;
}

static struct pointer computed(const struct pointers *pointers, const struct step *step,
                               uint32_t value)
{
#define SOURCE(index) operand_pointer(pointers, step, step_operand(step, index))
    const struct signature *signature = step->signature;
    switch (signature->opcode) {
    case OP_mov:
    case OP_st:
        return SOURCE(1);
    case OP_cvt:
        return resized(SOURCE(1), signature, value);
    case OP_cvta:

        return converted(pointers->propagation.flow, SOURCE(1), value);
    case OP_add:
        return sum(SOURCE(1), SOURCE(2));
    case OP_sub: {
        struct pointer less = SOURCE(2);
        return less.kind == POINTER_NUMBER && less.zeros ? sum(SOURCE(1), scaled(less, UINT64_MAX))
                                                         : opaque(value);
    }
    case OP_shl: {
        struct pointer count = SOURCE(2);
        return is_constant(&count) && (uint64_t)count.offset < 32
                   ? scaled(SOURCE(1), (uint64_t)1 << count.offset)
                   : opaque(value);
    }
    case OP_mul:
    case OP_mad: {
        if (has_modifier(signature, MOD_hi))
            return opaque(value);
        struct pointer result = product(SOURCE(1), SOURCE(2), value);
        return signature->opcode == OP_mad ? sum(result, SOURCE(3)) : result;
    }
    case OP_selp: {
        struct pointer second = SOURCE(2);
        return either(SOURCE(1), &second, value);
    }
    case OP_ld:
        return loaded(pointers, step, value);
    default:
        return opaque(value);
    }
#undef SOURCE
}

/* After the first visit a fact can only lose its base, then its space. Nothing else counts as a
 * change, so a value is visited a few times at most. */
static bool update(struct pointers *pointers, uint32_t value, struct pointer fact)
{
    struct pointer *old = &pointers->facts[value];
    bool is_same = old->kind == fact.kind && old->base == fact.base && old->space == fact.space &&
                   old->is_generic == fact.is_generic;
    if (old->kind && !is_same)
        fact = either(*old, &fact, value);
    bool changed = old->kind != fact.kind || old->base != fact.base;
    *old = fact;
    return changed;
}

/* Of the step's first write. */
static struct pointer result_of(const struct pointers *pointers, const struct step *step)
{
    const struct signature *signature = step->signature;
    uint32_t value = step->first_write;
    if (signature->opcode == OP_call)
        return step->write_count == 2 ? returned(pointers, step, value) : opaque(value);
    if (type_bits(signature->types[0]) < 32 || !signature_is_integral(signature) ||
        step->write_count != 1 || signature->vector || operand_has_items(step_operand(step, 0)) ||
        (signature->opcode == OP_st && step_operand(step, 0)->offset))
        return opaque(value);
    struct pointer fact = computed(pointers, step, value);
    if (type_bits(step_operand(step, 0)->type) == 32)
        fact.offset = (int32_t)fact.offset;
    return fact;
}

static bool transfer(struct propagation *self, const struct step *step)
{
    struct pointers *pointers = (struct pointers *)self;
    for (uint32_t i = 1; i < step->write_count; i++)
        pointers->facts[step->first_write + i] = opaque(step->first_write + i);
    return update(pointers, step->first_write, result_of(pointers, step));
}

static bool starts_loop(const struct flow *flow, uint32_t block)
{
    struct list from = list_at(flow->graph.predecessors, block);
    for (uint32_t i = 0; i < from.count; i++)
        if (edge_goes_back(flow, from.items[i], block))
            return true;
    return false;
}

static bool join(struct propagation *self, uint32_t value, uint32_t input)
{
    struct pointers *pointers = (struct pointers *)self;
    const struct value *merge = &self->flow->values.items[value];
    struct pointer fact = pointers->facts[input];
    if (!fact.kind || input == value)
        return false;
    if (pointers->facts[value].kind)
        return update(pointers, value, either(pointers->facts[value], &fact, value));
    /* Giving up the offset at once saves going round the loop again. */
    if (merge->kind == VALUE_PHI && starts_loop(self->flow, merge->block)) {
        fact.term = term_of(value);
        fact.zeros = 0;
        fact.is_strided = false;
    }
    return update(pointers, value, fact);
}

static void follow_everything(struct pointers *pointers)
{
    struct flow *flow = pointers->propagation.flow;
    pointers->facts = ARENA_ARRAY(&flow->arena, struct pointer, flow->values.count);
    pointers->facts[UNKNOWN] = opaque(UNKNOWN);
    for (uint32_t i = UNKNOWN + 1;
         i < flow->values.count && flow->values.items[i].kind == VALUE_PARAMETER; i++)
        pointers->facts[i] = passed(flow, flow->values.items[i].reg, 0, 0);
    propagate(&pointers->propagation);
    uint32_t *steps = new_indexes(&flow->arena, flow->steps.count);
    for (uint32_t i = 0; i < flow->steps.count; i++)
        steps[i] = i;
    pointers->steps = (struct list){steps, flow->steps.count};
}

static bool is_near_variable(const struct pointers *pointers, const struct step *step)
{
    const struct flow *flow = pointers->propagation.flow;
    for (uint32_t i = step->first_use; i < step[1].first_use; i++)
        if (pointers->is_followed[flow->uses.items[i].value])
            return true;
    enum opcode opcode = step->signature->opcode;
    if (opcode == OP_call || (opcode == OP_cvta && step->signature->spaces[0] != SPACE_global))
        return true;
    if (opcode == OP_st || opcode == OP_red)
        return operand_names(flow, step_operand(step, 0), SYMBOL_VARIABLE);
    return (opcode == OP_mov || opcode == OP_cvta || opcode == OP_ld || opcode == OP_atom) &&
           operand_names(flow, step_operand(step, 1), SYMBOL_VARIABLE);
}

/* One pass that follows only the addresses of variables, and stops where values merge. */
static void follow_variables(struct pointers *pointers)
{
    struct flow *flow = pointers->propagation.flow;
    uint32_t *steps = arena_alloc(&flow->arena, flow->steps.count * sizeof *steps), count = 0;
    pointers->facts = arena_alloc(&flow->arena, flow->values.count * sizeof(struct pointer));
    pointers->is_followed = ARENA_ARRAY(&flow->arena, bool, flow->values.count);
    for (uint32_t i = 0; i < flow->steps.count; i++) {
        const struct step *step = &flow->steps.items[i];
        if (!is_near_variable(pointers, step))
            continue;
        steps[count++] = i;
        if (step->write_count != 1 || step->signature->opcode == OP_ld)
            continue;

        struct pointer fact = result_of(pointers, step);
        pointers->facts[step->first_write] = fact;
        pointers->is_followed[step->first_write] = fact.kind == POINTER_ADDRESS;
    }
    pointers->steps = (struct list){steps, count};
}

/* Following everything costs half as much as parsing, so large kernels get it only on request. */
static bool is_worth_everything(const struct linter *linter)
{
    static const enum rule thorough[] = {
        RULE_GLOBAL_CVTA,           RULE_SUSPECT_ADDRESS,        RULE_MAYBE_MISALIGNED,
        RULE_UNDERALIGNED_VARIABLE, RULE_MAYBE_NONCOHERENT_LOAD, RULE_MAYBE_COPY_IN_FLIGHT};
    for (size_t i = 0; i < COUNT_OF(thorough); i++)
        if (rule_enabled(linter->unit, thorough[i]))
            return true;
    return !linter->flow->function->is_kernel || linter->flow->has_opcode[OP_call] ||
           linter->flow->steps.count <= SMALL_KERNEL;
}

static void *find_pointers(struct linter *linter)
{
    struct pointers *pointers = ARENA_NEW(&linter->flow->arena, struct pointers);
    *pointers = (struct pointers){{.transfer = transfer, .join = join, .flow = linter->flow},
                                  linter,
                                  .results = module_fact(linter, new_results)};
    if (is_worth_everything(linter))
        follow_everything(pointers);
    else
        follow_variables(pointers);
    return pointers;
}

struct list pointer_steps(const struct pointers *pointers)
{
    return pointers->steps;
}

struct pointers *function_pointers(struct linter *linter)
{
    return function_fact(linter, find_pointers);
}

void remember_result(struct linter *linter)
{
    const struct flow *flow = linter->flow;
    if (flow->function->prototype.result_count != 1 || flow->function->linkage == LINKAGE_WEAK)
        return;
    struct pointer result = {0};
    struct list ends = list_at(flow->graph.predecessors, flow->exit_block);
    for (uint32_t i = 0; i < ends.count; i++) {
        const struct step *last = block_terminator(flow, ends.items[i]);
        if (!last || last->signature->opcode != OP_ret || !step_use_count(last))
            continue;
        struct pointer here = value_pointer(function_pointers(linter),
                                            step_uses(flow, last)[step_use_count(last) - 1].value);
        result = result.kind ? either(result, &here, UNKNOWN) : here;
    }
    if (result.kind == POINTER_ADDRESS)
        *map_slot(module_fact(linter, new_results), name_key(flow->function->name)) =
            2U * result.space + result.is_generic;
}
