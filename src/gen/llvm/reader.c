#include "gen/llvm/reader.h"

#include <inttypes.h>
#include <stdlib.h>

static struct job *job_of(const struct reader *reader)
{
    return reader->context->unit->job;
}

static void *keep(struct reader *reader, const void *data, size_t size)
{
    return size ? arena_copy(&reader->context->unit->arena, data, size) : NULL;
}

struct ir_module *read_llvm(struct context *context)
{
    struct map empty = {.job = context->unit->job};
    struct ir_module *module = ARENA_NEW(&context->unit->arena, struct ir_module);
    module->global_index = module->group_index = module->node_index = empty;
    struct reader reader = {
        .context = context, .module = module, .keywords = empty, .type_index = empty};

    const struct source *source = &context->unit->source;
    const char *nul = memchr(source->text, 0, source->length);
    if (nul) {
        uint32_t offset = (uint32_t)(nul - source->text);
        context->span = (struct span){offset, offset + 1};
        context->help = "gen reads UTF-8 text; llvm-dis makes that of bitcode";
        invalid(context, "the file holds a NUL byte, as bitcode and UTF-16 do");
    }
    load_keywords(&reader);
    scan_and_parse_llvm(&reader);
    return module;
}

enum space read_space(struct reader *reader, uint64_t number)
{
    if (number && reader->has_2011_triple) {
        reader->context->help = "use the triple nvptx64 and its numbers for the address spaces";
        unsupported(reader->context, "an address space as the ptx64 triple numbers them");
    }
    return address_space(reader->context, number);
}

static struct ir_type **type_called(struct reader *reader, uint32_t name)
{
    uint32_t *place = map_slot(&reader->type_index, name);
    if (!*place) {
        *VECTOR_PUSH(job_of(reader), reader->types) = NULL;
        *place = reader->types.count;
    }
    return &reader->types.items[*place - 1];
}

struct ir_type *read_integer_type(struct reader *reader, const char *text)
{
    struct ir_type **type = type_called(reader, read_name(reader, text, strlen(text)));
    if (!*type)
        *type = integer_type(reader->context, strtoull(text + 1, NULL, 10));
    return *type;
}

struct ir_type *named_type(struct reader *reader, uint32_t name)
{
    struct context *context = reader->context;
    uint32_t spelled = atom_printf(context, "%%%s", atom_text(context, name));
    struct ir_type **type = type_called(reader, spelled);
    if (!*type)
        *type = sizeless_type(context, IR_OPAQUE, atom_text(context, spelled));
    return *type;
}

void ir_add_type(struct reader *reader, uint32_t name, const struct ir_type *type)
{
    struct ir_type *named = named_type(reader, name);
    uint32_t own_name = named->name;
    if (named->kind != IR_OPAQUE)
        invalid(reader->context, "the type %s is defined twice",
                atom_text(reader->context, own_name));
    *named = *type;
    if (type->kind == IR_STRUCT)
        named->name = own_name;
}

void ir_push(struct reader *reader, struct ir_value value, struct ir_type *type, struct span span)
{
    value.type = type;
    value.span = span;
    *VECTOR_PUSH(job_of(reader), reader->stack) = value;
}

void ir_attach(struct reader *reader, struct ir_attributes attributes)
{
    struct ir_value *value = &reader->stack.items[reader->stack.count - 1];
    if (attributes.flags & IR_BYVAL) {
        if (value->type->kind != IR_POINTER)
            invalid(reader->context, "only a pointer can be passed byval");
        if (!attributes.byval)
            attributes.byval = pointee_of(reader, 1);
    }
    value->attributes = keep(reader, &attributes, sizeof attributes);
}

struct ir_list ir_take(struct reader *reader, uint32_t count)
{
    if (!count)
        return (struct ir_list){0};
    reader->stack.count -= count;
    const struct ir_value *items = reader->stack.items + reader->stack.count;
    return (struct ir_list){keep(reader, items, count * sizeof *items), count};
}

