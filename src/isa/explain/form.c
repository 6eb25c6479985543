/* One whole mnemonic. Its signatures differ in optional operands, or are other ways to give them.
 */
#include "isa/explain/parts.h"

#include "base/text.h"
#include "base/vector.h"
#include "base/wrap.h"
#include "isa/evaluate.h"

/* An operand, or an item of a pair or a tuple. */
struct leaf {
    const struct operand_spec *spec;
    const char *words;
    bool is_optional;
};

struct way {
    const struct signature *signature;
    struct leaf leaves[3 * MAX_OPERANDS];
    unsigned count;
};

struct ways {
    VECTOR(struct way) all;
};

static void add_leaves(struct arena *arena, struct way *way, const struct operand_spec *specs,
                       unsigned count)
{
    for (const struct operand_spec *spec = specs; spec < specs + count; spec++) {
        if (spec->kind == SPEC_PAIR || spec->kind == SPEC_TUPLE)
            add_leaves(arena, way, spec->items, spec->count);
        else if (way->count < COUNT_OF(way->leaves))
            way->leaves[way->count++] =
                (struct leaf){spec, operand_in_words(arena, way->signature, spec), false};
    }
}

static bool is_same_leaf(const struct leaf *a, const struct leaf *b)
{
    return a->spec->role == b->spec->role && !strcmp(a->words, b->words);
}

/* Whether `shorter` is `longer` with some operands left out. Those are then marked optional. */
static bool absorbs(struct way *longer, const struct way *shorter)
{
    struct way marked = *longer;
    unsigned found = 0;
    for (struct leaf *leaf = marked.leaves; leaf < marked.leaves + marked.count; leaf++) {
        if (found < shorter->count && is_same_leaf(leaf, &shorter->leaves[found]))
            found++;
        else
            leaf->is_optional = true;
    }
    if (found == shorter->count)
        *longer = marked;
    return found == shorter->count;
}

static struct ways find_ways(struct arena *arena, const struct signature *signatures)
{
    struct ways every = {0}, longest = {0};
    for (const struct signature *at = first_documented(signatures); at;
         at = first_documented(at->next)) {
        struct way *way = VECTOR_PUSH(arena->job, every.all);
        *way = (struct way){.signature = at};
        add_leaves(arena, way, at->operands, at->operand_count);
    }
    for (uint32_t i = 0; i < every.all.count; i++) {
        struct way *way = &every.all.items[i];
        bool is_absorbed = false;
        for (uint32_t j = 0; j < every.all.count; j++)
            if (every.all.items[j].count > way->count || j < i)
                is_absorbed |= absorbs(&every.all.items[j], way);
        way->signature = is_absorbed ? NULL : way->signature;
    }
    for (uint32_t i = 0; i < every.all.count; i++)
        if (every.all.items[i].signature)
            *VECTOR_PUSH(arena->job, longest.all) = every.all.items[i];
    return longest;
}

static bool has_leaf(const struct way *way, const struct leaf *leaf)
{
    for (unsigned i = 0; i < way->count; i++)
        if (is_same_leaf(&way->leaves[i], leaf))
            return true;
    return false;
}

/* A way after the first shows only the operands that the first does not have. */
static void put_leaves(const struct way *first, const struct way *way, struct buffer *out)
{
    static const char *const verbs[] = {"", "read", "written", "updated"};
    size_t width = 0;
    for (unsigned i = 0; i < way->count; i++) {
        size_t length = strlen(role_name(way->leaves[i].spec->role));
        width = length > width ? length : width;
    }
    for (const struct leaf *leaf = way->leaves; leaf < way->leaves + way->count; leaf++) {
        if (way != first && has_leaf(first, leaf))
            continue;
        buffer_printf(out, "  %-*s  %-7s  ", (int)width, role_name(leaf->spec->role),
                      leaf->spec->kind >= SPEC_LABEL ? "" : verbs[leaf->spec->access]);
        put_text(out, last_line_length(out), "%s%s", leaf->is_optional ? "optional: " : "",
                 leaf->words);
    }
}

void put_mnemonic(const char *mnemonic, const char *operands, size_t indent, struct buffer *out)
{
    size_t column = last_line_length(out);
    /* PTX allows a line end between two modifiers, and the name is never this long. */
    while (column + strlen(mnemonic) >= EXPLAIN_WIDTH) {
        const char *dot = last_byte(mnemonic, '.', EXPLAIN_WIDTH - 4 - column);
        buffer_printf(out, "%.*s\n%*s", (int)(dot - mnemonic), mnemonic, (int)indent, "");
        mnemonic = dot;
        column = indent;
    }
    put_text(out, indent, "%s %s", mnemonic, operands);
}

/* A rule that only newer versions or targets have, as that shfl needs .sync. */
static void put_withdrawal(const struct signature *signature, const struct mnemonic *mnemonic,
                           struct buffer *out)
{
    struct platform newest = {.version = NEWEST_VERSION,
                              .target =
                                  nearest_target(signature->gate, &targets[TARGET_COUNT - 1])};
    struct match match;
    if (!match_form(signature->form, mnemonic, &match) || mnemonic_is_legal(mnemonic, &newest))
        return;
    const struct clause *clause = broken_clause(&(struct setting){&match, &newest});
    if (clause)
        put_text(out, 0, "Newer code cannot use it%s%s.", clause->text ? ": " : "",
                 table_text + clause->text);
}

static void put_other_modifiers(struct arena *arena, const struct signature *signature,
                                const struct mnemonic *mnemonic, struct buffer *out)
{
    struct buffer words = {.job = arena->job};
    struct match match;
    bool is_matched = match_form(signature->form, mnemonic, &match);
    for (unsigned i = 0; is_matched && i < match.form->slots.count; i++) {
        struct rows choices = form_slot(match.form, i)->words;
        for (unsigned j = 0; !match.filled[i] && j < choices.count; j++) {
            struct match longer = match;
            longer.filled[i] = table_lists[choices.first + j];
            if (!count_faults(&longer))
                buffer_printf(&words, " %s", modifier_name(longer.filled[i]));
        }
    }
    if (words.length)
        put_text(out, 2, "Modifiers that can be added:%s", buffer_string(&words));
}

void explain_form(struct arena *arena, const struct mnemonic *mnemonic,
                  const struct signature *signatures, struct buffer *out)
{
    const struct signature *plainest = first_documented(signatures);
    const char *needs = needs_text(arena, plainest->gate);
    struct ways ways = find_ways(arena, signatures);
    put_text(out, 0, "%s", table_text + plainest->form->summary);
    for (const struct way *way = ways.all.items; way < ways.all.items + ways.all.count; way++) {
        const char *own = needs_text(arena, way->signature->gate);
        buffer_putc(out, '\n');
        put_mnemonic(way->signature->mnemonic, operand_names(arena, way->signature), 4, out);
        put_leaves(ways.all.items, way, out);
        if (own && (!needs || strcmp(own, needs) != 0)) {
            buffer_puts(out, "  ");
            put_text(out, 2, "With all these operands it needs %s.", own);
        }
    }
    buffer_putc(out, '\n');
    put_needs(arena, plainest->gate, out);
    put_withdrawal(plainest, mnemonic, out);
    put_other_modifiers(arena, plainest, mnemonic, out);
    buffer_puts(out, "\nExample:\n");
    put_instance(arena, plainest, out);
}
