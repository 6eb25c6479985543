#include "run/tensor/shared_matrix.h"

#include "run/tensor/handlers.h"
#include "run/tensor/unset_cells.h"

#include <string.h>

struct chunks {
    uint32_t count, addresses[MAX_MATRIX_CHUNKS];
    uint32_t lowest;
    struct range span; /* from the lowest to the highest */
};

static bool reach_chunks(struct issue *issue, const struct matrix_read *read, struct chunks *chunks)
{
    uint32_t lowest = UINT32_MAX, highest = 0;
    chunks->count = list_chunks(&read->matrix, chunks->addresses);
    for (uint32_t i = 0; i < chunks->count; i += CORE_ROWS)
        for (uint32_t row = 0; row < CORE_ROWS; row++) {
            uint32_t address = chunks->addresses[i + row];
            lowest = address < lowest ? address : lowest;
            highest = address > highest ? address : highest;
        }
    chunks->lowest = lowest;
    struct range_request request = {
        .address = address_in_rank(lowest, read->owner->rank),
        .size = highest - lowest + CHUNK_BYTES,
        .space = SPACE_shared,
        .is_cluster_wide = true,
        .access = ACCESS_READ,
        .lane = read->lane,
    };
    return reach_range(issue, &request, &chunks->span);
}

static void copy_chunks(struct lanes *cores, const uint8_t *span, const struct chunks *chunks)
{
    for (uint32_t i = 0; i < chunks->count; i++)
        memcpy(core_row(cores, i), span + (chunks->addresses[i] - chunks->lowest), CHUNK_BYTES);
}

/* The first bit from `at` on that has this value. There is one. */
static uint32_t next_bit(const uint64_t *bits, uint32_t at, bool value)
{
    for (;; at += 64 - at % 64) {
        uint64_t rest = (value ? bits[at / 64] : ~bits[at / 64]) >> at % 64;
        if (rest)
            return at + (uint32_t)__builtin_ctzll(rest);
    }
}

/* In runs that are as long as can be. Gives whether all their bits are set. */
static bool observe_chunks(const struct async *async, const struct chunks *chunks)
{
    uint64_t used[SHARED_SPAN / CHUNK_BYTES / 64 + 1];
    uint32_t end = (uint32_t)(chunks->span.size / CHUNK_BYTES);
    memset(used, 0, (end / 64 + 1) * sizeof *used);
    for (uint32_t i = 0; i < chunks->count; i++) {
        uint32_t at = (chunks->addresses[i] - chunks->lowest) / CHUNK_BYTES;
        used[at / 64] |= UINT64_C(1) << at % 64;
    }
    bool is_set = true;
    for (uint32_t past = 0; past < end;) {
        uint32_t first = next_bit(used, past, true);
        past = next_bit(used, first, false);
        struct range run =
            part_of(&chunks->span, first * CHUNK_BYTES, (past - first) * CHUNK_BYTES);
        observe_range(async, &run, ACCESS_READ);
        is_set &= is_all_set(run.set, run.size);
    }
    return is_set;
}

static void find_unset_bits(struct lanes *unset, const struct shared_matrix *matrix,
                            const struct chunks *chunks)
{
    copy_chunks(unset, chunks->span.set, chunks);
    invert_words(unset, chunks->count / CORE_ROWS);
    arrange_cores(matrix, unset);
}

static void find_unset_bands(uint8_t *bands, const struct shared_matrix *matrix,
                             const struct chunks *chunks)
{
    struct lanes unset[MAX_MATRIX_CORES];
    find_unset_bits(unset, matrix, chunks);
    for (unsigned i = 0; i < chunks->count / CORE_ROWS; i++)
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            bands[i / matrix->chunks] |= (uint8_t)((unset[i].lane[lane] != 0) << lane / QUAD);
}

bool read_shared_matrix(struct issue *issue, const struct matrix_read *read, struct lanes *cores,
                        uint8_t *unset_bands)
{
    const char *why = fault_in_layout(&read->matrix);
    if (why) {
        say(illegal(issue, RULE_MATRIX_OPERAND, 1u << read->lane),
            "%s gives a descriptor that does not suit %s: %s", lane_text(issue, read->lane),
            read->name, why);
        return false;
    }
    struct chunks chunks;
    if (!reach_chunks(issue, read, &chunks))
        return false;
    copy_chunks(cores, chunks.span.bytes, &chunks);
    arrange_cores(&read->matrix, cores);
    if (unset_bands)
        memset(unset_bands, 0, read->matrix.bands);
    if (!read->async)
        return true;
    bool is_set = observe_chunks(read->async, &chunks);
    if (!unset_bands)
        find_unset_bits(read->unset_bits, &read->matrix, &chunks);
    else if (!is_set)
        find_unset_bands(unset_bands, &read->matrix, &chunks);
    return true;
}
