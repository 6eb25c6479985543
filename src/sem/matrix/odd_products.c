/* The two kinds of mma whose fragments are not cores. */
#include "sem/matrix/fragments.h"

#include "sem/exact.h"
#include "sem/floats.h"
#include "sem/real.h"

static uint64_t fused(uint64_t a, uint64_t b, uint64_t c, enum rounding mode)
{
    double nearest = fma(double_of(a), double_of(b), double_of(c));
    if (isnan(nearest))
        return propagate_nan((const uint64_t[]){a, b, c}, 3);
    if (mode <= ROUND_NEAREST)
        return double_bits(nearest);
    return round_real(TYPE_f64, exact_fma(double_of(a), double_of(b), double_of(c), mode),
                      (struct rounding_rule){.mode = mode});
}

void multiply_doubles(const struct product *product, const struct fragments *fragments)
{
    unsigned bands = product->m / CORE_ROWS;
    uint64_t d[4][WARP_SIZE];
    for (unsigned i = 0; i < 2 * bands; i++)
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            unsigned row = lane / QUAD, column = lane % QUAD * 2 + i % 2;
            uint64_t sum = lane64(fragments->c[i], lane);
            for (unsigned k = 0; k < product->k; k++) {
                uint64_t a = lane64(fragments->a[k / QUAD * bands + i / 2], row * QUAD + k % QUAD);
                uint64_t b = lane64(fragments->b[k / QUAD], column * QUAD + k % QUAD);
                sum = fused(a, b, sum, product->rounding);
            }
            d[i][lane] = sum;
        }
    for (unsigned i = 0; i < 2 * bands; i++)
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            set_lane64(fragments->d[i], lane, d[i][lane]);
}

enum { PAIRS = 4, PAIR_LANES = 8, PAIR_K = 4 };

/* A pair is a quad of the lower half of the warp, and the one 16 lanes up. */
static unsigned lane_in_pair(unsigned pair, unsigned member)
{
    return pair * QUAD + member % QUAD + member / QUAD * WARP_SIZE / 2;
}

static uint32_t element_of(const struct lanes *const *registers, enum type type, unsigned lane,
                           unsigned i)
{
    return type == TYPE_f16 ? registers[i / 2]->lane[lane] >> i % 2 * 16 & 0xffff
                            : registers[i]->lane[lane];
}

/* A member holds one line of the core along k, or else one k of four lines. The rest is zeros. */
static struct lanes gather_pair(const struct lanes *const *registers, unsigned pair, bool along_k)
{
    struct lanes core = {0};
    for (unsigned member = 0; member < PAIR_LANES; member++)
        for (unsigned i = 0; i < PAIR_K; i++) {
            unsigned line = along_k ? member : member / QUAD * QUAD + i;
            unsigned k = along_k ? i : member % QUAD;
            core.lane[line * QUAD + k] =
                element_of(registers, TYPE_f16, lane_in_pair(pair, member), i);
        }
    return core;
}

static unsigned cell_in_pair(enum type type, unsigned member, unsigned i)
{
    if (type == TYPE_f16)
        return member * CORE_ROWS + i;
    return ((member & 5) | (i & 2)) * CORE_ROWS + ((i & 5) | (member & 2));
}

void multiply_quad_pairs(const struct product *product, const struct signature *signature,
                         const struct fragments *fragments)
{
    const enum modifier *layouts = signature->modifiers;
    while (*layouts != MOD_row && *layouts != MOD_col)
        layouts++;
    struct product padded = *product;
    struct multiplier multiplier;
    padded.k = 2 * PAIR_K;
    prepare_multiplier(&multiplier, &padded);
    struct lanes d[MAX_FRAGMENT] = {0};
    unsigned per_register = product->d == TYPE_f16 ? 2 : 1;
    for (unsigned pair = 0; pair < PAIRS; pair++) {
        struct lanes a = gather_pair(fragments->a, pair, layouts[0] == MOD_row);
        struct lanes b = gather_pair(fragments->b, pair, layouts[1] == MOD_col);
        struct cells cells;
        for (unsigned member = 0; member < PAIR_LANES; member++)
            for (unsigned i = 0; i < CORE_ROWS; i++)
                cells.cell[cell_in_pair(product->c, member, i)] =
                    element_of(fragments->c, product->c, lane_in_pair(pair, member), i);
        struct tile tile = {
            .row_bands = 1, .column_bands = 1, .a = &a, .b = &b, .d = &cells, .accumulates = true};
        multiply_tile(&multiplier, &tile);
        for (unsigned member = 0; member < PAIR_LANES; member++)
            for (unsigned i = 0; i < CORE_ROWS; i++)
                d[i / per_register].lane[lane_in_pair(pair, member)] |=
                    cells.cell[cell_in_pair(product->d, member, i)] << i % per_register * 16;
    }
    for (unsigned i = 0; i < CORE_ROWS / per_register; i++)
        *fragments->d[i] = d[i];
}
