#include "gen/build/builder.h"

#include "check/check.h"

/* The first ISA version with every conversion of bf16. */
enum { OLDEST_VERSION = 78 };

enum { FAMILY_PRED, FAMILY_B16, FAMILY_B32, FAMILY_B64, FAMILY_LABEL, FAMILY_COUNT };

static const struct {
    const char *stem;
    enum type type;
} families[FAMILY_COUNT] = {
    {"%p", TYPE_pred}, {"%rs", TYPE_b16}, {"%r", TYPE_b32}, {"%rd", TYPE_b64}, {"$L", TYPE_NONE}};

static struct job *job_of(const struct builder *b)
{
    return b->context->unit->job;
}

static void *keep(struct builder *b, const void *data, size_t size)
{
    return size ? arena_copy(&b->context->unit->arena, data, size) : NULL;
}

struct name make_name(struct builder *b, const char *text)
{
    return name_from_text(&b->context->unit->names, text, strlen(text));
}

struct directive *new_directive(struct builder *b, enum directive_kind kind,
                                const uint64_t *numbers, uint32_t count)
{
    struct directive directive = {.kind = kind,
                                  .span = b->context->span,
                                  .number_count = count,
                                  .numbers = keep(b, numbers, count * sizeof *numbers)};
    return keep(b, &directive, sizeof directive);
}

void append_item(struct builder *b, struct item item)
{
    item.span = b->context->span;
    *VECTOR_PUSH(job_of(b), b->module.items) = item;
}

struct builder *new_builder(struct context *context, const struct target *target)
{
    struct builder *b = ARENA_NEW(&context->unit->arena, struct builder);
    *b = (struct builder){
        .context = context, .target = target, .placeholder = atom_printf(context, "?")};
    unsigned version = target->version > OLDEST_VERSION ? target->version : OLDEST_VERSION;
    struct directive *header[] = {
        new_directive(b, DIRECTIVE_VERSION, ARRAY_OF(uint64_t, version / 10, version % 10)),
        new_directive(b, DIRECTIVE_TARGET, NULL, 0),
        new_directive(b, DIRECTIVE_ADDRESS_SIZE, ARRAY_OF(uint64_t, 64)),
    };
    struct word word = {.name = make_name(b, target->name)};
    header[1]->words = keep(b, &word, sizeof word);
    header[1]->word_count = 1;
    for (size_t i = 0; i < COUNT_OF(header); i++)
        append_item(b, (struct item){.kind = ITEM_DIRECTIVE, .directive = header[i]});
    return b;
}

const struct module *finish_module(struct builder *b)
{
    struct unit *unit = b->context->unit;
    if (!unit->diagnostics.errors)
        check_module(unit, &(struct check_options){.keep_bodies = true}, &b->module);
    /* The checker's spans point into the IR, where its replacements would make no sense. */
    for (uint32_t i = 0; i < unit->diagnostics.shown.count; i++)
        unit->diagnostics.shown.items[i]->fix.replacement = NULL;
    return unit->diagnostics.errors ? NULL : &b->module;
}

struct declaration *declare_scalar(struct builder *b, enum space space, enum type type,
                                   struct name name)
{
    struct span span = b->context->span;
    struct variable variable = {.name = name, .span = span};
    struct declaration declaration = {.span = span,
                                      .type_span = span,
                                      .space = space,
                                      .type = type,
                                      .variables = keep(b, &variable, sizeof variable)};
    return keep(b, &declaration, sizeof declaration);
}

struct declaration *declare_bytes(struct builder *b, enum space space, struct name name,
                                  uint64_t size, uint64_t align)
{
    struct declaration *declaration = declare_scalar(b, space, TYPE_b8, name);
    declaration->has_align = true;
    declaration->align = align;
    declaration->variables->dimension_count = 1;
    declaration->variables->dimensions = keep(b, &size, sizeof size);
    return declaration;
}

static uint32_t new_temporary(struct builder *b, unsigned family)
{
    *VECTOR_PUSH(job_of(b), b->temporaries) = (struct temporary){.family = family};
    return b->temporaries.count - 1;
}

struct scalar constant(unsigned bits, uint64_t value)
{
    return (struct scalar){
        .kind = SCALAR_CONSTANT, .bits = (uint8_t)bits, .constant = value & low_mask(bits)};
}

struct scalar join_halves(struct builder *b, unsigned bits, struct scalar low, struct scalar high)
{
    const struct scalar halves[] = {low, high};
    return (struct scalar){
        .kind = SCALAR_HALVES, .bits = (uint8_t)bits, .halves = keep(b, halves, sizeof halves)};
}

