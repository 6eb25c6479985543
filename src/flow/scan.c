/* The one pass over a function's statements. */
#include "flow/build.h"
#include "sem/compute.h"

enum { MAX_TRACKED_RESULTS = 16 }; /* every ret reads them all */

static const struct signature implicit_return = {.opcode = OP_ret,
                                                 .action = ACTION_return,
                                                 .effects = 1 << EFFECT_stop,
                                                 .name = "ret",
                                                 .mnemonic = "ret"};

struct scan {
    struct flow *flow;
    const struct binding *bindings;
    struct track *tracks;
    uint32_t block;
    uint32_t block_values; /* values from this one on were made in the block */
    bool has_partial_write;
    uint32_t results[MAX_TRACKED_RESULTS], result_count;
};

static void start_block(struct scan *scan)
{
    struct flow *flow = scan->flow;
    if (scan->block != ENTRY_BLOCK &&
        flow->blocks.items[scan->block].first_step == flow->steps.count)
        return;
    flow->blocks.items[scan->block++].end_step = flow->steps.count;
    *VECTOR_PUSH(flow->job, flow->blocks) = (struct block){flow->steps.count, flow->steps.count};
    scan->block_values = flow->values.count;
}

/* What the register holds here, if this block wrote it. Otherwise the slot is filled in later. */
static inline uint32_t current_value(struct scan *scan, uint32_t reg, uint32_t slot, bool is_input)
{
    uint32_t last = scan->tracks[reg].last;
    if (last < scan->block_values)
        *VECTOR_PUSH(scan->flow->job, scan->flow->exposed) =
            (struct exposed_read){reg, scan->block, slot, 0, is_input};
    return last;
}

static inline void add_use(struct scan *scan, uint32_t reg, const struct operand *operand)
{
    struct flow *flow = scan->flow;
    uint32_t value = current_value(scan, reg, flow->uses.count, false);
    *VECTOR_PUSH(flow->job, flow->uses) = (struct use){operand, reg, value};
    scan->tracks[reg].is_read = true;
}

static inline void add_guard(struct scan *scan, const struct operand *guard)
{
    if (scan->tracks[guard->binding].holding != HOLDS_NOTHING)
        add_use(scan, guard->binding, guard);
    else
        *VECTOR_PUSH(scan->flow->job, scan->flow->uses) =
            (struct use){guard, guard->binding, UNKNOWN};
}

static inline void add_write(struct scan *scan, uint32_t reg, const struct operand *operand)
{
    struct flow *flow = scan->flow;
    *VECTOR_PUSH(flow->job, flow->values) =
        (struct value){operand, VALUE_WRITE, reg, scan->block, flow->steps.count, 0, 0};
}

static inline void define(struct scan *scan, uint32_t number)
{
    struct value *value = &scan->flow->values.items[number];
    value->earlier = scan->tracks[value->reg].last;
    scan->tracks[value->reg].last = number;
}

static void define_merged(struct scan *scan, uint32_t write, enum value_kind kind)
{
    struct flow *flow = scan->flow;
    struct value merge = flow->values.items[write];
    merge.kind = kind;
    merge.first_input = flow->inputs.count;
    uint32_t before = current_value(scan, merge.reg, merge.first_input + 1, true);
    *VECTOR_PUSH(flow->job, flow->inputs) = write;
    *VECTOR_PUSH(flow->job, flow->inputs) = before;
    *VECTOR_PUSH(flow->job, flow->values) = merge;
    define(scan, flow->values.count - 1);
}

static bool writes_part(const struct scan *scan, const struct value *write)
{
    if (!write->operand)
        return false;
    if (scan->bindings[write->reg].kind == SYMBOL_VARIABLE)
        return scan->flow->steps.items[write->step].signature->action != ACTION_call;
    return scan->bindings[write->reg].vector && write->operand->kind == OPERAND_NAME &&
           write->operand->selector;
}

/* After all the reads, because an instruction may read what it writes. */
static inline void define_writes(struct scan *scan, const struct step *step)
{
    bool guarded = step->instruction->guard;
    for (uint32_t i = step->first_write; i < step->first_write + step->write_count; i++) {
        if (guarded)
            define_merged(scan, i, VALUE_GUARDED);
        else if (scan->has_partial_write && writes_part(scan, &scan->flow->values.items[i]))
            define_merged(scan, i, VALUE_PARTIAL);
        else
            define(scan, i);
    }
}

