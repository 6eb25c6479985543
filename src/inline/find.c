/* One pass over the tokens, which follows braces and directives as far as a statement cares. */
#include "inline/read.h"
#include "inline/recognize.h"

enum { WORK_PER_FILE = 1 << 20, WORK_PER_BYTE = 4 };

enum attribute_bit { DEVICE = 1, HOST = 2, NOT_INLINED = 4, HAS_SYMBOL = 8 };

/* Blocks never change once they are made, so going back to an earlier state is one assignment. */
struct nesting {
    const struct nesting *outer;
    struct surroundings surroundings;
    uint32_t outer_parentheses;
};

struct state {
    const struct nesting *block;
    uint32_t parentheses;
    unsigned attributes; /* of the declaration at hand */
};

struct condition {
    struct state state; /* at the #if, where each branch starts */
    bool is_dead, is_conditional, tests_64_bit, may_be_32_bit;
};

struct finder {
    struct asm_file *file;
    const struct cxx_file *cxx;
    struct dictionary dictionary;
    struct state state;
    VECTOR(struct condition) conditions; /* the first is the file itself */
};

static const char keywords[] = "asm __asm __asm__";
static const char volatiles[] = "volatile __volatile __volatile__";

static struct condition *condition(const struct finder *finder)
{
    return &finder->conditions.items[finder->conditions.count - 1];
}

static void allow_name(struct asm_file *file, const char *text, size_t length)
{
    *map_slot(&file->outside_names, name_from_text(&file->cxx.unit->names, text, length).stem) = 1;
}

/* A skipped statement may declare any name that it holds, or be one half of a pair of braces. */
static void skip(struct finder *finder, struct cxx_range inside)
{
    struct asm_file *file = finder->file;
    long balance = 0;
    file->skipped++;
    for (const struct cxx_token *token = inside.begin; token < inside.end; token++) {
        const char *at = cxx_text(finder->cxx, token), *end = at + cxx_length(token);
        while (cxx_is_string(token) && at < end) {
            const char *word = at;
            while (is_ptx_name_byte(*at))
                at++;
            if (at > word)
                allow_name(file, word, (size_t)(at - word));
            balance += (*at == '{') - (*at == '}');
            at += *at == '\\' ? 2 : 1;
        }
    }
    file->may_hide_braces |= balance != 0;
}

/* Stops short at what no statement holds, so that one unclosed parenthesis costs no more. */
static const struct cxx_token *find_end(const struct finder *finder, const struct cxx_token *token)
{
    for (uint32_t depth = 0; token->mark != ';' && !cxx_is(finder->cxx, token, keywords); token++) {
        depth += token->mark == '(';
        if ((token->mark == ')' && !--depth) || (token->kind == CXX_EDGE && !cxx_length(token)))
            break;
    }
    return token;
}

/* Some projects define asm itself, to make every statement volatile. */
static bool expands_to_volatile(struct finder *finder, const struct cxx_token *word)
{
    const struct definitions *all = look_up(&finder->dictionary, &finder->dictionary.macros, word);
    for (uint32_t i = 0; all && i < all->count && i < MAX_DEFINITIONS; i++)
        if (all->bodies[i].begin < all->bodies[i].end &&
            cxx_is(finder->cxx, all->bodies[i].end - 1, volatiles))
            return true;
    return false;
}

