/* One pass over a function's statements. */
#include "check/instruction/in_module.h"
#include "check/instruction/precedent.h"
#include "check/module/module.h"
#include "check/names/names.h"

enum { MEMBERS_PER_FUNCTION = 1024, MEMBERS_PER_STATEMENT = 32 };

static void open_scope(struct checker *checker)
{
    scope_open(&checker->scopes);
    *VECTOR_PUSH(checker->unit->job, checker->body.scope_starts) = checker->body.statement;
}

static void close_scope(struct checker *checker)
{
    scope_close(&checker->scopes);
    checker->body.scope_starts.count--;
}

static void declare_parameters(struct checker *checker, const struct declaration *first,
                               enum symbol_origin origin)
{
    for (const struct declaration *parameter = first; parameter; parameter = parameter->next) {
        struct entry *entry = variable_entry(checker, parameter, parameter->variables);
        entry->symbol.origin = origin;
        if (!check_storage(checker, parameter,
                           checker->body.function->is_kernel ? SITE_KERNEL_PARAMETER
                                                             : SITE_FUNCTION_PARAMETER))
            entry->symbol.kind = SYMBOL_UNKNOWN;
        if (entry->symbol.name.stem)
            declare(checker, entry);
        bind_entry(checker, entry);
    }
}

static void declare_label(struct checker *checker, struct statement *statement)
{
    struct name name = statement->label.name;
    struct entry *entry = new_entry(checker, SYMBOL_LABEL, name, statement->span);
    entry->symbol.statement = checker->body.statement;
    declare(checker, entry);
    statement->label.binding = bind_entry(checker, entry);
    resolve_forward_uses(checker, entry);
}

static void declare_directive(struct checker *checker, const struct directive *directive,
                              enum symbol_kind kind)
{
    struct entry *entry = new_entry(checker, kind, directive->label.name, directive->label.span);
    entry->symbol.directive = directive;
    entry->symbol.statement = checker->body.statement;
    declare(checker, entry);
}

/* Whether it is right beyond doubt. */
static bool check_bound_instruction(struct checker *checker, struct instruction *instruction)
{
    uint32_t errors = checker->unit->diagnostics.errors;
    bool fits = check_instruction(&checker->types, instruction);
    if (!instruction->signature)
        checker->body.function->has_errors = true;
    else if (instruction->signature->has_bank)
        check_bank_number(checker, instruction->mnemonic_span, instruction->signature->bank);
    else if (instruction->signature->opcode == OP_call)
        check_call(checker, instruction);
    else if (checker->body.has_odd_address || instruction->signature->opcode == OP_cvta)
        check_addresses(checker, instruction);
    /* A call that rests on an earlier error fails with none of its own. */
    return fits && instruction->signature && checker->unit->diagnostics.errors == errors;
}

static void defer(struct checker *checker, struct statement *statement)
{
    *VECTOR_PUSH(checker->unit->job, checker->body.deferred) =
        (struct deferred){statement, checker->types.platform.target};
}

static void visit_instruction(struct checker *checker, struct statement *statement)
{
    struct instruction *instruction = &statement->instruction;
    if (follows_precedent(checker, instruction)) {
        if (instruction->signature->check_count &&
            !passes_named_checks(&checker->types, instruction)) {
            instruction->signature = NULL;
            checker->body.function->has_errors = true;
        }
        return;
    }
    uint32_t forward_uses = checker->body.forward_uses.count;
    checker->body.has_odd_address = false;
    if (instruction->guard)
        bind_operands(checker, instruction->guard, 1);
    bind_operands(checker, instruction->operands, instruction->operand_count);
    if (checker->body.forward_uses.count != forward_uses)
        defer(checker, statement);
    else if (check_bound_instruction(checker, instruction))
        set_precedent(&checker->types, instruction);
}

static void visit_target_list(struct checker *checker, struct statement *statement,
                              enum symbol_kind kind)
{
    struct directive *directive = statement->directive;
    bind_operands(checker, directive->operands, directive->operand_count);
    declare_directive(checker, directive, kind);
    defer(checker, statement);
}

