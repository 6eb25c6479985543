/* A call against what it calls:  call (results), callee, (arguments), targets */
#include "check/instruction/in_module.h"
#include "check/module/module.h"
#include "check/names/names.h"

struct call {
    struct checker *checker;
    struct operand *results, *callee, *arguments, *targets; /* all but the callee may be null */
    const struct symbol *declarer;                          /* of the prototype at hand */
};

static const struct binding *binding_of(const struct call *call, const struct operand *operand)
{
    return &call->checker->types.bindings[operand->binding];
}

static bool reject_form(const struct call *call, struct span span, const char *message)
{
    struct unit *unit = call->checker->unit;
    add_help(unit, report(unit, RULE_BAD_CALL, span, "%s", message),
             "a call reads: call (result), function, (argument, argument)");
    return false;
}

static bool reject_name(const struct call *call, enum rule rule, const struct operand *operand,
                        const char *problem, const char *help)
{
    struct checker *checker = call->checker;
    const struct symbol *symbol = binding_of(call, operand)->symbol;
    struct diagnostic *diagnostic =
        report(checker->unit, rule, operand->span, "'%s' is %s, %s", spell(checker, operand->name),
               describe_symbol(symbol), problem);
    note_declaration(checker, diagnostic, symbol);
    if (help)
        add_help(checker->unit, diagnostic, "%s", help);
    return false;
}

static bool is_plain_name(const struct operand *operand)
{
    return operand->kind == OPERAND_NAME && !operand->flags && !operand->selector;
}

static bool split_operands(struct call *call, struct instruction *instruction)
{
    struct operand *next = instruction->operands, *end = next + instruction->operand_count;
    if (next < end && next->kind == OPERAND_LIST)
        call->results = next++;
    if (next == end || !is_plain_name(next))
        return reject_form(call, next < end ? next->span : instruction->mnemonic_span,
                           "expected the name of a function or a register");
    call->callee = next++;
    if (next < end && next->kind == OPERAND_LIST)
        call->arguments = next++;
    if (next < end && is_plain_name(next))
        call->targets = next++;
    return next == end ||
           reject_form(call, next->span,
                       call->arguments || call->targets ? "unexpected operand in a call"
                                                        : "expected arguments in parentheses");
}

/* A vector or an .f16x2 is passed as its bits, whatever stands on the other side. */
static bool scalars_agree(const struct declaration *formal, const struct symbol *actual)
{
    if (formal->type == TYPE_pred || actual->type == TYPE_pred)
        return formal->type == actual->type;
    if (element_size(formal) != element_size(actual->declaration))
        return false;
    if (formal->vector || actual->vector || formal->type == TYPE_f16x2 ||
        actual->type == TYPE_f16x2)
        return true;
    enum type_class one = type_class(formal->type), other = type_class(actual->type);
    return one == CLASS_BITS || other == CLASS_BITS ||
           (one == CLASS_FLOAT) == (other == CLASS_FLOAT);
}

static bool types_agree(const struct declaration *formal, const struct symbol *actual)
{
    const struct variable *variable = formal->variables;
    if (variable->dimension_count != actual->variable->dimension_count)
        return false;
    if (!variable->dimension_count)
        return scalars_agree(formal, actual);
    return is_unsized(variable) ||
           variable_size(formal, variable, variable->dimensions[0]) == actual->size;
}

static bool literal_agrees(const struct declaration *formal, const struct operand *literal)
{
    enum type_class class = type_class(formal->type);
    if (formal->variables->dimension_count || class == CLASS_PREDICATE)
        return false;
    if (formal->type == TYPE_f16x2)
        return literal->kind == OPERAND_F32;
    return class == CLASS_BITS || (class == CLASS_FLOAT) == (literal->kind != OPERAND_INTEGER);
}

static bool report_mismatch(const struct call *call, const struct operand *operand,
                            const struct declaration *formal, const char *found, const char *wanted)
{
    struct checker *checker = call->checker;
    bool is_result = operand->access == ACCESS_WRITE;
    struct diagnostic *diagnostic =
        report(checker->unit, RULE_CALL_MISMATCH, operand->span, "%s, but '%s' %s %s here", found,
               spell(checker, call->declarer->name), is_result ? "returns" : "takes", wanted);
    add_note(checker->unit, diagnostic, formal->span, "the %s is declared here",
             is_result ? "result" : "parameter");
    if (operand->kind == OPERAND_NAME)
        note_declaration(checker, diagnostic, binding_of(call, operand)->symbol);
    return false;
}

