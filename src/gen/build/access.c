#include "gen/build/access.h"

enum { MAX_ACCESS_SIZE = 16, MAX_UNROLLED_ACCESSES = 16 };

const char *space_suffix(enum space space)
{
    return space ? space_name(space) : "";
}

static struct scalar move_name(struct builder *b, struct operand name, unsigned bits)
{
    struct scalar result = new_register(b, bits);
    EMIT(b, PURE, MNEMONIC(b, "mov.u%u", bits), operand_of(b, result), name);
    return result;
}

struct scalar read_special(struct builder *b, const char *name, const char *selector, unsigned bits)
{
    struct operand special = named_operand(b, make_name(b, name));
    special.selector = *selector ? atom_printf(b->context, "%s", selector) : 0;
    return move_name(b, special, bits);
}

struct address address_of_variable(struct builder *b, struct name name, enum space space)
{
    return (struct address){.base = move_name(b, named_operand(b, name), 64), .space = space};
}

struct scalar address_value(struct builder *b, struct address address, enum space space)
{
    struct scalar sum = integer_operation(b, DO_ADD, address.base, constant(64, address.offset));
    if (space == address.space)
        return sum;
    return COMPUTE(b, 64, MNEMONIC(b, "cvta%s.u64", space_name(address.space)), sum);
}

struct operand memory_operand(struct builder *b, struct address address)
{
    struct operand operand = named_operand(b, address.parameter);
    int64_t offset = (int64_t)address.offset;
    if (address.space != SPACE_param) {
        if (offset < INT32_MIN || offset > INT32_MAX) {
            address.base = address_value(b, address, address.space);
            offset = 0;
        }
        operand = operand_of(b, address.base.kind == SCALAR_CONSTANT ? copy(b, address.base)
                                                                     : address.base);
    }
    operand.kind = OPERAND_ADDRESS;
    operand.offset = offset;
    return operand;
}

/* The largest power of two that divides both. */
static uint64_t common_align(uint64_t a, uint64_t b)
{
    return (a | b) & -(a | b);
}

static struct place moved(struct place place, uint64_t offset)
{
    place.address.offset += offset;
    place.align = common_align(place.align, offset);
    return place;
}

static unsigned size_of(struct part part)
{
    return (part.bits + 7) / 8;
}

/* How many bytes one scalar access can take of `size`. */
static unsigned piece_size(uint64_t size, uint64_t align)
{
    unsigned piece = 8;
    while (piece > size || piece > align)
        piece /= 2;
    return piece;
}

/* How many of the parts one instruction moves: 4, 2, 1, or 0 if the first takes several. */
static uint32_t group_size(struct place place, const struct part *parts, uint32_t count)
{
    unsigned size = size_of(parts[0]);
    if (piece_size(size, place.align) != size || parts[0].bits != 8 * size)
        return 0;
    uint32_t alike = 1;
    while (alike < count && alike < 4 && parts[alike].bits == parts[0].bits &&
           parts[alike].real == parts[0].real &&
           parts[alike].offset == parts[0].offset + alike * size)
        alike++;
    uint32_t group = 4;
    while (group > alike || group * size > place.align || group * size > MAX_ACCESS_SIZE)
        group /= 2;
    return group;
}

static const char *access_mnemonic(struct builder *b, bool loads, struct place place,
                                   uint32_t group, struct part part, enum extension extension)
{
    /* No other thread can see a change in these, and PTX has no such modifiers for them. */
    enum space space = place.address.space;
    bool is_private = space == SPACE_local || space == SPACE_const;
    bool bypasses = loads && space == SPACE_global && place.address.is_read_only;
    if (!loads && space == SPACE_const)
        invalid(b->context, "constant memory cannot be written");
    enum type type = part.real;
    if (part.real && part.bits == 16)
        type = TYPE_b16;
    else if (!part.real)
        type = type_of_class(extension == EXTEND_SIGN ? CLASS_SIGNED : CLASS_UNSIGNED, part.bits);
    return MNEMONIC(b, "%s%s%s%s%s%s", loads ? "ld" : "st",
                    place.semantics && !is_private ? place.semantics : "", space_suffix(space),
                    bypasses && !place.semantics ? ".nc" : "",
                    group == 4   ? ".v4"
                    : group == 2 ? ".v2"
                                 : "",
                    type_name(type));
}

static struct operand group_operand(struct builder *b, const struct scalar *scalars, uint32_t group)
{
    struct operand items[4];
    for (uint32_t i = 0; i < group; i++)
        items[i] = operand_of(b, scalars[i]);
    return group == 1 ? items[0] : list_operand(b, OPERAND_VECTOR, items, group);
}

