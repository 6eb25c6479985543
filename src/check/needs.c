#include "check/needs.h"

#include <ctype.h>

/* Below these the same text means something else: ISA 3.1 brought separate compilation and its
 * calling convention, and sm_1x has no subnormal numbers. */
enum { LOWEST_VERSION = 31, LOWEST_TARGET = 20 };

struct header_reader {
    struct item_listener listener;
    struct unit *unit;
    struct stated *stated;
};

static void read_item(struct item_listener *listener, struct item *item)
{
    struct header_reader *reader = (struct header_reader *)listener;
    struct stated *stated = reader->stated;
    const struct directive *directive = item->kind == ITEM_DIRECTIVE ? item->directive : NULL;
    if (directive && directive->kind == DIRECTIVE_VERSION) {
        const char *text = reader->unit->source.text;
        stated->version = (unsigned)(10 * directive->numbers[0] + directive->numbers[1]);
        stated->version_span = directive->span;
        stated->version_span.begin += (uint32_t)strlen(".version");
        while (!isdigit((unsigned char)text[stated->version_span.begin]) &&
               stated->version_span.begin < directive->span.end)
            stated->version_span.begin++;
    }
    for (uint32_t i = 0;
         directive && directive->kind == DIRECTIVE_TARGET && i < directive->word_count; i++) {
        const char *name = name_text(&reader->unit->names, directive->words[i].name);
        const struct target *target = target_find(name, strlen(name));
        if (target) {
            stated->target = target;
            stated->target_span = directive->words[i].span;
        }
    }
}

bool read_stated(struct unit *unit, struct stated *stated)
{
    *stated = (struct stated){0};
    struct header_reader reader = {{read_item}, unit, stated};
    check_source(unit, &(struct check_options){0}, &reader.listener);
    return !unit->diagnostics.errors;
}

struct trial {
    struct job job;
    bool passes;
    struct span fault;
};

static void attempt(struct trial *trial, const struct unit *unit,
                    const struct check_options *options)
{
    static const struct rule_settings first_error = {.no_warnings = true, .max_shown = 1};
    if (setjmp(trial->job.escape) != 0)
        return;
    struct unit *copy = unit_new(&trial->job, unit->source.path, &first_error);
    copy->source.text = unit->source.text;
    copy->source.length = unit->source.length;
    check_source(copy, options, NULL);
    trial->passes = !copy->diagnostics.errors;
    if (copy->diagnostics.shown.count)
        trial->fault = copy->diagnostics.shown.items[0]->span;
}

/* In a job of its own, so that the memory is that of one check. */
static bool passes(struct unit *unit, const struct check_options *options, struct span *fault)
{
    struct trial trial = {0};
    attempt(&trial, unit, options);
    job_release(&trial.job);
    if (trial.job.failure)
        job_abort(unit->job, trial.job.failure, "%s", trial.job.reason);
    if (!trial.passes)
        *fault = trial.fault;
    return trial.passes;
}

/* The first choice that passes, given that the last does and that each has what those before it
 * have. */
static size_t first_passing(struct unit *unit, const struct check_options *choices, size_t count,
                            struct span *cause)
{
    size_t low = 0, high = count - 1;
    /* Most modules need no more than the least. */
    for (size_t tried = 0; low < high; tried = (low + high) / 2) {
        if (passes(unit, &choices[tried], cause))
            high = tried;
        else
            low = tried + 1;
    }
    return high;
}

static const struct release *newest_of(uint32_t set)
{
    return set ? &releases[31 - __builtin_clz(set)] : NULL;
}

struct release_need needed_releases(struct unit *unit, const struct stated *stated,
                                    unsigned version)
{
    struct release_need need = {
        .taking = releases_between(first_release_with(version)->number, UINT8_MAX)};
    for (size_t i = 0; i < RELEASE_COUNT; i++)
        need.causes[i] = stated->version_span;
    struct check_options options = {.assumed_version = version,
                                    .release = newest_of(need.taking),
                                    .other_releases = need.taking};
    struct span fault;
    if (passes(unit, &options, &fault))
        return need;
    options.other_releases = 0;
    for (size_t i = 0; i < RELEASE_COUNT; i++) {
        options.release = &releases[i];
        if (need.taking >> i & 1 && !passes(unit, &options, &need.causes[i]))
            need.taking &= ~release_bit(options.release);
    }
    return need;
}

struct version_need needed_version(struct unit *unit, const struct stated *stated, uint32_t taking)
{
    struct check_options *choices = ARENA_ARRAY(&unit->arena, struct check_options, NEWEST_VERSION);
    struct version_need need = {stated->version, {0, 0}};
    size_t count = 0;
    unsigned lowest = LOWEST_VERSION;
    if (stated->target->version > lowest) {
        lowest = stated->target->version;
        need.cause = stated->target_span;
    }
    for (unsigned version = lowest; version <= stated->version; version++)
        if (version_exists(version))
            choices[count++] = (struct check_options){
                .assumed_version = version, .release = newest_of(taking), .other_releases = taking};
    if (count)
        need.version = choices[first_passing(unit, choices, count, &need.cause)].assumed_version;
    return need;
}

static bool is_candidate(const struct target *target, const struct stated *stated)
{
    bool is_obscure = target->number == 21 || target->number == 82 || target->number == 101;
    return target->number >= LOWEST_TARGET && !is_obscure && target != stated->target &&
           target->version <= stated->version && target_runs_on(target, stated->target) &&
           (!target->suffix || stated->target->suffix);
}

struct target_need needed_target(struct unit *unit, const struct stated *stated, uint32_t taking)
{
    static const char suffixes[] = {0, 'f'};
    struct check_options *choices = ARENA_ARRAY(&unit->arena, struct check_options, TARGET_COUNT);
    struct check_options choice = {.release = newest_of(taking)};
    size_t count = 0;
    for (size_t kind = 0; kind < COUNT_OF(suffixes); kind++) {
        for (size_t i = 0; i < TARGET_COUNT; i++) {
            choice.assumed_target = &targets[i];
            if (targets[i].suffix == suffixes[kind] && is_candidate(&targets[i], stated))
                choices[count++] = choice;
        }
    }
    choices[count++] = (struct check_options){.assumed_target = stated->target};
    struct target_need need = {0};
    need.target = choices[first_passing(unit, choices, count, &need.cause)].assumed_target;
    return need;
}
