#include "inline/cxx/arms.h"

enum { MAX_ARMS = 32 };

void link_arms(const struct lexemes *lexemes, struct map *next_arms)
{
    VECTOR(uint32_t) open = {0};
    for (uint32_t i = 0; i < lexemes->all.count; i++) {
        const struct lexeme *lexeme = &lexemes->all.items[i];
        if (lexeme->kind != LEXEME_DIRECTIVE)
            continue;
        bool ends_arm = open.count && (continues_arms(lexeme) || is_word(lexeme + 1, "endif"));
        if (ends_arm)
            *map_slot(next_arms, open.items[--open.count]) = i;
        if (opens_arms(lexeme) || (ends_arm && continues_arms(lexeme)))
            *VECTOR_PUSH(next_arms->job, open) = i;
    }
    job_free(next_arms->job, open.items);
}

/* Null after #endif, and where that is missing. */
static const struct lexeme *next_arm(const struct walk *walk, const struct lexeme *directive)
{
    uint32_t place = map_get(walk->next_arms, (uint64_t)(directive - walk->first));
    return place && spend(walk->file, 1) ? walk->first + place : NULL;
}

static bool has_test(const struct lexeme *directive)
{
    return directive && !is_word(directive + 1, "else endif");
}

static bool have_same_tests(const struct walk *walk, const struct lexeme *a, const struct lexeme *b)
{
    for (; has_test(a) && has_test(b); a = next_arm(walk, a), b = next_arm(walk, b))
        for (size_t i = 1; a[i].kind != LEXEME_EDGE || b[i].kind != LEXEME_EDGE; i++)
            if (a[i].kind != b[i].kind || !is_spelt_alike(a + i, b + i) || !spend(walk->file, 1))
                return false;
    return !has_test(a) && !has_test(b);
}

/* Null if there are too many. */
static struct fork *find_fork(struct walk *walk, const struct lexeme *directive)
{
    uint32_t tests = 0, index = 0;
    const struct lexeme *last = directive;
    for (; has_test(last) && tests <= MAX_ARMS; last = next_arm(walk, last))
        tests++;
    while (index < walk->fork_count &&
           !have_same_tests(walk, walk->forks[index].directive, directive))
        index++;
    if (index == MAX_FORKS || tests > MAX_ARMS)
        return NULL;
    struct fork *fork = &walk->forks[index];
    if (index == walk->fork_count) {
        *fork = (struct fork){directive, (uint8_t)tests, (uint8_t)(tests + 1), 0};
        walk->fork_count++;
    }
    if (last && is_word(last + 1, "else"))
        fork->arm_count = fork->way_count;
    return fork;
}

static struct outcomes judge_directive(const struct walk *walk, const struct lexeme *directive)
{
    struct lexeme_range line = directive_line(directive);
    spend(walk->file, (size_t)(line.end - line.begin));
    return judge_arm(line);
}

/* Gives the directive after which the way goes on. */
static const struct lexeme *enter_arm(struct walk *walk, const struct lexeme *directive,
                                      struct path *path)
{
    const struct fork *fork = find_fork(walk, directive);
    path->has_too_many_forks = !fork;
    if (!fork)
        return NULL;
    path->arms[fork - walk->forks] = fork->way;
    for (uint8_t way = 0; directive && way < fork->way; way++) {
        path->compilers &= judge_directive(walk, directive).passed;
        directive = next_arm(walk, directive);
    }
    if (has_test(directive))
        path->compilers &= judge_directive(walk, directive).taken;
    return directive;
}

/* Gives the edge that ends a directive's line, or null if the way is lost. */
static const struct lexeme *follow(struct walk *walk, const struct lexeme *directive,
                                   struct path *path)
{
    if (opens_arms(directive))
        directive = enter_arm(walk, directive, path);
    else if (is_word(directive + 1, "error"))
        path->compilers = 0;
    else if (is_word(directive + 1, "include define undef"))
        return NULL;
    else
        while (directive && continues_arms(directive))
            directive = next_arm(walk, directive);
    const struct lexeme *end = directive ? directive_line(directive).end : NULL;
    return end && spend(walk->file, (size_t)(end - directive)) ? end : NULL;
}

/* Stops short at what no statement holds, so that one unclosed parenthesis costs no more. */
struct path take_path(struct walk *walk, const struct lexeme *opener, struct lexemes *out)
{
    struct path path = {.compilers = BY_ANY};
    memset(path.arms, NO_ARM, sizeof path.arms);
    out->all.count = 0;
    bool has_jumped = false;
    uint32_t depth = 1;
    for (const struct lexeme *at = opener + 1;
         at->kind != LEXEME_EDGE && at->mark != ';' && !is_asm_keyword(at); at++) {
        if (at->kind == LEXEME_DIRECTIVE) {
            has_jumped = true;
            at = follow(walk, at, &path);
            if (!at)
                break;
            continue;
        }
        depth += (uint32_t)((at->mark == '(') - (at->mark == ')'));
        if (!depth)
            path.closer = at;
        if (!depth || (has_jumped && !spend(walk->file, at->length)))
            break;
        *VECTOR_PUSH(out->unit->job, out->all) = *at;
    }
    return path;
}

bool next_path(struct walk *walk)
{
    for (struct fork *fork = walk->forks; fork < walk->forks + walk->fork_count; fork++) {
        if (++fork->way < fork->way_count)
            return true;
        fork->way = 0;
    }
    return false;
}
