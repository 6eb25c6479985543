#include "emit/print.h"

static const char *const linkages[] = {"", ".extern ", ".visible ", ".weak ", ".common "};

static void print_attributes(struct buffer *out, const struct attribute *first)
{
    for (const struct attribute *attribute = first; attribute; attribute = attribute->next) {
        buffer_puts(out, attribute == first ? " .attribute(" : ", ");
        if (attribute->kind == ATTRIBUTE_MANAGED)
            buffer_puts(out, ".managed");
        else if (attribute->kind == ATTRIBUTE_STUB)
            buffer_puts(out, ".unified_func_stub");
        else
            buffer_printf(out, ".unified(0x%llX, 0x%llX)", (unsigned long long)attribute->uuid[0],
                          (unsigned long long)attribute->uuid[1]);
    }
    buffer_puts(out, first ? ")" : "");
}

static void print_labelled(struct buffer *out, const char *before, uint64_t number,
                           const char *after)
{
    buffer_puts(out, before);
    buffer_decimal(out, number);
    buffer_puts(out, after);
}

static void print_pointee(const struct ast_printer *printer, const struct pointee *pointee)
{
    struct buffer *out = printer->out;
    bool promises_nothing =
        !pointee->space && !pointee->opaque && pointee->has_align && pointee->align == 1;
    if (printer->is_abstract && promises_nothing)
        return;
    buffer_puts(out, pointee->has_ptr ? " .ptr" : "");
    if (pointee->space || pointee->opaque)
        buffer_printf(out, " %s",
                      pointee->space ? space_name(pointee->space) : type_name(pointee->opaque));
    if (pointee->has_align)
        print_labelled(out, " .align ", pointee->align, "");
}

/* Bytes read best as 0 to 255, whichever way they were written. */
static void print_number(struct ast_printer *printer, const struct datum *datum, enum type type)
{
    int64_t value = (int64_t)datum->bits;
    if (datum->kind != DATUM_INTEGER)
        print_literal(printer, datum->kind == DATUM_F32 ? OPERAND_F32 : OPERAND_F64, datum->bits,
                      type);
    else if (datum->has_mask || (datum->is_unsigned && type_class(type) == CLASS_OPAQUE))
        buffer_decimal(printer->out, datum->bits);
    else if (type_bits(type) == 8)
        print_signed(printer->out, value < 0 && value >= INT8_MIN ? value + UINT8_MAX + 1 : value);
    else
        print_literal(printer, OPERAND_INTEGER, datum->bits, type);
}

static void print_value(struct ast_printer *printer, const struct datum *datum, enum type type)
{
    struct buffer *out = printer->out;
    if (datum->has_mask)
        buffer_printf(out, "0x%llX(", (unsigned long long)datum->mask);
    if (datum->kind != DATUM_NAME) {
        print_number(printer, datum, type);
    } else {
        buffer_puts(out, datum->is_generic ? "generic(" : "");
        name_append(&printer->unit->names, datum->name, out);
        buffer_puts(out, datum->is_generic ? ")" : "");
        if (datum->offset) {
            buffer_putc(out, '+');
            print_signed(out, datum->offset);
        }
    }
    if (datum->has_mask)
        buffer_putc(out, ')');
}

static void print_initializer(struct ast_printer *printer, struct data data, enum type type)
{
    struct buffer *out = printer->out;
    struct data_reader reader = {.rest = data};
    bool needs_comma = false;
    unsigned on_line = 0;
    for (struct datum datum; data_read(&reader, &datum);) {
        if (needs_comma && datum.kind != DATUM_CLOSE) {
            buffer_puts(out, on_line < VALUES_PER_LINE ? ", " : ",\n    ");
            on_line %= VALUES_PER_LINE;
        }
        needs_comma = datum.kind != DATUM_OPEN && datum.kind != DATUM_FIELD;
        if (datum.kind == DATUM_OPEN || datum.kind == DATUM_CLOSE) {
            buffer_putc(out, datum.kind == DATUM_OPEN ? '{' : '}');
        } else if (datum.kind == DATUM_FIELD) {
            name_append(&printer->unit->names, datum.name, out);
            buffer_puts(out, " = ");
        } else {
            print_value(printer, &datum, type);
            on_line++;
        }
    }
}

static void print_specifiers(struct ast_printer *printer, const struct declaration *declaration)
{
    struct buffer *out = printer->out;
    enum type type = declaration->type, untyped = type_of_class(CLASS_BITS, type_bits(type));
    /* A narrow parameter's sign says how it is extended. */
    bool is_plain = type_class(type) != CLASS_OPAQUE && untyped &&
                    (declaration->space != SPACE_param || type_bits(type) >= 32 ||
                     type_class(type) != CLASS_SIGNED);
    buffer_puts(out, linkages[declaration->linkage]);
    buffer_puts(out, declaration->is_hidden ? ".hidden " : "");
    buffer_puts(out, space_name(declaration->space));
    if (declaration->has_bank)
        print_labelled(out, "[", declaration->bank, "]");
    print_attributes(out, declaration->attributes);
    if (declaration->has_align)
        print_labelled(out, " .align ", declaration->align, "");
    if (declaration->vector)
        print_labelled(out, " .v", declaration->vector, "");
    buffer_putc(out, ' ');
    buffer_puts(out, type_name(printer->is_abstract && is_plain ? untyped : type));
    if (declaration->pointee)
        print_pointee(printer, declaration->pointee);
}

void print_variable(struct ast_printer *printer, const struct declaration *declaration,
                    const struct variable *variable)
{
    struct buffer *out = printer->out;
    print_specifiers(printer, declaration);
    buffer_putc(out, ' ');
    if (variable->name.stem)
        print_binding(printer, map_get(&printer->declared, address_key(variable)), variable->name);
    else
        buffer_putc(out, '_');
    if (variable->is_range)
        print_labelled(out, "<", variable->range, ">");
    for (uint32_t i = 0; i < variable->dimension_count; i++) {
        if (i || variable->dimensions[i])
            print_labelled(out, "[", variable->dimensions[i], "]");
        else
            buffer_puts(out, "[]");
    }
    if (variable->initializer.size) {
        buffer_puts(out, " = ");
        print_initializer(printer, variable->initializer, declaration->type);
    }
}

void print_parameters(struct ast_printer *printer, const struct declaration *first,
                      bool one_to_a_line)
{
    buffer_puts(printer->out, one_to_a_line ? "(\n    " : "(");
    for (const struct declaration *parameter = first; parameter; parameter = parameter->next) {
        if (parameter != first)
            buffer_puts(printer->out, one_to_a_line ? ",\n    " : ", ");
        print_variable(printer, parameter, parameter->variables);
    }
    buffer_puts(printer->out, one_to_a_line ? "\n)" : ")");
}

void print_function_name(struct ast_printer *printer, const struct function *function)
{
    struct buffer *out = printer->out;
    buffer_puts(out, linkages[function->linkage]);
    buffer_puts(out, function->is_kernel ? ".entry" : ".func");
    print_attributes(out, function->attributes);
    buffer_putc(out, ' ');
    if (function->prototype.results) {
        print_parameters(printer, function->prototype.results, false);
        buffer_putc(out, ' ');
    }
    name_append(&printer->unit->names, function->name, out);
}
