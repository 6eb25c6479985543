#include "run/program/lower.h"

#include "run/program/uniform_simt.h"
#include "run/steps/behaviours.h"
#include "run/steps/values.h"

/* A global address is its own generic one. */
static bool converts_to_itself(const struct decoded *decoded)
{
    return (decoded->action == ACTION_to_generic || decoded->action == ACTION_from_generic) &&
           !window_of(decoded->signature->spaces[0]);
}

/* GCC writes an atomic load or store as a plain one with fences. */
static void make_volatile(struct decoded *decoded)
{
    enum space space = decoded->signature->spaces[0];
    if ((decoded->action == ACTION_load || decoded->action == ACTION_store) &&
        decoded->options.order == ORDER_WEAK &&
        (space == SPACE_NONE || space == SPACE_global || space == SPACE_shared)) {
        decoded->options.order = ORDER_VOLATILE;
        decoded->options.scope = SCOPE_SYS;
    }
}

static void decode_all(struct lowering *lowering)
{
    const struct function *function = lowering->function;
    struct arena *arena = &lowering->program->arena;
    bool is_runtime = is_gcc_runtime(lowering->program, lowering->routine);
    lowering->instructions =
        ARENA_ARRAY(&lowering->scratch, struct lowered_instruction, function->statement_count);
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct statement *statement = &function->statements[i];
        if (statement->kind != STATEMENT_INSTRUCTION)
            continue;
        struct decoded *decoded = arena_alloc(arena, sizeof *decoded);
        decode(arena, &lowering->routine->unit->names, function, &statement->instruction, decoded);
        if (converts_to_itself(decoded))
            decoded->action = ACTION_move;
        if (is_runtime)
            make_volatile(decoded);
        struct behaviour behaviour = behaviour_of(decoded);
        lowering->instructions[lowering->instruction_count++] = (struct lowered_instruction){
            .decoded = decoded,
            .span = statement->span,
            .behaviour = behaviour,
            .is_control = behaviour.meeting || behaviour.may_wait || behaviour.moves_lanes};
    }
}

static bool writes_only_temporaries(const struct lowering *lowering, const struct decoded *decoded)
{
    for (uint32_t i = 0; i < decoded->output_count; i++)
        if (is_register_term(&decoded->outputs[i]) &&
            lowering->registers[decoded->outputs[i].binding].is_kept)
            return false;
    return !decoded->guard;
}

static const struct call_plan *plan_call(struct lowering *lowering, const struct step *step)
{
    struct call_plan *plan = ARENA_NEW(&lowering->program->arena, struct call_plan);
    for (uint32_t i = 0; i < step->decoded->count; i++) {
        const struct argument *argument = &step->decoded->arguments[i];
        if (argument->role == ROLE_arguments)
            plan->arguments = passed_values_of(lowering, argument, &step->arguments[i]);
        if (argument->role == ROLE_results)
            plan->results = passed_values_of(lowering, argument, &step->arguments[i]);
        if (argument->role == ROLE_callee && argument->terms->kind == TERM_SYMBOL)
            plan->callee =
                routine_named(lowering->program, lowering->routine->module,
                              lowering->function->bindings[argument->terms->binding].symbol->name);
    }
    return plan;
}

static const char *prepare(struct lowering *lowering, const struct behaviour *behaviour,
                           struct step *step)
{
    const struct decoded *decoded = step->decoded;
    if (is_lane_action(decoded->action)) {
        step->kind = writes_only_temporaries(lowering, decoded) ? STEP_COMPUTE_TEMP : STEP_COMPUTE;
        return prepare_operation(decoded, &step->operation);
    }
    if (decoded->action == ACTION_branch) {
        step->kind = STEP_BRANCH;
        step->target = block_of_label(lowering, decoded->arguments->terms->binding);
        return NULL;
    }
    if (!behaviour->perform)
        return "it is not modelled";
    if (decoded->action == ACTION_call)
        step->plan = plan_call(lowering, step);
    step->site = lowering->routine->site_count++;
    return behaviour->prepare ? behaviour->prepare(&lowering->program->arena, step) : NULL;
}

/* mov of a special register or an address: the step that makes the value can put it in place. */
static bool fold_move(struct lowering *lowering, const struct step *step)
{
    if (!lowering->steps.count)
        return false;
    struct step *last = &lowering->steps.items[lowering->steps.count - 1];
    const struct decoded *decoded = step->decoded;
    if (decoded->action != ACTION_move || step->input_count != 1 || step->output_count != 1 ||
        decoded->inputs->is_inverted || last->decoded != decoded || last->out[0] != step->in[0])
        return false;
    last->out[0] = step->out[0];
    return true;
}

