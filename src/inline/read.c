#include "inline/read.h"

#include <stdlib.h>

enum { MAX_MACRO_DEPTH = 8, MAX_DIGITS = 18, MAX_PASTED = 1000 };

struct reader {
    struct dictionary *dictionary;
    const struct cxx_file *file;
    const struct cxx_token *keyword, *at, *end;
    struct asm_statement *statement;
    VECTOR(struct asm_operand) operands;
    struct mapped_text scratch;
    uint32_t choice, choice_count; /* which definition this reading takes, and of how many */
};

struct definitions *look_up(struct dictionary *dictionary, const struct map *table,
                            const struct cxx_token *name)
{
    if (name->kind != CXX_WORD)
        return NULL;
    uint32_t atom = cxx_atom(dictionary->file, name);
    uint32_t place = map_get(&dictionary->parameters, atom) ? 0 : map_get(table, atom);
    return place ? &dictionary->entries.items[place - 1] : NULL;
}

void define(struct dictionary *dictionary, struct map *table, const struct cxx_token *name,
            struct cxx_range body)
{
    uint32_t *place = map_slot(table, cxx_atom(dictionary->file, name));
    if (!*place) {
        VECTOR_PUSH(table->job, dictionary->entries)->count = 0;
        *place = dictionary->entries.count;
    }
    struct definitions *definitions = &dictionary->entries.items[*place - 1];
    if (definitions->count < MAX_DEFINITIONS)
        definitions->bodies[definitions->count] = body;
    definitions->count++;
}

static const struct cxx_range *choose(struct reader *reader, const struct map *table,
                                      const struct cxx_token *name)
{
    const struct definitions *all = look_up(reader->dictionary, table, name);
    if (!all || !all->count || all->count > MAX_DEFINITIONS)
        return NULL;
    reader->choice_count = all->count > reader->choice_count ? all->count : reader->choice_count;
    return &all->bodies[reader->choice < all->count ? reader->choice : all->count - 1];
}

static bool paste(struct reader *reader, const struct cxx_range *body, struct mapped_text *out,
                  unsigned depth)
{
    if (!body || depth > MAX_MACRO_DEPTH)
        return false;
    size_t *work_left = &reader->dictionary->work_left;
    for (const struct cxx_token *token = body->begin; token < body->end; token++) {
        if (*work_left < cxx_length(token))
            return false;
        *work_left -= cxx_length(token);
        if (cxx_is_string(token)
                ? !mapped_append_literal(out, reader->file, token)
                : !paste(reader, choose(reader, &reader->dictionary->macros, token), out,
                         depth + 1))
            return false;
    }
    return true;
}

/* Adjacent literals, and macros that stand for literals. */
static bool read_string(struct reader *reader, struct mapped_text *out, struct span *span)
{
    const struct cxx_token *first = reader->at;
    for (; cxx_is_string(reader->at) || reader->at->kind == CXX_WORD; reader->at++) {
        const struct cxx_token *token = reader->at;
        uint32_t start = out->places.count;
        if (cxx_is_string(token)) {
            if (!mapped_append_literal(out, reader->file, token))
                return false;
            continue;
        }
        if (!paste(reader, choose(reader, &reader->dictionary->macros, token), out, 0))
            return false;
        while (start < out->places.count)
            out->places.items[start++] = (struct place){token->span, PLACE_PASTED, 0};
    }
    *span = (struct span){first->span.begin, reader->at[-1].span.end};
    return reader->at > first;
}

static struct mapped_text *fresh_scratch(struct reader *reader)
{
    reader->scratch.bytes.length = reader->scratch.places.count = 0;
    return &reader->scratch;
}

static const char *keep_scratch(struct reader *reader)
{
    struct buffer *bytes = &reader->scratch.bytes;
    return arena_string(&reader->file->unit->arena, buffer_string(bytes), bytes->length);
}

/* nvcc prints the bits of an unsigned value as signed, so one with its top bit set is left out. */
static const char *integer_text(struct reader *reader, const struct cxx_token *number)
{
    if (!number || number->kind != CXX_NUMBER || cxx_length(number) > MAX_DIGITS)
        return NULL;
    const char *text = cxx_text(reader->file, number);
    char *end;
    unsigned long long value = strtoull(text, &end, 0);
    if (end + strspn(end, "uUlL") != text + cxx_length(number) || value > INT32_MAX)
        return NULL;
    return arena_printf(&reader->file->unit->arena, "%llu", value);
}

