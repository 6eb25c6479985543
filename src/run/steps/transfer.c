#include "run/steps/transfer.h"

#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/machine/registers.h"
#include "run/observe/unset.h"

/* With a constant size, each copy is one load and one store. */
#define FOR_EACH_SIZE(size, statement)                                                             \
    switch (size) {                                                                                \
    case 1:                                                                                        \
        statement(1);                                                                              \
        break;                                                                                     \
    case 2:                                                                                        \
        statement(2);                                                                              \
        break;                                                                                     \
    case 4:                                                                                        \
        statement(4);                                                                              \
        break;                                                                                     \
    case 8:                                                                                        \
        statement(8);                                                                              \
        break;                                                                                     \
    case 16:                                                                                       \
        statement(16);                                                                             \
        break;                                                                                     \
    default:                                                                                       \
        statement(size);                                                                           \
    }

static ALWAYS_INLINE void gather_sized(const struct lanes *offsets, const uint8_t *memory,
                                       uint8_t *data, size_t size)
{
    _Pragma("GCC unroll 8") for (unsigned i = 0; i < WARP_SIZE; i++)
        memcpy(data + i * size, memory + offsets->lane[i], size);
}

const uint8_t *gather(const struct reach *reach, const uint8_t *memory, struct lane_data *room)
{
    if (reach->is_dense && reach->lanes == ALL_LANES)
        return memory + reach->offsets.lane[0];
#define GATHER(size) gather_sized(&reach->offsets, memory, room->bytes, size)
    FOR_EACH_SIZE(reach->size, GATHER)
    return room->bytes;
}

static ALWAYS_INLINE void scatter_sized(const struct reach *reach, uint8_t *memory,
                                        const uint8_t *data, size_t size)
{
    EACH_LANE_OF (i, reach->lanes)
        memcpy(memory + reach->offsets.lane[i], data + i * size, size);
}

void scatter(const struct reach *reach, uint8_t *memory, const uint8_t *data)
{
    unsigned first = first_lane(reach->lanes);
    if (reach->is_dense) {
        memcpy(memory + reach->offsets.lane[first], data + first * reach->size,
               count_lanes(reach->lanes) * reach->size);
        return;
    }
#define SCATTER(size) scatter_sized(reach, memory, data, size)
    FOR_EACH_SIZE(reach->size, SCATTER)
}

static ALWAYS_INLINE void put_sized(uint8_t *data, size_t stride, const struct lanes *word,
                                    uint32_t bytes)
{
    if (bytes == 1)
        EACH_LANE (i)
            data[i * stride] = (uint8_t)word->lane[i];
    else if (bytes == 2)
        EACH_LANE (i)
            memcpy(data + i * stride, &(uint16_t){(uint16_t)word->lane[i]}, 2);
    else
        EACH_LANE (i)
            memcpy(data + i * stride, &word->lane[i], 4);
}

static void put_word(uint8_t *data, uint32_t stride, const struct lanes *word, uint32_t bytes)
{
#define PUT(size) put_sized(data, size, word, bytes)
    FOR_EACH_SIZE(stride, PUT)
}

static ALWAYS_INLINE uint32_t read_bytes(const uint8_t *data, uint32_t bytes)
{
    uint16_t half;
    uint32_t word;
    if (bytes == 1)
        return *data;
    if (bytes == 2)
        return memcpy(&half, data, sizeof half), half;
    return memcpy(&word, data, sizeof word), word;
}

static ALWAYS_INLINE void get_sized(const uint8_t *data, size_t stride, struct lanes *word,
                                    uint32_t bytes)
{
    if (bytes == 1)
        EACH_LANE (i)
            word->lane[i] = read_bytes(data + i * stride, 1);
    else if (bytes == 2)
        EACH_LANE (i)
            word->lane[i] = read_bytes(data + i * stride, 2);
    else
        EACH_LANE (i)
            word->lane[i] = read_bytes(data + i * stride, 4);
}

