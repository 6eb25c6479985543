#include "inline/hosts/python_values.h"

#include "inline/literal.h"
#include "inline/recognize.h"

enum { MAX_DEPTH = 16, MAX_FIELD_NAMES = 8 };

struct evaluator {
    struct python_names *names;
    const struct lexemes *lexemes;
    struct unit *unit;
    unsigned depth;
    bool is_in_field; /* of an f-string, where a number is text too */
};

void free_python_values(struct python_values *values)
{
    while (values->count)
        mapped_free(&values->all[--values->count].text);
}

/* The literals are kept beside a gap, as they tell whether the rest is PTX. */
static struct python_values from_literals(const struct evaluator *evaluator,
                                          struct lexeme_range range, bool is_whole)
{
    struct python_values values = {.all[0].text.bytes.job = evaluator->unit->job, .count = 1};
    struct mapped_text *text = &values.all->text;
    struct place place = {range.begin->span, PLACE_PASTED, 0};
    for (const struct lexeme *at = range.begin; at < range.end;
         at = step_over(evaluator->lexemes, at)) {
        /* A literal in the call itself is read once, and costs nothing. */
        if (evaluator->depth && !spend(evaluator->names->file, at->length)) {
            is_whole = false;
            break;
        }
        if (is_string(at))
            append_host_literal(text, &evaluator->unit->source, LANGUAGE_PYTHON, at);
    }
    if (!is_whole)
        mapped_puts(text, GAP, place);
    return values;
}

static struct python_values unknown(const struct evaluator *evaluator, const struct lexeme *at)
{
    return from_literals(evaluator, (struct lexeme_range){at, at}, false);
}

static struct python_values evaluate(struct evaluator evaluator, struct lexeme_range range);

/* Moves the texts of `more` to `values`, or gives false. */
static bool add_values(struct python_values *values, struct python_values more, uint32_t block)
{
    values->is_shared |= more.is_shared;
    values->is_mixed |= more.is_mixed;
    if (values->count + more.count > MAX_VALUES) {
        free_python_values(&more);
        free_python_values(values);
        return false;
    }
    for (uint32_t i = 0; i < more.count; i++)
        values->all[values->count++] = (struct python_text){more.all[i].text, block};
    return true;
}

static struct python_values from_name(struct evaluator evaluator, const struct lexeme *name,
                                      const struct lexeme *read)
{
    struct reaching reaching = find_reaching(evaluator.names, name, read);
    struct python_values values = {.is_shared = reaching.is_read_elsewhere};
    for (uint32_t i = 0; i < reaching.count; i++)
        if (!add_values(&values, evaluate(evaluator, reaching.all[i]->value),
                        reaching.all[i]->block + 1))
            break;
    return values.count ? values : unknown(&evaluator, read);
}

/* The names in the fields of an f-string, each with its values. */
struct fields {
    struct lexeme names[MAX_FIELD_NAMES];
    struct python_values values[MAX_FIELD_NAMES];
    uint32_t count;
};

/* The index in `fields` of what a byte of the text stands for, which is `count` for a new name.
 * NO_INDEX unless it is a field that holds a name alone. */
static uint32_t find_field(const struct evaluator *evaluator, const struct fields *fields,
                           const struct mapped_text *text, uint32_t at, struct lexeme *name)
{
    struct span span = text->places.items[at].span;
    const char *field = evaluator->unit->source.text + span.begin;
    if (text->bytes.text[at] != *GAP || *field != '{' || span.end - span.begin < 3)
        return NO_INDEX;
    *name = (struct lexeme){.text = field + 1, .length = span.end - span.begin - 2};
    for (uint32_t i = 0; i < name->length; i++)
        if (!is_ptx_name_byte(name->text[i]))
            return NO_INDEX;
    uint32_t index = 0;
    while (index < fields->count && !is_spelt_alike(&fields->names[index], name))
        index++;
    return index;
}

/* `combination` picks a value for each name, as the digits of a number. */
static struct mapped_text fill_fields(const struct evaluator *evaluator,
                                      const struct fields *fields, const struct mapped_text *text,
                                      uint32_t combination)
{
    struct mapped_text filled = {.bytes.job = evaluator->unit->job};
    for (uint32_t at = 0; at < text->places.count; at++) {
        struct lexeme name;
        uint32_t index = find_field(evaluator, fields, text, at, &name), rest = combination;
        const struct mapped_text *value = NULL;
        for (uint32_t i = 0; index < fields->count && i <= index; i++) {
            value = &fields->values[i].all[rest % fields->values[i].count].text;
            rest /= fields->values[i].count;
        }
        if (value && spend(evaluator->names->file, value->bytes.length))
            mapped_join(&filled, value);
        else
            mapped_append(&filled, text->bytes.text + at, 1, text->places.items[at]);
    }
    return filled;
}

