#include "flow/build.h"

struct flow *flow_new(struct job *job)
{
    struct flow *flow = job_zalloc(job, 1, sizeof *flow);
    flow->job = flow->arena.job = job;
    return flow;
}

bool flow_build(struct flow *flow, const struct function *function)
{
    arena_reset(&flow->arena);
    flow->function = function;
    flow->users = (struct lists){0};
    flow->loops = NULL;
    scan_body(flow);
    if (!connect_blocks(flow))
        return false;
    resolve_exposed_reads(flow);
    return true;
}

const struct symbol *step_callee(const struct flow *flow, const struct step *step)
{
    if (step->signature->action != ACTION_call)
        return NULL;
    const struct operand *callee = callee_operand(step->instruction);
    const struct binding *binding = &flow->function->bindings[callee->binding];
    return callee->binding && binding->kind == SYMBOL_FUNCTION ? binding->symbol : NULL;
}

const char *binding_text(struct names *names, const struct binding *binding)
{
    const char *declared = name_text(names, binding->symbol->name);
    if (binding->member == NO_INDEX || binding->kind == SYMBOL_SPECIAL)
        return declared;
    return arena_printf(&names->arena, "%s%u", declared, binding->member);
}
