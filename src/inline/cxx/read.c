#include "inline/cxx/read.h"

#include "inline/constraints.h"
#include "inline/literal.h"

enum { MAX_PASTED = 1000 };

struct reader {
    struct dictionary *dictionary;
    struct unit *unit;
    const struct neighbourhood *around;
    const struct lexeme *at, *end;
    struct asm_statement *statement;
    VECTOR(struct asm_operand) operands;
    VECTOR(struct clobber) clobbers;
    struct map outputs; /* from the atom of an expression to its operand, from 1 */
    struct mapped_text scratch;
    struct choice choice;
    enum skip_reason reason;
    bool has_address, converts_address; /* in the template */
};

static bool give_up(struct reader *reader, enum skip_reason reason)
{
    reader->reason = reader->reason ? reader->reason : reason;
    return false;
}

/* Adjacent literals. What is left of a macro among them becomes a gap. */
static bool read_string(struct reader *reader, struct mapped_text *out, struct span *span)
{
    const struct lexeme *first = reader->at;
    for (;; reader->at++) {
        const struct lexeme *at = reader->at;
        if (is_string(at)) {
            append_host_literal(out, &reader->unit->source, LANGUAGE_CUDA, at);
            continue;
        }
        if (at->kind != LEXEME_WORD && at->kind != LEXEME_UNKNOWN && !is_mark(at, "#" GAP))
            break;
        mapped_puts(out, GAP, (struct place){at->span, PLACE_PASTED, 0});
        give_up(reader, at->mark == *GAP ? SKIP_COMPUTED
                        : at->kind == LEXEME_WORD || !reader->dictionary->parameters.count
                            ? SKIP_MACRO
                            : SKIP_PARAMETER);
        const struct lexeme *closer = at[1].mark == '(' && out == &reader->statement->template
                                          ? find_closer(at + 1, reader->end)
                                          : NULL;
        reader->at = closer ? closer : at;
    }
    if (reader->at == first)
        return give_up(reader, SKIP_SYNTAX);
    if (has_gap(out))
        give_up(reader, SKIP_COMPUTED);
    *span = range_span((struct lexeme_range){first, reader->at});
    return true;
}

static struct mapped_text *fresh_scratch(struct reader *reader)
{
    reader->scratch.bytes.length = reader->scratch.places.count = 0;
    return &reader->scratch;
}

static const char *keep_scratch(struct reader *reader)
{
    struct buffer *bytes = &reader->scratch.bytes;
    return arena_string(&reader->unit->arena, buffer_string(bytes), bytes->length);
}

static const char *text_of_array(struct reader *reader, struct lexeme_range expression)
{
    struct dictionary *dictionary = reader->dictionary;
    const struct lexeme *last = expression.end - 1;
    const struct definition *array =
        last == expression.begin || last[-1].mark == ':'
            ? choose_definition(look_up(dictionary, &dictionary->strings, last), &reader->choice)
            : NULL;
    struct lexeme_range strings = array ? array->body : expression;
    struct mapped_text *text = fresh_scratch(reader);
    size_t length = 0;
    for (const struct lexeme *at = strings.begin; at < strings.end; at++) {
        length += at->length;
        if (!is_string(at) || length > MAX_PASTED)
            return NULL;
        append_host_literal(text, &reader->unit->source, LANGUAGE_CUDA, at);
    }
    return has_gap(text) ? NULL : keep_scratch(reader);
}

/* An expression that calls or counts may name another place each time, and some names say that the
 * value is not wanted. */
static uint32_t find_twin(struct reader *reader, struct lexeme_range expression)
{
    static const char *const sinks[] = {"dummy", "unused", "ignore", "discard", "junk", "sink"};
    struct buffer *text = &fresh_scratch(reader)->bytes;
    for (const struct lexeme *at = expression.begin; at < expression.end; at++) {
        if ((at->mark == '(' && at > expression.begin && at[-1].kind == LEXEME_WORD) ||
            (is_mark(at, "+-") && at[1].mark == at->mark) || is_word(at, "_"))
            return 0;
        buffer_append(text, at->text, at->length);
    }
    for (size_t i = 0; i < COUNT_OF(sinks); i++)
        if (strstr(buffer_string(text), sinks[i]))
            return 0;
    uint32_t *first =
        map_slot(&reader->outputs, intern(&reader->unit->names, text->text, text->length));
    uint32_t twin = *first;
    *first = twin ? twin : reader->operands.count + 1;
    return twin;
}

