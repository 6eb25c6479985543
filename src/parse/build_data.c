/* Initializers and the contents of sections. */
#include "parse/build.h"
#include "parse/plain.h"
#include "parse/tokens.h"

struct datum *constant_datum(struct parser *p, struct operand value)
{
    p->datum = (struct datum){.kind = value.kind == OPERAND_INTEGER ? DATUM_INTEGER
                                      : value.kind == OPERAND_F32   ? DATUM_F32
                                                                    : DATUM_F64,
                              .span = value.span,
                              .is_unsigned = value.flags & OPERAND_UNSIGNED,
                              .bits = value.bits};
    return &p->datum;
}

struct datum *name_datum(struct parser *p, struct lexeme name)
{
    p->datum = (struct datum){.kind = DATUM_NAME, .span = name.span, .name = name_of(p, name.span)};
    return &p->datum;
}

struct datum *generic_datum(struct parser *p, struct lexeme function, struct lexeme name,
                            struct lexeme close)
{
    if (strcmp(name_text(&p->unit->names, name_of(p, function.span)), "generic") != 0)
        fault(p, RULE_SYNTAX, function.span, "expected 'generic' or a mask before '(', found %s",
              quoted(p, function.span));
    struct datum *datum = name_datum(p, name);
    datum->is_generic = true;
    datum->span = span_of(function, close);
    return datum;
}

struct datum *difference_datum(struct parser *p, struct lexeme left, struct lexeme right)
{
    struct datum *datum = name_datum(p, left);
    datum->kind = DATUM_DIFFERENCE;
    datum->other = name_of(p, right.span);
    datum->span.end = right.span.end;
    return datum;
}

struct datum *with_offset(struct parser *p, struct datum *datum, struct operand offset)
{
    datum->has_offset = true;
    datum->offset = (int64_t)integral(p, offset).bits;
    datum->span.end = offset.span.end;
    return datum;
}

struct datum *with_mask(struct parser *p, struct datum *datum, struct lexeme mask,
                        struct lexeme close)
{
    datum->has_mask = true;
    datum->mask = integer_literal(p, mask).bits;
    datum->span = span_of(mask, close);
    return datum;
}

struct operand section_integer(struct parser *p, struct lexeme literal)
{
    if (p->text[literal.span.begin] == 'W')
        fault(p, RULE_SYNTAX, literal.span, "a section cannot use WARP_SZ; write 32");
    return integer_literal(p, literal);
}

void write_datum(struct parser *p, const struct datum *datum)
{
    data_write(&p->data, datum);
}

void write_constant(struct parser *p, struct operand value)
{
    write_datum(p, constant_datum(p, value));
}

/* After a comma. Large initializers are runs of decimal numbers, which need no grammar. */
void write_plain_numbers(struct parser *p)
{
    if (p->insertion.count || p->options.grammar_only)
        return;
    struct datum datum = {.kind = DATUM_INTEGER};
    while (number_before_comma(p->text, p->current.end, &datum.span) &&
           read_decimal(p->text + datum.span.begin, &datum.bits) == p->text + datum.span.end) {
        write_datum(p, &datum);
        p->previous = datum.span;
        p->current = (struct span){datum.span.end, datum.span.end + 1};
    }
    scanner_seek(&p->scanner, p->current.end);
}

void write_name(struct parser *p, enum datum_kind kind, struct lexeme name)
{
    struct datum *datum = name_datum(p, name);
    datum->kind = kind;
    write_datum(p, datum);
}

void write_type(struct parser *p, struct lexeme type)
{
    write_datum(
        p, &(struct datum){.kind = DATUM_TYPE, .span = type.span, .type = (enum type)type.code});
}

void open_list(struct parser *p, struct lexeme brace)
{
    nest(p);
    write_datum(p, &(struct datum){.kind = DATUM_OPEN, .span = brace.span});
}

void close_list(struct parser *p, struct lexeme brace)
{
    p->nesting--;
    write_datum(p, &(struct datum){.kind = DATUM_CLOSE, .span = brace.span});
}
