#include "check/names/scope.h"

void scopes_init(struct scopes *scopes, struct job *job, struct names *names)
{
    *scopes = (struct scopes){.job = job,
                              .names = names,
                              .module_numbered = {.job = job},
                              .function_numbered = {.job = job}};
}

void scopes_cover_atoms(struct scopes *scopes)
{
    uint32_t known = scopes->stems.count, count = scopes->names->atoms.count;
    if (count <= known)
        return;
    VECTOR_RESERVE(scopes->job, scopes->stems, count);
    memset(scopes->stems.items + known, 0, (count - known) * sizeof *scopes->stems.items);
    scopes->stems.count = count;
}

static struct stem *stem_at(struct scopes *scopes, uint32_t atom)
{
    if (atom >= scopes->stems.count)
        scopes_cover_atoms(scopes);
    return &scopes->stems.items[atom];
}

/* ptxas takes all of a name's last digits for the member, so nothing names a member of %x1<4>.
 * Such a range is filed under a stem that no identifier has. */
static struct stem *stem_of_range(struct scopes *scopes, struct name name)
{
    if (name.index == NO_INDEX)
        return stem_at(scopes, name.stem);
    const char *text = name_text(scopes->names, name);
    return stem_at(scopes, intern(scopes->names, text, strlen(text) + 1));
}

uint32_t range_stem_of_member(struct scopes *scopes, struct name name)
{
    if (name.index == NO_INDEX)
        return 0;
    const struct atom *stem = atom_at(scopes->names, name.stem);
    uint32_t length = stem->length;
    while (length > 1 && stem->text[length - 1] == '0')
        length--;
    return length == stem->length ? name.stem : intern(scopes->names, stem->text, length);
}

static struct entry *find_single(struct scopes *scopes, struct name name)
{
    const struct stem *stem = stem_at(scopes, name.stem);
    if (name.index == NO_INDEX)
        return stem->plain;
    if (!stem->numbered)
        return NULL;
    uint32_t place = map_get(&scopes->function_numbered, name_key(name));
    if (!place && stem->is_numbered_in_module)
        place = map_get(&scopes->module_numbered, name_key(name));
    return place ? scopes->visible.items[place - 1] : NULL;
}

static struct entry *find_range(struct scopes *scopes, struct name member)
{
    struct entry *range = stem_at(scopes, range_stem_of_member(scopes, member))->range;
    while (range && member.index >= range->range)
        range = range->shadowed;
    return range;
}

struct entry *scope_find(struct scopes *scopes, struct name name)
{
    struct entry *single = find_single(scopes, name);
    if (name.index == NO_INDEX)
        return single;
    struct entry *range = find_range(scopes, name);
    return range && (!single || range->depth >= single->depth) ? range : single;
}

static struct entry *in_this_scope(const struct scopes *scopes, struct entry *entry)
{
    return entry && entry->depth == scopes->depth ? entry : NULL;
}

static bool collides_with_ranges(const struct entry *entry)
{
    return entry->symbol.kind == SYMBOL_REGISTER || entry->symbol.kind == SYMBOL_VARIABLE;
}

struct entry *scope_conflict(struct scopes *scopes, const struct entry *entry)
{
    struct name name = entry->symbol.name;
    if (!entry->is_range) {
        struct entry *same = in_this_scope(scopes, find_single(scopes, name));
        if (same || name.index == NO_INDEX || !collides_with_ranges(entry))
            return same;
        return in_this_scope(scopes, find_range(scopes, name));
    }
    const struct stem *stem = stem_of_range(scopes, name);
    if (in_this_scope(scopes, stem->range))
        return stem->range;
    if (in_this_scope(scopes, stem->numbered) && stem->numbered->lowest < entry->range)
        return find_single(scopes, (struct name){name.stem, stem->numbered->lowest});
    return NULL;
}

static void add_numbered(struct scopes *scopes, struct entry *entry)
{
    struct name name = entry->symbol.name;
    struct stem *stem = stem_at(scopes, name.stem);
    /* ptxas lets a range take the place of an earlier member 0. */
    entry->lowest = collides_with_ranges(entry) && name.index ? name.index : NO_INDEX;
    if (in_this_scope(scopes, stem->numbered) && stem->numbered->lowest < entry->lowest)
        entry->lowest = stem->numbered->lowest;
    entry->sibling = stem->numbered;
    stem->numbered = entry;

    bool in_module = scopes->depth == DEPTH_MODULE;
    stem->is_numbered_in_module |= in_module;
    uint32_t *place =
        map_slot(in_module ? &scopes->module_numbered : &scopes->function_numbered, name_key(name));
    entry->shadowed = *place ? scopes->visible.items[*place - 1] : NULL;
    *place = entry->place;
}

static bool is_numbered(const struct entry *entry)
{
    return !entry->is_range && entry->symbol.name.index != NO_INDEX;
}

/* Where the innermost entry of a name that is not numbered is kept. */
static struct entry **direct_slot(struct scopes *scopes, const struct entry *entry)
{
    struct name name = entry->symbol.name;
    if (entry->is_range)
        return &stem_of_range(scopes, name)->range;
    return &stem_at(scopes, name.stem)->plain;
}

void scope_add(struct scopes *scopes, struct entry *entry)
{
    *VECTOR_PUSH(scopes->job, scopes->visible) = entry;
    entry->place = scopes->visible.count;
    entry->depth = scopes->depth;
    if (is_numbered(entry)) {
        add_numbered(scopes, entry);
        return;
    }
    struct entry **slot = direct_slot(scopes, entry);
    entry->shadowed = *slot;
    *slot = entry;
}

static void forget(struct scopes *scopes, const struct entry *entry)
{
    if (!is_numbered(entry)) {
        *direct_slot(scopes, entry) = entry->shadowed;
        return;
    }
    struct name name = entry->symbol.name;
    stem_at(scopes, name.stem)->numbered = entry->sibling;
    if (scopes->depth > DEPTH_FUNCTION)
        *map_slot(&scopes->function_numbered, name_key(name)) =
            entry->shadowed ? entry->shadowed->place : 0;
}

void scope_open(struct scopes *scopes)
{
    scopes->depth++;
}

void scope_close(struct scopes *scopes)
{
    while (scopes->visible.count &&
           in_this_scope(scopes, scopes->visible.items[scopes->visible.count - 1]))
        forget(scopes, scopes->visible.items[--scopes->visible.count]);
    if (--scopes->depth == DEPTH_MODULE)
        map_clear(&scopes->function_numbered);
}