struct ir_type *take_struct(struct reader *reader, uint32_t count, bool is_packed)
{
    struct ir_field *fields = ARENA_ARRAY(&reader->context->unit->arena, struct ir_field, count);
    reader->stack.count -= count;
    for (uint32_t i = 0; i < count; i++)
        fields[i].type = reader->stack.items[reader->stack.count + i].type;
    return struct_type(reader->context, fields, count, is_packed);
}

struct ir_type *take_function_type(struct reader *reader, struct ir_type *result, uint32_t count)
{
    struct ir_type *type = sizeless_type(reader->context, IR_FUNCTION, "of a function");
    reader->stack.count -= count;
    type->element = result;
    return type;
}

struct ir_type *pointee_of(struct reader *reader, uint32_t back)
{
    const struct ir_value *pointer = &reader->stack.items[reader->stack.count - back];
    if (pointer->type->kind != IR_POINTER || !pointer->type->element) {
        reader->context->span = pointer->span;
        invalid(reader->context, "expected a typed pointer such as i32*, or a type before it");
    }
    return pointer->type->element;
}

struct ir_attributes with_setting(struct reader *reader, struct ir_attributes attributes,
                                  uint32_t key, uint32_t value, struct span span)
{
    struct ir_setting setting = {key, value, span, attributes.settings};
    attributes.settings = keep(reader, &setting, sizeof setting);
    return attributes;
}

struct ir_instruction take_instruction(struct reader *reader, const struct keyword *word,
                                       enum ir_opcode opcode, uint32_t count, struct ir_type *type)
{
    /* A call may spell out its callee's whole type, which was once a pointer. */
    if (opcode == IR_CALL && type->kind == IR_POINTER && type->element &&
        type->element->kind == IR_FUNCTION)
        type = type->element;
    if (opcode == IR_CALL && type->kind == IR_FUNCTION)
        type = type->element;
    return (struct ir_instruction){.opcode = opcode,
                                   .operation = (enum operation)word->value,
                                   .spelling = word->text,
                                   .span = reader->context->span,
                                   .type = type,
                                   .operands = ir_take(reader, count)};
}

struct ir_value as_expression(struct reader *reader, struct ir_instruction instruction)
{
    return (struct ir_value){.kind = IR_EXPRESSION,
                             .expression = keep(reader, &instruction, sizeof instruction)};
}

/* Whatever has no name takes the next number. */
static uint32_t numbered(struct reader *reader, uint32_t name)
{
    if (!name)
        return atom_printf(reader->context, "%" PRIu64, reader->next_number++);
    const char *text = atom_text(reader->context, name);
    if (!text[strspn(text, "0123456789")])
        reader->next_number = strtoull(text, NULL, 10) + 1;
    return name;
}

static void require_block_end(struct reader *reader)
{
    if (!reader->in_block)
        return;
    reader->context->help = "end it with br, switch, ret or unreachable";
    invalid(reader->context, "the block before this has no terminator");
}

void ir_add_label(struct reader *reader, uint32_t name, struct span span)
{
    require_block_end(reader);
    reader->in_block = true;
    *VECTOR_PUSH(job_of(reader), reader->blocks) = (struct ir_block){
        .name = numbered(reader, name), .span = span, .first = reader->instructions.count};
}

