/* Blocks and the edges between them. A phi's registers are written on each edge into its block. */
#include "gen/lower/lower.h"

#define NO_BLOCK UINT32_MAX

enum { MAX_POINTER_STEPS = 32 };

struct assignment {
    struct scalar to, from;
};

static struct slot *result_slot(struct lowering *l, const struct ir_instruction *instruction)
{
    return slot_of(l, &(struct ir_value){.name = instruction->result});
}

static const struct ir_instruction *first_instruction(const struct lowering *l, uint32_t block)
{
    const struct ir_global *function = l->function->ir;
    return &function->instructions[function->blocks[block].first];
}

/* The slot from which a pointer derives by indexing alone, or null. */
static const struct slot *origin_of(struct lowering *l, const struct ir_value *pointer)
{
    for (int step = 0; step < MAX_POINTER_STEPS && pointer->kind == IR_LOCAL; step++) {
        const struct slot *slot = slot_of(l, pointer);
        if (slot->value.type || !slot->definition || slot->definition->opcode != IR_GETELEMENTPTR)
            return slot;
        pointer = slot->definition->operands.items;
    }
    return NULL;
}

/* A pointer that only walks through memory of one space stays in that space. */
static bool find_common_space(struct lowering *l, const struct ir_instruction *phi,
                              struct address *common)
{
    *common = (struct address){.is_read_only = true};
    for (uint32_t i = 0; i < phi->operands.count; i += 2) {
        const struct slot *origin = origin_of(l, &phi->operands.items[i]);
        if (origin && origin->definition == phi)
            continue;
        const struct address *address = origin ? origin->value.address : NULL;
        if (!address || !address->space || (common->space && common->space != address->space))
            return false;
        common->space = address->space;
        common->is_read_only &= address->is_read_only;
    }
    return common->space;
}

static uint64_t incoming_key(const struct ir_instruction *phi, uint32_t block_name)
{
    return (uint64_t)phi->result << 32 | block_name;
}

static void claim(struct lowering *l, struct scalar scalar, uint32_t block)
{
    if (scalar.kind == SCALAR_REGISTER)
        *map_slot(&l->phi_blocks, scalar.number) = block;
    for (int i = 0; scalar.kind == SCALAR_HALVES && i < 2; i++)
        claim(l, scalar.halves[i], block);
}

static bool is_claimed(struct lowering *l, struct scalar scalar, uint32_t block)
{
    if (scalar.kind == SCALAR_HALVES)
        return is_claimed(l, scalar.halves[0], block) || is_claimed(l, scalar.halves[1], block);
    return scalar.kind == SCALAR_REGISTER && map_get(&l->phi_blocks, scalar.number) == block;
}

static struct value prepare_phi(struct lowering *l, const struct ir_instruction *phi,
                                uint32_t block)
{
    for (uint32_t i = 0; i < phi->operands.count; i += 2)
        *map_slot(&l->incoming, incoming_key(phi, phi->operands.items[i + 1].name)) = i + 1;
    const struct part *parts = parts_of(l->context, phi->type);
    struct scalar *registers = new_parts(l, phi->type);
    for (uint32_t i = 0; i < phi->type->part_count; i++) {
        registers[i] = as_real(new_register(l->b, parts[i].bits), parts[i].real);
        claim(l, registers[i], block);
    }
    struct address address;
    if (phi->type->kind != IR_POINTER || !find_common_space(l, phi, &address))
        return (struct value){phi->type, registers, NULL};
    address.base = registers[0];
    return pointer_value(l, phi->type, address);
}

static const struct ir_value *incoming_operand(struct lowering *l, const struct ir_instruction *phi)
{
    uint32_t from = l->function->ir->blocks[l->block].name;
    uint32_t place = map_get(&l->incoming, incoming_key(phi, from));
    if (!place)
        invalid(l->context, "this phi has no value for the block '%%%s'",
                atom_text(l->context, from));
    return &phi->operands.items[place - 1];
}

