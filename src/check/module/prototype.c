/* Lists of parameters and results, alone and against each other. */
#include "check/module/module.h"

/* Whether it is an error is known only at the end of the module. */
struct narrow_parameter {
    struct span span;
    enum type type;
};

static bool reject(struct checker *checker, struct span span, const char *message, const char *help)
{
    struct diagnostic *diagnostic = report(checker->unit, RULE_BAD_PARAMETER, span, "%s", message);
    if (help)
        add_help(checker->unit, diagnostic, "%s", help);
    return false;
}

static bool check_pointer_version(struct checker *checker, const struct pointee *pointee)
{
    return pointee->opaque ? require(checker, 43, 0, pointee->span, ".ptr to an opaque type")
                           : require(checker, 22, 0, pointee->span, ".ptr");
}

static void check_hidden(struct checker *checker, const struct declaration *first)
{
    for (const struct declaration *parameter = first; parameter; parameter = parameter->next)
        if (parameter->is_hidden)
            require(checker, 88, 0, parameter->span, ".hidden");
}

static void check_kernel_parameter(struct checker *checker, const struct declaration *parameter)
{
    const struct pointee *pointee = parameter->pointee;
    if (parameter->space != SPACE_param &&
        !(parameter->space == SPACE_reg && is_llvm_2011(checker)))
        reject(checker, parameter->span, "a kernel's parameters must be in .param", NULL);
    else if (is_unsized(parameter->variables))
        reject(checker, parameter->variables->span, "an array parameter of a kernel needs a size",
               NULL);
    else if (pointee && check_pointer_version(checker, pointee) && pointee->has_align)
        check_alignment(checker, pointee->align, pointee->span);
}

static bool check_function_space(struct checker *checker, const struct declaration *parameter)
{
    if (parameter->space == SPACE_reg)
        return true;
    if (parameter->space != SPACE_param)
        return reject(checker, parameter->span, "a function's parameters must be in .param or .reg",
                      NULL);
    return is_llvm_2011(checker) ||
           require(checker, 20, 20, parameter->span, ".param in a .func's parameters");
}

static void check_function_parameter(struct checker *checker, const struct declaration *parameter,
                                     bool is_last_input)
{
    struct span span = parameter->variables->span;
    if (!check_function_space(checker, parameter) || !is_unsized(parameter->variables))
        return;
    if (!is_last_input)
        reject(checker, span, "only the last input parameter can be an array without a size", NULL);
    else if (parameter->space != SPACE_param)
        reject(checker, span, "an array without a size must be in .param", NULL);
    else
        require(checker, 60, 30, span, "a parameter without a size");
}

static void check_results(struct checker *checker, const struct prototype *prototype)
{
    for (const struct declaration *result = prototype->results; result; result = result->next) {
        if (prototype->result_count > 1 && result->space == SPACE_param) {
            reject(checker, result->span, "a function with several results must have them in .reg",
                   "or return one .param array of bytes that holds them all");
            return;
        }
        if (check_shape(checker, result))
            check_function_parameter(checker, result, false);
    }
    checker->lacks_abi |= prototype->result_count > 1;
}

void check_prototype(struct checker *checker, const struct prototype *prototype, bool is_kernel)
{
    if (is_kernel && prototype->parameters)
        require(checker, 14, 0, prototype->parameters->span, "a kernel's parameter list");
    check_hidden(checker, prototype->results);
    check_hidden(checker, prototype->parameters);
    check_results(checker, prototype);
    for (const struct declaration *parameter = prototype->parameters; parameter;
         parameter = parameter->next) {
        if (!check_shape(checker, parameter))
            continue;
        if (is_kernel)
            check_kernel_parameter(checker, parameter);
        else
            check_function_parameter(checker, parameter, !parameter->next);
    }
}

static bool same_type(const struct declaration *a, const struct declaration *b)
{
    const struct variable *one = a->variables, *other = b->variables;
    return a->type == b->type && a->vector == b->vector &&
           one->dimension_count == other->dimension_count &&
           (!one->dimension_count || one->dimensions[0] == other->dimensions[0]);
}

static bool lists_alike(const struct declaration *one, const struct declaration *other)
{
    for (; one && other; one = one->next, other = other->next)
        if (!same_type(one, other) || declared_alignment(one) != declared_alignment(other))
            return false;
    return !one && !other;
}

bool parameters_alike(const struct prototype *one, const struct prototype *other)
{
    return lists_alike(one->parameters, other->parameters) &&
           lists_alike(one->results, other->results);
}

static const char *describe_parameter(struct checker *checker, const struct declaration *parameter,
                                      bool with_alignment)
{
    struct arena *arena = &checker->unit->arena;
    const char *align =
        with_alignment
            ? arena_printf(arena, ".align %llu ", (unsigned long long)declared_alignment(parameter))
            : "";
    return arena_printf(arena, "%s %s%s", space_name(parameter->space), align,
                        describe_type(checker, parameter, parameter->variables));
}

