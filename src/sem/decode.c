#include "sem/decode.h"

#include <string.h>

struct decoder {
    const struct names *names;
    const struct binding *bindings;
    struct decoded *decoded;
    struct argument *arguments, *argument; /* all of them, and the one at hand */
    struct term *next_term;
};

static void refuse(struct decoder *decoder, const char *why)
{
    decoder->decoded->action = ACTION_unsupported;
    if (!decoder->decoded->unsupported)
        decoder->decoded->unsupported = why;
}

static void begin_argument(struct decoder *decoder, enum role role, enum access access,
                           struct span span)
{
    decoder->argument = &decoder->arguments[decoder->decoded->count++];
    *decoder->argument = (struct argument){
        .role = role, .access = access, .terms = decoder->next_term, .span = span};
}

static struct term *add_term(struct decoder *decoder, enum term_kind kind, enum type type)
{
    decoder->argument->count++;
    *decoder->next_term = (struct term){.kind = kind, .type = type};
    return decoder->next_term++;
}

static struct term *add_named(struct decoder *decoder, const struct operand *name, enum type type)
{
    enum symbol_kind kind = decoder->bindings[name->binding].kind;
    struct term *term = add_term(decoder,
                                 kind == SYMBOL_REGISTER  ? TERM_REGISTER
                                 : kind == SYMBOL_SPECIAL ? TERM_SPECIAL
                                                          : TERM_SYMBOL,
                                 type);
    term->binding = name->binding;
    if (name->kind == OPERAND_NAME) {
        term->is_inverted = name->flags & OPERAND_NOT;
        term->is_negated = name->flags & OPERAND_NEGATED;
    } else {
        term->offset = name->offset;
    }
    return term;
}

static uint64_t double_as_single(uint64_t bits)
{
    double wide;
    memcpy(&wide, &bits, sizeof wide);
    float narrow = (float)wide;
    uint32_t result;
    memcpy(&result, &narrow, sizeof result);
    return result;
}

/* ptxas converts a double for an .f32 operand, and otherwise keeps the bits as they are: as an
 * .f64, 0f3F800000 is not 1.0. */
static uint64_t literal_bits(struct decoder *decoder, const struct operand *literal, enum type type)
{
    unsigned width = type_bits(type);
    if (type == TYPE_pred)
        return literal->bits != 0;
    if (type == TYPE_f32 && literal->kind == OPERAND_F64)
        return double_as_single(literal->bits);
    if (literal->kind == OPERAND_INTEGER ? type_class(type) == CLASS_FLOAT : width < 32)
        refuse(decoder, "a constant is not of its operand's type");
    return width < 64 ? literal->bits & ((UINT64_C(1) << width) - 1) : literal->bits;
}

static void take_selector(struct term *term, const char *text, bool of_vector)
{
    if (of_vector) {
        static const char components[] = "xyzwrgba";
        term->element = (uint8_t)((strchr(components, text[1]) - components) % 4);
        return;
    }
    term->selector_bits = text[1] == 'h' ? 16 : 8;
    for (const char *digit = text + 2; *digit; digit++, term->selector_count++)
        term->selector = (uint16_t)(term->selector << 4 | (*digit - '0'));
}

static void add_name(struct decoder *decoder, const struct operand *name, enum type type)
{
    const struct binding *binding = &decoder->bindings[name->binding];
    bool is_register = binding->kind == SYMBOL_REGISTER || binding->kind == SYMBOL_SPECIAL;
    if (is_register && (binding->type == TYPE_pred) != (type == TYPE_pred))
        refuse(decoder, "a predicate and a number stand for each other");
    if (name->kind == OPERAND_NAME && name->selector) {
        take_selector(add_named(decoder, name, type), atom_at(decoder->names, name->selector)->text,
                      binding->vector);
        return;
    }
    unsigned count = is_register && binding->vector ? binding->vector : 1;
    for (unsigned i = 0; i < count; i++)
        add_named(decoder, name, type)->element = (uint8_t)i;
}

