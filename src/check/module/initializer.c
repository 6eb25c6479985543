/* An initializer against the shape and type of its variable. It reports the first fault only. */
#include "check/instruction/complaints.h"
#include "check/module/module.h"
#include "check/names/names.h"

struct walk {
    struct checker *checker;
    struct entry *entry;
    const struct variable *variable;
    enum type type;
    uint32_t depth, levels; /* braces open, and those that a value needs around it */
    struct data_reader reader;
};

static const char *name_of(const struct walk *walk)
{
    return spell(walk->checker, walk->variable->name);
}

static bool reject(const struct walk *walk, const struct datum *datum, const char *message,
                   const char *help)
{
    struct unit *unit = walk->checker->unit;
    struct diagnostic *diagnostic = report(unit, RULE_BAD_INITIALIZER, datum->span, "%s", message);
    if (help)
        add_help(unit, diagnostic, "%s", help);
    return false;
}

static struct diagnostic *report_kind(const struct walk *walk, const struct datum *datum,
                                      const char *found)
{
    return report(walk->checker->unit, RULE_BAD_INITIALIZER, datum->span,
                  "'%s' holds %s values, but this is %s", name_of(walk), type_name(walk->type),
                  found);
}

static bool reject_kind(const struct walk *walk, const struct datum *datum, const char *found,
                        const char *help)
{
    add_help(walk->checker->unit, report_kind(walk, datum, found), "%s", help);
    return false;
}

static bool reject_braces(const struct walk *walk, const struct datum *datum, const char *expected)
{
    struct checker *checker = walk->checker;
    report(checker->unit, RULE_BAD_INITIALIZER, datum->span, "expected %s here, because '%s' is %s",
           expected, name_of(walk),
           describe_type(checker, walk->entry->symbol.declaration, walk->variable));
    return false;
}

static bool check_mask(const struct walk *walk, const struct datum *datum)
{
    if (!require(walk->checker, 71, 0, datum->span, "mask()"))
        return false;
    for (unsigned shift = 0; shift < 64; shift += 8)
        if (datum->mask == UINT64_C(0xff) << shift)
            return true;
    return reject(walk, datum, "a mask selects one whole byte",
                  "write 0xff, 0xff00, 0xff0000 and so on");
}

static bool check_number(const struct walk *walk, const struct datum *datum)
{
    bool is_integer = datum->kind == DATUM_INTEGER;
    if (walk->type == TYPE_f16 || walk->type == TYPE_f16x2)
        return reject(walk, datum, "a half-precision variable cannot have an initial value",
                      "declare it .b16 or .b32, and give the bits as an integer");
    if (is_integer && type_class(walk->type) == CLASS_FLOAT) {
        struct operand literal = {
            .kind = OPERAND_INTEGER, .span = datum->span, .bits = datum->bits};
        advise_float(walk->checker->unit, report_kind(walk, datum, "an integer"), &literal,
                     walk->type, false);
        return false;
    }
    if (!is_integer && type_is_integer(walk->type))
        return reject_kind(walk, datum, "a floating-point number",
                           "write an integer, or declare a .bN type to store the bits");
    return true;
}

static bool check_function_address(const struct walk *walk, const struct datum *datum,
                                   struct entry *function)
{
    if (datum->is_generic)
        return reject(walk, datum, "a function has no generic address", "write its name alone");
    if (datum->has_offset)
        return reject(walk, datum, "nothing can be added to the address of a function", NULL);
    note_function_use(walk->checker, function);
    if (function->symbol.function->is_kernel)
        return require(walk->checker, 31, 35, datum->span, "a kernel as an initial value");
    return require(walk->checker, 21, 20, datum->span, "a function as an initial value");
}

/* Before 13.4 a name exists only after its whole declaration. */
static struct entry *find_addressee(const struct walk *walk, const struct datum *datum)
{
    struct entry *named = scope_find(&walk->checker->scopes, datum->name);
    if (!named && name_equal(datum->name, walk->entry->symbol.name))
        named = walk->entry;
    if (named && named->symbol.declaration == walk->entry->symbol.declaration && !named->shadowed)
        require_release(walk->checker, 134, datum->span,
                        "a name of the same declaration as an initial value");
    return named;
}

static bool check_addressee(const struct walk *walk, const struct datum *datum, struct entry *named)
{
    struct checker *checker = walk->checker;
    const struct symbol *symbol = &named->symbol;
    if (symbol->kind == SYMBOL_UNKNOWN)
        return false;
    if (symbol->kind == SYMBOL_FUNCTION)
        return check_function_address(walk, datum, named);
    if (symbol->space != SPACE_global && symbol->space != SPACE_const) {
        struct diagnostic *diagnostic =
            report(checker->unit, RULE_BAD_INITIALIZER, datum->span,
                   "'%s' is %s, but an initial value can only be the address of a function or of a "
                   ".global or .const variable",
                   spell(checker, datum->name), describe_symbol(symbol));
        note_declaration(checker, diagnostic, symbol);
        return false;
    }
    if (datum->is_generic)
        return require(checker, 31, 0, datum->span, "generic()");
    return require(checker, 21, 0, datum->span, "an address as an initial value");
}