struct comparison {
    struct checker *checker;
    enum rule rule;
    const struct function *function, *other;
    struct span span;
};

static const char *other_place(const struct comparison *comparison)
{
    struct checker *checker = comparison->checker;
    if (name_equal(comparison->function->name, comparison->other->name))
        return "its earlier declaration";
    return arena_printf(&checker->unit->arena, "'%s'", spell(checker, comparison->other->name));
}

static bool same_count(const struct comparison *comparison, uint32_t count, uint32_t other,
                       const char *role)
{
    if (count == other)
        return true;
    struct checker *checker = comparison->checker;
    struct diagnostic *diagnostic =
        report(checker->unit, comparison->rule, comparison->span, "'%s' has %u %s%s, but %s has %u",
               spell(checker, comparison->function->name), count, role, count == 1 ? "" : "s",
               other_place(comparison), other);
    add_note(checker->unit, diagnostic, comparison->other->name_span, "it is declared here");
    return false;
}

static bool same_list(const struct comparison *comparison, const struct declaration *one,
                      const struct declaration *other, const char *role)
{
    struct checker *checker = comparison->checker;
    for (unsigned number = 1; one && other; one = one->next, other = other->next, number++) {
        bool is_alike = one->space == other->space && same_type(one, other);
        if (is_alike && declared_alignment(one) == declared_alignment(other))
            continue;
        struct diagnostic *diagnostic = report(
            checker->unit, comparison->rule,
            comparison->rule == RULE_BAD_ALIAS ? comparison->span : one->span,
            "%s %u of '%s' is %s, but %s has %s", role, number,
            spell(checker, comparison->function->name), describe_parameter(checker, one, is_alike),
            other_place(comparison), describe_parameter(checker, other, is_alike));
        add_note(checker->unit, diagnostic, other->span, "it is declared here");
        return false;
    }
    return true;
}

static bool same_directive(const struct comparison *comparison, enum directive_kind kind)
{
    const struct directive *one = find_directive(&comparison->function->prototype, kind);
    const struct directive *other = find_directive(&comparison->other->prototype, kind);
    if (one && other ? !one->number_count || one->numbers[0] == other->numbers[0] : one == other)
        return true;
    struct checker *checker = comparison->checker;
    struct diagnostic *diagnostic = report(
        checker->unit, comparison->rule, comparison->span, "'%s' and %s differ in %s",
        spell(checker, comparison->function->name), other_place(comparison), directive_name(kind));
    add_note(checker->unit, diagnostic, comparison->other->name_span, "it is declared here");
    return false;
}

bool check_same_prototype(struct checker *checker, enum rule rule, const struct function *function,
                          const struct function *other, struct span span)
{
    const struct comparison comparison = {checker, rule, function, other, span};
    const struct prototype *a = &function->prototype, *b = &other->prototype;
    return same_count(&comparison, a->parameter_count, b->parameter_count, "parameter") &&
           same_count(&comparison, a->result_count, b->result_count, "result") &&
           same_list(&comparison, a->parameters, b->parameters, "parameter") &&
           same_list(&comparison, a->results, b->results, "result") &&
           same_directive(&comparison, DIRECTIVE_NORETURN) &&
           (rule == RULE_BAD_ALIAS ||
            (same_directive(&comparison, DIRECTIVE_ABI_PRESERVE) &&
             same_directive(&comparison, DIRECTIVE_ABI_PRESERVE_CONTROL)));
}

static void note_narrow(struct checker *checker, const struct declaration *first)
{
    for (const struct declaration *parameter = first; parameter; parameter = parameter->next) {
        enum type type = parameter->type;
        bool is_narrow = type == TYPE_pred ? parameter->space == SPACE_reg
                                           : type_is_integer(type) && type_bits(type) < 32;
        if (is_narrow && !parameter->vector && !parameter->variables->dimension_count)
            *VECTOR_PUSH(checker->unit->job, checker->narrow_parameters) =
                (struct narrow_parameter){parameter->type_span, type};
    }
}

void note_narrow_parameters(struct checker *checker, const struct prototype *prototype)
{
    note_narrow(checker, prototype->results);
    note_narrow(checker, prototype->parameters);
}

void report_narrow_parameters(struct checker *checker)
{
    if (checker->lacks_abi || is_llvm_2011(checker))
        return;
    for (uint32_t i = 0; i < checker->narrow_parameters.count; i++) {
        const struct narrow_parameter *narrow = &checker->narrow_parameters.items[i];
        if (version_before(checker, 30)) {
            report_legacy(checker, narrow->span,
                          "predicates and narrow integers as parameters of a function");
            continue;
        }
        struct diagnostic *diagnostic =
            report(checker->unit, RULE_NARROW_PARAMETER, narrow->span,
                   "a function cannot take or return a %s", type_name(narrow->type));
        add_help(checker->unit, diagnostic, "declare it .b32, and %s",
                 narrow->type == TYPE_pred ? "convert with selp and setp.ne"
                                           : "extend the value with cvt");
    }
}
