/* Bulk and tensor copies and reductions, and the maps that describe the tensors. */
#include "testsuite/tensor/problem.h"

enum { TILE_BYTES = 4096 };

#define TO_SHARED ".shared::cluster.global.mbarrier::complete_tx::bytes"
#define TO_GLOBAL ".global.shared::cta.bulk_group"
#define FINISH_GROUP "cp.async.bulk.commit_group;\ncp.async.bulk.wait_group 0;\n"

static struct rig_memory expected;

static struct rig begin(unsigned blocks)
{
    struct rig rig = new_rig("sm_103a", 32, 0, TILE_BYTES);
    rig.blocks = blocks;
    fill_random(rig.memory->global, RIG_GLOBAL, 1);
    for (unsigned block = 0; block < blocks; block++)
        fill_random(rig.memory->shared[block], TILE_BYTES, 2 + block);
    expected = *rig.memory;
    EMIT(&rig, ".reg .pred %%issues;\nsetp.eq.and.u32 %%issues, %%rank, 0, %%leader;\n");
    return rig;
}

static void emit_expect(struct rig *rig, unsigned bytes)
{
    EMIT(rig, "@%%leader mbarrier.arrive.expect_tx.shared.b64 _, [%%mbarrier], %u;\n%s", bytes,
         RIG_WAIT);
}

static void finish(struct rig *rig)
{
    run_clean(rig);
    assert_same(rig, rig->memory->global, expected.global, RIG_GLOBAL);
    assert_same(rig, rig->memory->shared, expected.shared, sizeof expected.shared);
}

static void arrays_go_both_ways(void)
{
    struct rig rig = begin(2);
    for (unsigned block = 0; block < 2; block++)
        memcpy(expected.shared[block] + 32, expected.global + 48, 80);
    EMIT(&rig, "@%%issues cp.async.bulk" TO_SHARED
               ".multicast::cluster [%%shared+32], [%%global+48], 80, [%%mbarrier], 3;\n");
    emit_expect(&rig, 80);
    finish(&rig);

    rig = begin(1);
    memcpy(expected.global + 16, expected.shared[0] + 64, 32);
    for (unsigned i = 0; i < 32; i++)
        if (0x8103 >> i % 16 & 1)
            expected.global[128 + i] = expected.shared[0][i];
    EMIT(&rig, "@%%leader cp.async.bulk" TO_GLOBAL " [%%global+16], [%%shared+64], 32;\n"
               "@%%leader cp.async.bulk" TO_GLOBAL
               ".cp_mask [%%global+128], [%%shared], 32, 0x8103;\n" FINISH_GROUP);
    finish(&rig);
}

static void blocks_copy_and_add_to_each_other(void)
{
    struct rig rig = begin(2);
    for (unsigned block = 0; block < 2; block++) {
        const uint8_t *from = rig.memory->shared[!block];
        memcpy(expected.shared[block] + 256, from, 64);
        for (unsigned bit = 0; bit < 128; bit += 32)
            put_bits(expected.shared[block] + 512, bit, 32,
                     get_bits(expected.shared[block] + 512, bit, 32) + get_bits(from, bit, 32));
    }
    EMIT(&rig, "xor.b32 %%t0, %%rank, 1;\nmapa.shared::cluster.u32 %%t1, %%shared, %%t0;\n"
               "mapa.shared::cluster.u32 %%t2, %%mbarrier, %%t0;\n"
               "@%%leader cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes "
               "[%%t1+256], [%%shared], 64, [%%t2];\n"
               "@%%leader cp.reduce.async.bulk.shared::cluster.shared::cta"
               ".mbarrier::complete_tx::bytes.add.u32 [%%t1+512], [%%shared], 16, [%%t2];\n");
    emit_expect(&rig, 80);
    finish(&rig);
}

