#include "sem/matrix/multiply.h"

#include "sem/floats.h"
#include "sem/formats.h"

typedef float row_vector __attribute__((vector_size(CORE_ROWS * sizeof(float))));

/* One element out of each word of a core: four values of k for each of the eight rows. A plane of
 * A lies row by row, and one of B k by k, so that each k gives a vector across the columns. */
union plane {
    float value[WARP_SIZE];
    row_vector across[QUAD];
};

/* 256 single bits are the longest row, and come in no more than two bands. */
enum { MAX_PLANES = 64, MAX_A_PLANES = 2 * MAX_PLANES };

union sums {
    float value[CORE_ROWS * CORE_ROWS];
    row_vector row[CORE_ROWS];
};

/* NOLINTBEGIN(bugprone-macro-parentheses): these declare `i` */
#define EACH_CELL(i) INDEPENDENT for (unsigned i = 0; i < CORE_ROWS * CORE_ROWS; i++)
#define EACH_ROW(i) _Pragma("GCC unroll 8") for (unsigned i = 0; i < CORE_ROWS; i++)
/* NOLINTEND(bugprone-macro-parentheses) */

static float small_value(const struct product *product, enum type type, unsigned bits)
{
    unsigned width = type_bits(type);
    if (product->is_xor)
        return bits ? -1 : 1;
    if (type == TYPE_s8 || type == TYPE_s4)
        return (float)((int)bits - (int)(bits >> (width - 1) << width));
    if (product->d == TYPE_s32)
        return (float)bits;
    unsigned shift = product->bits == 8 ? shift_in_byte(width) : 0;
    return (float)real_value(type, bits >> shift);
}

void prepare_multiplier(struct multiplier *multiplier, const struct product *product)
{
    multiplier->product = *product;
    for (unsigned i = 0; product->bits <= 8 && i < 1u << product->bits; i++) {
        multiplier->a_values[i] = small_value(product, product->a, i);
        multiplier->b_values[i] = small_value(product, product->b, i);
    }
}

/* Fills 32 / bits planes, and gives the next. */
static ALWAYS_INLINE union plane *widen(union plane *restrict planes,
                                        const uint32_t *restrict words, enum type type,
                                        unsigned bits, const float *values)
{
    if (type == TYPE_f16) {
        EACH_LANE (i) {
            planes[0].value[i] = f16_value(words[i]);
            planes[1].value[i] = f16_value(words[i] >> 16);
        }
        return planes + 2;
    }
    if (type == TYPE_bf16) {
        EACH_LANE (i) {
            planes[0].value[i] = bf16_value(words[i]);
            planes[1].value[i] = bf16_value(words[i] >> 16);
        }
        return planes + 2;
    }
    if (type == TYPE_tf32) {
        EACH_LANE (i)
            planes[0].value[i] = float_of(words[i] & 0xffffe000);
        return planes + 1;
    }
    for (unsigned shift = 0; shift < 32; shift += bits, planes++)
        EACH_LANE (i)
            planes->value[i] = values[words[i] >> shift & ((1u << bits) - 1)];
    return planes;
}

static ALWAYS_INLINE void widen_b(union plane *planes, const struct multiplier *multiplier,
                                  const struct lanes *cores)
{
    const struct product *product = &multiplier->product;
    for (unsigned chunk = 0; chunk < b_chunks(product); chunk++) {
        uint32_t words[WARP_SIZE];
        for (size_t i = 0; i < CORE_ROWS; i++) {
            words[i] = cores[chunk].lane[QUAD * i];
            words[i + CORE_ROWS] = cores[chunk].lane[QUAD * i + 1];
            words[i + 2 * CORE_ROWS] = cores[chunk].lane[QUAD * i + 2];
            words[i + 3 * CORE_ROWS] = cores[chunk].lane[QUAD * i + 3];
        }
        planes = widen(planes, words, product->b, product->bits, multiplier->b_values);
    }
}

static ALWAYS_INLINE void add_dense(union sums *sums, const union plane *a, const union plane *b,
                                    unsigned planes)
{
    row_vector rows[CORE_ROWS];
    EACH_ROW(row)
    rows[row] = (row_vector){0};
    for (unsigned plane = 0; plane < planes; plane++)
        for (unsigned k = 0; k < QUAD; k++) {
            const float *column = a[plane].value + k;
            EACH_ROW(row)
            rows[row] += column[QUAD * row] * b[plane].across[k];
        }
    EACH_ROW(row)
    sums->row[row] = rows[row];
}

