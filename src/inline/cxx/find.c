/* One pass over the lexemes, which follows braces and directives as far as a statement cares. */
#include "inline/cxx/arms.h"
#include "inline/cxx/read.h"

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
    struct state state;            /* at the #if, where each arm starts */
    unsigned compilers, remaining; /* that may be in this arm, and in a later one */
    bool is_conditional, tests_64_bit, may_be_32_bit;
};

struct finder {
    struct host_file *file;
    struct unit *unit;
    struct dictionary dictionary;
    struct map next_arms;
    struct own_types own_types;
    struct state state;
    VECTOR(struct condition) conditions; /* the first is the file itself */
    struct neighbourhood around;         /* the file, or the expansion at hand */
    struct span macro_use;
    bool is_in_definition;
};

static const char volatiles[] = "volatile __volatile __volatile__";

static struct condition *condition(const struct finder *finder)
{
    return &finder->conditions.items[finder->conditions.count - 1];
}

static struct definitions *macro_named(struct finder *finder, const struct lexeme *word)
{
    struct definitions *macro = look_up(&finder->dictionary, &finder->dictionary.macros, word);
    return macro && macro->count ? macro : NULL;
}

/* Such as "#define ASM asm volatile". Some projects define asm itself so. */
static bool stands_for_keyword(const struct definitions *macro, bool *is_volatile)
{
    bool stands = false;
    for (uint32_t i = 0; macro && i < macro->count && i < MAX_DEFINITIONS; i++) {
        struct lexeme_range body = macro->all[i].body;
        if (macro->all[i].parameters.begin || !is_asm_keyword(body.begin) ||
            body.end - body.begin > 2)
            continue;
        stands = true;
        *is_volatile |= is_word(body.end - 1, volatiles);
    }
    return stands;
}

static void visit_keyword(struct finder *finder, const struct lexeme *keyword, bool is_volatile)
{
    struct asm_statement start = {.keyword = keyword->span,
                                  .macro_use = finder->macro_use,
                                  .surroundings = finder->state.block->surroundings,
                                  .is_volatile = is_volatile,
                                  .shares_text = finder->macro_use.end};
    start.surroundings.is_conditional |=
        finder->state.parentheses || condition(finder)->is_conditional;
    start.surroundings.may_be_32_bit = condition(finder)->may_be_32_bit;
    narrow_surroundings(&start.surroundings, condition(finder)->compilers);
    const struct lexeme *opener = keyword + 1;
    /* An unknown word here can only be a macro, most likely for volatile. */
    for (; opener->kind == LEXEME_WORD && opener - keyword < 3; opener++)
        start.is_volatile |= !is_word(opener, "inline __inline__");
    if (opener->mark != '(' || is_asm_keyword(keyword + 1))
        return;
    finder->around.at = keyword;
    read_variants(&finder->dictionary, &start, &finder->around, opener, &finder->next_arms);
}

/* char mode[] = ".rn"; is what a "C" operand names. */
static void note_string(struct finder *finder, const struct lexeme *name)
{
    if (name[2].mark != ']' || name[3].mark != '=' || !is_word(name - 1, "char const") ||
        finder->macro_use.end)
        return;
    struct lexeme_range body = {name + 4, name + 4};
    while (is_string(body.end))
        body.end++;
    if (body.end->mark != ';')
        body = (struct lexeme_range){name + 1, name + 2};
    define(&finder->dictionary, &finder->dictionary.strings, name,
           (struct definition){.body = body});
}

/* A macro of another file is known only by its name, such as CUTLASS_HOST_DEVICE. */
static unsigned attributes_by_name(const struct lexeme *word)
{
    if (!lexeme_holds(word, "DEVICE") || word[1].kind != LEXEME_WORD)
        return 0;
    return lexeme_holds(word, "HOST") ? DEVICE | HOST : DEVICE;
}

static unsigned attributes_of(struct finder *finder, const struct lexeme *word)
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
    for (size_t i = 0; *word->text == '_' && i < COUNT_OF(known); i++)
        if (is_word(word, known[i].words))
            return known[i].attributes;
    const struct definitions *macro = macro_named(finder, word);
    return macro ? macro->attributes : attributes_by_name(word);
}

static const struct lexeme *visit_code(struct finder *finder, const struct lexeme *lexeme);

/* Null if the arguments are not all there, or hold a directive. */
static const struct lexeme *end_of_use(struct finder *finder, const struct lexeme *name)
{
    uint32_t depth = 0;
    for (const struct lexeme *at = name + 1; at->kind > LEXEME_DIRECTIVE && spend(finder->file, 1);
         at++) {
        depth += (uint32_t)((at->mark == '(') - (at->mark == ')'));
        if (!depth)
            return at + 1;
    }
    return NULL;
}

