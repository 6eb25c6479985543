#include "sem/matrix/wmma.h"

#include "sem/matrix/core.h"
#include "sem/matrix/product.h"

struct wmma_layout wmma_layout_of(const struct signature *signature)
{
    struct shape shape = shape_of(signature);
    enum wmma_matrix matrix = has_modifier(signature, MOD_a)   ? WMMA_A
                              : has_modifier(signature, MOD_b) ? WMMA_B
                                                               : WMMA_ACCUMULATOR;
    struct wmma_layout layout = {
        .matrix = matrix,
        .bits = type_bits(signature->types[0]),
        .rows = matrix == WMMA_B ? shape.k : shape.m,
        .columns = matrix == WMMA_A ? shape.k : shape.n,
        .by_rows = has_modifier(signature, MOD_row),
    };
    layout.lines = layout.by_rows ? layout.rows : layout.columns;
    layout.line_bytes = (layout.by_rows ? layout.columns : layout.rows) * layout.bits / 8;
    layout.words = layout.lines * layout.line_bytes / (unsigned)sizeof(struct lanes);
    return layout;
}

/* A register is eight lines across the quads. These are the byte offsets, among the lines, of its
 * first element and of the steps to the next quad, lane and element. Elements narrower than a byte
 * always lie along the lines, so they move as bytes. */
struct walk {
    unsigned start, quad_step, lane_step, element_step;
};

static struct walk walk_of(const struct wmma_layout *layout, unsigned size, unsigned reg)
{
    bool is_b = layout->matrix == WMMA_B;
    bool is_along_lines = layout->by_rows != is_b;
    unsigned across = is_along_lines ? layout->line_bytes : size;
    unsigned along = is_along_lines ? size : layout->line_bytes;
    unsigned bands = (is_b ? layout->columns : layout->rows) / CORE_ROWS;
    unsigned per_lane = size < 4 ? 4 / size : 1, first = 0;
    if (layout->matrix == WMMA_ACCUMULATOR && size >= 4) {
        per_lane = 2;
        first = reg % 2;
        reg /= 2;
    }
    unsigned chunks = layout->words / (size == 8 ? 2 : 1) / bands;
    unsigned band = is_b ? reg / chunks : reg % bands, chunk = is_b ? reg % chunks : reg / bands;
    return (struct walk){band * CORE_ROWS * across + (chunk * QUAD * per_lane + first) * along,
                         across, per_lane * along, along};
}

/* Moves every element one way or the other. An .f64 is two words. */
static void transfer(const struct wmma_layout *layout, uint8_t *to, const uint8_t *from, bool deals)
{
    unsigned size = layout->bits < 8 ? 1 : layout->bits / 8, piece = size < 4 ? size : 4;
    for (unsigned word = 0; word < layout->words; word++) {
        struct walk walk = walk_of(layout, size, size == 8 ? word / 2 : word);
        walk.start += size == 8 ? word % 2 * 4 : 0;
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            unsigned at = walk.start + lane / QUAD * walk.quad_step + lane % QUAD * walk.lane_step;
            for (unsigned byte = 0; byte < 4; byte += piece, at += walk.element_step) {
                unsigned held = (word * WARP_SIZE + lane) * 4 + byte;
                for (unsigned i = 0; i < piece; i++)
                    to[(deals ? held : at) + i] = from[(deals ? at : held) + i];
            }
        }
    }
}

void deal_lines(const struct wmma_layout *layout, const uint8_t *lines, struct lanes *words)
{
    transfer(layout, (uint8_t *)words, lines, true);
}

void collect_lines(const struct wmma_layout *layout, uint8_t *lines, const struct lanes *words)
{
    transfer(layout, lines, (const uint8_t *)words, false);
}