struct scalar new_register(struct builder *b, unsigned bits)
{
    if (bits > 64) {
        struct scalar low = new_register(b, 64);
        return join_halves(b, bits, low, new_register(b, 64));
    }
    unsigned family = bits == 1 ? FAMILY_PRED : FAMILY_B16 + register_bits(bits) / 32;
    return (struct scalar){.bits = (uint8_t)bits, .number = new_temporary(b, family)};
}

struct operand named_operand(struct builder *b, struct name name)
{
    return (struct operand){.kind = OPERAND_NAME, .span = b->context->span, .name = name};
}

struct operand list_operand(struct builder *b, enum operand_kind kind, const struct operand *items,
                            uint32_t count)
{
    return (struct operand){.kind = kind,
                            .span = b->context->span,
                            .count = count,
                            .items = keep(b, items, count * sizeof *items)};
}

static struct operand literal(struct builder *b, struct scalar scalar)
{
    struct operand operand = {
        .kind = OPERAND_INTEGER, .span = b->context->span, .bits = scalar.constant};
    if (scalar.real == TYPE_f32 || scalar.real == TYPE_f64) {
        operand.kind = scalar.real == TYPE_f32 ? OPERAND_F32 : OPERAND_F64;
        operand.flags = OPERAND_HEX_FLOAT;
    } else if (scalar.bits == register_bits(scalar.bits) && !scalar.real &&
               scalar.constant >> (scalar.bits - 1)) {
        operand.bits |= ~low_mask(scalar.bits); /* -1 reads better than 4294967295 */
    }
    return operand;
}

/* PTX has no literals for predicates and 16-bit floats, except in mov. */
struct operand operand_of(struct builder *b, struct scalar scalar)
{
    if (scalar.kind == SCALAR_CONSTANT && (scalar.bits == 1 || (scalar.real && scalar.bits == 16)))
        scalar = copy(b, scalar);
    if (scalar.kind == SCALAR_CONSTANT)
        return literal(b, scalar);
    return named_operand(b, (struct name){b->placeholder, scalar.number});
}

void move(struct builder *b, struct scalar to, struct scalar from)
{
    if (to.kind == SCALAR_HALVES) {
        move(b, to.halves[0], from.halves[0]);
        move(b, to.halves[1], from.halves[1]);
    } else if (from.kind == SCALAR_CONSTANT || from.number != to.number) {
        const char *mnemonic =
            to.bits == 1 ? "mov.pred" : MNEMONIC(b, "mov.b%u", register_bits(to.bits));
        EMIT(b, PURE, mnemonic, operand_of(b, to),
             from.kind == SCALAR_CONSTANT ? literal(b, from) : operand_of(b, from));
    }
}

struct scalar copy(struct builder *b, struct scalar scalar)
{
    struct scalar result = as_real(new_register(b, scalar.bits), scalar.real);
    move(b, result, scalar);
    return result;
}

void append_statement(struct builder *b, struct statement statement)
{
    statement.span = b->context->span;
    *VECTOR_PUSH(job_of(b), b->steps) = (struct step){.statement = statement};
}

void emit(struct builder *b, enum purity purity, const char *mnemonic,
          const struct operand *operands, uint32_t count)
{
    struct instruction instruction = {.mnemonic = atom_printf(b->context, "%s", mnemonic),
                                      .mnemonic_span = b->context->span,
                                      .operand_count = count,
                                      .operands = keep(b, operands, count * sizeof *operands)};
    append_statement(b,
                     (struct statement){.kind = STATEMENT_INSTRUCTION, .instruction = instruction});
    b->steps.items[b->steps.count - 1].is_pure = purity == PURE;
}

struct scalar compute(struct builder *b, unsigned bits, const char *mnemonic,
                      const struct scalar *inputs, uint32_t count)
{
    struct operand operands[4];
    for (uint32_t i = 0; i < count; i++)
        operands[i + 1] = operand_of(b, inputs[i]);
    struct scalar result = new_register(b, bits);
    operands[0] = operand_of(b, result);
    emit(b, PURE, mnemonic, operands, count + 1);
    return result;
}

uint32_t new_label(struct builder *b)
{
    return new_temporary(b, FAMILY_LABEL);
}

void place_label(struct builder *b, uint32_t label)
{
    append_statement(
        b, (struct statement){.kind = STATEMENT_LABEL, .label.name = {b->placeholder, label}});
}

void jump(struct builder *b, uint32_t label)
{
    EMIT(b, IMPURE, "bra", named_operand(b, (struct name){b->placeholder, label}));
}

