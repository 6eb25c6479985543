/* What a name is, where its value comes from, and what an instruction takes. */
#include "api/printable.h"
#include "base/text.h"
#include "check/names/names.h"
#include "flow/solve.h"
#include "isa/explain/explain.h"
#include "lsp/mentions.h"
#include "lsp/server.h"

#include <inttypes.h>

enum { LONGEST_QUOTE = 160 };

struct hover {
    struct request *request;
    struct analysis *analysis;
    struct buffer out;
};

/* On one line and after its number, so that no text of the user's can close Markdown's fence. */
static void quote(struct hover *hover, struct span span)
{
    struct text *text = &hover->request->document->text;
    const char *bytes = text->bytes.text;
    buffer_printf(&hover->out, "  line %u: ", text_place(text, span.begin).line + 1);
    size_t most = hover->out.length + LONGEST_QUOTE;
    for (uint32_t at = span.begin; at < span.end; at++) {
        if (hover->out.length >= most && !is_continuation_byte(bytes[at])) {
            buffer_puts(&hover->out, "...");
            break;
        }
        if ((unsigned char)bytes[at] > ' ')
            buffer_putc(&hover->out, bytes[at]);
        else if (hover->out.text[hover->out.length - 1] != ' ')
            buffer_putc(&hover->out, ' ');
    }
    buffer_putc(&hover->out, '\n');
}

static void quote_declaration(struct hover *hover, const struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_FUNCTION) {
        quote(hover, (struct span){symbol->function->span.begin, symbol->span.end});
        for (const struct declaration *at = symbol->function->prototype.parameters; at;
             at = at->next)
            quote(hover, at->span);
    } else if (symbol->declaration) {
        quote(hover, symbol->declaration->span);
    } else if (symbol->origin != ORIGIN_BUILTIN) {
        quote(hover, symbol->directive ? symbol->directive->span : symbol->span);
    }
}

static void describe_name(struct hover *hover, const struct subject *subject)
{
    const struct symbol *symbol = &subject->symbol;
    name_append(&hover->analysis->unit->names, subject->mention.name, &hover->out);
    if (subject->mention.is_declaration && symbol->variable && symbol->variable->is_range)
        buffer_printf(&hover->out, "<%" PRIu64 ">", symbol->variable->range);
    buffer_printf(&hover->out, ": %s", describe_symbol(symbol));
    if (symbol->type && symbol->vector)
        buffer_printf(&hover->out, " of type .v%u %s", symbol->vector, type_name(symbol->type));
    else if (symbol->type)
        buffer_printf(&hover->out, " of type %s", type_name(symbol->type));
    buffer_putc(&hover->out, '\n');
    quote_declaration(hover, symbol);
}

static void describe_reaching(struct hover *hover, const struct flow *flow, const struct step *step,
                              const struct use *use)
{
    if (!block_is_reachable(flow, step->block)) {
        buffer_puts(&hover->out, "\nNo path reaches this instruction.\n");
        return;
    }
    buffer_puts(&hover->out, "\nDefinitions that reach here:\n");
    struct reaching reaching = reaching_definitions(flow, use->value);
    for (uint32_t i = 0; i < reaching.count; i++)
        quote(hover, step_span(&flow->steps.items[reaching.steps[i]]));
    if (reaching.has_parameter)
        buffer_puts(&hover->out, "  the caller's argument\n");
    if (reaching.has_more)
        buffer_puts(&hover->out, "  perhaps others\n");
    struct unset_search search = hover->analysis->unset; /* a copy has the whole budget */
    struct unset_path path;
    if (use->value == UNSET)
        buffer_puts(&hover->out, "  none\n");
    else if (find_unset_path(&search, step, use, NULL, &path))
        buffer_puts(&hover->out, "  none on some path\n");
}

/* For a function with no graph to follow. */
static void describe_writes(struct hover *hover, const struct subject *subject)
{
    struct mentions mentions = find_mentions(hover->analysis, subject, &hover->request->job);
    unsigned count = 0;
    for (uint32_t i = 0; i < mentions.list.count && count <= MAX_REACHING; i++) {
        const struct mention *mention = &mentions.list.items[i];
        if (!mention->operand || !(mention->operand->access & ACCESS_WRITE))
            continue;
        if (!count)
            buffer_puts(&hover->out, "\nDefinitions anywhere in the function:\n");
        if (count++ < MAX_REACHING)
            quote(hover, mention->statement->span);
        else
            buffer_puts(&hover->out, "  and others\n");
    }
}

static void describe_value(struct hover *hover, const struct subject *subject)
{
    const struct mention *mention = &subject->mention;
    if (subject->symbol.kind != SYMBOL_REGISTER || mention->is_declaration || !mention->statement)
        return;
    const struct flow *flow = flow_of(hover->analysis, mention->item->function);
    if (!flow) {
        describe_writes(hover, subject);
        return;
    }
    for (const struct step *step = flow->steps.items; step < flow->steps.items + flow->steps.count;
         step++) {
        if (step->instruction != &mention->statement->instruction)
            continue;
        for (uint32_t i = 0; i < step_use_count(step); i++)
            if (mention->operand && step_uses(flow, step)[i].operand == mention->operand)
                describe_reaching(hover, flow, step, &step_uses(flow, step)[i]);
    }
}