static inline bool is_telling_constant(const struct operand *operand)
{
    return operand_is_literal(operand) | ((operand->kind == OPERAND_ADDRESS) & !!operand->binding &
                                          (operand->offset != (int32_t)operand->offset));
}

static inline void add_constant(struct scan *scan, const struct operand *operand)
{
    *VECTOR_PUSH(scan->flow->job, scan->flow->constants) =
        (struct constant){operand, scan->flow->steps.count};
}

/* The grammar nests operands three deep at most. */
static void scan_operand(struct scan *scan, const struct signature *signature,
                         const struct operand *operand)
{
    if (operand_has_items(operand)) {
        for (uint32_t i = 0; i < operand->count; i++)
            scan_operand(scan, signature, &operand->items[i]);
        return;
    }
    uint32_t reg = operand->binding;
    if (is_telling_constant(operand))
        add_constant(scan, operand);
    enum holding holding = scan->tracks[reg].holding;
    if (holding == HOLDS_NOTHING) {
        if (reg && scan->bindings[reg].kind == SYMBOL_SPECIAL)
            *VECTOR_PUSH(scan->flow->job, scan->flow->specials) = operand;
        return;
    }
    /* Taking a variable's address counts as a write, since anything may happen through it. */
    enum access access = operand->access;
    if (holding == HOLDS_PARAM)
        access = signature->opcode == OP_ld ? ACCESS_READ : ACCESS_WRITE;
    if (access != ACCESS_WRITE)
        add_use(scan, reg, operand);
    if (access & ACCESS_WRITE) {
        add_write(scan, reg, operand);
        scan->has_partial_write |= holding != HOLDS_SCALAR;
    }
}

static void scan_call(struct scan *scan, const struct instruction *call)
{
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const struct operand *operand = &call->operands[i];
        bool is_list = operand->kind == OPERAND_LIST;
        const struct operand *items = is_list ? operand->items : operand;
        for (uint32_t j = 0; j < (is_list ? operand->count : 1); j++) {
            if (scan->tracks[items[j].binding].holding == HOLDS_NOTHING)
                continue;
            if (is_list && i == 0)
                add_write(scan, items[j].binding, &items[j]);
            else
                add_use(scan, items[j].binding, &items[j]);
        }
    }
    add_write(scan, scan->flow->carry, NULL);
}

static void scan_effects(struct scan *scan, const struct signature *signature)
{
    if (has_effect(signature, EFFECT_carry_in))
        add_use(scan, scan->flow->carry, NULL);
    if (has_effect(signature, EFFECT_carry_out))
        add_write(scan, scan->flow->carry, NULL);
    if (signature->action == ACTION_return)
        for (uint32_t i = 0; i < scan->result_count; i++)
            add_use(scan, scan->results[i], NULL);
    scan->flow->effects |= signature->effects;
}

/* With no branch, since which way it would go is hard to predict. */
static inline void list_step(struct flow *flow, const struct signature *signature, uint32_t step)
{
    flow->has_action[signature->action] = true;
    flow->machine_steps.items[flow->machine_steps.count] = step;
    flow->machine_steps.count += !is_lane_action(signature->action);
    flow->predicate_steps.items[flow->predicate_steps.count] = step;
    flow->predicate_steps.count +=
        (signature->action == ACTION_setp) | (signature->types[0] == TYPE_pred);
}

static void scan_instruction(struct scan *scan, const struct instruction *instruction)
{
    struct flow *flow = scan->flow;
    const struct signature *signature = instruction->signature;
    struct step *step = &flow->steps.items[flow->steps.count];
    *step = (struct step){instruction,        signature, scan->block, flow->uses.count,
                          flow->values.count, 0,         false};
    list_step(flow, signature, flow->steps.count);
    scan->has_partial_write = false;

    if (instruction->guard)
        add_guard(scan, instruction->guard);
    bool is_call = signature->action == ACTION_call;
    if (is_call)
        scan_call(scan, instruction);
    for (uint32_t i = 0; !is_call && i < instruction->operand_count; i++)
        scan_operand(scan, signature, &instruction->operands[i]);
    if (signature->effects)
        scan_effects(scan, signature);

    step->write_count = (flow->values.count - step->first_write) & INT32_MAX;
    define_writes(scan, step);
    flow->steps.count++;
    if ((signature->effects || is_call) && step_ends_block(flow, step))
        start_block(scan);
}

