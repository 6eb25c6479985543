/* Whatever is not plainly one of the few shapes known here gives no evidence at all. */
#include "inline/cxx/evidence.h"

enum { MAX_EXPRESSION = 64, MAX_LOOK_AHEAD = 400 };

static const struct cxx_type pointer = {.class = CXX_POINTER, .bits = 64};
static const char conversions[] = "__cvta_generic_to_shared __cvta_generic_to_global";

static struct lexeme_range without_parentheses(struct lexeme_range range)
{
    while (range.begin->mark == '(' && find_closer(range.begin, range.end) == range.end - 1)
        range = (struct lexeme_range){range.begin + 1, range.end - 1};
    return range;
}

/* A name, number or group, with any calls, indices and members after it. */
static bool is_postfix(struct lexeme_range range)
{
    const struct lexeme *at = range.begin;
    while (at && at < range.end) {
        if (is_mark(at, "(["))
            at = find_closer(at, range.end);
        else if (at->mark == '-' && at[1].mark == '>')
            at++;
        else if (at->kind != LEXEME_WORD && at->kind != LEXEME_NUMBER && !is_mark(at, ".:"))
            return false;
        at = at ? at + 1 : NULL;
    }
    return at && range.begin < range.end;
}

/* "p + 4 * i" is a pointer if p is. */
static bool adds_offset(struct lexeme_range range)
{
    for (const struct lexeme *at = range.begin; at < range.end; at++)
        if (at->kind != LEXEME_WORD && at->kind != LEXEME_NUMBER && !is_mark(at, "+*."))
            return false;
    return range.begin->mark == '+';
}

static struct spelt_type cast_to(const struct neighbourhood *around, struct lexeme_range inside)
{
    struct spelt_type type = type_ending_at(around->own_types, inside.end - 1);
    if (type.first != inside.begin)
        type.base = (struct cxx_type){0};
    return type;
}

/* The type of what `rest`, a run of indices and at most one member, takes out of `type`. */
static struct cxx_type select_part(struct spelt_type type, struct lexeme_range rest,
                                   unsigned dereferences)
{
    const struct lexeme *at = rest.begin;
    unsigned indices = 0;
    for (; at && at < rest.end && at->mark == '['; indices++) {
        at = find_closer(at, rest.end);
        at = at ? at + 1 : NULL;
    }
    if (at == rest.end)
        return type_behind(type, indices + dereferences);
    bool is_arrow = at && at->mark == '-' && at[1].mark == '>';
    if (!at || dereferences || (at->mark != '.' && !is_arrow) || at + 2 + is_arrow != rest.end)
        return (struct cxx_type){0};
    return type_of_member(type_behind(type, indices + is_arrow), rest.end - 1);
}

static struct cxx_type from_cast(const struct neighbourhood *around, struct lexeme_range range,
                                 unsigned dereferences)
{
    const struct lexeme *first = range.begin, *last = range.end - 1;
    if (first->mark == '(') {
        const struct lexeme *closer = find_closer(first, range.end);
        if (closer && !is_mark(closer + 1, "[.-") &&
            is_postfix((struct lexeme_range){closer + 1 + (closer[1].mark == '&'), range.end}))
            return type_behind(cast_to(around, (struct lexeme_range){first + 1, closer}),
                               dereferences);
    } else if (is_word(first, "static_cast reinterpret_cast const_cast")) {
        const struct lexeme *opener = first;
        while (opener < last && opener->mark != '(')
            opener++;
        const struct lexeme *closer = find_closer(opener, range.end);
        if (opener[-1].mark == '>' && closer)
            return select_part(cast_to(around, (struct lexeme_range){first + 2, opener - 1}),
                               (struct lexeme_range){closer + 1, range.end}, dereferences);
    } else if (first[1].mark == '(' && find_closer(first + 1, range.end) == last && !dereferences) {
        if (is_word(first, conversions))
            return (struct cxx_type){.class = CXX_INTEGER, .bits = 64};
        return cast_to(around, (struct lexeme_range){first, first + 1}).base;
    }
    return (struct cxx_type){0};
}

/* What stands between '=' and ';', or nothing. */
static struct lexeme_range initializer_of(const struct cxx_variable *variable)
{
    struct lexeme_range range = {variable->after + 1, variable->after + 1};
    while (variable->after->mark == '=' && !variable->is_parameter && range.end < variable->use &&
           range.end - range.begin < MAX_EXPRESSION && range.end->mark != ';')
        range.end++;
    return range;
}

/* A pointer that starts as another has that one's origin. */
static enum pointer_origin origin_of(const struct neighbourhood *around,
                                     const struct cxx_variable *variable, bool follows_variable)
{
    if (!variable->name || !variable->type.stars)
        return POINTER_UNKNOWN;
    struct lexeme_range value = initializer_of(variable);
    if (variable->is_parameter)
        return POINTER_PARAMETER;
    if (variable->after > variable->name + 1 ||
        (value.begin < value.end && value.begin->mark == '&'))
        return POINTER_TO_OBJECT;
    if (value.begin == value.end || !follows_variable)
        return POINTER_UNKNOWN;
    struct cxx_variable other = find_cxx_variable(around, value.begin);
    return origin_of(around, &other, false);
}

