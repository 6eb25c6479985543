#include "lint/hazard/spaces.h"

#include "isa/evaluate.h"
#include "isa/resolve.h"

/* What an instruction asks of an address. It outlives the function's body. */
struct demand {
    const struct signature *signature;
    struct span span;
    enum space space; /* that the instruction names */
    enum access access;
    bool is_generic;
    enum role role;
    uint32_t next; /* of the same parameter, from 1 */
};

struct supply {
    enum space space;
    bool is_generic;
    struct span origin;
};

struct passing {
    uint64_t parameter;
    struct supply supply;
    struct span call;
};

enum { MAX_DEMANDS = 8 }; /* kept for one parameter */

struct calls {
    struct map functions;  /* from a name to a number */
    struct map parameters; /* from parameter_key() to the latest demand, from 1 */
    VECTOR(struct demand) demands;
    VECTOR(struct passing) arguments;
};

static void *new_calls(struct linter *linter)
{
    struct calls *calls = ARENA_NEW(&linter->unit->arena, struct calls);
    calls->functions.job = calls->parameters.job = linter->unit->job;
    return calls;
}

static uint64_t parameter_key(struct calls *calls, struct name function, uint32_t position)
{
    uint32_t *number = map_slot(&calls->functions, name_key(function));
    *number = *number ? *number : calls->functions.count;
    return (uint64_t)*number << 32 | position;
}

/* The one space that a generic operand may be in, or SPACE_NONE. */
static enum space only_space(const struct demand *demand)
{
    const struct signature *signature = demand->signature;
    switch (signature->action) {
    case ACTION_ldmatrix:
    case ACTION_stmatrix:
    case ACTION_store_bulk:
    case ACTION_tmem_allocate:
    case ACTION_cancel_cluster:
    case ACTION_map_to_rank:
    case ACTION_rank_of:
        return SPACE_shared;
    case ACTION_store_async:
    case ACTION_reduce_async:
        return operand_with_role(signature, ROLE_mbarrier) < signature->operand_count ? SPACE_shared
               : signature->options.scope >= SCOPE_GPU                                ? SPACE_global
                                                                                      : SPACE_NONE;
    case ACTION_discard:
    case ACTION_make_policy:
        return SPACE_global;
    default:
        if (demand->role == ROLE_mbarrier)
            return SPACE_shared;
        return is_noncoherent(signature) || signature->opcode == OP_applypriority ||
                       signature->opcode == OP_multimem ||
                       (demand->access == ACCESS_UPDATE && signature->vector)
                   ? SPACE_global
                   : SPACE_NONE;
    }
}

/* Why a generic access cannot go to that space, or null. */
static const char *refusal(const struct demand *demand, enum space space)
{
    enum action action = demand->signature->action;
    enum space only = only_space(demand);
    if (only && space != only)
        return only == SPACE_shared ? "it works only on .shared memory"
                                    : "it works only on .global memory";
    if (demand->access & ACCESS_WRITE && space == SPACE_const)
        return "that memory is read-only";
    if (demand->access & ACCESS_WRITE && space == SPACE_param)
        return "a kernel's parameters are read-only";
    if (space == SPACE_global)
        return NULL;
    if (demand->role == ROLE_tensor_map && (space == SPACE_shared || space == SPACE_local) &&
        action >= ACTION_tensor_copy && action <= ACTION_tensor_reduce)
        return "a tensor map must be in .global, .const or .param memory";
    if (space != SPACE_shared && (demand->access == ACCESS_UPDATE || action == ACTION_wmma_load ||
                                  action == ACTION_wmma_store))
        return "it works only on .global and .shared memory";
    return NULL;
}

/* Whether the instruction is legal with this space in place of the one that it names. */
static bool can_name(const struct demand *demand, enum space space)
{
    const char *text = demand->signature->mnemonic, *name = space_name(space);
    struct mnemonic mnemonic;
    if (!mnemonic_split(text, strlen(text), &mnemonic, NULL) || mnemonic.count == MAX_MODIFIERS)
        return false;
    unsigned at = 0;
    while (at < mnemonic.count &&
           (!demand->space || space_of_modifier(mnemonic.words[at]) != demand->space))
        at++;
    mnemonic.count += at == mnemonic.count;
    mnemonic.words[at] = modifier_find(name, strlen(name));
    return mnemonic_is_legal(&mnemonic, &(struct platform){0});
}