static uint64_t effective_alignment(const struct declaration *declaration)
{
    uint64_t declared = declared_alignment(declaration), natural = element_size(declaration);
    return declared > natural ? declared : natural;
}

static bool check_named(const struct call *call, const struct operand *operand,
                        const struct declaration *formal)
{
    struct checker *checker = call->checker;
    struct arena *arena = &checker->unit->arena;
    const struct symbol *actual = binding_of(call, operand)->symbol;
    if (!actual)
        return true;
    if (actual->kind != SYMBOL_REGISTER && actual->space != SPACE_param)
        return reject_name(call, RULE_BAD_CALL, operand,
                           "but a call passes only registers, constants and .param variables",
                           "move it, or its address, to a register first");
    if (actual->space == SPACE_param && actual->origin != ORIGIN_BODY)
        return reject_name(call, RULE_BAD_CALL, operand,
                           "but one of this function's own, which a call cannot use",
                           "copy it through a register with ld.param or st.param");
    if (!types_agree(formal, actual))
        return report_mismatch(
            call, operand, formal,
            arena_printf(arena, "'%s' is %s", spell(checker, operand->name),
                         describe_type(checker, actual->declaration, actual->variable)),
            describe_type(checker, formal, formal->variables));
    unsigned long long found = effective_alignment(actual->declaration),
                       wanted = effective_alignment(formal);
    return found == wanted || report_mismatch(call, operand, formal,
                                              arena_printf(arena, "'%s' has .align %llu",
                                                           spell(checker, operand->name), found),
                                              arena_printf(arena, ".align %llu", wanted));
}

static bool check_item(const struct call *call, struct operand *item,
                       const struct declaration *formal)
{
    bool is_result = item->access == ACCESS_WRITE;
    item->type = formal->type;
    if (is_plain_name(item))
        return check_named(call, item, formal);
    if (is_result)
        return item->kind == OPERAND_SINK ||
               reject_form(call, item->span,
                           "a result goes to a register, a .param variable or '_'");
    if (!operand_is_literal(item))
        return reject_form(call, item->span,
                           "an argument is a register, a constant or a .param variable");
    return literal_agrees(formal, item) ||
           report_mismatch(call, item, formal,
                           item->kind == OPERAND_INTEGER ? "this is an integer"
                                                         : "this is a floating-point number",
                           describe_type(call->checker, formal, formal->variables));
}

static bool check_count(const struct call *call, const struct operand *list, uint32_t wanted,
                        enum access access)
{
    uint32_t count = list ? list->count : 0;
    if (count == wanted)
        return true;
    struct checker *checker = call->checker;
    struct diagnostic *diagnostic = report(
        checker->unit, RULE_CALL_MISMATCH, (list ? list : call->callee)->span,
        "'%s' has %u %s%s, but the call has %u", spell(checker, call->declarer->name), wanted,
        access == ACCESS_WRITE ? "result" : "parameter", wanted == 1 ? "" : "s", count);
    note_declaration(checker, diagnostic, call->declarer);
    if (access == ACCESS_WRITE && !count)
        add_help(checker->unit, diagnostic, "write (_) to drop a result");
    return false;
}

static bool check_list(const struct call *call, struct operand *list,
                       const struct declaration *formal, uint32_t wanted, enum access access)
{
    uint32_t count = list ? list->count : 0;
    const struct declaration *omitted = formal;
    for (uint32_t i = 0; omitted && i < count; i++)
        omitted = omitted->next;
    if (omitted && !omitted->next && is_unsized(omitted->variables))
        wanted--;
    if (!check_count(call, list, wanted, access))
        return false;
    bool is_right = true;
    for (uint32_t i = 0; i < count && formal; i++, formal = formal->next) {
        list->items[i].access = access;
        is_right &= check_item(call, &list->items[i], formal);
    }
    return is_right;
}

