/* Functions, their statements, and handing items to the listener. */
#include "parse/build.h"

static void deliver(struct parser *p, struct item item)
{
    if (item.kind == ITEM_FUNCTION && !item.function->is_local && item.function->name.stem)
        record_function(p->unit, item.span, item.function->name);
    if (p->listener)
        p->listener->item(p->listener, &item);
}

static void choose_arena(struct parser *p)
{
    p->arena = p->scopes ? p->options.body_arena : &p->unit->arena;
}

void begin_prototype(struct parser *p, struct prototype *prototype)
{
    p->prototype = prototype;
    p->next_parameter = &prototype->parameters;
    p->next_tuning = &prototype->directives;
}

void begin_function(struct parser *p, struct lexeme first, bool is_kernel)
{
    p->arena = &p->unit->arena; /* a prototype inside a body outlives it */
    p->header = ARENA_NEW(p->arena, struct function);
    p->header->span = first.span;
    p->header->is_kernel = is_kernel;
    if (first.code == LINKAGE_COMMON)
        fault(p, RULE_SYNTAX, first.span, ".common is for variables; a function can be .weak");
    else
        p->header->linkage = (enum linkage)first.code;
    begin_prototype(p, &p->header->prototype);
}

/* It has no name, so its body is read for syntax errors alone. */
void begin_skipped_function(struct parser *p)
{
    p->header = ARENA_NEW(p->arena, struct function);
}

void name_function(struct parser *p, struct lexeme name)
{
    p->header->name = name_of(p, name.span);
    p->header->name_span = name.span;
}

void add_parameter(struct parser *p, uint32_t end)
{
    set_dimensions(p);
    p->declaration->span.end = end;
    *p->next_parameter = p->declaration;
    p->next_parameter = &p->declaration->next;
    p->prototype->parameter_count++;
}

void end_results(struct parser *p)
{
    *p->prototype = (struct prototype){.results = p->prototype->parameters,
                                       .result_count = p->prototype->parameter_count};
    begin_prototype(p, p->prototype);
}

static uint32_t most_numbers(enum directive_kind kind)
{
    switch (kind) {
    case DIRECTIVE_PRAGMA:
    case DIRECTIVE_NORETURN:
    case DIRECTIVE_EXPLICITCLUSTER:
    case DIRECTIVE_BLOCKSARECLUSTERS:
        return 0;
    case DIRECTIVE_MAXNTID:
    case DIRECTIVE_REQNTID:
    case DIRECTIVE_REQNCTAPERCLUSTER:
        return 3;
    case DIRECTIVE_LANGUAGE:
        return UINT32_MAX;
    default:
        return 1;
    }
}

void add_tuning(struct parser *p, struct directive *directive)
{
    enum directive_kind kind = directive->kind;
    const char *name = directive_name(kind);
    bool for_kernels = kind != DIRECTIVE_NORETURN && kind != DIRECTIVE_ABI_PRESERVE &&
                       kind != DIRECTIVE_ABI_PRESERVE_CONTROL;
    uint32_t most = most_numbers(kind);
    if (kind < DIRECTIVE_LOCAL_MAXNREG && for_kernels != (p->header && p->header->is_kernel)) {
        fault(p, RULE_MISPLACED, directive->span, "%s applies only to %s", name,
              for_kernels ? "a kernel (.entry)" : "a device function (.func)");
    } else if (directive->number_count > most || (most && !directive->number_count)) {
        fault(p, RULE_SYNTAX, directive->span, "%s takes %s", name,
              most == 3 ? "one, two or three numbers"
              : most    ? "one number"
                        : "no number");
    } else if (kind == DIRECTIVE_NORETURN && p->prototype->directives) {
        fault(p, RULE_MISPLACED, directive->span,
              ".noreturn may appear once, straight after the parameters");
    } else {
        *p->next_tuning = directive;
        p->next_tuning = &directive->next;
    }
}

void end_prototype(struct parser *p, uint32_t end)
{
    p->header->span.end = end;
    p->header->is_local = p->scopes;
    p->header->has_errors = p->faulty;
    choose_arena(p);
    deliver(p, (struct item){ITEM_FUNCTION, p->header->span, .function = p->header});
}