static void advise(struct unit *unit, struct diagnostic *diagnostic, const struct demand *demand,
                   const struct supply *supply)
{
    const char *space = space_name(supply->space);
    bool is_other_space = demand->space && demand->space != supply->space;
    if (is_other_space && can_name(demand, supply->space))
        add_help(unit, diagnostic, "name %s here: no cvta leads from one space to another", space);
    else if (is_other_space)
        add_help(
            unit, diagnostic,
            "this operand cannot be in %s: check the order of the operands, or keep the data in %s",
            space, space_name(demand->space));
    else if (demand->signature->action == ACTION_to_generic ||
             demand->signature->action == ACTION_from_generic)
        add_help(unit, diagnostic, "it needs no conversion: drop this, or turn it round");
    else if (demand->is_generic && !can_name(demand, supply->space))
        add_help(unit, diagnostic, "convert the address with cvta%s first", space);
    else if (demand->is_generic)
        add_help(unit, diagnostic, "name %s here, or convert the address with cvta%s", space,
                 space);
    else
        add_help(unit, diagnostic, "convert the address with cvta.to%s first", space);
}

/* False if the address suits the instruction. */
static bool report_misuse(struct unit *unit, const struct demand *demand,
                          const struct supply *supply, const struct span *call)
{
    bool is_other_space = demand->space && demand->space != supply->space;
    const char *name = demand->signature->mnemonic, *space = space_name(supply->space);
    const char *why = demand->space || (!supply->is_generic && supply->space != SPACE_global)
                          ? NULL
                          : refusal(demand, supply->space);
    struct diagnostic *diagnostic;
    if (why) {
        diagnostic = report(unit, RULE_SPACE_OPERATION, demand->span,
                            "%s is given an address in %s memory, but %s", name, space, why);
        add_help(unit, diagnostic, "keep the data in a space that allows this operation");
    } else if (is_other_space || demand->is_generic != supply->is_generic) {
        bool is_harmless = !is_other_space && supply->space == SPACE_global;
        diagnostic = report(unit, is_harmless ? RULE_GLOBAL_CVTA : RULE_ADDRESS_SPACE, demand->span,
                            "%s needs a %s address, but this is %s %s %s", name,
                            space_name(demand->is_generic ? SPACE_NONE : demand->space),
                            supply->is_generic ? "the generic address of" : "a", space,
                            supply->is_generic ? "memory" : "address");
        advise(unit, diagnostic, demand, supply);
    } else {
        return false;
    }
    add_note(unit, diagnostic, supply->origin, "the address gets its space here");
    if (call)
        add_note(unit, diagnostic, *call, "and is passed to the function here");
    return true;
}

static struct supply supply_of(const struct quantity *pointer)
{
    return (struct supply){pointer->space, pointer->is_generic, step_span(pointer->origin)};
}

static void remember_demand(struct linter *linter, struct demand demand, uint32_t binding)
{
    const struct function *function = linter->flow->function;
    struct calls *calls = module_fact(linter, new_calls);
    uint32_t position = parameter_place(function, binding);
    uint32_t *latest = map_slot(&calls->parameters, parameter_key(calls, function->name, position));
    uint32_t count = 0;
    for (uint32_t at = *latest; at; at = calls->demands.items[at - 1].next) {
        const struct demand *known = &calls->demands.items[at - 1];
        if (++count == MAX_DEMANDS || known->signature == demand.signature)
            return;
    }
    demand.next = *latest;
    *VECTOR_PUSH(linter->unit->job, calls->demands) = demand;
    *latest = calls->demands.count;
}

