#include "inline/cxx/macros.h"

enum { MAX_DEPTH = 64, MAX_PARAMETERS = 300 };

struct run {
    struct dictionary *dictionary;
    struct unit *unit;
    struct choice *choice;
    unsigned depth;
    bool has_failed;
};

/* One use of a macro. */
struct call {
    struct lexeme name;
    const struct definition *definition;
    bool holds_asm;
    struct lexeme_range inside; /* the parentheses */
};

struct definitions *look_up(struct dictionary *dictionary, const struct map *table,
                            const struct lexeme *name)
{
    if (name->kind != LEXEME_WORD || !table->count)
        return NULL;
    uint32_t atom = lexeme_atom(dictionary->file->unit, name);
    uint32_t place = map_get(&dictionary->parameters, atom) ? 0 : map_get(table, atom);
    return place ? &dictionary->entries.items[place - 1] : NULL;
}

struct definitions *define(struct dictionary *dictionary, struct map *table,
                           const struct lexeme *name, struct definition definition)
{
    uint32_t *place = map_slot(table, lexeme_atom(dictionary->file->unit, name));
    if (!*place) {
        *VECTOR_PUSH(table->job, dictionary->entries) = (struct definitions){0};
        *place = dictionary->entries.count;
    }
    struct definitions *definitions = &dictionary->entries.items[*place - 1];
    if (definitions->count < MAX_DEFINITIONS)
        definitions->all[definitions->count] = definition;
    definitions->count++;
    return definitions;
}

const struct definition *choose_definition(const struct definitions *definitions,
                                           struct choice *choice)
{
    uint32_t count = definitions ? definitions->count : 0;
    if (!count || count > MAX_DEFINITIONS ||
        (count > 1 && choice->is_for_asm_only && !definitions->holds_asm))
        return NULL;
    choice->count = count > choice->count ? count : choice->count;
    return &definitions->all[choice->taken < count ? choice->taken : count - 1];
}

static struct lexeme *push(struct lexemes *out, struct lexeme lexeme)
{
    struct lexeme *added = VECTOR_PUSH(out->unit->job, out->all);
    *added = lexeme;
    return added;
}

static bool charge(struct run *run, size_t work)
{
    run->has_failed |= !spend(run->dictionary->file, work);
    return !run->has_failed;
}

static struct lexeme_range items_of(const struct lexemes *list)
{
    return list->all.count
               ? (struct lexeme_range){list->all.items, list->all.items + list->all.count}
               : (struct lexeme_range){0};
}

/* Only parentheses protect a comma. Gives the lexeme that ends the argument. */
static const struct lexeme *end_of_argument(struct run *run, const struct lexeme *at,
                                            const struct lexeme *end, bool takes_commas)
{
    for (uint32_t depth = 0; at < end && charge(run, 1); at++) {
        if (!depth && (at->mark == ')' || (at->mark == ',' && !takes_commas)))
            break;
        depth += (uint32_t)((at->mark == '(') - (at->mark == ')'));
    }
    return at;
}

/* False if the word is no parameter. */
static bool find_argument(struct run *run, const struct call *call, const struct lexeme *word,
                          struct lexeme_range *argument)
{
    struct lexeme_range parameters = call->definition->parameters;
    const struct lexeme *own = parameters.begin;
    if (!own || word->kind != LEXEME_WORD)
        return false;
    uint32_t commas = 0;
    for (; own != parameters.end && !is_spelt_alike(own, word); own++) {
        if (own->mark == '.' && is_word(word, "__VA_ARGS__"))
            break;
        commas += own->mark == ',';
    }
    if (own == parameters.end || !charge(run, commas))
        return false;
    const struct lexeme *at = call->inside.begin, *end = call->inside.end;
    while (commas-- && at < end)
        at = end_of_argument(run, at, end, false) + 1;
    at = at < end ? at : end;
    *argument = (struct lexeme_range){
        at, end_of_argument(run, at, end, own->mark == '.' || own[1].mark == '.')};
    return true;
}

