#include "parse/recover.h"

#include "parse/build.h"

/* Reads tokens again, on the parser's own scanner: whoever uses one must seek afterwards. */
struct cursor {
    struct parser *p;
    int token, previous;
    struct span span, previous_span;
};

static void advance(struct cursor *cursor)
{
    struct scanner *scanner = &cursor->p->scanner;
    cursor->previous = cursor->token;
    cursor->previous_span = cursor->span;
    scanner_seek(scanner, cursor->span.end);
    do
        cursor->token = scanner_next(scanner);
    while (cursor->token == T_WIDE_SPACE);
    cursor->span = scanner->last.span;
}

static struct cursor cursor_at(struct parser *p, uint32_t offset)
{
    struct cursor cursor = {.p = p, .span = {offset, offset}};
    advance(&cursor);
    return cursor;
}

static int peek(struct cursor cursor)
{
    advance(&cursor);
    return cursor.token;
}

static bool is_one_of(int token, const char *punctuation)
{
    return token > 0 && token < 0x80 && strchr(punctuation, token);
}

static bool starts_line(const struct cursor *cursor)
{
    uint32_t gap = cursor->previous_span.end;
    return memchr(cursor->p->text + gap, '\n', cursor->span.begin - gap);
}

static bool at_end(const struct cursor *cursor)
{
    return cursor->token == T_END || cursor->token == T_OPEN_COMMENT;
}

/* Negative if the file closes more braces than it opens. */
static int64_t unclosed_braces(struct parser *p)
{
    if (!p->counted_braces) {
        p->counted_braces = true;
        for (struct cursor at = cursor_at(p, 0); !at_end(&at); advance(&at))
            p->unclosed_braces += (at.token == '{') - (at.token == '}');
    }
    return p->unclosed_braces;
}

static bool is_module_keyword(int token)
{
    return token == T_LINKAGE || token == T_ENTRY || token == T_FUNC || token == T_SECTION ||
           token == T_FILE || token == T_DWARF || token == T_VERSION || token == T_ADDRESS_SIZE ||
           token == T_SOURCE_SECTION || token == T_METADATA_SECTION;
}

static bool is_keyword(int token)
{
    return is_module_keyword(token) || token == T_REG || token == T_SPACE || token == T_LOC ||
           token == T_PRAGMA || token == T_TARGET || token == T_ALIAS;
}

static bool can_start_statement(int token)
{
    return is_keyword(token) || token == T_NAME || token == T_CALL || is_one_of(token, "@{}");
}

/* A guard, a label, "add.s32" or ".reg": no operand looks like these. */
static bool surely_starts_statement(const struct cursor *cursor)
{
    const char *text = cursor->p->text, *after = text + cursor->span.end;
    if (cursor->token != T_NAME)
        return is_one_of(cursor->token, "@") || cursor->token == T_CALL ||
               is_keyword(cursor->token);
    return *after == ':' || (text[cursor->span.begin] != '%' && *after == '.' && after[1] > '/' &&
                             after[2] > '/' && after[2] != ';');
}

/* These two tell a scope's braces from a vector's. */
static bool opens_scope(struct cursor cursor)
{
    if (cursor.token != '{')
        return false;
    advance(&cursor);
    return surely_starts_statement(&cursor) || is_one_of(cursor.token, "{}") ||
           (cursor.token == T_NAME && cursor.p->text[cursor.span.begin] != '%' &&
            !is_one_of(peek(cursor), ",}"));
}

static bool closes_scope(const struct cursor *cursor)
{
    return cursor->token == '}' && !is_one_of(peek(*cursor), ",;]|");
}

static void resume(struct parser *p, uint32_t offset)
{
    scanner_seek(&p->scanner, offset);
    p->current = (struct span){offset, offset};
    start_statement(p, false);
}

static void insert(struct parser *p, int token, uint32_t offset, uint32_t count)
{
    p->insertion = (struct insertion){token, offset, count};
}

/* To many assemblers "a; b" is a statement and a comment, which no ';' may bring to life. */
static bool may_be_comment(const struct parser *p)
{
    uint32_t at = p->statement_begin;
    while (at && (p->text[at - 1] == ' ' || p->text[at - 1] == '\t'))
        at--;
    return at && p->text[at - 1] == ';' && !p->options.is_fragment;
}