/* The host can give a kernel no address but a global one. */
static bool check_launch_argument(struct linter *linter, const struct step *step,
                                  const struct demand *demand, const struct quantity *pointer)
{
    if ((demand->space != SPACE_shared && demand->space != SPACE_local) ||
        !is_new_finding(linter, step, RULE_SUSPECT_ADDRESS))
        return true;
    struct unit *unit = linter->unit;
    struct diagnostic *diagnostic =
        report(unit, RULE_SUSPECT_ADDRESS, demand->span,
               "%s takes this as an address of %s memory, but it comes from the host",
               demand->signature->mnemonic, space_name(demand->space));
    add_note(unit, diagnostic, supply_of(pointer).origin, "it is loaded here");
    add_help(unit, diagnostic, "a kernel's pointer parameters point to .global memory");
    return false;
}

static bool check_demand(struct linter *linter, const struct step *step,
                         const struct demand *demand, const struct quantity *pointer)
{
    const struct flow *flow = linter->flow;
    if (pointer->kind == QUANTITY_PARAMETER && flow->function->is_kernel)
        return check_launch_argument(linter, step, demand, pointer);
    /* A function that tests its argument's space can serve several. */
    if (pointer->kind == QUANTITY_PARAMETER && !pointer->field &&
        !flow->has_action[ACTION_is_space])
        remember_demand(linter, *demand, pointer->base);
    if (pointer->kind != QUANTITY_ADDRESS)
        return true;
    if (pointer->is_generic && demand->is_generic && flow->has_action[ACTION_is_space])
        return true;
    /* A function's parameter moves to .local memory when its address is taken. */
    if (pointer->space == SPACE_param && !flow->function->is_kernel &&
        (demand->space == SPACE_local || demand->space == SPACE_param || pointer->is_generic))
        return true;
    if (pointer->space == demand->space && !pointer->is_generic && !demand->is_generic)
        return true;
    if (pointer->is_generic && demand->is_generic && !demand->space &&
        !refusal(demand, pointer->space))
        return true;
    struct supply supply = supply_of(pointer);
    return is_new_finding(linter, step, RULE_ADDRESS_SPACE) &&
           !report_misuse(linter->unit, demand, &supply, NULL);
}

/* An address of the wrong kind in the right space. False if it reported one. */
static bool check_kind(struct linter *linter, const struct visit *visit, struct span span,
                       const struct quantity *address, bool may_be_remote)
{
    const struct signature *signature = visit->step->signature;
    bool is_kernel = linter->flow->function->is_kernel;
    bool is_parameter = address->space == SPACE_param && !address->is_passed &&
                        !address->is_generic && address->base;
    const char *fault, *remedy;
    if (address->is_remote && !may_be_remote) {
        fault = "works on the block's own shared memory, but mapa has moved this address";
        remedy = "use the address from before mapa, or an instruction with .shared::cluster";
    } else if (is_parameter && !is_kernel &&
               (visit->action == ACTION_to_generic ? signature->spaces[0] == SPACE_param
                                                   : has_modifier(signature, MOD_param_entry))) {
        fault = "needs a kernel's parameter, but this is a function's";
        remedy = "a function's parameter is in .local memory once its address is taken";
    } else if (is_parameter && is_kernel && has_modifier(signature, MOD_param_func) &&
               base_symbol(linter->flow, address)->origin == ORIGIN_PARAMETER) {
        fault = "needs a function's parameter, but this is a kernel's";
        remedy = "write .param or .param::entry";
    } else if (is_parameter && is_kernel && visit->action == ACTION_store &&
               signature->spaces[0] == SPACE_param &&
               base_symbol(linter->flow, address)->origin == ORIGIN_PARAMETER) {
        fault = "writes a kernel's parameter, which is read-only";
        remedy = "copy it to a .local variable, and change that";
    } else {
        return true;
    }
    if (!is_new_finding(linter, visit->step, RULE_ADDRESS_SPACE))
        return false;
    struct diagnostic *diagnostic =
        report(linter->unit, RULE_ADDRESS_SPACE, span, "%s %s", signature->mnemonic, fault);
    add_help(linter->unit, diagnostic, "%s", remedy);
    return false;
}