/* table[%r1+2] */
static void add_element(struct decoder *decoder, const struct operand *element, enum type type)
{
    const struct operand *array = &element->items[0], *index = &element->items[1];
    const struct binding *binding = &decoder->bindings[array->binding];
    uint32_t scale = type_bits(binding->type) / 8; /* even in an array of vectors */
    uint64_t constant = index->kind == OPERAND_NAME ? 0 : index->bits;
    add_named(decoder, array, type)->bits = constant * scale;
    if (!operand_has_name(index))
        return;
    decoder->argument->scale = scale;
    if (decoder->bindings[index->binding].kind == SYMBOL_VARIABLE)
        refuse(decoder, "an array's index is the name of a variable");
    else if (decoder->argument->is_address)
        add_named(decoder, index, decoder->bindings[index->binding].type)->offset = 0;
    else
        refuse(decoder, "the address of an array's element is taken with a register as the index");
}

static void add_value(struct decoder *decoder, const struct operand *operand, enum type type)
{
    if (operand_is_literal(operand)) {
        add_term(decoder, TERM_LITERAL, type)->bits = literal_bits(decoder, operand, type);
    } else if (operand->kind == OPERAND_SINK) {
        add_term(decoder, TERM_SINK, type);
    } else if (operand->kind == OPERAND_ELEMENT) {
        add_element(decoder, operand, type);
    } else if (operand_has_items(operand)) {
        for (uint32_t i = 0; i < operand->count; i++)
            add_value(decoder, &operand->items[i], type);
    } else {
        add_name(decoder, operand, type);
    }
}

static void add_address(struct decoder *decoder, const struct operand *address,
                        const struct operand_spec *spec)
{
    struct argument *argument = decoder->argument;
    argument->is_address = true;
    argument->space = spec->space;
    argument->is_cluster_wide = spec->is_cluster_wide;
    argument->is_tensor_memory = spec->type;
    argument->size = spec->size;
    argument->align = spec->align;
    if (address->kind == OPERAND_ELEMENT) {
        add_element(decoder, address, TYPE_u64);
    } else if (operand_has_name(address)) {
        const struct binding *base = &decoder->bindings[address->binding];
        add_named(decoder, address, base->kind <= SYMBOL_SPECIAL ? base->type : TYPE_u64);
    } else {
        add_term(decoder, TERM_LITERAL, TYPE_u64)->bits = address->bits;
    }
    if (operand_is_literal(address) || !type_is_integral(argument->terms->type))
        refuse(decoder, "an address is not an integer");
}

static void add_operand(struct decoder *decoder, const struct operand *operand,
                        const struct operand_spec *spec)
{
    if (spec->kind == SPEC_PAIR || spec->kind == SPEC_TUPLE) {
        /* "[a]" parses as an address, but is also a tuple of one. */
        for (uint32_t i = 0; i < spec->count; i++)
            add_operand(decoder, operand_has_items(operand) ? &operand->items[i] : operand,
                        &spec->items[i]);
        return;
    }
    begin_argument(decoder, spec->role, spec->access, operand->span);
    if (spec->kind == SPEC_ADDRESS)
        add_address(decoder, operand, spec);
    else
        add_value(decoder, operand, spec->kind == SPEC_HANDLE ? TYPE_u64 : spec->type);
}

static void add_call_list(struct decoder *decoder, const struct operand *list)
{
    for (uint32_t i = 0; i < list->count; i++) {
        const struct operand *item = &list->items[i];
        const struct binding *binding = &decoder->bindings[item->binding];
        add_value(decoder, item, binding->kind == SYMBOL_REGISTER ? binding->type : item->type);
    }
}

/* Which part of a call an operand is shows in its syntax, not in its place. */
static void add_call(struct decoder *decoder, const struct instruction *call)
{
    bool has_callee = false;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const struct operand *operand = &call->operands[i];
        if (operand->kind == OPERAND_LIST) {
            begin_argument(decoder, has_callee ? ROLE_arguments : ROLE_results,
                           has_callee ? ACCESS_READ : ACCESS_WRITE, operand->span);
            add_call_list(decoder, operand);
        } else {
            begin_argument(decoder, has_callee ? ROLE_prototype : ROLE_callee,
                           has_callee ? ACCESS_NONE : ACCESS_READ, operand->span);
            add_value(decoder, operand, operand->type);
            has_callee = true;
        }
    }
}

