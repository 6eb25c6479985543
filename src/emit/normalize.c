#include "emit/normalize.h"

#include "emit/comments.h"
#include "emit/labels.h"
#include "emit/naming.h"

enum paragraph { PARAGRAPH_NONE, PARAGRAPH_HEADER, PARAGRAPH_LINES, PARAGRAPH_BLOCK };

struct normalizer {
    struct item_listener listener;
    struct normalize_options options;
    struct ast_printer printer;
    struct naming naming;
    struct comments comments;
    enum paragraph paragraph;
    bool is_for_debugger; /* then names and declarations shape the machine code */
    bool has_parameter_lists;

    /* Of the function at hand. */
    bool renames;
    const bool *kept_labels; /* null: all */
    struct map kept; /* scopes by their first statement; registers by address; labels by name */
    VECTOR(uint32_t) scopes;
    unsigned depth;
};

static void begin_line(struct normalizer *normalizer, struct span span, unsigned indent)
{
    if (normalizer->comments.spans.count)
        print_comments_before(&normalizer->comments, span.end, normalizer->depth,
                              normalizer->printer.out);
    print_indent(normalizer->printer.out, indent);
}

static void finish_line(struct normalizer *normalizer, struct span span)
{
    if (normalizer->comments.spans.count)
        end_line(&normalizer->comments, span.end, normalizer->printer.out);
    else
        buffer_putc(normalizer->printer.out, '\n');
}

static bool keeps_variable(const struct normalizer *normalizer,
                           const struct declaration *declaration, const struct variable *variable)
{
    if (declaration->space != SPACE_reg || !normalizer->depth || normalizer->is_for_debugger)
        return true;
    return !normalizer->renames && map_get(&normalizer->kept, address_key(variable));
}

static void print_declaration(struct normalizer *normalizer, const struct declaration *declaration,
                              struct span span)
{
    for (const struct variable *variable = declaration->variables; variable;
         variable = variable->next) {
        if (!keeps_variable(normalizer, declaration, variable))
            continue;
        begin_line(normalizer, span, normalizer->depth);
        print_variable(&normalizer->printer, declaration, variable);
        buffer_putc(normalizer->printer.out, ';');
        finish_line(normalizer, variable->next ? (struct span){0} : span);
    }
}

static bool keeps_directive(const struct normalizer *normalizer, const struct directive *directive)
{
    if (!normalizer->options.strip_debug)
        return true;
    if (directive->kind == DIRECTIVE_TARGET && directive->word_count == 1)
        return strcmp(name_text(&normalizer->printer.unit->names, directive->words[0].name),
                      "debug") != 0;
    return !is_debug_directive(directive);
}

/* A label that a section names has the same name wherever it stands. */
static void count_section_labels(struct normalizer *normalizer, const struct function *function)
{
    const struct map *numbered = &normalizer->printer.debug_labels,
                     *pinned = &normalizer->naming.pinned;
    for (uint32_t i = 0; i < function->statement_count && (numbered->count || pinned->count); i++) {
        if (function->statements[i].kind != STATEMENT_LABEL)
            continue;
        uint64_t key = name_key(function->statements[i].label.name);
        if (map_get(numbered, key) || map_get(pinned, key))
            ++*map_slot(&normalizer->kept, key);
    }
}

/* Once registers and labels have unique names, a scope matters only to a variable or a pragma. */
static void find_needed_scopes(struct normalizer *normalizer, const struct function *function)
{
    normalizer->scopes.count = 0;
    count_section_labels(normalizer, function);
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct statement *statement = &function->statements[i];
        if (statement->kind == STATEMENT_INSTRUCTION)
            continue;
        bool needs_scope = statement->kind == STATEMENT_DECLARATION
                               ? statement->declaration->space != SPACE_reg
                               : statement->kind == STATEMENT_DIRECTIVE &&
                                     statement->directive->kind == DIRECTIVE_PRAGMA;
        needs_scope |= statement->kind == STATEMENT_LABEL &&
                       map_get(&normalizer->kept, name_key(statement->label.name)) > 1;
        if (statement->kind == STATEMENT_OPEN)
            *VECTOR_PUSH(normalizer->kept.job, normalizer->scopes) = i;
        else if (statement->kind == STATEMENT_CLOSE)
            normalizer->scopes.count--;
        else if (needs_scope && normalizer->scopes.count)
            *map_slot(&normalizer->kept, normalizer->scopes.items[normalizer->scopes.count - 1]) =
                1;
    }
}