static bool read_operand(struct reader *reader, bool is_output)
{
    struct unit *unit = reader->unit;
    struct asm_operand operand = {.is_output = is_output};
    if (reader->at->mark == '[' && reader->at[2].mark == ']') {
        operand.label = arena_string(&unit->arena, reader->at[1].text, reader->at[1].length);
        reader->at += 3;
    }
    if (reader->at >= reader->end ||
        !read_string(reader, fresh_scratch(reader), &operand.constraint_span))
        return give_up(reader, SKIP_SYNTAX);
    operand.constraint = keep_scratch(reader);
    struct lexeme_range expression = {
        reader->at + 1, reader->at->mark == '(' ? find_closer(reader->at, reader->end) : NULL};
    if (!expression.end || expression.begin == expression.end)
        return give_up(reader, SKIP_SYNTAX);
    reader->at = expression.end + 1;
    interpret_constraint(FORM_CXX, &operand);
    operand.expression_span = range_span(expression);
    operand.evidence = find_evidence(reader->around, expression, !is_output && reader->has_address);
    if (operand.letter == 'n')
        operand.pasted = decimal_of_literal(unit, operand.evidence.value);
    else if (operand.letter == 'C')
        operand.pasted = text_of_array(reader, expression);
    operand.evidence.value = NULL;
    if (is_output && operand.evidence.type.class == CXX_POINTER && reader->converts_address)
        reader->dictionary->file->has_offsets_in_pointers = true;
    operand.twin = is_output ? find_twin(reader, expression) : 0;
    *VECTOR_PUSH(unit->job, reader->operands) = operand;
    return true;
}

static bool read_clobber(struct reader *reader)
{
    struct clobber clobber;
    if (!read_string(reader, fresh_scratch(reader), &clobber.span))
        return false;
    clobber.name = keep_scratch(reader);
    *VECTOR_PUSH(reader->unit->job, reader->clobbers) = clobber;
    if (!strcmp(clobber.name, "memory"))
        reader->statement->may_read_memory = reader->statement->may_write_memory = true;
    return true;
}

/* nvcc does not need the commas between operands. */
static void read_lists(struct reader *reader)
{
    enum { OUTPUTS = 1, INPUTS, CLOBBERS };
    uint32_t *list = &reader->statement->colon_count;
    for (bool is_sound = true; is_sound && reader->at < reader->end;) {
        if (reader->at->mark == ':' && *list < CLOBBERS) {
            reader->at++;
            ++*list;
            continue;
        }
        is_sound = !*list              ? give_up(reader, SKIP_SYNTAX)
                   : *list == CLOBBERS ? read_clobber(reader)
                                       : read_operand(reader, *list == OUTPUTS);
        reader->at += reader->at->mark == ',';
    }
}

static struct asm_statement *read_once(struct reader *reader, const struct asm_statement *start,
                                       struct lexeme_range inside)
{
    struct arena *arena = &reader->unit->arena;
    struct asm_statement *statement = new_asm_statement(reader->dictionary->file, start);
    reader->statement = statement;
    reader->at = inside.begin;
    reader->end = inside.end;
    reader->operands.count = reader->clobbers.count = 0;
    map_clear(&reader->outputs);
    if (!read_string(reader, &statement->template, &statement->literal))
        return statement;
    statement->literal = reader->at[-1].span;
    reader->has_address = strchr(buffer_string(&statement->template.bytes), '[');
    reader->converts_address = strstr(statement->template.bytes.text, "cvta.to.shared");
    enum skip_reason of_template = reader->reason;
    read_lists(reader);
    if (!of_template && (reader->reason == SKIP_MACRO || reader->reason == SKIP_PARAMETER)) {
        /* The template can still be checked, but for what the lists say. */
        reader->reason = SKIP_NONE;
        statement->has_unknown_operands = statement->is_volatile = statement->shares_text = true;
        statement->may_read_memory = statement->may_write_memory = true;
        return statement;
    }
    set_asm_operands(reader->unit, statement, reader->operands.items, reader->operands.count);
    statement->clobber_count = reader->clobbers.count;
    if (statement->clobber_count)
        statement->clobbers = arena_copy(arena, reader->clobbers.items,
                                         reader->clobbers.count * sizeof *reader->clobbers.items);
    return statement;
}

struct asm_statement *read_statement(struct dictionary *dictionary,
                                     const struct asm_statement *start,
                                     const struct neighbourhood *around, struct lexeme_range inside,
                                     enum skip_reason *reason)
{
    struct unit *unit = dictionary->file->unit;
    struct reader reader = {.dictionary = dictionary,
                            .unit = unit,
                            .around = around,
                            .outputs.job = unit->job,
                            .scratch.bytes.job = unit->job,
                            .choice.count = 1};
    struct lexemes expanded = {0};
    struct asm_statement *first = NULL;
    for (struct asm_statement **link = &first; reader.choice.taken < reader.choice.count;
         reader.choice.taken++, link = &(*link)->alternative) {
        if (!expand_macros(dictionary, inside, &reader.choice, &expanded)) {
            give_up(&reader, SKIP_TOO_MANY);
            *link = new_asm_statement(dictionary->file, start);
            mapped_puts(&(*link)->template, GAP, (struct place){start->keyword, PLACE_PASTED, 0});
            break;
        }
        *link = read_once(&reader, start, all_lexemes(&expanded));
    }
    for (struct asm_statement *each = first; each; each = each->alternative)
        each->shares_text |= first->alternative != NULL;
    job_free(unit->job, expanded.all.items);
    job_free(unit->job, reader.operands.items);
    job_free(unit->job, reader.clobbers.items);
    job_free(unit->job, reader.outputs.entries);
    mapped_free(&reader.scratch);
    *reason = reader.reason;
    return first;
}
