/* Each access against what is known of its address: space, bounds and alignment. */
#include "lint/hazard/spaces.h"

static const struct symbol *base_symbol(const struct flow *flow, const struct pointer *pointer)
{
    return pointer->base ? flow->function->bindings[pointer->base].symbol : NULL;
}

static void note_base(struct linter *linter, struct diagnostic *diagnostic,
                      const struct pointer *pointer)
{
    if (diagnostic && pointer->base)
        add_note(linter->unit, diagnostic, base_symbol(linter->flow, pointer)->span,
                 "'%s' is declared here", reg_text(linter, pointer->base));
}

static bool check_bounds(struct linter *linter, const struct access_site *site)
{
    const struct pointer *pointer = &site->pointer;
    const struct symbol *variable = base_symbol(linter->flow, pointer);
    if (!variable || pointer->is_passed || pointer->term || !site->size)
        return true;
    bool is_before = pointer->offset < 0;
    if (!is_before && (!variable->size || (uint64_t)pointer->offset + site->size <= variable->size))
        return true;
    struct unit *unit = linter->unit;
    const char *name = reg_text(linter, pointer->base);
    struct diagnostic *diagnostic =
        is_before
            ? report(unit, RULE_OUT_OF_BOUNDS, site->operand->span,
                     "offset %lld is before the start of '%s'", (long long)pointer->offset, name)
            : report(unit, RULE_OUT_OF_BOUNDS, site->operand->span,
                     "this %u-byte access at offset %lld goes past the end of '%s', whose size is "
                     "%llu",
                     site->size, (long long)pointer->offset, name,
                     (unsigned long long)variable->size);
    note_base(linter, diagnostic, pointer);
    add_help(unit, diagnostic, "correct the offset, which counts bytes, or the variable's size");
    return false;
}

/* 0 if nothing says. */
static uint64_t base_alignment(const struct flow *flow, const struct pointer *pointer)
{
    const struct symbol *base = base_symbol(flow, pointer);
    if (!base || !pointer->is_passed)
        return base ? base->align : 0;
    const struct pointee *pointee = base->declaration->pointee;
    return pointee && pointee->has_align ? pointee->align : 0;
}

static void check_alignment(struct linter *linter, const struct access_site *site)
{
    const struct pointer *pointer = &site->pointer;
    if (site->align < 2 || (!pointer->base && pointer->term))
        return;
    struct unit *unit = linter->unit;
    const char *name = site->step->signature->mnemonic;
    uint64_t stride = pointer->zeros < 32 ? (uint64_t)1 << pointer->zeros : UINT32_MAX;
    uint64_t known = stride < site->align ? stride : site->align;
    uint64_t excess = (uint64_t)pointer->offset & (known - 1);
    uint64_t base = base_alignment(linter->flow, pointer);
    struct diagnostic *diagnostic;
    if (excess) {
        diagnostic =
            report(unit, base && excess % base ? RULE_MISALIGNED_ADDRESS : RULE_MAYBE_MISALIGNED,
                   site->operand->span,
                   "%s needs an address that is a multiple of %u, but the offset is %lld", name,
                   site->align, (long long)pointer->offset);
        add_help(unit, diagnostic,
                 "align the offset, which counts bytes, or use narrower accesses");
    } else if (base && !pointer->is_passed && base < site->align &&
               rule_enabled(unit, RULE_UNDERALIGNED_VARIABLE)) {
        diagnostic =
            report(unit, RULE_UNDERALIGNED_VARIABLE, site->operand->span,
                   "%s needs an address that is a multiple of %u, but '%s' is aligned only to %llu",
                   name, site->align, reg_text(linter, pointer->base), (unsigned long long)base);
        add_help(unit, diagnostic, "declare it with .align %u", site->align);
    } else if (pointer->is_strided && stride < site->align) {
        diagnostic =
            report(unit, RULE_MAYBE_MISALIGNED, site->operand->span,
                   "%s needs an address that is a multiple of %u, but the next thread's is "
                   "only a multiple of %llu away",
                   name, site->align, (unsigned long long)stride);
        add_help(unit, diagnostic, "scale the thread's index by a multiple of %u", site->align);
    } else {
        return;
    }
    note_base(linter, diagnostic, pointer);
}

static bool check_is_address(struct linter *linter, const struct access_site *site)
{
    const struct pointer *pointer = &site->pointer;
    if ((site->space && site->space != SPACE_global) || !site->access)
        return true;
    struct unit *unit = linter->unit;
    struct span span = site->operand->span;
    struct diagnostic *diagnostic;
    if (pointer->kind == POINTER_NUMBER && (!pointer->term || pointer->is_strided)) {
        diagnostic = report(unit, RULE_SUSPECT_ADDRESS, span, "this address is %s",
                            pointer->term     ? "an offset with no base"
                            : pointer->offset ? "a plain number"
                                              : "null");
        add_help(unit, diagnostic, "start from a pointer parameter or the address of a variable");
    } else if (pointer->kind == POINTER_FUNCTION) {
        diagnostic = report(unit, RULE_SUSPECT_ADDRESS, span, "this is the address of a function");
        add_help(unit, diagnostic, "a function's address is good only for call");
    } else if (pointer->is_truncated && pointer->kind != POINTER_NUMBER &&
               (pointer->is_generic || pointer->space == SPACE_global || pointer->is_passed)) {
        diagnostic = report(unit, RULE_SUSPECT_ADDRESS, span, "this address was cut to 32 bits");
        add_help(unit, diagnostic, "keep generic and .global addresses in 64-bit registers");
    } else {
        return true;
    }
    note_base(linter, diagnostic, pointer);
    return false;
}

static void check_accesses(struct linter *linter, const struct pointers *pointers,
                           const struct step *step)
{
    struct access_site site;
    for (uint32_t i = 0; i < step->instruction->operand_count; i++)
        if (step_operand(step, i)->kind == OPERAND_ADDRESS &&
            find_access(pointers, step, i, &site) && check_access_space(linter, &site) &&
            check_is_address(linter, &site) && check_bounds(linter, &site))
            check_alignment(linter, &site);
}

void lint_addresses(struct linter *linter)
{
    const struct flow *flow = linter->flow;
    const struct pointers *pointers = function_pointers(linter);
    struct list steps = pointer_steps(pointers);
    for (uint32_t i = 0; i < steps.count; i++) {
        const struct step *step = &flow->steps.items[steps.items[i]];
        enum opcode opcode = step->signature->opcode;
        if (!step_is_reachable(flow, step))
            continue;
        if (opcode == OP_cvta)
            check_conversion(linter, step);
        else if (opcode != OP_call)
            check_accesses(linter, pointers, step);
        else if (step_callee(flow, step))
            remember_arguments(linter, step);
    }
    remember_result(linter);
}
