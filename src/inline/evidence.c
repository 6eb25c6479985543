/* Whatever is not plainly one of the few shapes known here gives no evidence at all. */
#include "inline/evidence.h"

enum { MAX_LOOK_BACK = 400, MAX_EXPRESSION = 64, MAX_TYPE_TOKENS = 12 };

static const char qualifiers[] = "const volatile constexpr static register __restrict__ __restrict "
                                 "__shared__";

static const struct cxx_type pointer = {CXX_POINTER, 64};

/* The first that is present decides, so "unsigned short int" is a short. */
static const struct {
    const char *words;
    struct cxx_type type;
} plain_types[] = {
    {"bool char int8_t uint8_t", {CXX_INTEGER, 8}},
    {"short int16_t uint16_t", {CXX_INTEGER, 16}},
    {"int64_t uint64_t size_t ptrdiff_t intptr_t uintptr_t", {CXX_INTEGER, 64}},
    {"__int128 __int128_t __uint128_t", {CXX_INTEGER, 128}},
    {"float", {CXX_FLOATING, 32}},
    {"double", {CXX_FLOATING, 64}},
    {"void", {CXX_UNKNOWN, 0}},
    {"int signed unsigned int32_t uint32_t", {CXX_INTEGER, 32}},
};

/* A type as it is written before a name or in a cast. */
struct spelt_type {
    const struct cxx_token *first;
    struct cxx_type base; /* unknown for a name that is not built in */
    unsigned stars;
    bool is_plain; /* it has a built-in word, so it is a type and not an expression */
    bool is_constant, is_reference;
};

static size_t rank_of(const struct cxx_file *file, const struct cxx_token *token)
{
    size_t rank = 0;
    while (rank < COUNT_OF(plain_types) && !cxx_is(file, token, plain_types[rank].words))
        rank++;
    return rank;
}

/* Reads backwards from `last`. */
static struct spelt_type type_ending_at(const struct cxx_file *file, const struct cxx_token *last)
{
    struct spelt_type type = {0};
    size_t rank = COUNT_OF(plain_types);
    unsigned longs = 0;
    const struct cxx_token *token = last;
    for (; last - token < MAX_TYPE_TOKENS; token--) {
        size_t own = rank_of(file, token);
        bool is_long = cxx_is(file, token, "long");
        if (own < COUNT_OF(plain_types) || is_long) {
            rank = own < rank ? own : rank;
            longs += is_long;
            type.is_plain = true;
        } else if (!type.is_plain && cxx_is_mark(token, "*&")) {
            type.stars += token->mark == '*';
            type.is_reference |= token->mark == '&';
        } else if (type.is_plain && token->mark == ':' && cxx_is(file, token - 2, "std")) {
            token -= 2;
        } else if (cxx_is(file, token, qualifiers)) {
            type.is_constant |= cxx_is(file, token, "const constexpr");
        } else {
            break;
        }
    }
    type.first = token + 1;
    if (longs == 2) /* a single long has 32 bits on Windows */
        type.base = (struct cxx_type){CXX_INTEGER, 64};
    else if (!longs && rank < COUNT_OF(plain_types) && token->kind != CXX_WORD)
        type.base = plain_types[rank].type;
    return type;
}

static struct cxx_type type_of(struct spelt_type type, unsigned dereferences)
{
    if (type.stars > dereferences)
        return pointer;
    return type.stars == dereferences ? type.base : (struct cxx_type){0};
}

/* The state of a walk back from the statement to the start of its function. */
struct search {
    const struct cxx_file *file;
    const struct cxx_token *limit;
    uint32_t parentheses;
    bool in_head;     /* before the brace of a block that holds the statement */
    bool is_function; /* that head is not an if's or a loop's */
};

enum mention { IS_USE, IS_DECLARATION, IS_UNCLEAR };

/* "b" in "float a = 0, b;" has the type that starts the line. */
static enum mention classify_listed(const struct search *search, const struct cxx_token *comma,
                                    struct spelt_type *type)
{
    const struct cxx_token *token = comma;
    for (uint32_t depth = 0; depth || !cxx_is_mark(token, ";{}"); token--) {
        if (comma - token > MAX_EXPRESSION || token->kind <= CXX_DIRECTIVE)
            return IS_UNCLEAR;
        depth += cxx_is_mark(token, ")]");
        if (cxx_is_mark(token, "([") && !depth--)
            return token->mark == '(' && !cxx_is(search->file, token - 1, "for if switch")
                       ? IS_USE
                       : IS_UNCLEAR;
    }
    const struct cxx_token *last = token;
    while (last[1].kind == CXX_WORD && last[2].kind == CXX_WORD)
        last++;
    *type = type_ending_at(search->file, last);
    return type->is_plain && type->first == token + 1 && cxx_is_mark(last + 2, ",=[")
               ? IS_DECLARATION
               : IS_UNCLEAR;
}