static void two_blocks_reduce_into_one_array(void)
{
    static const char *const forms[] = {"add.noftz.f16", "add.f32", "add.f64", "max.s32",
                                        "min.bf16"};
    static const double results[] = {2.5, 2.5, 2.5, 3, -2};
    for (unsigned i = 0; i < COUNT_OF(forms); i++) {
        struct rig rig = begin(2);
        const char *type = strrchr(forms[i], '.') + 1;
        for (unsigned width = width_of(type), bit = 0; bit < 256; bit += width) {
            put_bits(rig.memory->global, bit, width, code_of(type, 1.5));
            put_bits(rig.memory->shared[0], bit, width, code_of(type, -2));
            put_bits(rig.memory->shared[1], bit, width, code_of(type, 3));
        }
        expected = *rig.memory;
        for (unsigned width = width_of(type), bit = 0; bit < 256; bit += width)
            put_bits(expected.global, bit, width, code_of(type, results[i]));
        EMIT(&rig,
             "@%%leader cp.reduce.async.bulk" TO_GLOBAL
             ".%s [%%global], [%%shared], 32;\n" FINISH_GROUP,
             forms[i]);
        finish(&rig);
    }
}

/* The manual's tables: for each line of 128 bytes, the order of its chunks. */
static const char *const chunk_orders[] = {
    [SWIZZLE_NONE] = "01234567",
    [SWIZZLE_32] = "0123456710325476",
    [SWIZZLE_64] = "01234567103254762301674532107654",
    [SWIZZLE_96] = "0123456710325476",
    [SWIZZLE_128] = "0123456710325476230167453210765445670123547610326745230176543210",
    [SWIZZLE_128_ATOM_32] = "01234567230167454567012367452301",
    [SWIZZLE_128_ATOM_32_FLIP_8] = "01234567230167454567012367452301",
    [SWIZZLE_128_ATOM_64] = "0123456745670123",
};

static const unsigned spans[] = {16, 32, 64, 128, 128, 128, 128, [SWIZZLE_96] = 96};

static unsigned swizzled_byte(enum swizzle swizzle, unsigned at)
{
    const char *order = chunk_orders[swizzle];
    unsigned chunk = (unsigned)(order[at / 16 % strlen(order)] - '0');
    unsigned flip = swizzle == SWIZZLE_128_ATOM_32_FLIP_8 ? at / 128 % 2 * 8 : 0;
    return at / 128 * 128 + chunk * 16 + (at % 16 ^ flip);
}

struct tile_copy {
    struct tensor_map map;
    unsigned bits; /* of an element */
    int32_t start[MAX_RANK];
    enum { LOAD, STORE, XOR } direction;
    bool is_four_rows, is_multicast;
    unsigned offset; /* in shared memory */
};

/* The bit of global memory where the box has its element number `index`, or -1. */
static int64_t global_bit(const struct tile_copy *copy, unsigned index)
{
    const struct tensor_map *map = &copy->map;
    int64_t bit = (int64_t)map->address * 8;
    for (unsigned i = 0; i < map->rank; i++) {
        unsigned count = (map->box[i] + map->step[i] - 1) / map->step[i];
        int64_t at = i && copy->is_four_rows
                         ? copy->start[1 + index]
                         : copy->start[i] + (int64_t)(index % count * map->step[i]);
        if (at < 0 || at >= (int64_t)map->size[i])
            return -1;
        bit += at * (int64_t)(i ? map->stride[i - 1] * 8 : copy->bits);
        index /= count;
    }
    return bit;
}

static unsigned shared_bit(const struct tile_copy *copy, unsigned index)
{
    const struct tensor_map *map = &copy->map;
    bool is_padded = map->element >= TENSOR_B4_PADDED;
    unsigned x = index % map->box[0], row_bits = map->box[0] * (is_padded ? 8 : copy->bits);
    unsigned pitch = map->swizzle ? 8 * spans[map->swizzle] : row_bits;
    unsigned bit = !is_padded                ? x * copy->bits
                   : copy->direction == LOAD ? x / 16 * 128 + x % 16 * copy->bits
                                             : x * 8;
    bit += index / map->box[0] * pitch;
    return swizzled_byte(map->swizzle, copy->offset + bit / 8) * 8 + bit % 8;
}

