#include "isa/form_options.h"

/* What each modifier says when it stands alone. */
static const struct form_options meanings[MOD_COUNT] = {
    [MOD_rn] = {.rounding = ROUND_NEAREST},
    [MOD_rna] = {.rounding = ROUND_NEAREST_AWAY},
    [MOD_rz] = {.rounding = ROUND_ZERO},
    [MOD_rm] = {.rounding = ROUND_DOWN},
    [MOD_rp] = {.rounding = ROUND_UP},
    [MOD_rs] = {.rounding = ROUND_STOCHASTIC},
    [MOD_rni] = {.rounding = ROUND_NEAREST, .to_integer = true},
    [MOD_rzi] = {.rounding = ROUND_ZERO, .to_integer = true},
    [MOD_rmi] = {.rounding = ROUND_DOWN, .to_integer = true},
    [MOD_rpi] = {.rounding = ROUND_UP, .to_integer = true},

    [MOD_ftz] = {.ftz = true},
    [MOD_noftz] = {.noftz = true},
    [MOD_sat] = {.sat = true},
    [MOD_relu] = {.relu = true},
    [MOD_satfinite] = {.satfinite = true},
    [MOD_approx] = {.approx = true},

    [MOD_lo] = {.part = PART_LOW, .relation = RELATION_LT},
    [MOD_hi] = {.part = PART_HIGH, .relation = RELATION_GT},
    [MOD_wide] = {.part = PART_WIDE},

    [MOD_eq] = {.relation = RELATION_EQ},
    [MOD_ne] = {.relation = RELATION_NE},
    [MOD_lt] = {.relation = RELATION_LT},
    [MOD_le] = {.relation = RELATION_LE},
    [MOD_gt] = {.relation = RELATION_GT},
    [MOD_ge] = {.relation = RELATION_GE},
    [MOD_ls] = {.relation = RELATION_LE},
    [MOD_hs] = {.relation = RELATION_GE},
    [MOD_equ] = {.relation = RELATION_EQU},
    [MOD_neu] = {.relation = RELATION_NEU},
    [MOD_ltu] = {.relation = RELATION_LTU},
    [MOD_leu] = {.relation = RELATION_LEU},
    [MOD_gtu] = {.relation = RELATION_GTU},
    [MOD_geu] = {.relation = RELATION_GEU},
    [MOD_num] = {.relation = RELATION_NUM},
    [MOD_nan] = {.relation = RELATION_NAN},

    [MOD_and] = {.combiner = COMBINE_AND},
    [MOD_or] = {.combiner = COMBINE_OR},
    [MOD_xor] = {.combiner = COMBINE_XOR},
    [MOD_add] = {.combiner = COMBINE_ADD},
    [MOD_inc] = {.combiner = COMBINE_INC},
    [MOD_dec] = {.combiner = COMBINE_DEC},
    [MOD_min] = {.combiner = COMBINE_MIN},
    [MOD_max] = {.combiner = COMBINE_MAX},
    [MOD_exch] = {.combiner = COMBINE_EXCH},
    [MOD_cas] = {.combiner = COMBINE_CAS},
    [MOD_popc] = {.combiner = COMBINE_POPC},

    [MOD_volatile] = {.order = ORDER_VOLATILE, .scope = SCOPE_SYS},
    [MOD_relaxed] = {.order = ORDER_RELAXED},
    [MOD_acquire] = {.order = ORDER_ACQUIRE},
    [MOD_release] = {.order = ORDER_RELEASE},
    [MOD_acq_rel] = {.order = ORDER_ACQ_REL},
    [MOD_sc] = {.order = ORDER_SC},

    [MOD_cta] = {.scope = SCOPE_CTA},
    [MOD_cluster] = {.scope = SCOPE_CLUSTER},
    [MOD_gpu] = {.scope = SCOPE_GPU},
    [MOD_gl] = {.scope = SCOPE_GPU},
    [MOD_sys] = {.scope = SCOPE_SYS},
};

/* What the manual assumes where no modifier says. */
static const struct form_options defaults[ACTION_COUNT] = {
    [ACTION_atomic] = {.order = ORDER_RELAXED, .scope = SCOPE_GPU},
    [ACTION_reduce] = {.order = ORDER_RELAXED, .scope = SCOPE_GPU},
    [ACTION_fence] = {.order = ORDER_ACQ_REL},
    [ACTION_cluster_arrive] = {.order = ORDER_RELEASE},
    [ACTION_cluster_wait] = {.order = ORDER_ACQUIRE},
    [ACTION_mbarrier_arrive] = {.order = ORDER_RELEASE, .scope = SCOPE_CTA},
    [ACTION_mbarrier_wait] = {.order = ORDER_ACQUIRE, .scope = SCOPE_CTA},
    [ACTION_mbarrier_expect] = {.order = ORDER_RELAXED, .scope = SCOPE_CTA},
    [ACTION_mbarrier_complete] = {.order = ORDER_RELAXED, .scope = SCOPE_CTA},
};

/* The first word on a subject holds: the combiner of .xor.popc is .xor. */
static void fill_in(struct form_options *options, const struct form_options *more)
{
    options->rounding = options->rounding ? options->rounding : more->rounding;
    options->to_integer |= more->to_integer;
    options->ftz |= more->ftz;
    options->noftz |= more->noftz;
    options->sat |= more->sat;
    options->relu |= more->relu;
    options->satfinite |= more->satfinite;
    options->approx |= more->approx;
    options->part = options->part ? options->part : more->part;
    options->relation = options->relation ? options->relation : more->relation;
    options->combiner = options->combiner ? options->combiner : more->combiner;
    options->order = options->order ? options->order : more->order;
    options->scope = options->scope ? options->scope : more->scope;
}

struct form_options options_of(const struct signature *signature)
{
    struct form_options options = {.order = signature->opcode == OP_membar ? ORDER_SC : ORDER_WEAK};
    for (unsigned i = 0; i < signature->modifier_count; i++)
        fill_in(&options, &meanings[signature->modifiers[i]]);
    fill_in(&options, &defaults[signature->action]);

    /* .lo and .hi name a comparison or half of a product. */
    if (signature->action == ACTION_set || signature->action == ACTION_setp)
        options.part = PART_NONE;
    else if (options.part)
        options.relation = RELATION_NONE;
    return options;
}
