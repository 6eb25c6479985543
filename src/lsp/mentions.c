/* An operand means what the checker bound it to. The checker leaves no binding in an initializer,
 * an .alias or a half-typed statement, so the walk also keeps a symbol table for those. */
#include "lsp/mentions.h"

struct walk {
    struct mention_visitor *visitor; /* or null */
    struct analysis *analysis;
    const struct item *item;
    const struct statement *statement;
};

static struct name name_at(struct analysis *analysis, struct span span)
{
    struct unit *unit = analysis->unit;
    return name_from_text(&unit->names, unit->source.text + span.begin, span.end - span.begin);
}

struct span narrow_to_name(struct analysis *analysis, struct span span, struct name name)
{
    for (uint32_t at = span.begin; at < span.end;) {
        struct token token = token_from(analysis, at);
        if (token.kind == TOKEN_END || token.span.end > span.end)
            break;
        if (token.kind == TOKEN_NAME && name_equal(name_at(analysis, token.span), name))
            return token.span;
        at = token.span.end;
    }
    return span;
}

static bool is_range(const struct symbol *symbol)
{
    return symbol->variable && symbol->variable->is_range;
}

static struct symbol variable_symbol(const struct declaration *declaration,
                                     const struct variable *variable, enum symbol_origin origin)
{
    return (struct symbol){
        .kind = declaration->space == SPACE_reg ? SYMBOL_REGISTER : SYMBOL_VARIABLE,
        .origin = origin,
        .type = declaration->type,
        .space = declaration->space,
        .vector = declaration->vector,
        .name = variable->name,
        .span = variable->span,
        .declaration = declaration,
        .variable = variable,
    };
}

static struct symbol function_symbol(const struct function *function)
{
    return (struct symbol){.kind = SYMBOL_FUNCTION,
                           .origin = ORIGIN_MODULE,
                           .name = function->name,
                           .span = function->name_span,
                           .function = function};
}

static void add_to_scope(struct analysis *analysis, struct arena *arena, struct symbol symbol)
{
    if (!symbol.name.stem)
        return;
    struct entry *entry = ARENA_NEW(arena, struct entry);
    entry->symbol = symbol;
    entry->is_range = is_range(&symbol);
    entry->range = symbol.variable ? (uint32_t)symbol.variable->range : 0;
    scope_add(&analysis->scopes, entry);
}

static void declare_in_module(struct analysis *analysis, struct symbol symbol, bool defines)
{
    if (symbol.name.stem && (defines || !scope_find(&analysis->scopes, symbol.name)))
        add_to_scope(analysis, &analysis->unit->arena, symbol);
}

void declare_module_names(struct analysis *analysis)
{
    for (uint32_t i = 0; i < analysis->module.items.count; i++) {
        const struct item *item = &analysis->module.items.items[i];
        if (item->kind == ITEM_FUNCTION)
            declare_in_module(analysis, function_symbol(item->function), item->function->has_body);
        if (item->kind != ITEM_DECLARATION)
            continue;
        for (const struct variable *at = item->declaration->variables; at; at = at->next)
            declare_in_module(analysis, variable_symbol(item->declaration, at, ORIGIN_MODULE),
                              item->declaration->linkage != LINKAGE_EXTERN);
    }
}

static void visit(struct walk *walk, struct mention mention, const struct symbol *symbol)
{
    mention.item = walk->item;
    mention.statement = walk->statement;
    mention.member = is_range(symbol) && !mention.is_declaration ? mention.name.index : NO_INDEX;
    if (walk->visitor)
        walk->visitor->visit(walk->visitor, &mention, symbol);
}

static void visit_declared(struct walk *walk, struct symbol symbol)
{
    if (!symbol.name.stem)
        return;
    if (symbol.origin != ORIGIN_MODULE)
        add_to_scope(walk->analysis, &walk->analysis->locals, symbol);
    visit(walk, (struct mention){symbol.span, symbol.name, .is_declaration = true}, &symbol);
}

static void visit_unbound(struct walk *walk, struct name name, struct span span)
{
    const struct entry *entry = scope_find(&walk->analysis->scopes, name);
    if (entry)
        visit(walk, (struct mention){.span = span, .name = name}, &entry->symbol);
}

static void walk_broken(struct walk *walk, struct span span)
{
    for (struct token token = token_from(walk->analysis, span.begin);
         token.kind != TOKEN_END && token.span.end <= span.end;
         token = token_from(walk->analysis, token.span.end))
        if (token.kind == TOKEN_NAME)
            visit_unbound(walk, name_at(walk->analysis, token.span), token.span);
}