/* Reads the statements that a use of a macro gives, and gives the lexeme after the use. Under #if,
 * the use may be meant for only one of several definitions. */
static const struct lexeme *visit_use(struct finder *finder, const struct lexeme *name,
                                      const struct definitions *macro)
{
    bool takes_arguments = macro->all->parameters.begin;
    struct lexeme_range use = {
        name, takes_arguments && name[1].mark == '(' ? end_of_use(finder, name) : name + 1};
    if (!use.end || macro->count > MAX_DEFINITIONS ||
        (macro->count > 1 && condition(finder)->is_conditional))
        return name + 1;
    struct neighbourhood outer = finder->around;
    struct lexemes expansion = {0};
    struct state before = finder->state;
    outer.at = name;
    finder->macro_use = name->span;
    for (struct choice choice = {.count = 1, .is_for_asm_only = true}; choice.taken < choice.count;
         choice.taken++) {
        if (!expand_macros(&finder->dictionary, use, &choice, &expansion)) {
            use.end = name + 1;
            break;
        }
        struct condition *top = condition(finder), kept = *top;
        const struct definition *chosen = choose_definition(macro, &choice);
        top->is_conditional |= chosen->is_conditional || choice.count > 1;
        top->compilers &= chosen->compilers;
        finder->state = before;
        finder->around = (struct neighbourhood){expansion.all.items, NULL, &outer, outer.own_types};
        struct lexeme_range all = all_lexemes(&expansion);
        while (top->compilers && all.begin < all.end)
            all.begin = visit_code(finder, all.begin);
        *top = kept;
    }
    job_free(finder->unit->job, expansion.all.items);
    finder->around = outer;
    finder->macro_use = (struct span){0};
    return use.end;
}

static const struct lexeme *visit_word(struct finder *finder, const struct lexeme *word)
{
    const struct definitions *macro = macro_named(finder, word);
    bool is_volatile = false;
    if (stands_for_keyword(macro, &is_volatile) || is_asm_keyword(word))
        visit_keyword(finder, word, is_volatile);
    else if (macro && macro->holds_asm && !finder->is_in_definition && !finder->macro_use.end)
        return visit_use(finder, word, macro);
    else if (word[1].mark == '[')
        note_string(finder, word);
    else if (is_word(word, "__cvta_generic_to_shared"))
        finder->file->has_offsets_in_pointers |=
            word[-2].mark == '*' || (word[-2].mark == '>' && word[-3].mark == '*');
    note_own_type(&finder->own_types, word);
    finder->state.attributes |= attributes_of(finder, word);
    if (finder->state.attributes & HAS_SYMBOL && !finder->state.parentheses)
        allow_name(finder->file, word->text, word->length);
    return word + 1;
}

static void open_block(struct finder *finder)
{
    struct state *state = &finder->state;
    struct nesting *block = ARENA_NEW(&finder->unit->arena, struct nesting);
    *block = (struct nesting){state->block, state->block->surroundings, state->parentheses};
    block->surroundings.is_file_scope = false;
    block->surroundings.is_conditional |= state->parentheses > 0;
    if (state->attributes & (DEVICE | HOST)) {
        block->surroundings.is_device_only = !(state->attributes & HOST);
        block->surroundings.is_never_inlined = state->attributes & NOT_INLINED;
    }
    *state = (struct state){.block = block};
}

/* Gives the next lexeme to visit. */
static const struct lexeme *visit_code(struct finder *finder, const struct lexeme *lexeme)
{
    struct state *state = &finder->state;
    if (lexeme->kind == LEXEME_WORD)
        return visit_word(finder, lexeme);
    if (lexeme->mark == '(')
        state->parentheses++;
    else if (lexeme->mark == ')')
        state->parentheses -= state->parentheses > 0;
    else if (lexeme->mark == ';')
        state->attributes = 0;
    else if (lexeme->mark == '{')
        open_block(finder);
    else if (lexeme->mark == '}' && state->block->outer)
        *state = (struct state){state->block->outer, state->block->outer_parentheses, 0};
    return lexeme + 1;
}

static struct definition read_definition(struct finder *finder, struct lexeme_range line)
{
    struct map *parameters = &finder->dictionary.parameters;
    const struct lexeme *at = line.begin + 1;
    if (at->mark != '(' || at->follows_space)
        return (struct definition){.body = {at, line.end}};
    for (at++; at < line.end && at->mark != ')'; at++)
        *map_slot(parameters, at->mark == '.' ? intern(&finder->unit->names, "__VA_ARGS__", 11)
                                              : lexeme_atom(finder->unit, at)) = 1;
    return (struct definition){.parameters = {line.begin + 2, at},
                               .body = {at + (at < line.end), line.end}};
}

