/* What a form does: the words of the table's `does` clause, its roles and its options. */
#ifndef PTXKIT_ISA_MEANING_H
#define PTXKIT_ISA_MEANING_H

#include <stdbool.h>

/* clang-format off */
/* These map each lane's inputs to that lane's outputs, and touch nothing else. */
#define LANE_ACTION_LIST(X) \
    X(move) X(permute) X(select) X(select_by_sign) \
    X(add) X(sub) X(mul) X(mad) X(mul24) X(mad24) X(sad) X(div) X(rem) X(abs) X(neg) X(min) X(max) \
    X(popc) X(clz) X(bfind) X(fns) X(brev) X(bfe) X(bfi) X(szext) X(bmsk) X(dp4a) X(dp2a) \
    X(clmad) \
    X(and) X(or) X(xor) X(not) X(cnot) X(lop3) X(shf) X(shl) X(shr) \
    X(set) X(setp) X(testp) \
    X(real_add) X(real_sub) X(real_mul) X(real_fma) X(real_div) X(real_abs) X(real_neg) \
    X(real_min) X(real_max) X(copysign) X(rcp) X(sqrt) X(rsqrt) X(sin) X(cos) X(lg2) X(ex2) X(tanh) \
    X(convert) X(convert_pack) \
    X(video_add) X(video_sub) X(video_average) X(video_absdiff) X(video_min) X(video_max) \
    X(video_shl) X(video_shr) X(video_mad) X(video_set)

/* These exchange registers between the lanes of a warp. */
#define WARP_ACTION_LIST(X) \
    X(shuffle) X(vote) X(match_any) X(match_all) X(redux) X(elect) X(active_mask) \
    X(mma) X(wmma_mma) X(movmatrix)

/* These need a machine: memory, other threads or a program counter. `hint` changes no value. */
#define MACHINE_ACTION_LIST(X) \
    X(hint) X(make_policy) X(sleep) X(set_registers) \
    X(branch) X(branch_indexed) X(call) X(return) X(exit) X(trap) X(breakpoint) \
    X(load) X(store) X(atomic) X(reduce) X(store_bulk) X(discard) \
    X(to_generic) X(from_generic) X(is_space) X(map_to_rank) X(rank_of) \
    X(stack_save) X(stack_restore) X(stack_allocate) \
    X(barrier_sync) X(barrier_arrive) X(barrier_reduce) X(warp_sync) \
    X(cluster_arrive) X(cluster_wait) X(grid_dependency) X(cancel_cluster) X(query_cancel) \
    X(fence) X(fence_mbarrier_init) X(fence_async) X(fence_alias) X(fence_tensor_map) \
    X(copy) X(copy_commit) X(copy_wait) X(copy_wait_all) X(copy_arrive) \
    X(store_async) X(reduce_async) \
    X(mbarrier_init) X(mbarrier_invalidate) X(mbarrier_expect) X(mbarrier_complete) \
    X(mbarrier_arrive) X(mbarrier_wait) X(mbarrier_pending) \
    X(bulk_copy) X(bulk_reduce) X(tensor_copy) X(tensor_reduce) X(bulk_commit) X(bulk_wait) \
    X(tensor_map_replace) X(tensor_map_publish) \
    X(ldmatrix) X(stmatrix) X(wmma_load) X(wmma_store) \
    X(wgmma) X(wgmma_fence) X(wgmma_commit) X(wgmma_wait) \
    X(tmem_allocate) X(tmem_free) X(tmem_relinquish) X(tmem_load) X(tmem_store) X(tmem_copy) \
    X(tmem_shift) X(tmem_mma) X(tmem_commit) X(tmem_wait_load) X(tmem_wait_store) X(tmem_fence)

