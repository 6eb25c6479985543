#include "inline/cxx/variables.h"

enum { MAX_LOOK_BACK = 400, MAX_EXPRESSION = 64 };

/* The state of a walk back from the statement to the start of its function. */
struct search {
    const struct own_types *own_types;
    const struct lexeme *limit;
    uint32_t parentheses;
    bool in_head;     /* before the brace of a block that holds the statement */
    bool is_function; /* that head is not an if's or a loop's */
};

enum mention { IS_USE, IS_DECLARATION, IS_UNCLEAR };

/* "b" in "float a = 0, b;" has the type that starts the line. */
static enum mention classify_listed(const struct search *search, const struct lexeme *comma,
                                    struct spelt_type *type)
{
    const struct lexeme *at = comma;
    for (uint32_t depth = 0; depth || !is_mark(at, ";{}"); at--) {
        if (comma - at > MAX_EXPRESSION || at->kind <= LEXEME_DIRECTIVE)
            return IS_UNCLEAR;
        depth += is_mark(at, ")]");
        if (is_mark(at, "([") && !depth--)
            return at->mark == '(' && !is_word(at - 1, "for if switch") ? IS_USE : IS_UNCLEAR;
    }
    const struct lexeme *last = at;
    while (last[1].kind == LEXEME_WORD && last[2].kind == LEXEME_WORD)
        last++;
    *type = type_ending_at(search->own_types, last);
    return type->is_plain && type->first == at + 1 && is_mark(last + 2, ",=[") ? IS_DECLARATION
                                                                               : IS_UNCLEAR;
}

static enum mention classify(const struct search *search, const struct lexeme *name,
                             struct spelt_type *type)
{
    const struct lexeme *before = name - 1;
    if (before->mark == '[')
        return is_word(name - 2, "auto") || name[1].mark == '=' || name[-2].mark == '&' ? IS_UNCLEAR
                                                                                        : IS_USE;
    /* float (&d)[4] */
    if (before->mark == '&' && name[-2].mark == '(' && name[1].mark == ')' && name[2].mark == '[') {
        *type = type_ending_at(search->own_types, name - 3);
        type->is_reference = true;
        return type->is_plain ? IS_DECLARATION : IS_UNCLEAR;
    }
    if (is_mark(before, ";{(=+-/%|^!~?:.<") || is_word(before, "return"))
        return IS_USE;
    if (before->mark == ',')
        return classify_listed(search, before, type);
    *type = type_ending_at(search->own_types, before);
    if (type->is_plain)
        return IS_DECLARATION;
    const struct lexeme *head = type->first - 1;
    if (is_mark(head, "(=+-)]") || head->kind == LEXEME_NUMBER)
        return is_mark(head, ")]") ? IS_UNCLEAR : IS_USE;
    /* "T *p" could be a product, but not as a statement or after const. */
    bool is_typed = head->kind == LEXEME_WORD && !is_word(head, "return else do") &&
                    (is_mark(head - 1, ";{}") || is_word(head - 1, "const volatile") ||
                     (search->is_function && is_mark(head - 1, "(,")));
    return is_typed && type->stars ? IS_DECLARATION : IS_UNCLEAR;
}

static const struct lexeme *skip_block(const struct search *search, const struct lexeme *at)
{
    for (uint32_t depth = 0; at > search->limit && at->kind > LEXEME_DIRECTIVE; at--) {
        depth += at->mark == '}';
        if (at->mark == '{' && !--depth)
            return at;
    }
    return NULL;
}

/* Passes over the branches before an #else, which are not ours. What comes before an #endif may or
 * may not be, so that ends the search. */
static const struct lexeme *skip_directive(const struct search *search, const struct lexeme *at)
{
    for (bool is_in_branch = false; at > search->limit; at--) {
        if (at->kind != LEXEME_DIRECTIVE)
            continue;
        if (is_word(at + 1, "else elif"))
            is_in_branch = true;
        else if (!is_in_branch || !is_word(at + 1, "pragma"))
            return is_word(at + 1, "if ifdef ifndef pragma") ? at : NULL;
    }
    return NULL;
}

/* Gives the next lexeme to look at, or null where names stop being the function's own. */
static const struct lexeme *step_back(struct search *search, const struct lexeme *at)
{
    if (at->kind <= LEXEME_DIRECTIVE) {
        at = at->kind == LEXEME_EDGE ? skip_directive(search, at) : NULL;
    } else if (at->mark == ')') {
        if (search->in_head && !search->parentheses) {
            const struct lexeme *opener = at;
            for (uint32_t depth = 1; depth && --opener > search->limit;)
                depth += (uint32_t)((opener->mark == ')') - (opener->mark == '('));
            search->is_function |= !is_word(opener - 1, "if constexpr for while switch");
        }
        search->parentheses++;
    } else if (at->mark == '(') {
        search->parentheses -= search->parentheses > 0;
    } else if (at->mark == '}' || (!search->parentheses && is_mark(at, ";{"))) {
        if (search->is_function)
            return NULL;
        search->in_head = at->mark == '{' || (search->in_head && search->parentheses);
        at = at->mark == '}' ? skip_block(search, at) : at;
    } else if (search->in_head && !search->parentheses) {
        search->is_function |= !is_word(at, "if else constexpr for while do switch");
    }
    return at ? at - 1 : NULL;
}

static struct cxx_variable from_declaration(struct cxx_variable variable, bool is_in_parentheses)
{
    const struct lexeme *after = variable.name + 1 + is_in_parentheses;
    for (; after && after->mark == '['; variable.type.stars++) {
        after = find_closer(after, variable.use);
        after = after ? after + 1 : NULL;
    }
    variable.after = after;
    return after && is_mark(after, ",;=){>") ? variable : (struct cxx_variable){0};
}

struct cxx_variable find_cxx_variable(const struct neighbourhood *around, const struct lexeme *name)
{
    const struct lexeme *margin = around->first + LEXEME_MARGIN - 1, *at = around->at - 1;
    struct search search = {.own_types = around->own_types,
                            .limit = at - margin > MAX_LOOK_BACK ? at - MAX_LOOK_BACK : margin};
    for (; at && at > search.limit; at = step_back(&search, at)) {
        if (at->kind != LEXEME_WORD || !is_spelt_alike(at, name))
            continue;
        struct cxx_variable variable = {.name = at, .use = around->at};
        enum mention mention = classify(&search, at, &variable.type);
        if (mention == IS_USE)
            continue;
        bool is_in_parentheses = at[-2].mark == '(' && at[-1].mark == '&';
        if (mention == IS_UNCLEAR ||
            search.parentheses > (search.in_head ? 1U : 0U) + is_in_parentheses)
            return (struct cxx_variable){0};
        variable.is_parameter = search.is_function && search.parentheses;
        return from_declaration(variable, is_in_parentheses);
    }
    return at == margin && around->outer && !search.is_function
               ? find_cxx_variable(around->outer, name)
               : (struct cxx_variable){0};
}
