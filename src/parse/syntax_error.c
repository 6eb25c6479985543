/* The wording of syntax errors. */
#include "base/suggest.h"
#include "base/text.h"
#include "parse/recover.h"

static struct span end_of(struct span span)
{
    return (struct span){span.end, span.end};
}

static bool is_text(const struct parser *p, struct span span, const char *text)
{
    return span.end - span.begin == strlen(text) && starts_with(p->text + span.begin, text);
}

void report_missing(struct parser *p, char punctuation, struct span after,
                    enum fix_certainty certainty)
{
    const char text[] = {punctuation, '\0'};
    struct diagnostic *diagnostic =
        fault(p, punctuation == ';' ? RULE_MISSING_SEMICOLON : RULE_SYNTAX, end_of(after),
              "expected '%s' after %s", text, quoted(p, after));
    add_fix(p->unit, diagnostic, end_of(after), text, certainty);
}

/* 0 if the span is not one whole UTF-8 character. */
static unsigned code_point(const struct parser *p, struct span span)
{
    const unsigned char *bytes = (const unsigned char *)p->text + span.begin;
    uint32_t length = span.end - span.begin;
    if (length < 2 || length > 4 || bytes[0] >> (7 - length) != (2 << length) - 2)
        return 0;
    unsigned point = bytes[0] & (0x7fu >> length);
    for (uint32_t i = 1; i < length; i++)
        point = point << 6 | (bytes[i] & 0x3fu);
    return point;
}

/* Pasted text has these by the hundred, so only the first is reported. */
void report_wide_space(struct parser *p, struct span span)
{
    if (p->saw_wide_space)
        return;
    p->saw_wide_space = true;
    unsigned point = code_point(p, span);
    const char *what = point == 0xA0     ? "a non-breaking space"
                       : point == 0xFEFF ? "a byte order mark"
                                         : "an invisible Unicode character";
    struct diagnostic *diagnostic =
        report(p->unit, RULE_BAD_CHARACTER, span, "%s (U+%04X) is not a space in PTX", what, point);
    bool has_no_width =
        point == 0xAD || (point >= 0x200B && point <= 0x200F) || point == 0x2060 || point == 0xFEFF;
    add_help(p->unit, diagnostic, "%s; text copied from a web page often has them",
             has_no_width ? "remove it, and any others in this file"
                          : "replace it, and any others in this file, with a plain space");
    add_fix(p->unit, diagnostic, span, has_no_width ? "" : " ", FIX_GUESS);
}

static void report_stray(struct parser *p)
{
    struct span span = p->current;
    unsigned byte = (unsigned char)p->text[span.begin], point = code_point(p, span);
    if (point >= 0x2018 && point <= 0x201F) {
        add_help(
            p->unit,
            fault(p, RULE_BAD_CHARACTER, span, "a typographic quote (U+%04X) is not PTX", point),
            "write a string between plain \" characters");
    } else if ((point >= 0x2010 && point <= 0x2015) || point == 0x2212) {
        add_fix(p->unit,
                fault(p, RULE_BAD_CHARACTER, span, "a typographic dash (U+%04X) is not '-'", point),
                span, "-", FIX_GUESS);
    } else if (point) {
        fault(p, RULE_BAD_CHARACTER, span,
              "the non-ASCII character U+%04X is allowed only in a comment", point);
    } else if (byte == '\033' && p->text[span.end] == '[') {
        add_help(p->unit, fault(p, RULE_BAD_CHARACTER, span, "a terminal's colour code is not PTX"),
                 "save the text again with colour turned off");
    } else if (byte < ' ' || byte > '~') {
        fault(p, RULE_BAD_CHARACTER, span, "the %s byte 0x%02X is allowed only in a comment",
              byte > 0x7f ? "non-ASCII" : "control", byte);
    } else {
        struct diagnostic *diagnostic =
            fault(p, RULE_BAD_CHARACTER, span, "stray %s", quoted(p, span));
        if (byte == '\\')
            add_help(p->unit, diagnostic, "PTX has no escapes; a statement can simply span lines");
        else if (byte == '.')
            add_help(p->unit, diagnostic, "no space may follow the '.' of a modifier or directive");
    }
}