static enum place_kind origin_as_argument(const struct call *call, const struct lexeme *lexeme)
{
    return lexeme->origin != PLACE_WRITTEN ? lexeme->origin
           : call->holds_asm               ? PLACE_ARGUMENT
                                           : PLACE_PASTED;
}

static struct lexeme spell(struct run *run, const struct call *call, struct lexeme_range argument)
{
    struct lexeme spelt = {.span = call->name.span, .kind = LEXEME_SPELT, .origin = PLACE_PASTED};
    struct buffer text = {.job = run->unit->job};
    for (const struct lexeme *at = argument.begin; at < argument.end && charge(run, at->length);
         at++) {
        if (at > argument.begin && at->follows_space)
            buffer_putc(&text, ' ');
        buffer_append(&text, at->text, at->length);
        if (at->kind == LEXEME_UNKNOWN || at->may_be_macro)
            spelt.kind = LEXEME_UNKNOWN;
    }
    if (argument.begin < argument.end) {
        spelt.span = range_span(argument);
        spelt.origin = origin_as_argument(call, argument.begin);
    }
    spelt.length = (uint32_t)text.length;
    spelt.text = arena_string(&run->unit->arena, buffer_string(&text), text.length);
    job_free(run->unit->job, text.text);
    return spelt;
}

/* Joins the lexeme at `right` to the one before it. */
static void paste(struct run *run, struct lexemes *out, uint32_t right)
{
    struct lexeme *left = &out->all.items[right - 1], *next = left + 1;
    if (!charge(run, left->length + next->length))
        return;
    bool is_plain = (left->kind == LEXEME_WORD || left->kind == LEXEME_NUMBER) &&
                    (next->kind == LEXEME_WORD || next->kind == LEXEME_NUMBER) &&
                    !left->may_be_macro && !next->may_be_macro;
    left->text = arena_printf(&run->unit->arena, "%.*s%.*s", (int)left->length, left->text,
                              (int)next->length, next->text);
    left->length += next->length;
    left->kind = is_plain ? left->kind : LEXEME_UNKNOWN;
    left->mark = 0;
    memmove(next, next + 1, (--out->all.count - right) * sizeof *next);
}

static void expand(struct run *run, struct lexeme_range range, struct lexemes *out);

/* By custom a macro's name has capitals, and PTX has no such word longer than L2. */
static bool may_be_macro(struct run *run, const struct lexeme *word)
{
    const struct definitions *known = look_up(run->dictionary, &run->dictionary->macros, word);
    return word->kind == LEXEME_WORD &&
           ((known && known->count) || (word->length > 2 && *word->text < 'a'));
}

static void insert_argument(struct run *run, const struct call *call, struct lexeme_range argument,
                            bool is_expanded, struct lexemes *out)
{
    uint32_t start = out->all.count;
    if (is_expanded)
        expand(run, argument, out);
    for (const struct lexeme *at = argument.begin; !is_expanded && at < argument.end; at++)
        push(out, *at);
    for (uint32_t i = start; i < out->all.count && charge(run, out->all.items[i].length); i++) {
        struct lexeme *lexeme = &out->all.items[i];
        lexeme->origin = origin_as_argument(call, lexeme);
        lexeme->may_be_macro |= is_expanded && may_be_macro(run, lexeme);
    }
}

static bool is_paste(const struct lexeme *at)
{
    return at->mark == '#' && at[1].mark == '#' && !at[1].follows_space;
}

/* A statement in a macro is reported in the macro; a macro in a statement, at its name. */
static struct lexeme from_body(const struct call *call, struct lexeme lexeme)
{
    lexeme.origin = PLACE_PASTED;
    if (!call->holds_asm) {
        lexeme.span = call->name.span;
        lexeme.origin = call->name.origin == PLACE_ARGUMENT ? PLACE_ARGUMENT : PLACE_PASTED;
    }
    return lexeme;
}

