#include "parse/build.h"

struct name name_of(struct parser *p, struct span span)
{
    return name_from_text(&p->unit->names, p->text + span.begin, span.end - span.begin);
}

struct operand name_operand(struct parser *p, struct lexeme name)
{
    return (struct operand){.kind = OPERAND_NAME, .span = name.span, .name = name_of(p, name.span)};
}

struct operand with_selector(struct parser *p, struct operand name, struct lexeme selector)
{
    name.selector = intern(&p->unit->names, p->text + selector.span.begin,
                           selector.span.end - selector.span.begin);
    name.span.end = selector.span.end;
    return name;
}

struct operand with_prefix(struct lexeme prefix, struct operand operand, uint8_t flags)
{
    operand.flags |= flags;
    operand.span.begin = prefix.span.begin;
    return operand;
}

struct operand with_suffix(struct operand operand, struct lexeme suffix, uint8_t flags)
{
    operand.flags |= flags;
    operand.span.end = suffix.span.end;
    return operand;
}

struct operand offset_operand(struct parser *p, struct operand name, struct operand offset)
{
    name.kind = OPERAND_OFFSET;
    name.offset = (int64_t)integral(p, offset).bits;
    name.span.end = offset.span.end;
    return name;
}

struct operand address_operand(struct lexeme open, struct operand place, struct lexeme close)
{
    return (struct operand){.kind = OPERAND_ADDRESS,
                            .flags = place.kind == OPERAND_OFFSET ? OPERAND_SUM : 0,
                            .span = span_of(open, close),
                            .name = place.name,
                            .offset = place.offset};
}

struct operand group_operand(struct parser *p, enum operand_kind kind, uint32_t mark,
                             struct span span)
{
    struct operand group = {.kind = kind, .span = span, .count = p->operands.count - mark};
    if (group.count)
        group.items = arena_copy(p->arena, &p->operands.items[mark], group.count * sizeof group);
    p->operands.count = mark;
    return group;
}

struct operand pair_operand(struct parser *p, enum operand_kind kind, struct operand first,
                            struct operand second)
{
    push_operand(p, first);
    push_operand(p, second);
    return group_operand(p, kind, p->operands.count - 2,
                         (struct span){first.span.begin, second.span.end});
}

struct operand tuple_operand(struct parser *p, struct operand first, uint32_t mark,
                             struct span span)
{
    push_operand(p, first);
    struct operand *items = &p->operands.items[mark];
    memmove(items + 1, items, (p->operands.count - mark - 1) * sizeof *items);
    items[0] = first;
    return group_operand(p, OPERAND_TUPLE, mark, span);
}

void push_operand(struct parser *p, struct operand operand)
{
    *VECTOR_PUSH(p->unit->job, p->operands) = operand;
}

void set_guard(struct parser *p, struct operand guard)
{
    p->instruction.guard = arena_copy(p->arena, &guard, sizeof guard);
}

void begin_mnemonic(struct parser *p, struct lexeme opcode)
{
    p->spelling.length = 0;
    p->instruction.mnemonic_span = (struct span){opcode.span.begin, opcode.span.begin};
    add_modifier(p, opcode);
}

void add_modifier(struct parser *p, struct lexeme modifier)
{
    struct span span = modifier.span;
    if (span.begin != p->instruction.mnemonic_span.end)
        buffer_putc(&p->spelling, ' ');
    buffer_append(&p->spelling, p->text + span.begin, span.end - span.begin);
    p->instruction.mnemonic_span.end = span.end;
}

void end_mnemonic(struct parser *p)
{
    p->instruction.mnemonic = intern(&p->unit->names, p->spelling.text, p->spelling.length);
}

void add_instruction(struct parser *p, uint32_t end)
{
    struct span span = {p->statement_begin, end};
    struct operand all = group_operand(p, OPERAND_LIST, 0, span);
    p->instruction.operands = all.items;
    p->instruction.operand_count = all.count;
    /* What a faulty constant folded to would only mislead the checker. */
    bool is_sound = !p->faulty || p->repaired;
    add_statement(p, is_sound ? STATEMENT_INSTRUCTION : STATEMENT_BROKEN, span)->instruction =
        p->instruction;
    p->instruction.guard = NULL;
}