static unsigned expect_tile(const struct tile_copy *copy, unsigned blocks)
{
    const struct tensor_map *map = &copy->map;
    unsigned count = copy->is_four_rows ? 4 : 1, bits = copy->bits;
    for (unsigned i = 0; i < map->rank; i++)
        count *= (map->box[i] + map->step[i] - 1) / map->step[i];
    for (unsigned i = 0; i < count * blocks; i++) {
        uint8_t *shared = expected.shared[i / count];
        int64_t far = global_bit(copy, i % count);
        unsigned near = shared_bit(copy, i % count);
        uint64_t outside = map->fill == FILL_NAN ? 0x7ff77ff77ff77ff7 : 0;
        uint64_t old = far < 0 ? outside : get_bits(expected.global, (size_t)far, bits);
        if (copy->direction == LOAD && map->element >= TENSOR_B4_PADDED && i % 16 == 0)
            memset(shared + near / 8, 0, 16);
        if (copy->direction == LOAD)
            put_bits(shared, near, bits, old);
        else if (far >= 0)
            put_bits(expected.global, (size_t)far, bits,
                     get_bits(shared, near, bits) ^ (copy->direction == XOR ? old : 0));
    }
    return count * bits / 8;
}

static void check_tile(struct tile_copy copy)
{
    struct rig rig = begin(copy.is_multicast ? 2 : 1);
    for (unsigned i = 0; i < MAX_RANK; i++)
        copy.map.step[i] += !copy.map.step[i];
    unsigned bytes = expect_tile(&copy, rig.blocks);
    if (copy.map.swizzle == SWIZZLE_96) { /* which the driver lacks */
        copy.map.swizzle = SWIZZLE_NONE;
        EMIT(&rig, "@%%issues tensormap.replace.tile.swizzle_mode.b1024.b32 [%%map], 4;\n");
    }
    emit_map(&rig, &copy.map);
    EMIT(&rig, "@%%issues cp%s.async.bulk.tensor.%ud", copy.direction == XOR ? ".reduce" : "",
         copy.map.rank);
    if (copy.is_four_rows)
        EMIT(&rig, copy.direction == LOAD ? ".tile::gather4" : ".tile::scatter4");
    if (copy.direction == LOAD)
        EMIT(&rig, TO_SHARED "%s [%%shared+%u], ", copy.is_multicast ? ".multicast::cluster" : "",
             copy.offset);
    else
        EMIT(&rig, TO_GLOBAL "%s ", copy.direction == XOR ? ".xor" : "");
    for (unsigned i = 0; i < (copy.is_four_rows ? 5 : copy.map.rank); i++)
        EMIT(&rig, "%s%d", i ? ", " : "[%map, {", copy.start[i]);
    if (copy.direction == LOAD) {
        EMIT(&rig, "}], [%%mbarrier]%s;\n", copy.is_multicast ? ", 3" : "");
        emit_expect(&rig, bytes);
    } else {
        EMIT(&rig, "}], [%%shared+%u];\n" FINISH_GROUP, copy.offset);
    }
    finish(&rig);
}

static struct tile_copy matrix_copy(enum tensor_element element, unsigned bits, unsigned width)
{
    return (struct tile_copy){
        .map = {element, 2, 256, {256 * 8 / bits / width * width, 20}, {288}, .box = {width, 9}},
        .bits = bits};
}