VECTORIZED(get_word,
           (const uint8_t *data, uint32_t stride, struct lanes *word, uint32_t bytes,
            bool is_signed),
           (data, stride, word, bytes, is_signed))
{
#define GET(size) get_sized(data, size, word, bytes)
    FOR_EACH_SIZE(stride, GET)
    uint32_t sign = UINT32_C(1) << (8 * bytes - 1);
    if (is_signed && bytes < 4)
        EACH_LANE (i)
            word->lane[i] = (word->lane[i] ^ sign) - sign;
}

/* An argument is a row of pieces of up to one word. */
struct pieces {
    const uint32_t *slots;
    uint32_t count, words, bytes; /* of a term, and of a piece */
};

static struct pieces pieces_of(const struct issue *issue, const struct argument *argument,
                               uint32_t size)
{
    uint32_t element = argument->count == 1 ? size : size / argument->count,
             words = (element + 3) / 4;
    return (struct pieces){slots_of(issue->step, argument)->terms, argument->count * words, words,
                           element < 4 ? element : 4};
}

static uint32_t slot_of_piece(const struct pieces *pieces, uint32_t piece)
{
    return pieces->words == 1 ? pieces->slots[piece]
                              : pieces->slots[piece / pieces->words] + piece % pieces->words;
}

const uint8_t *pack(const struct issue *issue, const struct argument *argument, uint32_t size,
                    struct lane_data *room)
{
    if (size == 4 && argument->count == 1)
        return (const uint8_t *)term_at(issue, argument, 0);
    struct pieces pieces = pieces_of(issue, argument, size);
    for (uint32_t i = 0; i < pieces.count; i++)
        put_word(room->bytes + i * pieces.bytes, size, slot_at(issue, slot_of_piece(&pieces, i)),
                 pieces.bytes);
    return room->bytes;
}

const uint8_t *pack_set_bits(const struct issue *issue, const struct argument *argument,
                             uint32_t size, struct lane_data *room)
{
    struct pieces pieces = pieces_of(issue, argument, size);
    for (uint32_t i = 0; i < pieces.count; i++) {
        struct lanes bits;
        get_unset_bits(issue->frame, slot_of_piece(&pieces, i), &bits);
        EACH_LANE (lane)
            bits.lane[lane] = ~bits.lane[lane];
        put_word(room->bytes + i * pieces.bytes, size, &bits, pieces.bytes);
    }
    return room->bytes;
}

/* Padding is narrower than the alignment of its struct, and shares that much with a member. */
static bool lies_beside_values(const struct reach *reach, uint32_t lanes)
{
    static const uint8_t nothing[sizeof(uint64_t)];
    const struct object *object = reach->object;
    uint32_t width = object->align < sizeof nothing ? object->align : (uint32_t)sizeof nothing;
    if (width <= reach->size || object->size % width)
        return false;
    EACH_LANE_OF (lane, lanes) {
        uint32_t own = lane * object->stride, offset = reach->offsets.lane[lane] - own;
        if (!memcmp(reach->set + own + offset - offset % width, nothing, width))
            return false;
    }
    return true;
}

static void unpack_set_bits(const struct issue *issue, uint32_t slot, const uint8_t *set,
                            uint32_t size, uint32_t bytes, const struct reach *source)
{
    struct lanes bits;
    uint32_t loaded = bytes < 4 ? (UINT32_C(1) << 8 * bytes) - 1 : UINT32_MAX;
    BEST(get_word)(set, size, &bits, bytes, false);
    EACH_LANE (lane)
        bits.lane[lane] = ~bits.lane[lane] & loaded;
    struct unset_origin origin = loaded_here(issue);
    origin.object = source->object->name;
    origin.may_be_padding = lies_beside_values(source, lanes_other_than(&bits, 0) & issue->lanes);
    mark_unset_bits(issue, slot, &bits, origin);
}

