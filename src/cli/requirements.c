#include "cli/requirements.h"

#include "api/printable.h"

bool find_requirements(struct unit *unit, struct requirements *found)
{
    const struct stated *stated = &found->stated;
    if (!read_stated(unit, &found->stated))
        return false;
    found->cuda = found->lowered_cuda = needed_releases(unit, stated, stated->version);
    found->version = needed_version(unit, stated, found->cuda.taking);
    found->target = needed_target(unit, stated, found->cuda.taking);
    if (found->version.version < stated->version)
        found->lowered_cuda = needed_releases(unit, stated, found->version.version);
    return true;
}

static const struct release *oldest_of(uint32_t set)
{
    return set ? &releases[__builtin_ctz(set)] : NULL;
}

static const char *version_text(struct unit *unit, unsigned version)
{
    return arena_printf(&unit->arena, "%u.%u", version / 10, version % 10);
}

static uint32_t line_of(struct unit *unit, struct span span)
{
    return source_position(&unit->source, span.begin).line;
}

/* The cause's line, without its indentation and with single spaces. */
static const char *excerpt(struct unit *unit, struct span cause)
{
    enum { LONGEST = 100 };
    struct span line = source_line(&unit->source, line_of(unit, cause));
    if (cause.begin - line.begin > LONGEST / 2)
        line.begin = cause.begin;
    char *text = arena_alloc(&unit->arena, LONGEST + sizeof "..."), *end = text;
    uint32_t at = line.begin;
    for (; at < line.end && end < text + LONGEST; at++) {
        char byte = unit->source.text[at];
        if (!strchr(" \t\r", byte))
            *end++ = byte;
        else if (end > text && end[-1] != ' ')
            *end++ = ' ';
    }
    end -= end > text && end[-1] == ' ';
    *stpcpy(end, at < line.end ? "..." : "") = '\0';
    return text;
}

/* The next releases from `*index` on that one line stops, or none. */
static uint32_t next_refusal(const struct release_need *need, size_t *index, struct span *cause)
{
    while (*index < RELEASE_COUNT && need->taking >> *index & 1)
        ++*index;
    uint32_t set = 0;
    for (; *index < RELEASE_COUNT && !(need->taking >> *index & 1); ++*index) {
        if (set && need->causes[*index].begin != cause->begin)
            break;
        *cause = need->causes[*index];
        set |= UINT32_C(1) << *index;
    }
    return set;
}

/* Those that take the module only to compile it for a newer GPU. */
static uint32_t past_its_gpu(const struct requirements *found)
{
    return found->cuda.taking & ~releases_with_gpu(found->stated.target);
}

static void begin_line(struct unit *unit, struct span span, struct buffer *out)
{
    append_printable(out, unit->source.path, strlen(unit->source.path));
    if (span.end)
        buffer_printf(out, ":%u", line_of(unit, span));
    buffer_puts(out, ": ");
}

static void end_line(struct unit *unit, struct span cause, struct buffer *out)
{
    const char *text = cause.end ? excerpt(unit, cause) : "";
    buffer_puts(out, cause.end ? ": " : "");
    append_printable(out, text, strlen(text));
    buffer_putc(out, '\n');
}

static void print_range(struct unit *unit, const char *verb, uint32_t taking, struct buffer *out)
{
    begin_line(unit, (struct span){0, 0}, out);
    buffer_puts(out, verb);
    describe_releases(taking, out);
    if (taking)
        buffer_printf(out, " (driver r%u)", oldest_of(taking)->driver);
    buffer_putc(out, '\n');
}

void print_requirements(struct unit *unit, const struct requirements *found, struct buffer *out)
{
    const struct stated *stated = &found->stated;
    begin_line(unit, stated->version_span, out);
    buffer_printf(out, "declares .version %s and .target %s\n", version_text(unit, stated->version),
                  stated->target->name);
    begin_line(unit, found->version.cause, out);
    buffer_printf(out, "needs .version %s", version_text(unit, found->version.version));
    end_line(unit, found->version.cause, out);
    begin_line(unit, found->target.cause, out);
    buffer_printf(out, "needs .target %s", found->target.target->name);
    if (found->target.target->version > found->version.version)
        buffer_printf(out, ", which came with .version %s",
                      version_text(unit, found->target.target->version));
    end_line(unit, found->target.cause, out);

    print_range(unit, "needs ", found->cuda.taking, out);
    struct span cause;
    size_t index = 0;
    for (uint32_t set; (set = next_refusal(&found->cuda, &index, &cause));) {
        begin_line(unit, cause, out);
        buffer_puts(out, "rules out ");
        describe_releases(set, out);
        end_line(unit, cause, out);
    }
    if (past_its_gpu(found)) {
        begin_line(unit, stated->target_span, out);
        describe_releases(past_its_gpu(found), out);
        buffer_printf(out, " compiles it only for GPUs after %s\n", stated->target->name);
    }
    if (found->lowered_cuda.taking != found->cuda.taking)
        print_range(unit, "after --lower, needs ", found->lowered_cuda.taking, out);
}

static json_t *placed_value(struct unit *unit, const char *key, json_t *value, struct span cause)
{
    return json_pack("{so so so}", key, value, "line",
                     cause.end ? json_integer(line_of(unit, cause)) : json_null(), "text",
                     json_text(unit->job, cause.end ? excerpt(unit, cause) : NULL));
}

static json_t *header_of(struct unit *unit, struct version_need version, struct target_need target)
{
    return json_pack("{so so}", "version",
                     placed_value(unit, "value", json_string(version_text(unit, version.version)),
                                  version.cause),
                     "target",
                     placed_value(unit, "value", json_string(target.target->name), target.cause));
}

static json_t *names_of(uint32_t set)
{
    json_t *names = json_array();
    for (; set; set &= set - 1)
        json_array_append_new(names, json_string(oldest_of(set)->name));
    return names;
}

static json_t *range_of(struct unit *unit, const struct release_need *need)
{
    json_t *refusals = json_array();
    struct span cause;
    size_t index = 0;
    for (uint32_t set; (set = next_refusal(need, &index, &cause));)
        json_array_append_new(refusals, placed_value(unit, "releases", names_of(set), cause));
    const struct release *oldest = oldest_of(need->taking);
    return json_pack("{so so so}", "releases", names_of(need->taking), "driver",
                     oldest ? json_integer(oldest->driver) : json_null(), "ruled_out", refusals);
}

void add_requirements(struct task *task, struct unit *unit, const struct requirements *found)
{
    const struct stated *stated = &found->stated;
    json_t *declared = header_of(unit, (struct version_need){stated->version, stated->version_span},
                                 (struct target_need){stated->target, stated->target_span});
    task->records = json_pack(
        "[{so so so so so so}]", "path", json_text(unit->job, unit->source.path), "declared",
        declared, "needed", header_of(unit, found->version, found->target), "cuda",
        range_of(unit, &found->cuda), "lowered_cuda", range_of(unit, &found->lowered_cuda),
        "only_newer_gpus", names_of(past_its_gpu(found)));
}
