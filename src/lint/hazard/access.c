/* The memory that an instruction touches. */
#include "lint/hazard/pointers.h"

static uint32_t constant_size(const struct pointers *pointers, const struct step *step)
{
    struct pointer size = operand_pointer(pointers, step, step_operand(step, 2));
    return size.kind == POINTER_NUMBER && !size.term ? (uint32_t)size.offset : 0;
}

static void measure_copy(const struct pointers *pointers, struct access_site *site, uint32_t index)
{
    const struct signature *signature = site->step->signature;
    if (index >= 2 || has_modifier(signature, MOD_mbarrier)) {
        site->size = site->align = 8;
    } else if (has_modifier(signature, MOD_prefetch)) {
        site->align = 16;
    } else if (has_modifier(signature, MOD_tensor)) {
        site->align = 128;
    } else if (has_modifier(signature, MOD_bulk)) {
        site->size = constant_size(pointers, site->step);
        site->align = 16;
    } else {
        site->align = constant_size(pointers, site->step);
        /* A further operand may say that less is read. */
        site->size = index && signature->operand_count > 3 ? 0 : site->align;
    }
}

static void measure(const struct pointers *pointers, struct access_site *site, uint32_t index)
{
    const struct signature *signature = site->step->signature;
    switch (signature->opcode) {
    case OP_ld:
    case OP_ldu:
    case OP_st:
    case OP_atom:
    case OP_red:
        site->size =
            type_bits(signature->types[0]) / 8 * (signature->vector ? signature->vector : 1U);
        site->size = site->align = index < 2 ? site->size : 8; /* a later one is an mbarrier */
        break;
    case OP_cp:
        measure_copy(pointers, site, index);
        break;
    case OP_ldmatrix:
    case OP_stmatrix:
        site->align = 16;
        break;
    case OP_mbarrier:
        site->size = site->align = 8;
        break;
    default:
        break;
    }
}

bool find_access(const struct pointers *pointers, const struct step *step, uint32_t index,
                 struct access_site *site)
{
    const struct operand *operand = step_operand(step, index);
    if (operand->kind != OPERAND_ADDRESS || index >= step->signature->operand_count)
        return false;
    const struct operand_spec *spec = &step->signature->operands[index];
    /* An address with a type is in tensor memory. */
    if (spec->kind != SPEC_ADDRESS || has_trait(spec, TRAIT_any_space) ||
        (spec->type && !spec->space))
        return false;
    *site = (struct access_site){step, operand, spec->access, spec->space,
                                 .pointer = operand_pointer(pointers, step, operand)};
    measure(pointers, site, index);
    return true;
}

enum overlap sites_overlap(const struct access_site *a, const struct access_site *b)
{
    const struct pointer *first = &a->pointer, *second = &b->pointer;
    if (!same_base(first, second))
        return OVERLAP_NONE;
    if (first->term != second->term)
        return first->base ? OVERLAP_POSSIBLE : OVERLAP_NONE;
    bool in_order = first->offset <= second->offset;
    uint32_t size = in_order ? a->size : b->size;
    uint64_t gap = (uint64_t)second->offset - (uint64_t)first->offset;
    gap = in_order ? gap : -gap;
    if (gap && gap >= size)
        return size || !first->base ? OVERLAP_NONE : OVERLAP_POSSIBLE;
    return first->term ? OVERLAP_LIKELY : OVERLAP_CERTAIN;
}