/* With wrong modifiers, the forms that those before them allow. */
static bool describe_forms(struct hover *hover, const char *mnemonic, size_t length)
{
    enum { LONGEST_MNEMONIC = 256 };
    char name[LONGEST_MNEMONIC];
    snprintf(name, sizeof name, "%.*s", (int)length, mnemonic);
    while (!explain_instruction(name, &hover->out)) {
        char *dot = strrchr(name, '.');
        if (!dot)
            return false;
        *dot = '\0';
    }
    return true;
}

static bool describe_special(struct hover *hover, const char *text, size_t length)
{
    struct arena arena = {.job = &hover->request->job};
    return *text == '%' &&
           explain_special_register(arena_string(&arena, text, length), &hover->out);
}

static bool is_directive_byte(char byte)
{
    return byte == '_' || (byte >= 'a' && byte <= 'z');
}

static bool describe_directive(struct hover *hover, struct span *span)
{
    const struct buffer *document = &hover->request->document->text.bytes;
    const char *text = document->text;
    uint32_t begin = hover->request->offset;
    begin += begin < document->length && text[begin] == '.';
    uint32_t end = begin;
    while (begin && is_directive_byte(text[begin - 1]))
        begin--;
    while (end < document->length && is_directive_byte(text[end]))
        end++;
    if (!begin || text[--begin] != '.')
        return false;
    const char *line_end = last_byte(text, '\n', begin), *line = line_end ? line_end : text;
    struct arena arena = {.job = &hover->request->job};
    *span = (struct span){begin, end};
    return !memmem(line, (size_t)(text + begin - line), "//", 2) &&
           explain_directive(arena_string(&arena, text + begin, end - begin), &hover->out);
}

/* For text that has no AST: a half-typed statement, or a string in another language. */
static bool describe_word(struct hover *hover, struct span *span)
{
    const struct cursor *cursor = &hover->request->cursor;
    if (cursor->place == AT_NOTHING || cursor->word.begin == cursor->word.end)
        return false;
    const char *text = cursor->excerpt.source.text + cursor->word.begin;
    size_t length = cursor->word.end - cursor->word.begin, stem = strcspn(text, ".");
    *span = document_span(&cursor->excerpt, cursor->word);
    if (cursor->place != AT_MNEMONIC)
        return describe_special(hover, text, stem < length ? stem : length);
    /* A bare "mov" or "add" in a string is more likely the host's. */
    struct arena arena = {.job = &hover->request->job};
    if (cursor->excerpt.string && stem >= length && !signatures_at(cursor, &arena))
        return false;
    return describe_forms(hover, text, length);
}

/* The instruction whose mnemonic the offset touches. Failing that, whether a parse went wrong
 * there. */
static const struct instruction *instruction_at(const struct module *module, uint32_t offset,
                                                bool *is_broken)
{
    for (uint32_t i = 0; i < module->items.count; i++) {
        const struct item *item = &module->items.items[i];
        if (!span_touches(item->span, offset))
            continue;
        *is_broken |= item->kind == ITEM_BROKEN;
        for (uint32_t j = 0; item->kind == ITEM_FUNCTION && j < item->function->statement_count;
             j++) {
            const struct statement *statement = &item->function->statements[j];
            if (statement->kind == STATEMENT_INSTRUCTION &&
                span_touches(statement->instruction.mnemonic_span, offset))
                return &statement->instruction;
            *is_broken |=
                statement->kind == STATEMENT_BROKEN && span_touches(statement->span, offset);
        }
    }
    return NULL;
}

static bool describe_place(struct hover *hover, struct span *span)
{
    struct request *request = hover->request;
    bool is_broken = false;
    const struct instruction *instruction =
        instruction_at(&hover->analysis->module, request->offset, &is_broken);
    if (instruction) {
        *span = instruction->mnemonic_span;
        const struct atom *mnemonic = atom_at(&hover->analysis->unit->names, instruction->mnemonic);
        return describe_forms(hover, mnemonic->text, mnemonic->length);
    }
    struct subject subject;
    if (find_subject(hover->analysis, request->offset, &subject)) {
        *span = subject.mention.span;
        if (subject.symbol.kind == SYMBOL_SPECIAL)
            return explain_special_register(
                name_text(&hover->analysis->unit->names, subject.mention.name), &hover->out);
        describe_name(hover, &subject);
        describe_value(hover, &subject);
        return true;
    }
    if ((is_broken || request->cursor.excerpt.string) && describe_word(hover, span))
        return true;
    return (hover->analysis->module.items.count || request->cursor.excerpt.string) &&
           describe_directive(hover, span);
}

json_t *handle_hover(struct request *request)
{
    struct hover hover = {request, &request->document->analysis, {.job = &request->job}};
    bool is_markdown = request->server->takes_markdown;
    buffer_puts(&hover.out, is_markdown ? "```text\n" : "");
    struct span span;
    if (!describe_place(&hover, &span))
        return NULL;
    buffer_puts(&hover.out, is_markdown ? "```" : "");
    return json_pack("{s{ss so} so}", "contents", "kind", is_markdown ? "markdown" : "plaintext",
                     "value", message_json(&request->job, buffer_string(&hover.out)), "range",
                     range_json(&request->document->text, span));
}
