/* Gives every name in an operand its binding. */
#include "check/module/module.h"
#include "check/names/names.h"

struct special_entry {
    struct entry entry;
    const struct special_register *row;
};

uint32_t bind_entry(struct checker *checker, struct entry *entry)
{
    if (entry->bound_in != checker->body.serial) {
        entry->bound_in = checker->body.serial;
        entry->binding = new_binding(checker, &entry->symbol, NO_INDEX);
        if (entry->symbol.space == SPACE_shared)
            add_use(checker, entry);
    }
    return entry->binding;
}

/* A range gets an array at its first use if the function is long enough to pay for one. The
 * others share a map, where `binding` tells them apart. */
static uint32_t *member_slot(struct checker *checker, struct entry *range, uint32_t member)
{
    struct body *body = &checker->body;
    if (range->bound_in != body->serial) {
        range->bound_in = body->serial;
        range->binding = body->bindings.count;
        if (range->depth != DEPTH_MODULE && range->range <= body->member_budget) {
            body->member_budget -= range->range;
            range->members = ARENA_ARRAY(&body->scratch, uint32_t, range->range);
        }
    }
    if (range->members)
        return &range->members[member];
    return map_slot(&body->sparse_members, (uint64_t)range->binding << 32 | member);
}

static uint32_t bind_member(struct checker *checker, struct entry *range, uint32_t member)
{
    uint32_t *slot = member_slot(checker, range, member);
    if (!*slot)
        *slot = new_binding(checker, &range->symbol, member);
    return *slot;
}

static struct special_entry *new_special(struct checker *checker, struct name name,
                                         const struct special_register *row)
{
    struct special_entry *special = ARENA_NEW(&checker->unit->arena, struct special_entry);
    special->row = row;
    special->entry.symbol = (struct symbol){
        .kind = SYMBOL_SPECIAL,
        .origin = ORIGIN_BUILTIN,
        .special = row->special,
        .type = row->type,
        .space = SPACE_sreg,
        .vector = row->vector,
        .spread = row->spread,
        .reads_narrow = row->reads_narrow,
        .name = name,
    };
    return special;
}

/* Special registers become symbols when they are first named, so a small file pays for few. */
static struct special_entry *find_special(struct checker *checker, struct name name)
{
    enum { NOT_SPECIAL = 1, FIRST_SPECIAL };
    if (atom_at(&checker->unit->names, name.stem)->text[0] != '%')
        return NULL;
    uint32_t *place = map_slot(&checker->special_places, name_key(name));
    if (!*place) {
        const struct special_register *row = special_register_find(&checker->unit->names, name);
        *place = row ? FIRST_SPECIAL + checker->specials.count : NOT_SPECIAL;
        if (row)
            *VECTOR_PUSH(checker->unit->job, checker->specials) = new_special(checker, name, row);
    }
    return *place == NOT_SPECIAL ? NULL : checker->specials.items[*place - FIRST_SPECIAL];
}

static uint32_t bind_special(struct checker *checker, struct special_entry *special,
                             const struct operand *operand)
{
    const struct special_register *row = special->row;
    if (require(checker, row->version, row->sm, operand->span,
                row->count ? spell(checker, operand->name) : row->name) &&
        (row->special == SPECIAL_perctamemoryoffset || row->special == SPECIAL_perctamemorysize))
        check_per_cta_memory(checker, operand->span);
    uint32_t binding = bind_entry(checker, &special->entry);
    checker->body.bindings.items[binding].member = special_register_member(row, operand->name);
    return binding;
}

static void add_forward_use(struct checker *checker, struct operand *operand)
{
    struct body *body = &checker->body;
    uint32_t *latest = map_slot(&body->open_uses, name_key(operand->name));
    *VECTOR_PUSH(checker->unit->job, body->forward_uses) =
        (struct forward_use){operand, body->statement, *latest};
    *latest = body->forward_uses.count;
}

static __attribute__((noinline)) uint32_t bind_name(struct checker *checker,
                                                    struct operand *operand)
{
    struct entry *entry = scope_find(&checker->scopes, operand->name);
    if (entry) {
        checker->body.has_odd_address |=
            operand->kind == OPERAND_ADDRESS || entry->symbol.kind != SYMBOL_REGISTER;
        return entry->is_range ? bind_member(checker, entry, operand->name.index)
                               : bind_entry(checker, entry);
    }
    struct special_entry *special = find_special(checker, operand->name);
    if (special)
        return bind_special(checker, special, operand);
    add_forward_use(checker, operand);
    return 0;
}

static inline void bind_named(struct checker *checker, struct operand *operand)
{
    const struct symbol *range = bind_plain_member(checker, operand);
    if (!range)
        operand->binding = bind_name(checker, operand);
    else if (operand->kind == OPERAND_ADDRESS && range->size != sizeof(uint64_t))
        checker->body.has_odd_address = true;
}

void bind_operands(struct checker *checker, struct operand *operands, uint32_t count)
{
    for (struct operand *operand = operands; count--; operand++) {
        if (operand_has_name(operand))
            bind_named(checker, operand);
        else if (operand_has_items(operand))
            bind_operands(checker, operand->items, operand->count);
    }
}

/* The open uses of a name are a stack, and those inside the label's scope are on top. */
void resolve_forward_uses(struct checker *checker, const struct entry *label)
{
    struct body *body = &checker->body;
    uint32_t scope_start = body->scope_starts.items[body->scope_starts.count - 1];
    uint32_t *latest = map_slot(&body->open_uses, name_key(label->symbol.name));
    while (*latest && body->forward_uses.items[*latest - 1].statement >= scope_start) {
        const struct forward_use *use = &body->forward_uses.items[*latest - 1];
        use->operand->binding = label->binding;
        *latest = use->earlier;
    }
}