/* The grammar nests operands three deep at most. */
static void walk_operands(struct walk *walk, const struct operand *operands, uint32_t count)
{
    for (const struct operand *operand = operands; count--; operand++) {
        if (operand_has_items(operand))
            walk_operands(walk, operand->items, operand->count);
        if (!operand_has_name(operand))
            continue;
        const struct binding *bindings = walk->item->function->bindings;
        const struct symbol *symbol = bindings ? bindings[operand->binding].symbol : NULL;
        if (symbol)
            visit(walk, (struct mention){operand->span, operand->name, .operand = operand}, symbol);
        else
            visit_unbound(walk, operand->name, operand->span);
    }
}

static void walk_declaration(struct walk *walk, const struct declaration *declaration,
                             enum symbol_origin origin)
{
    for (const struct variable *at = declaration->variables; at; at = at->next) {
        visit_declared(walk, variable_symbol(declaration, at, origin));
        struct data_reader reader = {.rest = at->initializer};
        for (struct datum datum; data_read(&reader, &datum);)
            if (datum.kind == DATUM_NAME)
                visit_unbound(walk, datum.name, datum.span);
    }
}

static void visit_labelled(struct walk *walk, const struct directive *directive,
                           enum symbol_kind kind)
{
    visit_declared(walk, (struct symbol){.kind = kind,
                                         .origin = ORIGIN_BODY,
                                         .name = directive->label.name,
                                         .span = directive->label.span,
                                         .directive = directive});
    walk_operands(walk, directive->operands, directive->operand_count);
}

static void walk_directive(struct walk *walk, const struct directive *directive)
{
    for (uint32_t i = 0; directive->kind == DIRECTIVE_ALIAS && i < directive->word_count; i++)
        visit_unbound(walk, directive->words[i].name, directive->words[i].span);
    if (!walk->statement)
        return;
    if (directive->kind == DIRECTIVE_BRANCHTARGETS)
        visit_labelled(walk, directive, SYMBOL_BRANCH_TARGETS);
    else if (directive->kind == DIRECTIVE_CALLTARGETS)
        visit_labelled(walk, directive, SYMBOL_CALL_TARGETS);
    else if (directive->kind == DIRECTIVE_CALLPROTOTYPE)
        visit_labelled(walk, directive, SYMBOL_PROTOTYPE);
}

static struct symbol label_symbol(const struct statement *statement)
{
    return (struct symbol){.kind = SYMBOL_LABEL,
                           .origin = ORIGIN_BODY,
                           .name = statement->label.name,
                           .span = statement->span};
}

static void walk_statement(struct walk *walk, const struct statement *statement)
{
    struct scopes *scopes = &walk->analysis->scopes;
    const struct instruction *instruction = &statement->instruction;
    walk->statement = statement;
    switch (statement->kind) {
    case STATEMENT_INSTRUCTION:
        walk_operands(walk, instruction->guard, instruction->guard != NULL);
        walk_operands(walk, instruction->operands, instruction->operand_count);
        break;
    case STATEMENT_LABEL:
        visit_declared(walk, label_symbol(statement));
        break;
    case STATEMENT_DECLARATION:
        walk_declaration(walk, statement->declaration, ORIGIN_BODY);
        break;
    case STATEMENT_DIRECTIVE:
        walk_directive(walk, statement->directive);
        break;
    case STATEMENT_OPEN:
        scope_open(scopes);
        break;
    case STATEMENT_CLOSE:
        if (scopes->depth > DEPTH_FUNCTION)
            scope_close(scopes);
        break;
    case STATEMENT_BROKEN:
        walk_broken(walk, statement->span);
        break;
    }
}

/* A label can be named before it stands, so those of the scopes that are open at `first` are
 * declared ahead. */
static void declare_later_labels(struct analysis *analysis, const struct function *function,
                                 uint32_t first)
{
    unsigned depth = 0;
    for (uint32_t i = first; i < function->statement_count; i++) {
        const struct statement *statement = &function->statements[i];
        depth += statement->kind == STATEMENT_OPEN;
        depth -= statement->kind == STATEMENT_CLOSE && depth;
        if (statement->kind == STATEMENT_LABEL && !depth)
            add_to_scope(analysis, &analysis->locals, label_symbol(statement));
    }
}

/* Walks the statements that begin before the offset, and gives their count. */
static uint32_t enter_function(struct walk *walk, const struct function *function, uint32_t offset)
{
    scope_open(&walk->analysis->scopes);
    for (const struct declaration *at = function->prototype.results; at; at = at->next)
        walk_declaration(walk, at, ORIGIN_RESULT);
    visit_declared(walk, function_symbol(function));
    for (const struct declaration *at = function->prototype.parameters; at; at = at->next)
        walk_declaration(walk, at, ORIGIN_PARAMETER);
    declare_later_labels(walk->analysis, function, 0);
    uint32_t count = 0;
    while (count < function->statement_count && function->statements[count].span.begin < offset)
        walk_statement(walk, &function->statements[count++]);
    return count;
}