static enum mention classify(const struct search *search, const struct cxx_token *name,
                             struct spelt_type *type)
{
    const struct cxx_file *file = search->file;
    const struct cxx_token *before = name - 1;
    if (before->mark == '[')
        return cxx_is(file, name - 2, "auto") || name[1].mark == '=' || name[-2].mark == '&'
                   ? IS_UNCLEAR
                   : IS_USE;
    if (cxx_is_mark(before, ";{(=+-/%|^!~?:.<") || cxx_is(file, before, "return"))
        return IS_USE;
    if (before->mark == ',')
        return classify_listed(search, before, type);
    *type = type_ending_at(file, before);
    if (type->is_plain)
        return IS_DECLARATION;
    const struct cxx_token *head = type->first - 1;
    if (cxx_is_mark(head, "(=+-)]") || head->kind == CXX_NUMBER)
        return cxx_is_mark(head, ")]") ? IS_UNCLEAR : IS_USE;
    /* "T *p" could be a product, but not as a statement or after const. */
    bool is_typed = head->kind == CXX_WORD && !cxx_is(file, head, "return else do") &&
                    (cxx_is_mark(head - 1, ";{}") || cxx_is(file, head - 1, "const volatile") ||
                     (search->is_function && cxx_is_mark(head - 1, "(,")));
    return is_typed && type->stars ? IS_DECLARATION : IS_UNCLEAR;
}

static const struct cxx_token *skip_block(const struct search *search,
                                          const struct cxx_token *token)
{
    for (uint32_t depth = 0; token > search->limit && token->kind > CXX_DIRECTIVE; token--) {
        depth += token->mark == '}';
        if (token->mark == '{' && !--depth)
            return token;
    }
    return NULL;
}

/* Passes over the branches before an #else, which are not ours. What comes before an #endif may or
 * may not be, so that ends the search. */
static const struct cxx_token *skip_directive(const struct search *search,
                                              const struct cxx_token *token)
{
    for (bool is_in_branch = false; token > search->limit; token--) {
        if (token->kind != CXX_DIRECTIVE)
            continue;
        if (cxx_is(search->file, token + 1, "else elif"))
            is_in_branch = true;
        else if (!is_in_branch || !cxx_is(search->file, token + 1, "pragma"))
            return cxx_is(search->file, token + 1, "if ifdef ifndef pragma") ? token : NULL;
    }
    return NULL;
}

/* Gives the next token to look at, or null where names stop being the function's own. */
static const struct cxx_token *step_back(struct search *search, const struct cxx_token *token)
{
    if (token->kind <= CXX_DIRECTIVE) {
        token = token->kind == CXX_EDGE ? skip_directive(search, token) : NULL;
    } else if (token->mark == ')') {
        if (search->in_head && !search->parentheses) {
            const struct cxx_token *opener = token;
            for (uint32_t depth = 1; depth && --opener > search->limit;)
                depth += (uint32_t)((opener->mark == ')') - (opener->mark == '('));
            search->is_function |=
                !cxx_is(search->file, opener - 1, "if constexpr for while switch");
        }
        search->parentheses++;
    } else if (token->mark == '(') {
        search->parentheses -= search->parentheses > 0;
    } else if (token->mark == '}' || (!search->parentheses && cxx_is_mark(token, ";{"))) {
        if (search->is_function)
            return NULL;
        search->in_head = token->mark == '{' || (search->in_head && search->parentheses);
        token = token->mark == '}' ? skip_block(search, token) : token;
    } else if (search->in_head && !search->parentheses) {
        search->is_function |=
            !cxx_is(search->file, token, "if else constexpr for while do switch");
    }
    return token ? token - 1 : NULL;
}

static struct evidence from_declaration(const struct cxx_file *file, const struct cxx_token *name,
                                        struct spelt_type type, unsigned dereferences,
                                        bool is_parameter, const struct cxx_token *keyword)
{
    const struct cxx_token *after = name + 1;
    for (; after && after->mark == '['; type.stars++) {
        after = cxx_closer(after, keyword);
        after = after ? after + 1 : NULL;
    }
    if (!after || !cxx_is_mark(after, ",;=){>"))
        return (struct evidence){0};
    bool has_value = type.is_constant && !is_parameter && !type.stars && after->mark == '=' &&
                     after[1].kind == CXX_NUMBER && after[2].mark == ';';
    bool is_local = (cxx_is_mark(type.first - 1, ";{}") || cxx_is(file, type.first - 2, "for")) &&
                    !type.is_constant;
    return (struct evidence){type_of(type, dereferences), name->span, has_value ? after + 1 : NULL,
                             (is_parameter || is_local) && !type.is_reference && !type.stars};
}