static struct python_values from_strings(struct evaluator evaluator, struct lexeme_range range)
{
    struct python_values written = from_literals(&evaluator, range, range.begin < range.end);
    const struct mapped_text *text = &written.all->text;
    if (!has_gap(text) || ++evaluator.depth > MAX_DEPTH)
        return written;
    struct fields fields = {0};
    uint32_t combinations = 1;
    evaluator.is_in_field = true;
    for (uint32_t at = 0; at < text->places.count && fields.count < MAX_FIELD_NAMES; at++) {
        struct lexeme name;
        if (find_field(&evaluator, &fields, text, at, &name) != fields.count)
            continue;
        struct python_values values = from_name(evaluator, &name, range.begin);
        if (combinations * values.count > MAX_VALUES) {
            free_python_values(&values);
            break;
        }
        combinations *= values.count;
        fields.names[fields.count] = name;
        fields.values[fields.count++] = values;
    }
    struct python_values filled = {.is_shared = true, .is_mixed = combinations > 1};
    for (; filled.count < combinations; filled.count++)
        filled.all[filled.count].text = fill_fields(&evaluator, &fields, text, filled.count);
    while (fields.count)
        free_python_values(&fields.values[--fields.count]);
    free_python_values(&written);
    return filled;
}

static struct python_values from_number(const struct evaluator *evaluator,
                                        const struct lexeme *number)
{
    struct python_values values =
        from_literals(evaluator, (struct lexeme_range){number, number}, true);
    const char *decimal = decimal_of_literal(evaluator->unit, number);
    mapped_puts(&values.all->text, decimal ? decimal : GAP,
                (struct place){number->span, PLACE_PASTED, 0});
    return values;
}

static const struct lexeme *find_outside_brackets(const struct evaluator *evaluator,
                                                  struct lexeme_range range, const char *words,
                                                  char mark)
{
    for (const struct lexeme *at = range.begin; at < range.end;
         at = step_over(evaluator->lexemes, at))
        if (mark ? at->mark == mark : is_word(at, words))
            return at;
    return NULL;
}

/* Which texts of two terms go together is not known, so at most one term may have several. */
static struct python_values from_sum(struct evaluator evaluator, struct lexeme_range range)
{
    struct python_values sum =
        from_literals(&evaluator, (struct lexeme_range){range.end, range.end}, true);
    for (const struct lexeme *end; range.begin < range.end; range.begin = end + 1) {
        end = find_outside_brackets(&evaluator, range, NULL, '+');
        end = end ? end : range.end;
        struct python_values term = evaluate(evaluator, (struct lexeme_range){range.begin, end});
        if (term.count > 1 && sum.count > 1) {
            free_python_values(&term);
            term = unknown(&evaluator, range.begin);
        }
        for (; sum.count < term.count; sum.count++) {
            sum.all[sum.count].text = (struct mapped_text){.bytes.job = evaluator.unit->job};
            mapped_join(&sum.all[sum.count].text, &sum.all->text);
        }
        for (uint32_t i = 0; i < sum.count; i++)
            mapped_join(&sum.all[i].text, &term.all[i < term.count ? i : 0].text);
        sum.is_shared |= term.is_shared;
        sum.is_mixed |= term.is_mixed;
        free_python_values(&term);
    }
    return sum;
}

/* Without parentheses, and without the calls that leave PTX as it is. */
static struct lexeme_range unwrapped(const struct evaluator *evaluator, struct lexeme_range range)
{
    while (range.end - range.begin > 2) {
        const struct lexeme *opener = range.begin, *last = range.end - 1;
        opener += opener[1].mark == '.' && opener->kind == LEXEME_WORD ? 2 : 0;
        opener = is_word(opener, "dedent constexpr") ? opener + 1 : range.begin;
        if (opener->mark == '(' && closer_of(evaluator->lexemes, opener) == last)
            range = (struct lexeme_range){opener + 1, last};
        else if (last[-1].mark == '(' && is_word(last - 2, "strip") && last - 3 > range.begin)
            range.end = last - 3;
        else
            break;
    }
    return range;
}

static struct python_values evaluate(struct evaluator evaluator, struct lexeme_range range)
{
    range = unwrapped(&evaluator, range);
    const struct lexeme *at = range.begin;
    while (at < range.end && is_string(at))
        at++;
    if (at == range.end)
        return from_strings(evaluator, range);
    if (range.begin >= range.end || ++evaluator.depth > MAX_DEPTH ||
        !spend(evaluator.names->file, (size_t)(range.end - range.begin)))
        return unknown(&evaluator, range.begin);
    if (range.begin + 1 == range.end && at->kind == LEXEME_WORD)
        return from_name(evaluator, at, at);
    if (range.begin + 1 == range.end && evaluator.is_in_field)
        return from_number(&evaluator, at);
    const struct lexeme *test = find_outside_brackets(&evaluator, range, "if", 0);
    const struct lexeme *other = find_outside_brackets(&evaluator, range, "else", 0);
    if (test && other && test < other) {
        struct python_values values = evaluate(evaluator, (struct lexeme_range){range.begin, test});
        return add_values(&values, evaluate(evaluator, (struct lexeme_range){other + 1, range.end}),
                          0)
                   ? values
                   : unknown(&evaluator, test);
    }
    return find_outside_brackets(&evaluator, range, NULL, '+')
               ? from_sum(evaluator, range)
               : from_literals(&evaluator, range, false);
}

struct python_values evaluate_python(struct python_names *names, struct lexeme_range expression)
{
    return evaluate(
        (struct evaluator){.names = names, .lexemes = names->lexemes, .unit = names->file->unit},
        expression);
}