/* The k of a row's stored element number `stored`. An index places 16 bits of a wide type, and a
 * byte of a narrow one. */
static unsigned k_of(const struct product *product, uint64_t metadata, unsigned stored)
{
    if (product->bits == 32)
        return 2 * stored + (metadata >> (4 * stored + 1) & 1);
    unsigned per_unit = product->bits == 4 ? 2 : 1, unit = stored / per_unit;
    unsigned index = metadata >> 2 * unit & 3;
    return (unit / 2 * 4 + index) * per_unit + stored % per_unit;
}

/* Where the element at k is: the number of its plane times four, plus its word in the row. */
static unsigned place_of(const struct product *product, unsigned k)
{
    unsigned per_word = 32 / product->bits, word = k / per_word;
    return (word / QUAD * per_word + k % per_word) * QUAD + word % QUAD;
}

/* A band of A that is sparse or scaled, in the order of k, each element with its row of B. */
enum { MAX_STORED = 64 };
struct listed_band {
    float value[MAX_STORED][CORE_ROWS];
    uint8_t b_place[MAX_STORED][CORE_ROWS];
};

static unsigned stored_count(const struct product *product)
{
    return product->sparsity ? product->k / 2 : product->k;
}

static void list_band(struct listed_band *band, const struct product *product,
                      const union plane *planes, const uint64_t *metadata)
{
    for (unsigned stored = 0; stored < stored_count(product); stored++) {
        unsigned place = place_of(product, stored);
        for (unsigned row = 0; row < CORE_ROWS; row++) {
            /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): widen_a filled them */
            band->value[stored][row] = planes[place / QUAD].value[QUAD * row + place % QUAD];
            band->b_place[stored][row] =
                (uint8_t)(metadata ? place_of(product, k_of(product, metadata[row], stored))
                                   : place);
        }
    }
}

static ALWAYS_INLINE void add_listed(union sums *sums, const struct listed_band *a,
                                     const union plane *b, unsigned first, unsigned count)
{
    row_vector rows[CORE_ROWS];
    EACH_ROW(row)
    rows[row] = (row_vector){0};
    for (unsigned stored = first; stored < first + count; stored++)
        EACH_ROW(row)
        {
            unsigned place = a->b_place[stored][row];
            rows[row] += a->value[stored][row] * b[place / QUAD].across[place % QUAD];
        }
    EACH_ROW(row)
    sums->row[row] = rows[row];
}

/* In f64, since either factor alone may take a sum out of the range of f32. */
struct band_scales {
    double factor[4][CORE_ROWS];
};

static void read_scales(struct band_scales *scales, const struct product *product,
                        const uint32_t *rows)
{
    for (unsigned i = 0; i < product->scale_count; i++)
        for (unsigned row = 0; row < CORE_ROWS; row++)
            scales->factor[i][row] = real_value(product->scale_type, rows[row] >> 8 * i);
}

static ALWAYS_INLINE void add_scaled(union sums *sums, const struct product *product,
                                     const struct listed_band *a, const union plane *b,
                                     const struct band_scales *a_scales,
                                     const struct band_scales *b_scales)
{
    unsigned count = stored_count(product) / product->scale_count;
    double total[CORE_ROWS][CORE_ROWS] = {0};
    for (unsigned i = 0; i < product->scale_count; i++) {
        add_listed(sums, a, b, i * count, count);
        for (unsigned row = 0; row < CORE_ROWS; row++)
            for (unsigned column = 0; column < CORE_ROWS; column++)
                total[row][column] += sums->value[row * CORE_ROWS + column] *
                                      a_scales->factor[i][row] * b_scales->factor[i][column];
    }
    for (unsigned row = 0; row < CORE_ROWS; row++)
        for (unsigned column = 0; column < CORE_ROWS; column++)
            sums->value[row * CORE_ROWS + column] = (float)total[row][column];
}

static ALWAYS_INLINE void finish_integers(struct cells *d, const union sums *sums,
                                          const struct product *product)
{
    int64_t low = product->saturates ? INT32_MIN : INT64_MIN;
    int64_t high = product->saturates ? INT32_MAX : INT64_MAX;
    /* With bits as 1 and -1, the sum is those that agree less those that differ. */
    float scale = product->is_xor ? -0.5f : 1, offset = product->is_xor ? (float)product->k / 2 : 0;
    EACH_CELL(i)
    {
        int64_t sum = (int64_t)(int32_t)d->cell[i] + (int32_t)(sums->value[i] * scale + offset);
        d->cell[i] = (uint32_t)(sum < low ? low : sum > high ? high : sum);
    }
}

