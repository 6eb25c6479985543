/* An indirect call against the function that it is known to call. */
#include "lint/hazard/sites.h"

enum { MAX_TABLE_ITEMS = 1024 }; /* that are read for one call */

/* Those defined so far, which the initializer of a table can name. */
struct functions {
    struct map by_name; /* from 1 */
    VECTOR(const struct function *) all;
};

static void *new_functions(struct linter *linter)
{
    struct functions *functions = ARENA_NEW(&linter->unit->arena, struct functions);
    functions->by_name.job = linter->unit->job;
    return functions;
}

static uint64_t parameter_size(const struct declaration *parameter)
{
    uint64_t size = (type_bits(parameter->type) + 7) / 8;
    size *= parameter->vector ? parameter->vector : 1U;
    for (uint32_t i = 0; i < parameter->variables->dimension_count; i++)
        size *= parameter->variables->dimensions[i];
    return size;
}

/* Says how two lists differ, or gives null. */
static const char *difference(struct arena *arena, const char *what, const struct declaration *real,
                              const struct declaration *claimed)
{
    for (unsigned i = 1; real && claimed; real = real->next, claimed = claimed->next, i++) {
        unsigned long long has = parameter_size(real), said = parameter_size(claimed);
        if (has && said && has != said)
            return arena_printf(arena, "its %s %u has %llu bytes, not %llu", what, i, has, said);
        if (real->variables->dimension_count && claimed->variables->dimension_count &&
            real->align != claimed->align)
            return arena_printf(arena, "its %s %u has another alignment", what, i);
        if ((type_class(real->type) == CLASS_FLOAT && type_is_integer(claimed->type)) ||
            (type_class(claimed->type) == CLASS_FLOAT && type_is_integer(real->type)))
            return arena_printf(arena, "its %s %u is %s, not %s", what, i, type_name(real->type),
                                type_name(claimed->type));
    }
    return real || claimed ? arena_printf(arena, "it has %s %ss", real ? "more" : "fewer", what)
                           : NULL;
}

static const char *misfit(struct arena *arena, const struct function *target,
                          const struct symbol *claim)
{
    if (target->is_kernel)
        return "it is a kernel";
    if (claim->kind == SYMBOL_CALL_TARGETS) {
        for (uint32_t i = 0; i < claim->directive->operand_count; i++)
            if (name_equal(claim->directive->operands[i].name, target->name))
                return NULL;
        return "it is not among the targets";
    }
    if (claim->kind != SYMBOL_PROTOTYPE)
        return NULL;
    const struct prototype *real = &target->prototype, *claimed = claim->directive->prototype;
    const char *why = difference(arena, "parameter", real->parameters, claimed->parameters);
    return why ? why : difference(arena, "result", real->results, claimed->results);
}

/* The site of a load, shortly before the call; or null. */
static const struct site *load_site(struct linter *linter, const struct step *load,
                                    const struct visit *call)
{
    enum { MAX_SEARCHED = 64 };
    const struct sites *sites = function_sites(linter);
    uint32_t low = 0, high = sites->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (sites->items[middle].visit < call)
            low = middle + 1;
        else
            high = middle;
    }
    for (uint32_t i = low; i-- && low - i < MAX_SEARCHED;)
        if (sites->items[i].visit->step == load && load->signature->action == ACTION_load)
            return &sites->items[i];
    return NULL;
}

/* The function that a load takes from the initializer of a table, or null. */
static const struct function *table_entry(struct linter *linter, const struct step *load,
                                          const struct visit *call)
{
    const struct site *site = load_site(linter, load, call);
    if (!site || load->write_count != 1 || !site->address->base || site->address->is_passed ||
        site->address->term || site->address->known.table)
        return NULL;
    const struct symbol *table = linter->flow->function->bindings[site->address->base].symbol;
    if (table->kind != SYMBOL_VARIABLE || table->variable->dimension_count > 1 ||
        type_bits(table->type) != 8 * site->size)
        return NULL;
    struct data_reader reader = {.rest = table->variable->initializer};
    struct datum datum;
    int64_t offset = 0;
    for (unsigned i = 0; i < MAX_TABLE_ITEMS && data_read(&reader, &datum); i++) {
        if (datum.kind == DATUM_NAME && offset == site->address->known.offset) {
            const struct functions *functions = module_fact(linter, new_functions);
            uint32_t number = map_get(&functions->by_name, name_key(datum.name));
            return number ? functions->all.items[number - 1] : NULL;
        }
        offset += datum.kind == DATUM_OPEN ? 0 : site->size;
    }
    return NULL;
}

static void check_call_target(struct linter *linter, const struct visit *call)
{
    const struct flow *flow = linter->flow;
    const struct instruction *instruction = call->step->instruction;
    const struct operand *claim = &instruction->operands[instruction->operand_count - 1];
    uint32_t use = 0;
    while (use < step_use_count(call->step) &&
           step_uses(flow, call->step)[use].operand != callee_operand(instruction))
        use++;
    if (use == step_use_count(call->step))
        return;
    const struct quantity *pointer = call->operands[use];
    const struct step *origin =
        value_step(flow, value_read(flow, call->step, callee_operand(instruction)));
    const struct function *target = origin ? table_entry(linter, origin, call) : NULL;
    if (pointer->kind == QUANTITY_FUNCTION && !pointer->term) {
        target = base_symbol(flow, pointer)->function;
        origin = pointer->origin;
    }
    const char *why = target ? misfit(&linter->flow->arena, target,
                                      flow->function->bindings[claim->binding].symbol)
                             : NULL;
    if (!why || !origin || !is_new_finding(linter, call->step, RULE_PROTOTYPE_MISMATCH))
        return;
    struct unit *unit = linter->unit;
    struct diagnostic *diagnostic = report(
        unit, RULE_PROTOTYPE_MISMATCH, claim->span, "this calls '%s', which does not fit '%s': %s",
        name_text(&unit->names, target->name), reg_text(linter, claim->binding), why);
    add_note(unit, diagnostic, step_span(origin), "its address comes from here");
    add_note(unit, diagnostic, target->name_span, "it is declared here");
    add_help(unit, diagnostic, "make the call agree with the function's declaration");
}

void lint_indirect_calls(struct linter *linter)
{
    const struct flow *flow = linter->flow;
    struct functions *functions = module_fact(linter, new_functions);
    *VECTOR_PUSH(flow->job, functions->all) = flow->function;
    *map_slot(&functions->by_name, name_key(flow->function->name)) = functions->all.count;
    if (flow->has_action[ACTION_call])
        EACH_VISIT (visit, function_trace(linter))
            if (visit->action == ACTION_call && !step_callee(flow, visit->step))
                check_call_target(linter, visit);
}
