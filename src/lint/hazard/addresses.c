/* Each access against what is known of its address: space, bounds and alignment. */
#include "lint/hazard/spaces.h"

enum { MOST_SHARED_BYTES = 1 << 18 }; /* a matrix descriptor can reach no more, on any GPU */

static void note_base(struct linter *linter, struct diagnostic *diagnostic,
                      const struct quantity *address)
{
    if (diagnostic && address->base)
        add_note(linter->unit, diagnostic, base_symbol(linter->flow, address)->span,
                 "'%s' is declared here", reg_text(linter, address->base));
}

/* The threads for which something is wrong with an address. */
struct culprits {
    uint32_t count, first;
};

/* Whether some launch is sure to bring one of them to the site. */
static bool has_witness(struct linter *linter, const struct site *site, struct culprits culprits)
{
    const struct shape *shape = &function_trace(linter)->shape;
    const struct presence *who = site->visit->who;
    bool is_guessed = shape->source != SHAPE_REQUIRED;
    if (who->is_speculative ||
        (is_guessed && (site->address->taints & TAINT_SIZE || who->depends_on_size)))
        return false;
    if (!premise_is_plain(who->premise) &&
        (site->address->known.table || site->address->term || site->address->taints & TAINT_LOOP))
        return false;
    if (culprits.count == site->threads->count)
        return shape->source != SHAPE_GUESSED || culprits.first < WARP_SIZE;
    if (premise_variance(who->premise) || !premise_admits_all(who->premise))
        return false;
    return shape->source != SHAPE_GUESSED || culprits.first < 2;
}

static const char *in_thread(struct linter *linter, const struct site *site, uint32_t thread)
{
    return site->address->known.table
               ? arena_printf(&linter->flow->arena, " in thread %s", thread_name(linter, thread))
               : "";
}

static uint64_t size_limit(const struct symbol *variable)
{
    if (variable->size)
        return variable->size;
    return variable->space == SPACE_shared ? MOST_SHARED_BYTES : INT64_MAX / 2;
}

static bool is_outside(const struct site *site, int64_t offset, uint64_t size)
{
    int64_t span = site->address->term ? site->address->span : 0;
    return offset < -span || (offset >= 0 && (uint64_t)offset + site->least > size);
}

static bool is_inside_for_all(const struct site *site, uint64_t size)
{
    struct pattern known = site->address->known;
    return known.offset >= -(int64_t)(known.table ? known.table->low : 0) &&
           known.offset <= (int64_t)size - (known.table ? known.table->high : 0) - site->least;
}

static struct culprits threads_outside(const struct site *site, uint64_t size)
{
    struct pattern known = site->address->known;
    struct culprits culprits = {0, site->threads->first};
    if (!known.table) {
        culprits.count = is_outside(site, known.offset, size) ? site->threads->count : 0;
    } else if (!is_inside_for_all(site, size)) {
        EACH_THREAD (thread, site->threads)
            if (is_outside(site, pattern_at(known, thread), size) && !culprits.count++)
                culprits.first = thread;
    }
    return culprits;
}

/* .maxntid is only a limit, and templates give one to kernels that are meant for fewer threads. */
static bool fits_smaller_block(const struct shape *shape, const struct site *site,
                               struct culprits culprits)
{
    return shape->source == SHAPE_LARGEST && site->threads->last + 1 == shape->threads &&
           culprits.count < site->threads->count && culprits.first >= 2 &&
           (culprits.first % WARP_SIZE == 0 || 2 * culprits.first <= shape->threads);
}

static bool check_bounds(struct linter *linter, const struct site *site)
{
    const struct quantity *address = site->address;
    const struct symbol *variable = site->variable;
    if (!variable || !site->access || (address->term && address->span == UNBOUNDED))
        return true;
    uint64_t size = size_limit(variable);
    struct culprits culprits = threads_outside(site, size);
    if (!culprits.count || !has_witness(linter, site, culprits) ||
        fits_smaller_block(&function_trace(linter)->shape, site, culprits))
        return true;
    if (!is_new_finding(linter, site->visit->step, RULE_OUT_OF_BOUNDS) ||
        !is_among_first(linter, site, RULE_OUT_OF_BOUNDS, MOST_ALIKE))
        return false;
    struct unit *unit = linter->unit;
    const char *name = reg_text(linter, address->base),
               *who = in_thread(linter, site, culprits.first);
    long long offset = pattern_at(address->known, culprits.first);
    struct diagnostic *diagnostic;
    if (offset < 0)
        diagnostic = report(unit, RULE_OUT_OF_BOUNDS, site->span,
                            "offset %lld%s is before the start of '%s'", offset, who, name);
    else if (!variable->size)
        diagnostic = report(unit, RULE_OUT_OF_BOUNDS, site->span,
                            "offset %lld of '%s'%s is past all the shared memory of any GPU",
                            offset, name, who);
    else
        diagnostic =
            report(unit, RULE_OUT_OF_BOUNDS, site->span,
                   "this %u-byte access at offset %lld%s%s goes past the end of '%s', whose "
                   "size is %llu",
                   site->least, offset, address->term ? " or more" : "", who, name,
                   (unsigned long long)size);
    note_base(linter, diagnostic, address);
    add_help(unit, diagnostic, "correct the offset, which counts bytes, or the variable's size");
    return false;
}