static void report_bad_number(struct parser *p)
{
    const char *text = p->text + p->current.begin;
    int last = p->text[p->current.end - 1] | ' ', second = text[1] | ' ';
    bool has_zero = *text == '0';
    const char *help = "a name cannot start with a digit";
    if (has_zero && second == 'f')
        help = "0f takes exactly 8 hexadecimal digits";
    else if (has_zero && second == 'd')
        help = "0d takes exactly 16 hexadecimal digits";
    else if (has_zero && (second == 'x' || second == 'b'))
        help = "0x takes hexadecimal digits and 0b binary ones, with no suffix but U";
    else if (has_zero && strspn(text, "0123456789") == p->current.end - p->current.begin)
        help = "a number that starts with 0 is octal";
    else if (last == 'f' && memchr(text, '.', p->current.end - p->current.begin))
        help = "a float takes no suffix: the instruction gives it its type";
    else if (last == 'f' || last == 'l' || last == 'u')
        help = "the only suffix is a capital U on an integer";
    else if (last == 'e' || last == '+' || last == '-')
        help = "an exponent needs digits";
    add_help(p->unit,
             fault(p, RULE_BAD_NUMBER, p->current, "%s is not a number", quoted(p, p->current)),
             "%s", help);
}

static bool report_bad_token(struct parser *p)
{
    struct span start = {p->current.begin, p->current.begin + 1};
    switch (p->token) {
    case T_STRAY:
        report_stray(p);
        return true;
    case T_BAD_NUMBER:
        report_bad_number(p);
        return true;
    case T_OPEN_STRING:
        fault(p, RULE_SYNTAX, start, "this string has no closing '\"'");
        return true;
    case T_OPEN_COMMENT:
        start.end++;
        fault(p, RULE_TRUNCATED, start, "this comment has no closing '*/'");
        return true;
    case T_PREPROCESSOR:
        add_help(p->unit,
                 fault(p, RULE_SYNTAX, p->current, "PTX has no preprocessor, but found %s",
                       quoted(p, p->current)),
                 "%s",
                 p->current.begin == p->statement_begin
                     ? "run the file through cpp first; a comment starts with //"
                     : "an immediate takes no '#', and a comment starts with //");
        return true;
    default:
        return false;
    }
}

bool has_text_after(const struct parser *p, uint32_t offset)
{
    const char *rest = p->text + offset + strspn(p->text + offset, " \t\r");
    return !strchr("\n}", *rest) && strncmp(rest, "//", 2) != 0;
}

static void report_extra_semicolon(struct parser *p)
{
    struct span span = p->current;
    struct diagnostic *diagnostic = fault(p, RULE_SYNTAX, span, "extra ';'");
    if (!diagnostic)
        return;
    if (has_text_after(p, span.end)) {
        add_help(p->unit, diagnostic,
                 "';' starts no comment in PTX: write // for one, or remove the ';' if what "
                 "follows is code");
        return;
    }
    add_help(p->unit, diagnostic,
             "PTX has no empty statement, and no ';' follows a label, a '}', "
             ".version, .target, .address_size, .file or .loc");
    /* Where a statement could stand, it may be what is left of "ret;". */
    bool is_attached = span.begin && !strchr(" \t\r\n\f:{/", p->text[span.begin - 1]);
    add_fix(p->unit, diagnostic, span, "", is_attached ? FIX_CERTAIN : FIX_GUESS);
}

static bool report_misplaced(struct parser *p, int first)
{
    bool is_first = p->current.begin == p->statement_begin;
    struct span span = p->current;
    if (is_first && p->token == ';') {
        report_extra_semicolon(p);
    } else if (p->scopes && first == T_LINKAGE && p->previous.begin == p->statement_begin) {
        fault(p, RULE_MISPLACED, p->previous, "%s is allowed only outside a function",
              quoted(p, p->previous));
    } else if (p->scopes && p->token == '{' && p->expected[T_TUNING]) {
        fault(p, RULE_MISPLACED, span, "a function cannot be defined inside another");
    } else if (is_first &&
               (p->token == T_TUNING || p->token == T_LANGUAGE || p->token == T_LOCAL_MAXNREG)) {
        fault(p, RULE_MISPLACED, span, "%s belongs between a function's parameters and its body",
              quoted(p, span));
    } else if (is_first && p->scopes &&
               (first == T_ENTRY || first == T_FILE || first == T_SECTION || first == T_DWARF ||
                first == T_VERSION || first == T_ADDRESS_SIZE || first == T_SOURCE_SECTION ||
                first == T_METADATA_SECTION)) {
        fault(p, RULE_MISPLACED, span, "%s is allowed only outside a function", quoted(p, span));
    } else if (is_first && !p->scopes && (first == T_LOC || first == '@')) {
        fault(p, RULE_MISPLACED, span, "%s is allowed only inside a function", quoted(p, span));
    } else {
        return false;
    }
    return true;
}

