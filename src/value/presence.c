/* How the set of threads at a place changes at guards and where paths join. */
#include "value/walk.h"

const struct quantity *guard_quantity(struct walk *walk, const struct step *step)
{
    const struct quantity *guard = value_quantity(walk, step_uses(walk->flow, step)->value);
    struct quantity made;
    if (step->instruction->guard->flags & OPERAND_NOT) {
        made = predicate_not(walk, guard);
    } else if (!is_known(guard) && !guard->conditions) {
        made = as_number(guard);
        make_condition(walk, &made);
    } else {
        return guard;
    }
    return keep(walk, &made);
}

static void keep_threads(struct walk *walk, struct presence *who, const struct threads *kept,
                         const struct step *step, bool others_stop)
{
    const struct threads *before = who->threads;
    who->threads = threads_both(walk->pool, before, kept);
    if (who->threads == before)
        return;
    if (others_stop) {
        who->stop = step;
        return;
    }
    who->absent =
        threads_either(walk->pool, who->absent, threads_without(walk->pool, before, who->threads));
    who->split = step;
}

static void assume(struct walk *walk, struct presence *who, struct condition condition,
                   const struct step *step, bool others_stop)
{
    const struct condition *known = premise_find(who->premise, condition.symbol);
    condition.split = step;
    condition.only_stops = others_stop;
    if (!known)
        who->premise = premise_add(walk->arena, who->premise, condition);
    else if (known->truth != condition.truth)
        who->threads = walk->pool->none;
}

/* That the known part and the conditions are not all true. */
static void deny(struct walk *walk, struct presence *who, const struct quantity *guard,
                 const struct step *step, bool others_stop)
{
    const struct threads *open =
        threads_both(walk->pool, who->threads, threads_where(walk->pool, guard->known));
    if (!open->count)
        return;
    struct condition denial = guard->conditions->condition;
    denial.truth = !denial.truth;
    if (open != who->threads || guard->conditions->length > 1) {
        denial = (struct condition){.symbol = mix_pattern(guard->term, guard->known),
                                    .can_hold_in_all = open == who->threads,
                                    .is_plain = true};
        condition_absorb(&denial, guard->conditions, NULL);
        if (open != who->threads && guard->known.table &&
            guard->known.table->variance > denial.variance) {
            denial.variance = guard->known.table->variance;
            denial.source = guard->source;
        }
    }
    assume(walk, who, denial, step, others_stop);
}

void narrow(struct walk *walk, struct presence *who, const struct quantity *guard,
            const struct step *step, bool truth, bool others_stop)
{
    const struct threads *where = threads_where(walk->pool, guard->known);
    who->depends_on_size |= guard->taints & TAINT_SIZE;
    if (guard->taints & TAINT_LOOP && (!guard->term || guard->known.table))
        walk->loop_guards++;
    if (!guard->term) {
        keep_threads(walk, who, truth ? where : threads_without(walk->pool, walk->pool->all, where),
                     step, others_stop);
        return;
    }
    if (guard->taints & TAINT_SIGNAL)
        who->is_signalled = true;
    if (truth == guard->is_negated) {
        deny(walk, who, guard, step, others_stop);
        return;
    }
    keep_threads(walk, who, where, step, others_stop);
    for (const struct premise *at = guard->conditions; at; at = at->earlier)
        assume(walk, who, at->condition, step, others_stop);
}

static bool are_opposite(const struct premise *a, const struct premise *b)
{
    return a && b && a->earlier == b->earlier && a->condition.symbol == b->condition.symbol &&
           a->condition.truth != b->condition.truth;
}

static const struct premise *either_premise(struct walk *walk, const struct presence *a,
                                            const struct presence *b)
{
    bool same_threads = a->threads == b->threads;
    if (same_threads && are_opposite(a->premise, b->premise))
        return a->premise->earlier;
    const struct premise *common = premise_common(a->premise, b->premise);
    if (same_threads && (common == a->premise || common == b->premise))
        return common;
    struct condition some = {fresh_symbol(walk), true, .can_hold_in_all = same_threads,
                             .is_plain = true};
    condition_absorb(&some, a->premise, common);
    condition_absorb(&some, b->premise, common);
    return premise_add(walk->arena, common, some);
}

/* The guard by which the whole block can take this way and not the other, or null. */
static const struct step *free_choice(const struct presence *way, const struct presence *other)
{
    const struct premise *own = way->premise;
    if (!own || way->threads != other->threads || own->condition.variance ||
        !own->condition.can_hold_in_all || premise_common(own, other->premise) != own->earlier)
        return NULL;
    return own->condition.split;
}

static void join_epochs(struct walk *walk, struct presence *into, const struct presence *other)
{
    if (into->epoch != other->epoch) {
        const struct presence *older = into->epoch < other->epoch ? into : other;
        const struct step *bypass = free_choice(older, older == into ? other : into);
        into->warp_epoch = bypass ? older->warp_epoch : ++walk->clock;
        into->epoch = bypass ? older->epoch : walk->clock;
        into->bypass = bypass;
        return;
    }
    into->bypass = into->bypass ? into->bypass : other->bypass;
    if (into->warp_epoch != other->warp_epoch)
        into->warp_epoch = ++walk->clock;
}

void join_presence(struct walk *walk, struct presence *into, const struct presence *other)
{
    struct pool *pool = walk->pool;
    join_epochs(walk, into, other);
    if (into->premise != other->premise)
        into->premise = either_premise(walk, into, other);
    into->threads = threads_either(pool, into->threads, other->threads);
    into->absent =
        threads_without(pool, threads_either(pool, into->absent, other->absent), into->threads);
    into->split = into->split ? into->split : other->split;
    into->depends_on_size |= other->depends_on_size;
    into->is_signalled |= other->is_signalled;
    into->is_speculative |= other->is_speculative;
}
