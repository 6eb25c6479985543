/* Checked items travel in a ring of parcels. The analyst has a job and a unit of its own, so the
 * threads share only what no longer changes: the text, and the nodes of checked items. */
#include "lint/relay.h"

#include "lint/driver.h"
#include "lint/merge.h"

#include <pthread.h>

enum {
    PARCEL_COUNT = 2,
    PARCEL_TEXT = 64 << 10 /* for less than this, waking a thread would cost more than it saves */
};

struct errand {
    struct item item;
    bool is_rejected;
    uint32_t shown; /* how many diagnostics the checker had by its end */
};

struct parcel {
    struct arena bodies;
    VECTOR(struct errand) errands;
    VECTOR(struct atom) new_atoms;
};

struct analyst {
    struct job job;
    struct unit *unit;
    VECTOR(uint32_t) places; /* for each of its diagnostics, how many of the checker's go first */
};

struct relay {
    struct item_listener listener;
    struct unit *unit;
    struct check_options options;
    struct arena bodies; /* of the parcel being filled */
    uint32_t rejections; /* before the item at hand */
    uint32_t atoms_sent, text_sent;
    struct parcel parcels[PARCEL_COUNT];

    pthread_t thread;
    struct source source; /* for the analyst */
    struct analyst analyst;

    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t change;
    uint32_t sent, done; /* parcels */
    bool is_closed;      /* no more will be sent */
    bool has_stopped;    /* the analyst */
};

/* The analyst's side. */

static const struct parcel *next_parcel(struct relay *relay, uint32_t done)
{
    pthread_mutex_lock(&relay->lock);
    relay->done = done;
    pthread_cond_signal(&relay->change);
    while (relay->sent == done && !relay->is_closed)
        pthread_cond_wait(&relay->change, &relay->lock);
    bool has_more = relay->sent != done;
    pthread_mutex_unlock(&relay->lock);
    return has_more ? &relay->parcels[done % PARCEL_COUNT] : NULL;
}

static void place_new_diagnostics(struct analyst *analyst, uint32_t place)
{
    while (analyst->places.count < analyst->unit->diagnostics.shown.count)
        *VECTOR_PUSH(&analyst->job, analyst->places) = place;
}

static void analyse_parcel(struct analyst *analyst, struct lint_driver *driver,
                           const struct parcel *parcel)
{
    /* In the same order they get the same numbers. */
    for (uint32_t i = 0; i < parcel->new_atoms.count; i++)
        intern(&analyst->unit->names, parcel->new_atoms.items[i].text,
               parcel->new_atoms.items[i].length);
    for (uint32_t i = 0; i < parcel->errands.count; i++) {
        const struct errand *errand = &parcel->errands.items[i];
        lint_item(driver, &errand->item, errand->is_rejected);
        place_new_diagnostics(analyst, errand->shown);
    }
}

static void analyse_all(struct relay *relay)
{
    struct analyst *analyst = &relay->analyst;
    analyst->unit = unit_new(&analyst->job, relay->source.path, relay->unit->diagnostics.settings);
    analyst->unit->source = relay->source;
    struct lint_driver *driver = lint_start(analyst->unit, &relay->options);
    const struct parcel *parcel;
    for (uint32_t done = 0; (parcel = next_parcel(relay, done)); done++)
        analyse_parcel(analyst, driver, parcel);
    lint_finish(driver);
    place_new_diagnostics(analyst, UINT32_MAX);
}

static void *run_analyst(void *argument)
{
    struct relay *relay = argument;
    if (setjmp(relay->analyst.job.escape) == 0)
        analyse_all(relay);
    pthread_mutex_lock(&relay->lock);
    relay->has_stopped = true;
    pthread_cond_signal(&relay->change);
    pthread_mutex_unlock(&relay->lock);
    return NULL;
}

/* The checker's side. */

static struct parcel *open_parcel(struct relay *relay)
{
    return &relay->parcels[relay->sent % PARCEL_COUNT];
}