static struct evidence from_variable(const struct cxx_file *file, const struct cxx_token *keyword,
                                     const struct cxx_token *name, unsigned dereferences)
{
    const struct cxx_token *first = file->tokens.items + 3;
    struct search search = {
        .file = file, .limit = keyword - first > MAX_LOOK_BACK ? keyword - MAX_LOOK_BACK : first};
    for (const struct cxx_token *token = keyword - 1; token && token > search.limit;
         token = step_back(&search, token)) {
        if (token->kind != CXX_WORD || cxx_length(token) != cxx_length(name) ||
            memcmp(cxx_text(file, token), cxx_text(file, name), cxx_length(name)) != 0)
            continue;
        struct spelt_type type;
        enum mention mention = classify(&search, token, &type);
        if (mention == IS_USE)
            continue;
        if (mention == IS_UNCLEAR || search.parentheses > (search.in_head ? 1U : 0U))
            break;
        return from_declaration(file, token, type, dereferences,
                                search.is_function && search.parentheses, keyword);
    }
    return (struct evidence){0};
}

/* A name, number or group, with any calls, indices and members after it. */
static bool is_postfix(struct cxx_range range)
{
    const struct cxx_token *token = range.begin;
    while (token && token < range.end) {
        if (cxx_is_mark(token, "(["))
            token = cxx_closer(token, range.end);
        else if (token->mark == '-' && token[1].mark == '>')
            token++;
        else if (token->kind != CXX_WORD && token->kind != CXX_NUMBER && !cxx_is_mark(token, ".:"))
            return false;
        token = token ? token + 1 : NULL;
    }
    return token && range.begin < range.end;
}

static struct cxx_type cast_to(const struct cxx_file *file, struct cxx_range inside)
{
    struct spelt_type type = type_ending_at(file, inside.end - 1);
    if (type.stars)
        return pointer;
    return type.first == inside.begin ? type.base : (struct cxx_type){0};
}

static struct cxx_type from_cast(const struct cxx_file *file, struct cxx_range range)
{
    const struct cxx_token *first = range.begin, *last = range.end - 1;
    if (first->mark == '(') {
        const struct cxx_token *closer = cxx_closer(first, range.end);
        if (closer && is_postfix((struct cxx_range){closer + 1, range.end}))
            return cast_to(file, (struct cxx_range){first + 1, closer});
    } else if (cxx_is(file, first, "static_cast reinterpret_cast const_cast")) {
        const struct cxx_token *opener = first;
        while (opener < last && opener->mark != '(')
            opener++;
        if (opener[-1].mark == '>' && cxx_closer(opener, range.end) == last)
            return cast_to(file, (struct cxx_range){first + 2, opener - 1});
    } else if (first[1].mark == '(' && cxx_closer(first + 1, range.end) == last) {
        if (cxx_is(file, first, "__cvta_generic_to_shared __cvta_generic_to_global"))
            return (struct cxx_type){CXX_INTEGER, 64};
        return cast_to(file, (struct cxx_range){first, first + 1});
    }
    return (struct cxx_type){0};
}

static struct cxx_type from_number(const struct cxx_file *file, const struct cxx_token *number)
{
    const char *text = cxx_text(file, number);
    size_t length = cxx_length(number), digits = strspn(text, "0123456789");
    if (text[digits] == '.' && digits + 1 + strspn(text + digits + 1, "0123456789") + 1 >= length) {
        char last = text[length - 1];
        return (last | ' ') == 'f' ? (struct cxx_type){CXX_FLOATING, 32}
               : last <= '9'       ? (struct cxx_type){CXX_FLOATING, 64}
                                   : (struct cxx_type){0};
    }
    bool is_int =
        digits < 10 && (digits == length || (digits + 1 == length && text[digits] == 'u'));
    return is_int ? (struct cxx_type){CXX_INTEGER, 32} : (struct cxx_type){0};
}

/* "p + 4 * i" is a pointer if p is. */
static bool adds_offset(struct cxx_range range)
{
    for (const struct cxx_token *token = range.begin; token < range.end; token++)
        if (token->kind != CXX_WORD && token->kind != CXX_NUMBER && !cxx_is_mark(token, "+*."))
            return false;
    return range.begin->mark == '+';
}

struct evidence find_evidence(const struct cxx_file *file, const struct cxx_token *keyword,
                              struct cxx_range expression)
{
    const struct cxx_token *first = expression.begin, *last = expression.end - 1;
    struct cxx_range rest = {first + 1, expression.end};
    if (first > last || last - first > MAX_EXPRESSION)
        return (struct evidence){0};
    if (first == last && first->kind == CXX_NUMBER)
        return (struct evidence){.type = from_number(file, first), .value = first};
    if (first->mark == '&' && is_postfix(rest))
        return (struct evidence){.type = pointer};
    if (first->mark == '*' && rest.begin == last)
        return from_variable(file, keyword, last, 1);
    if (first->kind == CXX_WORD && first == last)
        return from_variable(file, keyword, first, 0);
    if (first->kind == CXX_WORD && first[1].mark == '[' && cxx_closer(first + 1, last + 1) == last)
        return from_variable(file, keyword, first, 1);
    if (first->kind == CXX_WORD && adds_offset(rest)) {
        struct evidence evidence = from_variable(file, keyword, first, 0);
        return evidence.type.class == CXX_POINTER ? evidence : (struct evidence){0};
    }
    return (struct evidence){.type = from_cast(file, expression)};
}