void begin_body(struct parser *p, struct lexeme brace)
{
    p->function = p->header;
    p->function->has_body = true;
    p->function->has_errors = p->faulty;
    p->open_brace = brace.span;
    if (!p->function->name.stem)
        p->function->span = brace.span;
    p->scopes = 1;
    choose_arena(p);
}

void end_body(struct parser *p, struct lexeme brace)
{
    struct function *function = p->function;
    function->span.end = brace.span.end;
    function->statement_count = p->statements.count;
    function->statements = p->statements.items;
    if (p->options.keep_bodies)
        function->statements = arena_copy(p->arena, p->statements.items,
                                          p->statements.count * sizeof *p->statements.items);
    if (function->name.stem)
        deliver(p, (struct item){ITEM_FUNCTION, function->span, .function = function});
    else if (p->options.keep_headless)
        deliver(p,
                (struct item){ITEM_BROKEN, {brace.span.end, brace.span.end}, .function = function});
    p->function = NULL;
    p->statements.count = p->scopes = 0;
    arena_reset(&p->body_arena);
    choose_arena(p);
}

void open_scope(struct parser *p, struct lexeme brace)
{
    if (++p->scopes > MAX_NESTING)
        refuse_nesting(p);
    add_statement(p, STATEMENT_OPEN, brace.span);
}

void close_scope(struct parser *p, struct lexeme brace)
{
    p->scopes--;
    add_statement(p, STATEMENT_CLOSE, brace.span);
}

void add_label(struct parser *p, struct name name, struct span span)
{
    add_statement(p, STATEMENT_LABEL, span)->label = (struct label){.name = name};
}

void add_declaration(struct parser *p, uint32_t end)
{
    struct declaration *declaration = p->declaration;
    declaration->span.end = end;
    if (p->faulty && !p->repaired)
        add_broken(p, declaration->span);
    else if (p->scopes)
        add_statement(p, STATEMENT_DECLARATION, declaration->span)->declaration = declaration;
    else
        deliver(p, (struct item){ITEM_DECLARATION, declaration->span, .declaration = declaration});
}

static struct loc loc_of(const uint64_t *numbers)
{
    return (struct loc){(uint32_t)numbers[0], (uint32_t)numbers[1], (uint32_t)numbers[2]};
}

/* A label has the place of the instruction after it. */
static void remember_loc(struct parser *p, const struct directive *directive)
{
    uint32_t begin = directive->span.begin;
    for (uint32_t i = p->statements.count; i-- && p->statements.items[i].kind == STATEMENT_LABEL;)
        begin = p->statements.items[i].span.begin;
    struct loc caller = directive->word_count ? loc_of(directive->numbers + 4) : (struct loc){0};
    record_loc(p->unit, begin, loc_of(directive->numbers), directive->word_count ? &caller : NULL);
}

void add_directive(struct parser *p, struct directive *directive)
{
    if (directive->kind == DIRECTIVE_LOC && !p->faulty)
        remember_loc(p, directive);
    else if (directive->kind == DIRECTIVE_FILE && !p->faulty)
        record_file(p->unit, (uint32_t)directive->numbers[0], directive->words[0].name.stem);
    if (p->faulty && !p->repaired)
        add_broken(p, directive->span);
    else if (p->scopes)
        add_statement(p, STATEMENT_DIRECTIVE, directive->span)->directive = directive;
    else
        deliver(p, (struct item){ITEM_DIRECTIVE, directive->span, .directive = directive});
}

void add_broken(struct parser *p, struct span span)
{
    if (p->scopes) {
        p->function->has_errors = true;
        add_statement(p, STATEMENT_BROKEN, span);
    } else {
        deliver(p, (struct item){.kind = ITEM_BROKEN, .span = span});
    }
}

void abandon_statement(struct parser *p)
{
    p->operands.count = p->numbers.count = p->words.count = p->nesting = p->data.position = 0;
    p->data.bytes.length = 0;
    p->instruction.guard = NULL;
    choose_arena(p);
}