static void leave_function(struct analysis *analysis)
{
    while (analysis->scopes.depth > DEPTH_MODULE)
        scope_close(&analysis->scopes);
    arena_reset(&analysis->locals);
}

static void walk_item(struct walk *walk, const struct item *item)
{
    walk->item = item;
    walk->statement = NULL;
    switch (item->kind) {
    case ITEM_DIRECTIVE:
        walk_directive(walk, item->directive);
        break;
    case ITEM_DECLARATION:
        walk_declaration(walk, item->declaration, ORIGIN_MODULE);
        break;
    case ITEM_FUNCTION:
        enter_function(walk, item->function, UINT32_MAX);
        leave_function(walk->analysis);
        break;
    case ITEM_BROKEN:
        walk_broken(walk, item->span);
        break;
    }
}

void visit_mentions(struct analysis *analysis, struct span span, struct mention_visitor *visitor)
{
    struct walk walk = {.visitor = visitor, .analysis = analysis};
    for (uint32_t i = 0; i < analysis->module.items.count; i++) {
        const struct item *item = &analysis->module.items.items[i];
        if (item->span.begin <= span.end && span.begin <= item->span.end)
            walk_item(&walk, item);
    }
}

void visit_visible(struct analysis *analysis, uint32_t offset, struct symbol_visitor *visitor)
{
    struct walk walk = {.analysis = analysis};
    for (uint32_t i = 0; i < analysis->module.items.count; i++) {
        const struct item *item = &analysis->module.items.items[i];
        if (item->kind == ITEM_FUNCTION && item->function->has_body && item->span.begin < offset)
            walk.item = item;
    }
    if (!walk.item)
        return;
    const struct function *function = walk.item->function;
    declare_later_labels(analysis, function, enter_function(&walk, function, offset));
    for (uint32_t i = analysis->scopes.visible.count; i--;)
        visitor->visit(visitor, &analysis->scopes.visible.items[i]->symbol);
    leave_function(analysis);
}

struct subject_search {
    struct mention_visitor visitor;
    struct analysis *analysis;
    uint32_t offset;
    struct subject *subject;
    bool is_found;
};

static void match_offset(struct mention_visitor *visitor, const struct mention *mention,
                         const struct symbol *symbol)
{
    struct subject_search *search = (struct subject_search *)visitor;
    if (search->is_found || !span_touches(mention->span, search->offset))
        return;
    *search->subject = (struct subject){*mention, *symbol};
    search->subject->mention.span = narrow_to_name(search->analysis, mention->span, mention->name);
    search->is_found = true;
}

bool find_subject(struct analysis *analysis, uint32_t offset, struct subject *subject)
{
    struct subject_search search = {{match_offset}, analysis, offset, subject, false};
    visit_mentions(analysis, (struct span){offset, offset}, &search.visitor);
    if (search.is_found && subject->symbol.origin == ORIGIN_MODULE && !is_range(&subject->symbol)) {
        const struct entry *definition = scope_find(&analysis->scopes, subject->symbol.name);
        if (definition && !definition->is_range)
            subject->symbol = definition->symbol;
    }
    return search.is_found;
}

struct mention_search {
    struct mention_visitor visitor;
    struct analysis *analysis;
    const struct subject *subject;
    struct job *job;
    struct mentions found;
};

static bool is_global(const struct symbol *symbol)
{
    return symbol->origin <= ORIGIN_MODULE;
}

/* A name of the module may be declared several times. */
static bool is_same_symbol(const struct symbol *a, const struct symbol *b)
{
    if (!name_equal(a->name, b->name) || is_global(a) != is_global(b))
        return false;
    return is_global(a) ? is_range(a) == is_range(b) : a->span.begin == b->span.begin;
}

static void match_subject(struct mention_visitor *visitor, const struct mention *mention,
                          const struct symbol *symbol)
{
    struct mention_search *search = (struct mention_search *)visitor;
    uint32_t member = search->subject->mention.member;
    if ((member != mention->member && member != NO_INDEX && !mention->is_declaration) ||
        !is_same_symbol(symbol, &search->subject->symbol))
        return;
    struct mention *found = VECTOR_PUSH(search->job, search->found.list);
    *found = *mention;
    found->span = narrow_to_name(search->analysis, mention->span, mention->name);
}

struct mentions find_mentions(struct analysis *analysis, const struct subject *subject,
                              struct job *job)
{
    struct mention_search search = {{match_subject}, analysis, subject, job, {{0}}};
    struct span everywhere = {0, UINT32_MAX};
    visit_mentions(analysis, is_global(&subject->symbol) ? everywhere : subject->mention.span,
                   &search.visitor);
    return search.found;
}