void unpack(const struct issue *issue, const struct argument *argument, uint32_t size,
            const uint8_t *data, const uint8_t *set, const struct reach *source)
{
    struct pieces pieces = pieces_of(issue, argument, size);
    bool is_signed = type_class(argument->terms->type) == CLASS_SIGNED;
    bool is_whole = issue->lanes == issue->frame->lanes;
    for (uint32_t i = 0; i < pieces.count; i++) {
        uint32_t slot = slot_of_piece(&pieces, i);
        _Alignas(64) struct lanes word;
        BEST(get_word)
        (data + i * pieces.bytes, size, is_whole ? slot_at(issue, slot) : &word, pieces.bytes,
         is_signed);
        if (!is_whole)
            write_slot(issue, slot, &word);
        else if (issue->frame->unset)
            issue->frame->unset[slot] &= ~issue->lanes;
        if (set)
            unpack_set_bits(issue, slot, set + i * pieces.bytes, size, pieces.bytes, source);
    }
}

#define ONES_4 UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX
#define ONES_32 ONES_4, ONES_4, ONES_4, ONES_4, ONES_4, ONES_4, ONES_4, ONES_4

const uint8_t *all_set(void)
{
    static const uint64_t ones[] = {ONES_32, ONES_32, ONES_32, ONES_32,
                                    ONES_32, ONES_32, ONES_32, ONES_32};
    _Static_assert(sizeof ones == sizeof(struct lane_data), "one for each bit");
    return (const uint8_t *)ones;
}

bool are_lanes_set(const uint8_t *set, uint32_t size, uint32_t lanes)
{
    if (!memcmp(set, all_set(), WARP_SIZE * size))
        return true;
    EACH_LANE_OF (lane, lanes)
        if (memcmp(set + lane * size, all_set(), size) != 0)
            return false;
    return true;
}

static bool is_all_unset(const uint8_t *set, uint32_t size)
{
    return !set[0] && !memcmp(set, set + 1, size - 1);
}

static bool is_among_stores(const struct step *step)
{
    const struct step *first = step->routine->steps, *end = first + step->routine->step_count;
    for (const struct step *other = step - first > 2 ? step - 2 : first;
         other <= step + 2 && other < end; other++)
        if (other != step && !other->is_value && other->decoded->action == ACTION_store)
            return true;
    return false;
}

/* What was only ever copied may be a struct's padding: a part of a store, or one store of a row. */
static void check_leaving(const struct issue *issue, const struct reach *reach, const uint8_t *set,
                          uint32_t unset, struct unset_origin origin)
{
    uint32_t wrong = 0, padded = 0;
    bool copies_struct = origin.may_be_padding && is_among_stores(issue->step);
    EACH_LANE_OF (lane, unset) {
        const uint8_t *own = set + lane * reach->size;
        if (!memcmp(own, all_set(), reach->size))
            continue;
        *(origin.is_computed || (is_all_unset(own, reach->size) && !copies_struct) ? &wrong
                                                                                   : &padded) |=
            lane_bit(lane);
    }
    if (wrong)
        report_unset(issue, wrong, origin, USE_STORED);
    struct finding *finding = padded ? found(issue, RULE_UNSET_PADDING, padded, NULL) : NULL;
    if (finding)
        say(finding, "%s stores a value to global memory of which a part was never set",
            lane_text(issue, first_lane(padded)));
}

void observe_stored_value(const struct issue *issue, const struct reach *reach,
                          const struct argument *value)
{
    struct unset_origin origin;
    uint32_t unset = unset_lanes(issue, value, &origin) & reach->lanes;
    struct lane_data room;
    const uint8_t *set = unset ? pack_set_bits(issue, value, reach->size, &room) : all_set();
    if (unset && reach->object->space == SPACE_global) {
        check_leaving(issue, reach, set, unset, origin);
        set = all_set();
    }
    if (reach->set)
        scatter(reach, reach->set, set);
}