struct token_phrase {
    int token;
    const char *phrase;
};

/* Tokens that merely could extend what came before, such as operators, are not worth listing. */
static const struct token_phrase phrases[] = {
    {T_TYPE, "a type"},
    {T_NAME, "a name"},
    {T_INTEGER, "an integer"},
    {T_F64, "a version such as 8.0"},
    {T_STRING, "a string"},
    {T_DOTTED, "a section name"},
    {T_MANAGED, "'.managed' or '.unified'"},
    {T_FUNCTION_NAME, "'function_name'"},
    {T_INLINED_AT, "'inlined_at'"},
    {T_CODE_BLOCK, "'.code_block'"},
    {T_IR_NAME, "'.ir_name:'"},
    {T_SOURCE_FILE, "'.sourceFileName:'"},
    {T_RAW_TEXT, "'.source_begin'"},
    {T_METADATA, "'.metadata'"},
    {'_', "'_'"},
    {',', "','"},
    {')', "')'"},
    {']', "']'"},
    {'}', "'}'"},
    {'{', "'{'"},
    {';', "';'"},
    {'>', "'>'"},
    {':', "':'"},
    {'(', "'('"},
};

static bool is_worth_listing(const bool *expected, int token)
{
    bool can_end = expected[','] || expected[';'];
    if (expected[T_PRAGMA] && token == T_TYPE)
        return false;
    if (token == T_TYPE || token == T_DOTTED)
        return !can_end && !expected['+'] && !(token == T_DOTTED && expected[T_TYPE]);
    if (token == '>')
        return !expected['*'];
    if (token == '(' || token == '_')
        return !can_end && !expected[T_NAME] && !expected[T_TYPE];
    return token != ':' || !can_end;
}

static const char *describe_expected(struct parser *p)
{
    const bool *expected = p->expected;
    if (p->current.begin == p->statement_begin)
        return p->scopes ? "an instruction, a label or a declaration"
                         : "a directive, a variable or a function";
    if (expected['~'] && !expected['*'])
        return expected['[']      ? "an operand"
               : expected[T_NAME] ? "a name or a constant"
                                  : "a constant";
    if (expected[T_ENTRY] && !expected[T_PRAGMA])
        return "'.entry', '.func' or a variable";
    if (expected[T_REG] && expected[')'])
        return "a parameter or ')'";

    const char *listed[3];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(phrases) && count < COUNT_OF(listed); i++)
        if (expected[phrases[i].token] && is_worth_listing(expected, phrases[i].token))
            listed[count++] = phrases[i].phrase;
    if (count == 3)
        return arena_printf(p->arena, "%s, %s or %s", listed[0], listed[1], listed[2]);
    if (count == 2)
        return arena_printf(p->arena, "%s or %s", listed[0], listed[1]);
    return count ? listed[0] : "the end of the directive";
}