/* 0 if nothing says. */
static uint64_t base_alignment(const struct flow *flow, const struct quantity *address)
{
    const struct symbol *base = base_symbol(flow, address);
    if (!base || !address->is_passed)
        return base ? base->align : 0;
    const struct pointee *pointee = base->declaration->pointee;
    return pointee && pointee->has_align ? pointee->align : 0;
}

/* Those whose offset, less `origin`, is no multiple of `align`. */
static struct culprits threads_off(const struct site *site, int64_t origin, uint64_t align)
{
    struct pattern known = site->address->known;
    struct culprits culprits = {0, site->threads->first};
    known.offset = (int64_t)((uint64_t)known.offset - (uint64_t)origin);
    if (!known.table || known.table->zeros >= low_zeros(align)) {
        culprits.count = (uint64_t)known.offset & (align - 1) ? site->threads->count : 0;
    } else {
        EACH_THREAD (thread, site->threads)
            if ((uint64_t)pattern_at(known, thread) & (align - 1) && !culprits.count++)
                culprits.first = thread;
    }
    return culprits;
}

/* Two threads that are an odd distance apart cannot both be aligned, wherever the base lies. */
static bool check_stride(struct linter *linter, const struct site *site)
{
    const struct quantity *address = site->address;
    uint32_t first = site->threads->first;
    int64_t origin = pattern_at(address->known, first);
    struct culprits culprits = threads_off(site, origin, site->align);
    if (!culprits.count || (address->variance && term_zeros(address) < low_zeros(site->align)))
        return true;
    bool is_sure = premise_admits_all(site->visit->who->premise) &&
                   (culprits.first < WARP_SIZE || function_trace(linter)->shape.source);
    if (!is_sure || !is_new_finding(linter, site->visit->step, RULE_MISALIGNED_ADDRESS))
        return false;
    struct diagnostic *diagnostic = report(
        linter->unit, RULE_MISALIGNED_ADDRESS, site->span,
        "%s needs an address that is a multiple of %u, but those of threads %s and %s differ "
        "by %lld",
        site->visit->step->signature->mnemonic, site->align, thread_name(linter, first),
        thread_name(linter, culprits.first),
        (long long)((uint64_t)pattern_at(address->known, culprits.first) - (uint64_t)origin));
    note_base(linter, diagnostic, address);
    add_help(linter->unit, diagnostic, "scale the thread's index by a multiple of %u", site->align);
    return false;
}

static bool check_offset(struct linter *linter, const struct site *site)
{
    const struct quantity *address = site->address;
    unsigned zeros = term_zeros(address);
    uint64_t known =
        zeros < 32 && zeros < low_zeros(site->align) ? UINT64_C(1) << zeros : site->align;
    uint64_t base = base_alignment(linter->flow, address);
    long long offset = pattern_at(address->known, site->threads->first);
    uint64_t excess = (uint64_t)offset & (known - 1);
    if (!excess || (!address->base && address->term))
        return true;
    enum rule rule = base && excess % base ? RULE_MISALIGNED_ADDRESS : RULE_MAYBE_MISALIGNED;
    if (!has_witness(linter, site, (struct culprits){site->threads->count, site->threads->first}) ||
        !is_new_finding(linter, site->visit->step, RULE_MISALIGNED_ADDRESS))
        return false;
    struct diagnostic *diagnostic =
        report(linter->unit, rule, site->span,
               "%s needs an address that is a multiple of %u, but the offset is %lld%s",
               site->visit->step->signature->mnemonic, site->align, offset,
               in_thread(linter, site, site->threads->first));
    note_base(linter, diagnostic, address);
    add_help(linter->unit, diagnostic,
             "align the offset, which counts bytes, or use narrower accesses");
    return false;
}

static void *new_symbol_set(struct linter *linter)
{
    return new_module_map(linter);
}

static void *has_one_shared_variable(struct linter *linter)
{
    const struct function *function = linter->flow->function;
    uint32_t count = 0;
    for (uint32_t i = 1; i < function->binding_count; i++)
        count += function->bindings[i].kind == SYMBOL_VARIABLE &&
                 function->bindings[i].space == SPACE_shared;
    bool is_one = count == 1 && function->is_kernel && !linter->flow->has_action[ACTION_call];
    return arena_copy(&linter->flow->arena, &is_one, sizeof is_one);
}