/* ld extends to the whole register, however wide. */
static void load_group(struct builder *b, struct place place, struct part part, uint32_t group,
                       unsigned bits, enum extension extension, struct scalar *loaded)
{
    for (uint32_t i = 0; i < group; i++) {
        loaded[i] = as_real(new_register(b, extension && bits <= 64 ? bits : part.bits), part.real);
        loaded[i].extension = extension ? extension : EXTEND_ZERO;
    }
    struct operand address = memory_operand(b, place.address);
    EMIT(b, place.semantics ? IMPURE : PURE,
         access_mnemonic(b, true, place, group, part, extension), group_operand(b, loaded, group),
         address);
}

static struct scalar load_pieces(struct builder *b, struct place place, struct part part)
{
    unsigned size = size_of(part), width = register_bits(part.bits);
    struct scalar whole = resize(b, constant(16, 0), width, EXTEND_ZERO);
    for (unsigned done = 0, piece; done < size; done += piece) {
        struct place here = moved(place, done);
        struct scalar loaded;
        piece = piece_size(size - done, here.align);
        load_group(b, here, (struct part){.bits = 8 * piece}, 1, width, EXTEND_ZERO, &loaded);
        loaded = with_number(b, DO_SHL, resize(b, loaded, width, EXTEND_ZERO), 8 * done);
        whole = integer_operation(b, DO_OR, whole, loaded);
    }
    return as_real(resize(b, whole, part.bits, EXTEND_ANY), part.real);
}

void load_parts(struct builder *b, struct place place, const struct part *parts, uint32_t count,
                unsigned bits, enum extension extension, struct scalar *loaded)
{
    for (uint32_t i = 0; i < count;) {
        struct place here = moved(place, parts[i].offset);
        uint32_t group = group_size(here, parts + i, count - i);
        if (group)
            load_group(b, here, parts[i], group, bits, extension, loaded + i);
        else
            loaded[i] = load_pieces(b, here, parts[i]);
        i += group ? group : 1;
    }
    for (uint32_t i = 0; extension && i < count; i++)
        loaded[i] = resize(b, loaded[i], bits, extension);
}

static void store_group(struct builder *b, struct place place, struct part part, uint32_t group,
                        const struct scalar *stored)
{
    struct operand address = memory_operand(b, place.address);
    EMIT(b, IMPURE, access_mnemonic(b, false, place, group, part, EXTEND_ANY), address,
         group_operand(b, stored, group));
}

static void store_pieces(struct builder *b, struct place place, struct part part,
                         struct scalar stored)
{
    unsigned size = size_of(part);
    stored = resize(b, stored, 8 * size, EXTEND_ZERO);
    for (unsigned done = 0, piece; done < size; done += piece) {
        struct place here = moved(place, done);
        piece = piece_size(size - done, here.align);
        struct scalar bytes =
            resize(b, with_number(b, DO_LSHR, stored, 8 * done), 8 * piece, EXTEND_ANY);
        store_group(b, here, (struct part){.bits = 8 * piece}, 1, &bytes);
    }
}

void store_parts(struct builder *b, struct place place, const struct part *parts, uint32_t count,
                 const struct scalar *stored)
{
    for (uint32_t i = 0; i < count;) {
        struct place here = moved(place, parts[i].offset);
        uint32_t group = group_size(here, parts + i, count - i);
        if (group)
            store_group(b, here, parts[i], group, stored + i);
        else
            store_pieces(b, here, parts[i], stored[i]);
        i += group ? group : 1;
    }
}

static struct scalar repeat_byte(struct builder *b, struct scalar byte, unsigned bits)
{
    byte = resize(b, byte, bits, EXTEND_ZERO);
    return bits == 8 ? byte : integer_operation(b, DO_MUL, byte, constant(bits, UINT64_MAX / 255));
}

/* A copy from `from` or, where that is null, a fill with `byte`. */
struct transfer {
    struct place to;
    const struct place *from;
    struct scalar byte;
    uint64_t align;
};