static void suggest_keyword(struct parser *p, struct diagnostic *diagnostic)
{
    static const struct token_phrase keywords[] = {
        {T_ENTRY, ".entry"},
        {T_FUNC, ".func"},
        {T_LINKAGE, ".visible"},
        {T_LINKAGE, ".extern"},
        {T_LINKAGE, ".weak"},
        {T_REG, ".reg"},
        {T_ALIGN, ".align"},
        {T_PTR, ".ptr"},
        {T_ATTRIBUTE, ".attribute"},
        {T_SPACE, ".global"},
        {T_SPACE, ".shared"},
        {T_SPACE, ".local"},
        {T_SPACE, ".const"},
        {T_SPACE, ".param"},
        {T_VERSION, ".version"},
        {T_TARGET, ".target"},
        {T_FILE, ".file"},
        {T_ADDRESS_SIZE, ".address_size"},
        {T_LOC, ".loc"},
        {T_PRAGMA, ".pragma"},
        {T_SECTION, ".section"},
        {T_ALIAS, ".alias"},
        {T_HIDDEN, ".hidden"},
        {T_LANGUAGE, ".language"},
        {T_MANAGED, ".managed"},
        {T_CALLPROTOTYPE, ".callprototype"},
        {T_TARGETS, ".branchtargets"},
        {T_TARGETS, ".calltargets"},
    };
    struct span span = p->current;
    struct suggestion suggestion = suggestion_for(p->text + span.begin, span.end - span.begin);
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (p->expected[keywords[i].token])
            suggestion_offer(&suggestion, keywords[i].phrase);
    for (enum type type = TYPE_pred; p->expected[T_TYPE] && type <= TYPE_surfref; type++)
        suggestion_offer(&suggestion, type_name(type));
    for (enum directive_kind kind = DIRECTIVE_MAXNREG;
         p->expected[T_TUNING] && kind <= DIRECTIVE_BLOCKSARECLUSTERS; kind++)
        suggestion_offer(&suggestion, directive_name(kind));
    if (suggestion.best && !suggestion.is_tied) {
        add_help(p->unit, diagnostic, "did you mean '%s'?", suggestion.best);
        add_fix(p->unit, diagnostic, span, suggestion.best, FIX_GUESS);
    } else if (p->expected[T_TYPE] && p->token == T_DOTTED && span.begin != p->statement_begin) {
        add_help(p->unit, diagnostic,
                 "a type is .pred, or .b, .u, .s or .f and a width, as in .s32");
    }
}

/* Advice on things that people expect to work. */
static const char *advice(const struct parser *p)
{
    const char *found = p->text + p->current.begin, *before = p->text + p->previous.begin;
    const bool *expected = p->expected;
    if (p->token == T_F32 && expected[T_F64])
        return "a 0f literal takes no sign or operator; for a negative one, set its top bit";
    if (expected[T_NAME] && (p->token == T_FUNCTION_NAME || p->token == T_INLINED_AT ||
                             is_text(p, p->current, "WARP_SZ")))
        return "PTX reserves this word; choose another name";
    if (p->token == T_NAME && *found == '%' && found[1] <= '9' && found[1] >= '0' && expected['%'])
        return "this reads as a name; for a remainder, put a space after the '%'";
    if (p->token == T_NAME && *before == '+')
        return "an offset must be a constant and come last; compute any other sum with add first";
    if ((p->token == '*' || p->token == '-' || p->token == T_SHL) && expected['+'] &&
        !expected['~'] && p->scopes)
        return "an operand cannot compute with a register; do that in an instruction of its own";
    if (p->token == T_DOTTED && expected[T_VECTOR] && found[1] == 'v' && found[2] <= '9')
        return "a variable can be a vector only of .v2 or .v4";
    if (is_text(p, p->current, ".sreg"))
        return "special registers are predefined; a module cannot declare one";
    if (p->token == ']' && *before == '[' && !expected[T_NAME])
        return "only an array's first size can be left out";
    if ((p->token == T_ALIGN || p->token == T_VECTOR || p->token == T_SPACE) && *before == '.' &&
        expected[T_NAME])
        return "the order is state space, .align, vector length, type, name";
    return NULL;
}

/* Only a constant can follow "+-". */
static bool precedes_constant(const struct parser *p)
{
    const char *next = p->text + p->current.end;
    next += strspn(next, " \t");
    return is_digit(*next) || *next == '(';
}

void report_unexpected(struct parser *p, int first)
{
    if (report_bad_token(p) || report_misplaced(p, first))
        return;
    struct diagnostic *diagnostic = fault(p, RULE_SYNTAX, p->current, "expected %s, found %s",
                                          describe_expected(p), quoted(p, p->current));
    if (!diagnostic)
        return;
    const char *help = advice(p);
    if (p->token == '-' && p->expected['+'] && p->expected[']'] && precedes_constant(p)) {
        add_help(p->unit, diagnostic, "write a negative offset with '+-', as in [%%rd1+-4]");
        add_fix(p->unit, diagnostic, p->current, "+-", FIX_GUESS);
    } else if (help) {
        add_help(p->unit, diagnostic, "%s", help);
    } else if (p->token == T_DOTTED || p->token == T_NAME) {
        suggest_keyword(p, diagnostic);
    }
}
