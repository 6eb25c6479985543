/* The names that can stand as the operand at the cursor. */
#include "base/text.h"
#include "lsp/completion.h"
#include "lsp/mentions.h"

#include <inttypes.h>
#include <stdlib.h>

/* Of one range such as %r<9000>. */
enum { MAX_MEMBERS = 100 };

struct demand {
    uint32_t registers; /* a bit for each type */
    bool special, variable, label, function;
};

static const struct demand anything = {UINT32_MAX, true, true, true, true};

static uint32_t type_bit(enum type type)
{
    return type < 32 ? UINT32_C(1) << type : 0;
}

static void add_demand(struct demand *demand, const struct operand_spec *spec)
{
    if (spec->kind == SPEC_PAIR || spec->kind == SPEC_TUPLE) {
        for (unsigned i = 0; i < spec->count; i++)
            add_demand(demand, &spec->items[i]);
    } else if (spec->kind == SPEC_ANY) {
        *demand = anything;
    } else if (spec->kind == SPEC_LABEL) {
        demand->label = true;
    } else if (spec->kind == SPEC_ADDRESS || spec->kind == SPEC_HANDLE) {
        demand->variable = true;
        for (enum type type = 0; type < TYPE_COUNT; type++)
            if (type_is_integral(type) && (type_bits(type) == 32 || type_bits(type) == 64))
                demand->registers |= type_bit(type);
    } else if (spec->kind != SPEC_IMMEDIATE) {
        demand->registers |= spec->registers;
        demand->special |= has_trait(spec, TRAIT_special);
        demand->variable |= has_trait(spec, TRAIT_symbol);
        demand->function |= has_trait(spec, TRAIT_symbol);
    }
}

static struct demand demand_at(struct completion *completion)
{
    const struct cursor *cursor = &completion->request->cursor;
    if (cursor->place == AT_GUARD)
        return (struct demand){.registers = type_bit(TYPE_pred)};
    const struct signature *signature = signatures_at(cursor, &completion->arena);
    if (!signature || signature->opcode == OP_call)
        return anything;
    struct demand demand = {0};
    for (; signature; signature = signature->next)
        if (cursor->operand < signature->operand_count)
            add_demand(&demand, &signature->operands[cursor->operand]);
    return demand;
}

static const char *typed_text(struct completion *completion)
{
    const struct excerpt *excerpt = &completion->request->cursor.excerpt;
    return arena_string(&completion->arena, excerpt->source.text + completion->begin,
                        excerpt->offset - completion->begin);
}

static void offer_special(struct completion *completion, const struct special_register *special)
{
    struct arena *arena = &completion->arena;
    const char *type = type_name(special->type);
    for (int axis = 0; special->vector && axis < 3; axis++)
        offer(completion, COMPLETE_SPECIAL, arena_printf(arena, "%s.%c", special->name, 'x' + axis),
              type);
    for (int i = 0; i < special->count; i++)
        offer(completion, COMPLETE_SPECIAL,
              arena_printf(arena, "%s%d", special->name, special->first + i), type);
    if (!special->vector && !special->count)
        offer(completion, COMPLETE_SPECIAL, special->name, type);
}

/* In a string the user types the sign, because the host decides whether that is % or %%. */
static void offer_specials(struct completion *completion, const struct demand *demand)
{
    const struct cursor *cursor = &completion->request->cursor;
    if (!demand->special || (cursor->excerpt.string && *typed_text(completion) != '%'))
        return;
    for (size_t i = 0; i < special_register_count; i++) {
        const struct special_register *special = &special_registers[i];
        if ((demand->registers & type_bit(special->type) || special->reads_narrow) &&
            gate_suits(gate_from(special->version, special->sm), &cursor->audience))
            offer_special(completion, special);
    }
}

struct name_offers {
    struct symbol_visitor visitor;
    struct completion *completion;
    struct demand demand;
    struct map offered;
    const char *typed;
};