static bool check_address(const struct walk *walk, const struct datum *datum, bool is_first)
{
    struct entry *named = find_addressee(walk, datum);
    if (!named && special_register_find(&walk->checker->unit->names, datum->name))
        return reject(walk, datum, "a special register cannot be an initial value", NULL);
    if (!named) {
        report_undeclared(walk->checker, datum->name, datum->span);
        return false;
    }
    if (!check_addressee(walk, datum, named))
        return false;
    if (is_first)
        walk->entry->first_callee = named->symbol.function;
    if (walk->type == TYPE_u32 || walk->type == TYPE_u64 ||
        (walk->type == TYPE_u8 && datum->has_mask))
        return true;
    return reject_kind(
        walk, datum, "an address",
        "an address goes in a .u64 or a .u32, or byte by byte, as in 0xff(name), in a .u8");
}

static bool is_opaque(const struct walk *walk)
{
    return type_class(walk->type) == CLASS_OPAQUE;
}

static uint64_t *innermost_count(const struct walk *walk)
{
    return &walk->checker->element_counts.items[walk->depth];
}

static bool count_element(const struct walk *walk, const struct datum *datum)
{
    uint64_t count = ++*innermost_count(walk);
    if (!walk->depth || walk->depth > walk->variable->dimension_count)
        return true;
    uint64_t room = walk->variable->dimensions[walk->depth - 1];
    if (!room || count <= room)
        return true;
    report(walk->checker->unit, RULE_BAD_INITIALIZER, datum->span,
           "too many elements: '%s' has room for %llu here", name_of(walk),
           (unsigned long long)room);
    return false;
}

static bool check_value(const struct walk *walk, const struct datum *datum)
{
    if (walk->depth < walk->levels)
        return reject_braces(walk, datum, "a list in braces");
    if (is_opaque(walk))
        return reject(walk, datum, "expected a named field", "write it as in {width = 64}");
    if (!count_element(walk, datum) || (datum->has_mask && !check_mask(walk, datum)))
        return false;
    if (datum->kind == DATUM_NAME)
        return check_address(walk, datum, *innermost_count(walk) == 1);
    return check_number(walk, datum);
}

/* ptxas looks at a named field only where it expects one; elsewhere it just takes up a place. */
static bool check_field(struct walk *walk, const struct datum *field)
{
    struct datum value;
    if (!data_read(&walk->reader, &value) || !count_element(walk, field))
        return false;
    if (!is_opaque(walk) || walk->depth < walk->levels)
        return true;
    return check_opaque_field(walk->checker, walk->type, field, &value, *innermost_count(walk));
}

static bool open_list(struct walk *walk, const struct datum *datum)
{
    if (walk->depth == walk->levels)
        return reject_braces(walk, datum, is_opaque(walk) ? "a named field" : "a single value");
    if (!count_element(walk, datum))
        return false;
    walk->depth++;
    *innermost_count(walk) = 0;
    return true;
}

static bool close_list(struct walk *walk, const struct datum *datum)
{
    uint64_t count = *innermost_count(walk);
    unsigned vector = walk->entry->symbol.vector;
    if (vector && walk->depth == walk->levels && count != vector) {
        report(walk->checker->unit, RULE_BAD_INITIALIZER, datum->span,
               "a .v%u vector needs %u values, but this list has %llu", vector, vector,
               (unsigned long long)count);
        return false;
    }
    if (--walk->depth || !is_unsized(walk->variable))
        return true;
    walk->entry->length = count;
    return count || reject(walk, datum, "an array without a size needs at least one element", NULL);
}

static bool check_datum(struct walk *walk, const struct datum *datum)
{
    switch (datum->kind) {
    case DATUM_OPEN:
        return open_list(walk, datum);
    case DATUM_CLOSE:
        return close_list(walk, datum);
    case DATUM_FIELD:
        return check_field(walk, datum);
    default:
        return check_value(walk, datum);
    }
}

static bool may_be_initialized(struct checker *checker, const struct entry *entry)
{
    const struct symbol *symbol = &entry->symbol;
    bool has_contents = symbol->space == SPACE_global || symbol->space == SPACE_const;
    if (has_contents && entry->is_defined)
        return true;
    struct diagnostic *diagnostic =
        report(checker->unit, RULE_BAD_INITIALIZER, symbol->span,
               "'%s' is %s, which cannot have an initial value", spell(checker, symbol->name),
               has_contents ? "an .extern variable" : describe_symbol(symbol));
    add_help(checker->unit, diagnostic, "%s",
             has_contents
                 ? "give the value where it is defined"
                 : "only .global and .const variables can; set this one with an instruction");
    return false;
}

void check_initializer(struct checker *checker, struct entry *entry)
{
    if (!may_be_initialized(checker, entry))
        return;
    const struct variable *variable = entry->symbol.variable;
    struct walk walk = {checker, entry, variable, entry->symbol.type,
                        .reader = {.rest = variable->initializer}};
    walk.levels = variable->dimension_count + (entry->symbol.vector || is_opaque(&walk));
    VECTOR_RESERVE(checker->unit->job, checker->element_counts, (size_t)walk.levels + 1);
    *innermost_count(&walk) = 0;
    struct datum datum;
    while (data_read(&walk.reader, &datum))
        if (!check_datum(&walk, &datum))
            return;
}
