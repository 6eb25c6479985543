/* Gives registers and constants their slots. A stretch is straight code in which no lane can be
 * left standing. Most registers are written and read within one, and those share a few slots,
 * which stay in the cache, need no clearing, and can be written in all lanes at once. */
#include "run/program/lower.h"

uint32_t register_words(const struct lowering *lowering, uint32_t binding)
{
    return binding ? words_of(lowering->function->bindings[binding].type) : 1;
}

static uint32_t element_count(const struct lowering *lowering, uint32_t binding)
{
    uint32_t vector = binding ? lowering->function->bindings[binding].vector : 0;
    return vector ? vector : 1;
}

typedef void term_visitor(struct lowering *lowering, const struct term *term, uint32_t instruction);

static void visit_reads(struct lowering *lowering, uint32_t instruction, term_visitor *visit)
{
    const struct decoded *decoded = lowering->instructions[instruction].decoded;
    if (decoded->guard && is_register_term(decoded->guard))
        visit(lowering, decoded->guard, instruction);
    for (uint32_t i = 0; i < decoded->input_count; i++)
        if (is_register_term(&decoded->inputs[i]))
            visit(lowering, &decoded->inputs[i], instruction);
    for (uint32_t i = 0; i < decoded->count; i++)
        for (uint32_t j = 0; decoded->arguments[i].is_address && j < decoded->arguments[i].count;
             j++)
            if (is_register_term(&decoded->arguments[i].terms[j]))
                visit(lowering, &decoded->arguments[i].terms[j], instruction);
}

static void visit_writes(struct lowering *lowering, uint32_t instruction, term_visitor *visit)
{
    const struct decoded *decoded = lowering->instructions[instruction].decoded;
    for (uint32_t i = 0; i < decoded->output_count; i++)
        if (is_register_term(&decoded->outputs[i]))
            visit(lowering, &decoded->outputs[i], instruction);
}

static void classify_read(struct lowering *lowering, const struct term *term, uint32_t instruction)
{
    struct lowered_register *read = &lowering->registers[term->binding];
    read->is_kept |=
        lowering->instructions[instruction].is_control || read->written_in != lowering->stretch;
}

static void classify_write(struct lowering *lowering, const struct term *term, uint32_t instruction)
{
    struct lowered_register *written = &lowering->registers[term->binding];
    const struct lowered_instruction *writer = &lowering->instructions[instruction];
    written->is_kept |= writer->is_control || element_count(lowering, term->binding) > 1;
    if (!writer->decoded->guard)
        written->written_in = lowering->stretch;
}

static void classify(struct lowering *lowering)
{
    const struct function *function = lowering->function;
    for (uint32_t i = 1; i < function->binding_count; i++)
        lowering->registers[i].is_kept = function->bindings[i].kind == SYMBOL_REGISTER &&
                                         function->bindings[i].symbol->origin != ORIGIN_BODY;
    for (uint32_t i = 0; i < lowering->order.count; i++) {
        const struct basic_block *block = &lowering->blocks[lowering->order.items[i]];
        lowering->stretch++;
        for (uint32_t j = block->first; j < block->end; j++) {
            visit_reads(lowering, j, classify_read);
            visit_writes(lowering, j, classify_write);
            lowering->stretch += lowering->instructions[j].is_control;
        }
    }
}

void assign_kept_slots(struct lowering *lowering)
{
    uint32_t count = lowering->function->binding_count;
    classify(lowering);
    for (uint32_t i = 0; i < count; i++) {
        struct lowered_register *each = &lowering->registers[i];
        each->slot = each->is_kept ? lowering->slot_count : NO_SLOT;
        if (each->is_kept)
            lowering->slot_count += register_words(lowering, i) * element_count(lowering, i);
    }
    struct arena *arena = &lowering->program->arena;
    uint32_t *bindings = new_indexes(arena, lowering->slot_count);
    uint32_t *deciding = new_indexes(arena, lowering->slot_count);
    struct routine *routine = lowering->routine;
    for (uint32_t i = count, end = lowering->slot_count; i--;) {
        const struct lowered_register *each = &lowering->registers[i];
        while (each->is_kept && end > each->slot) {
            bindings[--end] = i;
            if (each->is_deciding)
                deciding[routine->deciding_count++] = end;
        }
    }
    routine->register_slots = lowering->slot_count;
    routine->slot_bindings = bindings;
    routine->deciding = deciding;
}

static void note_use(struct lowering *lowering, const struct term *term, uint32_t instruction)
{
    lowering->registers[term->binding].last_use = instruction;
}

void begin_stretch(struct lowering *lowering, uint32_t first, uint32_t block_end)
{
    for (uint32_t i = first; i < block_end && !lowering->instructions[i].is_control; i++) {
        visit_reads(lowering, i, note_use);
        visit_writes(lowering, i, note_use);
    }
}

static uint32_t fresh_slot(struct lowering *lowering, uint32_t words)
{
    lowering->slot_count += words;
    return lowering->slot_count - words;
}

static uint32_t take_slot(struct lowering *lowering, uint32_t words)
{
    if (!lowering->free_slots[words].count)
        return fresh_slot(lowering, words);
    return lowering->free_slots[words].items[--lowering->free_slots[words].count];
}

uint32_t register_slot(struct lowering *lowering, const struct term *term)
{
    struct lowered_register *named = &lowering->registers[term->binding];
    uint32_t words = register_words(lowering, term->binding);
    if (named->slot == NO_SLOT)
        named->slot = take_slot(lowering, words);
    return named->slot + term->element * words;
}

uint32_t scratch_slot(struct lowering *lowering, uint32_t words, bool outlives_stretch)
{
    if (outlives_stretch)
        return fresh_slot(lowering, words);
    uint32_t slot = take_slot(lowering, words);
    *VECTOR_PUSH(lowering->program->job, lowering->borrowed) = (struct borrowed_slot){slot, words};
    return slot;
}

uint32_t constant_slot(struct lowering *lowering, uint64_t bits, uint32_t words)
{
    uint32_t unshared = 0;
    uint32_t *known = words > 2 ? &unshared : map_slot(&lowering->constant_slots[words - 1], bits);
    if (*known)
        return *known - 1;
    uint32_t slot = fresh_slot(lowering, words);
    *known = slot + 1;
    for (uint32_t i = 0; i < words; i++)
        *VECTOR_PUSH(lowering->program->job, lowering->constants) =
            (struct constant){slot + i, i < 2 ? (uint32_t)(bits >> 32 * i) : 0};
    return slot;
}

static void give_back(struct lowering *lowering, uint32_t slot, uint32_t words)
{
    *VECTOR_PUSH(lowering->program->job, lowering->free_slots[words]) = slot;
}

static void release_if_last(struct lowering *lowering, const struct term *term,
                            uint32_t instruction)
{
    struct lowered_register *used = &lowering->registers[term->binding];
    if (used->is_kept || used->slot == NO_SLOT || used->last_use != instruction)
        return;
    give_back(lowering, used->slot, register_words(lowering, term->binding));
    used->slot = NO_SLOT;
}

void release_slots(struct lowering *lowering, uint32_t instruction)
{
    visit_reads(lowering, instruction, release_if_last);
    visit_writes(lowering, instruction, release_if_last);
    while (lowering->borrowed.count) {
        struct borrowed_slot borrowed = lowering->borrowed.items[--lowering->borrowed.count];
        give_back(lowering, borrowed.slot, borrowed.words);
    }
}