static void offer_name(struct name_offers *offers, const struct symbol *symbol, struct name name)
{
    struct completion *completion = offers->completion;
    uint32_t *is_offered = map_slot(&offers->offered, name_key(name));
    if ((*is_offered)++)
        return;
    const struct demand *demand = &offers->demand;
    bool is_wanted = symbol->kind == SYMBOL_REGISTER   ? demand->registers & type_bit(symbol->type)
                     : symbol->kind == SYMBOL_VARIABLE ? demand->variable
                     : symbol->kind == SYMBOL_FUNCTION ? demand->function
                                                       : demand->label;
    if (!is_wanted)
        return;
    struct buffer text = {.job = &completion->request->job};
    name_append(&completion->request->document->analysis.unit->names, name, &text);
    offer(completion,
          symbol->kind == SYMBOL_FUNCTION  ? COMPLETE_FUNCTION
          : symbol->kind > SYMBOL_FUNCTION ? COMPLETE_LABEL
                                           : COMPLETE_VARIABLE,
          buffer_string(&text), symbol->type ? type_name(symbol->type) : NULL);
}

/* The members whose numbers start with the digits that are typed: 12, then 120 to 129, and so on.
 */
static void offer_members(struct name_offers *offers, const struct symbol *symbol)
{
    struct names *names = &offers->completion->request->document->analysis.unit->names;
    const char *stem = name_text(names, symbol->name);
    uint64_t count = symbol->variable->range, first = 0, width = count;
    const char *digits = starts_with(offers->typed, stem) ? offers->typed + strlen(stem) : "";
    if (count > MAX_MEMBERS && *digits >= '1' && *digits <= '9') {
        first = strtoull(digits, NULL, 10);
        width = 1;
    }
    for (unsigned left = MAX_MEMBERS; first < count && left; first *= 10, width *= 10) {
        for (uint64_t i = first; i < first + width && i < count && left; i++, left--) {
            const char *member = arena_printf(&offers->completion->arena, "%s%" PRIu64, stem, i);
            offer_name(offers, symbol, name_from_text(names, member, strlen(member)));
        }
        if (!first)
            break;
    }
    offers->completion->is_incomplete |= count > MAX_MEMBERS;
}

static void offer_symbol(struct symbol_visitor *visitor, const struct symbol *symbol)
{
    struct name_offers *offers = (struct name_offers *)visitor;
    if (symbol->variable && symbol->variable->is_range)
        offer_members(offers, symbol);
    else
        offer_name(offers, symbol, symbol->name);
}

/* A string is not checked on its own, so its names are known by their tokens. */
static void offer_names_of_string(struct completion *completion, const struct demand *demand)
{
    const struct source *source = &completion->request->cursor.excerpt.source;
    struct token_stream stream;
    token_stream_open(&stream, source);
    bool declares_registers = false;
    enum type type = TYPE_NONE;
    for (struct token token; (token = token_stream_next(&stream)).kind != TOKEN_END;) {
        const char *text = source->text + token.span.begin;
        size_t length = token.span.end - token.span.begin;
        if (token.kind == TOKEN_DOTTED) {
            declares_registers |= length == strlen(".reg") && !memcmp(text, ".reg", length);
            type = type_find(text, length);
        }
        declares_registers &= *text != ';';
        if (token.kind != TOKEN_NAME || text[length] == '<')
            continue;
        if (declares_registers && demand->registers & type_bit(type))
            offer(completion, COMPLETE_VARIABLE, arena_string(&completion->arena, text, length),
                  type_name(type));
        else if (text[length] == ':' && demand->label)
            offer(completion, COMPLETE_LABEL, arena_string(&completion->arena, text, length), NULL);
    }
    token_stream_close(&stream);
}

void complete_operand(struct completion *completion)
{
    struct request *request = completion->request;
    struct name_offers offers = {{offer_symbol},
                                 completion,
                                 demand_at(completion),
                                 {.job = &request->job},
                                 typed_text(completion)};
    bool has_selector = strchr(offers.typed, '.');
    if (!has_selector && request->cursor.excerpt.string)
        offer_names_of_string(completion, &offers.demand);
    else if (!has_selector)
        visit_visible(&request->document->analysis, request->offset, &offers.visitor);
    offer_specials(completion, &offers.demand);
}