void ir_add_instruction(struct reader *reader, uint32_t result, struct ir_instruction instruction,
                        struct span span)
{
    if (!reader->in_block)
        ir_add_label(reader, 0, span);
    enum ir_opcode opcode = instruction.opcode;
    bool has_value = opcode < IR_BR && opcode != IR_STORE && opcode != IR_FENCE &&
                     !(opcode == IR_CALL && instruction.type->kind == IR_VOID);
    if (result && !has_value)
        invalid(reader->context, "this %s gives no value to name", instruction.spelling);
    struct ir_block *block = &reader->blocks.items[reader->blocks.count - 1];
    if (opcode == IR_PHI && block->count &&
        reader->instructions.items[reader->instructions.count - 1].opcode != IR_PHI)
        invalid(reader->context, "a phi must come before the other instructions of its block");
    instruction.result = has_value ? numbered(reader, result) : 0;
    instruction.span = span;
    *VECTOR_PUSH(job_of(reader), reader->instructions) = instruction;
    block->count++;
    reader->in_block = opcode < IR_BR;
}

void ir_begin_body(struct reader *reader, struct ir_global *function)
{
    reader->instructions.count = reader->blocks.count = 0;
    reader->next_number = 0;
    for (uint32_t i = 0; i < function->parameters.count; i++)
        function->parameters.items[i].name = numbered(reader, function->parameters.items[i].name);
}

void ir_end_body(struct reader *reader, struct ir_global *function)
{
    require_block_end(reader);
    if (!reader->blocks.count)
        invalid(reader->context, "a function's body needs at least one block");
    function->is_defined = true;
    function->instruction_count = reader->instructions.count;
    function->instructions = keep(reader, reader->instructions.items,
                                  reader->instructions.count * sizeof *function->instructions);
    function->block_count = reader->blocks.count;
    function->blocks =
        keep(reader, reader->blocks.items, reader->blocks.count * sizeof *function->blocks);
}

static void enter(struct reader *reader, struct map *index, const char *sigil, uint32_t name,
                  uint32_t place)
{
    if (map_get(index, name))
        invalid(reader->context, "'%s%s' is defined twice", sigil,
                atom_text(reader->context, name));
    *map_slot(index, name) = place;
}

void ir_add_global(struct reader *reader, struct ir_global global)
{
    struct ir_module *module = reader->module;
    reader->context->span = global.span;
    *VECTOR_PUSH(job_of(reader), module->globals) = global;
    enter(reader, &module->global_index, "@", global.name, module->globals.count);
}

void ir_add_group(struct reader *reader, uint32_t name, struct ir_attributes attributes)
{
    struct ir_module *module = reader->module;
    *VECTOR_PUSH(job_of(reader), module->groups) = attributes;
    enter(reader, &module->group_index, "", name, module->groups.count);
}

void ir_add_node(struct reader *reader, uint32_t name, struct ir_value node)
{
    struct ir_module *module = reader->module;
    node.span = reader->context->span;
    *VECTOR_PUSH(job_of(reader), module->nodes) = node;
    enter(reader, &module->node_index, "!", name, module->nodes.count);
}

void check_triple(struct reader *reader, uint32_t triple)
{
    const char *text = atom_text(reader->context, triple);
    size_t length = strcspn(text, "-");
    reader->has_2011_triple = length == 5 && !memcmp(text, "ptx64", 5);
    if (reader->has_2011_triple || (length == 7 && !memcmp(text, "nvptx64", 7)))
        return;
    reader->context->help = "compile with --target=nvptx64";
    unsupported(reader->context, "the target \"%s\"", text);
}

void check_layout(struct reader *reader, uint32_t layout)
{
    /* Every way in which LLVM has spelled the one layout that ir_type.c implements. */
    static const char known[] =
        "-e-p:64:64-p:64:64:64-p6:32:32-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64-i64:64:64-"
        "i128:128-i256:256-f32:32:32-f64:64:64-v16:16-v16:16:16-v32:32-v32:32:32-v64:64:64-"
        "v128:128:128-n16:32:64-n1:8:16:32:64-";
    for (const char *text = atom_text(reader->context, layout); *text;) {
        int length = (int)strcspn(text, "-");
        if (!strstr(known, SPELL(reader->context, "-%.*s-", length, text)))
            unsupported(reader->context, "the data layout \"%.*s\"", length, text);
        text += length + (text[length] == '-');
    }
}
