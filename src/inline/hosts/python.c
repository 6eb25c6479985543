/* The calls by which Python's compilers for GPUs take inline PTX. */
#include "inline/constraints.h"
#include "inline/hosts/hosts.h"
#include "inline/hosts/python_values.h"

struct parameter {
    const char *keyword; /* null if the call has no such parameter */
    int position;        /* -1 if it takes only the keyword */
};

struct api {
    const char *names;
    enum asm_form form;
    struct parameter template, constraints, effects;
};

static const struct api apis[] = {
    {"inline_asm_elementwise", FORM_TRITON, {"asm", 0}, {"constraints", 1}, {"is_pure", 4}},
    {"inline_asm InlineAsmOp",
     FORM_MLIR,
     {"asm_string", 2},
     {"constraints", 3},
     {"has_side_effects", -1}},
    {"InlineAsm", FORM_LLVMLITE, {"asm", 1}, {"constraint", 2}, {"side_effect", 3}},
    {"asm", FORM_LLVMLITE, {"asm", 1}, {"constraint", 2}, {"side_effect", 4}},
    {"inline_ptx", FORM_NVVM, {"ptx_code", 0}, {0}, {0}},
};

struct call {
    const struct api *api;
    const struct lexeme *name;
    struct lexeme_range arguments;
};

/* Projects import inline_ptx under longer names. */
static const struct api *api_of(const struct lexeme *name)
{
    if (name->kind != LEXEME_WORD || name[1].mark != '(' || is_word(name - 1, "def class"))
        return NULL;
    for (const struct api *api = apis; api < apis + COUNT_OF(apis); api++)
        if (api->form == FORM_NVVM ? lexeme_holds(name, api->names) : is_word(name, api->names))
            return api;
    return NULL;
}

/* Null if it is not given, or not where it can be seen. */
static struct lexeme_range find_argument(const struct lexemes *lexemes, const struct call *call,
                                         struct parameter parameter)
{
    struct lexeme_range list = call->arguments;
    for (int position = 0; parameter.keyword && list.begin < list.end; position++) {
        struct lexeme_range item = take_item(lexemes, &list);
        bool is_named =
            item.end - item.begin > 2 && item.begin[1].mark == '=' && item.begin[2].mark != '=';
        if (is_named && is_word(item.begin, parameter.keyword))
            return (struct lexeme_range){item.begin + 2, item.end};
        if (is_named || item.begin->mark == '*')
            parameter.position = -1;
        if (position == parameter.position)
            return item;
    }
    return (struct lexeme_range){0};
}

static bool has_side_effects(const struct lexemes *lexemes, const struct call *call)
{
    const struct api *api = call->api;
    struct lexeme_range given = find_argument(lexemes, call, api->effects);
    if (!given.begin)
        return api->form == FORM_NVVM || api->form == FORM_TRITON;
    return given.begin + 1 != given.end ||
           !is_word(given.begin, api->form == FORM_TRITON ? "True" : "False");
}

/* Numba also compiles for the host, and a project may have an inline_asm of its own. */
static bool is_for_gpus_only(const struct call *call)
{
    const struct lexeme *name = call->name;
    if (call->api->form == FORM_NVVM)
        return !lexeme_holds(name, "_arg");
    return call->api->form == FORM_TRITON ||
           (call->api->form == FORM_MLIR && lexeme_holds(name - 2, "llvm"));
}

/* The constraints of one of the templates, or null if it is not known which they are. */
static const struct mapped_text *constraints_for(const struct python_values *templates,
                                                 const struct python_values *constraints,
                                                 uint32_t index)
{
    if (constraints->count == 1 &&
        (templates->count == 1 || templates->is_mixed || !templates->is_shared))
        return &constraints->all->text;
    uint32_t block = templates->all[index].block, found = 0, fellows = 0;
    const struct mapped_text *same_block = NULL;
    for (uint32_t i = 0; i < templates->count; i++)
        fellows += templates->all[i].block == block;
    for (uint32_t i = 0; i < constraints->count; i++)
        if (constraints->all[i].block == block) {
            same_block = &constraints->all[i].text;
            found++;
        }
    return block && found == 1 && fellows == 1 ? same_block : NULL;
}

/* A function of the project's own that is called inline_ptx may fill in fields such as {dst}. */
static bool may_have_fields(struct asm_statement *statement)
{
    const char *text = buffer_string(&statement->template.bytes);
    return statement->form == FORM_NVVM && strchr(text, '{') && !strchr(text, '$') &&
           !strstr(text, ".reg");
}

static void read_call(struct python_names *names, const struct call *call, bool is_closed)
{
    struct host_file *file = names->file;
    struct lexeme_range template = find_argument(names->lexemes, call, call->api->template);
    struct lexeme_range list = find_argument(names->lexemes, call, call->api->constraints);
    if (!template.begin)
        return;
    struct python_values templates = evaluate_python(names, template), constraints = {0};
    if (list.begin)
        constraints = evaluate_python(names, list);
    struct asm_statement start = {
        .form = call->api->form,
        .keyword = call->name->span,
        .closer = call->arguments.end->span,
        .surroundings = {.is_device_only = is_for_gpus_only(call),
                         .is_conditional =
                             is_in_inner_block(names, call->name) || templates.count > 1},
        .is_volatile = has_side_effects(names->lexemes, call),
        .may_read_memory = true,
        .may_write_memory = true,
        .has_unknown_operands = true,
        .shares_text = templates.is_shared || templates.count > 1};
    struct asm_statement *readings = NULL;
    enum skip_reason reason = SKIP_NONE;
    for (uint32_t i = 0; i < templates.count; i++) {
        struct asm_statement *statement = new_asm_statement(file, &start);
        const struct mapped_text *own = constraints_for(&templates, &constraints, i);
        struct mapped_text *text = &statement->template;
        *text = templates.all[i].text;
        statement->literal = text->places.count ? place_at(text, UINT32_MAX)->span : start.keyword;
        if (own)
            read_llvm_constraints(file->unit, statement, own);
        if (!is_closed || has_gap(text) || may_have_fields(statement))
            reason = is_closed ? SKIP_COMPUTED : SKIP_SYNTAX;
        /* Each text must be right, but of mixed ones only some one. */
        statement->alternative = readings;
        readings = statement;
        if (templates.is_mixed && i + 1 < templates.count)
            continue;
        add_asm_statement(file, readings, reason);
        readings = NULL;
        reason = SKIP_NONE;
    }
    free_python_values(&constraints);
}

void read_python(struct host_file *file, const struct lexemes *lexemes)
{
    static const char triton_shared_memory[] = "global_smem";
    struct python_names names = {.file = file, .lexemes = lexemes};
    struct lexeme_range all = all_lexemes(lexemes);
    allow_name(file, triton_shared_memory, strlen(triton_shared_memory));
    for (const struct lexeme *at = all.begin; at < all.end; at++) {
        const struct api *api = api_of(at);
        if (!api)
            continue;
        if (!names.blocks.count)
            find_python_names(&names);
        const struct lexeme *closer = closer_of(lexemes, at + 1);
        read_call(&names, &(struct call){api, at, {at + 2, closer ? closer : at + 3}}, closer);
    }
}