static bool may_be_remote(const struct site *site)
{
    enum action action = site->visit->action;
    if (site->named_space)
        return site->is_cluster_wide || site->named_space != SPACE_shared;
    return action != ACTION_mbarrier_init && action != ACTION_mbarrier_invalidate &&
           action != ACTION_mbarrier_wait && action != ACTION_copy_arrive &&
           action != ACTION_ldmatrix && action != ACTION_stmatrix;
}

bool check_access_space(struct linter *linter, const struct site *site)
{
    const struct visit *visit = site->visit;
    const struct quantity *address = site->address;
    if ((address->is_remote || address->space == SPACE_param) &&
        !check_kind(linter, visit, site->span, address, may_be_remote(site)))
        return false;
    if (address->kind == QUANTITY_ADDRESS && address->space == site->named_space &&
        !address->is_generic)
        return true;
    struct demand demand = {
        visit->step->signature,           site->span,        site->named_space, site->access,
        .is_generic = !site->named_space, .role = site->role};
    /* A tensor map is named by a generic address, whichever of its three spaces it is in. */
    if (site->role == ROLE_tensor_map && visit->action != ACTION_tensor_map_replace &&
        visit->action != ACTION_hint) {
        demand.space = SPACE_NONE;
        demand.is_generic = true;
        if (address->space == SPACE_global)
            return true;
    }
    /* tcgen05.commit reads only the low bits, which a shared address has in either form. */
    if (visit->action == ACTION_tmem_commit && address->space == SPACE_shared)
        return true;
    return check_demand(linter, visit->step, &demand, address);
}

bool check_conversion(struct linter *linter, const struct visit *visit)
{
    const struct signature *signature = visit->step->signature;
    const struct quantity *source = visit_operand(visit, ROLE_value);
    bool is_in_cluster = visit->action == ACTION_map_to_rank || visit->action == ACTION_rank_of;
    struct demand demand = {signature, operand_span(visit, ROLE_value), signature->spaces[0],
                            .is_generic =
                                visit->action == ACTION_from_generic || !signature->spaces[0]};
    bool is_wide = is_in_cluster || has_modifier(signature, MOD_shared_cluster);
    if (!check_kind(linter, visit, demand.span, source,
                    is_wide || signature->spaces[0] != SPACE_shared))
        return false;
    return (is_in_cluster && source->origin == visit->step) ||
           check_demand(linter, visit->step, &demand, source);
}

void remember_arguments(struct linter *linter, const struct visit *call)
{
    const struct flow *flow = linter->flow;
    const struct instruction *instruction = call->step->instruction;
    const struct operand *list = &instruction->operands[instruction->operand_count - 1];
    const struct use *uses = step_uses(flow, call->step);
    for (uint32_t i = 0; list->kind == OPERAND_LIST && i < step_use_count(call->step); i++) {
        const struct quantity *pointer = call->operands[i];
        if (pointer->kind != QUANTITY_ADDRESS || pointer->space == SPACE_param)
            continue;
        struct calls *calls = module_fact(linter, new_calls);
        uint64_t parameter = parameter_key(calls, step_callee(flow, call->step)->name,
                                           (uint32_t)(uses[i].operand - list->items));
        *VECTOR_PUSH(flow->job, calls->arguments) =
            (struct passing){parameter, supply_of(pointer), step_span(call->step)};
    }
}

void lint_passed_addresses(struct linter *linter)
{
    struct calls *calls = module_fact(linter, new_calls);
    for (uint32_t i = 0; i < calls->arguments.count; i++) {
        const struct passing *argument = &calls->arguments.items[i];
        uint32_t *latest = map_slot(&calls->parameters, argument->parameter);
        for (uint32_t at = *latest; at; at = calls->demands.items[at - 1].next)
            if (report_misuse(linter->unit, &calls->demands.items[at - 1], &argument->supply,
                              &argument->call) &&
                argument->supply.space != SPACE_global)
                *latest = 0;
    }
}