static void visit_keyword(struct finder *finder, const struct cxx_token *keyword)
{
    struct asm_statement start = {.keyword = keyword->span,
                                  .surroundings = finder->state.block->surroundings,
                                  .is_volatile = expands_to_volatile(finder, keyword)};
    start.surroundings.is_conditional |=
        finder->state.parentheses || condition(finder)->is_conditional;
    start.surroundings.may_be_32_bit = condition(finder)->may_be_32_bit;
    const struct cxx_token *opener = keyword + 1;
    /* An unknown word here can only be a macro, most likely for volatile. */
    for (; opener->kind == CXX_WORD && opener - keyword < 3; opener++)
        start.is_volatile |= !cxx_is(finder->cxx, opener, "inline __inline__");
    if (opener->mark != '(' || cxx_is(finder->cxx, keyword + 1, keywords))
        return;
    struct cxx_range inside = {opener + 1, find_end(finder, opener)};
    start.closer = inside.end->span;
    struct asm_statement *statement =
        inside.end->mark == ')' ? read_statement(&finder->dictionary, &start, keyword, inside)
                                : NULL;
    bool is_ptx = statement != NULL;
    for (const struct asm_statement *each = statement; each; each = each->alternative)
        is_ptx = is_ptx && holds_ptx(each);
    if (is_ptx)
        *VECTOR_PUSH(finder->cxx->unit->job, finder->file->statements) = statement;
    else
        skip(finder, inside);
}

/* char mode[] = ".rn"; is what a "C" operand names. */
static void note_string(struct finder *finder, const struct cxx_token *name)
{
    if (name[2].mark != ']' || name[3].mark != '=' || !cxx_is(finder->cxx, name - 1, "char const"))
        return;
    struct cxx_range body = {name + 4, name + 4};
    while (cxx_is_string(body.end))
        body.end++;
    if (body.end->mark != ';')
        body = (struct cxx_range){name + 1, name + 2};
    define(&finder->dictionary, &finder->dictionary.strings, name, body);
}

static void visit_word(struct finder *finder, const struct cxx_token *word)
{
    static const struct {
        const char *words;
        unsigned attributes;
    } known[] = {
        {"__device__", DEVICE | HAS_SYMBOL},
        {"__global__", DEVICE | HAS_SYMBOL | NOT_INLINED},
        {"__host__", HOST},
        {"__noinline__", NOT_INLINED},
        {"__constant__ __shared__ __managed__", HAS_SYMBOL},
    };
    const struct cxx_file *cxx = finder->cxx;
    for (size_t i = 0; *cxx_text(cxx, word) == '_' && i < COUNT_OF(known); i++)
        if (cxx_is(cxx, word, known[i].words))
            finder->state.attributes |= known[i].attributes;
    if (cxx_is(cxx, word, keywords))
        visit_keyword(finder, word);
    else if (word[1].mark == '[')
        note_string(finder, word);
    if (finder->state.attributes & HAS_SYMBOL && !finder->state.parentheses)
        allow_name(finder->file, cxx_text(cxx, word), cxx_length(word));
}

static void open_block(struct finder *finder)
{
    struct state *state = &finder->state;
    struct nesting *block = ARENA_NEW(&finder->cxx->unit->arena, struct nesting);
    *block = (struct nesting){state->block, state->block->surroundings, state->parentheses};
    block->surroundings.is_file_scope = false;
    block->surroundings.is_conditional |= state->parentheses > 0;
    if (state->attributes & (DEVICE | HOST)) {
        block->surroundings.is_device_only = !(state->attributes & HOST);
        block->surroundings.is_never_inlined = state->attributes & NOT_INLINED;
    }
    *state = (struct state){.block = block};
}

static void visit_code(struct finder *finder, const struct cxx_token *token)
{
    struct state *state = &finder->state;
    if (token->kind == CXX_WORD)
        visit_word(finder, token);
    else if (token->mark == '(')
        state->parentheses++;
    else if (token->mark == ')')
        state->parentheses -= state->parentheses > 0;
    else if (token->mark == ';')
        state->attributes = 0;
    else if (token->mark == '{')
        open_block(finder);
    else if (token->mark == '}' && state->block->outer)
        *state = (struct state){state->block->outer, state->block->outer_parentheses, 0};
}

