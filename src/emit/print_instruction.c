#include "emit/print.h"

#include <float.h>
#include <math.h>

struct ast_printer ast_printer_new(struct unit *unit, struct buffer *out)
{
    return (struct ast_printer){.unit = unit,
                                .out = out,
                                .declared = {.job = unit->job},
                                .debug_labels = {.job = unit->job}};
}

void print_binding(struct ast_printer *printer, uint32_t binding, struct name own)
{
    if (binding >= printer->aliases.count || !printer->aliases.items[binding].stem) {
        name_append(&printer->unit->names, own, printer->out);
        return;
    }
    const struct alias *alias = &printer->aliases.items[binding];
    buffer_append(printer->out, alias->stem, alias->length);
    if (alias->number != NO_INDEX)
        buffer_decimal(printer->out, alias->number);
    else if (printer->is_abstract)
        *VECTOR_PUSH(printer->unit->job, printer->mentions) = binding;
}

void print_signed(struct buffer *out, int64_t value)
{
    if (value < 0)
        buffer_putc(out, '-');
    buffer_decimal(out, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

static void print_hex_float(struct buffer *out, char letter, uint64_t bits, unsigned digits)
{
    char *at = buffer_reserve(out, digits + 2);
    out->length += digits + 2;
    at[0] = '0';
    at[1] = letter;
    for (; digits; bits >>= 4)
        at[1 + digits--] = "0123456789ABCDEF"[bits & 15];
}

/* Only where no rounding is involved: what ptxas makes of the rest is for ptxas to say. */
static bool narrows_exactly(uint64_t *bits)
{
    double wide;
    memcpy(&wide, bits, sizeof wide);
    if (!(fabs(wide) <= FLT_MAX) || (wide != 0 && fabs(wide) < FLT_MIN) || (float)wide != wide)
        return false;
    float narrow = (float)wide;
    uint32_t narrow_bits;
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    *bits = narrow_bits;
    return true;
}

/* In 32 bits 0xFFFFFFFF and -1 are one value. A number that does not fit is left as it is. */
static int64_t sign_extended(uint64_t bits, enum type type)
{
    unsigned width = type_bits(type);
    bool has_top_bit = width >= 8 && width < 64 && bits >> (width - 1) == 1;
    return (int64_t)(has_top_bit ? bits - (UINT64_C(1) << width) : bits);
}

void print_literal(struct ast_printer *printer, enum operand_kind kind, uint64_t bits,
                   enum type type)
{
    if (kind == OPERAND_F64 && type == TYPE_f32 && narrows_exactly(&bits))
        kind = OPERAND_F32;
    bool is_its_bits = type_bits(type) == (kind == OPERAND_F32 ? 32 : 64);
    if (kind == OPERAND_INTEGER || (printer->is_abstract && is_its_bits))
        print_signed(printer->out, sign_extended(bits, type));
    else if (kind == OPERAND_F32)
        print_hex_float(printer->out, 'f', bits, 8);
    else
        print_hex_float(printer->out, 'd', bits, 16);
}

static void print_selector(struct ast_printer *printer, uint32_t atom)
{
    static const char colours[] = "rgba", axes[] = "xyzw";
    const struct atom *selector = atom_at(&printer->unit->names, atom);
    const char *colour = selector->length == 2 ? strchr(colours, selector->text[1]) : NULL;
    buffer_append(printer->out, selector->text, selector->length);
    if (colour)
        printer->out->text[printer->out->length - 1] = axes[colour - colours];
}

/* ptxas has no "a-4". */
static void print_offset(struct buffer *out, int64_t offset)
{
    buffer_putc(out, '+');
    print_signed(out, offset);
}

static void print_operand(struct ast_printer *printer, const struct operand *operand,
                          const struct operand_spec *spec);

static void print_group(struct ast_printer *printer, const struct operand *group,
                        const struct operand_spec *spec, const char *brackets)
{
    buffer_putc(printer->out, brackets[0]);
    for (uint32_t i = 0; i < group->count; i++) {
        if (i)
            buffer_append(printer->out, ", ", 2);
        print_operand(printer, &group->items[i], spec->items ? &spec->items[i] : spec);
    }
    buffer_putc(printer->out, brackets[1]);
}

static void print_address(struct ast_printer *printer, const struct operand *address)
{
    buffer_putc(printer->out, '[');
    if (!address->name.stem) {
        print_signed(printer->out, address->offset);
    } else {
        print_binding(printer, address->binding, address->name);
        if (address->offset || (printer->keeps_zero_offsets && address->flags & OPERAND_SUM))
            print_offset(printer->out, address->offset);
    }
    buffer_putc(printer->out, ']');
}

static void print_element(struct ast_printer *printer, const struct operand *element)
{
    const struct operand *array = &element->items[0];
    struct operand index = element->items[1];
    if (index.kind == OPERAND_INTEGER)
        index.name = (struct name){0};
    else if (index.kind == OPERAND_NAME)
        index.offset = 0;
    else
        index.flags |= OPERAND_SUM;
    print_binding(printer, array->binding, array->name);
    print_address(printer, &index);
}

static void print_name(struct ast_printer *printer, const struct operand *operand)
{
    if (operand->flags & (OPERAND_NOT | OPERAND_NEGATED))
        buffer_putc(printer->out, operand->flags & OPERAND_NOT ? '!' : '-');
    print_binding(printer, operand->binding, operand->name);
    if (operand->selector)
        print_selector(printer, operand->selector);
}

/* Most instructions take "x+0" and not "x". */
static void print_sum(struct ast_printer *printer, const struct operand *sum,
                      const struct operand_spec *spec)
{
    print_binding(printer, sum->binding, sum->name);
    bool is_variable = printer->bindings[sum->binding].kind == SYMBOL_VARIABLE;
    if (sum->offset || printer->keeps_zero_offsets || !is_variable ||
        !has_trait(spec, TRAIT_symbol))
        print_offset(printer->out, sum->offset);
}

/* The type by which an immediate may be respelt. A count or a selector is not a bit pattern. */
static enum type literal_type(const struct operand *literal, const struct operand_spec *spec)
{
    bool is_pattern = spec->kind != SPEC_IMMEDIATE && !spec->range_count && !spec->step &&
                      !has_trait(spec, TRAIT_wider) && !has_trait(spec, TRAIT_any_width);
    return literal->kind != OPERAND_INTEGER || is_pattern ? literal->type : TYPE_NONE;
}

static void print_operand(struct ast_printer *printer, const struct operand *operand,
                          const struct operand_spec *spec)
{
    switch (operand->kind) {
    case OPERAND_NAME:
        print_name(printer, operand);
        return;
    case OPERAND_OFFSET:
        print_sum(printer, operand, spec);
        break;
    case OPERAND_ADDRESS:
        print_address(printer, operand);
        break;
    case OPERAND_SINK:
        buffer_putc(printer->out, '_');
        break;
    case OPERAND_VECTOR:
        print_group(printer, operand, spec, "{}");
        break;
    case OPERAND_PAIR:
        print_operand(printer, &operand->items[0], spec->items ? &spec->items[0] : spec);
        buffer_putc(printer->out, '|');
        print_operand(printer, &operand->items[1], spec->items ? &spec->items[1] : spec);
        break;
    case OPERAND_TUPLE:
        print_group(printer, operand, spec, "[]");
        break;
    case OPERAND_LIST:
        print_group(printer, operand, spec, "()");
        break;
    case OPERAND_ELEMENT:
        print_element(printer, operand);
        break;
    default:
        print_literal(printer, operand->kind, operand->bits, literal_type(operand, spec));
    }
    if (operand->flags & OPERAND_UNIFIED)
        buffer_puts(printer->out, ".unified");
}

void print_checked_instruction(struct ast_printer *printer, const struct instruction *instruction)
{
    struct buffer *out = printer->out;
    if (instruction->guard) {
        buffer_putc(out, '@');
        print_name(printer, instruction->guard);
        buffer_putc(out, ' ');
    }
    if (printer->is_abstract)
        print_abstract_mnemonic(printer, instruction);
    else
        buffer_puts(out, instruction->signature->mnemonic);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (i)
            buffer_putc(out, ',');
        buffer_putc(out, ' ');
        print_operand(printer, &instruction->operands[i], &instruction->signature->operands[i]);
    }
    buffer_putc(out, ';');
}
