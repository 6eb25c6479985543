/* tcgen05.cp. */
#include "run/tensor/handlers.h"
#include "run/tensor/shared_matrix.h"
#include "run/tensor/tmem.h"
#include "run/tensor/unset_cells.h"

#include <string.h>

const char *prepare_tmem_copy(struct arena *arena, struct step *step)
{
    if (has_modifier(step->decoded->signature, MOD_4x256b))
        return "the shape .4x256b, which refills shifted rows, is not modelled";
    struct tmem_copy_shape *shape = arena_alloc(arena, sizeof *shape);
    *shape = tmem_copy_shape_of(step->decoded->signature);
    step->plan = shape;
    return NULL;
}

static void write_copied(uint32_t *cells, struct lanes *cores, const struct tmem_copy_shape *shape)
{
    for (unsigned lane = 0; lane < TMEM_LANES; lane++) {
        unsigned row = shape->first_row[lane / QUARTER_LANES] + lane % QUARTER_LANES;
        for (unsigned chunk = 0; chunk < shape->chunks; chunk++)
            memcpy(cells + lane * TMEM_COLUMNS + chunk * QUAD,
                   core_row(&cores[row / CORE_ROWS * shape->chunks + chunk], row % CORE_ROWS),
                   CHUNK_BYTES);
    }
}

static bool copy_in_block(struct issue *issue, struct matrix_read read, struct block *block)
{
    const struct tmem_copy_shape *shape = issue->step->plan;
    struct lanes cores[2 * TMEM_LANES / CORE_ROWS], unset[COUNT_OF(cores)];
    struct tmem_area area;
    struct tmem_request request = {
        .owner = block,
        .place = tmem_place_of((uint32_t)role_address(issue, ROLE_address, read.lane)),
        .lanes = TMEM_LANES,
        .columns = shape->chunks * QUAD,
        .access = ACCESS_WRITE,
        .lane = read.lane,
        .async = read.async,
    };
    read.owner = block;
    read.unset_bits = unset;
    if (!read_shared_matrix(issue, &read, cores, NULL) || !reach_tmem(issue, &request, &area))
        return false;
    write_copied(area.cells, cores, shape);
    if (area.set) {
        invert_words(unset, read.matrix.bands * shape->chunks);
        write_copied(area.set, unset, shape);
    }
    return true;
}

void perform_tmem_copy(struct issue *issue)
{
    const struct tmem_copy_shape *shape = issue->step->plan;
    EACH_LANE_OF (lane, issue->lanes) {
        struct async async;
        struct block *blocks[2];
        struct matrix_read read = {.matrix = {.bits = 8,
                                              .packed_bits = shape->packed_bits,
                                              .bands = shape->rows / CORE_ROWS,
                                              .chunks = shape->chunks},
                                   .name = "the copy",
                                   .lane = lane};
        if (!read_tmem_descriptor(issue, ROLE_source_descriptor, lane, &read.matrix.descriptor))
            continue;
        if (issue->worker->sanitizes) {
            async = begin_tmem_operation(issue, lane);
            read.async = &async;
        }
        unsigned count = working_blocks(issue, 1u << lane, blocks);
        for (unsigned i = 0; i < count && copy_in_block(issue, read, blocks[i]); i++)
            ;
    }
}