/* In "1.0//2.0;" it is the comment that is the slip. */
static bool comment_holds_semicolon(const struct cursor *next)
{
    const char *gap = next->p->text + next->previous_span.end;
    size_t length = next->span.begin - next->previous_span.end;
    const char *line_end = memchr(gap, '\n', length);
    return memchr(gap, ';', line_end ? (size_t)(line_end - gap) : length);
}

/* Otherwise a ',' may be what is missing, or the file may have been cut short. */
static bool only_semicolon_fits(const struct cursor *next)
{
    const struct parser *p = next->p;
    if (may_be_comment(p) || comment_holds_semicolon(next))
        return false;
    if (next->token == T_END)
        return starts_line(next);
    if (next->token != T_NAME || p->text[next->span.end] == ':')
        return true;
    return opcode_find(p->text + next->span.begin, next->span.end - next->span.begin) != OP_NONE &&
           (starts_line(next) || surely_starts_statement(next));
}

/* Reads the statement again, with the token that it lacks before the cursor's. */
static void repair(struct parser *p, char token, const struct cursor *before)
{
    report_missing(p, token, before->previous_span,
                   token == ';' && only_semicolon_fits(before) ? FIX_CERTAIN : FIX_GUESS);
    insert(p, token, before->span.begin, 1);
    resume(p, p->statement_begin);
    p->faulty = p->repaired = true;
}

/* In "ret <newline> add.s32 a, b, c;" the grammar takes add.s32 for an operand of ret. */
static bool find_swallowed_statement(struct cursor *at)
{
    if (at->token == '@') {
        advance(at);
        if (at->token == '!')
            advance(at);
        advance(at);
    }
    if (at->token != T_NAME)
        return false;
    do
        advance(at);
    while (at->p->text[at->span.begin] == '.' && !starts_line(at));
    if (at->span.begin >= at->p->current.begin || !starts_line(at))
        return false;
    if (at->token == '{')
        return opens_scope(*at);
    return surely_starts_statement(at) || (can_start_statement(at->token) && peek(*at) != ',' &&
                                           at->p->text[at->span.begin] != '%');
}

static bool is_next_statement(const struct cursor *found)
{
    const struct parser *p = found->p;
    if (found->token == T_END)
        return true;
    if (!p->scopes)
        return starts_line(found) && is_keyword(found->token);
    if (found->token == '{' || found->token == '}')
        return opens_scope(*found) || closes_scope(found);
    if (starts_line(found))
        return can_start_statement(found->token) && !is_one_of(peek(*found), ",)");
    return found->span.begin > found->previous_span.end && found->token != T_SPACE &&
           surely_starts_statement(found);
}

/* A lone word that is no instruction was meant as a label. */
static char terminator_before(const struct cursor *next)
{
    const struct parser *p = next->p;
    struct span word = next->previous_span;
    bool is_label = p->scopes && word.begin == p->statement_begin && p->text[word.begin] != '.' &&
                    opcode_find(p->text + word.begin, word.end - word.begin) == OP_NONE;
    return is_label ? ':' : ';';
}

static bool supply_semicolon(struct parser *p, struct cursor first, const struct cursor *found)
{
    if (p->scopes && find_swallowed_statement(&first)) {
        repair(p, terminator_before(&first), &first);
        return true;
    }
    bool lacks_parenthesis = p->expected['('] && p->expected[T_TUNING] && found->token == T_SPACE;
    if (!p->expected[';'] || lacks_parenthesis || !is_next_statement(found))
        return false;
    repair(p, terminator_before(found), found);
    return true;
}

static bool supply_open_brace(struct parser *p, const struct cursor *found)
{
    bool ends_header = p->expected['{'] && p->expected[T_TUNING];
    if (p->scopes || !ends_header || !can_start_statement(found->token) || unclosed_braces(p) >= 0)
        return false;
    p->unclosed_braces++;
    repair(p, '{', found);
    return true;
}

/* A directive such as .target ends where the next thing starts. If that is broken, the directive is
 * still whole: any token that may follow it completes it, and is put back unread. */
static bool complete_directive(struct parser *p, const struct cursor *found)
{
    bool is_complete = p->expected[T_PRAGMA] && !p->expected[T_TUNING];
    if (!is_complete || found->span.begin == p->statement_begin ||
        !(starts_line(found) || found->token == ';'))
        return false;
    bool faulty = p->faulty;
    insert(p, T_PRAGMA, found->span.begin, 1);
    resume(p, p->statement_begin);
    p->faulty = faulty;
    return true;
}

