#include "emit/diff/diff.h"

#include "emit/diff/correspond.h"

#include <stdlib.h>

struct differ {
    struct job *job;
    const struct diff_options *options;
    struct listing old, new;
    struct difference difference;
    struct buffer text, line;
    struct hunk hunk;
};

/* A statement that takes several lines gets the sign on each. */
static void show(struct differ *differ, char sign, const struct line *lines, uint32_t begin,
                 uint32_t end)
{
    for (uint32_t i = begin; i < end; i++) {
        differ->line.length = 0;
        show_line(sign == '+' ? &differ->new : &differ->old, &lines[i], &differ->line);
        buffer_putc(&differ->line, '\n');
        for (size_t at = 0; at < differ->line.length; at++) {
            if (!at || differ->line.text[at - 1] == '\n') {
                buffer_putc(&differ->text, sign);
                differ->hunk.old_count += sign != '+';
                differ->hunk.new_count += sign != '-';
            }
            buffer_putc(&differ->text, differ->line.text[at]);
        }
    }
}

/* As in diff(1), a side with nothing to show is placed by the line before. */
static uint32_t line_number(const struct listing *listing, const struct lines *lines,
                            uint32_t index, uint32_t count)
{
    struct source *source = &listing->version->unit->source;
    if (count || index)
        return source_position(source, lines->all.items[count ? index : index - 1].offset).line;
    return listing->function ? source_position(source, listing->function->span.begin).line : 0;
}

/* Every hunk repeats it, so a very long name is cut short. */
static const char *heading_of(struct unit *unit, struct name name)
{
    enum { LONGEST = 1000 };
    const struct atom *stem = atom_at(&unit->names, name.stem);
    return stem->length > LONGEST ? arena_printf(&unit->arena, "%.*s...", LONGEST, stem->text)
                                  : name_text(&unit->names, name);
}

static void finish_hunk(struct differ *differ, const struct lines *old, uint32_t old_index,
                        const struct lines *new, uint32_t new_index)
{
    const struct listing *owner = differ->new.function ? &differ->new : &differ->old;
    struct unit *unit = owner->version->unit;
    struct hunk *hunk = &differ->hunk;
    hunk->function = owner->function ? heading_of(unit, owner->function->name) : "";
    hunk->old_line = line_number(&differ->old, old, old_index, hunk->old_count);
    hunk->new_line = line_number(&differ->new, new, new_index, hunk->new_count);
    hunk->text = arena_string(&unit->arena, differ->text.text, differ->text.length);
    *VECTOR_PUSH(differ->job, differ->difference.hunks) = *hunk;
    *hunk = (struct hunk){0};
    differ->text.length = 0;
}

static void add_hunk(struct differ *differ, const struct edit *first, const struct edit *last)
{
    const struct lines *old = &differ->old.ordered, *new = &differ->new.ordered;
    uint32_t context = differ->options->context, left = old->all.count - last->old_end;
    uint32_t before = first->old_begin < context ? first->old_begin : context;
    uint32_t at = first->old_begin - before;
    for (const struct edit *edit = first; edit <= last; at = edit++->old_end) {
        show(differ, ' ', old->all.items, at, edit->old_begin);
        show(differ, '-', old->all.items, edit->old_begin, edit->old_end);
        show(differ, '+', new->all.items, edit->new_begin, edit->new_end);
    }
    show(differ, ' ', old->all.items, at, at + (left < context ? left : context));
    finish_hunk(differ, old, first->old_begin - before, new, first->new_begin - before);
}

static int by_offset(const void *left, const void *right)
{
    const struct line *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void sort_by_offset(struct lines *lines)
{
    if (lines->all.count)
        qsort(lines->all.items, lines->all.count, sizeof(struct line), by_offset);
}

/* Both sides are sorted by key. Those without a partner make one hunk, with no context. */
static void compare_declarations(struct differ *differ)
{
    struct lines *old = &differ->old.unordered, *new = &differ->new.unordered;
    uint32_t removed = 0, added = 0;
    for (uint32_t a = 0, b = 0; a < old->all.count || b < new->all.count;) {
        uint32_t old_key = a < old->all.count ? old->all.items[a].key : UINT32_MAX;
        uint32_t new_key = b < new->all.count ? new->all.items[b].key : UINT32_MAX;
        if (old_key < new_key)
            old->all.items[removed++] = old->all.items[a];
        else if (new_key < old_key)
            new->all.items[added++] = new->all.items[b];
        a += old_key <= new_key;
        b += new_key <= old_key;
    }
    if (!removed && !added)
        return;
    old->all.count = removed;
    new->all.count = added;
    sort_by_offset(old);
    sort_by_offset(new);
    show(differ, '-', old->all.items, 0, removed);
    show(differ, '+', new->all.items, 0, added);
    finish_hunk(differ, old, 0, new, 0);
}

static void compare_listings(struct differ *differ)
{
    assign_keys(&differ->old, &differ->new);
    struct alignment alignment =
        align_lines(differ->job, &differ->old.ordered, &differ->new.ordered);
    for (uint32_t first = 0, end; first < alignment.edits.count; first = end) {
        end = hunk_end(&alignment, first, differ->options->context);
        add_hunk(differ, &alignment.edits.items[first], &alignment.edits.items[end - 1]);
    }
    job_free(differ->job, alignment.edits.items);
    compare_declarations(differ);
}

static const struct function *definition_at(const struct version *version, uint32_t index)
{
    const struct item *item = &version->module.items.items[index];
    return item->kind == ITEM_FUNCTION && item->function->has_body ? item->function : NULL;
}

/* From a name's key to 1 + the index of its item. */
static struct map index_definitions(const struct version *version)
{
    struct map definitions = {.job = version->unit->job};
    for (uint32_t i = 0; i < version->module.items.count; i++)
        if (definition_at(version, i))
            *map_slot(&definitions, name_key(definition_at(version, i)->name)) = i + 1;
    return definitions;
}

static const struct function *namesake(const struct function *function, const struct version *own,
                                       const struct version *other, const struct map *definitions)
{
    const struct atom *stem = atom_at(&own->unit->names, function->name.stem);
    struct name name = {intern(&other->unit->names, stem->text, stem->length),
                        function->name.index};
    uint32_t place = map_get(definitions, name_key(name));
    return place ? definition_at(other, place - 1) : NULL;
}

static void compare_functions(struct differ *differ, const struct function *old,
                              const struct function *new)
{
    list_function(&differ->old, old);
    list_function(&differ->new, new);
    compare_listings(differ);
}

struct difference diff_modules(const struct version *old, const struct version *new,
                               const struct diff_options *options)
{
    struct job *job = old->unit->job;
    struct differ differ = {
        .job = job, .options = options, .text = {.job = job}, .line = {.job = job}};
    struct names shapes;
    names_init(&shapes, job);
    listing_init(&differ.old, old, options, &shapes);
    listing_init(&differ.new, new, options, &shapes);
    struct map old_definitions = index_definitions(old), new_definitions = index_definitions(new);
    list_module(&differ.old, &old_definitions);
    list_module(&differ.new, &new_definitions);
    compare_listings(&differ);

    for (uint32_t i = 0; i < old->module.items.count; i++) {
        const struct function *function = definition_at(old, i);
        if (function)
            compare_functions(&differ, function, namesake(function, old, new, &new_definitions));
    }
    for (uint32_t i = 0; i < new->module.items.count; i++) {
        const struct function *function = definition_at(new, i);
        if (function && !namesake(function, new, old, &old_definitions))
            compare_functions(&differ, NULL, function);
    }
    return differ.difference;
}