/* A `sized` address takes its size, and if it has no other its alignment, from a constant. */
static void apply_size_operand(struct decoder *decoder)
{
    const struct decoded *decoded = decoder->decoded;
    const struct signature *signature = decoded->signature;
    const struct argument *size = argument_of(decoded, ROLE_size);
    if (!size || size->terms->kind != TERM_LITERAL)
        return;
    bool may_read_less = argument_of(decoded, ROLE_source_size) ||
                         argument_of(decoded, ROLE_ignore_source) ||
                         argument_of(decoded, ROLE_ignore_left);
    for (uint32_t i = 0; i < decoded->count; i++) {
        struct argument *address = &decoder->arguments[i];
        uint32_t place = operand_with_role(signature, address->role);
        if (place == signature->operand_count ||
            !has_trait(&signature->operands[place], TRAIT_sized))
            continue;
        if (!address->align)
            address->align = (uint32_t)size->terms->bits;
        if (address->role != ROLE_source || !may_read_less)
            address->size = (uint32_t)size->terms->bits;
    }
}

static const struct term *flatten(struct arena *arena, const struct decoded *decoded,
                                  enum access access, bool has_carry, uint32_t *count)
{
    size_t room = has_carry;
    for (uint32_t i = 0; i < decoded->count; i++)
        room += decoded->arguments[i].access & access ? decoded->arguments[i].count : 0;
    struct term *terms = arena_alloc(arena, room * sizeof *terms);
    for (uint32_t i = 0; i < decoded->count; i++) {
        const struct argument *argument = &decoded->arguments[i];
        if (argument->is_address || !(argument->access & access))
            continue;
        memcpy(terms + *count, argument->terms, argument->count * sizeof *terms);
        *count += argument->count;
    }
    if (has_carry)
        terms[(*count)++] = (struct term){.kind = TERM_CARRY, .type = TYPE_u32};
    return terms;
}

struct room {
    size_t arguments, terms;
};

static void measure(const struct binding *bindings, const struct operand *operands, uint32_t count,
                    struct room *room)
{
    for (const struct operand *operand = operands; operand < operands + count; operand++) {
        if (operand->kind == OPERAND_PAIR || operand->kind == OPERAND_TUPLE)
            room->arguments += operand->count - 1;
        if (operand_has_items(operand))
            measure(bindings, operand->items, operand->count, room);
        else
            room->terms += 1U + bindings[operand->binding].vector;
    }
}

void decode(struct arena *arena, const struct names *names, const struct function *function,
            const struct instruction *instruction, struct decoded *decoded)
{
    const struct signature *signature = instruction->signature;
    struct room room = {instruction->operand_count, instruction->guard != NULL};
    measure(function->bindings, instruction->operands, instruction->operand_count, &room);
    struct decoder decoder = {
        .names = names,
        .bindings = function->bindings,
        .decoded = decoded,
        .arguments = arena_alloc(arena, room.arguments * sizeof(struct argument)),
        .next_term = arena_alloc(arena, room.terms * sizeof(struct term)),
    };
    *decoded = (struct decoded){.signature = signature,
                                .action = signature->action,
                                .options = signature->options,
                                .unsupported = signature->unsupported,
                                .arguments = decoder.arguments};
    if (signature->accident || signature->tolerated)
        refuse(&decoder, signature->accident ? signature->accident : signature->tolerated);

    struct argument guard = {0};
    if (instruction->guard) {
        decoder.argument = &guard;
        decoded->guard = add_named(&decoder, instruction->guard, TYPE_pred);
    }
    if (signature->action == ACTION_call)
        add_call(&decoder, instruction);
    else
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            add_operand(&decoder, &instruction->operands[i], &signature->operands[i]);
    apply_size_operand(&decoder);

    decoded->outputs = flatten(arena, decoded, ACCESS_WRITE,
                               has_effect(signature, EFFECT_carry_out), &decoded->output_count);
    decoded->inputs = flatten(arena, decoded, ACCESS_READ, has_effect(signature, EFFECT_carry_in),
                              &decoded->input_count);
}