/* With a brace missing or the end cut off, the scope of every name in the body is in doubt. */
static void close_body(struct parser *p, uint32_t offset)
{
    if (p->scopes)
        add_broken(p, (struct span){p->open_brace.end, offset});
    p->unclosed_braces -= p->scopes;
    insert(p, '}', offset, p->scopes);
    resume(p, offset);
}

static void note_open_body(struct parser *p, struct diagnostic *diagnostic)
{
    if (p->scopes)
        add_note(p->unit, diagnostic, p->open_brace, "the function's body starts here");
}

static bool supply_close_brace(struct parser *p, const struct cursor *first)
{
    if (!p->scopes || !is_module_keyword(first->token) || unclosed_braces(p) <= 0)
        return false;
    struct span here = {first->span.begin, first->span.begin};
    struct diagnostic *diagnostic =
        fault(p, RULE_SYNTAX, first->span, "expected '}' to end the function before this");
    note_open_body(p, diagnostic);
    add_fix(p->unit, diagnostic, here, "}\n", FIX_GUESS);
    close_body(p, here.begin);
    return true;
}

static void give_up_at_end(struct parser *p, int first)
{
    uint32_t end = p->current.end;
    if (p->token == T_OPEN_COMMENT) {
        report_unexpected(p, first);
    } else if (!p->truncated) {
        uint32_t last = end;
        while (last && strchr(" \t\r\n\f", p->text[last - 1]))
            last--;
        struct diagnostic *diagnostic =
            fault(p, RULE_TRUNCATED, (struct span){last, last}, "the file ends inside %s",
                  p->scopes ? "a function: expected '}'" : "a declaration or directive");
        note_open_body(p, diagnostic);
        add_help(p->unit, diagnostic, "was it cut short while it was written or copied?");
    }
    p->truncated = true;
    if (!p->scopes)
        add_broken(p, (struct span){p->statement_begin, end});
    close_body(p, end);
}

/* Gives the end of a broken statement: after its ';', or before what plainly is not part of it. */
static uint32_t skip_statement(struct parser *p, struct cursor at)
{
    bool ends_with_line = at.token == T_LOC || at.token == T_TARGET || at.token == T_FILE;
    bool has_block = (opens_scope(cursor_at(p, p->current.begin)) || is_module_keyword(at.token)) &&
                     unclosed_braces(p) <= 0;
    uint32_t braces = 0;
    for (bool is_first = true; !at_end(&at); advance(&at), is_first = false) {
        if (has_block && braces) {
            braces += (uint32_t)((at.token == '{') - (at.token == '}'));
            if (!braces && at.span.begin >= p->current.begin && closes_scope(&at))
                return at.span.end;
            continue;
        }
        if (!is_first && at.span.begin >= p->current.begin) {
            if (starts_line(&at) && (ends_with_line || at.previous == T_OPEN_STRING ||
                                     (surely_starts_statement(&at) && at.token != T_SPACE)))
                break;
            if (!braces && closes_scope(&at))
                break;
        }
        if (at.token == ';')
            return at.span.end;
        braces += at.token == '{';
        braces -= at.token == '}' && braces;
    }
    return at.previous_span.end;
}

/* The same outside a body. If the item is a function, it stops at the '{' and says so. */
static uint32_t skip_item(struct parser *p, struct cursor at, bool *has_body)
{
    bool is_code = !is_keyword(at.token) && p->text[at.span.begin] != '.' && at.token != ';';
    bool is_header = false, has_value = false;
    uint32_t braces = 0;
    for (bool is_first = true; !at_end(&at); advance(&at), is_first = false) {
        bool is_past = at.span.begin >= p->current.begin;
        if (is_past && !is_first && starts_line(&at) && at.previous != T_LINKAGE &&
            (is_module_keyword(at.token) || at.token == T_TARGET ||
             ((is_keyword(at.token) || at.token == T_DOTTED) && !is_code && !is_header && !braces)))
            break;
        is_header |= !is_code &&
                     (at.token == T_ENTRY || at.token == T_FUNC ||
                      (at.token == '(' && at.previous != T_ATTRIBUTE && at.previous != T_UNIFIED));
        has_value |= at.token == '=';
        if (at.token == '{' && is_header && !has_value && !braces) {
            *has_body = true;
            break;
        }
        if (is_past && !is_code && at.token == ';' && (has_value || !braces) &&
            !(is_header && !has_value && !is_keyword(peek(at))))
            return at.span.end;
        braces += at.token == '{';
        braces -= at.token == '}' && braces;
    }
    return at.previous_span.end;
}