static const char *pasted_text(struct reader *reader, const struct asm_operand *operand,
                               struct cxx_range expression)
{
    const struct cxx_token *last = expression.end - 1;
    if (operand->letter == 'n') {
        const struct definitions *macro =
            last == expression.begin
                ? look_up(reader->dictionary, &reader->dictionary->macros, last)
                : NULL;
        bool is_one = macro && macro->count == 1 && macro->bodies->begin + 1 == macro->bodies->end;
        return integer_text(reader, is_one ? macro->bodies->begin : operand->evidence.value);
    }
    if (operand->letter != 'C' || last < expression.begin)
        return NULL;
    const struct cxx_range *body = last == expression.begin || last[-1].mark == ':'
                                       ? choose(reader, &reader->dictionary->strings, last)
                                       : NULL;
    bool is_known = paste(reader, body ? body : &expression, fresh_scratch(reader), 0);
    return is_known && reader->scratch.bytes.length <= MAX_PASTED ? keep_scratch(reader) : NULL;
}

static bool read_operand(struct reader *reader, bool is_output)
{
    struct asm_operand operand = {.is_output = is_output};
    if (reader->at->mark == '[' && reader->at[1].kind == CXX_WORD && reader->at[2].mark == ']')
        reader->at += 3;
    if (!read_string(reader, fresh_scratch(reader), &operand.constraint_span) ||
        reader->at->mark != '(')
        return false;
    operand.constraint = keep_scratch(reader);
    if (*operand.constraint)
        operand.letter = operand.constraint[strlen(operand.constraint) - 1];
    struct cxx_range expression = {reader->at + 1, cxx_closer(reader->at, reader->end)};
    if (!expression.end || expression.begin == expression.end)
        return false;
    reader->at = expression.end + 1;
    operand.expression_span =
        (struct span){expression.begin->span.begin, expression.end[-1].span.end};
    if (!look_up(reader->dictionary, &reader->dictionary->macros, expression.begin))
        operand.evidence = find_evidence(reader->file, reader->keyword, expression);
    operand.pasted = pasted_text(reader, &operand, expression);
    *VECTOR_PUSH(reader->file->unit->job, reader->operands) = operand;
    reader->statement->output_count += is_output;
    return true;
}

static bool read_clobber(struct reader *reader)
{
    struct span span;
    if (!read_string(reader, fresh_scratch(reader), &span))
        return false;
    const char *name = buffer_string(&reader->scratch.bytes);
    reader->statement->has_clobbers = true;
    reader->statement->clobbers_memory |= !strcmp(name, "memory");
    if (!strcmp(name, "cc"))
        reader->statement->cc_clobber = span;
    return true;
}

static bool read_lists(struct reader *reader)
{
    enum { OUTPUTS = 1, INPUTS, CLOBBERS };
    uint32_t *list = &reader->statement->colon_count;
    while (reader->at < reader->end) {
        if (reader->at++->mark != ':' || ++*list > CLOBBERS)
            return false;
        for (bool has_more = reader->at < reader->end && reader->at->mark != ':'; has_more;) {
            if (*list == CLOBBERS ? !read_clobber(reader) : !read_operand(reader, *list == OUTPUTS))
                return false;
            has_more = reader->at->mark == ',';
            reader->at += has_more;
        }
    }
    return true;
}

static struct asm_statement *read_once(struct reader *reader, const struct asm_statement *start)
{
    struct unit *unit = reader->file->unit;
    struct asm_statement *statement = arena_copy(&unit->arena, start, sizeof *start);
    statement->template.bytes.job = unit->job;
    reader->statement = statement;
    reader->operands.count = 0;
    if (!read_string(reader, &statement->template, &statement->literal))
        return NULL;
    statement->literal = reader->at[-1].span;
    if (!read_lists(reader))
        return NULL;
    buffer_string(&statement->template.bytes);
    statement->operand_count = reader->operands.count;
    if (statement->operand_count)
        statement->operands = arena_copy(&unit->arena, reader->operands.items,
                                         reader->operands.count * sizeof *reader->operands.items);
    return statement;
}

struct asm_statement *read_statement(struct dictionary *dictionary,
                                     const struct asm_statement *start,
                                     const struct cxx_token *keyword, struct cxx_range inside)
{
    struct job *job = dictionary->file->unit->job;
    struct reader reader = {.dictionary = dictionary,
                            .file = dictionary->file,
                            .keyword = keyword,
                            .end = inside.end,
                            .scratch.bytes.job = job,
                            .choice_count = 1};
    struct asm_statement *first = NULL;
    for (struct asm_statement **link = &first; reader.choice < reader.choice_count;
         reader.choice++, link = &(*link)->alternative) {
        reader.at = inside.begin;
        *link = read_once(&reader, start);
        if (!*link) {
            first = NULL;
            break;
        }
    }
    job_free(job, reader.operands.items);
    job_free(job, reader.scratch.bytes.text);
    job_free(job, reader.scratch.places.items);
    return first;
}