static void visit_directive(struct checker *checker, struct statement *statement)
{
    struct directive *directive = statement->directive;
    switch (directive->kind) {
    case DIRECTIVE_BRANCHTARGETS:
        require(checker, 60, 30, directive->span, ".branchtargets");
        visit_target_list(checker, statement, SYMBOL_BRANCH_TARGETS);
        break;
    case DIRECTIVE_CALLTARGETS:
        require(checker, 21, 20, directive->span, ".calltargets");
        visit_target_list(checker, statement, SYMBOL_CALL_TARGETS);
        break;
    case DIRECTIVE_CALLPROTOTYPE:
        if (require(checker, 21, 20, directive->span, ".callprototype"))
            check_prototype(checker, directive->prototype, false);
        check_tuning(checker, directive->prototype, false);
        declare_directive(checker, directive, SYMBOL_PROTOTYPE);
        break;
    default:
        check_plain_directive(checker, directive);
        break;
    }
}

static void visit_statement(struct checker *checker, struct statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_INSTRUCTION:
        visit_instruction(checker, statement);
        break;
    case STATEMENT_LABEL:
        declare_label(checker, statement);
        break;
    case STATEMENT_DECLARATION:
        check_declaration(checker, statement->declaration);
        break;
    case STATEMENT_DIRECTIVE:
        visit_directive(checker, statement);
        break;
    case STATEMENT_OPEN:
        open_scope(checker);
        break;
    case STATEMENT_CLOSE:
        if (checker->scopes.depth > DEPTH_FUNCTION)
            close_scope(checker);
        break;
    case STATEMENT_BROKEN:
        checker->body.function->has_errors = true;
        excuse_names(checker, statement->span);
        break;
    }
}

static void check_deferred(struct checker *checker)
{
    const struct target *last = checker->types.platform.target;
    checker->body.has_odd_address = false;
    for (uint32_t i = 0; i < checker->body.deferred.count; i++) {
        const struct deferred *deferred = &checker->body.deferred.items[i];
        checker->types.platform.target = deferred->target;
        if (deferred->statement->kind == STATEMENT_DIRECTIVE)
            check_target_list(checker, deferred->statement->directive);
        else
            check_bound_instruction(checker, &deferred->statement->instruction);
    }
    checker->types.platform.target = last;
}

static void start_body(struct checker *checker, struct function *function)
{
    struct body *body = &checker->body;
    body->function = function;
    checker->types.in_kernel = function->is_kernel;
    checker->types.first_cta_group = NULL;
    body->serial++;
    body->statement = 0;
    body->member_budget =
        MEMBERS_PER_FUNCTION + MEMBERS_PER_STATEMENT * (size_t)function->statement_count;
    body->bindings.count = body->forward_uses.count = body->deferred.count = 0;
    arena_reset(&body->scratch);
    map_clear(&body->open_uses);
    map_clear(&body->sparse_members);
    map_clear(&body->missing_members);
    scopes_cover_atoms(&checker->scopes);
    new_binding(checker, NULL, NO_INDEX);
    open_scope(checker);
}

static void finish_body(struct checker *checker, struct function *function)
{
    struct body *body = &checker->body;
    while (!at_module_scope(checker))
        close_scope(checker);
    function->binding_count = body->bindings.count;
    function->bindings = body->bindings.items;
    if (checker->options.keep_bodies)
        function->bindings = arena_copy(checker->options.body_arena, body->bindings.items,
                                        body->bindings.count * sizeof *body->bindings.items);
    body->declared.count = 0;
    body->function = NULL;
}

void check_body(struct checker *checker, struct function *function, struct entry *entry)
{
    struct body *body = &checker->body;
    body->entry = entry;
    start_body(checker, function);
    declare_parameters(checker, function->prototype.parameters, ORIGIN_PARAMETER);
    declare_parameters(checker, function->prototype.results, ORIGIN_RESULT);
    for (; body->statement < function->statement_count; body->statement++)
        visit_statement(checker, &function->statements[body->statement]);
    bind_undeclared(checker);
    check_deferred(checker);
    if (function->is_kernel)
        check_parameter_size(checker, function);
    finish_body(checker, function);
}