/* Every load comes before the first store, so the two sides may overlap. */
static void transfer_unrolled(struct builder *b, const struct transfer *transfer, uint64_t size)
{
    struct arena *arena = &b->context->unit->arena;
    size_t most = size / piece_size(UINT64_MAX, transfer->align) + 3;
    struct part *parts = ARENA_ARRAY(arena, struct part, most);
    struct scalar *scalars = ARENA_ARRAY(arena, struct scalar, most);
    uint32_t count = 0;
    for (uint64_t done = 0; done < size; done += size_of(parts[count++]))
        parts[count] = (struct part){done, 8 * piece_size(size - done, transfer->align), TYPE_NONE};
    if (transfer->from)
        load_parts(b, *transfer->from, parts, count, 0, EXTEND_ANY, scalars);
    for (uint32_t i = 0; !transfer->from && i < count; i++)
        scalars[i] = i && parts[i].bits == parts[i - 1].bits
                         ? scalars[i - 1]
                         : repeat_byte(b, transfer->byte, parts[i].bits);
    store_parts(b, transfer->to, parts, count, scalars);
}

static struct place indexed(struct builder *b, struct place place, struct scalar index,
                            unsigned unit)
{
    place.address.base = integer_operation(b, DO_ADD, place.address.base, index);
    place.align = unit;
    return place;
}

/* Going down, the index ends by wrapping below zero, so one test serves both directions. */
static void transfer_in_loop(struct builder *b, const struct transfer *transfer, unsigned unit,
                             struct scalar first, struct scalar step, struct scalar size)
{
    struct part part = {.bits = 8 * unit};
    struct scalar index = copy(b, first), moving = {0};
    uint32_t again = new_label(b), done = new_label(b);
    if (!transfer->from)
        moving = repeat_byte(b, transfer->byte, part.bits);
    place_label(b, again);
    jump_if(b, compare_integers(b, IF_LESS, index, size), false, done);
    if (transfer->from)
        load_parts(b, indexed(b, *transfer->from, index, unit), &part, 1, 0, EXTEND_ANY, &moving);
    store_parts(b, indexed(b, transfer->to, index, unit), &part, 1, &moving);
    move(b, index, integer_operation(b, DO_ADD, index, step));
    jump(b, again);
    place_label(b, done);
}

static void run_transfer(struct builder *b, const struct transfer *transfer, struct scalar size,
                         bool may_overlap)
{
    bool is_known = size.kind == SCALAR_CONSTANT;
    bool has_no_register = transfer->to.address.space == SPACE_param ||
                           (transfer->from && transfer->from->address.space == SPACE_param);
    if (has_no_register ||
        (is_known && size.constant / piece_size(8, transfer->align) <= MAX_UNROLLED_ACCESSES)) {
        transfer_unrolled(b, transfer, size.constant);
        return;
    }
    unsigned unit = is_known ? piece_size(8, common_align(transfer->align, size.constant)) : 1;
    struct scalar first = constant(64, 0), step = constant(64, unit);
    if (may_overlap) {
        struct scalar to = address_value(b, transfer->to.address, SPACE_NONE);
        struct scalar from = address_value(b, transfer->from->address, SPACE_NONE);
        struct scalar goes_down = compare_integers(b, IF_GREATER, to, from);
        first = choose_scalar(b, goes_down, integer_operation(b, DO_SUB, size, step), first);
        step = choose_scalar(b, goes_down, constant(64, -step.constant), step);
    }
    transfer_in_loop(b, transfer, unit, first, step, size);
}

void copy_memory(struct builder *b, struct place to, struct place from, struct scalar size,
                 bool may_overlap)
{
    struct transfer copying = {
        .to = to, .from = &from, .align = common_align(to.align, from.align)};
    run_transfer(b, &copying, size, may_overlap);
}

void fill_memory(struct builder *b, struct place to, struct scalar byte, struct scalar size)
{
    run_transfer(b, &(struct transfer){.to = to, .byte = byte, .align = to.align}, size, false);
}

void zero_shared(struct builder *b, struct address address, uint64_t size, uint64_t align)
{
    static const char *const axes[] = {".x", ".y", ".z"};
    unsigned unit = piece_size(8, common_align(align, size));
    struct scalar first = constant(32, 0), step = constant(32, unit);
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        struct scalar place =
            integer_operation(b, DO_MUL, read_special(b, "%tid", axes[i], 32), step);
        first = integer_operation(b, DO_ADD, first, place);
        step = integer_operation(b, DO_MUL, read_special(b, "%ntid", axes[i], 32), step);
    }
    struct transfer zeroing = {.to = {.address = address}, .byte = constant(8, 0)};
    first = resize(b, first, 64, EXTEND_ZERO);
    transfer_in_loop(b, &zeroing, unit, first, resize(b, step, 64, EXTEND_ZERO),
                     constant(64, size));
}