static void every_swizzle(void)
{
    for (enum swizzle swizzle = SWIZZLE_NONE; swizzle <= SWIZZLE_96; swizzle++) {
        struct tile_copy copy = matrix_copy(TENSOR_F16, 16, spans[swizzle] / 2);
        copy.map.swizzle = swizzle;
        copy.start[0] = 8;
        copy.start[1] = 3;
        copy.offset = swizzle % 2 * 384;
        check_tile(copy);
        copy.direction = STORE;
        if (swizzle != SWIZZLE_128_ATOM_32_FLIP_8)
            check_tile(copy);
    }
    struct tile_copy narrow = matrix_copy(TENSOR_U32, 32, 8);
    narrow.map.swizzle = SWIZZLE_128;
    check_tile(narrow);
}

static void every_rank_with_edges_and_steps(void)
{
    for (unsigned rank = 1; rank <= MAX_RANK; rank++) {
        struct tile_copy copy = {.map = {TENSOR_U32,
                                         rank,
                                         16,
                                         {10, 5, 3, 4, 2},
                                         {48, 256, 800, 3216},
                                         {8, 5, 2, 3, 2},
                                         .step = {1, 2, 1, 1, 1}},
                                 .bits = 32,
                                 .start = {4, 2, 2, 0, 1}};
        for (copy.direction = LOAD; copy.direction <= XOR; copy.direction++)
            check_tile(copy);
        copy.direction = LOAD;
        copy.start[0] = -4;
        copy.start[rank - 1] = rank == 1 ? -4 : -1;
        copy.map.element = TENSOR_F32;
        copy.map.fill = FILL_NAN;
        copy.is_multicast = true;
        check_tile(copy);
    }
}

static void four_rows(void)
{
    struct tile_copy copy = matrix_copy(TENSOR_U64, 64, 4);
    copy.map.box[1] = 1;
    copy.is_four_rows = true;
    memcpy(copy.start, (const int32_t[]){2, 7, 0, 25, 3}, sizeof copy.start);
    for (copy.direction = LOAD; copy.direction <= STORE; copy.direction++)
        check_tile(copy);
}

static void elements_of_less_than_a_byte(void)
{
    check_tile(matrix_copy(TENSOR_B4, 4, 64));
    check_tile(matrix_copy(TENSOR_B4_PADDED, 4, 128));
    struct tile_copy copy = matrix_copy(TENSOR_B6_PADDED, 6, 128);
    copy.map.swizzle = SWIZZLE_128;
    copy.start[0] = 128;
    for (copy.direction = LOAD; copy.direction <= STORE; copy.direction++)
        check_tile(copy);
}

static void a_map_is_built_on_the_device(void)
{
    static const char *const fields[] = {"rank.b1024.b32 [%t0], 1",
                                         "elemtype.b1024.b32 [%t0], 11",
                                         "global_dim.b1024.b32 [%t0], 0, 4",
                                         "global_dim.b1024.b32 [%t0], 1, 2",
                                         "box_dim.b1024.b32 [%t0], 0, 4",
                                         "box_dim.b1024.b32 [%t0], 1, 3",
                                         "element_stride.b1024.b32 [%t0], 0, 1",
                                         "element_stride.b1024.b32 [%t0], 1, 1",
                                         "global_stride.b1024.b64 [%t0], 0, 64",
                                         "global_address.b1024.b64 [%t0], %global",
                                         "swizzle_mode.b1024.b32 [%t0], 0",
                                         "interleave_layout.b1024.b32 [%t0], 0",
                                         "fill_mode.b1024.b32 [%t0], 0",
                                         "swizzle_atomicity.b1024.b32 [%t0], 0"};
    /* The element type is .tf32, to which a load rounds. */
    static const uint32_t wide[] = {0x3f801000, 0x3f803000, 0x3f801001, 0xbf800fff};
    static const uint32_t rounded[] = {0x3f800000, 0x3f804000, 0x3f802000, 0xbf800000};
    struct rig rig = begin(1);
    memset(rig.memory->global, 0, 16);
    memcpy(rig.memory->global + 64, wide, sizeof wide);
    expected = *rig.memory;
    memset(expected.shared[0], 0, 48);
    memcpy(expected.shared[0] + 16, rounded, sizeof rounded);
    EMIT(&rig, "add.u32 %%t0, %%shared, %u;\n", TILE_BYTES);
    for (unsigned i = 0; i < COUNT_OF(fields); i++)
        EMIT(&rig, "@%%leader tensormap.replace.tile.shared::cta.%s;\n", fields[i]);
    EMIT(&rig, "bar.warp.sync -1;\ntensormap.cp_fenceproxy.global.shared::cta.tensormap::generic"
               ".release.gpu.sync.aligned [%%map], [%%t0], 128;\n"
               "fence.proxy.tensormap::generic.acquire.gpu [%%map], 128;\n"
               "@%%leader cp.async.bulk.tensor.2d" TO_SHARED
               " [%%shared], [%%map, {0, 0}], [%%mbarrier];\n");
    emit_expect(&rig, 48);
    finish(&rig);
}