static void find_used_registers(struct normalizer *normalizer, const struct function *function)
{
    for (uint32_t i = 1; i < function->binding_count; i++)
        if (function->bindings[i].kind == SYMBOL_REGISTER)
            *map_slot(&normalizer->kept, address_key(function->bindings[i].symbol->variable)) = 1;
}

static void print_brace(struct normalizer *normalizer, struct span span, char brace)
{
    begin_line(normalizer, span, normalizer->depth - (brace == '}'));
    buffer_putc(normalizer->printer.out, brace);
    finish_line(normalizer, span);
    normalizer->depth = brace == '{' ? normalizer->depth + 1 : normalizer->depth - 1;
}

static void print_scope_brace(struct normalizer *normalizer, const struct statement *statement,
                              uint32_t index)
{
    bool opens = statement->kind == STATEMENT_OPEN;
    if (opens)
        *VECTOR_PUSH(normalizer->kept.job, normalizer->scopes) = index;
    else
        index = normalizer->scopes.items[--normalizer->scopes.count];
    if (!normalizer->renames || map_get(&normalizer->kept, index))
        print_brace(normalizer, statement->span, opens ? '{' : '}');
}

static void print_statement(struct normalizer *normalizer, const struct statement *statement,
                            uint32_t index)
{
    struct ast_printer *printer = &normalizer->printer;
    switch (statement->kind) {
    case STATEMENT_INSTRUCTION:
        begin_line(normalizer, statement->span, normalizer->depth);
        print_checked_instruction(printer, &statement->instruction);
        break;
    case STATEMENT_LABEL:
        if (normalizer->kept_labels && !normalizer->kept_labels[statement->label.binding])
            return;
        begin_line(normalizer, statement->span, normalizer->depth - 1);
        print_binding(printer, statement->label.binding, statement->label.name);
        buffer_putc(printer->out, ':');
        break;
    case STATEMENT_DIRECTIVE:
        if (!keeps_directive(normalizer, statement->directive))
            return;
        begin_line(normalizer, statement->span, normalizer->depth);
        print_directive(printer, statement->directive);
        break;
    case STATEMENT_DECLARATION:
        print_declaration(normalizer, statement->declaration, statement->span);
        return;
    default:
        print_scope_brace(normalizer, statement, index);
        return;
    }
    finish_line(normalizer, statement->span);
}

static void print_header(struct normalizer *normalizer, const struct function *function)
{
    struct ast_printer *printer = &normalizer->printer;
    const struct prototype *prototype = &function->prototype;
    begin_line(normalizer, function->has_body ? function->name_span : function->span, 0);
    print_function_name(printer, function);
    /* ISA 1.x declares a kernel's parameters in its body, and then has no parentheses. */
    if (prototype->parameters || !function->is_kernel || normalizer->has_parameter_lists)
        print_parameters(printer, prototype->parameters, prototype->parameter_count > 1);
    for (const struct directive *tuning = prototype->directives; tuning; tuning = tuning->next) {
        buffer_putc(printer->out, '\n');
        print_directive(printer, tuning);
    }
}

static void print_function(struct normalizer *normalizer, const struct function *function)
{
    struct ast_printer *printer = &normalizer->printer;
    bool can_rename = !has_names_in_initializers(function);
    bool *named = normalizer->options.strip_debug && can_rename
                      ? find_needed_bindings(printer->unit, function)
                      : NULL;
    normalizer->kept_labels = named;
    normalizer->renames =
        can_rename && !normalizer->options.keep_names && !normalizer->is_for_debugger;
    printer->bindings = function->bindings;
    printer->keeps_zero_offsets = normalizer->is_for_debugger;
    map_clear(&normalizer->kept);
    if (normalizer->renames) {
        assign_names(&normalizer->naming, function, named);
        find_needed_scopes(normalizer, function);
    } else {
        find_used_registers(normalizer, function);
    }

    print_header(normalizer, function);
    if (function->has_body) {
        buffer_puts(printer->out, "\n{\n");
        normalizer->depth = 1;
        if (normalizer->renames)
            print_register_declarations(&normalizer->naming);
        for (uint32_t i = 0; i < function->statement_count; i++)
            print_statement(normalizer, &function->statements[i], i);
        print_brace(normalizer, function->span, '}');
    } else {
        buffer_putc(printer->out, ';');
        finish_line(normalizer, function->span);
    }
    printer->aliases.count = 0;
    map_clear(&printer->declared);
    job_free(printer->unit->job, named);
}

static bool names_debug_target(struct unit *unit, const struct directive *directive)
{
    for (uint32_t i = 0; directive->kind == DIRECTIVE_TARGET && i < directive->word_count; i++)
        if (!strcmp(name_text(&unit->names, directive->words[i].name), "debug"))
            return true;
    return false;
}

