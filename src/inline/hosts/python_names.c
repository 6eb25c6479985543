#include "inline/hosts/python_names.h"

static uint64_t key_of(const struct python_names *names, uint32_t scope, const struct lexeme *name)
{
    return (uint64_t)scope << 32 | lexeme_atom(names->file->unit, name);
}

static void bind(struct python_names *names, uint32_t block, const struct lexeme *name,
                 struct lexeme_range value)
{
    uint32_t *latest =
        map_slot(&names->latest, key_of(names, names->blocks.items[block].scope, name));
    *VECTOR_PUSH(names->file->unit->job, names->bindings) =
        (struct python_binding){name, value, block, *latest};
    *latest = names->bindings.count;
}

static void bind_words(struct python_names *names, uint32_t block, struct lexeme_range range)
{
    for (const struct lexeme *at = range.begin; at < range.end; at++)
        if (at->kind == LEXEME_WORD && at[-1].mark != '.')
            bind(names, block, at, (struct lexeme_range){0});
}

static bool is_assignment(const struct lexeme *at)
{
    return at->mark == '=' && at[1].mark != '=' && !is_mark(at - 1, "=!<>");
}

/* A value that is made of the name's own earlier one is not the whole story either. */
static bool is_plain_value(const struct lexeme *name, struct lexeme_range value)
{
    for (const struct lexeme *at = value.begin; at < value.end; at++)
        if (at->mark == ';' || is_spelt_alike(at, name))
            return false;
    return value.begin < value.end;
}

/* Gives the first lexeme that is no part of a target. */
static const struct lexeme *read_targets(struct python_names *names, uint32_t block,
                                         struct lexeme_range line)
{
    const struct lexeme *name = line.begin, *last = NULL;
    uint32_t count = 0;
    for (const struct lexeme *at = name; at < line.end; at = step_over(names->lexemes, at))
        if (is_assignment(at)) {
            last = at;
            count++;
        }
    if (!last)
        return line.begin;
    struct lexeme_range value = {last + 1, line.end};
    bool is_single = count == 1 && name->kind == LEXEME_WORD &&
                     !is_word(name, "else try finally") &&
                     (name + 1 == last || name[1].mark == ':');
    if (is_single && is_plain_value(name, value))
        bind(names, block, name, value);
    else
        bind_words(names, block, (struct lexeme_range){name, last});
    return last;
}

static void read_line(struct python_names *names, uint32_t block, struct lexeme_range line)
{
    if (is_word(line.begin, "global nonlocal"))
        bind_words(names, 0, line);
    if (is_word(line.begin, "global nonlocal import from case")) {
        bind_words(names, block, line);
        return;
    }
    uint32_t scope = names->blocks.items[block].scope;
    bool is_target = false;
    for (const struct lexeme *at = read_targets(names, block, line); at < line.end; at++) {
        is_target =
            is_word(at, "for lambda as") || (is_target && !is_word(at, "in") && at->mark != ':');
        if (at->kind != LEXEME_WORD || at[-1].mark == '.' || is_assignment(at + 1))
            continue;
        if (is_target || (at[1].mark == ':' && at[2].mark == '='))
            bind(names, block, at, (struct lexeme_range){0});
        else
            ++*map_slot(&names->reads, key_of(names, scope, at));
    }
}

static uint32_t indent_of(const struct python_names *names, const struct lexeme *first)
{
    const char *start = first->text;
    while (start > names->file->unit->source.text && (start[-1] == ' ' || start[-1] == '\t'))
        start--;
    return (uint32_t)(first->text - start);
}

/* `head` is the line before, which says what kind of block an indented line starts. */
static uint32_t enter_block(struct python_names *names, uint32_t block, struct lexeme_range head,
                            const struct lexeme *first)
{
    uint32_t indent = indent_of(names, first);
    for (; indent < names->blocks.items[block].indent; block = names->blocks.items[block].outer)
        names->blocks.items[block].end = first;
    if (indent == names->blocks.items[block].indent)
        return block;
    uint32_t inner = names->blocks.count;
    bool is_function = is_word(head.begin + is_word(head.begin, "async"), "def");
    bool is_class = is_word(head.begin, "class");
    uint32_t scope = is_function || is_class ? inner : names->blocks.items[block].scope;
    *VECTOR_PUSH(names->file->unit->job, names->blocks) =
        (struct python_block){all_lexemes(names->lexemes).end, indent, block, scope, is_class};
    for (const struct lexeme *at = head.begin; is_function && at < head.end; at++)
        if (is_mark(at - 1, "(,*"))
            bind_words(names, inner, (struct lexeme_range){at, at + 1});
    return inner;
}

void find_python_names(struct python_names *names)
{
    struct job *job = names->file->unit->job;
    const struct lexemes *lexemes = names->lexemes;
    struct lexeme_range all = all_lexemes(lexemes), head = {all.end, all.end};
    names->latest.job = names->reads.job = job;
    names->block_of = job_zalloc(job, lexemes->all.count, sizeof *names->block_of);
    *VECTOR_PUSH(job, names->blocks) = (struct python_block){.end = all.end};
    uint32_t block = 0;
    for (struct lexeme_range line = {all.begin, all.begin}; line.begin < all.end;
         line.begin = ++line.end) {
        block = enter_block(names, block, head, line.begin);
        for (; line.end->kind != LEXEME_EDGE; line.end++)
            names->block_of[line.end - lexemes->all.items] = block;
        read_line(names, block, line);
        head = line;
    }
}

/* Goes back to the assignment that every way to `read` passes. From an inner function, any is in
 * time. */
static struct reaching collect(struct python_names *names, uint32_t latest,
                               const struct lexeme *read, bool is_own_scope)
{
    struct reaching reaching = {0};
    for (uint32_t at = latest; at; at = names->bindings.items[at - 1].previous) {
        const struct python_binding *binding = &names->bindings.items[at - 1];
        const struct python_block *block = &names->blocks.items[binding->block];
        if (!spend(names->file, 1))
            return (struct reaching){0};
        if (is_own_scope && binding->name > read)
            continue;
        if (!binding->value.begin || reaching.count == MAX_VALUES)
            return (struct reaching){0};
        reaching.all[reaching.count++] = binding;
        if (is_own_scope ? read < block->end : block->scope == binding->block)
            break;
    }
    return reaching;
}

struct reaching find_reaching(struct python_names *names, const struct lexeme *name,
                              const struct lexeme *read)
{
    const struct python_block *blocks = names->blocks.items;
    uint32_t own = blocks[names->block_of[read - names->lexemes->all.items]].scope;
    for (uint32_t scope = own; spend(names->file, 1); scope = blocks[blocks[scope].outer].scope) {
        uint64_t key = key_of(names, scope, name);
        uint32_t latest =
            scope == own || !blocks[scope].is_class ? map_get(&names->latest, key) : 0;
        if (latest) {
            struct reaching reaching = collect(names, latest, read, scope == own);
            reaching.is_read_elsewhere = !scope || scope != own || map_get(&names->reads, key) > 1;
            return reaching;
        }
        if (!scope)
            break;
    }
    return (struct reaching){0};
}

bool is_in_inner_block(const struct python_names *names, const struct lexeme *lexeme)
{
    uint32_t block = names->block_of[lexeme - names->lexemes->all.items];
    return names->blocks.items[block].scope != block;
}
