#include "sem/matrix/fragments.h"

#include "sem/vectorize.h"

VECTORIZED(interleave,
           (struct cells * cells, const struct lanes *const *registers, enum type type,
            unsigned count),
           (cells, registers, type, count))
{
    for (; count--; cells++, registers += registers_per_cells(type)) {
        uint32_t *restrict to = cells->cell;
        const uint32_t *restrict even = registers[0]->lane;
        if (type == TYPE_f16) {
            INDEPENDENT for (size_t i = 0; i < WARP_SIZE; i++)
            {
                to[2 * i] = even[i] & 0xffff;
                to[2 * i + 1] = even[i] >> 16;
            }
            continue;
        }
        const uint32_t *restrict odd = registers[1]->lane;
        INDEPENDENT for (size_t i = 0; i < WARP_SIZE; i++)
        {
            to[2 * i] = even[i];
            to[2 * i + 1] = odd[i];
        }
    }
}

VECTORIZED(deinterleave,
           (struct lanes *const *registers, const struct cells *cells, enum type type,
            unsigned count),
           (registers, cells, type, count))
{
    for (; count--; cells++, registers += registers_per_cells(type)) {
        const uint32_t *from = cells->cell;
        uint32_t *even = registers[0]->lane;
        if (type == TYPE_f16) {
            INDEPENDENT for (size_t i = 0; i < WARP_SIZE; i++) even[i] =
                from[2 * i] | from[2 * i + 1] << 16;
            continue;
        }
        uint32_t *odd = registers[1]->lane;
        INDEPENDENT for (size_t i = 0; i < WARP_SIZE; i++)
        {
            even[i] = from[2 * i];
            odd[i] = from[2 * i + 1];
        }
    }
}

void gather_cells(struct cells *cells, const struct lanes *const *registers, enum type type,
                  unsigned count)
{
    BEST(interleave)(cells, registers, type, count);
}

void scatter_cells(struct lanes *const *registers, const struct cells *cells, enum type type,
                   unsigned count)
{
    BEST(deinterleave)(registers, cells, type, count);
}

void gather_a(struct lanes *cores, const struct lanes *const *registers, unsigned bands,
              unsigned chunks)
{
    for (unsigned band = 0; band < bands; band++)
        for (unsigned chunk = 0; chunk < chunks; chunk++)
            *cores++ = *registers[chunk * bands + band];
}

/* A quad holds the metadata of rows r and r + 8, chunk after chunk, from its selected lane on. */
const char *gather_metadata(uint64_t rows[2 * CORE_ROWS], const struct product *product,
                            const struct lanes *metadata, unsigned selector)
{
    unsigned bits = metadata_bits(product), chunks = a_chunks(product), lanes = chunks * bits / 16;
    if (selector >= QUAD / lanes)
        return "the sparsity selector is too large for this shape";
    for (unsigned row = 0; row < 2 * CORE_ROWS; row++) {
        const uint32_t *words = metadata->lane + row % CORE_ROWS * QUAD + selector * lanes;
        rows[row] = 0;
        for (unsigned chunk = 0; chunk < chunks; chunk++) {
            unsigned at = (2 * chunk + row / CORE_ROWS) * bits;
            uint64_t indices = words[at / 32] >> at % 32 & UINT32_MAX >> (32 - bits);
            rows[row] |= indices << chunk * bits;
        }
    }
    return fault_in_metadata(product, rows, 2 * CORE_ROWS);
}

static const char *gather_scales(uint32_t *rows, unsigned bands, const struct product *product,
                                 const struct scale_operand *operand)
{
    if (operand->byte >= 4 || operand->byte % product->scale_count)
        return "the byte that a scale selector names does not start a group of factors";
    if (operand->thread >= QUAD / bands)
        return "the thread that a scale selector names is out of range";
    for (unsigned row = 0; row < bands * CORE_ROWS; row++) {
        unsigned lane = row % CORE_ROWS * QUAD + operand->thread * bands + row / CORE_ROWS;
        rows[row] = operand->factors->lane[lane] >> 8 * operand->byte;
    }
    return NULL;
}

const char *multiply_fragments(const struct multiplier *multiplier,
                               const struct fragments *fragments)
{
    const struct product *product = &multiplier->product;
    struct lanes a[MAX_FRAGMENT], b[MAX_FRAGMENT];
    struct cells d[MAX_FRAGMENT / 2];
    uint64_t metadata[2 * CORE_ROWS];
    uint32_t a_scales[2 * CORE_ROWS], b_scales[CORE_ROWS];
    struct tile tile = {
        .row_bands = product->m / CORE_ROWS,
        .column_bands = product->n / CORE_ROWS,
        .a = a,
        .b = b,
        .d = d,
        .accumulates = true,
        .metadata = metadata,
        .a_scales = a_scales,
        .b_scales = b_scales,
    };
    const char *why = NULL;
    if (product->sparsity)
        why = gather_metadata(metadata, product, fragments->metadata, fragments->selector);
    if (product->scale_count) {
        why = why ? why : gather_scales(a_scales, 2, product, &fragments->a_scales);
        why = why ? why : gather_scales(b_scales, 1, product, &fragments->b_scales);
    }
    if (why)
        return why;
    gather_a(a, fragments->a, tile.row_bands, a_chunks(product));
    for (unsigned i = 0; i < tile.column_bands * b_chunks(product); i++)
        b[i] = *fragments->b[i];
    gather_cells(d, fragments->c, product->c, tile.row_bands * tile.column_bands);
    multiply_tile(multiplier, &tile);
    scatter_cells(fragments->d, d, product->d, tile.row_bands * tile.column_bands);
    return NULL;
}
