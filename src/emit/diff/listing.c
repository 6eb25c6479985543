#include "emit/diff/listing.h"

#include "emit/diff/placeless.h"
#include "emit/labels.h"

void listing_init(struct listing *listing, const struct version *version,
                  const struct diff_options *options, struct names *shapes)
{
    struct job *job = version->unit->job;
    *listing = (struct listing){.version = version,
                                .options = options,
                                .shapes = shapes,
                                .printer = ast_printer_new(version->unit, &listing->text),
                                .pinned = {.job = job},
                                .text = {.job = job},
                                .flow = flow_new(job)};
    listing->printer.is_abstract = true;
    listing->printer.drops_debug_target = options->strip_debug;
    listing->printer.debug_stem = "#";
    if (!options->strip_debug)
        number_debug_labels(&listing->printer, &version->module, &listing->pinned);
}

static void print_statement(struct ast_printer *printer, const struct statement *statement)
{
    if (statement->kind == STATEMENT_INSTRUCTION) {
        print_checked_instruction(printer, &statement->instruction);
    } else if (statement->kind == STATEMENT_LABEL) {
        print_binding(printer, statement->label.binding, statement->label.name);
        buffer_putc(printer->out, ':');
    } else if (statement->kind == STATEMENT_DIRECTIVE) {
        print_directive(printer, statement->directive);
    } else {
        buffer_putc(printer->out, statement->kind == STATEMENT_OPEN ? '{' : '}');
    }
}

static void print_line(struct ast_printer *printer, const struct line *line)
{
    if (line->kind == LINE_STATEMENT) {
        print_statement(printer, line->statement);
    } else if (line->kind == LINE_VARIABLE) {
        print_variable(printer, line->declaration, line->variable);
    } else {
        print_function_name(printer, line->function);
    }
    if (line->kind != LINE_PROTOTYPE)
        return;
    const struct prototype *prototype = &line->function->prototype;
    print_parameters(printer, prototype->parameters, false);
    for (const struct directive *tuning = prototype->directives; tuning; tuning = tuning->next) {
        buffer_putc(printer->out, ' ');
        print_directive(printer, tuning);
    }
}

void show_line(const struct listing *listing, const struct line *line, struct buffer *out)
{
    struct ast_printer printer = ast_printer_new(listing->version->unit, out);
    printer.bindings = listing->printer.bindings;
    bool is_label = line->kind == LINE_STATEMENT && line->statement->kind == STATEMENT_LABEL;
    if (listing->function && line->kind != LINE_NAME && !is_label)
        buffer_puts(out, "    ");
    print_line(&printer, line);
}

static void add_line(struct listing *listing, struct lines *lines, struct line line)
{
    struct ast_printer *printer = &listing->printer;
    listing->text.length = 0;
    line.first_mention = printer->mentions.count;
    print_line(printer, &line);
    line.mention_count = printer->mentions.count - line.first_mention;
    line.shape = intern(listing->shapes, listing->text.text, listing->text.length);
    *VECTOR_PUSH(listing->text.job, lines->all) = line;
}

static void add_statement(struct listing *listing, const struct statement *statement)
{
    if (statement->kind != STATEMENT_DIRECTIVE || !listing->options->strip_debug ||
        !is_debug_directive(statement->directive))
        add_line(listing, &listing->ordered,
                 (struct line){.offset = statement->span.begin, .statement = statement});
}

static void add_directive(struct listing *listing, struct directive *directive)
{
    struct statement *statement = ARENA_NEW(&listing->version->unit->arena, struct statement);
    *statement = (struct statement){
        .kind = STATEMENT_DIRECTIVE, .span = directive->span, .directive = directive};
    add_statement(listing, statement);
}

static void add_variables(struct listing *listing, struct lines *lines,
                          const struct declaration *declaration)
{
    for (const struct variable *variable = declaration->variables; variable;
         variable = variable->next)
        add_line(listing, lines,
                 (struct line){.kind = LINE_VARIABLE,
                               .offset = variable->span.begin,
                               .declaration = declaration,
                               .variable = variable});
}

static void start_lines(struct listing *listing, const struct function *function)
{
    struct ast_printer *printer = &listing->printer;
    listing->function = function;
    listing->ordered.all.count = listing->unordered.all.count = 0;
    printer->mentions.count = printer->aliases.count = 0;
    printer->bindings = function ? function->bindings : NULL;
    map_clear(&printer->declared);
}

static uint32_t add_alias(struct listing *listing, const char *stem, uint32_t number)
{
    struct ast_printer *printer = &listing->printer;
    *VECTOR_PUSH(listing->text.job, printer->aliases) =
        (struct alias){stem, stem ? (uint32_t)strlen(stem) : 0, number};
    return printer->aliases.count - 1;
}

static bool is_private(const struct declaration *declaration, const struct variable *variable)
{
    return !declaration->linkage && !variable->is_range;
}

/* Only a register's width matters, not its type. */
static const char *register_stem(const struct binding *binding)
{
    static const char widths[][5] = {"%1", "%8", "%16", "%32", "%64", "%128"};
    unsigned bits = type_bits(binding->type);
    return widths[bits < 8 ? 0 : __builtin_ctz(bits) - 2];
}

