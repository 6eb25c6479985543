#include "value/shape.h"

#include "value/pattern.h"

enum { GUESSED_THREADS = 256, GUESSED_ROWS = 4 };

static bool take_directive(struct shape *shape, const struct directive *directive)
{
    uint64_t threads = 1;
    for (uint32_t i = 0; i < COUNT_OF(shape->extents); i++) {
        uint64_t extent = i < directive->number_count ? directive->numbers[i] : 1;
        shape->extents[i] = extent - 1 < MAX_THREADS ? (uint32_t)extent : MAX_THREADS + 1;
        threads *= shape->extents[i];
    }
    shape->threads = shape->limit = threads <= MAX_THREADS ? (uint32_t)threads : 0;
    return shape->limit;
}

static bool names_other_axis(const struct operand *operand, const struct names *names)
{
    return operand->kind == OPERAND_NAME &&
           (!operand->selector || !strchr("xr", atom_at(names, operand->selector)->text[1]));
}

struct shape find_shape(const struct flow *flow, const struct names *names)
{
    struct shape shape = {0};
    bool reads_rows = false;
    const struct function *function = flow->function;
    for (uint32_t i = 0; i < flow->specials.count; i++) {
        const struct operand *operand = flow->specials.items[i];
        enum special special = function->bindings[operand->binding].symbol->special;
        reads_rows |= special == SPECIAL_tid && names_other_axis(operand, names);
        shape.reads_size |= special == SPECIAL_ntid;
        shape.reads_index |= special == SPECIAL_tid || special == SPECIAL_laneid;
    }
    for (const struct directive *at = function->prototype.directives; at; at = at->next) {
        if (at->kind == DIRECTIVE_REQNTID && take_directive(&shape, at)) {
            shape.source = SHAPE_REQUIRED;
            return shape;
        }
        if (at->kind == DIRECTIVE_MAXNTID && take_directive(&shape, at))
            shape.source = SHAPE_LARGEST;
    }
    uint32_t row = shape.limit ? shape.limit : GUESSED_THREADS, rows = 1;
    if (shape.limit != 1 && reads_rows) {
        shape.source = SHAPE_GUESSED;
        row = row < WARP_SIZE ? row : WARP_SIZE;
        rows = GUESSED_ROWS;
    }
    shape.extents[0] = row;
    shape.extents[1] = rows;
    shape.extents[2] = 1;
    shape.threads = row * rows;
    return shape;
}

const char *shape_thread_text(struct arena *arena, const struct shape *shape, uint32_t thread)
{
    uint32_t x = thread_coordinate(shape, thread, 0), y = thread_coordinate(shape, thread, 1);
    if (shape->extents[2] > 1)
        return arena_printf(arena, "(%u, %u, %u)", x, y, thread_coordinate(shape, thread, 2));
    return shape->extents[1] > 1 ? arena_printf(arena, "(%u, %u)", x, y)
                                 : arena_printf(arena, "%u", x);
}