/* Nearly all instructions have no guard and no effect, write at most their first operand, and have
 * only scalar registers and literals. This does what scan_instruction() would for a run of those,
 * with the counts in hand, and gives the first statement that it has left. */
static const struct statement *scan_plain_run(struct scan *scan, const struct statement *at,
                                              const struct statement *end)
{
    enum { LONGEST_RUN = 64, MOST_OPERANDS = 4, ROOM = LONGEST_RUN * MOST_OPERANDS };
    struct flow *flow = scan->flow;
    end = end - at > LONGEST_RUN ? at + LONGEST_RUN : end;
    VECTOR_RESERVE(flow->job, flow->uses, (size_t)flow->uses.count + ROOM);
    VECTOR_RESERVE(flow->job, flow->exposed, (size_t)flow->exposed.count + ROOM);
    VECTOR_RESERVE(flow->job, flow->constants, (size_t)flow->constants.count + ROOM);
    VECTOR_RESERVE(flow->job, flow->values, (size_t)flow->values.count + LONGEST_RUN);
    struct track *tracks = scan->tracks;
    const uint32_t block = scan->block, block_values = scan->block_values;
    uint32_t step = flow->steps.count;
    for (; at < end && at->kind == STATEMENT_INSTRUCTION; at++, step++) {
        const struct instruction *instruction = &at->instruction;
        const struct signature *signature = instruction->signature;
        if (instruction->guard || signature->effects || signature->action == ACTION_call ||
            instruction->operand_count - 1 >= MOST_OPERANDS)
            break;
        const struct operand *first = instruction->operands;
        const struct operand *last = first + instruction->operand_count;
        bool writes = first->access == ACCESS_WRITE;
        if (writes &&
            (first->kind != OPERAND_NAME || tracks[first->binding].holding != HOLDS_SCALAR))
            break;
        uint32_t use = flow->uses.count;
        struct exposed_read *exposed = flow->exposed.items + flow->exposed.count;
        struct constant *constant = flow->constants.items + flow->constants.count;
        const struct operand *operand = first + writes;
        for (; operand < last; operand++) {
            uint32_t reg = operand->binding;
            struct track *track = &tracks[reg];
            if (track->holding == HOLDS_SCALAR && operand->access == ACCESS_READ) {
                *exposed = (struct exposed_read){reg, block, use, 0, false};
                exposed += track->last < block_values;
                flow->uses.items[use++] = (struct use){operand, reg, track->last};
                track->is_read = true;
            } else if (!operand_is_literal(operand)) {
                break;
            }
            *constant = (struct constant){operand, step};
            constant += is_telling_constant(operand);
        }
        if (operand < last)
            break;
        uint32_t value = flow->values.count;
        flow->steps.items[step] =
            (struct step){instruction, signature, block, flow->uses.count, value, writes, true};
        flow->uses.count = use;
        flow->exposed.count = (uint32_t)(exposed - flow->exposed.items);
        flow->constants.count = (uint32_t)(constant - flow->constants.items);
        list_step(flow, signature, step);
        if (writes) {
            struct track *track = &tracks[first->binding];
            flow->values.items[flow->values.count++] =
                (struct value){first, VALUE_WRITE, first->binding, block, step, 0, track->last};
            track->last = value;
        }
    }
    flow->steps.count = step;
    return at;
}

/* Old PTX has registers and .param variables of the module, which any function may write. */
static enum holding holding_of(const struct binding *binding)
{
    if (binding->kind == SYMBOL_REGISTER && binding->symbol->origin != ORIGIN_MODULE)
        return binding->vector ? HOLDS_VECTOR : HOLDS_SCALAR;
    bool is_own_param =
        binding->kind == SYMBOL_VARIABLE && binding->space == SPACE_param &&
        (binding->symbol->origin == ORIGIN_RESULT || binding->symbol->origin == ORIGIN_BODY);
    return is_own_param ? HOLDS_PARAM : HOLDS_NOTHING;
}

