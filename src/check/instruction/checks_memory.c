/* Rules of the memory, barrier and copy instructions that turn on an operand's symbol or value. */
#include "check/instruction/named_checks.h"

#include "check/gate.h"

#include <string.h>

/* The variable that an operand names, or null. */
static const struct symbol *variable_in(const struct type_checker *checker,
                                        const struct operand *operand)
{
    if (operand->kind == OPERAND_ELEMENT)
        operand = &operand->items[0];
    if (!operand_has_name(operand) || !operand->binding)
        return NULL;
    const struct binding *binding = &checker->bindings[operand->binding];
    return binding->kind == SYMBOL_VARIABLE ? binding->symbol : NULL;
}

static const char *name_of(struct type_checker *checker, const struct symbol *symbol)
{
    return name_text(&checker->unit->names, symbol->name);
}

static bool explain_variable(struct type_checker *checker, struct diagnostic *diagnostic,
                             const struct symbol *variable, const char *help)
{
    add_note(checker->unit, diagnostic, variable->span, "'%s' is declared here",
             name_of(checker, variable));
    add_help(checker->unit, diagnostic, "%s", help);
    return false;
}

/* The message reads "'NAME' PROBLEM". */
static bool reject_parameter(struct type_checker *checker, struct span span,
                             const struct symbol *parameter, const char *problem, const char *help)
{
    struct diagnostic *diagnostic = report(checker->unit, RULE_PARAMETER_ACCESS, span, "'%s' %s",
                                           name_of(checker, parameter), problem);
    return explain_variable(checker, diagnostic, parameter, help);
}

static bool check_parameter_space(struct type_checker *checker,
                                  const struct instruction *instruction,
                                  const struct operand *address, const struct symbol *parameter)
{
    bool of_call = parameter && parameter->origin == ORIGIN_BODY;
    if (of_call && has_modifier(instruction->signature, MOD_param_entry))
        return reject_parameter(checker, address->span, parameter,
                                "is a parameter of a call, but .param::entry holds a kernel's",
                                "use .param::func, or plain .param");
    if (of_call || !checker->in_kernel || !has_modifier(instruction->signature, MOD_param_func))
        return true;
    struct diagnostic *diagnostic =
        report(checker->unit, RULE_PARAMETER_ACCESS, address->span,
               "in a kernel, .param::func takes only the name of a call's parameter");
    add_help(checker->unit, diagnostic, "use plain .param");
    return false;
}

bool check_parameter_access(struct type_checker *checker, struct instruction *instruction)
{
    bool stores = instruction->signature->opcode == OP_st;
    const struct operand *address = &instruction->operands[stores ? 0 : 1];
    const struct symbol *parameter = variable_in(checker, address);
    if (!parameter)
        return check_parameter_space(checker, instruction, address, NULL);
    if (stores && parameter->origin == ORIGIN_PARAMETER)
        return reject_parameter(checker, address->span, parameter,
                                "is an input parameter, which cannot be written",
                                "load it with ld.param, and change the copy");
    if (!stores && parameter->origin == ORIGIN_RESULT)
        return reject_parameter(checker, address->span, parameter,
                                "is this function's result, which cannot be read",
                                "keep the value in a register, and store it before ret");
    if (instruction->guard && parameter->origin == ORIGIN_BODY)
        return reject_parameter(checker, instruction->guard->span, parameter,
                                "is a parameter of a call, so an access to it cannot be guarded",
                                "guard only the call, or branch around the whole sequence");
    return check_parameter_space(checker, instruction, address, parameter);
}

static bool is_unified(const struct symbol *variable)
{
    for (const struct attribute *each = variable->declaration->attributes; each; each = each->next)
        if (each->kind == ATTRIBUTE_UNIFIED)
            return true;
    return false;
}

bool check_unified_address(struct type_checker *checker, struct instruction *instruction)
{
    const struct operand *address = &instruction->operands[1];
    if (!(address->flags & OPERAND_UNIFIED))
        return true;
    enum space space = instruction->signature->spaces[0];
    if (space != SPACE_NONE && space != SPACE_global) {
        report(checker->unit, RULE_BAD_ADDRESS, address->span,
               "a .unified address is .global or generic, but this load is from %s",
               space_name(space));
        return false;
    }
    const struct symbol *variable = variable_in(checker, address);
    if (!variable || is_unified(variable))
        return true;
    struct diagnostic *diagnostic =
        report(checker->unit, RULE_BAD_ADDRESS, address->span,
               "'%s' does not have the .unified attribute", name_of(checker, variable));
    return explain_variable(checker, diagnostic, variable, "remove .unified from the address");
}

static bool require_space(struct type_checker *checker, const struct instruction *instruction,
                          enum space space)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const struct symbol *variable = variable_in(checker, &instruction->operands[i]);
        if (!variable || variable->space == space)
            continue;
        const char *name = name_of(checker, variable);
        struct diagnostic *diagnostic =
            report(checker->unit, RULE_BAD_ADDRESS, instruction->operands[i].span,
                   "'%s' is in %s, but %s needs a %s variable", name, space_name(variable->space),
                   instruction->signature->mnemonic, space_name(space));
        add_note(checker->unit, diagnostic, variable->span, "'%s' is declared here", name);
        return false;
    }
    return true;
}

bool check_shared_variable(struct type_checker *checker, struct instruction *instruction)
{
    return require_space(checker, instruction, SPACE_shared);
}

bool check_global_variable(struct type_checker *checker, struct instruction *instruction)
{
    return require_space(checker, instruction, SPACE_global);
}

