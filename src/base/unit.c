#include "base/unit.h"

struct unit *unit_new(struct job *job, const char *path, const struct rule_settings *settings)
{
    struct unit *unit = job_alloc(job, sizeof *unit);
    *unit = (struct unit){.job = job,
                          .arena = {.job = job},
                          .source = {.job = job, .path = path},
                          .diagnostics = {.settings = settings}};
    source_allocate(&unit->source, 0);
    names_init(&unit->names, job);
    return unit;
}

void unit_refuse(struct unit *unit, uint32_t offset, const char *what, long limit)
{
    job_abort(unit->job, JOB_LIMIT, "line %u: %s is over the limit of %ld",
              source_position(&unit->source, offset).line, what, limit);
}
