#include "cli/order/order.h"

#include "cli/order/pieces.h"

enum visit { UNSEEN, OPEN, WRITTEN };

/* A variable that waits for those that it names. */
struct frame {
    uint32_t piece, uses_done;
};

struct orderer {
    struct unit *unit;
    struct pieces pieces;
    struct ordered_module module;
    enum visit *visits;
    VECTOR(struct frame) stack;
};

static void copy(struct orderer *orderer, struct span span)
{
    struct ordered_module *module = &orderer->module;
    *VECTOR_PUSH(orderer->unit->job, module->moves) =
        (struct move){(uint32_t)module->text.length, span.begin};
    buffer_append(&module->text, orderer->unit->source.text + span.begin, span.end - span.begin);
}

static void drop_trailing_blanks(const char *text, struct span *span)
{
    while (span->end > span->begin && (text[span->end - 1] == ' ' || text[span->end - 1] == '\t'))
        span->end--;
}

/* Statements start at column 0, where the linker looks for ".weak " and mkoffload for
 * ".target sm_" with just that space. */
static void write_piece(struct orderer *orderer, struct piece piece)
{
    struct buffer *out = &orderer->module.text;
    drop_trailing_blanks(orderer->unit->source.text, &piece.comments);
    drop_trailing_blanks(orderer->unit->source.text, &piece.text);
    copy(orderer, piece.comments);
    size_t start = out->length;
    copy(orderer, piece.text);
    for (size_t i = start; piece.is_header && i < out->length; i++)
        if (out->text[i] == '\t')
            out->text[i] = ' ';
    if (out->length && out->text[out->length - 1] != '\n')
        buffer_putc(out, '\n');
}

static void report_cycle(struct unit *unit, const struct name_use *use)
{
    struct diagnostic *diagnostic =
        report(unit, RULE_UNDECLARED_NAME, use->span,
               "circular reference: '%s' cannot be declared before this initializer, because its "
               "own initializer depends on this variable",
               atom_at(&unit->names, use->atom)->text);
    add_help(unit, diagnostic, "set one of the pointers at run time instead");
}

static void open_variable(struct orderer *orderer, uint32_t piece)
{
    orderer->visits[piece] = OPEN;
    *VECTOR_PUSH(orderer->unit->job, orderer->stack) = (struct frame){piece, 0};
}

/* Depth first, with a stack of its own because a linked list can be any length. */
static void write_variable(struct orderer *orderer, uint32_t first)
{
    open_variable(orderer, first);
    while (orderer->stack.count) {
        struct frame *frame = &orderer->stack.items[orderer->stack.count - 1];
        const struct piece *piece = &orderer->pieces.all.items[frame->piece];
        if (frame->uses_done == piece->use_count) {
            write_piece(orderer, *piece);
            orderer->visits[frame->piece] = WRITTEN;
            orderer->stack.count--;
            continue;
        }
        const struct name_use *use =
            &orderer->pieces.uses.items[piece->first_use + frame->uses_done++];
        uint32_t needed = map_get(&orderer->pieces.definitions, use->atom);
        if (!needed-- || needed == frame->piece ||
            orderer->pieces.all.items[needed].kind != PIECE_VARIABLE)
            continue;
        if (orderer->visits[needed] == OPEN)
            report_cycle(orderer->unit, use);
        else if (orderer->visits[needed] == UNSEEN)
            open_variable(orderer, needed);
    }
}

struct ordered_module order_module(struct unit *unit)
{
    struct orderer orderer = {
        .unit = unit, .pieces = cut_into_pieces(unit), .module.text.job = unit->job};
    orderer.visits = job_zalloc(unit->job, orderer.pieces.all.count, sizeof *orderer.visits);
    for (enum piece_kind kind = PIECE_DECLARATION; kind <= PIECE_BODY; kind++) {
        for (uint32_t i = 0; i < orderer.pieces.all.count; i++) {
            if (orderer.pieces.all.items[i].kind != kind || orderer.visits[i] != UNSEEN)
                continue;
            if (kind == PIECE_VARIABLE)
                write_variable(&orderer, i);
            else
                write_piece(&orderer, orderer.pieces.all.items[i]);
        }
    }
    return orderer.module;
}

static struct span origin_of(const struct ordered_module *module, struct span span, uint32_t limit)
{
    uint32_t low = 0, high = module->moves.count;
    if (!high)
        return (struct span){0, 0};
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (module->moves.items[middle].offset <= span.begin)
            low = middle;
        else
            high = middle;
    }
    uint32_t begin = module->moves.items[low].origin + span.begin - module->moves.items[low].offset;
    uint32_t end = begin + (span.end - span.begin);
    return (struct span){begin < limit ? begin : limit, end < limit ? end : limit};
}

void adopt_diagnostics(struct unit *unit, const struct ordered_module *module,
                       const struct unit *checked)
{
    uint32_t limit = unit->source.length;
    unit->diagnostics = checked->diagnostics;
    for (uint32_t i = 0; i < unit->diagnostics.shown.count; i++) {
        struct diagnostic *diagnostic = unit->diagnostics.shown.items[i];
        diagnostic->span = origin_of(module, diagnostic->span, limit);
        diagnostic->fix.span = origin_of(module, diagnostic->fix.span, limit);
        for (struct note *note = diagnostic->notes; note; note = note->next)
            note->span = origin_of(module, note->span, limit);
    }
}