/* An empty line goes around functions and sections, and after the header. */
static void separate(struct normalizer *normalizer, const struct item *item)
{
    enum paragraph paragraph = item->kind == ITEM_FUNCTION ? PARAGRAPH_BLOCK : PARAGRAPH_LINES;
    if (item->kind == ITEM_DIRECTIVE && item->directive->kind <= DIRECTIVE_ADDRESS_SIZE)
        paragraph = PARAGRAPH_HEADER;
    else if (item->kind == ITEM_DIRECTIVE &&
             (item->directive->kind == DIRECTIVE_SECTION || has_members(item->directive)))
        paragraph = PARAGRAPH_BLOCK;
    if (normalizer->paragraph &&
        (paragraph != normalizer->paragraph || paragraph == PARAGRAPH_BLOCK))
        buffer_putc(normalizer->printer.out, '\n');
    normalizer->paragraph = paragraph;
}

static void print_item(struct item_listener *listener, struct item *item)
{
    struct normalizer *normalizer = (struct normalizer *)listener;
    struct unit *unit = normalizer->printer.unit;
    if (unit->diagnostics.rejections || item->kind == ITEM_BROKEN ||
        (item->kind == ITEM_FUNCTION && item->function->has_errors) ||
        (item->kind == ITEM_DIRECTIVE && !keeps_directive(normalizer, item->directive)))
        return;
    reserve_names(&normalizer->naming, item);
    separate(normalizer, item);
    if (item->kind == ITEM_FUNCTION) {
        print_function(normalizer, item->function);
    } else if (item->kind == ITEM_DECLARATION) {
        print_declaration(normalizer, item->declaration, item->span);
    } else {
        const struct directive *directive = item->directive;
        if (directive->kind == DIRECTIVE_VERSION)
            normalizer->has_parameter_lists =
                10 * directive->numbers[0] + directive->numbers[1] >= 14;
        normalizer->is_for_debugger |=
            !normalizer->options.strip_debug && names_debug_target(unit, directive);
        begin_line(normalizer, item->span, 0);
        print_directive(&normalizer->printer, directive);
        finish_line(normalizer, item->span);
    }
}

static bool mentions(const struct unit *unit, const char *word)
{
    return memmem(unit->source.text, unit->source.length, word, strlen(word));
}

static void start(struct normalizer *normalizer, struct unit *unit,
                  const struct normalize_options *options, struct buffer *out)
{
    *normalizer = (struct normalizer){.listener = {print_item},
                                      .options = *options,
                                      .printer = ast_printer_new(unit, out),
                                      .kept = {.job = unit->job}};
    normalizer->printer.drops_debug_target = options->strip_debug;
    /* Metadata names a label in a string, which must go on naming it. */
    normalizer->options.keep_names |= !options->strip_debug && mentions(unit, ".metadata_label");
    naming_init(&normalizer->naming, &normalizer->printer);
    if (options->keep_comments)
        normalizer->comments = find_comments(&unit->source);
}

void normalize_module(struct unit *unit, const struct module *module,
                      const struct normalize_options *options, struct buffer *out)
{
    struct normalizer normalizer;
    start(&normalizer, unit, options, out);
    for (uint32_t i = 0; i < module->items.count && !options->strip_debug; i++)
        if (module->items.items[i].kind == ITEM_DIRECTIVE)
            normalizer.is_for_debugger |=
                names_debug_target(unit, module->items.items[i].directive);
    if (!normalizer.options.keep_names && !options->strip_debug && !normalizer.is_for_debugger)
        name_debug_labels(&normalizer.naming, module);
    for (uint32_t i = 0; i < module->items.count; i++)
        print_item(&normalizer.listener, &module->items.items[i]);
    print_comments_before(&normalizer.comments, UINT32_MAX, 0, out);
}

bool normalize_source(struct unit *unit, const struct check_options *checking,
                      const struct normalize_options *options, struct buffer *out)
{
    buffer_reserve(out, unit->source.length);
    /* A section may name a label in any function, so only a file without one can stream. */
    if (!options->strip_debug && mentions(unit, ".section")) {
        struct module module = check_source_whole(unit, checking);
        if (!unit->diagnostics.errors)
            normalize_module(unit, &module, options, out);
    } else {
        struct normalizer normalizer;
        start(&normalizer, unit, options, out);
        check_source(unit, checking, &normalizer.listener);
        print_comments_before(&normalizer.comments, UINT32_MAX, 0, out);
    }
    return !unit->diagnostics.errors;
}
