/* Says what is wrong with an address. */
#include "run/machine/finding.h"
#include "run/machine/locate.h"
#include "run/machine/masks.h"

#define FARTHEST_NAMED (INT64_C(1) << 39)

const char *place_text(struct worker *worker, const struct object *object, uint64_t offset)
{
    return arena_printf(&worker->arena, "offset %lld of %s", (long long)offset, object->name);
}

static const char *access_text(const struct issue *issue, const struct range_request *request)
{
    static const char *const verbs[] = {"names", "reads", "writes", "updates"};
    return arena_printf(&issue->worker->arena, "%s %s %llu byte%s", lane_text(issue, request->lane),
                        verbs[request->access], (unsigned long long)request->size,
                        request->size == 1 ? "" : "s");
}

static struct finding *stray(struct issue *issue, const struct range_request *request,
                             enum rule rule)
{
    return fault_lanes(issue, rule, lane_bit(request->lane), LAUNCH_STRAY_ACCESS);
}

/* Where the address would be valid: in a space of its own, or as a generic one (SPACE_NONE). */
static struct location find_home(const struct issue *issue, const struct range_request *request,
                                 enum space *home)
{
    static const enum space spaces[] = {SPACE_NONE, SPACE_shared, SPACE_local, SPACE_const,
                                        SPACE_param};
    struct range_request tried = {.size = 1, .is_cluster_wide = true, .lane = request->lane};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        *home = tried.space = spaces[i];
        tried.address = request->address;
        if (*home && tried.address > UINT32_MAX) /* cvta may have been applied once too often */
            tried.address =
                space_of_generic(tried.address) == SPACE_global && (int64_t)tried.address > 0
                    ? 0
                    : (uint32_t)tried.address;
        struct location location = locate(issue, &tried);
        if (is_reachable(&location, &tried))
            return location;
    }
    return (struct location){0};
}

static void reject_space(struct issue *issue, const struct range_request *request,
                         const struct location *home, enum space as)
{
    struct finding *finding = stray(issue, request, RULE_ADDRESS_SPACE);
    if (!finding)
        return;
    const char *place = place_text(issue->worker, home->object, home->offset);
    if (home->owner && home->owner != issue->warp->block && as == request->space) {
        say(finding, "%s at %s in %s, but .shared reaches only its own block",
            access_text(issue, request), place, block_text(issue->worker, home->owner->id));
        advise(finding, "use .shared::cluster");
        return;
    }
    bool is_converted = as && request->address > UINT32_MAX;
    say(finding, "%s at the %s address 0x%llx, which is %s %s address of %s",
        access_text(issue, request), space_name(request->space),
        (unsigned long long)request->address, is_converted ? "a wrongly converted" : "the",
        space_name(as                            ? as
                   : home->space == SPACE_global ? SPACE_global
                                                 : SPACE_NONE),
        place);
    if (is_converted)
        advise(finding, "a cvta on the way is one too many, or names the wrong space");
    else if (!request->space)
        advise(finding, "name %s in the instruction, or convert the address with cvta%s",
               space_name(as), space_name(as));
    else
        advise(finding, "%s is in %s", home->object->name, space_name(home->space));
}

static void reject_dead(struct issue *issue, const struct range_request *request,
                        const struct location *location)
{
    struct finding *finding = stray(issue, request, RULE_DEAD_MEMORY);
    if (finding && location->object)
        say(finding, "%s at %s, which has been freed", access_text(issue, request),
            place_text(issue->worker, location->object, location->offset));
    else if (finding)
        say(finding,
            "%s at the .local address 0x%x, in a call that has returned or a part of the stack "
            "that was given back",
            access_text(issue, request), (uint32_t)request->address);
}

static void reject_outside(struct issue *issue, const struct range_request *request,
                           const struct location *location)
{
    struct finding *finding = stray(issue, request, RULE_OUT_OF_BOUNDS);
    const struct object *object = location->object;
    int64_t offset = (int64_t)location->offset;
    if (!finding)
        return;
    if (!object || offset > FARTHEST_NAMED || offset < -FARTHEST_NAMED) {
        say(finding, "%s at the %s address 0x%llx, where there is no memory",
            access_text(issue, request), space_name(request->space),
            (unsigned long long)request->address);
        return;
    }
    say(finding, "%s at %s, which has %llu byte%s", access_text(issue, request),
        place_text(issue->worker, object, location->offset), (unsigned long long)object->size,
        object->size == 1 ? "" : "s");
    const struct launch *launch = issue->worker->launch;
    if (location->owner && object == &location->owner->variables[launch->shared_count - 1] &&
        offset >= 0)
        advise(finding,
               "this access needs a launch with at least %llu bytes of dynamic shared memory",
               (unsigned long long)location->offset + request->size);
    else if (offset <= INT32_MIN || (offset > INT32_MAX && object->size < INT32_MAX))
        advise(finding, "an offset this far out has often wrapped in 32 bits, or been extended "
                        "with the wrong sign");
}

void reject_access(struct issue *issue, const struct range_request *request,
                   const struct location *location)
{
    const struct object *object = location->object;
    bool is_inside = object && location->offset < object->size;
    if (is_inside && (!object->bytes || object->is_freed)) {
        reject_dead(issue, request, location);
        return;
    }
    if (is_inside && object->is_read_only && request->access & ACCESS_WRITE) {
        struct finding *finding = stray(issue, request, RULE_READ_ONLY_WRITE);
        if (finding)
            say(finding, "%s at %s, which is read-only", access_text(issue, request),
                place_text(issue->worker, object, location->offset));
        return;
    }
    enum space as = SPACE_NONE;
    struct location home = is_inside ? (struct location){0} : find_home(issue, request, &as);
    if (home.object)
        reject_space(issue, request, &home, as);
    else if (!object && location->space == SPACE_local &&
             (uint32_t)request->address - LOCAL_FIRST < issue->worker->highest_local - LOCAL_FIRST)
        reject_dead(issue, request, location);
    else
        reject_outside(issue, request, location);
}

void report_misaligned(struct issue *issue, const struct range_request *request,
                       const struct location *location, uint32_t lanes, bool is_fatal)
{
    struct finding *finding =
        is_fatal ? fault_lanes(issue, RULE_MISALIGNED_ADDRESS, lanes, LAUNCH_MISALIGNED)
                 : found(issue, RULE_MISALIGNED_ADDRESS, lanes, NULL);
    if (!finding)
        return;
    say(finding, "%s at %s, which is not aligned to %u", access_text(issue, request),
        place_text(issue->worker, location->object, location->offset), request->align);
    if (location->offset % request->align == 0 && location->object->align)
        advise(finding, "declare %s with .align %u", location->object->name, request->align);
}

void check_reached(const struct issue *issue, const struct range_request *request,
                   const struct location *location, uint32_t lanes)
{
    const struct object *object = location->object;
    struct finding *finding;
    if (is_generic_by_mistake(request) &&
        (finding = found(issue, RULE_ADDRESS_SPACE, lanes, NULL))) {
        say(finding, "%s needs a %s address, and %s gives it the generic address of %s",
            mnemonic_of(issue->step), space_name(request->space), lane_text(issue, request->lane),
            place_text(issue->worker, object, location->offset));
        advise(finding, "convert it with cvta.to%s", space_name(request->space));
    }
    if (is_underaligned(request, object) &&
        (finding = found(issue, RULE_UNDERALIGNED_VARIABLE, lanes, NULL))) {
        say(finding, "%s needs an alignment of %u, and %s is declared with only %u",
            mnemonic_of(issue->step), request->align, object->name, object->align);
        advise(finding, "declare it with .align %u", request->align);
    }
}
