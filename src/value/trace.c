#include "value/walk.h"

struct tracer *tracer_new(struct job *job, const struct names *names)
{
    struct tracer *tracer = job_zalloc(job, 1, sizeof *tracer);
    tracer->names = names;
    tracer->pool = pool_new(job);
    tracer->quiet.job = tracer->results.job = job;
    VECTOR_RESERVE(job, tracer->visits, 1);
    return tracer;
}

bool function_is_quiet(const struct tracer *tracer, const struct symbol *function)
{
    return map_get(&tracer->quiet, name_key(function->name));
}

/* Keeps the space of what this function returns, for the calls that follow it. */
static void remember_result(struct tracer *tracer, const struct flow *flow,
                            const struct trace *trace)
{
    const struct function *function = flow->function;
    if (function->prototype.result_count != 1 || !trace->has_action[ACTION_return])
        return;
    uint32_t kind = 0, returns = 0;
    const struct step *last = NULL;
    EACH_VISIT (visit, trace) {
        if (visit->action != ACTION_return)
            continue;
        const struct quantity *result = visit->operands[step_use_count(visit->step) - 1];
        uint32_t here = 2U * result->space + result->is_generic;
        if (result->kind != QUANTITY_ADDRESS || (kind && kind != here))
            return;
        kind = here;
        returns += visit->step != last;
        last = visit->step;
    }
    if (returns == list_at(flow->graph.predecessors, flow->exit_block).count)
        *map_slot(&tracer->results, name_key(function->name)) = kind;
}

static void walk_function(struct walk *walk)
{
    struct flow *flow = walk->flow;
    walk->trace->shape = find_shape(flow, walk->tracer->names);
    pool_begin(walk->pool, walk->trace->shape.threads, 64 * flow_budget(flow));
    walk->values = ARENA_ARRAY(walk->arena, const struct quantity *, flow->values.count);
    walk->blocks = ARENA_ARRAY(walk->arena, struct block_state, flow->blocks.count);
    walk->loop_entries = ARENA_ARRAY(walk->arena, struct presence, walk->loops->whole);
    walk->budget = 2048 + (size_t)flow->steps.count;
    evaluate_parameters(walk);
    struct presence everyone = {walk->pool->all, .absent = walk->pool->none};
    walk_trip(walk, walk->loops->whole, &everyone);
    if (!flow->function->is_kernel && enter_block(walk, flow->exit_block, FROM_BEFORE, &everyone)) {
        walk->trace->last_epoch = everyone.epoch;
        walk->trace->last_warp_epoch = everyone.warp_epoch;
    }
    for (uint32_t i = 0; i < walk->slice.seed_count; i++) {
        const struct step *step = walk->slice.seeds[i].step;
        walk->trace->is_incomplete |= !(walk->slice.duties[step - flow->steps.items] & DUTY_DONE) &&
                                      walk->loops->innermost[step->block] != walk->loops->whole &&
                                      step->signature->action != ACTION_load &&
                                      step->signature->action != ACTION_branch;
    }
}

const struct trace *trace_function(struct tracer *tracer, struct flow *flow,
                                   const struct trace_wishes *wishes)
{
    struct trace *trace = ARENA_NEW(&flow->arena, struct trace);
    struct walk walk = {tracer, tracer->pool, flow, &flow->arena, .trace = trace};
    tracer->visits.count = 0;
    find_slice(tracer, flow, wishes, &walk.slice);
    walk.loops = walk.slice.seed_count ? flow_loops(flow) : NULL;
    if (walk.slice.seed_count)
        walk_function(&walk);
    trace->pool = tracer->pool;
    trace->visits = tracer->visits.items;
    trace->count = tracer->visits.count;
    trace->has_blind_write = walk.slice.has_blind_write;
    if (!flow->function->is_kernel && flow->function->linkage != LINKAGE_WEAK)
        remember_result(tracer, flow, trace);
    if (!flow->function->is_kernel && walk.slice.is_quiet)
        *map_slot(&tracer->quiet, name_key(flow->function->name)) = 1;
    return trace;
}