static void lower_instruction(struct lowering *lowering, uint32_t index)
{
    const struct lowered_instruction *instruction = &lowering->instructions[index];
    struct step step = {.kind = instruction->is_control ? STEP_CONTROL : STEP_PLAIN,
                        .meeting = instruction->behaviour.meeting,
                        .moves_lanes = instruction->behaviour.moves_lanes,
                        .is_poll = instruction->is_poll,
                        .guard = NO_SLOT,
                        .site = NO_INDEX,
                        .perform = instruction->behaviour.perform,
                        .decoded = instruction->decoded,
                        .routine = lowering->routine,
                        .span = instruction->span};
    const char *why = lower_terms(lowering, instruction, &step);
    if (!why)
        why = prepare(lowering, &instruction->behaviour, &step);
    if (why) {
        step.kind = STEP_PLAIN;
        step.is_value = true;
        step.perform = refuse_step;
        step.plan = why;
    }
    if (why || !fold_move(lowering, &step))
        *VECTOR_PUSH(lowering->program->job, lowering->steps) = step;
    if (!why && step.kind != STEP_CONTROL)
        widen_results(lowering, &step);
    release_slots(lowering, index);
}

static void add_bare_step(struct lowering *lowering, struct step step)
{
    step.guard = NO_SLOT;
    step.site = NO_INDEX;
    step.is_value = true;
    step.routine = lowering->routine;
    *VECTOR_PUSH(lowering->program->job, lowering->steps) = step;
}

static void lower_block(struct lowering *lowering, uint32_t index, uint32_t following)
{
    struct basic_block *block = &lowering->blocks[index];
    block->first_step = lowering->steps.count;
    if (block->first == block->end) {
        uint32_t end = lowering->function->span.end;
        add_bare_step(lowering, (struct step){.kind = STEP_CONTROL,
                                              .moves_lanes = true,
                                              .perform = return_from_call,
                                              .span = {end - 1, end}});
        return;
    }
    for (uint32_t i = block->first; i < block->end; i++) {
        if (i == block->first || lowering->instructions[i - 1].is_control)
            begin_stretch(lowering, i, block->end);
        lower_instruction(lowering, i);
    }
    const struct lowered_instruction *last = &lowering->instructions[block->end - 1];
    if (goes_on(last->decoded) && following != index + 1)
        add_bare_step(lowering,
                      (struct step){.kind = STEP_BRANCH, .target = index + 1, .span = last->span});
}

static const struct branch_table *plan_table(struct lowering *lowering, const struct step *step)
{
    const struct directive *list = branch_targets(lowering, step->decoded);
    struct branch_table *table = arena_alloc(
        &lowering->program->arena, sizeof *table + list->operand_count * sizeof(uint32_t));
    table->count = list->operand_count;
    for (uint32_t i = 0; i < table->count; i++)
        table->targets[i] =
            lowering->blocks[block_of_label(lowering, list->operands[i].binding)].first_step;
    return table;
}

static void finish(struct lowering *lowering)
{
    struct routine *routine = lowering->routine;
    struct job *job = lowering->program->job;
    for (uint32_t i = 0; i < lowering->steps.count; i++) {
        struct step *step = &lowering->steps.items[i];
        if (step->kind == STEP_BRANCH)
            step->target = lowering->blocks[step->target].first_step;
        else if (!step->is_value && step->decoded->action == ACTION_branch_indexed)
            step->plan = plan_table(lowering, step);
    }
    routine->steps = lowering->steps.items;
    routine->step_count = lowering->steps.count;
    routine->constants = lowering->constants.items;
    routine->constant_count = lowering->constants.count;
    routine->slot_count = lowering->slot_count + 1; /* a step's unused ports point at slot 0 */
    for (size_t i = 0; i < COUNT_OF(lowering->free_slots); i++)
        job_free(job, lowering->free_slots[i].items);
    job_free(job, lowering->borrowed.items);
    job_free(job, lowering->constant_slots[0].entries);
    job_free(job, lowering->constant_slots[1].entries);
    arena_reset(&lowering->scratch);
    lowering->program->scratch = lowering->scratch;
}

void lower_routine(struct program *program, struct routine *routine)
{
    const struct function *function = routine->function;
    struct lowering lowering = {.program = program,
                                .routine = routine,
                                .function = function,
                                .scratch = program->scratch,
                                .constant_slots = {{.job = program->job}, {.job = program->job}}};
    program->scratch = (struct arena){.job = program->job};
    lowering.scratch.job = program->job;
    routine->site_count = routine->deciding_count = 0;
    lowering.registers =
        ARENA_ARRAY(&lowering.scratch, struct lowered_register, function->binding_count);
    lowering.local_of = new_indexes(&lowering.scratch, function->binding_count);
    decode_all(&lowering);
    lay_out_blocks(&lowering);
    lay_out_locals(&lowering);
    find_deciding(&lowering);
    assign_kept_slots(&lowering);
    describe_prototype(&lowering);
    for (uint32_t i = 0; i < lowering.order.count; i++)
        lower_block(&lowering, lowering.order.items[i],
                    i + 1 < lowering.order.count ? lowering.order.items[i + 1] : NO_INDEX);
    finish(&lowering);
}