/* What an operand is for. Every operand has one. */
#define ROLE_LIST(X) \
    X(result) X(predicate) X(a) X(b) X(c) X(d) X(value) X(condition) \
    X(address) X(destination) X(source) X(size) X(source_size) X(ignore_source) X(policy) \
    X(expected) X(alignment) X(rank) X(groups) \
    X(mask) X(lane) X(clamp) X(barrier) X(count) \
    X(mbarrier) X(state) X(parity) X(time_limit) X(cta_mask) X(byte_mask) \
    X(tensor_map) X(coordinates) X(offsets) \
    X(label) X(index) X(targets) X(callee) X(arguments) X(results) X(prototype) \
    X(position) X(length) X(amount) X(truth_table) X(selector) X(random_bits) X(scale) \
    X(total_size) X(fraction) X(dimension) X(ignore_left) X(ignore_right) X(event) X(registers) \
    X(texture) X(sampler) X(surface) X(level) X(gradient_x) X(gradient_y) X(depth) \
    X(reported) X(report) X(endpoint) X(data_offset) X(counter_offset) X(compressed) X(dense) \
    X(new_address) X(new_sizes) X(new_strides) X(new_stride_tops) \
    MATRIX_ROLE_LIST(X)

/* A fragment of D, A, B or C in registers or tensor memory is result, a, b or c; D is the
 * accumulator where it is updated in place. */
#define MATRIX_ROLE_LIST(X) \
    X(accumulator) X(stride) X(metadata) X(sparsity_selector) \
    X(a_descriptor) X(b_descriptor) X(source_descriptor) X(instruction_descriptor) \
    X(accumulate) X(a_sign) X(b_sign) X(a_transposed) X(b_transposed) \
    X(a_scales) X(a_scale_selector) X(b_scales) X(b_scale_selector) X(accumulator_shift) \
    X(disabled_lanes) X(zero_columns) X(lookup_table) X(columns) X(half_offset) X(reduced)

enum __attribute__((packed)) action {
    ACTION_unsupported,
#define X(name) ACTION_##name,
    LANE_ACTION_LIST(X) WARP_ACTION_LIST(X) MACHINE_ACTION_LIST(X)
#undef X
    ACTION_COUNT
};

enum __attribute__((packed)) role {
    ROLE_NONE,
#define X(name) ROLE_##name,
    ROLE_LIST(X)
#undef X
    ROLE_COUNT
};

enum __attribute__((packed)) rounding {
    ROUND_UNSTATED, ROUND_NEAREST, ROUND_ZERO, ROUND_DOWN, ROUND_UP, ROUND_NEAREST_AWAY,
    ROUND_STOCHASTIC,
};

/* .lo, .ls, .hi and .hs arrive as LT, LE, GT and GE: the type says that they are unsigned. */
enum __attribute__((packed)) relation {
    RELATION_NONE, RELATION_EQ, RELATION_NE, RELATION_LT, RELATION_LE, RELATION_GT, RELATION_GE,
    RELATION_EQU, RELATION_NEU, RELATION_LTU, RELATION_LEU, RELATION_GTU, RELATION_GEU,
    RELATION_NUM, RELATION_NAN,
};

/* The operation of an atomic or a reduction, or the second step of setp, lop3 or a video form. */
enum __attribute__((packed)) combiner {
    COMBINE_NONE, COMBINE_AND, COMBINE_OR, COMBINE_XOR, COMBINE_ADD, COMBINE_INC, COMBINE_DEC,
    COMBINE_MIN, COMBINE_MAX, COMBINE_EXCH, COMBINE_CAS, COMBINE_POPC,
};

enum __attribute__((packed)) access_order {
    ORDER_WEAK, ORDER_VOLATILE, ORDER_RELAXED, ORDER_ACQUIRE, ORDER_RELEASE, ORDER_ACQ_REL, ORDER_SC,
};

/* From narrow to wide. */
enum __attribute__((packed)) thread_scope { SCOPE_NONE, SCOPE_CTA, SCOPE_CLUSTER, SCOPE_GPU, SCOPE_SYS };

enum __attribute__((packed)) product_part { PART_NONE, PART_LOW, PART_HIGH, PART_WIDE };
/* clang-format on */

/* The modifiers that many forms share, decoded. */
struct form_options {
    enum rounding rounding;
    bool to_integer; /* the rounding is .rni or one of its kin */
    bool ftz, noftz, sat, relu, satfinite, approx;
    enum product_part part;
    enum relation relation;
    enum combiner combiner;
    /* With the manual's defaults filled in: atom is .relaxed.gpu, mbarrier.arrive .release.cta,
     * membar.gl .sc.gpu, and .volatile has the scope .sys. */
    enum access_order order;
    enum thread_scope scope;
};

const char *action_name(enum action action);
const char *role_name(enum role role);

#endif
