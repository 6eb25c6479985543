#include "base/limits.h"
#include "parse/build.h"
#include "parse/input.h"
#include "parse/plain.h"
#include "parse/recover.h"

#include <stdio.h>

static int scan_or_insert(struct parser *p)
{
    int token = scanner_next(&p->scanner);
    for (; token == T_WIDE_SPACE; token = scanner_next(&p->scanner))
        report_wide_space(p, p->scanner.last.span);
    if (!p->insertion.count || p->scanner.last.span.begin < p->insertion.offset)
        return token;
    scanner_seek(&p->scanner, p->scanner.last.span.begin);
    p->scanner.last.span = (struct span){p->current.end, p->current.end};
    p->insertion.count--;
    return p->insertion.token;
}

int next_token(struct parser *p, struct lexeme *lexeme)
{
    if (p->tries_plain)
        read_plain_statements(p);
    p->tries_plain = false;
    p->token = scan_or_insert(p);
    while (p->token == '}' && p->scopes == 1 && p->at_statement_start && drop_extra_brace(p))
        p->token = scan_or_insert(p);
    *lexeme = p->scanner.last;
    p->previous = p->current;
    p->current = lexeme->span;
    if (p->at_statement_start)
        p->statement_begin = lexeme->span.begin;
    p->at_statement_start = false;
    if (p->token == T_NAME || p->token == T_DOTTED)
        limit_name(p, lexeme->span);
    return p->token;
}

void start_statement(struct parser *p, bool put_back)
{
    if (put_back) {
        scanner_seek(&p->scanner, p->current.begin);
        p->current = p->previous;
    }
    p->at_statement_start = true;
    p->faulty = p->repaired = false;
    p->statement_begin = p->current.end;
    p->tries_plain = p->scopes && !p->insertion.count && !p->options.grammar_only;
}

void nest(struct parser *p)
{
    if (++p->nesting > MAX_NESTING)
        refuse_nesting(p);
}

void refuse_nesting(struct parser *p)
{
    unit_refuse(p->unit, p->current.begin, "nesting", MAX_NESTING);
}

struct diagnostic *fault(struct parser *p, enum rule rule, struct span span, const char *format,
                         ...)
{
    if (p->faulty)
        return NULL;
    p->faulty = true;
    if (p->function)
        p->function->has_errors = true;

    char message[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return report(p->unit, rule, span, "%s", message);
}

const char *quoted(struct parser *p, struct span span)
{
    enum { LONGEST = 60 };
    const char *text = p->text + span.begin;
    int length = 0;
    while (span.begin + (uint32_t)length < span.end && length < LONGEST && text[length] != '\n')
        length++;
    bool is_cut = span.begin + (uint32_t)length < span.end;
    return arena_printf(p->arena, "'%.*s%s'", length, text, is_cut ? "..." : "");
}

static void release(struct parser *p)
{
    struct job *job = p->unit->job;
    scanner_close(&p->scanner);
    close_plain_caches(p);
    job_free(job, p->statements.items);
    job_free(job, p->data.bytes.text);
    job_free(job, p);
}

void parse_module(struct unit *unit, const struct parse_options *options,
                  struct item_listener *listener)
{
    struct job *job = unit->job;
    struct parser *p = job_zalloc(job, 1, sizeof *p);
    p->unit = unit;
    p->text = unit->source.text;
    p->options = *options;
    if (!options->body_arena)
        p->options.body_arena = options->keep_bodies ? &unit->arena : &p->body_arena;
    p->listener = listener;
    p->arena = &unit->arena;
    p->plain_mnemonics.job = p->body_arena.job = p->spelling.job = p->data.bytes.job = job;
    p->at_statement_start = true;
    scanner_open(&p->scanner, &unit->source);
    open_plain_caches(p);
    forget_origins(&unit->origins);

    if (input_is_text(unit))
        ptx_yyparse(p);
    else
        add_broken(p, (struct span){0, 0});
    release(p);
}