void jump_if(struct builder *b, struct scalar predicate, bool wanted, uint32_t label)
{
    struct operand guard = operand_of(b, predicate);
    guard.flags = wanted ? 0 : OPERAND_NOT;
    jump(b, label);
    b->steps.items[b->steps.count - 1].statement.instruction.guard = keep(b, &guard, sizeof guard);
}

void start_function(struct builder *b)
{
    b->temporaries.count = b->steps.count = b->variables.count = 0;
}

enum visit { COUNT_READS, FORGET_READS, SUM_READS, GIVE_NAMES };

struct walk {
    struct builder *builder;
    enum visit visit;
    uint32_t reads;
    uint32_t stems[FAMILY_COUNT], counts[FAMILY_COUNT];
};

static void visit_name(struct walk *walk, struct name *name)
{
    if (name->stem != walk->builder->placeholder)
        return;
    struct temporary *temporary = &walk->builder->temporaries.items[name->index];
    if (walk->visit == COUNT_READS) {
        temporary->reads++;
    } else if (walk->visit == FORGET_READS) {
        temporary->reads--;
    } else if (walk->visit == SUM_READS) {
        walk->reads += temporary->reads;
    } else {
        if (!temporary->index)
            temporary->index = ++walk->counts[temporary->family];
        *name = (struct name){walk->stems[temporary->family], temporary->index - 1};
    }
}

static void visit_operands(struct walk *walk, struct operand *operands, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (operand_has_items(&operands[i]))
            visit_operands(walk, operands[i].items, operands[i].count);
        else if (operand_has_name(&operands[i]))
            visit_name(walk, &operands[i].name);
    }
}

static void visit_step(struct walk *walk, enum visit visit, struct step *step)
{
    struct instruction *instruction = &step->statement.instruction;
    walk->visit = visit;
    if (step->statement.kind == STATEMENT_LABEL && visit >= SUM_READS)
        visit_name(walk, &step->statement.label.name);
    if (step->statement.kind != STATEMENT_INSTRUCTION || !instruction->operand_count)
        return;
    uint32_t first = step->is_pure && visit < SUM_READS;
    uint32_t end = visit == SUM_READS ? 1 : instruction->operand_count;
    visit_operands(walk, instruction->guard, instruction->guard != NULL);
    visit_operands(walk, instruction->operands + first, end - first);
}

static bool is_dead(struct walk *walk, struct step *step)
{
    if (!step->is_pure && step->statement.kind != STATEMENT_LABEL)
        return false;
    walk->reads = 0;
    visit_step(walk, SUM_READS, step);
    return !walk->reads;
}

/* Moves the steps that matter to the end, and gives the place of the first. */
static uint32_t drop_dead_steps(struct walk *walk)
{
    struct step *steps = walk->builder->steps.items;
    uint32_t count = walk->builder->steps.count, first = count;
    for (uint32_t i = 0; i < count; i++)
        visit_step(walk, COUNT_READS, &steps[i]);
    for (uint32_t i = count; i--;) {
        if (is_dead(walk, &steps[i]))
            visit_step(walk, FORGET_READS, &steps[i]);
        else
            steps[--first] = steps[i];
    }
    return first;
}

void finish_function(struct builder *b, struct function *function)
{
    struct walk walk = {.builder = b};
    b->context->span = function->span;
    uint32_t first = drop_dead_steps(&walk);
    for (unsigned family = 0; family < FAMILY_COUNT; family++)
        walk.stems[family] = make_name(b, families[family].stem).stem;
    for (uint32_t i = first; i < b->steps.count; i++)
        visit_step(&walk, GIVE_NAMES, &b->steps.items[i]);

    for (unsigned family = 0; family < FAMILY_LABEL; family++) {
        if (!walk.counts[family])
            continue;
        struct declaration *registers = declare_scalar(b, SPACE_reg, families[family].type,
                                                       make_name(b, families[family].stem));
        registers->variables->is_range = true;
        registers->variables->range = walk.counts[family];
        *VECTOR_PUSH(job_of(b), b->variables) = registers;
    }

    function->has_body = true;
    function->statement_count = b->variables.count + b->steps.count - first;
    struct statement *next = function->statements =
        ARENA_ARRAY(&b->context->unit->arena, struct statement, function->statement_count);
    for (uint32_t i = 0; i < b->variables.count; i++)
        *next++ = (struct statement){.kind = STATEMENT_DECLARATION,
                                     .span = b->variables.items[i]->span,
                                     .declaration = b->variables.items[i]};
    for (uint32_t i = first; i < b->steps.count; i++)
        *next++ = b->steps.items[i].statement;
    append_item(b, (struct item){.kind = ITEM_FUNCTION, .function = function});
}
