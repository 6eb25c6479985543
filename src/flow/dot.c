#include "flow/dot.h"

#include "flow/solve.h"
#include "flow/unset.h"

enum { MAX_LINE_WIDTH = 100, MAX_BLOCK_LINES = 40 };

struct drawing {
    struct item_listener listener;
    struct unit *unit;
    struct flow *flow;
    struct unset_search unset;
    const char *only;
    struct buffer *out;
    uint32_t count;
};

/* For a quoted label: one line, with no escape sequence or entity of the user's making. */
static void put_text(struct buffer *out, const char *text, size_t length)
{
    size_t width = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (byte <= ' ' && i && (unsigned char)text[i - 1] <= ' ')
            continue;
        if (width++ == MAX_LINE_WIDTH) {
            buffer_puts(out, "...");
            return;
        }
        if (byte == '"' || byte == '\\')
            buffer_putc(out, '\\');
        buffer_putc(out, (char)(byte <= ' ' ? ' ' : byte > '~' ? '?' : byte));
        if (byte == '&')
            buffer_puts(out, "amp;");
    }
}

static void put_span(struct drawing *drawing, struct span span)
{
    put_text(drawing->out, drawing->unit->source.text + span.begin, span.end - span.begin);
}

static void put_step(struct drawing *drawing, const char *prefix, const struct step *step)
{
    struct span span = step_span(step);
    buffer_printf(drawing->out, "%s%u: ", prefix,
                  source_position(&drawing->unit->source, span.begin).line);
    put_span(drawing, span);
    buffer_puts(drawing->out, "\\l");
}

static void put_definitions(struct drawing *drawing, const char *indent, const struct step *step)
{
    const struct use *guard = step_uses(drawing->flow, step);
    struct reaching reaching = reaching_definitions(drawing->flow, guard->value);
    for (uint32_t i = 0; i < reaching.count; i++) {
        buffer_puts(drawing->out, indent);
        put_step(drawing, "set at ", &drawing->flow->steps.items[reaching.steps[i]]);
    }
    if (reaching.has_parameter)
        buffer_printf(drawing->out, "%sset by the caller\\l", indent);
    if (reaching.has_more && block_is_reachable(drawing->flow, step->block))
        buffer_printf(drawing->out, "%sand perhaps elsewhere\\l", indent);
    struct unset_path path;
    if (find_unset_path(&drawing->unset, step, guard, NULL, &path))
        buffer_printf(drawing->out, "%s%s\\l", indent,
                      guard->value == UNSET ? "never set" : "not set on every path");
}

/* A long block keeps its ends and its guarded steps. */
static void put_steps(struct drawing *drawing, uint32_t number)
{
    const struct flow *flow = drawing->flow;
    const struct block *block = &flow->blocks.items[number];
    const struct step *terminator = block_terminator(flow, number);
    uint32_t left_out = 0;
    for (uint32_t i = block->first_step; i < block->end_step; i++) {
        const struct step *step = &flow->steps.items[i];
        if (!step->instruction->guard && i - block->first_step >= MAX_BLOCK_LINES / 2 &&
            block->end_step - i > MAX_BLOCK_LINES / 2) {
            left_out++;
            continue;
        }
        if (left_out)
            buffer_printf(drawing->out, "(%u more)\\l", left_out);
        left_out = 0;
        put_step(drawing, "", step);
        if (step->instruction->guard &&
            (step != terminator || list_at(flow->graph.successors, number).count < 2))
            put_definitions(drawing, "      guard ", step);
    }
}

/* `statement` goes through the body once, since labels and blocks are in the same order. */
static void put_labels(struct drawing *drawing, uint32_t block, uint32_t *statement)
{
    const struct function *function = drawing->flow->function;
    for (; *statement < function->statement_count; ++*statement) {
        const struct statement *label = &function->statements[*statement];
        if (label->kind != STATEMENT_LABEL)
            continue;
        if (drawing->flow->tracks.items[label->label.binding].block != block)
            break;
        put_span(drawing, label->span);
        buffer_puts(drawing->out, "\\l");
    }
}

static void put_edges(struct drawing *drawing, uint32_t from)
{
    struct buffer *out = drawing->out;
    const struct flow *flow = drawing->flow;
    struct list successors = list_at(flow->graph.successors, from);
    for (uint32_t i = 0; i < successors.count; i++) {
        uint32_t to = successors.items[i];
        buffer_printf(out, "        f%u_%u -> f%u_%u", drawing->count, from, drawing->count, to);
        bool taken = false;
        const struct step *step = edge_guard(flow, from, to, &taken);
        if (step) {
            bool is_negated = step->instruction->guard->flags & OPERAND_NOT;
            const char *name = binding_text(&drawing->unit->names,
                                            &flow->function->bindings[step_uses(flow, step)->reg]);
            buffer_puts(out, taken != is_negated ? " [label=\"@" : " [label=\"@!");
            put_text(out, name, strlen(name));
            buffer_puts(out, "\\l");
            if (taken)
                put_definitions(drawing, "", step);
            buffer_puts(out, "\"]");
        }
        buffer_puts(out, ";\n");
    }
}

static void put_function(struct drawing *drawing, const char *name)
{
    struct buffer *out = drawing->out;
    const struct flow *flow = drawing->flow;
    drawing->unset = unset_search_for(drawing->flow, &drawing->unit->names);
    buffer_printf(out, "    subgraph cluster_%u {\n        label=\"", drawing->count);
    put_text(out, name, strlen(name));
    buffer_puts(out, "\";\n");
    uint32_t statement = 0;
    for (uint32_t block = 0; block < flow->blocks.count; block++) {
        buffer_printf(out, "        f%u_%u [label=\"", drawing->count, block);
        if (block == ENTRY_BLOCK || block == flow->exit_block) {
            buffer_printf(out, "%s\", shape=oval];\n", block == ENTRY_BLOCK ? "entry" : "exit");
            continue;
        }
        put_labels(drawing, block, &statement);
        put_steps(drawing, block);
        buffer_puts(out, block_is_reachable(flow, block) ? "\"];\n" : "\", style=dashed];\n");
    }
    for (uint32_t block = 0; block < flow->blocks.count; block++)
        put_edges(drawing, block);
    buffer_puts(out, "    }\n");
}

static void draw_item(struct item_listener *listener, struct item *item)
{
    struct drawing *drawing = (struct drawing *)listener;
    if (item->kind != ITEM_FUNCTION || !item->function->has_body || item->function->has_errors)
        return;
    const char *name = name_text(&drawing->unit->names, item->function->name);
    if (drawing->only && strcmp(name, drawing->only) != 0)
        return;
    if (!flow_build(drawing->flow, item->function))
        job_abort(drawing->unit->job, JOB_LIMIT, "the jump tables of '%.80s' are too large to draw",
                  name);
    put_function(drawing, name);
    drawing->count++;
}

uint32_t draw_control_flow(struct unit *unit, const struct check_options *options, const char *name,
                           struct buffer *out)
{
    struct drawing drawing = {.listener = {draw_item},
                              .unit = unit,
                              .flow = flow_new(unit->job),
                              .only = name,
                              .out = out};
    buffer_puts(out, "digraph ptx {\n"
                     "    node [shape=box, fontname=monospace];\n"
                     "    edge [fontname=monospace];\n");
    check_source(unit, options, &drawing.listener);
    buffer_puts(out, "}\n");
    return drawing.count;
}