/* Dynamic shared memory is placed well whatever it declares, and so is a kernel's only shared
 * variable. */
static void check_declaration(struct linter *linter, const struct site *site)
{
    struct unit *unit = linter->unit;
    const struct symbol *variable = site->variable;
    if (!variable || !variable->size || variable->align >= site->align || site->address->term ||
        !rule_enabled(unit, RULE_UNDERALIGNED_VARIABLE) ||
        (variable->space == SPACE_shared &&
         *(const bool *)function_fact(linter, has_one_shared_variable)) ||
        (*map_slot(module_fact(linter, new_symbol_set), variable->span.begin))++)
        return;
    struct diagnostic *diagnostic =
        report(unit, RULE_UNDERALIGNED_VARIABLE, site->span,
               "%s needs an address that is a multiple of %u, but '%s' is aligned only to %llu",
               site->visit->step->signature->mnemonic, site->align,
               reg_text(linter, site->address->base), (unsigned long long)variable->align);
    note_base(linter, diagnostic, site->address);
    add_help(unit, diagnostic, "declare it with .align %u", site->align);
}

static bool check_is_address(struct linter *linter, const struct site *site)
{
    const struct quantity *address = site->address;
    if ((site->named_space && site->named_space != SPACE_global) || !site->access ||
        site->visit->action == ACTION_tmem_commit)
        return true;
    const char *fault, *remedy;
    if (is_known(address)) {
        fault = address->known.table    ? "this address is an offset with no base"
                : address->known.offset ? "this address is a plain number"
                                        : "this address is null";
        remedy = "start from a pointer parameter or the address of a variable";
    } else if (address->kind == QUANTITY_FUNCTION) {
        fault = "this is the address of a function";
        remedy = "a function's address is good only for call";
    } else if (address->is_truncated && address->kind &&
               (address->is_generic || address->space == SPACE_global || address->is_passed)) {
        fault = "this address was cut to 32 bits";
        remedy = "keep generic and .global addresses in 64-bit registers";
    } else {
        return true;
    }
    if (!is_new_finding(linter, site->visit->step, RULE_SUSPECT_ADDRESS))
        return false;
    struct diagnostic *diagnostic =
        report(linter->unit, RULE_SUSPECT_ADDRESS, site->span, "%s", fault);
    note_base(linter, diagnostic, address);
    add_help(linter->unit, diagnostic, "%s", remedy);
    return false;
}

static bool check_size(struct linter *linter, const struct site *site)
{
    enum { GRAIN = 16 };
    if ((site->agent != AGENT_BULK_IN && site->agent != AGENT_BULK_OUT) ||
        site->size % GRAIN == 0 || !visit_has(site->visit, ROLE_size) ||
        !premise_is_plain(site->visit->who->premise))
        return true;
    if (is_new_finding(linter, site->visit->step, RULE_MISALIGNED_ADDRESS))
        add_help(linter->unit,
                 report(linter->unit, RULE_MISALIGNED_ADDRESS, operand_span(site->visit, ROLE_size),
                        "a bulk copy moves a multiple of %u bytes, but this is %u", GRAIN,
                        site->size),
                 "the size counts bytes; copy what is left over with other instructions");
    return false;
}

/* Most sites are in the space that their instruction names, and are aligned and in bounds in every
 * thread, or at a place of which too little is known. */
static bool is_plainly_right(const struct site *site)
{
    const struct quantity *address = site->address;
    const struct symbol *variable = site->variable;
    if (site->named_space != SPACE_shared || site->agent != AGENT_THREAD || !variable ||
        address->kind != QUANTITY_ADDRESS || address->space != SPACE_shared ||
        address->is_generic || address->is_remote || variable->align < site->align ||
        offset_zeros(address) < low_zeros(site->align))
        return false;
    return (address->term && address->span == UNBOUNDED) ||
           is_inside_for_all(site, size_limit(variable));
}

static void check_site(struct linter *linter, const struct site *site)
{
    if (!site->is_descriptor &&
        (!check_access_space(linter, site) || !check_is_address(linter, site)))
        return;
    if (check_size(linter, site) && check_bounds(linter, site) && site->align > 1 &&
        (offset_zeros(site->address) >= low_zeros(site->align) ||
         (check_stride(linter, site) && check_offset(linter, site))))
        check_declaration(linter, site);
}

void lint_addresses(struct linter *linter)
{
    const struct sites *sites = function_sites(linter);
    uint32_t next = 0;
    EACH_VISIT (visit, function_trace(linter)) {
        if (visit->action >= ACTION_to_generic && visit->action <= ACTION_rank_of)
            check_conversion(linter, visit);
        else if (visit->action == ACTION_call && step_callee(linter->flow, visit->step))
            remember_arguments(linter, visit);
        for (const struct site *site; (site = next_site(sites, visit, &next));)
            if (!is_plainly_right(site))
                check_site(linter, site);
    }
}
