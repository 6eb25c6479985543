/* Combinations that people expect and PTX lacks, with the way to get the same effect. */
#include "check/instruction/inquiry.h"

struct slip {
    enum opcode opcode;
    enum modifier words[3]; /* all of these, in this order */
    const char *advice;
};

static const char red_acquires[] = "red reads nothing, so it can only .release; atom has every "
                                   "ordering, and takes _ for its result";
static const char red_exchanges[] =
    "only atom exchanges; write _ for its result if that is not needed";
static const char load_releases[] =
    "a load can only .acquire; to release earlier writes too, put a fence.acq_rel before it";
static const char store_acquires[] =
    "a store can only .release; to acquire too, use atom.exch with that ordering";
static const char sequential[] =
    "only a fence is .sc: put fence.sc before the access, and make a load .acquire, a store "
    ".release and an atom .acq_rel";
static const char local_atomic[] = "no other thread sees .local memory, so a plain ld and st do; "
                                   "what threads share goes in .shared or .global";
static const char atomic_rounding[] = "an atomic sum always rounds to nearest, without a modifier; "
                                      "another rounding needs a loop round atom.cas";
static const char float_extreme[] =
    "there is no scalar atomic .min or .max of floats; use a loop round atom.cas";
static const char only_approximate[] =
    "PTX has only the .approx form, which is less exact than a library's";
static const char remote_mbarrier[] =
    "only the block that holds an mbarrier can set it up or wait on it; the others can only arrive";
static const char cluster_barrier[] =
    "a cluster meets with barrier.cluster.arrive and then barrier.cluster.wait";
static const char read_only[] = "no kernel can write .const memory; keep the data in .global";

static const struct slip slips[] = {
    {OP_cp,
     {MOD_bulk, MOD_wait_all},
     "write cp.async.bulk.commit_group and then cp.async.bulk.wait_group 0; cp.async.wait_all does "
     "not wait for bulk copies"},
    {OP_cp,
     {MOD_tensor, MOD_wait_all},
     "write cp.async.bulk.commit_group and then cp.async.bulk.wait_group 0"},
    {OP_cp, {MOD_tensor, MOD_wait_group}, "cp.async.bulk.wait_group waits for tensor copies too"},
    {OP_cp, {MOD_tensor, MOD_commit_group}, "cp.async.bulk.commit_group takes tensor copies too"},
    {OP_cp,
     {MOD_bulk, MOD_mbarrier, MOD_arrive},
     "a bulk copy signals the mbarrier that it is given; cp.async.mbarrier.arrive does not track "
     "it"},
    {OP_cp, {MOD_bulk, MOD_wait_group, MOD_read}, NULL},
    {OP_cp,
     {MOD_wait_group, MOD_read},
     "only cp.async.bulk.wait_group has .read; cp.async.wait_group does not wait for bulk copies"},
    {OP_cp,
     {MOD_ca, MOD_global, MOD_shared},
     "the destination's space comes first, and only cp.async.bulk copies to .global"},
    {OP_cp,
     {MOD_cg, MOD_global, MOD_shared},
     "the destination's space comes first, and only cp.async.bulk copies to .global"},
    {OP_wgmma,
     {MOD_wait_all},
     "write wgmma.commit_group.sync.aligned and then wgmma.wait_group.sync.aligned 0"},
    {OP_red, {MOD_acquire}, red_acquires},
    {OP_red, {MOD_acq_rel}, red_acquires},
    {OP_red, {MOD_exch}, red_exchanges},
    {OP_red, {MOD_cas}, red_exchanges},
    {OP_ld, {MOD_release}, load_releases},
    {OP_ld, {MOD_acq_rel}, load_releases},
    {OP_st, {MOD_acquire}, store_acquires},
    {OP_st, {MOD_acq_rel}, store_acquires},
    {OP_ld, {MOD_sc}, sequential},
    {OP_st, {MOD_sc}, sequential},
    {OP_atom, {MOD_sc}, sequential},
    {OP_red, {MOD_sc}, sequential},
    {OP_atom, {MOD_local}, local_atomic},
    {OP_red, {MOD_local}, local_atomic},
    {OP_atom, {MOD_rn}, atomic_rounding},
    {OP_atom, {MOD_rz}, atomic_rounding},
    {OP_red, {MOD_rn}, atomic_rounding},
    {OP_red, {MOD_rz}, atomic_rounding},
    {OP_atom, {MOD_min, MOD_f32}, float_extreme},
    {OP_atom, {MOD_max, MOD_f32}, float_extreme},
    {OP_red, {MOD_min, MOD_f32}, float_extreme},
    {OP_red, {MOD_max, MOD_f32}, float_extreme},
    {OP_st, {MOD_const}, read_only},
    {OP_atom, {MOD_const}, read_only},
    {OP_red, {MOD_const}, read_only},
    {OP_membar, {MOD_cluster}, "write fence.sc.cluster"},
    {OP_bar, {MOD_cluster}, cluster_barrier},
    {OP_barrier, {MOD_cluster, MOD_sync}, cluster_barrier},
    {OP_mbarrier, {MOD_init, MOD_shared_cluster}, remote_mbarrier},
    {OP_mbarrier, {MOD_try_wait, MOD_shared_cluster}, remote_mbarrier},
    {OP_mbarrier, {MOD_test_wait, MOD_shared_cluster}, remote_mbarrier},
    {OP_mbarrier, {MOD_global}, "an mbarrier must be in shared memory"},
    {OP_ldmatrix, {MOD_global}, "ldmatrix reads only shared memory; copy the tile there first"},
    {OP_stmatrix, {MOD_global}, "stmatrix writes only shared memory; copy the tile out from there"},
    {OP_mad, {MOD_hi}, NULL},
    {OP_mad,
     {MOD_sat, MOD_s32},
     "only mad.hi saturates, and it keeps the high half; to clamp the whole result use "
     "mad.wide.s32 "
     "and cvt.sat.s32.s64"},
    {OP_mad24, {MOD_hi}, NULL},
    {OP_mad24, {MOD_sat}, "only mad24.hi saturates, and it keeps the high bits of the product"},
    {OP_mul, {MOD_wide, MOD_u64}, "take the two halves with mul.lo.u64 and mul.hi.u64"},
    {OP_mul, {MOD_wide, MOD_s64}, "take the two halves with mul.lo.s64 and mul.hi.s64"},
    {OP_sin, {MOD_rn}, only_approximate},
    {OP_cos, {MOD_rn}, only_approximate},
    {OP_ex2, {MOD_rn}, only_approximate},
    {OP_lg2, {MOD_rn}, only_approximate},
    {OP_tanh, {MOD_rn}, only_approximate},
    {OP_rsqrt, {MOD_rn}, "PTX has only the .approx form; sqrt.rn and then rcp.rn come nearer"},
    {OP_abs, {MOD_u32}, "an unsigned number is its own magnitude; abs.s32 would change large ones"},
};

static bool has_words(const struct mnemonic *mnemonic, const struct slip *slip)
{
    size_t found = 0;
    for (unsigned i = 0; i < mnemonic->count && found < COUNT_OF(slip->words); i++)
        found += slip->words[found] && mnemonic->words[i] == slip->words[found];
    return found == COUNT_OF(slip->words) || !slip->words[found];
}

/* The first row that matches counts, so one without advice is an exception to those after it. */
const char *advice_on_slip(const struct mnemonic *mnemonic)
{
    for (const struct slip *slip = slips; slip < slips + COUNT_OF(slips); slip++)
        if (slip->opcode == mnemonic->opcode && has_words(mnemonic, slip))
            return slip->advice;
    return NULL;
}