static void visit_define(struct finder *finder, struct cxx_range line)
{
    static const struct nesting anywhere = {.surroundings.is_conditional = true};
    struct dictionary *dictionary = &finder->dictionary;
    const struct cxx_token *name = line.begin, *token = name + 1;
    if (token->mark == '(' && token->span.begin == name->span.end) {
        for (; token < line.end && token[-1].mark != ')'; token++)
            *map_slot(&dictionary->parameters, cxx_atom(finder->cxx, token)) = 1;
    } else {
        define(dictionary, &dictionary->macros, name, (struct cxx_range){token, line.end});
    }
    struct state outside = finder->state;
    finder->state = (struct state){.block = &anywhere};
    for (; token < line.end; token++)
        visit_code(finder, token);
    finder->state = outside;
    map_clear(&dictionary->parameters);
}

static void open_condition(struct finder *finder, struct cxx_range line)
{
    const struct cxx_file *cxx = finder->cxx;
    const struct cxx_token *test = line.begin + 1;
    struct condition inner = *condition(finder);
    inner.state = finder->state;
    inner.is_dead |= test + 1 == line.end && cxx_length(test) == 1 && *cxx_text(cxx, test) == '0';
    bool is_include_guard =
        cxx_is(cxx, line.begin, "ifndef") && line.end[1].kind == CXX_DIRECTIVE &&
        cxx_is(cxx, line.end + 2, "define") && cxx_atom(cxx, line.end + 3) == cxx_atom(cxx, test);
    inner.is_conditional |= !is_include_guard;
    inner.tests_64_bit = false;
    for (const struct cxx_token *word = test; word < line.end && !is_include_guard; word++)
        inner.tests_64_bit |=
            word->kind == CXX_WORD && memmem(cxx_text(cxx, word), cxx_length(word), "64", 2);
    *VECTOR_PUSH(cxx->unit->job, finder->conditions) = inner;
}

/* `line` is what follows the '#'. */
static void visit_directive(struct finder *finder, struct cxx_range line)
{
    const struct cxx_file *cxx = finder->cxx;
    const struct cxx_token *word = line.begin;
    bool is_inside = finder->conditions.count > 1;
    if (cxx_is(cxx, word, "if ifdef ifndef")) {
        open_condition(finder, line);
    } else if (is_inside && cxx_is(cxx, word, "else elif elifdef elifndef")) {
        condition(finder)->is_dead = condition(finder)[-1].is_dead;
        condition(finder)->may_be_32_bit |= condition(finder)->tests_64_bit;
        finder->state = condition(finder)->state;
    } else if (is_inside && cxx_is(cxx, word, "endif")) {
        finder->conditions.count--;
    } else if (condition(finder)->is_dead || word->kind != CXX_WORD || word[1].kind != CXX_WORD) {
        return;
    } else if (cxx_is(cxx, word, "define")) {
        visit_define(finder, (struct cxx_range){word + 1, line.end});
    } else if (cxx_is(cxx, word, "undef")) {
        struct definitions *all =
            look_up(&finder->dictionary, &finder->dictionary.macros, word + 1);
        if (all)
            all->count = 0;
    }
}

void find_statements(struct asm_file *file)
{
    static const struct nesting file_scope = {.surroundings.is_file_scope = true};
    const struct cxx_file *cxx = &file->cxx;
    struct job *job = cxx->unit->job;
    struct finder finder = {
        .file = file,
        .cxx = cxx,
        .dictionary = {.file = cxx,
                       .macros.job = job,
                       .strings.job = job,
                       .parameters.job = job,
                       .work_left =
                           WORK_PER_FILE + WORK_PER_BYTE * (size_t)cxx->unit->source.length},
        .state.block = &file_scope};
    *VECTOR_PUSH(job, finder.conditions) = (struct condition){0};
    const struct cxx_token *end = cxx->tokens.items + cxx->tokens.count;
    for (const struct cxx_token *token = cxx->tokens.items; token < end; token++) {
        if (token->kind == CXX_DIRECTIVE) {
            const struct cxx_token *first = token + 1;
            while (token->kind != CXX_EDGE)
                token++;
            visit_directive(&finder, (struct cxx_range){first, token});
        } else if (!condition(&finder)->is_dead) {
            visit_code(&finder, token);
        }
    }
}