static void send_parcel(struct relay *relay)
{
    struct parcel *parcel = open_parcel(relay);
    const struct names *names = &relay->unit->names;
    for (; relay->atoms_sent < names->atoms.count; relay->atoms_sent++)
        *VECTOR_PUSH(relay->unit->job, parcel->new_atoms) = *atom_at(names, relay->atoms_sent);
    parcel->bodies = relay->bodies;

    pthread_mutex_lock(&relay->lock);
    relay->sent++;
    pthread_cond_signal(&relay->change);
    while (relay->sent - relay->done >= PARCEL_COUNT && !relay->has_stopped)
        pthread_cond_wait(&relay->change, &relay->lock);
    pthread_mutex_unlock(&relay->lock);

    parcel = open_parcel(relay);
    parcel->errands.count = parcel->new_atoms.count = 0;
    relay->bodies = parcel->bodies;
    arena_reset(&relay->bodies);
}

/* A function's symbol is the one kind that changes later, when its definition comes. */
static void freeze_callees(struct unit *unit, const struct function *function)
{
    struct binding *bindings = (struct binding *)function->bindings;
    for (uint32_t i = 0; i < function->binding_count; i++)
        if (bindings[i].kind == SYMBOL_FUNCTION)
            bindings[i].symbol =
                arena_copy(&unit->arena, bindings[i].symbol, sizeof(struct symbol));
}

static void pack_item(struct item_listener *listener, struct item *item)
{
    struct relay *relay = (struct relay *)listener;
    const struct diagnostics *diagnostics = &relay->unit->diagnostics;
    struct parcel *parcel = open_parcel(relay);
    *VECTOR_PUSH(relay->unit->job, parcel->errands) = (struct errand){
        *item, diagnostics->rejections != relay->rejections, diagnostics->shown.count};
    relay->rejections = diagnostics->rejections;
    if (item->kind != ITEM_FUNCTION || !item->function->has_body)
        return;
    freeze_callees(relay->unit, item->function);
    if (item->span.end - relay->text_sent >= PARCEL_TEXT) {
        relay->text_sent = item->span.end;
        send_parcel(relay);
    }
}

static void close_relay(struct relay *relay)
{
    if (relay->is_closed)
        return;
    pthread_mutex_lock(&relay->lock);
    relay->is_closed = true;
    pthread_cond_signal(&relay->change);
    pthread_mutex_unlock(&relay->lock);
    pthread_join(relay->thread, NULL);
}

static void check_and_merge(struct relay *relay)
{
    const struct analyst *analyst = &relay->analyst;
    check_source(relay->unit, &relay->options, &relay->listener);
    send_parcel(relay);
    close_relay(relay);
    if (analyst->job.failure)
        job_abort(relay->unit->job, analyst->job.failure, "%s", analyst->job.reason);
    merge_diagnostics(relay->unit, &analyst->unit->diagnostics, analyst->places.items);
}

static bool check_and_merge_ends_well(struct relay *relay)
{
    if (setjmp(relay->unit->job->escape) != 0)
        return false;
    check_and_merge(relay);
    return true;
}

static struct relay *new_relay(struct unit *unit, const struct check_options *options)
{
    struct relay *relay = job_alloc(unit->job, sizeof *relay);
    *relay = (struct relay){.listener = {pack_item},
                            .unit = unit,
                            .options = *options,
                            .bodies = {.job = unit->job},
                            .atoms_sent = 1,
                            .source = {.job = &relay->analyst.job,
                                       .path = unit->source.path,
                                       .text = unit->source.text,
                                       .length = unit->source.length},
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .change = PTHREAD_COND_INITIALIZER};
    relay->options.keep_bodies = true;
    relay->options.body_arena = &relay->bodies;
    for (size_t i = 0; i < PARCEL_COUNT; i++)
        relay->parcels[i].bodies.job = unit->job;
    return relay;
}

static bool start_analyst(struct relay *relay)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 8 << 20); /* as much as a first thread has */
    bool is_started = pthread_create(&relay->thread, &attributes, run_analyst, relay) == 0;
    pthread_attr_destroy(&attributes);
    return is_started;
}

bool lint_by_relay(struct unit *unit, const struct check_options *options)
{
    struct relay *relay = new_relay(unit, options);
    if (!start_analyst(relay))
        return false;
    /* If the job is aborted, the analyst must end before the memory that it reads is freed. */
    jmp_buf escape;
    memcpy(escape, unit->job->escape, sizeof escape);
    bool ends_well = check_and_merge_ends_well(relay);
    memcpy(unit->job->escape, escape, sizeof escape);
    close_relay(relay);
    job_release(&relay->analyst.job);
    if (!ends_well)
        longjmp(unit->job->escape, 1);
    return true;
}