static ALWAYS_INLINE void finish_floats(struct cells *d, const union sums *sums,
                                        const struct product *product)
{
    float sign = product->is_negated ? -1 : 1, scale = float_of((127 - product->c_shift) << 23);
    if (product->c == TYPE_f16)
        EACH_CELL(i)
    d->cell[i] = float_bits(f16_value(d->cell[i]));
    EACH_CELL(i)
    {
        float sum = float_of(d->cell[i]) * scale + sums->value[i] * sign;
        d->cell[i] = blend(isnan(sum), F32_NAN, float_bits(sum));
    }
    if (product->d == TYPE_f16)
        EACH_CELL(i)
    d->cell[i] = f16_bits(float_of(d->cell[i]));
}

static ALWAYS_INLINE void finish(struct cells *d, const union sums *sums,
                                 const struct product *product, bool accumulates)
{
    if (!accumulates)
        *d = (struct cells){0};
    if (product->d == TYPE_s32)
        finish_integers(d, sums, product);
    else
        finish_floats(d, sums, product);
}

static ALWAYS_INLINE void widen_a(union plane *planes, const struct multiplier *multiplier,
                                  const struct tile *tile)
{
    const struct product *product = &multiplier->product;
    for (unsigned i = 0; i < tile->row_bands * a_chunks(product); i++)
        planes = widen(planes, tile->a[i].lane, product->a, product->bits, multiplier->a_values);
}

VECTORIZED(multiply_dense, (const struct multiplier *multiplier, const struct tile *tile),
           (multiplier, tile))
{
    const struct product *product = &multiplier->product;
    union plane a[MAX_A_PLANES], b[MAX_PLANES];
    unsigned planes = product->k / QUAD;
    widen_a(a, multiplier, tile);
    struct cells *d = tile->d;
    for (unsigned column = 0; column < tile->column_bands; column++) {
        widen_b(b, multiplier, tile->b + column * b_chunks(product));
        for (unsigned row = 0; row < tile->row_bands; row++) {
            union sums sums;
            add_dense(&sums, a + row * planes, b, planes);
            finish(d++, &sums, product, tile->accumulates);
        }
    }
}

VECTORIZED(multiply_listed, (const struct multiplier *multiplier, const struct tile *tile),
           (multiplier, tile))
{
    const struct product *product = &multiplier->product;
    union plane planes[MAX_PLANES];
    struct listed_band a[MAX_ROW_BANDS];
    struct band_scales a_scales[MAX_ROW_BANDS], b_scales;
    widen_a(planes, multiplier, tile);
    for (unsigned row = 0; row < tile->row_bands; row++) {
        list_band(&a[row], product, planes + row * stored_count(product) / QUAD,
                  product->sparsity ? tile->metadata + row * CORE_ROWS : NULL);
        if (product->scale_count)
            read_scales(&a_scales[row], product, tile->a_scales + row * CORE_ROWS);
    }
    struct cells *d = tile->d;
    for (unsigned column = 0; column < tile->column_bands; column++) {
        widen_b(planes, multiplier, tile->b + column * b_chunks(product));
        if (product->scale_count)
            read_scales(&b_scales, product, tile->b_scales + column * CORE_ROWS);
        for (unsigned row = 0; row < tile->row_bands; row++) {
            union sums sums;
            if (product->scale_count)
                add_scaled(&sums, product, &a[row], planes, &a_scales[row], &b_scales);
            else
                add_listed(&sums, &a[row], planes, 0, stored_count(product));
            finish(d++, &sums, product, tile->accumulates);
        }
    }
}

void multiply_tile(const struct multiplier *multiplier, const struct tile *tile)
{
    if (multiplier->product.sparsity || multiplier->product.scale_count)
        BEST(multiply_listed)(multiplier, tile);
    else
        BEST(multiply_dense)(multiplier, tile);
}

const char *fault_in_metadata(const struct product *product, const uint64_t *rows, unsigned count)
{
    for (unsigned row = 0; row < count; row++)
        for (unsigned at = 0; at < metadata_bits(product) * a_chunks(product); at += 4) {
            unsigned first = rows[row] >> at & 3, second = rows[row] >> (at + 2) & 3;
            if (product->bits == 32 && (first % 2 || second != first + 1))
                return "each four bits of the metadata of a .tf32 matrix must be 0x4 or 0xe";
            if (first == second)
                return "the metadata gives two elements of A the same place";
            if (product->sparsity == SPARSE_ORDERED && first > second)
                return "a pair of indices in the metadata is not in increasing order";
        }
    return NULL;
}