static struct evidence from_variable(const struct neighbourhood *around, struct lexeme_range range,
                                     unsigned dereferences)
{
    struct cxx_variable variable = find_cxx_variable(around, range.begin);
    if (!variable.name)
        return (struct evidence){0};
    struct spelt_type type = variable.type;
    struct lexeme_range rest = {range.begin + 1, range.end}, value = initializer_of(&variable);
    struct evidence evidence = {.type = select_part(type, rest, dereferences),
                                .declaration = variable.name->span};
    if (rest.begin < rest.end || dereferences)
        return evidence;
    if (type.is_constant && !type.stars && value.begin + 1 == value.end &&
        value.begin->kind == LEXEME_NUMBER)
        evidence.value = value.begin;
    bool is_local =
        (is_mark(type.first - 1, ";{}") || is_word(type.first - 2, "for")) && !type.is_constant;
    evidence.is_variable = (variable.is_parameter || is_local) && !type.is_reference && !type.stars;
    evidence.origin = origin_of(around, &variable, true);
    return evidence;
}

static struct evidence from_expression(const struct neighbourhood *around,
                                       struct lexeme_range expression)
{
    const struct lexeme *first = expression.begin;
    struct lexeme_range rest = {first + 1, expression.end};
    if (rest.begin == rest.end && first->kind == LEXEME_NUMBER)
        return (struct evidence){.type = type_of_number(first), .value = first};
    if (first->mark == '&' && is_postfix(rest))
        return (struct evidence){.type = pointer, .origin = POINTER_TO_OBJECT};
    if (first->kind == LEXEME_WORD && adds_offset(rest)) {
        struct evidence evidence =
            from_variable(around, (struct lexeme_range){first, first + 1}, 0);
        return evidence.type.class == CXX_POINTER ? evidence : (struct evidence){0};
    }
    unsigned dereferences = first->mark == '*';
    struct lexeme_range operand = dereferences ? without_parentheses(rest) : expression;
    if (operand.begin >= operand.end)
        return (struct evidence){0};
    if (operand.begin->kind == LEXEME_WORD &&
        (operand.begin + 1 == operand.end || is_mark(operand.begin + 1, "[.-")))
        return from_variable(around, operand, dereferences);
    return (struct evidence){.type = from_cast(around, operand, dereferences)};
}

static bool is_access(const struct lexeme *name, bool is_pointer)
{
    if (is_mark(name - 1, "&.>"))
        return false;
    bool is_dereferenced = name[-1].mark == '*' && (is_word(name - 2, "return else") ||
                                                    (name[-2].mark && !is_mark(name - 2, ")]")));
    return !is_pointer || is_dereferenced || name[1].mark == '[' ||
           (name[1].mark == '-' && name[2].mark == '>');
}

/* From the declaration to the end of its scope. */
static struct span find_access_of(const struct cxx_variable *variable)
{
    long depth = variable->is_parameter ? -1 : 0;
    for (const struct lexeme *at = variable->after;
         at - variable->use < MAX_LOOK_AHEAD && (at->kind != LEXEME_EDGE || at->length); at++) {
        depth += (at->mark == '{') - (at->mark == '}');
        if (at->mark == '}' && depth < 0)
            break;
        if (at->kind == LEXEME_WORD && is_spelt_alike(at, variable->name) &&
            is_access(at, variable->type.stars))
            return at->span;
    }
    return (struct span){0};
}

/* The address is in "&a[i]", in "p + i", or in a conversion of those, here or where it was set. */
static struct span find_access(const struct neighbourhood *around, struct lexeme_range address,
                               bool follows_variable)
{
    const struct lexeme *name = address.begin;
    for (const struct lexeme *at = address.begin; at + 2 < address.end; at++)
        name = is_word(at, conversions) ? at + 2 : name;
    bool is_taken = name->mark == '&';
    name += is_taken;
    if (name >= address.end || name->kind != LEXEME_WORD ||
        (!is_taken && name + 1 < address.end && !is_mark(name + 1, "+)")))
        return (struct span){0};
    struct cxx_variable variable = find_cxx_variable(around, name);
    if (!variable.name)
        return (struct span){0};
    if (variable.type.stars || is_taken)
        return find_access_of(&variable);
    return follows_variable ? find_access(around, initializer_of(&variable), false)
                            : (struct span){0};
}

struct evidence find_evidence(const struct neighbourhood *around, struct lexeme_range expression,
                              bool may_be_address)
{
    if (expression.end - expression.begin > MAX_EXPRESSION)
        return (struct evidence){0};
    expression = without_parentheses(expression);
    if (expression.begin >= expression.end)
        return (struct evidence){0};
    struct evidence evidence = from_expression(around, expression);
    if (may_be_address)
        evidence.access = find_access(around, expression, true);
    return evidence;
}
