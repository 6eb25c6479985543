#include "parse/build.h"

void begin_declaration(struct parser *p)
{
    p->declaration = ARENA_NEW(p->arena, struct declaration);
    p->declaration->span = p->current; /* read ahead: the declaration's first token */
    p->next_attribute = &p->declaration->attributes;
    p->variable = NULL;
}

void set_linkage(struct parser *p, struct lexeme linkage)
{
    p->declaration->linkage = (enum linkage)linkage.code;
    p->declaration->span.begin = linkage.span.begin;
}

void set_space(struct parser *p, struct lexeme space)
{
    if (p->declaration->space != SPACE_NONE)
        fault(p, RULE_SYNTAX, space.span, "a variable has one state space, and this one is in %s",
              space_name(p->declaration->space));
    else
        p->declaration->space = (enum space)space.code;
}

void set_bank(struct parser *p, struct lexeme bank)
{
    set_space(p, bank);
    struct span digits = {bank.span.begin + (uint32_t)strlen(".const["), bank.span.end - 1};
    p->declaration->has_bank = true;
    p->declaration->bank = small_integer(p, (struct lexeme){.span = digits});
}

/* The last of several counts, except that a bad one stays for the checker to find. */
void set_align(struct parser *p, struct lexeme align)
{
    struct declaration *declaration = p->declaration;
    uint32_t value = small_integer(p, align);
    if (!declaration->has_align || __builtin_popcountll(declaration->align) == 1)
        declaration->align = value;
    declaration->has_align = true;
}

void set_type(struct parser *p, struct lexeme vector_or_type, struct lexeme type)
{
    if (vector_or_type.span.begin != type.span.begin)
        p->declaration->vector = (uint8_t)vector_or_type.code;
    p->declaration->type = (enum type)type.code;
    p->declaration->type_span = span_of(vector_or_type, type);
}

void set_pointee(struct parser *p, struct lexeme first, struct lexeme last, int space, int opaque)
{
    if (space == SPACE_param || space == SPACE_tex ||
        (opaque != TYPE_NONE && type_class((enum type)opaque) != CLASS_OPAQUE))
        fault(p, RULE_SYNTAX, last.span,
              "expected .const, .global, .local or .shared after .ptr, found %s",
              quoted(p, last.span));
    struct pointee pointee = {.span = span_of(first, last),
                              .has_ptr = true,
                              .space = (enum space)space,
                              .opaque = (enum type)opaque};
    p->declaration->pointee = arena_copy(p->arena, &pointee, sizeof pointee);
}

void set_pointee_align(struct parser *p, struct lexeme keyword, struct lexeme align)
{
    struct pointee *pointee = p->declaration->pointee;
    if (!pointee) {
        pointee = p->declaration->pointee = ARENA_NEW(p->arena, struct pointee);
        pointee->span = keyword.span;
    }
    pointee->span.end = align.span.end;
    pointee->has_align = true;
    pointee->align = small_integer(p, align);
}

void set_hidden(struct parser *p, struct lexeme keyword)
{
    p->declaration->is_hidden = true;
    p->declaration->span.begin = keyword.span.begin;
}

struct attribute *plain_attribute(struct parser *p, enum attribute_kind kind, struct lexeme keyword)
{
    struct attribute attribute = {.kind = kind, .span = keyword.span};
    return arena_copy(p->arena, &attribute, sizeof attribute);
}

struct attribute *unified_attribute(struct parser *p, struct lexeme keyword, struct lexeme high,
                                    struct lexeme low, struct lexeme close)
{
    struct attribute attribute = {.kind = ATTRIBUTE_UNIFIED, .span = span_of(keyword, close)};
    attribute.uuid[0] = integer_literal(p, high).bits;
    attribute.uuid[1] = integer_literal(p, low).bits;
    return arena_copy(p->arena, &attribute, sizeof attribute);
}

struct attribute *in_source_order(struct attribute *reversed)
{
    struct attribute *list = NULL;
    while (reversed) {
        struct attribute *next = reversed->next;
        reversed->next = list;
        list = reversed;
        reversed = next;
    }
    return list;
}

void add_attributes(struct parser *p, struct attribute *attributes)
{
    *p->next_attribute = attributes;
    while (*p->next_attribute)
        p->next_attribute = &(*p->next_attribute)->next;
    unsigned count = 0;
    for (const struct attribute *at = p->declaration->attributes; at; at = at->next)
        if (++count > MAX_ATTRIBUTES)
            unit_refuse(p->unit, at->span.begin, "the number of attributes", MAX_ATTRIBUTES);
}

void add_variable(struct parser *p, struct lexeme name)
{
    struct variable *variable = ARENA_NEW(p->arena, struct variable);
    variable->span = name.span;
    variable->name = name.code == '_' ? (struct name){0, NO_INDEX} : name_of(p, name.span);
    *(p->variable ? &p->variable->next : &p->declaration->variables) = variable;
    p->variable = variable;
}

void set_range(struct parser *p, struct lexeme count)
{
    p->variable->is_range = true;
    p->variable->range = small_integer(p, count);
}

void set_dimensions(struct parser *p)
{
    if (!p->numbers.count)
        return;
    p->variable->dimension_count = p->numbers.count;
    p->variable->dimensions =
        arena_copy(p->arena, p->numbers.items, p->numbers.count * sizeof *p->numbers.items);
    p->numbers.count = 0;
}

void set_initializer(struct parser *p)
{
    p->variable->initializer = data_finish(&p->data, p->arena);
}