/* Each block loads for itself, and the even one's mbarrier counts the bytes of both. */
static void a_pair_signals_its_leader(void)
{
    struct rig rig = begin(2);
    emit_map(&rig, &(struct tensor_map){TENSOR_U8, 1, 0, {256}, .box = {32}, .step = {1}});
    for (unsigned block = 0; block < 2; block++)
        memcpy(expected.shared[block], expected.global + 32 * block, 32);
    EMIT(&rig, "and.b32 %%t0, %%mbarrier, 0xfeffffff;\nmul.lo.u32 %%t1, %%rank, 32;\n"
               "@%%leader cp.async.bulk.tensor.1d" TO_SHARED
               ".cta_group::2 [%%shared], [%%map, {%%t1}], [%%t0];\n@!%%issues bra SKIP;\n");
    emit_expect(&rig, 64);
    EMIT(&rig, "SKIP:\n");
    finish(&rig);
}

static void expect_refusal(struct tensor_map map, const char *words)
{
    uint8_t bytes[TENSOR_MAP_BYTES];
    const char *why = encode_tensor_map(&map, bytes);
    ASSERT_TEXT(why && strstr(why, words) ? words : why, words);
}

#define REFUSED(change, words) (map = good, (change), expect_refusal(map, words))

static void invalid_maps_are_refused(void)
{
    const struct tensor_map good = {TENSOR_U16, 2, 256, {64, 8}, {128}, {32, 8}, .step = {1, 1}};
    struct tensor_map map;
    REFUSED(map.element = TENSOR_ELEMENT_COUNT, "element type");
    REFUSED(map.rank = 6, "1 to 5 dimensions");
    REFUSED(map.address = 264, "address must be a multiple of 16");
    REFUSED(map.size[1] = 0, "1 to 2^32");
    REFUSED(map.stride[0] = 136, "16 bytes apart");
    REFUSED(map.stride[0] = UINT64_C(1) << 40, "2^40");
    REFUSED(map.box[1] = 257, "1 to 256");
    REFUSED(map.box[0] = 4, "row of the box must be a multiple of 16");
    REFUSED(map.step[1] = 9, "1 to 8");
    REFUSED(map.swizzle = SWIZZLE_32, "than the swizzle");
    REFUSED(map.swizzle = SWIZZLE_96, "swizzle is unknown");
    REFUSED(map.interleave = INTERLEAVE_16, "3 to 5");
    REFUSED(map.fill = FILL_NAN, "floats");
    REFUSED(map.element = TENSOR_B6_PADDED, "128");
}

int main(void)
{
    static const struct test tests[] = {
        TEST(arrays_go_both_ways),
        TEST(blocks_copy_and_add_to_each_other),
        TEST(two_blocks_reduce_into_one_array),
        TEST(every_swizzle),
        TEST(every_rank_with_edges_and_steps),
        TEST(four_rows),
        TEST(elements_of_less_than_a_byte),
        TEST(a_map_is_built_on_the_device),
        TEST(a_pair_signals_its_leader),
        TEST(invalid_maps_are_refused),
    };
    return RUN_TESTS("copies", tests);
}