static void substitute(struct run *run, const struct call *call, struct lexemes *out)
{
    struct lexeme_range body = call->definition->body, argument;
    bool joins = false, has_left = false;
    for (const struct lexeme *at = body.begin; at < body.end && charge(run, at->length); at++) {
        uint32_t start = out->all.count;
        bool follows_space = at == body.begin ? call->name.follows_space : at->follows_space;
        if (is_paste(at)) {
            joins = true;
            at++;
            continue;
        }
        if (at->mark == '#' && find_argument(run, call, at + 1, &argument)) {
            push(out, spell(run, call, argument));
            at++;
        } else if (find_argument(run, call, at, &argument)) {
            insert_argument(run, call, argument, !joins && !is_paste(at + 1), out);
        } else {
            push(out, from_body(call, *at));
        }
        bool has_right = out->all.count > start;
        if (has_right)
            out->all.items[start].follows_space = follows_space;
        /* GCC's ", ## __VA_ARGS__" only drops the comma before nothing. */
        if (joins && has_left && out->all.items[start - 1].mark == ',')
            out->all.count -= !has_right;
        else if (joins && has_left && has_right)
            paste(run, out, start);
        has_left = out->all.count && (has_right || (joins && has_left));
        joins = false;
    }
}

/* Replaces the last lexeme of `out` if it names a macro, and takes any arguments off `rest`. */
static bool expand_last(struct run *run, struct lexeme_range *rest, struct lexemes *out)
{
    struct call call = {.name = out->all.items[out->all.count - 1]};
    struct definitions *macro = look_up(run->dictionary, &run->dictionary->macros, &call.name);
    if (!macro || macro->is_expanding || is_asm_keyword(&call.name))
        return false;
    call.definition = choose_definition(macro, run->choice);
    call.holds_asm = macro->holds_asm;
    if (!call.definition)
        return false;
    if (call.definition->parameters.begin) {
        if (rest->begin == rest->end || rest->begin->mark != '(')
            return false;
        call.inside.begin = rest->begin + 1;
        call.inside.end = end_of_argument(run, call.inside.begin, rest->end, true);
        struct lexeme_range parameters = call.definition->parameters;
        if (call.inside.end == rest->end || parameters.end - parameters.begin > MAX_PARAMETERS)
            return false;
        rest->begin = call.inside.end + 1;
    }
    out->all.count--;
    struct lexemes body = {.unit = run->unit};
    substitute(run, &call, &body);
    macro->is_expanding = true;
    expand(run, items_of(&body), out);
    macro->is_expanding = false;
    job_free(run->unit->job, body.all.items);
    return true;
}

static void expand(struct run *run, struct lexeme_range range, struct lexemes *out)
{
    const struct map *parameters = &run->dictionary->parameters;
    run->has_failed |= ++run->depth > MAX_DEPTH;
    while (range.begin != range.end && !run->has_failed) {
        uint32_t start = out->all.count;
        struct lexeme *added = push(out, *range.begin++);
        if (added->kind == LEXEME_WORD && parameters->count &&
            map_get(parameters, lexeme_atom(run->unit, added)))
            added->kind = LEXEME_UNKNOWN;
        /* An expansion may end in the name of a macro whose arguments come next. */
        while (expand_last(run, &range, out) && charge(run, 1) && out->all.count > start &&
               range.begin != range.end && range.begin->mark == '(')
            ;
    }
    run->depth--;
}

bool expand_macros(struct dictionary *dictionary, struct lexeme_range range, struct choice *choice,
                   struct lexemes *out)
{
    struct run run = {.dictionary = dictionary, .unit = dictionary->file->unit, .choice = choice};
    out->unit = run.unit;
    out->all.count = 0;
    add_margin(out, 0);
    expand(&run, range, out);
    add_margin(out, 0);
    return !run.has_failed;
}