/* The phis of a block change together, so one that another reads is copied aside first. */
static void write_phis(struct lowering *l, uint32_t block)
{
    struct job *job = l->context->unit->job;
    struct span span = l->context->span;
    VECTOR(struct assignment) assignments = {0};
    for (const struct ir_instruction *phi = first_instruction(l, block); phi->opcode == IR_PHI;
         phi++) {
        struct value *value = &result_slot(l, phi)->value;
        l->context->span = phi->span;
        if (!value->type)
            *value = prepare_phi(l, phi, block);
        const struct ir_value *operand = incoming_operand(l, phi);
        const struct scalar *to = value->address ? &value->address->base : value->parts;
        struct scalar pointer;
        if (value->address)
            pointer = address_value(l->b, address_of(l, operand), value->address->space);
        const struct scalar *from = value->address ? &pointer : scalars_of(l, operand);
        for (uint32_t i = 0; i < phi->type->part_count; i++)
            *VECTOR_PUSH(job, assignments) = (struct assignment){
                to[i], is_claimed(l, from[i], block) ? copy(l->b, from[i]) : from[i]};
    }
    for (uint32_t i = 0; i < assignments.count; i++)
        move(l->b, assignments.items[i].to, assignments.items[i].from);
    job_free(job, assignments.items);
    l->context->span = span;
}

static bool has_phis(const struct lowering *l, uint32_t block)
{
    return first_instruction(l, block)->opcode == IR_PHI;
}

static uint32_t next_block(const struct lowering *l)
{
    uint32_t rank = l->blocks[l->block].rank;
    return rank < l->order_count ? l->order[rank] : NO_BLOCK;
}

static void go_to(struct lowering *l, uint32_t block)
{
    write_phis(l, block);
    if (block != next_block(l))
        jump(l->b, l->blocks[block].label);
}

static void go_to_if(struct lowering *l, struct scalar predicate, bool wanted, uint32_t block)
{
    if (!has_phis(l, block)) {
        jump_if(l->b, predicate, wanted, l->blocks[block].label);
        return;
    }
    uint32_t otherwise = new_label(l->b);
    jump_if(l->b, predicate, !wanted, otherwise);
    write_phis(l, block);
    jump(l->b, l->blocks[block].label);
    place_label(l->b, otherwise);
}

static void lower_branch(struct lowering *l, const struct ir_list *operands)
{
    uint32_t otherwise = block_named(l, &operands->items[operands->count - 1]);
    if (operands->count == 1) {
        go_to(l, otherwise);
        return;
    }
    uint32_t taken = block_named(l, &operands->items[1]);
    require_operand(l, operands->items, integer_type(l->context, 1));
    bool inverts =
        has_phis(l, taken) == has_phis(l, otherwise) ? taken == next_block(l) : has_phis(l, taken);
    go_to_if(l, integer_of(l, operands->items), !inverts, inverts ? otherwise : taken);
    go_to(l, inverts ? taken : otherwise);
}

static void lower_switch(struct lowering *l, const struct ir_list *operands)
{
    struct scalar x = integer_of(l, operands->items);
    x = resize(l->b, x, register_bits(x.bits), EXTEND_ZERO);
    for (uint32_t i = 2; i < operands->count; i += 2) {
        require_operand(l, &operands->items[i], operands->items->type);
        struct scalar y = resize(l->b, integer_of(l, &operands->items[i]), x.bits, EXTEND_ZERO);
        go_to_if(l, compare_integers(l->b, IF_EQUAL, x, y), true,
                 block_named(l, &operands->items[i + 1]));
    }
    go_to(l, block_named(l, &operands->items[1]));
}

static void lower_terminator(struct lowering *l, const struct ir_instruction *terminator)
{
    if (terminator->opcode == IR_BR)
        lower_branch(l, &terminator->operands);
    else if (terminator->opcode == IR_SWITCH)
        lower_switch(l, &terminator->operands);
    else if (terminator->opcode == IR_RET)
        lower_return(l, terminator);
    else
        emit(l->b, IMPURE, "trap", NULL, 0);
}

static void lower_block(struct lowering *l)
{
    place_label(l->b, l->blocks[l->block].label);
    const struct ir_instruction *instruction = first_instruction(l, l->block);
    for (; instruction->opcode < IR_BR; instruction++) {
        l->context->span = instruction->span;
        if (instruction->opcode == IR_PHI && !l->block)
            invalid(l->context, "the first block cannot have a phi");
        if (instruction->opcode == IR_PHI)
            continue;
        struct value value = lower_instruction(l, instruction);
        if (instruction->result)
            result_slot(l, instruction)->value = value;
    }
    l->context->span = instruction->span;
    lower_terminator(l, instruction);
}

void lower_blocks(struct lowering *l)
{
    map_clear(&l->incoming);
    map_clear(&l->phi_blocks);
    for (uint32_t i = 0; i < l->order_count; i++)
        l->blocks[l->order[i]].label = new_label(l->b);
    for (uint32_t i = 0; i < l->order_count; i++) {
        l->block = l->order[i];
        lower_block(l);
    }
}