bool check_converted_variable(struct type_checker *checker, struct instruction *instruction)
{
    const struct operand *source = &instruction->operands[1];
    if (operand_has_name(source) && checker->bindings[source->binding].kind == SYMBOL_FUNCTION) {
        struct diagnostic *diagnostic = report(checker->unit, RULE_BAD_ADDRESS, source->span,
                                               "a function has no generic address");
        add_help(checker->unit, diagnostic, "take its address with mov");
        return false;
    }
    const struct symbol *variable = variable_in(checker, source);
    if (variable && variable->space == SPACE_param && variable->origin == ORIGIN_BODY)
        return reject_parameter(checker, source->span, variable,
                                "is a parameter of a call, which has no address",
                                "keep the data in a .local variable");
    return require_space(checker, instruction, instruction->signature->spaces[0]);
}

/* The manual allows a variable, but ptxas fails on the code that it expands the instruction to. */
bool check_register_address(struct type_checker *checker, struct instruction *instruction)
{
    const struct operand *address = &instruction->operands[0];
    const struct symbol *variable = variable_in(checker, address);
    if (!variable)
        return true;
    struct diagnostic *diagnostic =
        report(checker->unit, RULE_BAD_ADDRESS, address->span, "%s needs its address in a register",
               instruction->signature->mnemonic);
    return explain_variable(checker, diagnostic, variable, "take its address with mov first");
}

bool check_vector_result(struct type_checker *checker, struct instruction *instruction)
{
    const struct operand *result = &instruction->operands[0];
    if (result->kind != OPERAND_NAME ||
        (checker->bindings[result->binding].vector && !result->selector))
        return true;
    report(checker->unit, RULE_VECTOR_OPERAND, result->span,
           "%s needs a vector of %u elements here, or the sink '_'",
           instruction->signature->mnemonic, instruction->signature->vector);
    return false;
}

static bool reject_value(struct type_checker *checker, const struct operand *operand,
                         const char *message)
{
    report(checker->unit, RULE_IMMEDIATE_RANGE, operand->span, "%s", message);
    return false;
}

static bool both_integers(const struct operand *a, const struct operand *b)
{
    return a->kind == OPERAND_INTEGER && b->kind == OPERAND_INTEGER;
}

bool check_policy_range(struct type_checker *checker, struct instruction *instruction)
{
    const struct operand *primary = &instruction->operands[2], *total = &instruction->operands[3];
    if (!both_integers(primary, total) || (uint32_t)primary->bits <= (uint32_t)total->bits)
        return true;
    return reject_value(checker, primary, "the primary size is larger than the total size");
}

static float single_value(const struct operand *literal)
{
    if (literal->kind == OPERAND_F32) {
        uint32_t bits = (uint32_t)literal->bits;
        float value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    double value;
    memcpy(&value, &literal->bits, sizeof value);
    return (float)value;
}

bool check_policy_fraction(struct type_checker *checker, struct instruction *instruction)
{
    if (instruction->operand_count < 2 || !operand_is_literal(&instruction->operands[1]))
        return true;
    float fraction = single_value(&instruction->operands[1]);
    if (fraction > 0 && fraction <= 1)
        return true;
    return reject_value(checker, &instruction->operands[1],
                        "the fraction must be above 0.0 and at most 1.0");
}

bool check_arriving_threads(struct type_checker *checker, struct instruction *instruction)
{
    const struct operand *threads = &instruction->operands[1];
    if (threads->kind != OPERAND_INTEGER || threads->bits != 0)
        return true;
    return reject_value(checker, threads, "an arrival needs a thread count other than 0");
}

bool check_arrival_count(struct type_checker *checker, struct instruction *instruction)
{
    uint32_t place = operand_with_role(instruction->signature, ROLE_count);
    if (place == instruction->operand_count)
        return true;
    const struct operand *count = &instruction->operands[place];
    if (count->kind != OPERAND_INTEGER || (int64_t)count->bits > 0)
        return true;
    return reject_value(checker, count, "the number of arrivals must be at least 1");
}

bool check_discarded_state(struct type_checker *checker, struct instruction *instruction)
{
    const struct operand *state = &instruction->operands[0];
    return state->kind != OPERAND_SINK ||
           check_gate(checker->unit, &checker->platform, gate_from(71, 80), state->span,
                      "mbarrier.arrive _");
}

bool check_remote_arrival(struct type_checker *checker, struct instruction *instruction)
{
    const struct operand *state = &instruction->operands[0];
    if (state->kind == OPERAND_SINK)
        return true;
    struct diagnostic *diagnostic = report(checker->unit, RULE_OPERAND_KIND, state->span,
                                           "an arrival in .shared::cluster returns no state");
    add_help(checker->unit, diagnostic, "write '_' here");
    add_fix(checker->unit, diagnostic, state->span, "_", FIX_GUESS);
    return false;
}

bool check_copy_sizes(struct type_checker *checker, struct instruction *instruction)
{
    const struct operand *size = &instruction->operands[2];
    if (has_modifier(instruction->signature, MOD_cg) && size->bits != 16)
        return reject_value(checker, size, "cp.async.cg copies 16 bytes; only .ca takes 4 or 8");
    bool has_policy = has_modifier(instruction->signature, MOD_L2_cache_hint);
    if (instruction->operand_count < (has_policy ? 5 : 4))
        return true;
    const struct operand *source_size = &instruction->operands[3];
    if (!both_integers(size, source_size) || source_size->bits <= size->bits)
        return true;
    report(checker->unit, RULE_IMMEDIATE_RANGE, source_size->span,
           "the source size must be between 0 and the copy's size, %u", (unsigned)size->bits);
    return false;
}