static bool check_against(struct call *call, const struct symbol *declarer,
                          const struct prototype *prototype)
{
    call->declarer = declarer;
    if (declarer->kind == SYMBOL_FUNCTION)
        note_function_use(call->checker, entry_of(declarer));
    return check_list(call, call->results, prototype->results, prototype->result_count,
                      ACCESS_WRITE) &&
           check_list(call, call->arguments, prototype->parameters, prototype->parameter_count,
                      ACCESS_READ);
}

static bool check_direct(struct call *call, const struct symbol *callee)
{
    if (callee->function->is_kernel)
        return reject_name(call, RULE_BAD_CALL, call->callee,
                           "which can be launched but not called",
                           "move its body to a .func, and call that from both");
    if (call->targets)
        return reject_form(call, call->targets->span,
                           "a call by name takes its arguments in parentheses, and no prototype");
    add_use(call->checker, entry_of(callee));
    return check_against(call, callee, &callee->function->prototype);
}

/* Once a list is known to hold one kind of function, later calls look only at its first. */
static bool check_listed(struct call *call, struct entry *list)
{
    const struct directive *directive = list->symbol.directive;
    const struct function *first = NULL;
    bool are_alike = true;
    for (uint32_t i = 0; i < directive->operand_count; i++) {
        const struct symbol *callee = binding_of(call, &directive->operands[i])->symbol;
        if (!callee || callee->kind != SYMBOL_FUNCTION ||
            !check_against(call, callee, &callee->function->prototype))
            return false;
        if (list->first_callee)
            return true;
        first = first ? first : callee->function;
        are_alike = are_alike && parameters_alike(&first->prototype, &callee->function->prototype);
    }
    list->first_callee = are_alike ? first : NULL;
    return true;
}

static bool check_targets(struct call *call, const struct symbol *list)
{
    struct entry *entry = entry_of(list);
    if (list->kind == SYMBOL_CALL_TARGETS)
        return check_listed(call, entry);
    if (list->kind == SYMBOL_PROTOTYPE) {
        if (!entry->is_used)
            note_narrow_parameters(call->checker, list->directive->prototype);
        entry->is_used = true;
        return check_against(call, list, list->directive->prototype);
    }
    if (entry->first_callee && list->variable->dimension_count == 1 && !list->vector)
        return check_against(call, list, &entry->first_callee->prototype);
    return reject_name(call, RULE_BAD_CALL, call->targets,
                       "but a call through a register ends with a .callprototype, a .calltargets "
                       "list or an array initialized with functions",
                       NULL);
}

static bool check_indirect(struct call *call, const struct symbol *pointer)
{
    if (pointer->vector || type_class(pointer->type) == CLASS_FLOAT ||
        type_bits(pointer->type) < 32 || type_bits(pointer->type) > 64)
        return reject_name(
            call, RULE_BAD_CALL, call->callee,
            "but not an integer one of 32 or 64 bits, so it cannot hold a function's address",
            NULL);
    if (!call->targets)
        return reject_name(call, RULE_BAD_CALL, call->callee,
                           "so the call must say what it may call",
                           "declare 'proto: .callprototype _ (...);' before the call, and end the "
                           "call with ', proto'");
    call->callee->type = pointer->type;
    const struct symbol *list = binding_of(call, call->targets)->symbol;
    return require(call->checker, 21, 20, call->callee->span, "a call through a register") &&
           list && check_targets(call, list);
}

static bool check_callee(struct call *call)
{
    const struct symbol *callee = binding_of(call, call->callee)->symbol;
    call->callee->access = ACCESS_READ;
    if (!callee)
        return false;
    if (callee->kind == SYMBOL_FUNCTION)
        return check_direct(call, callee);
    if (callee->kind == SYMBOL_REGISTER)
        return check_indirect(call, callee);
    return reject_name(call, RULE_BAD_CALL, call->callee,
                       "but a call needs a function or a register", NULL);
}

void check_call(struct checker *checker, struct instruction *instruction)
{
    struct call call = {.checker = checker};
    if (split_operands(&call, instruction) && check_callee(&call))
        return;
    instruction->signature = NULL;
    checker->body.function->has_errors = true;
}