/* A statement in a macro is checked where it stands too, since the uses may be in other files. */
static void visit_define(struct finder *finder, struct lexeme_range line)
{
    static const struct nesting anywhere = {.surroundings.is_conditional = true};
    struct definition definition = read_definition(finder, line);
    definition.compilers = condition(finder)->compilers;
    definition.is_conditional = condition(finder)->is_conditional;
    struct state outside = finder->state;
    bool holds_asm = false;
    finder->state = (struct state){.block = &anywhere};
    finder->is_in_definition = true;
    for (const struct lexeme *at = definition.body.begin; at < line.end;
         at = visit_code(finder, at)) {
        const struct definitions *inner = macro_named(finder, at);
        holds_asm |= is_asm_keyword(at) || (inner && inner->holds_asm);
    }
    struct definitions *macro =
        define(&finder->dictionary, &finder->dictionary.macros, line.begin, definition);
    macro->attributes |= finder->state.attributes;
    macro->holds_asm |= holds_asm;
    finder->is_in_definition = false;
    finder->state = outside;
    map_clear(&finder->dictionary.parameters);
}

static void enter_arm(struct condition *condition, struct lexeme_range line)
{
    struct outcomes outcomes = judge_arm(line);
    condition->compilers = condition->remaining & outcomes.taken;
    condition->remaining &= outcomes.passed;
}

static void open_condition(struct finder *finder, struct lexeme_range line)
{
    const struct lexeme *test = line.begin + 1;
    struct condition inner = *condition(finder);
    inner.state = finder->state;
    inner.remaining = inner.compilers;
    bool is_include_guard = is_word(line.begin, "ifndef") && line.end[1].kind == LEXEME_DIRECTIVE &&
                            is_word(line.end + 2, "define") && is_spelt_alike(line.end + 3, test);
    if (!is_include_guard)
        enter_arm(&inner, line);
    inner.is_conditional |= !is_include_guard;
    inner.tests_64_bit = false;
    for (const struct lexeme *word = test; word < line.end && !is_include_guard; word++)
        inner.tests_64_bit |= word->kind == LEXEME_WORD && lexeme_holds(word, "64");
    *VECTOR_PUSH(finder->unit->job, finder->conditions) = inner;
}

static void visit_directive(struct finder *finder, struct lexeme_range line)
{
    const struct lexeme *word = line.begin;
    bool is_inside = finder->conditions.count > 1;
    if (opens_arms(word - 1)) {
        open_condition(finder, line);
    } else if (is_inside && continues_arms(word - 1)) {
        enter_arm(condition(finder), line);
        condition(finder)->may_be_32_bit |= condition(finder)->tests_64_bit;
        finder->state = condition(finder)->state;
    } else if (is_inside && is_word(word, "endif")) {
        finder->conditions.count--;
    } else if (!condition(finder)->compilers || word->kind != LEXEME_WORD ||
               word[1].kind != LEXEME_WORD) {
        return;
    } else if (is_word(word, "define")) {
        note_own_type(&finder->own_types, word + 1);
        visit_define(finder, (struct lexeme_range){word + 1, line.end});
    } else if (is_word(word, "undef") && macro_named(finder, word + 1)) {
        *macro_named(finder, word + 1) = (struct definitions){0};
    }
}

void read_cxx(struct host_file *file, const struct lexemes *lexemes)
{
    static const struct nesting file_scope = {.surroundings.is_file_scope = true};
    struct job *job = file->unit->job;
    struct finder finder = {
        .file = file,
        .unit = file->unit,
        .dictionary = {.file = file, .macros.job = job, .strings.job = job, .parameters.job = job},
        .next_arms.job = job,
        .state.block = &file_scope};
    finder.around =
        (struct neighbourhood){.first = lexemes->all.items, .own_types = &finder.own_types};
    link_arms(lexemes, &finder.next_arms);
    *VECTOR_PUSH(job, finder.conditions) = (struct condition){.compilers = BY_ANY};
    for (struct lexeme_range rest = all_lexemes(lexemes); rest.begin < rest.end;) {
        if (rest.begin->kind == LEXEME_DIRECTIVE) {
            struct lexeme_range line = directive_line(rest.begin);
            visit_directive(&finder, line);
            rest.begin = line.end + 1;
        } else {
            rest.begin =
                condition(&finder)->compilers ? visit_code(&finder, rest.begin) : rest.begin + 1;
        }
    }
}