static void track_bindings(struct scan *scan)
{
    struct flow *flow = scan->flow;
    scan->tracks[0] = (struct track){0};
    scan->tracks[flow->carry] = (struct track){.holding = HOLDS_SCALAR};
    const struct prototype *prototype = &flow->function->prototype;
    for (uint32_t reg = 1; reg < flow->carry; reg++)
        scan->tracks[reg] = (struct track){.holding = holding_of(&scan->bindings[reg])};
    uint32_t formals = prototype->parameter_count + prototype->result_count;
    for (uint32_t reg = 1; reg <= formals && reg < flow->carry; reg++) {
        if (scan->tracks[reg].holding == HOLDS_NOTHING)
            continue;
        enum symbol_origin origin = scan->bindings[reg].symbol->origin;
        if (origin == ORIGIN_PARAMETER) {
            *VECTOR_PUSH(flow->job, flow->values) =
                (struct value){.kind = VALUE_PARAMETER, .reg = reg, .step = NO_INDEX};
            define(scan, flow->values.count - 1);
        } else if (origin == ORIGIN_RESULT && scan->result_count < MAX_TRACKED_RESULTS) {
            scan->results[scan->result_count++] = reg;
        }
    }
}

static void reset(struct flow *flow)
{
    const struct function *function = flow->function;
    flow->steps.count = flow->blocks.count = flow->uses.count = flow->values.count = 0;
    flow->inputs.count = flow->constants.count = flow->exposed.count = 0;
    flow->specials.count = flow->machine_steps.count = flow->predicate_steps.count = 0;
    flow->effects = 0;
    flow->reads_unset = false;
    memset(flow->has_action, 0, sizeof flow->has_action);
    flow->carry = function->binding_count ? function->binding_count : 1;
    VECTOR_RESERVE(flow->job, flow->tracks, (size_t)flow->carry + 1);
    flow->tracks.count = flow->carry + 1;
    VECTOR_RESERVE(flow->job, flow->steps, (size_t)function->statement_count + 2);
    VECTOR_RESERVE(flow->job, flow->machine_steps, (size_t)function->statement_count + 2);
    VECTOR_RESERVE(flow->job, flow->predicate_steps, (size_t)function->statement_count + 2);
    /* So that an empty list of them is not a null pointer. */
    VECTOR_RESERVE(flow->job, flow->uses, 1);
    VECTOR_RESERVE(flow->job, flow->inputs, 1);
    *VECTOR_PUSH(flow->job, flow->blocks) = (struct block){0, 0};
    *VECTOR_PUSH(flow->job, flow->values) = (struct value){.kind = VALUE_UNSET, .step = NO_INDEX};
    *VECTOR_PUSH(flow->job, flow->values) = (struct value){.kind = VALUE_UNKNOWN, .step = NO_INDEX};
}

static const struct instruction *return_at_end(struct flow *flow)
{
    uint32_t end = flow->function->span.end;
    struct statement *statement = ARENA_NEW(&flow->arena, struct statement);
    statement->span = (struct span){end ? end - 1 : 0, end};
    statement->instruction =
        (struct instruction){.mnemonic_span = statement->span, .signature = &implicit_return};
    return &statement->instruction;
}

void scan_body(struct flow *flow)
{
    const struct function *function = flow->function;
    reset(flow);
    struct scan scan = {.flow = flow, .bindings = function->bindings, .tracks = flow->tracks.items};
    track_bindings(&scan);
    start_block(&scan);

    bool reaches_end = true;
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct statement *statement = &function->statements[i];
        if (statement->kind == STATEMENT_INSTRUCTION && !statement->instruction.guard) {
            const struct statement *left =
                scan_plain_run(&scan, statement, function->statements + function->statement_count);
            i = (uint32_t)(left - function->statements);
            reaches_end |= left != statement;
            if (i == function->statement_count)
                break;
            statement = left;
        }
        if (statement->kind == STATEMENT_INSTRUCTION) {
            uint32_t block = scan.block;
            scan_instruction(&scan, &statement->instruction);
            reaches_end = block == scan.block || statement->instruction.guard;
        } else if (statement->kind == STATEMENT_LABEL) {
            start_block(&scan);
            scan.tracks[statement->label.binding].block = scan.block;
            reaches_end = true;
        }
    }
    if (reaches_end)
        scan_instruction(&scan, return_at_end(flow));
    flow->exit_block = scan.block;
    flow->steps.items[flow->steps.count] =
        (struct step){.first_use = flow->uses.count, .first_write = flow->values.count};
}