static void hide_name(struct listing *listing, uint32_t index, bool hides_symbols)
{
    struct ast_printer *printer = &listing->printer;
    const struct binding *binding = &listing->function->bindings[index];
    const struct symbol *symbol = binding->symbol;
    bool is_local = symbol && symbol->origin > ORIGIN_MODULE && binding->kind != SYMBOL_FUNCTION;
    uint32_t debug_number = is_local && binding->kind == SYMBOL_LABEL
                                ? map_get(&printer->debug_labels, name_key(symbol->name))
                                : 0;
    if (is_local && binding->kind == SYMBOL_REGISTER) {
        add_alias(listing, register_stem(binding), NO_INDEX);
    } else if (debug_number) {
        add_alias(
            listing,
            arena_printf(&printer->unit->arena, "%s%u", printer->debug_stem, debug_number - 1),
            NO_INDEX);
    } else if (is_local && hides_symbols && !map_get(&listing->pinned, name_key(symbol->name)) &&
               (!symbol->variable || is_private(symbol->declaration, symbol->variable))) {
        add_alias(listing, "?", NO_INDEX);
    } else if (is_local && binding->member == NO_INDEX) {
        /* The name stays, and is paired like a hidden one, since two scopes may each have it. */
        add_alias(listing, name_text(&printer->unit->names, symbol->name), NO_INDEX);
    } else {
        add_alias(listing, NULL, 0);
    }
    if (is_local && symbol->variable)
        *map_slot(&printer->declared, address_key(symbol->variable)) = index;
    else if (is_local && symbol->directive)
        *map_slot(&printer->declared, address_key(symbol->directive)) = index;
}

/* For what is declared and never named. */
static void make_anonymous(struct listing *listing, uint64_t key)
{
    if (!map_get(&listing->printer.declared, key)) {
        uint32_t alias = add_alias(listing, "?", 0);
        *map_slot(&listing->printer.declared, key) = alias;
    }
}

/* What a name in an initializer means shows only in the braces and the order of declarations. */
static void list_body(struct listing *listing, bool hides_symbols)
{
    const struct function *function = listing->function;
    bool *named = find_needed_bindings(listing->version->unit, function);
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct statement *statement = &function->statements[i];
        if (statement->kind == STATEMENT_DECLARATION &&
            statement->declaration->space != SPACE_reg) {
            for (const struct variable *variable = statement->declaration->variables; variable;
                 variable = variable->next)
                if (hides_symbols && is_private(statement->declaration, variable))
                    make_anonymous(listing, address_key(variable));
            add_variables(listing, hides_symbols ? &listing->unordered : &listing->ordered,
                          statement->declaration);
        } else if (statement->kind == STATEMENT_LABEL) {
            uint32_t binding = statement->label.binding;
            const struct alias *alias = &listing->printer.aliases.items[binding];
            if (named[binding] || alias->stem[0] != '?')
                add_statement(listing, statement);
        } else if (statement->kind == STATEMENT_DIRECTIVE) {
            if (statement->directive->label.name.stem)
                make_anonymous(listing, address_key(statement->directive));
            add_statement(listing, statement);
        } else if (statement->kind == STATEMENT_INSTRUCTION ||
                   (!hides_symbols && statement->kind != STATEMENT_DECLARATION)) {
            add_statement(listing, statement);
        }
    }
    job_free(listing->text.job, named);
}

void list_function(struct listing *listing, const struct function *function)
{
    start_lines(listing, function);
    if (!function)
        return;
    bool hides_symbols = !has_names_in_initializers(function);
    for (uint32_t i = 0; i < function->binding_count; i++)
        hide_name(listing, i, hides_symbols);
    add_line(
        listing, &listing->ordered,
        (struct line){.kind = LINE_NAME, .offset = function->span.begin, .function = function});
    for (const struct declaration *parameter = function->prototype.parameters; parameter;
         parameter = parameter->next)
        add_variables(listing, &listing->ordered, parameter);
    for (struct directive *tuning = function->prototype.directives; tuning; tuning = tuning->next)
        add_directive(listing, tuning);
    list_body(listing, hides_symbols);
}

static bool is_placeless(const struct line *line, const bool *registers)
{
    if (line->kind != LINE_STATEMENT || line->statement->kind != STATEMENT_INSTRUCTION)
        return false;
    const struct instruction *instruction = &line->statement->instruction;
    enum opcode opcode = instruction->signature->opcode;
    return (opcode == OP_ld || opcode == OP_cvta) && registers[instruction->operands[0].binding];
}

void loosen_placeless_lines(struct listing *listing)
{
    const bool *registers =
        listing->function ? find_placeless_registers(listing->flow, listing->function) : NULL;
    if (!registers)
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < listing->ordered.all.count; i++) {
        struct line line = listing->ordered.all.items[i];
        if (is_placeless(&line, registers))
            *VECTOR_PUSH(listing->text.job, listing->unordered.all) = line;
        else
            listing->ordered.all.items[kept++] = line;
    }
    listing->ordered.all.count = kept;
}

static void add_prototype(struct listing *listing, const struct function *function)
{
    const struct declaration *lists[] = {function->prototype.results,
                                         function->prototype.parameters};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const struct declaration *parameter = lists[i]; parameter; parameter = parameter->next)
            make_anonymous(listing, address_key(parameter->variables));
    add_line(listing, &listing->unordered,
             (struct line){
                 .kind = LINE_PROTOTYPE, .offset = function->span.begin, .function = function});
}

void list_module(struct listing *listing, const struct map *defined)
{
    start_lines(listing, NULL);
    add_alias(listing, NULL, 0);
    const struct module *module = &listing->version->module;
    for (uint32_t i = 0; i < module->items.count; i++) {
        const struct item *item = &module->items.items[i];
        if (item->kind == ITEM_DIRECTIVE)
            add_directive(listing, item->directive);
        else if (item->kind == ITEM_DECLARATION)
            add_variables(listing, &listing->unordered, item->declaration);
        else if (item->kind == ITEM_FUNCTION && !map_get(defined, name_key(item->function->name)))
            add_prototype(listing, item->function);
    }
}