/* A brace that skipped text leaves unmatched must not be blamed on something else too. */
static void discount_braces(struct parser *p, struct cursor at, uint32_t end)
{
    for (; at.span.begin < end && !at_end(&at); advance(&at))
        p->unclosed_braces -= (at.token == '{') - (at.token == '}');
}

static bool follows(const struct parser *p, enum statement_kind kind)
{
    return p->statements.count && p->statements.items[p->statements.count - 1].kind == kind;
}

/* The end of "; words", if that reads as another assembler's comment; otherwise 0. */
static uint32_t foreign_comment_end(const struct parser *p, const struct cursor *first)
{
    enum { LONGEST = 200 };
    if (first->token != ';' || p->options.is_fragment || !has_text_after(p, first->span.end))
        return 0;
    uint32_t end = first->span.end;
    while (end - first->span.end < LONGEST && !strchr("\n{}\"/", p->text[end]))
        end++;
    return p->text[end] == '\n' ? end : 0;
}

static void skip(struct parser *p, const struct cursor *first)
{
    bool has_body = false;
    bool is_item = !p->scopes || first->token == T_SECTION || first->token == T_SOURCE_SECTION ||
                   first->token == T_METADATA_SECTION;
    bool is_line = first->token == T_PREPROCESSOR || first->token == T_DWARF;
    uint32_t comment_end = foreign_comment_end(p, first);
    uint32_t end = comment_end ? comment_end
                   : is_line   ? first->span.end
                   : is_item   ? skip_item(p, *first, &has_body)
                               : skip_statement(p, *first);
    /* In "{a, b}, [x];" the opcode is missing, and the '{' was taken for a scope's. */
    bool in_vector = follows(p, STATEMENT_OPEN) && peek(*first) == ',';
    uint32_t begin = first->span.begin;
    if ((first->token == T_CALLPROTOTYPE || first->token == T_TARGETS) &&
        follows(p, STATEMENT_LABEL))
        begin = p->statements.items[--p->statements.count].span.begin;
    add_broken(p, (struct span){begin, end});
    if (in_vector)
        insert(p, '}', end, 1);
    else
        discount_braces(p, *first, end);
    p->truncated |= cursor_at(p, end).token == T_END;
    if (has_body && !p->scopes)
        insert(p, T_SKIPPED_HEADER, end, 1);
    resume(p, end);
}

void recover(struct parser *p)
{
    abandon_statement(p);
    p->insertion.count = 0;
    struct cursor first = cursor_at(p, p->statement_begin);
    struct cursor found = {.p = p, .token = p->token, .span = p->current};
    found.previous_span = p->previous;

    bool is_cut = p->token == T_OPEN_COMMENT || (p->token == T_END && p->scopes);
    if (!p->repaired && !is_cut &&
        (complete_directive(p, &found) || supply_close_brace(p, &first) ||
         supply_open_brace(p, &found) || supply_semicolon(p, first, &found)))
        return;
    if (at_end(&found)) {
        give_up_at_end(p, first.token);
        return;
    }
    report_unexpected(p, first.token);
    skip(p, &first);
}

bool lacks_open_brace(struct parser *p)
{
    if (p->repaired || !can_start_statement(p->token) || is_module_keyword(p->token))
        return false;
    bool lacks = unclosed_braces(p) < 0;
    scanner_seek(&p->scanner, p->current.end);
    memset(p->expected, 0, sizeof p->expected);
    p->expected['{'] = p->expected[T_TUNING] = true;
    return lacks;
}

bool drop_extra_brace(struct parser *p)
{
    struct lexeme brace = p->scanner.last;
    if (brace.span.begin == brace.span.end)
        return false; /* recovery supplied it */
    int next = cursor_at(p, brace.span.end).token;
    bool goes_on = next == T_NAME || next == T_CALL || next == T_LOC || next == T_REG ||
                   is_one_of(next, "@{}");
    bool is_extra = goes_on && unclosed_braces(p) < 0;
    scanner_seek(&p->scanner, brace.span.end);
    p->scanner.last = brace;
    if (!is_extra)
        return false;
    struct diagnostic *diagnostic = report(p->unit, RULE_SYNTAX, brace.span,
                                           "this '}' ends the function, but its code goes on");
    note_open_body(p, diagnostic);
    add_help(p->unit, diagnostic, "remove it, or add the '{' that it should match");
    add_broken(p, brace.span);
    p->unclosed_braces++;
    return true;
}
