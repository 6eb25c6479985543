#include "sem/matrix/descriptor.h"

#include <string.h>

enum { ADDRESS_MASK = 0x3ffff };

static uint32_t address_field(uint64_t bits, unsigned position)
{
    return (uint32_t)(bits >> position) * CHUNK_BYTES & ADDRESS_MASK;
}

static struct descriptor common_fields(uint64_t bits, enum swizzle swizzle)
{
    return (struct descriptor){
        .start = address_field(bits, 0),
        .leading = address_field(bits, 16),
        .stride = address_field(bits, 32),
        .first_line = bits >> 49 & 7,
        .swizzle = swizzle,
    };
}

static const enum swizzle swizzles[] = {SWIZZLE_NONE, SWIZZLE_128, SWIZZLE_64, SWIZZLE_32};

struct descriptor wgmma_descriptor(uint64_t bits)
{
    return common_fields(bits, swizzles[bits >> 62]);
}

const char *tcgen05_descriptor(uint64_t bits, struct descriptor *descriptor)
{
    unsigned mode = (unsigned)(bits >> 61);
    if (mode % 2 && mode != 1)
        return "bits 61 to 63 name no swizzle";
    if ((bits >> 46 & 7) != 1)
        return "bits 46 to 48 must hold 1, unlike those of wgmma";
    *descriptor = common_fields(bits, mode == 1 ? SWIZZLE_128_ATOM_32 : swizzles[mode / 2]);
    descriptor->has_absolute_leading = bits >> 52 & 1;
    return NULL;
}

const char *fault_in_layout(const struct shared_matrix *matrix)
{
    enum swizzle swizzle = matrix->descriptor.swizzle;
    bool needs_atoms = matrix->is_transposed && matrix->bits == 32;
    if (needs_atoms && swizzle != SWIZZLE_128_ATOM_32)
        return "a transposed .tf32 matrix needs the 128-byte swizzle with atoms of 32";
    if (matrix->is_transposed && !needs_atoms && swizzle == SWIZZLE_128_ATOM_32)
        return "of transposed matrices, only .tf32 takes the swizzle with atoms of 32 bytes";
    if (!matrix->is_transposed && swizzle && matrix->chunks * CHUNK_BYTES > swizzle_span(swizzle))
        return "a row of the matrix is longer than its swizzle";
    if (matrix->is_transposed && matrix->bits == 8 && matrix->bands % 2)
        return "a transposed matrix of bytes needs a multiple of 16 columns";
    return NULL;
}

/* Memory has lines, which are the matrix's rows or, if it is transposed, its values of k. They come
 * in groups, each a swizzle's span wide. These are the steps between such groups. */
struct grid {
    uint32_t span, lines, next_span, next_lines;
};

static struct grid grid_of(const struct shared_matrix *matrix)
{
    const struct descriptor *descriptor = &matrix->descriptor;
    bool is_swapped = matrix->is_transposed && !descriptor->swizzle;
    return (struct grid){
        .span = swizzle_span(descriptor->swizzle),
        .lines = matrix->is_transposed && descriptor->swizzle == SWIZZLE_128_ATOM_32 ? 4 : 8,
        .next_span = is_swapped ? descriptor->stride : descriptor->leading,
        .next_lines = is_swapped ? descriptor->leading : descriptor->stride,
    };
}

/* The same chunk of `count` lines. */
static uint32_t *list_lines(uint32_t *addresses, const struct descriptor *descriptor,
                            const struct grid *grid, unsigned first, unsigned count, unsigned chunk)
{
    uint32_t byte = chunk * CHUNK_BYTES;
    uint32_t start = descriptor->start + byte / grid->span * grid->next_span + byte % grid->span +
                     first / grid->lines * grid->next_lines;
    uint32_t masks[CORE_ROWS];
    for (unsigned i = 0; i < CORE_ROWS; i++)
        masks[i] = swizzle_mask(descriptor->swizzle, i - descriptor->first_line);
    for (unsigned done = 0; done < count; done += grid->lines, start += grid->next_lines)
        for (unsigned line = 0; line < grid->lines; line++) {
            uint32_t address = (start + line * grid->span) & ADDRESS_MASK;
            *addresses++ = address ^ masks[address / LINE_BYTES % CORE_ROWS];
        }
    return addresses;
}

unsigned list_chunks(const struct shared_matrix *matrix, uint32_t *addresses)
{
    const struct descriptor *descriptor = &matrix->descriptor;
    const struct grid grid = grid_of(matrix);
    if (matrix->is_transposed) {
        unsigned k = matrix->chunks * 128 / matrix->bits;
        for (unsigned chunk = 0; chunk < matrix->bands * matrix->bits / 16; chunk++)
            addresses = list_lines(addresses, descriptor, &grid, 0, k, chunk);
    } else {
        for (unsigned band = 0; band < matrix->bands; band++)
            for (unsigned chunk = 0; chunk < matrix->chunks; chunk++)
                addresses =
                    list_lines(addresses, descriptor, &grid, band * CORE_ROWS, CORE_ROWS, chunk);
    }
    return matrix->bands * matrix->chunks * CORE_ROWS;
}

/* From 16 rows of each k to two bands. */
static void arrange_bytes(struct lanes *cores, unsigned chunks)
{
    struct lanes read[2 * QUAD];
    memcpy(read, cores, 2 * chunks * sizeof *cores);
    for (unsigned chunk = 0; chunk < chunks; chunk++) {
        transpose_bytes(read + 2 * chunk);
        cores[chunk] = read[2 * chunk];
        cores[chunks + chunk] = read[2 * chunk + 1];
    }
}

/* From four rows of each k, and then the next four, to one band. */
static void arrange_words(struct lanes *cores, unsigned chunks)
{
    uint32_t read[QUAD * WARP_SIZE];
    unsigned k_count = chunks * QUAD;
    memcpy(read, cores, chunks * sizeof *cores);
    for (unsigned row = 0; row < CORE_ROWS; row++)
        for (unsigned k = 0; k < k_count; k++)
            cores[k / QUAD].lane[row * QUAD + k % QUAD] =
                read[(row / QUAD * k_count + k) * QUAD + row % QUAD];
}

void arrange_cores(const struct shared_matrix *matrix, struct lanes *cores)
{
    unsigned count = matrix->bands * matrix->chunks;
    for (unsigned i = 0; matrix->packed_bits && i < count; i++)
        unpack_core(&cores[i], matrix->packed_bits, shift_in_byte(matrix->packed_bits));
    if (!matrix->is_transposed)
        return;
    if (matrix->bits == 16)
        for (unsigned i = 0; i < count; i++)
            transpose_halves(&cores[i]);
    else if (matrix->bits == 8)
        for (unsigned i = 0; i < count; i += 2 * matrix->chunks)
            arrange_bytes(cores + i, matrix->chunks);
    else
        for (unsigned i = 0; i < count; i += matrix->chunks)
            arrange_words(cores + i, matrix->chunks);
}
